"""A list spends one place in ten on a series, and starts it where the members would."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from grouprec_graph.core.arrays import Ints
from grouprec_graph.core.graph import SERIES, Graph, Items
from grouprec_graph.core.series import Part, part_of

APART = 10  # places between two parts of one series


class Series:
    """Arranges one list. `known` has the keys of the items that need no introduction."""

    def __init__(self, graph: Graph, *known: Ints) -> None:
        self._graph, self._known = graph, known
        self._series: dict[int, str] = {}  # by key, for the items that have any sibling
        self._first: dict[int, int] = {}  # by the key of a later part that has to wait for it
        self._read: set[str] = set()
        self._listed: list[int] = []
        self.waited: dict[int, int] = {}  # by key: the item because of which it was passed over

    def arrange(self, items: Items, order: Ints, places: int, last: bool) -> Ints:
        """The columns that take the next places.

        One that still has to wait at the end is left for a later call, unless this is the `last`.
        """
        if titles := list(filter(None, items.title.tolist())):
            self._learn(titles)
        if not self._series:
            self._listed += items.key[order[:places]].tolist()
            return order[:places]
        return np.fromiter(islice(self._in_turn(items, order, last), places), np.int64)

    def _in_turn(self, items: Items, order: Ints, last: bool) -> Iterator[int]:
        keys, waiting = items.key.tolist(), []
        for column in order.tolist():
            waiting.append(column)
            while (ready := next((at for at in waiting if self._free(keys[at])), None)) is not None:
                waiting.remove(ready)
                self._listed.append(keys[ready])
                yield ready
        if last:
            yield from sorted(waiting, key=lambda at: keys[at] in self._first)

    def _free(self, key: int) -> bool:
        if key not in self._series:
            return True
        recent = self._listed[1 - APART :]
        obstacles = [one for one in recent if self._series.get(one) == self._series[key]]
        if key in self._first and self._first[key] not in self._listed:
            obstacles = [self._first[key]]
        if obstacles:
            self.waited[key] = obstacles[0]
        return not obstacles

    def _learn(self, titles: list[str]) -> None:
        names = {part.series for part in map(part_of, titles) if part.number or part.subtitled}
        if not (names := names - self._read):
            return
        self._read |= names
        found, siblings = self._graph.series(sorted(names)), dict[str, list[int]]()
        parts, keys = list(map(part_of, found.title.tolist())), found.key.tolist()
        years, known = np.nan_to_num(found.year).tolist(), {*np.concatenate(self._known).tolist()}
        for at, part in enumerate(parts):
            siblings.setdefault(part.series, []).append(at)
        for name, columns in siblings.items():
            if 1 < len(columns) <= SERIES:  # more are a numbering, as in "Film 1" to "Film 500"
                columns.sort(key=lambda at: (years[at], parts[at].number or 1))
                self._series |= {keys[at]: name for at in columns}
                if known.isdisjoint(keys[at] for at in columns):
                    in_order = [(keys[at], parts[at], years[at]) for at in columns]
                    self._first |= _first_parts(in_order)


def _first_parts(in_order: list[tuple[int, Part, float]]) -> Iterator[tuple[int, int]]:
    """Each later part's key, with that of its first part.

    A number follows the latest plain title or part 1 before it. A subtitle alone shows less, so it
    follows only an earlier subtitle, or a number: "Mission: Impossible" is no sequel to "Mission".
    """
    opener: int | None = None
    earliest: int | None = None  # of those with a number or a subtitle
    since = 0.0  # its year
    for key, part, year in in_order:
        first = None
        if (part.number or 0) > 1:
            first = earliest if opener is None else opener
        elif not part.subtitled:
            opener = key
        elif 0 < since < year:
            first = earliest
        if first is not None:
            yield key, first
        if earliest is None and (part.number or part.subtitled):
            earliest, since = key, year
