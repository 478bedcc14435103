"""The console in headless Chromium."""

import os
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from grouprec_graph import Recommender
from tests.service.browser import DESKTOP, PHONE, SETTING, chromium, find_chromium, link
from tests.service.support import PAIR, TOKEN, serving

pytestmark = pytest.mark.slow
HOSTILE = "<script>window.ran = 1</script><img src=x onerror=window.ran=1>"


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        required = os.environ.get("CI", "").lower() in ("true", "1")
        (pytest.fail if required else pytest.skip)(f"No chromium on PATH, and {SETTING} is unset.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A page that must end with no script error, no policy violation and no foreign request."""
    page, faults = browser.new_page(viewport=DESKTOP), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Failed to load" in line.text or faults.append(line.text))
    page.on("request", lambda one: one.url.startswith("http://127.0.0.1:") or faults.append(one))
    yield page
    page.close()
    assert faults == []


def add(page, *users):
    for user in users:
        page.get_by_label("Add a person").fill(user)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name=f"Remove {user}", exact=True)).to_be_visible()


def expect_list(page, answer):
    titles = [one.title or one.item for one in answer.items]
    expect(page.locator("#list h3 button")).to_have_text(titles)
    expect(page.locator("#answer")).not_to_have_attribute("aria-busy", "true")


def test_the_whole_story(page, on_neo4j, stored):
    top = stored.recommend(group="friday").items[0].item
    stored.add_item(top, HOSTILE, replace=True)
    page.goto(link(on_neo4j))
    add(page, *PAIR)
    assert TOKEN not in page.url
    expect_list(page, stored.recommend(PAIR))

    page.get_by_label("Saved group").select_option("friday")
    expect_list(page, answer := stored.recommend(group="friday"))
    row, first = page.locator("#list > li").first, answer.items[0]
    expect(row).to_contain_text(first.reason)
    ratings = [f"{user} {first.predictions[user]:.1f}" for user in answer.members]
    expect(row.locator(".predictions li")).to_have_text(ratings)

    page.locator("#list h3 button").nth(1).click()
    expect(page.locator("#why-title")).to_have_text(answer.items[1].title)
    page.get_by_role("button", name=HOSTILE).press("Enter")
    expect(page.locator("#why-title")).to_have_text(HOSTILE)
    expect(page.locator("#why-title")).to_be_focused()
    expect(page.locator(".graph .member .name")).to_have_text(answer.members)
    assert len({one.get_attribute("stroke-width") for one in page.locator(".edge").all()}) > 2

    person = page.locator(".graph [role=button]").first
    name = person.locator(".name").text_content()
    person.press("Enter")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(stored.explain_neighbor(name, group="friday", item=top).verdict)
    page.keyboard.press("Escape")
    expect(person).to_be_focused()

    page.get_by_label("Least misery").check()
    expect_list(page, other := stored.recommend(group="friday", strategy="least-misery"))
    expect(page.locator("#gains h2")).to_contain_text("Who gains")
    for at, (now, before) in enumerate(zip(other.shares, answer.shares, strict=True)):
        change = round(100 * now.served) - round(100 * before.served)
        shown = f"{now.user} {now.served:.0%}" + (f" {change:+}" if change else "")
        expect(page.locator("#gains li").nth(at)).to_have_text(shown)
    page.get_by_label("Average", exact=True).check()
    expect_list(page, answer)

    page.get_by_role("button", name=HOSTILE).click()
    expect(page.locator("#why-title")).to_have_text(HOSTILE)
    page.get_by_role("button", name="Rate it").click()
    dialog.get_by_role("combobox").select_option("ben")
    dialog.get_by_role("spinbutton").fill("4.5")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text('"ben" rated "<script>')
    assert stored.explain_item(top, ["ben"]).views[0].rating == 4.5
    expect_list(page, stored.recommend(group="friday"))

    page.get_by_role("button", name="Remove cleo").click()
    add(page, "eli")
    expect_list(page, tonight := stored.recommend(["eli"], group="friday", absent=["cleo"]))
    expect(page.locator("#why-title")).to_have_text(tonight.items[0].title)
    page.get_by_role("button", name="We pick this").click()
    dialog.get_by_role("button", name="Record the pick").click()
    expect(page.locator("#history")).to_contain_text(tonight.items[0].title)
    [evening] = stored.group("friday").history
    assert (evening.item, set(evening.served)) == (tonight.items[0].item, set(tonight.members))
    assert page.evaluate("window.ran") is None
    expect(page.locator("main script, main img, dialog img")).to_have_count(0)


def test_a_pick_on_a_phone_saves_the_group(page, on_neo4j, stored):
    page.set_viewport_size(PHONE)
    page.goto(link(on_neo4j))
    add(page, *PAIR)
    expect_list(page, answer := stored.recommend(PAIR))
    page.locator("#list h3 button").nth(2).click()
    page.locator("#list > li").nth(2).get_by_role("button", name="We pick this").click()
    page.get_by_label("Group name").fill("matinee")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("exists")
    page.get_by_label("Group name").fill("a/b")
    page.keyboard.press("Enter")
    expect(page.locator("#history")).to_contain_text(answer.items[2].title)
    assert stored.group("a/b").members == PAIR


def test_signing_in_to_files_offers_no_writes(page, on_files, library):
    page.goto(str(on_files.base_url))
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("did not accept")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    add(page, *PAIR)
    for method in ("ngr", "gritrust", "popular", "blend"):
        page.get_by_label("Method").select_option(method)
        expect_list(page, library.recommend(PAIR, method=method))
    page.get_by_label("Why not another item?").fill("alien")
    page.keyboard.press("Enter")
    expect(page.locator("#why")).to_contain_text(library.explain_item("alien", PAIR).verdict)
    expect(page.get_by_role("button", name=re.compile("Rate it|We pick"))).to_have_count(0)


def test_a_failure_hides_the_old_list_until_a_retry(page, on_files, library):
    page.goto(link(on_files))
    add(page, "ana")
    expect_list(page, library.recommend(["ana"]))
    page.route("**/v1/recommend", lambda route: route.abort(), times=1)
    add(page, "ben")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("#list")).to_be_hidden()
    page.get_by_role("button", name="Try again").click()
    expect_list(page, library.recommend(PAIR))


def test_a_crowded_graph_fits_a_phone_and_adds_up(page):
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
        page.set_viewport_size(PHONE)
        page.goto(link(client))
        page.get_by_label("Saved group").select_option("twenty")
        page.get_by_role("button", name="hit", exact=True).click()
        expect(page.locator(".graph .member").last).to_contain_text("14 more")
    parts = page.locator(".graph .source .detail").all_text_contents()
    shares = [int(re.search(r"(\d+)%", part)[1]) for part in parts]
    assert len(shares) <= 12 and abs(sum(shares) - 100) <= len(shares)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for node in page.locator(".graph .node").all():
        text, box = (node.locator(part).bounding_box() for part in (".name", "rect"))
        assert text["width"] <= box["width"] and text["height"] >= 12
