"""Writing a saved group's history."""

from collections.abc import Sequence

from grouprec_graph.results import Evening
from grouprec_graph.store.neo4j.connection import Run


def add_evenings(run: Run, group: str, evenings: Sequence[Evening]) -> None:
    rows = [
        {"group": group, "item": one.item, "at": one.at, "served": list(one.served.items())}
        for one in evenings
    ]
    run("write/evenings", evenings=rows)
