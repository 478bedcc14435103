"""Who takes part in a comparison: each method, with each strategy and each swept value."""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import Any

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, not_found, quoted
from grouprec_graph.core.options import Options, finite
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.methods.blend.settings import Settings

MOST = 100  # contenders in one comparison
OPTIONS = ("neighbors", "similarity", "threshold", "balance", "shortlist", "misery", "novelty")

type Fit = Callable[..., Any]  # a researcher's method: see docs/evaluation.md
type Contender = Options | Fit
type Sweep = Mapping[str, Sequence[Any]]


def name_of(method: str | Fit) -> str:
    """One's own method goes by the name of its function or class."""
    if isinstance(method, str):
        return method
    inner = getattr(method, "func", method)
    return str(getattr(method, "__name__", getattr(inner, "__name__", type(inner).__name__)))


def line_up(
    methods: Sequence[str | Fit],
    strategies: Sequence[str],
    n: int,
    given: Mapping[str, Any],
    sweep: Sweep,
) -> dict[str, Contender]:
    """By label. An option goes to each that can use it, and is an error if none can."""
    limits.check("settings in a sweep", prod(map(len, sweep.values())), MOST)
    found: dict[str, Contender] = {}
    usable, used = set[str](), set[str | None]()
    for method in (*(one for one in methods if one != "popular"), "popular"):
        for strategy in _strategies(method, strategies):
            names = _usable(method, strategy)
            usable, used = usable | names, used | {strategy}
            stem = name_of(method) + f"/{strategy}" * (strategy not in (None, "average"))
            fixed = {name: value for name, value in given.items() if name in names}
            for swept in _grid({name: sweep[name] for name in sweep if name in names}):
                label = " ".join([stem, *(f"{name}={value}" for name, value in swept.items())])
                if label in found:
                    raise InputError(f"Two contenders are both called {quoted(label)}.")
                found[label] = _contender(method, strategy, n, fixed | swept)
    limits.check("contenders", len(found), MOST)
    for name in sweep.keys() - usable:
        raise InputError(str(not_found("option", name, usable, " to sweep in these methods")))
    unused = [f'the option "{name}"' for name in given if name not in usable]
    for what in unused + [f'the strategy "{name}"' for name in strategies if name not in used]:
        raise InputError(f"Nothing in this comparison can use {what}. Leave it out.")
    return found


def _strategies(method: str | Fit, wanted: Sequence[str]) -> Sequence[str | None]:
    if not isinstance(method, str) or "strategy" not in METHODS[method].options:
        return [None]
    votes = METHODS[method].votes
    return [name for name in wanted if votes or not STRATEGIES[name].shares] or [None]


def _usable(method: str | Fit, strategy: str | None) -> set[str]:
    if not isinstance(method, str):
        return set(list(inspect.signature(method).parameters)[1:])
    entry = METHODS[method]
    declared = {*entry.options, *STRATEGIES[strategy or "average"].options}
    return declared.intersection(OPTIONS).union(Settings._fields * entry.votes)


def _grid(sweep: Mapping[str, Collection[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(sweep, values, strict=True)) for values in product(*sweep.values()))


def _contender(
    method: str | Fit, strategy: str | None, n: int, chosen: dict[str, Any]
) -> Contender:
    if not isinstance(method, str):
        return partial(method, **chosen)
    options = {name: value for name, value in chosen.items() if name in OPTIONS}
    tuning = {name: finite(quoted(name), chosen[name]) for name in chosen if name not in OPTIONS}
    return Options(n, method, strategy, **options, tuning=tuning)
