"""What a list must and must not hold, on data with a planted answer."""

import gc
import random

import pandas as pd
import pytest

from grouprec_graph import InputError, LimitError, NotFoundError, Recommender
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.methods.blend.settings import DEFAULTS
from grouprec_graph.methods.blend.trust import worth
from tests.methods.data import build, camps, catalog, listed

RATINGS = camps()
GROUP = ["a0", "a1", "a2"]
ITEMS = [
    (item, f"The {item} (1999)", "Odd|Long" if int(item[-1]) % 2 else "Even")
    for item in catalog(RATINGS)
]
SETTINGS = [{"method": name} for name, one in METHODS.items() if not one.needs_text]
SETTINGS += [{"strategy": name} for name in STRATEGIES]


@pytest.fixture(scope="module")
def rec():
    return build(RATINGS | {"new": {}}, items=ITEMS)


def seen_by(group):
    return {item for user in group for item in RATINGS[user]}


def test_a_group_gets_its_own_camps_films(rec):
    assert all(item.startswith("a-") for item in listed(rec.recommend(GROUP)))


@pytest.mark.parametrize("options", SETTINGS)
def test_seen_items_are_left_out_and_lists_are_full(rec, options):
    items = listed(rec.recommend(GROUP, **options))
    assert len(set(items) - seen_by(GROUP)) == 10


@pytest.mark.parametrize("options", SETTINGS)
@pytest.mark.parametrize("group", [GROUP, ["new"]])
def test_a_film_that_everyone_hated_never_beats_one_that_some_liked(options, group):
    ratings = {user: dict(own) for user, own in RATINGS.items()} | {"new": {}}
    for at, user in enumerate(user for user in RATINGS if user not in GROUP):
        ratings[user]["hated"] = 1 + at % 2
        if at % 8 == 0:
            ratings[user]["liked"] = 5
    items = build(ratings).recommend(group, only=["hated", "liked"], **options).items
    assert items[0].item == "liked"


def test_a_hated_film_comes_after_one_that_nobody_has_rated():
    ratings = RATINGS | {f"critic{at}": {"hated": 1, "a-film0": 5} for at in range(7)}
    rec = build(ratings, items=[("unrated", "Unrated", "")])
    assert listed(rec.recommend(GROUP, only=["hated", "unrated"])) == ["unrated", "hated"]


def test_someone_of_opposite_taste_is_no_neighbor():
    own = {"a": 5, "b": 5, "c": 1, "d": 1}
    ratings = {"me": own, "foe": {i: 6 - r for i, r in own.items()} | {"x": 5}}
    rec = build(ratings | {"friend": {"a": 5, "y": 5}})
    first, second = rec.recommend(["me"]).items
    assert first.item == "y" and first.rating > second.rating
    assert "other way around" in rec.explain_neighbor("foe", ["me"]).verdict


@pytest.mark.parametrize("options", SETTINGS)
def test_a_questions_arrays_do_not_wait_for_the_garbage_collector(rec, options):
    rec.recommend(GROUP, **options)
    gc.collect()
    rec.recommend(GROUP, **options)
    assert gc.collect() == 0


def test_inverting_every_rating_changes_the_list(rec):
    inverted = {user: {i: 6 - value for i, value in own.items()} for user, own in RATINGS.items()}
    items = listed(build(inverted).recommend(GROUP))
    assert sum(item.startswith("b-") for item in items) >= 7


def test_a_newcomer_does_not_collapse_least_misery(rec):
    items = listed(rec.recommend(["b0", "b1", "new"], strategy="least-misery"))
    assert sum(item.startswith("b-") for item in items) >= 6  # id order would give "a-" films


def test_strategies_move_the_list_their_way():
    ratings = {user: dict(own) for user, own in RATINGS.items()}
    for user in ratings.keys() - {"a0", "b0"}:
        ratings[user] |= {"safe": 4.2, "bold": 5 if user[0] == "a" else 3.4}
    rec = build(ratings)
    for strategy, first in (("least-misery", "safe"), ("most-pleasure", "bold")):
        answer = rec.recommend(["a0", "b0"], only=["safe", "bold"], strategy=strategy)
        assert answer.items[0].item == first


@pytest.mark.parametrize("strategy", ["average", "least-misery", "most-pleasure"])
@pytest.mark.parametrize(("better", "worse"), [((5, 5), (5, 3)), ((3, 5), (3, 3))])
def test_pleasing_one_member_more_never_lowers_an_item(strategy, better, worse):
    ratings = {user: dict(own) for user, own in RATINGS.items()}
    for user in ratings.keys() - {"a0", "b0"}:
        ratings[user] |= {"better": better[user[0] == "b"], "also": worse[user[0] == "b"]}
    answer = build(ratings).recommend(["a0", "b0"], only=["better", "also"], strategy=strategy)
    assert listed(answer) == ["better", "also"]


@pytest.mark.parametrize("method", ["blend", "gritrust"])
def test_a_veto_is_in_rating_units(rec, method):
    options = {"method": method, "strategy": "average-without-misery"}
    everything = rec.recommend(GROUP, n=100, method=method, shortlist="all").items
    lowest = {
        one.item: min(filter(None, one.predictions.values()), default=5) for one in everything
    }
    answer = rec.recommend(GROUP, n=100, misery=4.2, **options)
    assert set(listed(answer)) == {item for item, low in lowest.items() if low >= 4.2} != set()
    assert "vetoes" in answer.notes[-1]
    vetoed = min(lowest, key=lowest.get)
    assert rec.predict(GROUP, [vetoed], misery=4.2, **options).items[0].rating is None
    with pytest.raises(InputError, match="from 1 to 5"):
        rec.recommend(GROUP, misery=40, **options)


@pytest.mark.parametrize("seed", range(5))
def test_fair_serves_one_member_against_three(seed):
    ratings, group = camps(seed), [*GROUP, "b0"]
    rec, seen = build(ratings), {item for user in group for item in ratings[user]}
    own, answer = listed(rec.recommend(["b0"], n=20)), rec.recommend(group, strategy="fair")
    assert len(set(own) & set(listed(answer))) >= 2
    assert not seen & set(listed(answer))
    least = min(share.served for share in answer.shares)
    assert least > min(share.served for share in rec.recommend(group).shares)


@pytest.mark.parametrize("strategy", ["average", "fair"])
def test_a_weight_makes_a_member_count_for_more(rec, strategy):
    def served(**weights):
        return rec.recommend([*GROUP, "b0"], strategy=strategy, weights=weights).shares[-1].served

    assert served(b0=20) > served() + 0.2


def test_a_member_with_nothing_gets_popular_items_and_is_told(rec):
    answer = rec.recommend(["new"])
    assert len(set(listed(answer)) & set(listed(rec.recommend(["new"], method="popular")))) >= 7
    assert answer.shares[0].basis == "popularity"
    assert "popular" in answer.notes[0]
    assert "cannot hear" in rec.recommend(["new", "a0"], method="ngr").notes[0]


def test_a_newcomer_is_served_through_trust_and_does_not_drown_the_others():
    rec = build(RATINGS | {"new": {}}, {("new", "b1"): 1, ("new", "b2"): 1})
    answer = rec.recommend(["new"])
    assert set(listed(answer)) <= seen_by(["b1", "b2"])
    assert answer.shares[0].basis == "trust"
    assert "you trust" not in answer.items[0].reason  # two are too few to speak of
    fair = rec.recommend([*GROUP, "new"], n=20)
    assert sum(item.startswith("a-") for item in listed(fair)) >= 5


def test_trust_counts_only_where_it_predicts_taste():
    ratings, chance = camps(each=200), random.Random(0)
    alike = {(user, f"{user[0]}{(int(user[1:]) + 1) % 200}"): 1 for user in ratings}
    anyone = {tuple(chance.sample(list(ratings), 2)): 1 for _ in range(600)}
    assert build(ratings, alike)._read(lambda graph: worth(graph, DEFAULTS)) > 0.3
    assert build(ratings, anyone)._read(lambda graph: worth(graph, DEFAULTS)) < 0.05


@pytest.mark.parametrize("options", SETTINGS[:-2])
def test_filters_combine_before_the_shortlist(rec, options):
    unseen = [item for item in catalog(RATINGS) if item not in seen_by(GROUP)]
    far = [item for item in unseen if item.startswith("b-")]
    odd = {item for item in far[1:] if int(item[-1]) % 2}
    filters = {"only": [*far, *seen_by(GROUP)], "exclude": [f"the {far[0]}"], "tags": ["odd"]}
    assert set(listed(rec.recommend(GROUP, n=100, **filters, **options))) == odd
    even = listed(rec.recommend(GROUP, n=100, without_tags=["Long"], **options))
    assert set(even) == {item for item in unseen if int(item[-1]) % 2 == 0}
    assert rec.recommend(GROUP, only=[], **options).items == []


def test_seen_items_can_be_allowed(rec):
    viewers = {item: sum(item in RATINGS[user] for user in GROUP) for item in catalog(RATINGS)}
    items = listed(rec.recommend(GROUP, n=100, allow_seen=1))
    assert set(items) == {item for item, count in viewers.items() if count <= 1}
    own = listed(rec.recommend(["a0"], only=list(RATINGS["a0"]), n=12, allow_seen=1))
    assert all(item.startswith("b-") for item in own[-2:])


def test_likes_rank_by_votes_alone():
    rows = [(user, item) for user, own in RATINGS.items() for item in own if own[item] > 3]
    rec = Recommender.from_frames(pd.DataFrame(rows, columns=["user", "item"]))
    for strategy in ("average", "fair"):
        items = rec.recommend(GROUP, strategy=strategy).items
        assert all(one.item.startswith("a-") and one.rating is None for one in items)
    assert rec.explain_item(items[0].item, GROUP).terms
    for options in ({"method": "ngr"}, {"strategy": "least-misery"}):
        with pytest.raises(InputError, match="needs ratings"):
            rec.recommend(GROUP, **options)


@pytest.mark.parametrize(
    ("members", "options", "error", "message"),
    [
        ([], {}, InputError, "empty"),
        ("a0", {}, InputError, "needs a list"),
        ([1.5], {}, InputError, "text or an integer"),
        ([7], {}, NotFoundError, 'No user "7"'),
        (["a00"], {}, NotFoundError, 'Did you mean "a0"'),
        (range(1001), {}, LimitError, "1,000"),
        (GROUP, {"n": 0}, InputError, "from 1 up"),
        (GROUP, {"n": 1001}, LimitError, "1,000"),
        (GROUP, {"method": "ngrr"}, InputError, 'Did you mean "ngr"'),
        (GROUP, {"method": "ngr", "strategy": "average"}, InputError, "cannot use"),
        (GROUP, {"similarity": "pearson"}, InputError, "cannot use"),
        (GROUP, {"method": "gritrust", "strategy": "fair"}, InputError, "blend"),
        (GROUP, {"misery": 2}, InputError, "average-without-misery"),
        (GROUP, {"neighbours": 2}, InputError, 'Did you mean "neighbors"'),
        (GROUP, {"weights": {"b0": 2}}, InputError, "not among the members"),
        (GROUP, {"weights": {"a0": float("nan")}}, InputError, "finite"),
        (GROUP, {"only": ["nothing"]}, NotFoundError, 'No item "nothing"'),
        (GROUP, {"tags": ["od"]}, NotFoundError, 'Did you mean "odd"'),
        (GROUP, {"absent": ["a0"]}, InputError, "saved group"),
    ],
)
def test_wrong_input_is_an_error(rec, members, options, error, message):
    with pytest.raises(error, match=message):
        rec.recommend(members, **options)


def test_titles_name_items_only_where_they_are_unambiguous():
    titles = [("1", "Matrix, The (1999)", ""), ("2", "Heat (1995)", ""), ("3", "Heat (1986)", "")]
    rec = build({"a": {"1": 3}, "b": {"2": 5, "3": 1}}, items=titles)
    assert listed(rec.predict(["a"], ["the matrix", "HEAT 1986", 2])) == ["1", "3", "2"]
    assert listed(rec.search("hea")) == ["2", "3"]
    with pytest.raises(InputError, match="2 items are called"):
        rec.predict(["a"], ["Heat"])
    with pytest.raises(NotFoundError, match="Did you mean"):
        rec.predict(["a"], ["Matri"])


def test_an_unknown_id_is_not_taken_for_a_title():
    rec = build({"a": {"1": 3, "aB": 1}, "b": {"The Shining": 5}}, items=[("1", "300 (2006)", "")])
    assert (rec.item_id("300 2006"), rec.item_id("the shining")) == ("1", "The Shining")
    for name in (300, "Ab"):
        with pytest.raises(NotFoundError, match="Did you mean"):
            rec.item_id(name)


@pytest.mark.parametrize("count", [2, 30])
def test_a_batch_yields_what_convert_makes(rec, count):
    groups = {f"g{at}": [f"a{at}", f"b{at}"] for at in range(count)}
    made = rec.recommend_groups(groups, convert=lambda answer: (answer.group, answer.members))
    assert dict(made) == groups


def test_a_batch_equals_single_answers(rec):
    groups = {f"g{at}": [f"a{at}", f"b{at}"] for at in range(30)}
    answers = list(rec.recommend_groups(groups, n=3, weights={"a1": 5}))
    assert [one.group for one in answers] == list(groups)
    assert answers[0].items == rec.recommend(groups["g0"], n=3).items
    assert answers[1].items == rec.recommend(groups["g1"], n=3, weights={"a1": 5}).items
    with pytest.raises(NotFoundError, match='named in group "late"'):
        rec.recommend_groups(groups | {"late": ["nobody"]})
