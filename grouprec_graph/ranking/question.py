"""The way from a question to its answer: neighborhood, candidates, scores, list."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from grouprec_graph.core import limits, titles
from grouprec_graph.core.arrays import Ints, numbers, ratio
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.graph import Graph, Items
from grouprec_graph.core.registry import METHODS, STRATEGIES, load
from grouprec_graph.methods.base import Method
from grouprec_graph.methods.blend.settings import settings_of
from grouprec_graph.methods.context import Context
from grouprec_graph.ranking.candidates import shortlist
from grouprec_graph.ranking.filters import Filters
from grouprec_graph.ranking.guests import with_guests
from grouprec_graph.ranking.request import Request
from grouprec_graph.results import ListedItem, PredictedItem, Prediction, Recommendation, Share
from grouprec_graph.strategies.fair import served

SHORTLIST = 50
WIDEST = 20_000  # how far a shortlist grows in search of items that nobody vetoes


class Question:
    """One group and its options, against one state of the data."""

    def __init__(self, graph: Graph, request: Request, listing: bool = True) -> None:
        """Without `listing`, it scores given items only, and so needs no votes for a shortlist."""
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
        elif not (listing and method.personal):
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

    def ranking(self) -> tuple[Method, Ints]:
        """The scored shortlist, and its columns from best to worst."""
        context, options = self.context, self.options
        wanted = context.summary.items if options.shortlist == "all" else options.shortlist
        size = max(wanted or SHORTLIST, options.n)
        least = size if wanted else options.n
        while True:
            scored = self.score(shortlist(context, self.filters, size, least))
            order = scored.order()
            exhausted = len(scored.items.key) < least or least >= WIDEST
            if len(order) >= options.n or exhausted:
                return scored, order
            least = min(4 * least, WIDEST)
            size = max(size, least)

    def recommend(self) -> Recommendation:
        options = self.options
        scored, order = self.ranking()
        listed = order[: options.n]
        scores, ranks = numbers(scored.score[listed]), range(1, len(listed) + 1)
        reasons = map(scored.reason, listed.tolist())
        items = list(
            map(ListedItem, *self._facts(scored, listed), ranks, scores, reasons, strict=False)
        )
        if scored.relevance is None:
            levels = np.full(len(self.members), np.nan)
        else:
            levels = served(scored.relevance, listed)
        parts = zip(
            scored.members,
            scored.bases,
            self.context.weights.tolist(),
            numbers(levels),
            strict=True,
        )
        shares = {part[0]: Share(*part) for part in parts}
        notes = scored.notes()
        if blank := scores.count(None):
            notes.append(
                f'"{options.method}" cannot score the last {blank}, so they go by popularity.'
            )
        if len(items) < options.n:
            cause = "the members' vetoes" if scored.vetoed.any() else "what members have rated"
            hint = "" if scored.vetoed.any() else " `allow_seen=N` admits what up to N have rated."
            notes.append(
                f"Only {len(items)} of the items are left after any filters and {cause}.{hint}"
            )
        in_order = [shares[member] for member in self.members]
        names = list(self.members), options.method, options.strategy_name
        return Recommendation(*names, items, in_order, notes, self.request.group)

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
        ratings = numbers(scored.rating[columns])
        known = items.id[columns].tolist(), items.title[columns].tolist(), ratings
        if opinion is None:
            return [*known, repeat(None), repeat(None), [{} for _ in ratings]]
        spread = opinion.disagreement[columns].tolist(), opinion.balance[columns].tolist()
        # Each item takes the next values, one for each member.
        values = iter(numbers(opinion.predictions.T.take(columns, axis=0).ravel()))
        return [*known, *spread, [dict(zip(scored.members, values)) for _ in ratings]]  # noqa: B905

    def with_item(self, scored: Method, key: int) -> Method:
        """The scored shortlist, with this item added if it is not on it."""
        if scored.slot[key] >= 0:
            return scored
        return self.score(self.graph.items(np.append(scored.items.key, key)))

    def served_by(self, item: str) -> tuple[str, dict[str, float]]:
        """The item's id, and how well it serves each member, where their own best item is 1."""
        [key] = titles.resolve(self.graph, [item])
        scored = self.with_item(self.ranking()[0], key)
        assert scored.relevance is not None
        column = scored.slot[key]
        share = np.sqrt(ratio(scored.relevance[:, column], scored.relevance.max(axis=1), 1))
        return scored.items.id[column], dict(
            zip(scored.members, share.round(6).tolist(), strict=True)
        )
