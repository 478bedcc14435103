"""Every person, rating and edge that an explanation cites is in the data, and the parts add up."""

import json
import re
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grouprec_graph.cli import views
from tests.methods.data import build, camps, catalog, listed, worlds
from tests.ranking.test_lists import GROUP, ITEMS, RATINGS, SETTINGS

ANY = st.sampled_from(
    SETTINGS
    + [{"method": "gritrust", "strategy": one} for one in ("least-misery", "most-pleasure")]
    + [{"allow_seen": 1}, {"neighbors": 2}, {"method": "ngr", "neighbors": 1}]
)


def likes(ratings, user, item):
    own = ratings[user]
    overall = fmean(value for one in ratings.values() for value in one.values())
    mean = fmean(own.values()) if own else 0
    return own.get(item, 0) >= max(mean, min(3, overall)) - 1e-9


def count(pattern, sentence):
    found = re.search(rf"(\d+) (?:person|people) {pattern}", sentence)
    return int(found[1]) if found else 0


@settings(max_examples=150)
@given(worlds(), ANY)
def test_item_explanations_are_true(world, options):
    ratings, trust, group = world
    rec = build(ratings, trust)
    answer = rec.recommend(group, n=3, **options)
    on_list = {one.item: one for one in answer.items}
    for item in catalog(ratings):
        why = rec.explain_item(item, group, n=3, **options)
        json.dumps(why.to_dict(), allow_nan=False)
        assert views.item(why)
        assert (why.status == "listed") == (item in on_list)
        if one := on_list.get(item):
            assert (why.rank, why.score, why.reason) == (one.rank, one.score, one.reason)
        assert sum(term.contribution for term in why.terms) == pytest.approx(why.score or 0)
        for term in why.terms:
            if term.user is not None:
                assert ratings[term.user][item] == term.rating
            if term.kind == "trust":
                pair = term.member, term.user
                assert term.user not in group
                assert pair in trust or (why.method == "blend" and pair[::-1] in trust)
        cited = {(one.member, one.user): (one.trust, one.rating) for one in why.trusted}
        if why.disagreement is not None:
            assert cited == {
                (a, b): (weight, ratings[b][item])
                for (a, b), weight in trust.items()
                if a in group and b not in group and item in ratings[b]
            }
        assert {*re.findall(r"\bu\d+", why.reason)} <= {*group}
        known = {b for a, b in trust if a in group} | {*group}
        voters = [term for term in why.terms if term.kind == "neighbor" and term.user not in known]
        if why.method == "blend":
            fans = {term.user for term in voters if likes(ratings, term.user, item)}
            seen = any(view.seen for view in why.views)  # their own rating then replaces the votes
            assert "share your tastes" not in why.reason or len(fans) >= 3 or seen
            fans = {b for _, b in cited if likes(ratings, b, item)}
            assert ("you trust" in why.reason) == (len(fans) >= 3)
            for view in (view for view in why.views if not view.seen):
                parts = view.usual + view.bias + sum(one.contribution for one in view.because)
                assert min(max(parts, 1), 5) == pytest.approx(view.rating)
                assert {one.item: one.rating for one in view.because} == ratings[view.user]
        else:
            alike = len({term.user for term in voters})
            assert count("with tastes", why.reason) == alike * (alike >= 3)
        if raters := count("rated it", why.reason):
            assert raters == sum(item in own for own in ratings.values())


@settings(max_examples=100)
@given(worlds(), ANY.filter(lambda options: options.get("method") != "popular"), st.booleans())
def test_neighbor_explanations_are_true(world, options, for_item):
    ratings, trust, group = world
    rec, item = build(ratings, trust), catalog(ratings)[0] if for_item else None
    items = [item] if for_item else listed(rec.recommend(group, **options))
    terms = {one: rec.explain_item(one, group, **options).terms for one in items}
    for person, theirs in ratings.items():
        why = rec.explain_neighbor(person, group, item=item, **options)
        json.dumps(why.to_dict(), allow_nan=False)
        assert views.neighbor(why)
        assert why.chosen == ("is not a neighbor" not in why.verdict)
        for link in why.links:
            own = ratings[link.member]
            assert {one.item: (one.member_rating, one.neighbor_rating) for one in link.shared} == {
                one: (own[one], theirs[one]) for one in own.keys() & theirs.keys()
            }
            if person not in group:
                assert link.trusts == trust.get((link.member, person))
                assert link.trusted_by == trust.get((person, link.member))
        for one, parts in terms.items():
            own = [term for term in parts if term.user == person != term.member]
            total = sum(term.contribution for term in own)
            assert why.contributions.get(one, 0) == pytest.approx(total)
            assert why.chosen or all(term.kind != "neighbor" for term in own)


def test_why_not_names_the_cause():
    rec, seen = build(RATINGS, items=ITEMS), next(iter(RATINGS["a0"]))
    first, *_, eleventh = listed(rec.recommend(GROUP, n=11))
    tag = "Odd" if int(first[-1]) % 2 else "Even"
    for item, options, status, words in [
        (seen, {}, "seen", "a0"),
        (first, {"exclude": [first]}, "filtered", "`exclude=`"),
        (first, {"only": [eleventh]}, "filtered", "`only=`"),
        (first, {"without_tags": [tag]}, "filtered", f'`without_tags=` bars "{tag}"'),
        (first, {"tags": ["Even" if tag == "Odd" else "Odd"]}, "filtered", "`tags=`"),
        (eleventh, {}, "outranked", "ranks 11"),
        (eleventh, {}, "outranked", "holds it back"),
        (first, {"strategy": "average-without-misery", "misery": 5}, "vetoed", "vetoes"),
    ]:
        why = rec.explain_item(item, GROUP, **options)
        assert (why.status, words in why.verdict) == (status, True), why.verdict


def test_removing_the_cited_cause_changes_the_answer():
    ratings = camps()
    item = listed(build(ratings).recommend(GROUP))[0]
    why = build(ratings).explain_item(item, GROUP)
    for term in why.terms:
        if term.user:
            ratings[term.user].pop(item, None)
    ratings["b0"][item] = 1
    assert item not in listed(build(ratings).recommend(GROUP))


def test_least_misery_names_who_decided():
    rec, group = build(RATINGS), [*GROUP, "b0"]
    item = listed(rec.recommend(group))[0]
    why = rec.explain_item(item, group, strategy="least-misery")
    lowest = min(why.views, key=lambda view: view.rating)
    assert (why.rating, lowest.say) == (lowest.rating, 1)
    assert f"that of {lowest.user}" in why.decided


def test_a_neighbor_past_the_cut_off_is_told_their_rank():
    rec = build(RATINGS)
    ranks = {user: rec.explain_neighbor(user, ["a0"], neighbors=3) for user in RATINGS}
    assert sorted(why.rank for why in ranks.values() if why.chosen) == [1, 2, 3]
    fourth = next(why for why in ranks.values() if why.rank == 4)
    assert "they rank 4 at best, and the cut-off is 3" in fourth.verdict
    assert "member" in ranks["a0"].verdict
