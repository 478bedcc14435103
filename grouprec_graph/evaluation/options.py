"""The options of `evaluate` and `reproduce`, declared once for the command and the library."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.options import Options, choice, finite, listed, whole
from grouprec_graph.core.registry import METHODS, STRATEGIES

SPLITS = ("random", "time")
GROUP_KINDS = ("random", "similar", "divergent", "trust", "own")
PAPERS = ("ngr", "gritrust")
SIZES = (2, 3, 4, 6)
MOST_GROUPS = 20_000
_METHOD_OPTIONS = ("neighbors", "similarity", "threshold", "balance", "shortlist")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """What every experiment takes. The results depend on the seed, never on where they are run."""

    count: int | None = None  # of groups; None leaves it to the experiment
    seed: int = 0
    workers: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        whole("`seed=`", self.seed, 0, 2**63)
        if self.count is not None:
            whole("`count=`", self.count, 1, MOST_GROUPS)


@dataclass(frozen=True, kw_only=True)
class EvaluationOptions(RunOptions):
    """A method's option goes to each method that can use it, and is an error if none can."""

    methods: Sequence[str] = ()  # with none, those that suit the data
    strategies: Sequence[str] = ()  # with none, `average`
    split: str = "random"
    held_out: float = 0.2  # the share of the ratings
    group_kind: str = "random"
    sizes: Sequence[int] = ()  # with none, SIZES
    n: int = 10
    neighbors: int | None = None
    similarity: str | None = None
    threshold: str | None = None
    balance: str | None = None
    shortlist: int | Literal["all"] | None = None
    misery: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("methods", "strategies", "sizes"):
            object.__setattr__(self, name, tuple(listed(name, getattr(self, name))))
        for method in self.methods:
            choice("method", method, METHODS)
        for strategy in self.strategies:
            choice("strategy", strategy, STRATEGIES)
        for size in self.sizes:
            whole("`sizes=`", size, 1, limits.GROUP_SIZE)
        choice("split", self.split, SPLITS)
        choice("group kind", self.group_kind, GROUP_KINDS)
        if not 0 < finite("`held_out=`", self.held_out) < 1:
            raise InputError(f"`held_out=` is a share between 0 and 1, not {self.held_out:g}.")
        if self.sizes and self.group_kind == "own":
            raise InputError("Your own groups have their own sizes. Leave out `sizes=`.")
        self.contenders(tuple(METHODS))

    def contenders(self, usual: Sequence[str]) -> dict[str, Options]:
        """Each pairing of a method and a strategy, by name. `popular` is always the last.

        >>> list(EvaluationOptions(strategies=["fair"]).contenders(["blend", "gritrust"]))
        ['blend/fair', 'gritrust', 'popular']
        """
        found = {}
        others = (method for method in self.methods or usual if method != "popular")
        for method in (*others, "popular"):
            usable = METHODS[method].options
            given = {name: getattr(self, name) for name in _METHOD_OPTIONS if name in usable}
            votes = METHODS[method].votes
            strategies = [name for name in self.strategies if votes or not STRATEGIES[name].shares]
            if "strategy" not in usable or not strategies:
                found[method] = Options(self.n, method, **given)
                continue
            for strategy in strategies:
                misery = self.misery if "misery" in STRATEGIES[strategy].options else None
                label = method if strategy == "average" else f"{method}/{strategy}"
                found[label] = Options(self.n, method, strategy, misery=misery, **given)
        self._check_used(found.values())
        return found

    def _check_used(self, contenders: Collection[Options]) -> None:
        unused = [
            f'the option "{name}"'
            for name in (*_METHOD_OPTIONS, "misery")
            if getattr(self, name) is not None
            and all(getattr(one, name) is None for one in contenders)
        ]
        used = {one.strategy for one in contenders}
        unused += [f'the strategy "{name}"' for name in self.strategies if name not in used]
        if unused:
            raise InputError(f"Nothing in this comparison can use {unused[0]}. Leave it out.")
