"""Who asks, and for what. It goes unchanged from the library down to the question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, check_members, quoted
from grouprec_graph.core.options import WEIGHTS, Options
from grouprec_graph.results import Evening, Group
from grouprec_graph.strategies.turns import turn_weights


class Request(NamedTuple):
    members: Sequence[str]  # everyone present, guests included
    options: Options
    group: str | None = None
    history: Sequence[Evening] = ()
    reasons: bool = True

    def of_group(self, group: Group, absent: Sequence[str]) -> Request:
        """The request of a saved group, whose guests are the members so far.

        Under a strategy that takes turns, whoever gave way on earlier evenings counts for more.
        """
        for user in {*self.members} & {*group.members} if absent else ():
            raise InputError(
                f"{quoted(user)} is a member, not a guest. Give `absent=` for each who is away."
            )
        check_members(absent, group.members, group.name)
        present = (user for user in group.members if user not in absent)
        members, options = list(dict.fromkeys([*present, *self.members])), self.options
        limits.check("members", len(members), limits.GROUP_SIZE)
        if group.history and options.declared.takes_turns:
            weights = {
                user: min(max(turn * options.weights.get(user, 1.0), WEIGHTS[0]), WEIGHTS[1])
                for user, turn in turn_weights(group.history, members).items()
            }
            options = replace(options, weights={**options.weights, **weights})
        return Request(members, options, group.name, group.history)
