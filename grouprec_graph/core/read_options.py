"""The options for reading tables, shared by the command and the library."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real

from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.scale import Scale

FilePath = str | os.PathLike[str]
FilePaths = FilePath | Sequence[FilePath]
ROLES = (
    *("user", "item", "rating", "time", "review"),
    *("truster", "trustee", "weight"),
    *("title", "tags", "year", "imdb", "group"),
)


@dataclass(frozen=True)
class ReadOptions:
    """What a table cannot say for itself.

    `columns` maps a role to a header, to a position from 1 where there is no header, or to ""
    where the table has no such column. `date_format` is a pattern for `datetime.strptime`. `across`
    is for ratings in a grid, and says whether its headers are "users" or "items". `unrated` is
    the number that stands for no rating. `counts` says that the numbers count plays or hours.
    """

    scale: tuple[float, float] | None = None
    trust_scale: tuple[float, float] | None = None
    encoding: str = "utf-8"
    columns: Mapping[str, str] = field(default_factory=dict)
    date_format: str | None = None
    across: str | None = None
    unrated: float | None = None
    counts: bool = False

    def __post_init__(self) -> None:
        if self.across not in (None, "users", "items"):
            raise InputError(f"`across=` takes users or items, not {self.across!r:.40}.")
        unrated: object = self.unrated
        if unrated is not None and not (isinstance(unrated, Real) and math.isfinite(unrated)):
            raise InputError(f"`unrated=` takes a finite number, not {unrated!r:.40}.")
        if self.scale is not None:
            _scale("`scale=`", self.scale)
        if self.trust_scale is not None:
            trust = _scale("`trust_scale=`", self.trust_scale)
            if trust.high <= max(trust.low, 0):
                raise InputError(f"`trust_scale=` needs HIGH above both LOW and 0, not {trust}.")
        try:
            "a".encode(self.encoding)
        except LookupError, ValueError:
            raise InputError(
                f"No encoding {quoted(self.encoding)}. "
                "`encoding=` takes names such as utf-8, cp1252 and utf-16."
            ) from None
        for role in self.columns:
            if role not in ROLES:
                raise InputError(f"No role {quoted(role)}. `columns=` takes: {', '.join(ROLES)}.")


def _scale(option: str, bounds: tuple[float, float]) -> Scale:
    try:
        return Scale(*bounds)
    except TypeError, ValueError, InputError:
        raise InputError(
            f"{option} needs two finite numbers, the lower first, not {bounds}."
        ) from None
