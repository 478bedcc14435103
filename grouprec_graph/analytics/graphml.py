"""The trust network as GraphML, for Gephi, Cytoscape and networkx."""

import re
from pathlib import Path

import networkx as nx
import numpy as np

from grouprec_graph.analytics.communities import partition, tie_graph
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.tables import Tables

# What XML forbids or may rewrite, and a backslash that would read as the start of an escape.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]|\\(?=u[0-9a-f]{4})")


def node_id(user: str) -> str:
    r"""The id with unsafe characters as `\uXXXX`. Different ids stay different.

    >>> print(node_id("Zoë\x01"), node_id(r"Zoë\u0001"), node_id(r"corp\ana"))
    Zoë\u0001 Zoë\u005cu0001 corp\ana
    """
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", user)


def write_graphml(tables: Tables, path: str | Path, *, seed: int = 0) -> None:
    """Write every user and trust edge. Communities are numbered as by `analyze` with this seed."""
    ids, ratings, trust = [node_id(user) for user in tables.users], tables.ratings, tables.trust
    counts = np.bincount(ratings.user, minlength=len(ids))
    means = np.bincount(ratings.user, ratings.value / counts[ratings.user], len(ids))
    graph: nx.DiGraph[str] = nx.DiGraph()
    for user, count, mean in zip(ids, counts.tolist(), means.tolist(), strict=True):
        graph.add_node(user, ratings=count)
        if count:
            graph.nodes[user]["mean"] = float(f"{mean:.12g}")
    for number, members in enumerate(partition(tie_graph(tables), seed), 1):
        for member in members:
            graph.nodes[ids[member]]["community"] = number
    edges = zip(trust.truster.tolist(), trust.trustee.tolist(), trust.weight.tolist(), strict=True)
    graph.add_weighted_edges_from((ids[a], ids[b], weight) for a, b, weight in edges)
    try:
        nx.write_graphml(graph, Path(path), named_key_ids=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {quoted(str(path))}: {error.strerror}. Choose another path."
        ) from error
