"""All that a dataset holds: what is loaded, copied, exported and restored."""

from dataclasses import dataclass, field

from grouprec_graph.core.errors import ConflictError
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import Evening

FORMAT = 1  # of the stored graph and of exports


@dataclass(frozen=True)
class Contents:
    tables: Tables
    history: dict[str, list[Evening]] = field(default_factory=dict)  # by group, oldest first
    dictionary: bytes | None = None  # see `reviews.Dictionary`


def check_format(what: str, version: object) -> None:
    if version != FORMAT:
        raise ConflictError(
            f"{what} has format {version!r:.20}, and this release reads format {FORMAT}. "
            "Upgrade grouprec-graph. Nothing was changed."
        )
