"""`analyze`, and its result."""

from __future__ import annotations

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING

import networkx as nx

from grouprec_graph.analytics import communities, network, report, utilization
from grouprec_graph.analytics.audiences import Audience, audiences
from grouprec_graph.analytics.communities import Community
from grouprec_graph.analytics.network import Network, TrustedUser
from grouprec_graph.analytics.reach import Reach
from grouprec_graph.analytics.utilization import Utilization
from grouprec_graph.core.errors import InputError, not_found
from grouprec_graph.core.sections import Section
from grouprec_graph.core.tables import Tables

if TYPE_CHECKING:
    import pandas as pd

_ROW_TYPES = {
    "network": Network,
    "utilization": Utilization,
    "audiences": Audience,
    "most_trusted": TrustedUser,
    "communities": Community,
}


@dataclass(frozen=True)
class Analysis:
    """Shares run from 0 to 1, and a figure that is undefined is None."""

    seed: int
    network: Network
    trusting_share: float | None  # among the users who rate, those who trust someone
    utilization: list[Utilization]
    audiences: list[Audience]
    most_trusted: list[TrustedUser]
    community_count: int
    modularity: float | None
    communities: list[Community]  # the largest

    def sections(self) -> list[Section]:
        """The result as tables for people, with rounded figures and notes."""
        if not self.network.links:
            return [report.no_trust(self.network)]
        return [
            report.network(self.network),
            report.utilization(self.utilization, self.trusting_share),
            report.audiences(self.audiences),
            report.most_trusted(self.most_trusted),
            report.communities(self.communities, self.community_count, self.modularity),
        ]

    def to_frame(self, part: str = "utilization") -> pd.DataFrame:
        """One of `utilization`, `network`, `audiences`, `most_trusted` and `communities`."""
        import pandas as pd

        if part not in _ROW_TYPES:
            raise not_found("part", part, _ROW_TYPES, f" among {', '.join(_ROW_TYPES)}")
        rows = [self.network] if part == "network" else getattr(self, part)
        columns = [field.name for field in fields(_ROW_TYPES[part])]
        return pd.DataFrame([asdict(row) for row in rows], columns=columns)


def analyze(tables: Tables, *, seed: int = 0, top: int = 10) -> Analysis:
    """Describe the trust network. `top` bounds the lists of people and of communities."""
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    if top < 1:
        raise InputError(f"top must be 1 or more, not {top}.")
    reach, graph, ties = Reach(tables), network.trust_graph(tables), communities.tie_graph(tables)
    parts = communities.partition(ties, seed)
    return Analysis(
        seed=seed,
        network=network.describe(graph, len(tables.users)),
        trusting_share=utilization.trusting_share(reach),
        utilization=utilization.by_size(reach, seed),
        audiences=audiences(reach),
        most_trusted=network.most_trusted(graph, tables.users, reach, top),
        community_count=len(parts),
        modularity=float(nx.community.modularity(ties, parts)) if parts else None,
        communities=[
            communities.describe(ties, tables.users, number, members)
            for number, members in enumerate(parts[:top], 1)
        ],
    )
