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
    options: tuple[str, ...] = ()  # the method options that it can use
    needs_ratings: bool = True
    needs_text: bool = False


_NGR = ("neighbors", "similarity", "threshold", "shortlist")
_BLEND = ("neighbors", "threshold", "balance", "shortlist", "strategy", "weights")

METHODS = {
    "blend": Entry("methods.blend:Blend", "both papers on one neighborhood", _BLEND, False),
    "ngr": Entry("methods.ngr:Ngr", "a virtual user's neighbors (Nam, 2023)", _NGR),
    "dpgr": Entry(
        "methods.ngr:Dpgr", "NGR with equal members", ("neighbors", "similarity", "shortlist")
    ),
    "cngr1": Entry("methods.ngr:Cngr1", "NGR on stars and text, averaged", _NGR, needs_text=True),
    "cngr2": Entry("methods.ngr:Cngr2", "NGR on stars, then on text", _NGR, needs_text=True),
    "gritrust": Entry(
        "methods.gritrust:Gritrust",
        "members' predictions, corrected by whom they trust (Fang et al., 2018)",
        ("neighbors", "similarity", "balance", "shortlist", "strategy"),
    ),
    "ngr-trust": Entry(
        "methods.gritrust:NgrTrust", "NGR, corrected by whom members trust", (*_NGR, "balance")
    ),
    "popular": Entry("methods.popular:Popular", "what most people liked", (), False),
}

STRATEGIES = {
    "average": Entry("strategies.ratings:average", "everyone has a say", needs_ratings=False),
    "least-misery": Entry("strategies.ratings:least_misery", "the least pleased member decides"),
    "most-pleasure": Entry("strategies.ratings:most_pleasure", "the most pleased member decides"),
    "average-without-misery": Entry(
        "strategies.ratings:average", "everyone has a say, and anyone can veto", ("misery",)
    ),
    "fair": Entry(
        "strategies.ratings:average", "each place goes to whoever is least served", (), False
    ),
}

SIMILARITIES = ("copc-hg", "pearson", "jaccard", "msd")
THRESHOLDS = ("personal", "fixed")
BALANCES = ("lvd", "lvtp-mid", "lvtp-mean", "lvtp-median")


@cache
def load(code: str) -> Any:
    return resolve_name(f"grouprec_graph.{code}")
