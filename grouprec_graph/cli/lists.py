"""One group's list as text, made in whichever process made the list."""

import json
from collections.abc import Iterator
from typing import Any

from grouprec_graph.cli import text, views
from grouprec_graph.cli.flags import with_flags
from grouprec_graph.results import Recommendation

COLUMNS = ("group", "rank", "item", "title", "score", "rating")


def rows(answer: Recommendation) -> Iterator[tuple[Any, ...]]:
    group = " ".join(answer.members) if answer.group is None else answer.group
    return ((group, one.rank, one.item, one.title, one.score, one.rating) for one in answer.items)


def as_csv(answer: Recommendation) -> str:
    return text.as_csv(rows(answer))


def as_json(answer: Recommendation) -> str:
    return json.dumps(answer.to_dict())


def as_table(screen: text.Screen, answer: Recommendation) -> str:
    notes = (line for note in answer.notes for line in text.note(with_flags(note), screen))
    return "\n".join([*text.lines(views.recommendation(answer), screen), *notes, "", ""])
