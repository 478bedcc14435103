"""How far GRITrust's RMSE is below that of CGP alone, on FilmTrust, with the strategy average."""

from itertools import product

import numpy as np

from benchmarks.common import header, row, tables
from benchmarks.readings import matrix, over, span
from grouprec_graph.evaluation import groups, splits

K, CLAIM, FEW = 50, 9, 10


def _mean(table):
    return over(np.nansum(table, axis=1), (~np.isnan(table)).sum(axis=1))


def _predictions(train, scale):
    """Users × items, from each item's K most similar raters."""
    rated = (train > 0).astype(float)
    mean = over(train.sum(axis=1), rated.sum(axis=1), 0)[:, None]
    centered = rated * (train - mean)
    lengths = centered**2 @ rated.T
    similarity = over(centered @ centered.T, np.sqrt(lengths * lengths.T), 0).clip(0).round(9)
    np.fill_diagonal(similarity, 0)
    around, plain = np.full((2, *train.shape), np.nan)
    for item, raters in enumerate(map(np.flatnonzero, rated.T)):
        weight = similarity[:, raters]
        if len(raters) > K:
            np.put_along_axis(weight, np.argsort(-weight, kind="stable")[:, K:], 0, axis=1)
        around[:, item] = mean[:, 0] + over(weight @ centered[raters, item], weight.sum(axis=1))
        plain[:, item] = over(weight @ train[raters, item], weight.sum(axis=1))
    return {"around the mean": around.clip(*scale), "a plain mean": plain}


def _lambdas(p, standards, scale):
    count = (~np.isnan(p)).sum(axis=1)
    apart = (p - _mean(p)[:, None]) ** 2
    variance = over(np.nansum(apart, axis=1), count - 1, 0)
    found = {}
    for name, standard in standards.items():
        high = p > standard[:, None] + 1e-9
        gap = np.nan_to_num(_mean(np.where(high, p, np.nan)) - _mean(np.where(high, np.nan, p)))
        found[f"{name} / (span + 1)"], found[f"{name} / span"] = (
            gap / (scale.span + 1),
            gap / scale.span,
        )
    found["lvd"] = over((apart > variance[:, None] + 1e-9).sum(axis=1), count, 0)
    found["lvd, unsquared"] = over((apart**0.5 > variance[:, None] + 1e-9).sum(axis=1), count, 0)
    return found, variance


def _outside(trust, ratings, members, item, inside):
    """The OAR by member and then by group, and over all the trusted at once."""
    value, count = (trust @ ratings)[members, item], (trust @ (ratings > 0))[members, item]
    for other in () if inside else members.T[:, :, None]:
        value -= trust[members, other] * ratings[other, item]
        count -= trust[members, other] * (ratings[other, item] > 0)
    return {"by member": _mean(over(value, count)), "pooled": over(value.sum(1), count.sum(1))}


def sweep(seed):
    """By reading: the gain in percent, the RMSE, and the RMSE of the item's mean."""
    data = tables("filmtrust")
    split, scale, nobody = splits.at_random(data, 0.2, seed), data.scale, len(data.users)
    parts = split.train.ratings, split.test  # an added row of zeros pads the smaller groups
    train, test = (np.pad(matrix(data, part).toarray(), ((0, 1), (0, 0))) for part in parts)
    trust = np.zeros((nobody + 1, nobody + 1))
    trust[data.trust.truster, data.trust.trustee] = 1
    drawn = [
        one for size in range(3, 12) for one in groups.draw(split, "random", [size], 100, seed)
    ]
    asked = [split.asked(group, seen=True) for group in drawn]
    owner, item = (
        np.arange(len(drawn)).repeat(list(map(len, asked))),
        np.concatenate(asked)[:, None],
    )
    members = np.array([[*group, *[nobody] * (11 - len(group))] for group in drawn])[owner]
    own, held = (np.where(one > 0, one, np.nan)[members, item] for one in (train, test))
    truth, size = _mean(held), (members != nobody).sum(axis=1)
    average = over(train.sum(axis=0), (train > 0).sum(axis=0))[item[:, 0]]
    median = np.ma.median(np.ma.masked_equal(train, 0), axis=0).filled(np.nan)[item[:, 0]]
    standards = {"mid": np.full(len(item), scale.midpoint), "mean": average, "median": median}
    needy = ((train > 0).sum(axis=1) <= FEW) & trust.any(axis=1)
    networks = {"one way": trust, "both ways": np.maximum(trust, trust.T)}
    sources = {
        "training": (train, False),
        "outsiders' held-out too": (train + test, False),
        "members' held-out too": (train + test, True),
    }
    oars = {
        (way, source, how): oar
        for way, source in product(networks, sources)
        for how, oar in _outside(
            networks[way], sources[source][0], members, item, sources[source][1]
        ).items()
    }
    found = {}
    for (cf, table), use_own, gaps in product(
        _predictions(train, scale).items(), ("own ratings", "predictions only"), ("skipped", "as 0")
    ):
        p = table[members, item]
        p = np.where(np.isnan(own), p, own) if use_own == "own ratings" else p
        core = _mean(p) * (1 if gaps == "skipped" else (~np.isnan(p)).sum(axis=1) / size)
        lambdas, variance = _lambdas(p, standards, scale)
        defined = ~np.isnan(core + average)
        for (about, oar), (rule, pull) in product(oars.items(), lambdas.items()):
            rating = np.where(np.isnan(oar), core, core + pull * (oar - core))
            errors = np.nan_to_num((np.array([rating, core, average]) - truth) ** 2)
            judged = {
                "any held-out item": defined,
                "new to all members": defined & np.isnan(own).all(axis=1),
                "with an OAR": defined & ~np.isnan(oar),
                "most disagreement": defined & (variance >= np.quantile(variance, 0.8)),
                "few ratings and trust": defined & (needy[members] & ~np.isnan(held)).any(axis=1),
            }
            for which, rows in judged.items():
                ours, alone, trivial = np.sqrt(errors @ rows / rows.sum())
                reading = which, cf, use_own, gaps, *about, rule
                found[reading] = 100 * (1 - ours / alone), ours, trivial
    return found


def main() -> None:
    first, second = sweep(0), sweep(1)
    families = {
        "Sound": lambda one: "as 0" not in one and "members' held-out too" not in one,
        "No prediction counts as 0": lambda one: (
            "as 0" in one and "members' held-out too" not in one
        ),
        "Members' held-out ratings leak": lambda one: (
            "as 0" not in one and "members' held-out too" in one
        ),
    }
    names = "First", "All readings", f"Reach {CLAIM}%", "The best", "On a new seed"
    header("Readings", "Items", *names, "Its RMSE", "The item mean's")
    for (family, belongs), which in product(
        families.items(), dict.fromkeys(one[0] for one in first)
    ):
        gains = {one: first[one][0] for one in first if one[0] == which and belongs(one)}
        best = max(gains, key=gains.get)
        reach = f"{sum(gain >= CLAIM for gain in gains.values())} of {len(gains)}"
        gain, rmse, trivial = second[best]
        found = f"{next(iter(gains.values())):+.1f}%", span(gains.values()), reach, best[1:]
        row(family, which, *found, f"{gain:+.1f}%", f"{rmse:.3f}", f"{trivial:.3f}")
