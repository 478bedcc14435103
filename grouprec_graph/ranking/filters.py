"""Which items a list may hold. Filters combine, and apply before the shortlist."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import Ints, distinct
from grouprec_graph.core.errors import NotFoundError, not_found, quoted
from grouprec_graph.core.graph import ANYTHING, NO_KEYS, Criteria
from grouprec_graph.methods.context import Context
from grouprec_graph.results import Status


class Filters:
    """`chosen` holds the ids of the items that a saved group has picked before."""

    def __init__(self, context: Context, chosen: Sequence[str]) -> None:
        self._context, options, graph = context, context.options, context.graph
        self._marks = marks = context.neighborhood.marks
        self.notes: list[str] = []
        self.only = None if options.only is None else _keys(titles.resolve(graph, options.only))
        self._excluded = _keys(self._existing(options.exclude))
        self._chosen = _keys(list(graph.keys(chosen).values()) if chosen else ())
        self._asked = self.criteria = ANYTHING
        if options.tags or options.without_tags or options.year:
            self._asked = self.criteria = self._criteria()
        self.known: Ints = context.neighborhood.members.item  # what any member has rated or seen
        avoided = NO_KEYS
        if marks:
            seen, items, tags = (list(chain(*part)) for part in zip(*marks.values(), strict=True))
            self.known, avoided = np.append(self.known, _keys(seen)), _keys(items)
            self.criteria = self._asked._replace(unwanted=(*self._asked.unwanted, *tags))
        self._seen, self.seen_but_allowed = self.known, NO_KEYS
        if options.allow_seen:
            keys, viewers = np.unique(self.known.astype(np.int64), return_counts=True)
            self._seen = keys[viewers > options.allow_seen]
            self.seen_but_allowed = keys[viewers <= options.allow_seen]
        self.skip: Ints = np.concatenate([self._seen, self._excluded, self._chosen, avoided])

    @property
    def any_vetoes(self) -> bool:
        return any(marks.avoided or marks.avoided_tags for marks in self._marks.values())

    def _existing(self, names: Sequence[str]) -> list[int]:
        """An item to leave out may have been removed meanwhile, which is no reason to fail."""
        graph = self._context.graph
        keys = graph.keys(names) if names else {}
        for name in (name for name in names if name not in keys):
            try:
                [keys[name]] = titles.resolve(graph, [name], suggest=False)
            except NotFoundError as error:
                self.notes.append(f"One name in `exclude=` was ignored. {error}")
        return list(keys.values())

    def _criteria(self) -> Criteria:
        options, sides = self._context.options, []
        known = self._context.graph.names("tag") if options.tags or options.without_tags else []
        for side in (options.tags, options.without_tags):
            for tag in (tag for tag in side if tag.casefold() not in known):
                raise not_found("tag", tag, known, self._context.summary.where)
            sides.append(tuple(tag.casefold() for tag in side))
        return Criteria(sides[0], sides[1], options.year)  # type: ignore[arg-type]

    def barred(self, keys: Ints) -> Ints:
        """The items to skip, and those of these keys that fail the criteria."""
        if self.criteria == ANYTHING:
            return self.skip
        keys = distinct(keys).astype(np.int64)
        passing = self._context.graph.passing(keys, self.criteria)
        return np.concatenate([self.skip, keys[~np.isin(keys, passing)]])

    def allowed(self, keys: Ints) -> Ints:
        return keys[~np.isin(keys, self.barred(keys))]

    def objection(self, key: int) -> tuple[Status, str] | None:
        """Why this item cannot be listed, if it cannot."""
        context, options, asked = self._context, self._context.options, self._asked
        if key in self._chosen:
            return "chosen", "the group has chosen it before."
        if vetoes := self.vetoes(key):
            return "vetoed", f"{' and '.join(vetoes)}."
        if key in self._excluded:
            return "filtered", "`exclude=` removes it."
        if self.only is not None and key not in self.only:
            return "filtered", "it is not among the items given by `only=`."
        for criteria, given, lacks in (
            (Criteria(wanted=asked.wanted), options.tags, "`tags=` asks for"),
            (Criteria(unwanted=asked.unwanted), options.without_tags, "`without_tags=` bars"),
        ):
            if given and not self._passes(key, criteria):
                return "filtered", f"{lacks} {' or '.join(map(quoted, given))}, which removes it."
        if asked.years and not self._passes(key, Criteria(years=asked.years)):
            return "filtered", "it is not known to be of the years given by `year=`."
        if key in self._seen:
            raters = context.own_owner[context.neighborhood.members.item == key]
            viewers = [user for user, marks in self._marks.items() if key in marks.seen]
            verb = "seen" if viewers else "rated"
            viewers = sorted([*viewers, *(context.members[at] for at in raters)])
            have = f"{', '.join(viewers)} {'has' if len(viewers) == 1 else 'have'}"
            return "seen", f"{have} {verb} it already; `allow_seen={len(viewers)}` admits it."
        return None

    def vetoes(self, key: int) -> list[str]:
        """The members' stored vetoes of this item, in words."""
        [tags] = self._context.graph.items(_keys([key])).tags if self._marks else [()]
        found = []
        for user, marks in self._marks.items():
            found += [f"{user} avoids it"] * (key in marks.avoided)
            found += [
                f"{user} avoids {quoted(tag)}"
                for tag in tags
                if tag.casefold() in marks.avoided_tags
            ]
        return found

    def _passes(self, key: int, criteria: Criteria) -> bool:
        return len(self._context.graph.passing(_keys([key]), criteria)) > 0


def _keys(keys: Sequence[int]) -> Ints:
    return np.array(keys, np.int64) if keys else NO_KEYS
