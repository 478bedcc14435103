"""The options of a question, declared once for the command, the service and the library."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from numbers import Integral, Real
from sys import float_info
from typing import Any, Literal

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, not_found, quoted
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.registry import (
    BALANCES,
    METHODS,
    SIMILARITIES,
    STRATEGIES,
    THRESHOLDS,
    StrategyEntry,
)

_METHOD_OPTIONS = ("strategy", "neighbors", "similarity", "threshold", "balance", "shortlist")
_TEXT = str, bytes
WEIGHTS = 0.001, 1000  # the lowest and highest weight of a member
FILTERS = ("only", "exclude", "tags", "without_tags", "allow_seen", "year", "offset", "novelty")


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the method. An option that the method cannot use is an error."""

    n: int = 10
    method: str = "blend"
    strategy: str | None = None
    neighbors: int | None = None
    similarity: str | None = None
    threshold: str | None = None
    balance: str | None = None
    shortlist: int | Literal["all"] | None = None
    misery: float | None = None  # the rating below which a member vetoes
    weights: Mapping[str, float] = field(default_factory=dict)  # by member; 1 where not given
    # By name and then item: the ratings of members who are in no dataset. Nothing is stored.
    guest_ratings: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    only: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    tags: Sequence[str] = ()  # an item needs one of these
    without_tags: Sequence[str] = ()
    allow_seen: int = 0  # how many members may have rated a listed item
    year: str | tuple[int | None, int | None] | None = None  # "1980:1999"; an end may be left out
    novelty: float = 0.0  # up to 1: how far fame gives way to discovery
    offset: int = 0  # the places to skip
    tuning: Mapping[str, float] = field(default_factory=dict)  # fields of blend's `Settings`

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Options:
        """Options from keyword arguments, where None means "not given"."""
        if given == _PLAIN and type(given["n"]) is int:
            return _DEFAULTS
        for name in given.keys() - _NAMES:
            raise InputError(str(not_found("option", name, _NAMES)))
        return cls(**{name: value for name, value in given.items() if value is not None})

    def __post_init__(self) -> None:
        choice("method", self.method, METHODS)
        whole("`n=`", self.n, 1, limits.LIST_LENGTH)
        whole("`allow_seen=`", self.allow_seen, 0, limits.GROUP_SIZE)
        whole("`offset=`", self.offset, 0, limits.OFFSET)
        if not 0 <= finite("`novelty=`", self.novelty) <= 1:
            raise InputError(f"`novelty=` runs from 0 to 1, not {self.novelty:g}.")
        if self.year is not None:
            object.__setattr__(self, "year", _years(self.year))
        for name in ("only", "exclude", "tags", "without_tags"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, names(name, getattr(self, name)))
        object.__setattr__(self, "weights", _weights(self.weights))
        object.__setattr__(self, "guest_ratings", _guests(self.guest_ratings))
        usable = METHODS[self.method].options
        for name in (*_METHOD_OPTIONS, "weights", "novelty"):
            if getattr(self, name) not in (getattr(Options, name, None), {}) and name not in usable:
                others = [other for other, entry in METHODS.items() if name in entry.options]
                raise InputError(
                    f'Method "{self.method}" cannot use the option "{name}". '
                    f"It is for: {', '.join(others)}."
                )
        for name, choices in _CHOICES.items():
            if getattr(self, name) is not None:
                choice(name, getattr(self, name), choices)
        if self.neighbors is not None:
            whole("`neighbors=`", self.neighbors, 1, limits.NEIGHBORS)
        if self.shortlist not in (None, "all"):
            whole('`shortlist=`, unless it is "all",', self.shortlist, 1, limits.NAMED_ITEMS)
        if self.declared.shares and not METHODS[self.method].votes:
            others = [other for other, entry in METHODS.items() if entry.votes]
            raise InputError(
                f'Strategy "{self.strategy}" builds a "{others[0]}" list, not "{self.method}".'
            )
        if self.misery is not None:
            finite("`misery=`", self.misery)
            if not self.vetoes:
                raise InputError('`misery=` is for the strategy "average-without-misery".')

    @property
    def declared(self) -> StrategyEntry:
        """What the strategy declares about itself."""
        return STRATEGIES[self.strategy or "average"]

    @property
    def vetoes(self) -> bool:
        return "misery" in self.declared.options

    @property
    def strategy_name(self) -> str | None:
        """The strategy in force, for the methods that have one."""
        return self.strategy or ("average" if "strategy" in METHODS[self.method].options else None)


_NAMES = frozenset(option.name for option in fields(Options))
_CHOICES: dict[str, Collection[str]] = {
    "strategy": STRATEGIES,
    "similarity": SIMILARITIES,
    "threshold": THRESHOLDS,
    "balance": BALANCES,
}


def choice(kind: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{not_found(kind, str(value), choices)} Choices: {', '.join(choices)}.")


def whole(option: str, value: Any, lowest: int, limit: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < lowest:
        raise InputError(f"{option} needs a whole number from {lowest} up, not {value!r:.40}.")
    limits.check(f"for {option}", int(value), limit)


def finite(what: str, value: Any) -> float:
    if isinstance(value, int) and abs(value) > float_info.max:
        raise InputError(f"{what} is too large a number.")
    if isinstance(value, Decimal) and value.is_finite():
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, Real) or not abs(float(value)) < math.inf:
        raise InputError(f"{what} must be a finite number, not {value!r:.40}.")
    return float(value)


def _weights(given: Mapping[str, float]) -> dict[str, float]:
    if not isinstance(given, Mapping):
        raise InputError('Weights map members to numbers, as in {"ana": 2}.')
    weights = {clean_id(user): finite("A weight", weight) for user, weight in given.items()}
    for user, weight in weights.items():
        if not WEIGHTS[0] <= weight <= WEIGHTS[1]:
            raise InputError(f"The weight of {quoted(user)} must be 0.001 to 1000, not {weight:g}.")
    return weights


def _guests(given: Any) -> dict[str, dict[str, float]]:
    if not (isinstance(given, Mapping) and all(isinstance(one, Mapping) for one in given.values())):
        raise InputError('`guest_ratings=` maps names to ratings, as in {"zoe": {"Jaws": 5}}.')
    limits.check("ratings by guests", sum(map(len, given.values())), limits.NAMED_ITEMS)
    return {
        clean_id(guest): {name(item): finite("A rating", value) for item, value in rated.items()}
        for guest, rated in given.items()
    }


def _years(given: Any) -> tuple[int, int]:
    """
    >>> _years("1980:1999"), _years(":1969"), _years(1995), _years((2000, None))
    ((1980, 1999), (0, 1969), (1995, 1995), (2000, 9999))
    """
    ends = given if isinstance(given, tuple | list) else f"{given!s:.40}".split(":")
    text = ":".join("" if end is None else f"{end!s:.40}".strip() for end in ends[:3])
    if found := re.fullmatch(r"([0-9]{4})|([0-9]{1,4})?:([0-9]{1,4})?", text):
        first, last = int(found[1] or found[2] or 0), int(found[1] or found[3] or 9999)
        if first > last:
            raise InputError(f"The years run backward, from {first} to {last}. Swap them.")
        return first, last
    raise InputError(f"`year=` takes FROM:TO, as in 1980:1999 or 2010:, not {quoted(text)}.")


def listed(what: str, given: Iterable[Any]) -> list[Any]:
    """A list from any iterable but text, which would fall apart into letters."""
    if isinstance(given, _TEXT) or not hasattr(given, "__iter__"):
        raise InputError(f'"{what}" needs a list, such as [{given!r:.40}].')
    return list(given)


def name(given: Any) -> str:
    """An item's id or title, or a tag."""
    if not isinstance(given, str) or len(given) <= limits.ID_CHARACTERS:
        return clean_id(given)
    limits.check("characters in a title", len(given), limits.TITLE_CHARACTERS)
    return given.encode(errors="replace").decode().strip()


def names(what: str, given: Iterable[Any]) -> tuple[str, ...]:
    """Items' ids or titles, or tags: each once, in the order given."""
    values = listed(what, given)
    limits.check(f'names in "{what}"', len(values), limits.NAMED_ITEMS)
    return tuple(dict.fromkeys(map(name, values)))


def members(given: Iterable[Any]) -> list[str]:
    """Users' ids: each once, in the order given."""
    users = list(dict.fromkeys(map(clean_id, listed("members", given))))
    limits.check("members", len(users), limits.GROUP_SIZE)
    return users


_PLAIN, _DEFAULTS = {"n": Options.n}, Options()  # the commonest question needs no checks
