"""What every method starts from."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from grouprec_graph.core.arrays import Ints
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.options import Options


class Context:
    """The members, sorted by id, with their neighborhood, the options and the graph."""

    def __init__(
        self, graph: Graph, members: Sequence[str], options: Options, neighbors: int
    ) -> None:
        self.graph, self.members, self.options = graph, sorted(members), options
        self.summary, self.neighbors = graph.summary, neighbors
        self.neighborhood = graph.neighborhood(self.members, neighbors)
        self.counts = self.neighborhood.members.counts  # of each member's ratings
        self.weights = np.array([options.weights.get(member, 1.0) for member in self.members])
        self._stages: dict[object, Any] = {}

    @cached_property
    def own_owner(self) -> Ints:
        """The member of each of the members' ratings."""
        return np.arange(len(self.members)).repeat(self.counts)

    def once[T](self, stage: Callable[[Self], T]) -> T:
        """`stage(self)`, worked out at the first call."""
        if stage not in self._stages:
            self._stages[stage] = stage(self)
        value: T = self._stages[stage]
        return value
