"""Where one person stands among a member's neighbors, and why they are not one."""

from grouprec_graph.core import limits
from grouprec_graph.core.arrays import Floats
from grouprec_graph.methods.base import Standing
from grouprec_graph.methods.blend.settings import Settings
from grouprec_graph.methods.blend.votes import count_votes
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.loops import overlaps, pearson
from grouprec_graph.results import Link

LINKS = 50_000  # read to find the rank of someone past the cut-off


def standing(context: Context, correlation: Floats, name: str) -> Standing:
    members, near, weights = context.members, context.neighborhood, context.once(count_votes).weight
    depth = max(context.neighbors, min(limits.NEIGHBORS, LINKS // len(members)))
    wide = context.graph.neighborhood(members, depth)
    links = [
        Link(member, correlation=int(count))
        for member, count in zip(members, correlation, strict=True)
    ]
    for row in wide.others.find(name):
        if not wide.contact[row]:
            links[wide.owner[row]].rank = int(row - wide.bounds[2 * wide.owner[row]]) + 1
    own, others = (near.members.rows, near.own_mean), (near.others.rows, near.mean)
    agreement = pearson(overlaps(*own, near.bounds[::2], *others, context.summary.keys)).tolist()
    for row in near.others.find(name):
        link, weight = links[near.owner[row]], float(weights[row])
        link.parts["weight from trust" if near.contact[row] else "weight from taste"] = weight
        link.parts["agreement on ratings"] = agreement[row]
        link.similarity = (link.similarity or 0.0) + weight
        link.chosen |= weight > 0
    return Standing(links, context.neighbors)


def why_not(found: Standing, settings: Settings) -> str:
    rank, cutoff = found.best_rank, found.cutoff
    if not any(link.shared for link in found.links):
        return "they share no rated item with any member"
    if any(
        link.parts.get("agreement on ratings", 0) < settings.opposed
        and len(link.shared) >= settings.evidence
        for link in found.links
    ):
        return "they rate the shared items the other way around"
    if not rank:
        return f"they are far below each member's closest {cutoff}"
    if rank <= cutoff:
        return f"they rank {rank}, but other neighbors already account for all that they share"
    return f"they rank {rank} at best, and the cut-off is {cutoff}"
