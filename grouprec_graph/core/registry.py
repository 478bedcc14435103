"""The methods and strategies on offer. The command, the service and the tests all read them here.

Code is named, not imported, so that `--help` need not load NumPy.
"""

from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Entry:
    code: str  # "module:name", below the package
    summary: str
    needs_ratings: bool = True  # False where likes are enough
    options: tuple[str, ...] = ()  # those that it can use, beside the filters


@dataclass(frozen=True)
class MethodEntry(Entry):
    options: tuple[str, ...] = ("shortlist",)
    needs_text: bool = False
    extra: str | None = None  # the optional part of the package that it needs
    personal: bool = True  # False where every group gets the same list
    votes: bool = False  # it scores the neighbors' votes, so each member has a part of each score


@dataclass(frozen=True)
class StrategyEntry(Entry):
    """`code` gives each member's say in the group's rating."""

    is_mean: bool = False  # that say is just the member's weight
    shares: str | None = None  # code that turns `Wishes` into members' parts of the scores
    decides: str = "The members' votes were added up."  # how, for an explanation of the parts
    takes_turns: bool = False  # a saved group's history changes the weights


_NGR = ("neighbors", "similarity", "threshold", "shortlist")
_BLEND = ("neighbors", "threshold", "balance", "shortlist", "strategy", "weights", "novelty")
_MEAN = "strategies.ratings:average"

METHODS = {
    "blend": MethodEntry(
        "methods.blend.method:Blend", "both papers on one neighborhood", False, _BLEND, votes=True
    ),
    "ngr": MethodEntry(
        "methods.papers.ngr:Ngr", "a virtual user's neighbors (Nam, 2023)", options=_NGR
    ),
    "dpgr": MethodEntry(
        "methods.papers.ngr:Dpgr",
        "NGR with equal members",
        options=("neighbors", "similarity", "shortlist"),
    ),
    "cngr1": MethodEntry(
        "methods.papers.ngr:Cngr1", "NGR on stars and text, averaged", options=_NGR, needs_text=True
    ),
    "cngr2": MethodEntry(
        "methods.papers.ngr:Cngr2", "NGR on stars, then on text", options=_NGR, needs_text=True
    ),
    "gritrust": MethodEntry(
        "methods.papers.gritrust:Gritrust",
        "members' predictions, corrected by whom they trust (Fang et al., 2018)",
        options=("neighbors", "similarity", "balance", "shortlist", "strategy"),
    ),
    "ngr-trust": MethodEntry(
        "methods.papers.gritrust:NgrTrust",
        "NGR, corrected by whom members trust",
        options=(*_NGR, "balance"),
    ),
    "svmgr": MethodEntry(
        "methods.papers.svmgr:Svmgr",
        "item similarity by regression (Ghazarian and Nematbakhsh, 2015)",
        options=("neighbors", "shortlist"),
        extra="svm",
    ),
    "popular": MethodEntry(
        "methods.popular:Popular", "what most people liked", False, (), personal=False
    ),
}


def _voting(name: str, summary: str, needs_ratings: bool = False) -> StrategyEntry:
    """It orders the list, and leaves the group's rating the mean."""
    code, decides = f"strategies.voting:{name}", f"{summary.capitalize()}."
    return StrategyEntry(_MEAN, summary, needs_ratings, is_mean=True, shares=code, decides=decides)


STRATEGIES = {
    "average": StrategyEntry(_MEAN, "everyone has a say", needs_ratings=False, is_mean=True),
    "least-misery": StrategyEntry(
        "strategies.ratings:least_misery", "the least pleased member decides"
    ),
    "most-pleasure": StrategyEntry(
        "strategies.ratings:most_pleasure", "the most pleased member decides"
    ),
    "average-without-misery": StrategyEntry(
        _MEAN, "everyone has a say, and anyone can veto", options=("misery",), is_mean=True
    ),
    "fair": StrategyEntry(
        _MEAN,
        "each place goes to whoever is least served",
        needs_ratings=False,
        is_mean=True,
        shares="strategies.fair:fair",
        decides="Members count for more where the places above serve them less.",
        takes_turns=True,
    ),
    "borda": _voting("borda", "each member gives points by their own ranking"),
    "approval": _voting("approval", "each member who would like it gives a point", True),
    "multiplicative": _voting("multiplicative", "the members' wishes are multiplied"),
    "most-respected": _voting("most_respected", "only the highest weight is heard"),
}

SIMILARITIES = ("copc-hg", "pearson", "jaccard", "msd")
THRESHOLDS = ("personal", "fixed")
BALANCES = ("lvd", "lvtp-mid", "lvtp-mean", "lvtp-median")


@cache
def load(code: str) -> Any:
    return resolve_name(f"grouprec_graph.{code}")
