"""The way from a question to its answer: poll, filter, shortlist, score, list."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from grouprec_graph.core import limits, titles
from grouprec_graph.core.arrays import Ints, numbers
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.graph import Graph, Items
from grouprec_graph.core.options import Options
from grouprec_graph.core.registry import METHODS, STRATEGIES, load
from grouprec_graph.methods.base import Method, member_weights
from grouprec_graph.methods.neighbors import hub_size
from grouprec_graph.methods.poll import Poll
from grouprec_graph.ranking.filters import Filters
from grouprec_graph.results import ListedItem, PredictedItem, Prediction, Recommendation, Share
from grouprec_graph.strategies.fair import served

SHORTLIST = 50
WIDEST = 20_000  # how far a shortlist grows in search of items that nobody vetoes


class Question:
    """One group and its options, against one state of the data."""

    def __init__(
        self,
        graph: Graph,
        members: Sequence[str],
        options: Options,
        chosen: Sequence[str] = (),
        listing: bool = True,
    ) -> None:
        if not members:
            raise InputError("The group is empty. Name at least one member, or a saved group.")
        for user in options.weights.keys() - members:
            raise InputError(f"{quoted(user)} has a weight but is not among the members.")
        self.graph, self.members, self.options, self._chosen = graph, members, options, chosen
        self._method: type[Method] = load(METHODS[options.method].code)
        self.poll = Poll(graph, sorted(members), self._method.candidates(options, listing))
        self._check_scale()

    def _check_scale(self) -> None:
        options, scale = self.options, self.poll.summary.scale
        if options.misery is not None and not scale.low <= options.misery <= scale.high:
            raise InputError(f"--misery is a rating from {scale}, not {options.misery:g}.")
        if scale.likes_only:
            for name, entries in ((options.method, METHODS), (options.strategy, STRATEGIES)):
                if name and entries[name].needs_ratings:
                    where = self.poll.summary.where
                    raise InputError(f'"{name}" needs ratings, and there are only likes{where}.')

    @cached_property
    def filters(self) -> Filters:
        return Filters(self.poll, self.options, self._chosen)

    def score(self, items: Items) -> Method:
        limits.check("members × items", len(self.members) * len(items.key), limits.CELLS)
        return self._method(self.poll, items, self.options)

    def ranking(self) -> tuple[Method, Ints]:
        """The scored shortlist, and its columns from best to worst."""
        poll, options = self.poll, self.options
        wanted = poll.summary.items if options.shortlist == "all" else options.shortlist
        size = max(wanted or SHORTLIST, options.n)
        least = size if wanted else options.n
        while True:
            found = self.filters.shortlist(member_weights(poll, options), size, least)
            scored = self.score(self._method.narrow(poll, found, least, size))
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
            scored.members, scored.bases, scored.weights.tolist(), numbers(levels), strict=True
        )
        shares = {part[0]: Share(*part) for part in parts}
        notes = self.notes(scored)
        if blank := scores.count(None):
            notes.append(
                f'"{options.method}" cannot score the last {blank}, so they go by popularity.'
            )
        if len(items) < options.n:
            cause = "the members' vetoes" if scored.vetoed.any() else "what members have rated"
            hint = "" if scored.vetoed.any() else " --allow-seen N admits what up to N have rated."
            notes.append(
                f"Only {len(items)} of the items are left after any filters and {cause}.{hint}"
            )
        in_order = [shares[member] for member in self.members]
        names = list(self.members), options.method, options.strategy_name
        return Recommendation(*names, items, in_order, notes)

    def predict(self, names: Sequence[str]) -> Prediction:
        keys = np.array(list(dict.fromkeys(titles.resolve(self.graph, names))))
        scored = self.score(self.graph.items(keys))
        columns = scored.slot[keys]
        items = list(map(PredictedItem, *self._facts(scored, columns), strict=False))
        notes = self.notes(scored)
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

    def notes(self, scored: Method) -> list[str]:
        """What the members should know about how they were heard."""
        notes, method = [], self.options.method
        if method == "popular":
            return []
        for member, basis, count in zip(
            scored.members, scored.bases, self.poll.counts.tolist(), strict=True
        ):
            if basis == "ratings":
                continue
            lack = "ratings that help here" if count else "ratings yet"
            also = ", and on what is popular" * (method == "blend")
            rests = {
                "trust": f"their part rests on people linked to them by trust{also}",
                "popularity": "their part rests on what is popular and well liked",
                "nothing": f'"{method}" cannot hear them; "blend" can',
            }[basis]
            notes.append(f"{member} has no {lack}, so {rests}.")
        if method == "blend":
            return notes
        most = hub_size(self.poll.summary)
        if hubs := (scored.items.raters > most).sum():
            notes.append(
                f"For the items with over {most:,} raters ({hubs} here), "
                "only raters who are close to a member can be neighbors."
            )
        return notes
