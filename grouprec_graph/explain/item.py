"""Why this item, or why not?"""

import math

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import Floats, Ints, defined
from grouprec_graph.core.graph import Items
from grouprec_graph.core.registry import METHODS
from grouprec_graph.methods.base import Method
from grouprec_graph.ranking.question import Question
from grouprec_graph.results import ItemExplanation, MemberView, Status, Term

FAINT = 1e-6  # of the best score


def explain_item(question: Question, name: str) -> ItemExplanation:
    [key] = titles.resolve(question.graph, [name])
    scored = question.scored_with(key)
    column, opinion = int(scored.slot[key]), scored.opinion
    terms = scored.terms(column) if not np.isnan(scored.score[column]) else []
    terms.sort(key=lambda term: (-round(abs(term.contribution), 12), term.user or "", term.kind))
    status, rank, verdict = _verdict(question, scored, column)
    figures: list[float | None] = [None] * 4
    if opinion:
        parts = opinion.core, opinion.outside, opinion.disagreement, opinion.balance
        figures = [defined(part[column]) for part in parts]
    return ItemExplanation(
        item=scored.items.id[column],
        title=scored.items.title[column],
        members=list(question.members),
        method=question.options.method,
        strategy=question.options.strategy_name,
        status=status,
        rank=rank,
        verdict=verdict,
        decided=_decided(scored, column),
        reason=scored.lines(np.array([column])).reasons[0],
        score=defined(scored.score[column]),
        rating=defined(scored.rating[column]),
        members_rating=figures[0],
        trusted_rating=figures[1],
        disagreement=figures[2],
        balance=figures[3],
        views=_views(question, scored, column, terms),
        trusted=opinion.trusted.of(column) if opinion else [],
        terms=terms,
        notes=scored.notes(),
    )


def _views(question: Question, scored: Method, column: int, terms: list[Term]) -> list[MemberView]:
    opinion, own = scored.opinion, scored.own_ratings()[:, column]
    parts: dict[str | None, list[float]] = {}
    for term in terms:
        parts.setdefault(term.member, []).append(term.contribution)
    because = scored.because(column)
    views = {
        member: MemberView(
            member,
            basis,
            defined(opinion.predictions[at, column] if opinion else own[at]),
            bool(own[at] == own[at]),
            None if scored.correlation is None else int(scored.correlation[at]),
            float(opinion.say[at, column]) if opinion and opinion.by_members else None,
            math.fsum(parts[member]) if member in parts else None,
            *because.get(member, ()),
        )
        for at, (member, basis) in enumerate(zip(scored.members, scored.bases, strict=True))
    }
    return [views[member] for member in question.members]


def _verdict(question: Question, scored: Method, column: int) -> tuple[Status, int | None, str]:
    key, listing = int(scored.items.key[column]), question.listing
    if objection := question.filters.objection(key):
        return objection[0], None, f"It is not listed: {objection[1]}"
    if scored.opinion and scored.vetoed[column]:
        return "vetoed", None, "It is not listed: a member vetoes it."
    end, places = question.options.offset + question.options.n, listing.keys.tolist()
    rank = places.index(key) + 1 if key in places else None
    if rank and rank <= end:
        return "listed", rank, f"It is number {rank} on the list."
    held = _held_back(scored, column, scored.slot[listing.keys[:end]])
    if not scored.items.raters[column]:
        held = " Nobody has rated it yet."
    if key in listing.waited:
        other = _name(question.graph.items(np.array([listing.waited[key]])), 0)
        cause = "is on the list" if listing.waited[key] in places[:end] else "comes first"
        held = f" It waits, since {other}, of the same series, {cause}."
    if rank:
        return "outranked", rank, f"It ranks {rank}, and the list ends at {end}.{held}"
    if listing.scored is not scored:
        verdict = "It is not listed: it drew too few votes for the shortlist."
        return "not-shortlisted", None, verdict + held
    rest = [at for at in scored.order().tolist() if at not in listing.rounds[-1].columns]
    rank = len(places) + rest.index(column) + 1
    return "outranked", rank, f"It ranks below {len(places)}, and the list ends at {end}.{held}"


def _name(items: Items, column: int) -> str:
    return str(items.title[column] or items.id[column])


def _held_back(scored: Method, column: int, listed: Ints) -> str:
    """Names the member for whom the item falls furthest short of the list's last item."""
    worth = scored.shares
    if worth is None and scored.opinion and scored.opinion.by_members:
        worth = scored.opinion.predictions
    if worth is None or len(scored.members) < 2 or not len(listed):
        return ""
    shortfall = np.nan_to_num(worth[:, listed[-1]] - worth[:, column])
    if shortfall.max() <= 0:
        return ""
    last = _name(scored.items, listed[-1])
    return (
        f" {_extreme(scored, shortfall)} holds it back most, compared with {last}, the last listed."
    )


def _extreme(scored: Method, values: Floats) -> str:
    """The member with the highest value."""
    return scored.members[int(np.nanargmax(values.round(12)))]


def _decided(scored: Method, column: int) -> str:
    opinion, strategy = scored.opinion, scored.options.declared
    if np.isnan(scored.score[column]):
        return "Nobody could speak for it, so it has no score and ranks below any that has."
    if not METHODS[scored.options.method].personal:
        return "Everyone's ratings decided, the same for any group."
    if opinion and opinion.pull[column] == 1:
        return "Only people whom the members trust could speak for it, so they decided."
    if opinion and opinion.by_members and (scored.options.vetoes or not strategy.is_mean):
        return _by_ratings(scored, opinion.predictions[:, column], opinion.say[:, column], column)
    if scored.shares is None:
        if scored.options.strategy_name:
            return "The mean of the members' predicted ratings decided."
        if scored.correlation is None:
            return "The method's score decided."
        return "The group counted as one person, and that person's neighbors decided."
    shares = scored.shares[:, column]
    if shares.sum() <= FAINT * scored.score.max():
        return "It drew next to no votes."
    most = f"{_extreme(scored, shares)} has the largest part, {shares.max() / shares.sum():.0%}."
    return f"{strategy.decides} {most}"


def _by_ratings(scored: Method, ratings: Floats, say: Floats, column: int) -> str:
    assert scored.opinion
    if scored.options.vetoes:
        lowest = f"{_extreme(scored, -ratings)}'s {np.nanmin(ratings):.2f}"
        side = "is below" if scored.vetoed[column] else "clears"
        return f"The lowest rating, {lowest}, {side} the veto line of {scored.opinion.misery:g}."
    who = " and ".join(
        f"{scored.members[at]} ({ratings[at]:.2f})" for at in say.nonzero()[0].tolist()
    )
    return f"Under {scored.options.strategy}, the members' rating is that of {who}."
