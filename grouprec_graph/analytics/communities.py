"""Communities of the trust network, and a group to suggest from each."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import networkx as nx

from grouprec_graph.core.tables import Tables

SUGGESTED_SIZE = 5


@dataclass(frozen=True)
class Community:
    number: int  # from 1, largest first
    size: int
    inside_share: float  # of the trust that its members give or receive, what stays among them
    suggested_group: list[str]
    members: list[str]


def tie_graph(tables: Tables) -> nx.Graph[int]:
    """Trust without direction: a tie weighs the sum of both ways, the strongest link being 1."""
    trust = tables.trust
    weights = trust.weight / (trust.weight.max(initial=0) or 1)
    ties: defaultdict[tuple[int, int], float] = defaultdict(float)
    for a, b, weight in zip(
        trust.truster.tolist(), trust.trustee.tolist(), weights.tolist(), strict=True
    ):
        if weight > 0:
            ties[min(a, b), max(a, b)] += weight
    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from((a, b, weight) for (a, b), weight in ties.items())
    return graph


def partition(ties: nx.Graph[int], seed: int) -> list[set[int]]:
    """Louvain communities, largest first, then by their lowest id."""
    found = nx.community.louvain_communities(ties, seed=seed) if ties else []
    return sorted(found, key=lambda members: (-len(members), min(members)))


def describe(ties: nx.Graph[int], ids: list[str], number: int, members: set[int]) -> Community:
    within = {
        user: {other: tie["weight"] for other, tie in ties[user].items() if other in members}
        for user in sorted(members)
    }
    inside = sum(sum(own.values()) for own in within.values()) / 2
    return Community(
        number=number,
        size=len(members),
        inside_share=inside / (inside + nx.cut_size(ties, members, weight="weight")),
        suggested_group=[ids[user] for user in sorted(_core(within))],
        members=[ids[user] for user in within],
    )


def _core(within: dict[int, dict[int, float]]) -> list[int]:
    """The best-tied member, and then, one at a time, whoever is best tied to those chosen."""
    chosen = [_best({user: sum(own.values()) for user, own in within.items()})]
    while len(chosen) < SUGGESTED_SIZE:
        pull: defaultdict[int, float] = defaultdict(float)
        for user in chosen:
            for other, weight in within[user].items():
                if other not in chosen:
                    pull[other] += weight
        if not pull:
            break
        chosen.append(_best(pull))
    return chosen


def _best(scores: dict[int, float]) -> int:
    return min(scores, key=lambda user: (-round(scores[user], 9), user))
