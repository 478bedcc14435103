"""The shape of the trust network, and the people at its center."""

from __future__ import annotations

from dataclasses import dataclass

import networkx as nx

from grouprec_graph.analytics.reach import Reach, share
from grouprec_graph.core.tables import Tables


@dataclass(frozen=True)
class Network:
    """A link is a trust edge with a weight above 0. Users with no link are in no component."""

    users: int
    linked_users: int
    links: int
    reciprocity: float | None  # the share of links that are returned
    components: int  # ignoring direction
    largest_component: int
    largest_strong_component: int  # in which a chain of trust leads from anyone to anyone


@dataclass(frozen=True)
class TrustedUser:
    user: str
    trusted_by: int
    total_trust: float  # the sum of the weights
    pagerank: float
    ratings: int


def trust_graph(tables: Tables) -> nx.DiGraph[int]:
    """The links, between positions in `tables.users`.

    Numbers, unlike text, hash alike in every process, which keeps networkx's results repeatable.
    """
    trust = tables.trust
    edges = zip(trust.truster.tolist(), trust.trustee.tolist(), trust.weight.tolist(), strict=True)
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_weighted_edges_from(edge for edge in edges if edge[2] > 0)
    return graph


def describe(graph: nx.DiGraph[int], users: int) -> Network:
    components = [len(part) for part in nx.weakly_connected_components(graph)]
    links = graph.number_of_edges()
    returned = sum(graph.has_edge(trustee, truster) for truster, trustee in graph.edges)
    return Network(
        users=users,
        linked_users=len(graph),
        links=links,
        reciprocity=share(returned, links),
        components=len(components),
        largest_component=max(components, default=0),
        largest_strong_component=max(map(len, nx.strongly_connected_components(graph)), default=0),
    )


def most_trusted(
    graph: nx.DiGraph[int], ids: list[str], reach: Reach, top: int
) -> list[TrustedUser]:
    """The users who receive the most trust in total. Ties go to the lower id."""
    received = {user: total for user, total in graph.in_degree(weight="weight") if total > 0}
    pagerank = nx.pagerank(graph, tol=1e-10, max_iter=500)
    return [
        TrustedUser(
            user=ids[user],
            trusted_by=len(graph.pred[user]),
            total_trust=float(received[user]),
            pagerank=float(pagerank[user]),
            ratings=int(reach.ratings_by_user[user]),
        )
        for user in sorted(received, key=lambda user: (-round(received[user], 9), user))[:top]
    ]
