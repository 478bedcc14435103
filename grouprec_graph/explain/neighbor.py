"""Why was this person chosen as a neighbor, or why not?"""

import math

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import totals
from grouprec_graph.core.graph import HEAVY, WALK, People
from grouprec_graph.methods.base import Method, Standing
from grouprec_graph.ranking.question import Question
from grouprec_graph.results import Link, NeighborExplanation, SharedItem


def explain_neighbor(question: Question, neighbor: str, item: str | None) -> NeighborExplanation:
    person = question.graph.neighborhood([neighbor], 0).members
    scored, keys, column = question.listing.scored, question.listed.tolist(), None
    if item is not None:
        keys = titles.resolve(question.graph, [item])
        scored = question.scored_with(keys[0])
        column = int(scored.slot[keys[0]])
    standing = scored.standing(person, column)
    _add_facts(scored, person, standing.links)
    contributions, speaks_for = {}, set()
    for key in keys:
        page = scored if item else question.scored_with(key)
        if np.isnan(page.ratings_by(person, one := int(page.slot[key]))[0]):
            continue
        if theirs := [term for term in page.terms(one) if term.user == neighbor != term.member]:
            contributions[page.items.id[one]] = math.fsum(term.contribution for term in theirs)
            speaks_for |= {term.member for term in theirs if term.kind == "neighbor"}
    for link in standing.links:
        link.chosen |= bool({link.member, None} & speaks_for)
    chosen = any(link.chosen for link in standing.links)
    verdict = _chosen(scored, standing) if chosen else _not_chosen(scored, person, standing, column)
    if chosen and column is not None and not contributions:
        verdict += " They add nothing to this item, which they did not rate or rated low."
    if contributions and not chosen:
        verdict += " They still count, as someone a member trusts."
    by_member = {link.member: link for link in standing.links}
    return NeighborExplanation(
        neighbor,
        list(question.members),
        question.options.method,
        None if column is None else scored.items.id[column],
        chosen,
        f"{neighbor} {verdict}",
        standing.similarity,
        standing.best_rank,
        standing.cutoff,
        [by_member[member] for member in question.members],
        contributions,
        scored.notes() + _bounds(scored),
    )


def _add_facts(scored: Method, person: People, links: list[Link]) -> None:
    """Fill in the items that they share with each member, and any trust between them."""
    neighborhood = scored.context.neighborhood
    keys, values = person.ratings(0)
    theirs = dict(zip(keys.tolist(), values.tolist(), strict=True))
    items = scored.context.graph.items(np.intersect1d(keys, neighborhood.members.item))
    named = list(zip(items.key.tolist(), items.id, items.title, strict=True))
    for at, link in enumerate(links):
        own = dict(zip(*(part.tolist() for part in neighborhood.members.ratings(at)), strict=True))
        link.shared = [
            SharedItem(item, title, own[key], theirs[key])
            for key, item, title in named
            if key in own
        ]
    for row in neighborhood.others.find(person.id(0)):
        if neighborhood.contact[row]:
            link = links[neighborhood.owner[row]]
            link.trusts = float(neighborhood.trusts[row]) or None
            link.trusted_by = float(neighborhood.trusted[row]) or None


def _chosen(scored: Method, standing: Standing) -> str:
    if standing.similarity is not None:
        return (
            f"is a neighbor of the group: their similarity, {standing.similarity:.3g}, ranks "
            f"{standing.rank}, and each item takes its {standing.cutoff} most similar raters."
        )
    parts = []
    for link in (link for link in standing.links if link.chosen):
        by_trust = link.parts.get("weight from trust") and not link.parts.get("weight from taste")
        parts.append(f"{link.member} ({'through trust' if by_trust else f'rank {link.rank}'})")
    cutoff = f"{scored.neighbors_of} closest {standing.cutoff}"
    return f"is a neighbor of {', '.join(parts)}. The cut-off is {cutoff}."


def _not_chosen(scored: Method, person: People, standing: Standing, column: int | None) -> str:
    if person.id(0) in scored.members and not (scored.members_as_neighbors and standing.links[1:]):
        cause = "they are a member, and neighbors come from outside the group"
    elif not person.counts[0]:
        cause = "they have rated nothing"
    elif person.counts[0] > HEAVY:
        cause = f"they have over {HEAVY:,} ratings, too many to stand for one taste"
    else:
        cause = scored.why_not(person, standing, column)
    return f"is not a neighbor: {cause}."


def _bounds(scored: Method) -> list[str]:
    context = scored.context
    edges = totals(
        context.own_owner,
        context.neighborhood.rated.raters[context.neighborhood.rated.at],
        len(context.members),
    )
    if not (bounded := [context.members[at] for at in (edges > WALK).nonzero()[0].tolist()]):
        return []
    return [
        f"Candidates for {', '.join(bounded)} were found through their rarest items only, "
        f"up to {WALK:,} ratings of them."
    ]
