"""The app in headless Chromium."""

import json
import os
import re
import secrets
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from grouprec_graph import Recommender
from grouprec_graph.core.registry import METHODS
from grouprec_graph.readers import read_movielens
from tests.service.browser import DESKTOP, PHONE, SETTING, chromium, find_chromium, link
from tests.service.support import PAIR, TOKEN, serving
from tests.shared_data import shared

pytestmark = pytest.mark.slow
HOSTILE = "<script>window.ran = 1</script><img src=x onerror=window.ran=1>"
EXPORT = b"""Date,Name,Year,Letterboxd URI,Rating
2024-01-02,The Matrix,1999,x,4.5
2024-01-03,Alien,1979,y,5
2024-01-04,No Such Film,2031,z,3
"""


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        required = os.environ.get("CI", "").lower() in ("true", "1")
        (pytest.fail if required else pytest.skip)(f"No chromium on PATH, and {SETTING} is unset.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens pages, which must end with no script error, policy violation or foreign request."""
    pages, faults = [], []

    def open_page(address, size=DESKTOP, scheme="light"):
        pages.append(page := browser.new_page(viewport=size, color_scheme=scheme))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Failed to load" in line.text or faults.append(line.text))
        page.on("request", lambda one: "http://127.0.0.1:" in one.url or faults.append(one))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def host(database):
    """Stores and serves a dataset. Gives the service's client, and the library on the same data."""
    name = f"service-{secrets.token_hex(4)}"

    def start(tables):
        if tables is None:
            database.create(name, (1, 5))
        else:
            database.load(tables, name)
        served = database.open(name, in_memory=True)
        if tables is not None:  # compiling can outlast the service's patience
            served.recommend(served.users()[:2])
        return running.enter_context(serving(served)), served

    with ExitStack() as running:
        yield start
    database.drop(name)


def button(where, name):
    return where.get_by_role("button", name=name, exact=True)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def agree(page, verb):
    """Answer the question that is on top."""
    button(page.get_by_role("dialog").last, verb).click()


def name_of(item):
    return re.sub(r" \(\d{4}\)$", "", item.title)


def expect_list(page, answer):
    expect(page.locator("#list .name")).to_have_text([name_of(one) for one in answer.items])
    expect(page.locator("#list")).to_have_attribute("aria-busy", "false")


def check(page):
    """What is on screen passes axe, fits its width, and shows none of the library's keywords."""
    expect(page.locator(".loading, [aria-busy=true]")).to_have_count(0)
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not re.findall(
        r"`|cngr|svmgr|borda|undefined|NaN|\bnull\b", page.locator("body").inner_text()
    )


def test_two_members_vote_pick_and_rate_from_their_phones(host, club, visit):
    client, live = host(club)
    ana, ben = (
        visit(link(client, live.invite(user).token), PHONE, scheme)
        for user, scheme in zip(PAIR, ("light", "dark"), strict=True)
    )
    expect_list(ana, live.recommend(group="friday"))
    assert "token" not in ana.url
    for away in ("cleo", "dev"):
        button(ana, away).click()
        expect(button(ben, away)).to_have_attribute("aria-pressed", "false")
    expect_list(ben, answer := live.recommend(PAIR))
    first, second = map(name_of, answer.items[:2])
    row = ben.locator(".film").first
    expect(row).to_contain_text(answer.items[0].reason)
    expect(ben.locator(".personal")).to_contain_text(
        [one.personal["ben"] for one in answer.items if "ben" in one.personal]
    )
    expect(ben.locator(".support")).to_have_count(0)

    button(ana, f"Yes to {first}").click()
    button(ana, f"No to {second}").click()
    expect(row).to_contain_text("Yes from ana")
    expect(ben.locator(".film").nth(1)).to_contain_text("No from ana")
    button(ben, f"Yes to {first}").click()
    expect(ana.locator(".tray")).to_contain_text(f"{first}: everyone says yes")
    check(ana)
    check(ben)

    follow(ben, f"Why {first}?")
    expect(ben.get_by_role("dialog")).to_contain_text("It is number 1 on the list.")
    expect(ben.locator(".graph, table")).to_have_count(0)
    check(ben)
    ben.go_back()
    ana.locator(".tray").click()
    agree(ana, f"Pick {first}")
    agree(ana, "Pick it")
    expect(ben.locator(".picked")).to_contain_text(first)
    [evening] = live.group("friday").history
    assert (evening.item, sorted(evening.served)) == (answer.items[0].item, PAIR)

    expect(ben.locator(".nudge")).to_contain_text(f"How was {first}, ben?")
    check(ben)
    for page, stars in (ben, 2), (ana, 5):
        button(page.locator(".nudge"), f"{stars} of 5").click()
        expect(page.locator(".nudge")).to_have_count(0)
    newest = [live.ratings(user).items[0] for user in PAIR]
    assert [(one.item, one.rating) for one in newest] == [(evening.item, 5), (evening.item, 2)]
    follow(ben, "See the history")
    turn = live.tonight("friday").turn
    expect(ben.locator("#history .turn")).to_contain_text(f"{turn}'s turn" if turn else "even")
    check(ben)


def test_the_hosts_evening_survives_a_reload_and_a_change_behind_its_back(host, club, visit):
    client, live = host(club)
    page = visit(link(client))
    button(page, "cleo").click()
    page.get_by_text("Add a guest").click()
    enter(page, "Guest's name", "eli")
    expect(button(page, "Remove eli (guest)")).to_be_visible()
    button(page, "Filters").click()
    page.get_by_label("Take turns").check()
    methods = page.get_by_label("How to recommend").locator("option")
    expect(methods).to_have_count(len(METHODS) - 2)
    expect(methods.filter(has_text="reviews")).to_have_count(0)
    check(page)
    page.keyboard.press("Escape")
    expect(button(page, "Filters")).to_be_focused()
    page.reload()
    tonight = {"members": ["eli"], "group": "friday", "absent": ["cleo"]}
    expect_list(page, live.recommend(**tonight, strategy="fair"))
    page.go_back()
    expect_list(page, live.recommend(**tonight))
    button(page, "cleo").click()
    expect_list(page, answer := live.recommend(["eli"], group="friday"))
    best = max(one.score for one in answer.items)
    shown = [f"{one.score / best:.0%} support" for one in answer.items]
    expect(page.locator(".support")).to_have_text(shown)
    check(page)

    page.locator(".film").first.get_by_role("button", name="Pick").click()
    live.remove_members("friday", ["ben"])
    agree(page, "Pick it")
    expect(page.get_by_role("alert")).to_contain_text("Who is here has changed")
    assert live.group("friday").history == []
    expect_list(page, live.recommend(["eli"], group="friday"))
    page.locator(".film").first.get_by_role("button", name="Pick").click()
    agree(page, "Pick it")
    expect(page.locator(".picked")).to_be_visible()
    assert sorted(live.group("friday").history[0].served) == ["ana", "cleo", "dev", "eli"]
    button(page, "Undo").click()
    expect(button(page, "Remove eli (guest)")).to_be_visible()
    assert live.group("friday").history == []


def test_the_host_finds_people_rates_as_one_and_reads_the_graph(host, club, visit):
    client, live = host(club)
    live.add_user("Zoë Ö")
    top = live.recommend(PAIR).items[0].item
    live.add_item(top, HOSTILE, replace=True)
    page = visit(link(client), scheme="dark")
    page.get_by_label("Group", exact=True).select_option(label="Anyone")
    enter(page, "Add a person", "Al")
    expect(page.locator(".toast")).to_contain_text("Choose one from the list")
    expect(page.get_by_role("option", name="kemal")).to_be_visible()
    expect(button(page, "Remove kemal")).to_have_count(0)
    enter(page, "Add a person", "zoe o")
    button(page, "Remove Zoë Ö").click()
    for user in PAIR:
        enter(page, "Add a person", user)
        expect(button(page, f"Remove {user}")).to_be_visible()
    expect_list(page, answer := live.recommend(PAIR))

    page.get_by_role("link", name=f"Why {HOSTILE}?").press("Enter")
    expect(page.locator(".graph .member .name")).to_have_text(PAIR)
    check(page)
    person = page.locator(".graph [role=button]").first
    verdict = live.explain_neighbor(person.locator(".name").text_content(), PAIR, item=top).verdict
    person.press("Enter")
    expect(page.get_by_role("dialog").last).to_contain_text(verdict)
    check(page)
    page.keyboard.press("Escape")
    expect(person).to_be_focused()
    page.keyboard.press("Escape")
    enter(page, "Look up a title", "alien")
    expect(page.locator(".lead")).to_contain_text(re.compile(r"ana.* rated it already\.$"))
    page.keyboard.press("Escape")
    assert page.evaluate("window.ran") is None
    expect(page.locator("main script, main img")).to_have_count(0)

    question, before = page.url, live.ratings("ana")
    follow(page, "Me")
    enter(page, "Your name", "ben")
    expect(page.get_by_role("heading", level=1)).to_have_text("ben")
    page.goto(question)
    for item in answer.items[1:3]:
        button(page, f"Seen it: {name_of(item)}").click()
        expect(page.get_by_role("dialog")).to_contain_text("Rating as ben")
        agree(page, "4 of 5")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert live.ratings("ben").items[0].item == item.item
    assert live.ratings("ana") == before


def test_a_member_keeps_their_ratings_vetoes_trust_and_data(host, club, visit):
    client, live = host(club)
    ana, jo = (visit(link(client, live.invite(user).token), PHONE) for user in ("ana", "jo"))
    before = live.ratings("ana").items
    follow(ana, "Me")
    button(ana, "Alien: rated 5. Change").click()
    check(ana)
    agree(ana, "3 of 5")
    button(ana, "Alien: rated 3. Change").click()
    agree(ana, "Remove the rating of 3")
    expect(ana.locator("#ratings h2")).to_have_text(f"{len(before) - 1} ratings")
    button(ana, "Undo").click()
    expect(button(ana, "Alien: rated 3. Change")).to_be_visible()
    check(ana)

    follow(ana, "Vetoes")
    button(ana, "Musical").click()
    expect(button(ana, "Musical")).to_have_attribute("aria-pressed", "true")
    check(ana)
    follow(ana, "Trust")
    enter(ana, "Ask to trust someone", "jo")
    expect(ana.get_by_text("Waiting for their answer")).to_be_visible()
    button(jo, "Allow").click()
    expect(button(ana, "End trust with jo")).to_be_visible()
    check(ana)

    follow(ana, "Groups")
    enter(ana, "Group name", "a/b & c")
    enter(ana, "Invite someone", "jo")
    button(jo, "Join").click()
    expect(jo.get_by_label("Group", exact=True)).to_contain_text("a/b & c")
    assert live.group("a/b & c").members == ["ana", "jo"]

    follow(ana, "Me")
    follow(ana, "My data")
    with ana.expect_download() as download:
        button(ana, "Download my data").click()
    taken = json.loads(download.value.path().read_text(encoding="utf-8"))
    assert (taken["account"]["avoided_tags"], len(taken["ratings"])) == (["musical"], len(before))
    check(ana)
    button(ana, "Erase ana").click()
    assert "ana" in live.users()
    agree(ana, "Erase for good")
    expect(ana.get_by_label("Your link or token")).to_be_visible()
    assert "ana" not in live.users()


def test_an_empty_dataset_leads_to_movielens_and_a_friends_first_list(host, visit, monkeypatch):
    crowd = read_movielens(shared("data/ml-latest-small"))
    monkeypatch.setattr("grouprec_graph.api.club.read_movielens", lambda **_: crowd)
    client, live = host(None)
    page = visit(link(client))
    expect(page.get_by_role("heading", level=1)).to_have_text("Set up your club")
    check(page)
    follow(page, "Start: Bring in ratings")
    button(page, "Borrow MovieLens").click()
    agree(page, "Download it")
    expect(page.get_by_text("9,742 titles")).to_be_visible(timeout=180_000)
    check(page)
    enter(page, "New person's name", "Léa")
    expect(page.get_by_role("img", name="QR code of the link")).to_be_visible()
    check(page)
    lea = visit(page.get_by_label("Link", exact=True).input_value(), PHONE, "dark")

    follow(lea, "Get started")
    for _ in range(2):
        asked = lea.locator(".question h3").text_content()
        button(lea.locator(".question[aria-busy=false]"), "3.5 of 5").click()
        expect(lea.locator(".question h3")).not_to_have_text(asked)
    expect(lea.locator(".stars button")).to_have_text([f"{n / 2:g}" for n in range(1, 11)])
    assert [one.rating for one in live.ratings("Léa").items] == [3.5, 3.5]
    file = {"name": "ratings.csv", "mimeType": "text/csv", "buffer": EXPORT}
    lea.get_by_label("Drop your export").set_input_files(file)
    agree(lea, "Import")
    expect(lea.get_by_text("1 title not found")).to_be_visible()
    check(lea)

    follow(lea, "Tonight")
    button(lea, "Filters").click()
    button(lea, "Horror").click()
    enter(lea, "From the year", "1980")
    lea.get_by_label("Hidden gems").check()
    agree(lea, "Show the list")
    expect(lea.locator("#list[aria-busy=false] > li")).to_have_count(10)
    button(lea, "Show more").click()
    answer = live.recommend(["Léa"], 20, tags=["horror"], year="1980:", novelty=1)
    expect(lea.locator("#list .year")).to_have_text([str(one.year) for one in answer.items])
    expect(lea.locator("#list .reason")).to_have_text([one.reason for one in answer.items])
    expect(lea.locator("#list .tags")).to_have_count(20)
    check(lea)


def test_files_offer_no_writes_and_a_failure_hides_the_old_list(visit, on_files, library):
    page = visit(str(on_files.base_url))
    enter(page, "Your link or token", "wrong")
    expect(page.get_by_role("alert")).to_contain_text("does not work")
    check(page)
    enter(page, "Your link or token", TOKEN)
    enter(page, "Add a person", "ana")
    expect_list(page, library.recommend(["ana"]))
    page.route("**/v1/recommend", lambda route: route.abort(), times=1)
    enter(page, "Add a person", "ben")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("#list")).to_be_hidden()
    button(page, "Try again").click()
    expect_list(page, library.recommend(PAIR))
    expect(page.get_by_role("button", name=re.compile("Seen it|Pick|Yes to"))).to_have_count(0)
    button(page, "Filters").click()
    for method in ("ngr", "gritrust", "popular"):
        page.get_by_label("How to recommend").select_option(method)
        expect_list(page, library.recommend(PAIR, method=method))


def test_why_not_gives_the_true_place_and_no_shares_of_nothing(visit, on_files, library):
    later = library.recommend(PAIR, 12).items[-1]
    page = visit(link(on_files))
    page.goto(f"{on_files.base_url}#/tonight?with=ana&with=ben&why={later.item}")
    expect(page.locator(".lead")).to_contain_text(f"ranks {later.rank}, and the list ends at 10")
    expect(page.locator(".graph svg")).to_be_visible()
    page.get_by_text("More like this").click()
    related = [name_of(one) for one in library.similar(later.item, 5).items]
    expect(page.locator("dialog .rows .name")).to_have_text(related)

    faint = library.explain_item(later.item, PAIR).to_dict() | {"score": 4e-16}
    faint["terms"] = [faint["terms"][0] | {"contribution": 4e-16}]
    page.route("**/v1/explain/item", lambda route: route.fulfill(json=faint))
    page.reload()
    expect(page.locator(".lead")).to_be_visible()
    expect(page.locator(".graph")).to_have_count(0)


def test_a_crowded_graph_fits_a_phone_and_adds_up(visit):
    chance, users = np.random.default_rng(0), [f"someone-with-a-long-name-{n}" for n in range(300)]
    rows = [(user, item, chance.integers(3, 6)) for user in users for item in chance.choice(40, 15)]
    crowd = Recommender.from_frames(
        pd.DataFrame(
            [*rows, *((user, "hit", 5) for user in users[20:])], columns=["user", "item", "rating"]
        ),
        groups=pd.DataFrame({"group": "twenty", "user": users[:20]}),
    )
    assert len(crowd.explain_item("hit", group="twenty").terms) > 200
    with serving(crowd) as client:
        page = visit(link(client), PHONE)
        page.get_by_label("Group", exact=True).select_option(label="twenty")
        follow(page, "Why hit?")
        expect(page.locator(".graph .member").last).to_contain_text("14 more")
    parts = page.locator(".graph .source .detail").all_text_contents()
    shares = [int(re.search(r"(\d+)%", part)[1]) for part in parts]
    assert len(shares) <= 13 and abs(sum(shares) - 100) <= len(shares)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for node in page.locator(".graph .node").all():
        text, box = (node.locator(part).bounding_box() for part in (".name", "rect"))
        assert text["width"] <= box["width"] and text["height"] >= 12
