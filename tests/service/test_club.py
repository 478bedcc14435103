"""What the app needs of the library: evenings, and one person's data."""

import secrets

import pytest

from grouprec_graph.api.member import Member
from grouprec_graph.core import limits
from grouprec_graph.core.errors import ConflictError, ForbiddenError, InputError, LimitError
from grouprec_graph.results import Plan
from grouprec_graph.service.operations import qr
from tests.service.support import PAIR


@pytest.fixture
def live(database, club):
    name = f"service-{secrets.token_hex(4)}"
    database.load(club, name)
    opened = database.open(name)
    opened.create_group("us", PAIR)
    yield opened
    database.drop(name)


def tally(live):
    return [(one.item, one.yes, one.no, one.agreed) for one in live.tonight("us").votes]


def test_only_the_latest_votes_of_those_present_count(live, monkeypatch):
    live.vote("us", "ana", "alien")
    live.vote("us", "ana", "The Shining")
    live.vote("us", "ben", "shining")
    live.vote("us", "ben", "alien", yes=False)
    assert tally(live) == [("shining", PAIR, [], True), ("alien", ["ana"], ["ben"], False)]
    live.vote("us", "ana", "shining", yes=None)
    live.attend("us", "ben", here=False)
    assert tally(live) == [("alien", ["ana"], [], True)]
    with pytest.raises(InputError, match="not here"):
        live.vote("us", "ben", "thing")
    monkeypatch.setattr(limits, "VOTES", 1)
    with pytest.raises(LimitError):
        live.vote("us", "ana", "thing")
    live.remove_item("alien")
    assert tally(live) == []


def test_a_pick_ends_the_evening_and_taking_it_back_restores_it(live):
    live.attend("us", "eli")
    live.vote("us", "eli", "shining")
    before = tally(live)
    with pytest.raises(ConflictError, match="has changed"):
        live.pick("us", "shining", PAIR)
    live.pick("us", "shining", ["eli", *PAIR])
    now = live.tonight("us")
    assert (now.present, now.votes, now.last.item) == (PAIR, [], "shining")
    assert [one.item for one in live.unrated("ben").items] == ["shining"]
    live.seen("ben", "shining")
    assert live.unrated("ben").items == live.unrated("cleo").items == []
    live.unchoose("us", "shining")
    assert tally(live) == before and live.tonight("us").guests == ["eli"]


def test_taking_a_pick_back_leaves_the_next_evening_as_it_is(live):
    live.attend("us", "eli")
    live.vote("us", "ana", "alien")
    live.pick("us", "shining", ["eli", *PAIR])
    live.vote("us", "ben", "thing")
    live.unchoose("us", "shining")
    assert (tally(live), live.tonight("us").present) == ([("thing", ["ben"], [], False)], PAIR)


def test_of_two_people_who_pick_at_once_the_second_hears_of_the_first(live):
    seen = live.tonight("us")
    live.pick("us", "shining", PAIR, seen.evening)
    with pytest.raises(ConflictError, match=r"last pick is .*Shining"):
        Member(live, "ben").pick("us", "alien", PAIR, seen.evening)
    assert len(live.group("us").history) == 1


@pytest.mark.parametrize("veto", [{"items": ["shining"]}, {"tags": ["Horror"]}])
def test_a_veto_is_a_no(live, veto):
    for user in PAIR:
        live.vote("us", user, "shining")
    live.avoid("ben", **veto)
    assert tally(live) == [("shining", ["ana"], ["ben"], False)]
    live.unavoid("ben", **veto)
    assert tally(live) == [("shining", PAIR, [], True)]


def test_a_title_is_not_added_twice(live):
    with pytest.raises(ConflictError, match="in the catalog already"):
        live.add_item("alien (1979)", "alien (1979)")
    live.add_item("Alien (1980)")
    assert "Nobody has rated it" in live.explain_item("Alien (1980)", PAIR).verdict


def test_a_change_while_a_pick_is_scored_refuses_it(live, monkeypatch):
    score = live._served

    def slowly(*given):
        served = score(*given)
        live.attend("us", "ben", here=False)
        return served

    monkeypatch.setattr(live, "_served", slowly)
    with pytest.raises(ConflictError, match="has changed"):
        live.pick("us", "shining", PAIR)
    assert live.group("us").history == []


def test_it_is_the_turn_of_whoever_was_served_least(live):
    assert live.tonight("us").turn is None
    live._choose("us", "shining", {"ana": 0.9, "ben": 0.3})
    assert live.tonight("us").turn == "ben"
    live.attend("us", "ben", here=False)
    assert live.tonight("us").turn is None


def test_an_evening_survives_a_reload_and_goes_with_its_people(live, database, club):
    live.attend("us", "eli")
    live.vote("us", "ana", "shining")
    live.vote("us", "eli", "shining", yes=False)
    database.load(club, live.dataset, replace=True)
    live.refresh()
    assert tally(live) == [("shining", ["ana"], ["eli"], False)] and live.verify().ok
    live.forget("eli")
    live.remove_members("us", ["ana"])
    assert (live.tonight("us").present, tally(live)) == (["ben"], [])


def test_a_member_may_ask_about_a_guest_only_while_the_host_has_them_in(live):
    ana = Member(live, "ana")
    live.attend("us", "eli")
    assert ana.recommend(["eli"], group="us").members == [*PAIR, "eli"]
    live.attend("us", "eli", here=False)
    with pytest.raises(ForbiddenError):
        ana.recommend(["eli"], group="us")


def test_a_takeout_has_ones_own_data_only(live):
    live.rate("ana", "alien", 2, review="Too dark.")
    live.pick("us", "shining", PAIR)
    live.vote("us", "ana", "thing", yes=False)
    live.vote("us", "ben", "thing")
    taken = live.takeout("ana")
    assert (taken.account, taken.ratings) == (live.account("ana"), live.ratings("ana").items)
    assert (taken.reviews, taken.plans) == ({"alien": "Too dark."}, [Plan("us", no=["thing"])])
    assert [(one.group, one.item) for one in taken.evenings] == [("us", "shining")]


def test_the_roster_is_the_club_and_names_are_found_without_accents(live):
    live.add_user("Zoë Ö")
    live.invite("kemal")
    people = {one.user: one for one in live.people().people}
    assert {"Zoë Ö", "kemal", "ana"} <= people.keys() and "eli" not in people
    assert people["kemal"].has_token and people["ana"].ratings == len(live.ratings("ana").items)
    assert live.users("ZOE") == ["Zoë Ö", "zoe"]


def test_the_catalog_offers_what_the_data_allows(library):
    found = library.catalog()
    assert found.step == 1 and "horror" in found.tags
    assert "blend" in found.methods and not {"cngr1", "cngr2"} & {*found.methods}


def test_a_qr_code_is_square_with_a_border_and_bounded(library):
    rows = qr(library, "http://127.0.0.1:8000/#token=member-" + "0" * 48).rows
    assert {len(row) for row in rows} == {len(rows)} and rows[4].startswith("000011111110")
    with pytest.raises(LimitError):
        qr(library, "x" * 1001)
