"""The options of `evaluate` and `reproduce`, declared once for the command and the library."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.options import choice, finite, listed, whole
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.evaluation.contenders import OPTIONS, Contender, Fit, Sweep, line_up, name_of
from grouprec_graph.evaluation.record import Record

SPLITS = {  # each with the options that it takes
    "random": ("held_out",),
    "time": ("held_out", "cut", "window"),
    "last": (),
    "folds": ("folds",),
    "newcomers": ("held_out", "companions"),
}
GROUP_KINDS = ("random", "similar", "divergent", "trust", "own")
PAPERS = ("ngr", "gritrust")
SIZES = (2, 3, 4, 6)
MOST_GROUPS, MOST_SPLITS = 20_000, 100
_SPLIT_OPTIONS = ("held_out", "cut", "window", "folds", "companions")
_UNRECORDED = ("workers", "scheduler", "rerun", "lists", "test", "disliked", "write_splits")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """What every experiment takes. The results depend on the seed, never on where they are run."""

    count: int | None = None  # of groups; None leaves it to the experiment
    seed: int = 0
    workers: int | None = None
    scheduler: str | None = None
    rerun: Any = None  # an earlier result, or the path of its JSON, whose settings to use

    def __post_init__(self) -> None:
        whole("`seed=`", self.seed, 0, 2**63)
        if self.count is not None:
            whole("`count=`", self.count, 1, MOST_GROUPS)

    def settings(self) -> dict[str, Any]:
        """What a record keeps. Tables and code are not among it, so reading one runs nothing."""
        names = (one.name for one in fields(self) if one.name not in _UNRECORDED)
        return {name: getattr(self, name) for name in names}

    def recorded(self, earlier: Record) -> dict[str, Any]:
        """The earlier run's settings, which nothing given here may contradict."""
        own, defaults = Record.of(self.settings(), {}), Record.of(type(self)().settings(), {})
        if earlier.settings.keys() != own.settings.keys():
            raise InputError("`rerun=` holds the settings of another kind of run.")
        for name, value in own.settings.items():
            if name != "methods" and value not in (defaults.settings[name], earlier.settings[name]):
                raise InputError(f"`rerun=` has its own settings, so leave out `{name}=`.")
        return earlier.settings | {"rerun": None}


@dataclass(frozen=True, kw_only=True)
class EvaluationOptions(RunOptions):
    """docs/evaluation.md describes each. None leaves a choice to the split or the method."""

    methods: Sequence[str | Fit] = ()  # with none, those that suit the data
    strategies: Sequence[str] = ()  # with none, `average`
    lists: Any = ()  # paths, or by label paths and DataFrames
    sweep: Sweep = field(default_factory=dict)
    baseline: str | None = None  # what the gaps are measured from; with none, the leader
    split: str = "random"
    held_out: float | None = None
    cut: float | None = None
    window: float | None = None
    folds: int | None = None
    companions: int | None = None
    test: Any = None  # a path, a DataFrame or `Tables`; the dataset is then the training part
    disliked: Any = None  # likewise
    repeats: int = 1  # the seeds to pool, from `seed` up
    write_splits: str | os.PathLike[str] | None = None
    group_kind: str = "random"
    sizes: Sequence[int] = ()  # with none, SIZES
    n: int = 10
    neighbors: int | None = None
    similarity: str | None = None
    threshold: str | None = None
    balance: str | None = None
    shortlist: int | Literal["all"] | None = None
    misery: float | None = None
    novelty: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("methods", "strategies", "sizes"):
            given = listed(name, getattr(self, name))
            once = (one for at, one in enumerate(given) if one not in given[:at])
            object.__setattr__(self, name, tuple(given if name == "sizes" else once))
        object.__setattr__(self, "lists", _labeled(self.lists))
        object.__setattr__(self, "sweep", _swept(self.sweep))
        for method in self.methods:
            if not callable(method):
                choice("method", method, METHODS)
            elif name_of(method) in METHODS:
                raise InputError(f'"{name_of(method)}" is one of our methods. Rename yours.')
        for strategy in self.strategies:
            choice("strategy", strategy, STRATEGIES)
        for size in self.sizes:
            whole("`sizes=`", size, 1, limits.GROUP_SIZE)
        choice("group kind", self.group_kind, GROUP_KINDS)
        if self.sizes and self.group_kind == "own":
            raise InputError("Your own groups have their own sizes. Leave out `sizes=`.")
        self._check_split()
        for name in self.sweep.keys() & self._given(OPTIONS):
            raise InputError(f"`{name}=` is swept, so it cannot be given too.")
        for label in self.lists.keys() & {*METHODS, *self.contenders(["blend", "ngr", "gritrust"])}:
            raise InputError(f"The lists {quoted(label)} have the name of a method. Rename them.")

    def _given(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def _check_split(self) -> None:
        choice("split", self.split, SPLITS)
        given = self._given(_SPLIT_OPTIONS)
        if self.test is not None and (given or self.split != "random"):
            raise InputError(f"`test=` is the split, so leave out `{next(iter(given), 'split')}=`.")
        if self.disliked is not None and self.test is None:
            raise InputError("`disliked=` goes with `test=`.")
        for name, value in given.items():
            if name not in SPLITS[self.split]:
                fitting = " or ".join(f"`split={one}`" for one in SPLITS if name in SPLITS[one])
                raise InputError(f"`{name}=` goes with {fitting}.")
            if name in ("held_out", "cut", "window") and not 0 < finite(f"`{name}=`", value) < 1:
                raise InputError(f"`{name}=` is a share between 0 and 1, not {value:g}.")
        if {"held_out", "cut"} <= given.keys():
            raise InputError("Give `held_out=` or `cut=`, not both: each sets the other.")
        whole("`repeats=`", self.repeats, 1, MOST_SPLITS)
        whole("`folds=`", given.get("folds", 2), 2, MOST_SPLITS // self.repeats)
        whole("`companions=`", given.get("companions", 0), 0, limits.GROUP_SIZE - 1)
        drawn = self.split == "newcomers" and self.group_kind != "own"
        if drawn and (self.sizes or self.group_kind != "random"):
            raise InputError("A newcomer's group is set by `companions=`, not by a kind or size.")
        if self.companions is not None and not drawn:
            raise InputError("Your own groups have their own members. Leave out `companions=`.")
        if self.lists and (self.repeats > 1 or self.split == "folds"):
            raise InputError("`lists=` were made for one split, so they cannot be pooled.")

    def contenders(self, usual: Sequence[str]) -> dict[str, Contender]:
        """By label. `popular` is always the last.

        >>> options = EvaluationOptions(strategies=["fair"], sweep={"penalty": [5, 9]})
        >>> list(options.contenders(["blend", "gritrust"]))
        ['blend/fair penalty=5', 'blend/fair penalty=9', 'gritrust', 'popular']
        """
        methods = self.methods or usual
        return line_up(methods, self.strategies, self.n, self._given(OPTIONS), self.sweep)

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"methods": list(map(name_of, self.methods))}

    def recorded(self, earlier: Record) -> dict[str, Any]:
        settings, own = super().recorded(earlier), {name_of(one): one for one in self.methods}
        names = list(map(str, listed("methods", settings["methods"])))
        for name in own.keys() - names:
            raise InputError(f"The earlier run had no method {quoted(name)}. Leave it out.")
        for name in set(names) - own.keys() - METHODS.keys():
            raise InputError(f"The earlier run had its own method {quoted(name)}. Give it again.")
        return settings | {"methods": [own.get(name, name) for name in names]}


def _labeled(lists: Any) -> dict[str, Any]:
    """A file's label is its name without the ending."""
    if isinstance(lists, Mapping):
        return {str(label): source for label, source in lists.items()}
    paths = listed("lists", lists)
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("`lists=` takes paths, or a dict from labels to paths or DataFrames.")
    labeled = {Path(path).stem: path for path in paths}
    if len(labeled) < len(paths):
        raise InputError("Two files of lists have the same name. Rename one.")
    return labeled


def _swept(sweep: Any) -> dict[str, list[Any]]:
    if not isinstance(sweep, Mapping):
        raise InputError("`sweep=` maps options to lists of their values.")
    swept = {str(name): listed(name, values) for name, values in sweep.items()}
    for name, values in swept.items():
        if not values or not all(isinstance(one, str) or hasattr(one, "real") for one in values):
            raise InputError(f"The sweep of {quoted(name)} needs numbers or words to try.")
    return swept
