"""Questions from saved groups, whose past evenings shape the next."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grouprec_graph.core import limits, titles
from grouprec_graph.core.arrays import ratio
from grouprec_graph.core.errors import InputError, check_members, quoted
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.options import Options
from grouprec_graph.explain.item import with_item
from grouprec_graph.ranking.question import Question
from grouprec_graph.results import Evening, Group
from grouprec_graph.strategies.turns import turn_weights


class Party(NamedTuple):
    """Who is asking: some people, and the name and history of any saved group of theirs."""

    members: Sequence[str]
    name: str | None = None
    history: Sequence[Evening] = ()

    @classmethod
    def of(cls, group: Group, guests: Sequence[str], absent: Sequence[str]) -> Party:
        for user in {*guests} & {*group.members} if absent else ():
            raise InputError(
                f"{quoted(user)} is a member, not a guest. Repeat --absent for each who is away."
            )
        check_members(absent, group.members, group.name)
        present = [user for user in dict.fromkeys([*group.members, *guests]) if user not in absent]
        limits.check("members", len(present), limits.GROUP_SIZE)
        return cls(present, group.name, group.history)

    def ask(self, graph: Graph, options: Options, listing: bool = True) -> Question:
        """Chosen items do not return, and under `fair` whoever gave way counts for more."""
        if self.history and options.strategy == "fair":
            turns = turn_weights(self.history, self.members)
            weights = {
                user: min(max(turn * options.weights.get(user, 1.0), 0.001), 1000)
                for user, turn in turns.items()
            }
            options = replace(options, weights={**options.weights, **weights})
        chosen = [evening.item for evening in self.history]
        return Question(graph, self.members, options, chosen, listing)

    def served_by(self, graph: Graph, item: str) -> tuple[str, dict[str, float]]:
        """The item's id, and how well it serves each member, where their own best item is 1."""
        [key] = titles.resolve(graph, [item])
        question = self.ask(graph, Options())
        scored = with_item(question, question.ranking()[0], key)
        assert scored.relevance is not None
        column = scored.slot[key]
        served = np.sqrt(ratio(scored.relevance[:, column], scored.relevance.max(axis=1), 1))
        return scored.items.id[column], dict(
            zip(scored.members, served.round(6).tolist(), strict=True)
        )
