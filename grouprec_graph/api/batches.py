"""Lists for many groups at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from grouprec_graph.core.errors import GroupRecError, quoted
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.options import Options
from grouprec_graph.ranking.question import Question
from grouprec_graph.ranking.request import Request
from grouprec_graph.results import Recommendation

CHUNK = 50  # groups in one task


def recommend_each(
    graph: Graph, task: tuple[Sequence[Request], Callable[[Recommendation], Any] | None]
) -> list[Any]:
    requests, convert = task
    answers = []
    for request in requests:
        try:
            answers.append(Question(graph, request).recommend())
        except GroupRecError as error:
            raise type(error)(f"Group {quoted(request.group or '')}: {error}") from None
    return list(map(convert, answers)) if convert else answers


def request(group: str, members: list[str], options: Options, reasons: bool) -> Request:
    """A weight applies in the groups that its member is in."""
    own = {user: weight for user, weight in options.weights.items() if user in members}
    options = replace(options, weights=own) if options.weights else options
    return Request(members, options, group, reasons=reasons)
