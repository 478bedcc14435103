"""Why was this person chosen as a neighbor, or why not?"""

import math

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import totals
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.graph import HEAVY, WALK, People
from grouprec_graph.explain.item import with_item
from grouprec_graph.methods.agreement import EVIDENCE, OPPOSED
from grouprec_graph.methods.base import Method, Standing
from grouprec_graph.methods.neighbors import hub_size
from grouprec_graph.ranking.question import Question
from grouprec_graph.results import Link, NeighborExplanation, SharedItem


def explain_neighbor(question: Question, neighbor: str, item: str | None) -> NeighborExplanation:
    method = question.options.method
    if method == "popular":
        raise InputError('"popular" has no neighbors. It counts everyone alike.')
    person = question.graph.neighborhood([neighbor], 0).members
    scored, order = question.ranking()
    columns, column = order[: question.options.n].tolist(), None
    if item is not None:
        [key] = titles.resolve(question.graph, [item])
        scored = with_item(question, scored, key)
        columns = [column := int(scored.slot[key])]
    standing = scored.standing(person, column)
    _add_facts(scored, person, standing.links)
    contributions, speaks_for = {}, set()
    for one in columns:
        if np.isnan(scored.ratings_by(person, one)[0]):
            continue
        if theirs := [term for term in scored.terms(one) if term.user == neighbor != term.member]:
            contributions[scored.items.id[one]] = math.fsum(term.contribution for term in theirs)
            speaks_for |= {term.member for term in theirs if term.kind == "neighbor"}
    for link in standing.links:
        link.chosen |= bool({link.member, None} & speaks_for)
    chosen = any(link.chosen for link in standing.links)
    ranks = [link.rank for link in standing.links if link.rank]
    rank = standing.rank or min(ranks, default=None)
    verdict = _chosen(scored, standing) if chosen else _not_chosen(scored, person, standing, column)
    if chosen and column is not None and not contributions:
        verdict += " They add nothing to this item, which they did not rate or rated low."
    if contributions and not chosen:
        verdict += " They still count, as someone a member trusts."
    by_member = {link.member: link for link in standing.links}
    return NeighborExplanation(
        neighbor,
        list(question.members),
        method,
        None if column is None else scored.items.id[column],
        chosen,
        f"{neighbor} {verdict}",
        standing.similarity,
        rank,
        standing.cutoff,
        [by_member[member] for member in question.members],
        contributions,
        question.notes(scored) + _bounds(scored),
    )


def _add_facts(scored: Method, person: People, links: list[Link]) -> None:
    """Fill in the items that they share with each member, and any trust between them."""
    poll, neighborhood = scored.poll, scored.poll.neighborhood
    keys, values = person.ratings(0)
    theirs = dict(zip(keys.tolist(), values.tolist(), strict=True))
    items = scored.graph.items(np.intersect1d(keys, neighborhood.members.item))
    named = list(zip(items.key.tolist(), items.id, items.title, strict=True))
    for at, link in enumerate(links):
        own = dict(zip(*(part.tolist() for part in neighborhood.members.ratings(at)), strict=True))
        link.shared = [
            SharedItem(item, title, own[key], theirs[key])
            for key, item, title in named
            if key in own
        ]
    for row in neighborhood.others.find(person.id(0)):
        if poll.contact[row]:
            link = links[poll.owner[row]]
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
    who = "each member's" if scored.options.method == "blend" else "each item's"
    return f"is a neighbor of {', '.join(parts)}. The cut-off is {who} closest {standing.cutoff}."


def _not_chosen(scored: Method, person: People, standing: Standing, column: int | None) -> str:
    links, blend, cutoff = standing.links, scored.options.method == "blend", standing.cutoff
    rank = standing.rank or min((link.rank for link in links if link.rank), default=None)
    similarities = [link.similarity or 0 for link in links if link.member != person.id(0)]
    best = max(similarities, default=0) if standing.similarity is None else standing.similarity
    if person.id(0) in scored.members and (scored.options.method != "gritrust" or len(links) == 1):
        cause = "they are a member, and neighbors come from outside the group"
    elif not person.counts[0]:
        cause = "they have rated nothing"
    elif person.counts[0] > HEAVY:
        cause = f"they have over {HEAVY:,} ratings, too many to stand for one taste"
    elif blend and not any(link.shared for link in links):
        cause = "they share no rated item with any member"
    elif blend and any(
        link.parts.get("agreement on ratings", 0) < OPPOSED and len(link.shared) >= EVIDENCE
        for link in links
    ):
        cause = "they rate the shared items the other way around"
    elif blend and rank and rank <= cutoff:
        cause = f"they rank {rank}, but other neighbors already account for all that they share"
    elif blend and not rank:
        cause = f"they are far below each member's closest {cutoff}"
    elif not blend and column is not None and np.isnan(scored.ratings_by(person, column)[0]):
        cause = "they have not rated this item"
    elif not blend and round(best, 9) <= 0:
        cause = f"their similarity is {best:.3g}, and only positive ones count"
    elif rank and (blend or column is not None) and rank > cutoff:
        cause = f"they rank {rank} at best, and the cut-off is {cutoff}"
    elif column is not None and not rank:
        most = hub_size(scored.poll.summary)
        cause = f"the item has over {most:,} raters, and they are not close enough to a member"
    elif column is not None:
        cause = "the members whom they resemble have no say on this item"
    else:
        cause = f"they are not among the {cutoff} most similar raters of any listed item"
    return f"is not a neighbor: {cause}."


def _bounds(scored: Method) -> list[str]:
    poll = scored.poll
    edges = totals(poll.own_owner, poll.neighborhood.item_count, len(poll.members))
    if not (bounded := [poll.members[at] for at in (edges > WALK).nonzero()[0].tolist()]):
        return []
    return [
        f"Candidates for {', '.join(bounded)} were found through their rarest items only, "
        f"up to {WALK:,} ratings of them."
    ]
