"""The rating scale."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from grouprec_graph.core.errors import InputError


@dataclass(frozen=True)
class Scale:
    """The lowest and highest rating. Where they are equal, the data holds likes only."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not (math.isfinite(self.high - self.low) and self.low <= self.high):
            raise InputError(f"A scale needs two finite numbers, the lower first, not {self}.")
        object.__setattr__(self, "low", float(self.low))
        object.__setattr__(self, "high", float(self.high))

    def __iter__(self) -> Iterator[float]:
        return iter((self.low, self.high))

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    @cached_property
    def likes_only(self) -> bool:
        return self.low == self.high

    @cached_property
    def span(self) -> float:
        """high − low, or 1 for likes, so that it can always divide."""
        return self.high - self.low or 1.0

    @cached_property
    def midpoint(self) -> float:
        return (self.low + self.high) / 2


LIKES = Scale(1, 1)
VERDICTS = Scale(0, 1)  # dislikes and likes
