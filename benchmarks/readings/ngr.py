"""NGR's F1 over DPGR's."""

from collections import defaultdict
from itertools import product

import numpy as np
import scipy.sparse as sp

from benchmarks.common import SHARED, header, row, tables
from benchmarks.readings import matrix, over, span
from grouprec_graph.evaluation import groups, splits
from grouprec_graph.readers import read_amazon

K, CLAIM = 50, 5.1
MUSIC = SHARED / "data/amazon-2014/reviews_Musical_Instruments_5.json.gz"
RUNS = ("beauty", "random"), ("music", "random"), ("music", "divergent"), ("filmtrust", "random")


def _similarities(own, others, means, shares, counts, scale):
    """One member (the first of `means`, `shares` and `counts`) against the others."""
    both = others > 0
    common = both.sum(axis=1)

    def correlation(mine, theirs):
        a, b = both * (own - mine), both * (others - theirs)
        return over((a * b).sum(1), np.sqrt((a * a).sum(1) * (b * b).sum(1)), 0)

    pearson = correlation(means[0], means[1:, None])
    constrained = correlation(scale.midpoint, scale.midpoint)
    jaccard = common / (counts[0] + counts[1:] - common)
    hg = 1 - np.sqrt(((shares[1:] ** 0.5 - shares[0] ** 0.5) ** 2).sum(axis=1) / 2)
    squares = (both * ((own - others) / scale.span) ** 2).sum(axis=1)
    return {
        "copc-hg": pearson + hg + jaccard,
        "copc-hg, constrained": constrained + hg + jaccard,
        "copc-hg, a product": constrained * (hg + jaccard),
        "pearson": pearson,
        "jaccard": jaccard,
        "msd": 1 - over(squares, common, 1),
    }


def _moves(similarity, deviations, rated):
    """Weightings × items, for each way to choose neighbors."""
    order = np.argsort(-similarity, axis=1, kind="stable")
    weight = np.take_along_axis(similarity, order, axis=1)[:, :, None]
    rated, deviations = rated[order], deviations[order]
    nearest = rated & (rated.cumsum(axis=1) <= K)
    chosen = {
        "by item": nearest & (weight > 1e-9),
        "by item, negative too": nearest,
        "one set": rated & (weight > 1e-9) & (np.arange(order.shape[1]) < K)[:, None],
    }
    return {
        name: over((weight * one * deviations).sum(axis=1), (abs(weight) * one).sum(axis=1))
        for name, one in chosen.items()
    }


def sweep(data, kind, seed):
    """By reading, the gains in F1 and in coverage; and two shares of items that explain them."""
    split, scale = splits.at_random(data, 0.35, seed), data.scale
    train = matrix(data, split.train.ratings)
    by_item, counts = train.tocsc(), np.diff(train.indptr)
    means = over(train.sum(axis=1), counts)
    level = np.unique(train.data, return_inverse=True)[1]
    shares = sp.coo_array((np.ones(len(level)), (split.train.ratings.user, level))).toarray()
    shares = over(shares, shares.sum(axis=1, keepdims=True))
    sums, alike, few = defaultdict(lambda: np.zeros((3, 4))), [], []
    for group in groups.draw(split, kind, (2, 3), 500, seed):
        items, members = split.asked(group), list(group)
        if not len(rows := np.setdiff1d(by_item[:, items].indices, members)):
            continue
        known = np.unique(split.known(group))
        own, theirs = train[members][:, known].toarray(), train[rows]
        shared, given = theirs[:, known].toarray(), theirs[:, items].toarray()
        virtual = counts[members] @ own / (counts[members] @ (own > 0))
        personal = (own >= means[members, None] - 1e-9) == (virtual >= virtual.mean() - 1e-9)
        fixed = (own >= scale.midpoint) == (virtual >= scale.midpoint)
        agreed = [((own > 0) & one).sum(axis=1) for one in (personal, fixed)]
        weights = np.array([np.ones(len(members)), *agreed, agreed[0] / counts[members]])
        each = [
            _similarities(
                mine[mine > 0],
                shared[:, mine > 0],
                *(figure[[member, *rows]] for figure in (means, shares, counts)),
                scale,
            )
            for member, mine in zip(members, own, strict=True)
        ]
        truth = split.truth(group, items)
        preferred = {
            "own mean": ~truth.disliked.any(axis=0),
            "above the midpoint": ~(truth.ratings <= scale.midpoint).any(axis=0),
        }
        few.extend((given > 0).sum(axis=0) <= K)
        for measure in each[0]:
            similarity = weights @ np.array([one[measure] for one in each])
            for how, move in _moves(similarity, given - means[rows, None], given > 0).items():
                place = np.argsort(np.argsort(-move, kind="stable"))
                recommended = {
                    "from μ(g)": move >= -1e-9,
                    "above the midpoint": virtual.mean() + move > scale.midpoint,
                    "the better half": (place < len(items) / 2) & ~np.isnan(move),
                }
                for (bar, chosen), (liking, good) in product(
                    recommended.items(), preferred.items()
                ):
                    tally = 2 * (chosen & good).sum(axis=1), chosen.sum(axis=1) + good.sum()
                    covered = (~np.isnan(move)).sum(axis=1)
                    sums[measure, how, bar, liking] += *tally, covered
                if (measure, how) == ("copc-hg", "by item"):
                    alike.extend((move[0] >= -1e-9) == (move[1] >= -1e-9))
    gains, reach = {}, {}
    for reading, (above, below, covered) in sums.items():
        for at, corr in enumerate(("a count", "a count, fixed", "a share"), 1):
            gains[*reading, corr] = 100 * (above[at] / below[at] / (above[0] / below[0]) - 1)
            reach[*reading, corr] = 100 * (covered[at] / covered[0] - 1)
    return gains, reach, np.mean(alike), np.mean(few)


def main(runs=RUNS) -> None:
    names = "Ours", "copc-hg by item", "All readings", f"Reach {CLAIM}%", "The best"
    names += "Its gain in coverage", "On a new seed", "Decided alike", f"At most {K} raters"
    header("Data", "Groups", *names)
    for name, kind in runs:
        data = read_amazon(MUSIC) if name == "music" else tables(name)
        gains, covered, alike, few = sweep(data, kind, 0)
        best, again = max(gains, key=gains.get), sweep(data, kind, 1)[0]
        reach = f"{sum(gain >= CLAIM for gain in gains.values())} of {len(gains)}"
        stated = (gains[one] for one in gains if "copc" in one[0] and "by item" in one[1])
        found = f"{next(iter(gains.values())):+.1f}%", span(stated), span(gains.values())
        checks = f"{covered[best]:+.1f}%", f"{again[best]:+.1f}%"
        row(name, kind, *found, reach, best, *checks, f"{alike:.0%}", f"{few:.0%}")
