"""Group recommendations with reasons, on Neo4j or in memory."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grouprec_graph.core.errors import (
    ConflictError,
    ForbiddenError,
    GroupRecError,
    InputError,
    LimitError,
    NotFoundError,
    UnavailableError,
)

if TYPE_CHECKING:
    from grouprec_graph.api.database import Database
    from grouprec_graph.api.recommender import Recommender

__all__ = [
    "ConflictError",
    "Database",
    "ForbiddenError",
    "GroupRecError",
    "InputError",
    "LimitError",
    "NotFoundError",
    "Recommender",
    "UnavailableError",
]


def __getattr__(name: str) -> Any:
    """The two classes are imported on first use, which keeps `--help` quick."""
    if name in ("Database", "Recommender"):
        return getattr(import_module(f"grouprec_graph.api.{name.lower()}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
