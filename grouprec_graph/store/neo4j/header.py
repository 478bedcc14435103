"""A dataset's header: the properties of its `RecDataset` node."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

from grouprec_graph.core.contents import check_format
from grouprec_graph.core.errors import not_found, quoted
from grouprec_graph.core.graph import Summary
from grouprec_graph.core.scale import Scale
from grouprec_graph.store.neo4j.connection import Run


class LeasedError(Exception):
    """Another client is loading or refreshing the dataset."""


@dataclass(frozen=True)
class Header:
    name: str
    format: int
    generation: int  # every node of the dataset carries it; a load makes a new one
    revision: int  # raised by every write
    rebuilt: int  # a copy from before this revision must be read anew
    low: float
    high: float
    users: int
    items: int
    ratings: int
    trust: int
    total: float
    keys: int
    learned: bool  # whether there is a dictionary of review words

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> Header:
        check_format(f"Dataset {quoted(properties['name'])}", properties.get("format"))
        return cls(*(properties[name] for name in _FIELDS))

    @classmethod
    def find(cls, run: Run, name: str, lock: bool = False, holder: int = -1) -> Header | None:
        """With `lock`, it waits for other writers, and then for readers who asked for a pause.

        Only the `holder` of a lease on the dataset may lock it while that lease lasts.
        """
        ask = partial(run, "lock", holder=holder) if lock else partial(run, "header")
        while (rows := ask(dataset=name)) and rows[0].get("paused"):
            time.sleep(0.005)
        if rows and rows[0].get("leased"):
            raise LeasedError
        return cls.of(rows[0][0]) if rows and rows[0][0] else None

    @classmethod
    def read(cls, run: Run, name: str, lock: bool = False) -> Header:
        if header := cls.find(run, name, lock):
            return header
        raise not_found("dataset", name, [row[0]["name"] for row in run("datasets")])

    @cached_property
    def summary(self) -> Summary:
        sizes = self.users, self.items, self.ratings, self.trust
        return Summary(self.name, Scale(self.low, self.high), *sizes, self.total, self.keys)


_FIELDS = [field.name for field in fields(Header)]
