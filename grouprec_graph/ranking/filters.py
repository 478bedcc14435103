"""Which items a list may hold. Filters combine, and apply before the shortlist."""

from collections.abc import Sequence

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import Flags, Floats, Ints
from grouprec_graph.core.errors import not_found, quoted
from grouprec_graph.core.graph import ANY_TAGS, NO_KEYS, Items, Tags
from grouprec_graph.core.options import Options
from grouprec_graph.methods.poll import Poll
from grouprec_graph.results import Status


class Filters:
    """`chosen` holds the ids of the items that a saved group has picked before."""

    def __init__(self, poll: Poll, options: Options, chosen: Sequence[str]) -> None:
        self._poll, self._options, graph = poll, options, poll.graph
        self._only = None if options.only is None else self._resolved(options.only)
        self._excluded = self._resolved(options.exclude)
        self._chosen = np.array(list(graph.keys(chosen).values())) if chosen else NO_KEYS
        self._tags = ANY_TAGS
        if options.tags or options.without_tags:
            known = graph.names("tag")
            for tag in (*options.tags, *options.without_tags):
                if tag.casefold() not in known:
                    raise not_found("tag", tag, known, poll.summary.where)
            sides = options.tags, options.without_tags
            self._tags = Tags(*(tuple(tag.casefold() for tag in side) for side in sides))
        self._seen: Ints = poll.neighborhood.members.item
        self._seen_but_allowed = NO_KEYS
        if options.allow_seen:
            keys, viewers = np.unique(self._seen.astype(np.int64), return_counts=True)
            self._seen = keys[viewers > options.allow_seen]
            self._seen_but_allowed = keys[viewers <= options.allow_seen]

    def _resolved(self, names: Sequence[str]) -> Ints:
        return np.array(titles.resolve(self._poll.graph, names)) if names else NO_KEYS

    def _allowed(self, skip: Ints, *some: Ints) -> Flags:
        """A flag for every item key. It is right for `some` keys, whose tags have been checked."""
        allowed = np.full(self._poll.summary.keys, self._only is None)
        if self._only is not None:
            allowed[self._only] = True
        allowed[skip] = False
        if self._tags != ANY_TAGS:
            keys = np.concatenate(some)
            passing = self._poll.graph.passing(np.unique(keys[allowed[keys]]), self._tags)
            allowed[:] = False
            allowed[passing] = True
        return allowed

    def shortlist(self, weights: Floats, size: int, least: int) -> Items:
        """The items that the vote puts forward, and popular ones so that there are `least`.

        A member for whom nobody votes gets a whole shortlist of popular items.
        """
        poll, graph = self._poll, self._poll.graph
        skip = np.concatenate([self._seen, self._excluded, self._chosen])
        if self._only is not None:
            return graph.items(self._only[self._allowed(skip, self._only)[self._only]])
        again = self._seen_but_allowed
        allowed = self._allowed(skip, poll.ballots.key, again)
        keys = poll.favorites(allowed, weights, size)
        if len(again):
            keys = np.concatenate([keys, again[allowed[again]]])
        popular = least if all(poll.ballots.length.tolist()) else size
        return graph.items(keys, popular, skip, self._tags)

    def objection(self, key: int) -> tuple[Status, str] | None:
        """Why this item cannot be listed, if it cannot."""
        poll, options = self._poll, self._options
        if key in self._chosen:
            return "chosen", "the group has chosen it before."
        if key in self._excluded:
            return "filtered", "--exclude removes it."
        if self._only is not None and key not in self._only:
            return "filtered", "it is not among the items given by --only."
        for tags, given, lacks in (
            (Tags(wanted=self._tags.wanted), options.tags, "--tag asks for"),
            (Tags(unwanted=self._tags.unwanted), options.without_tags, "--without-tag bars"),
        ):
            if given and not len(poll.graph.passing(np.array([key]), tags)):
                return "filtered", f"{lacks} {' or '.join(map(quoted, given))}, which removes it."
        if key in self._seen:
            viewers = poll.own_owner[poll.neighborhood.members.item == key]
            names = ", ".join(poll.members[at] for at in viewers)
            verb = "has" if len(viewers) == 1 else "have"
            return (
                "seen",
                f"{names} {verb} rated it already; --allow-seen {len(viewers)} admits it.",
            )
        return None
