"""What correlation and λ do for `blend` on FilmTrust, where they should matter most."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np

from benchmarks.common import header, row, tables
from grouprec_graph.evaluation import EvaluationOptions, evaluate
from grouprec_graph.methods.shared.virtual_user import VirtualUser

FEW, GROUPS = 10, 500
STAND_INS = {
    "correlation": (
        "grouprec_graph.methods.blend.method.virtual_user",
        lambda who, *_: VirtualUser(who.item, who.value, np.nan, who.counts + 1.0),
    ),
    "λ": ("grouprec_graph.methods.shared.opinion._balance", lambda _, ratings, *__: 0 * ratings[0]),
}
FIGURES = ("lists", "blend", "nDCG"), ("ratings-average", "blend", "RMSE")


def _needy(data):
    """The data, with random triples of users who have few ratings and trust someone."""
    counts = np.bincount(data.ratings.user, minlength=len(data.users))
    pool = np.intersect1d(np.flatnonzero((counts >= 3) & (counts <= FEW)), data.trust.truster)
    random = np.random.default_rng(0)
    drawn = (np.sort(random.choice(pool, 3, replace=False)) for _ in range(GROUPS))
    return replace(
        data, groups={str(at): [data.users[u] for u in one] for at, one in enumerate(drawn)}
    )


def main() -> None:
    changes = (f"{cell[2]} without {part}" for part in STAND_INS for cell in FIGURES)
    header("Groups", *changes, "nDCG with both 5 times as strong")
    for kind in ("random", "divergent", "own"):
        data = _needy(tables("filmtrust")) if kind == "own" else tables("filmtrust")
        options = EvaluationOptions(methods=["blend"], group_kind=kind, count=GROUPS, workers=1)
        whole, moves = evaluate(data, options), []
        for target, stand_in in STAND_INS.values():
            with patch(target, stand_in):
                found = evaluate(data, options)
            moves += [found.figure(*one).value / whole.figure(*one).value for one in FIGURES]
        strong = evaluate(data, replace(options, sweep={"verdict": [30]}))
        ndcg = strong.figure("lists", "blend verdict=30", "nDCG").value
        moves.append(ndcg / whole.figure(*FIGURES[0]).value)
        groups = "few ratings and trust" if kind == "own" else kind
        row(groups, *(f"{move - 1:+.1%}" for move in moves))
