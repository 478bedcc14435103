"""Which items a list may hold. Filters combine, and apply before the shortlist."""

from collections.abc import Sequence

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import Flags, Ints
from grouprec_graph.core.errors import not_found, quoted
from grouprec_graph.core.graph import ANY_TAGS, NO_KEYS, Tags
from grouprec_graph.methods.context import Context
from grouprec_graph.results import Status


class Filters:
    """`chosen` holds the ids of the items that a saved group has picked before."""

    def __init__(self, context: Context, chosen: Sequence[str]) -> None:
        self._context, options, graph = context, context.options, context.graph
        self.only = None if options.only is None else self._resolved(options.only)
        self._excluded = self._resolved(options.exclude)
        self._chosen = np.array(list(graph.keys(chosen).values())) if chosen else NO_KEYS
        self.tags = ANY_TAGS
        if options.tags or options.without_tags:
            known = graph.names("tag")
            for tag in (*options.tags, *options.without_tags):
                if tag.casefold() not in known:
                    raise not_found("tag", tag, known, context.summary.where)
            sides = options.tags, options.without_tags
            self.tags = Tags(*(tuple(tag.casefold() for tag in side) for side in sides))
        self._seen: Ints = context.neighborhood.members.item
        self.seen_but_allowed = NO_KEYS
        if options.allow_seen:
            keys, viewers = np.unique(self._seen.astype(np.int64), return_counts=True)
            self._seen = keys[viewers > options.allow_seen]
            self.seen_but_allowed = keys[viewers <= options.allow_seen]
        self.skip: Ints = np.concatenate([self._seen, self._excluded, self._chosen])

    def _resolved(self, names: Sequence[str]) -> Ints:
        return np.array(titles.resolve(self._context.graph, names)) if names else NO_KEYS

    def allowed(self, *some: Ints) -> Flags:
        """A flag for every item key. It is right for `some` keys, whose tags have been checked."""
        allowed = np.full(self._context.summary.keys, self.only is None)
        if self.only is not None:
            allowed[self.only] = True
        allowed[self.skip] = False
        if self.tags != ANY_TAGS:
            keys = np.concatenate(some)
            passing = self._context.graph.passing(np.unique(keys[allowed[keys]]), self.tags)
            allowed[:] = False
            allowed[passing] = True
        return allowed

    def objection(self, key: int) -> tuple[Status, str] | None:
        """Why this item cannot be listed, if it cannot."""
        context, options = self._context, self._context.options
        if key in self._chosen:
            return "chosen", "the group has chosen it before."
        if key in self._excluded:
            return "filtered", "`exclude=` removes it."
        if self.only is not None and key not in self.only:
            return "filtered", "it is not among the items given by `only=`."
        for tags, given, lacks in (
            (Tags(wanted=self.tags.wanted), options.tags, "`tags=` asks for"),
            (Tags(unwanted=self.tags.unwanted), options.without_tags, "`without_tags=` bars"),
        ):
            if given and not len(context.graph.passing(np.array([key]), tags)):
                return "filtered", f"{lacks} {' or '.join(map(quoted, given))}, which removes it."
        if key in self._seen:
            viewers = context.own_owner[context.neighborhood.members.item == key]
            names = ", ".join(context.members[at] for at in viewers)
            verb = "has" if len(viewers) == 1 else "have"
            return (
                "seen",
                f"{names} {verb} rated it already; `allow_seen={len(viewers)}` admits it.",
            )
        return None
