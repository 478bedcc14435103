"""Lists for many groups at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from grouprec_graph.api.party import Party
from grouprec_graph.core.errors import GroupRecError, quoted
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.options import Options
from grouprec_graph.results import Recommendation

CHUNK = 50  # groups in one task
MANY = 4_000  # groups that are worth other processes on any data


def recommend(graph: Graph, party: Party, options: Options) -> Recommendation:
    answer = party.ask(graph, options).recommend()
    answer.group = party.name
    return answer


def recommend_each(
    graph: Graph, task: tuple[Sequence[Party], Options, Callable[[Recommendation], Any] | None]
) -> list[Any]:
    """A weight applies in the groups that its member is in."""
    parties, options, convert = task
    answers = []
    for party in parties:
        own = {user: weight for user, weight in options.weights.items() if user in party.members}
        chosen = replace(options, weights=own) if options.weights else options
        try:
            answers.append(recommend(graph, party, chosen))
        except GroupRecError as error:
            raise type(error)(f"Group {quoted(party.name or '')}: {error}") from None
    return list(map(convert, answers)) if convert else answers
