"""The way from a question to its answer: neighborhood, candidates, scores, list."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from grouprec_graph.core import limits, titles
from grouprec_graph.core.arrays import Ints, numbers, ratio, years
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.graph import Graph, Items
from grouprec_graph.core.registry import METHODS, STRATEGIES, load
from grouprec_graph.methods.base import Method
from grouprec_graph.methods.blend.settings import settings_of
from grouprec_graph.methods.context import Context
from grouprec_graph.ranking.filters import Filters
from grouprec_graph.ranking.guests import with_guests
from grouprec_graph.ranking.listing import Listing, make_list
from grouprec_graph.ranking.request import Request
from grouprec_graph.results import ListedItem, PredictedItem, Prediction, Recommendation, Share
from grouprec_graph.strategies.fair import served


class Question:
    """One group and its options, against one state of the data."""

    def __init__(self, graph: Graph, request: Request, for_list: bool = True) -> None:
        """Without `for_list`, it scores given items only, and so needs no votes for a shortlist."""
        members, options = request.members, request.options
        if not members:
            raise InputError("The group is empty. Name at least one member, or a saved group.")
        for user in options.weights.keys() - members:
            raise InputError(f"{quoted(user)} has a weight but is not among the members.")
        if options.guest_ratings:
            graph = with_guests(graph, options)
        self.graph, self.request, self.members, self.options = graph, request, members, options
        method, neighbors = METHODS[options.method], settings_of(options).neighbors
        self._method: type[Method] = load(method.code)
        if method.votes:
            neighbors = options.neighbors or neighbors
        elif not (for_list and method.personal):
            neighbors = 0
        self.context = Context(graph, members, options, neighbors)
        self._check_scale()

    def _check_scale(self) -> None:
        options, scale = self.options, self.context.summary.scale
        if options.misery is not None and not scale.low <= options.misery <= scale.high:
            raise InputError(f"`misery=` is a rating from {scale}, not {options.misery:g}.")
        if scale.likes_only:
            for name, entries in ((options.method, METHODS), (options.strategy, STRATEGIES)):
                if name and entries[name].needs_ratings:
                    where = self.context.summary.where
                    raise InputError(f'"{name}" needs ratings, and there are only likes{where}.')

    @cached_property
    def filters(self) -> Filters:
        return Filters(self.context, [evening.item for evening in self.request.history])

    def score(self, items: Items) -> Method:
        limits.check("members × items", len(self.members) * len(items.key), limits.CELLS)
        return self._method(self.context, items)

    @cached_property
    def listing(self) -> Listing:
        return make_list(self.context, self.filters, self.score)

    @property
    def listed(self) -> Ints:
        """The keys of the items in the places that were asked for."""
        return self.listing.keys[self.options.offset :][: self.options.n]

    def recommend(self) -> Recommendation:
        options, scored, items = self.options, self.listing.scored, list[ListedItem]()
        end = options.offset + options.n
        for one, columns, start in self.listing.rounds:
            shown = columns[max(options.offset - start, 0) : max(end - start, 0)]
            if len(shown):
                items += self._listed(one, shown, options.offset + len(items) + 1)
        if scored.relevance is None:
            levels: list[float | None] = [None] * len(self.members)
        else:
            columns = scored.slot[self.listing.keys[:end]]
            levels = numbers(served(scored.relevance, scored.enjoyed, columns))
        parts = scored.members, scored.bases, self.context.weights.tolist(), levels
        shares = {share.user: share for share in map(Share, *parts, strict=True)}
        notes = scored.notes() + self.filters.notes
        if blank := sum(one.score is None for one in items):
            notes.append(
                f'"{options.method}" cannot score {blank} of them, so those go by popularity.'
            )
        if len(items) < options.n:
            cause, hint = (
                "what members have rated",
                " `allow_seen=N` admits what up to N have rated.",
            )
            if scored.vetoed.any():
                cause, hint = "the members' vetoes", ""
            elif self.filters.any_vetoes:
                hint += " Members also avoid some items or tags: `explain item` says who."
            left = len(self.listing.keys)
            notes.append(f"Only {left} of the items are left after any filters and {cause}.{hint}")
        in_order = [shares[member] for member in self.members]
        names = list(self.members), options.method, options.strategy_name
        return Recommendation(*names, items, in_order, notes, self.request.group)

    def _listed(self, scored: Method, columns: Ints, rank: int) -> Iterable[ListedItem]:
        items, ranks = scored.items, range(rank, rank + len(columns))
        rows = items.facts.at[columns]
        described = map(list, items.tag_names[rows].tolist()), years(items.facts.year[rows])
        lines = scored.lines(columns) if self.request.reasons else (repeat(""), iter(dict, None))
        shown = ranks, numbers(scored.score[columns]), *lines, *described
        return map(ListedItem, *self._facts(scored, columns), *shown, strict=False)

    def predict(self, names: Sequence[str]) -> Prediction:
        keys = np.array(list(dict.fromkeys(titles.resolve(self.graph, names))))
        scored = self.score(self.graph.items(keys))
        columns = scored.slot[keys]
        items = list(map(PredictedItem, *self._facts(scored, columns), strict=False))
        notes = scored.notes()
        for item, vetoed in zip(items, scored.vetoed[columns], strict=True):
            if vetoed:
                item.rating = None
                notes.append(f"{quoted(item.item)} has no rating because a member vetoes it.")
        options = self.options
        return Prediction(list(self.members), options.method, options.strategy_name, items, notes)

    def _facts(self, scored: Method, columns: Ints) -> list[Iterable[Any]]:
        """For each field of a `PredictedItem`, its values in these columns."""
        items, opinion = scored.items, scored.opinion
        rows, ratings = items.facts.at[columns], numbers(scored.rating[columns])
        known = items.ids[rows].tolist(), items.titles[rows].tolist(), ratings
        if opinion is None:
            return [*known, repeat(None), repeat(None), [{} for _ in ratings]]
        spread = opinion.disagreement[columns].tolist(), opinion.balance[columns].tolist()
        # Each item takes the next values, one for each member.
        values = iter(numbers(opinion.predictions.T.take(columns, axis=0).ravel()))
        return [*known, *spread, [dict(zip(scored.members, values)) for _ in ratings]]  # noqa: B905

    def scored_with(self, key: int) -> Method:
        """The scores of the round that placed this item, else the last round's with it added."""
        for scored, columns, _ in self.listing.rounds:
            if scored.slot[key] in columns:
                return scored
        last = self.listing.scored
        if last.slot[key] >= 0:
            return last
        wider = self.score(self.graph.items(np.append(last.items.key, key)))
        wider.placed, wider.places = wider.slot[self.listing.keys], len(self.listing.keys)
        return wider

    def served_by(self, item: str) -> tuple[str, dict[str, float]]:
        """The item's id, and how well it serves each member, where their own best item is 1."""
        [key] = titles.resolve(self.graph, [item])
        scored = self.scored_with(key)
        assert scored.relevance is not None
        column = scored.slot[key]
        share = np.sqrt(ratio(scored.enjoyed[:, column], scored.relevance.max(axis=1), 1))
        return scored.items.id[column], dict(
            zip(scored.members, share.round(6).tolist(), strict=True)
        )
