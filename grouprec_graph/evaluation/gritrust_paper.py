"""The experiments of Fang et al. (2018): RMSE by group size, λ rule, strategy and utilization."""

from collections.abc import Iterable

import numpy as np

from grouprec_graph.analytics.reach import Reach
from grouprec_graph.analytics.utilization import binomial_estimate, trusting_share
from grouprec_graph.core.arrays import Floats
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.registry import BALANCES
from grouprec_graph.core.tables import Tables
from grouprec_graph.evaluation import groups, splits, trials
from grouprec_graph.evaluation.bootstrap import Sample, figure, percent_above
from grouprec_graph.evaluation.experiment import Experiment, Figure, Rows
from grouprec_graph.evaluation.findings import LOWER, MORE, Claim, Reproduction
from grouprec_graph.evaluation.gritrust_trials import (
    CGP,
    ITEM_MEAN,
    OAR,
    STRATEGIES,
    ask,
    at_level,
    by_oar,
    judge,
)
from grouprec_graph.evaluation.options import RunOptions
from grouprec_graph.evaluation.record import Record
from grouprec_graph.evaluation.splits import Group

HELD_OUT, COUNT, PAIRS = 0.2, 100, 10  # there are PAIRS times as many pairs
SIZES, HELD_SIZES, LEVELS = range(3, 12), range(3, 11), (20, 40, 60, 80, 100)
PREDICTORS = (ITEM_MEAN, CGP, *BALANCES)
GAIN = "% below CGP alone"


def reproduce(
    tables: Tables, options: RunOptions, record: Record, progress: Progress
) -> Reproduction:
    if not (tables.trust.weight > 0).any():
        raise InputError('The "gritrust" experiments need a trust table, and this data has none.')
    seed, count = options.seed, options.count or COUNT
    split = splits.at_random(tables, HELD_OUT, seed)
    drawn = groups.draw(split, "random", [2], PAIRS * count, seed)
    sizes = [size for size in SIZES if size <= len(split.pool)]
    levels: dict[int, list[Group]] = {level: [] for level in LEVELS}
    with progress.task("Drawing groups", len(sizes)) as advance:
        for size in sizes:
            drawn += groups.draw(split, "random", [size], count, seed)
            sides = by_oar(split, size, count, seed) if size in HELD_SIZES else ([], [])
            for level in LEVELS:
                levels[level] += at_level(*sides, level)
            advance(1)
    every = list(dict.fromkeys(drawn + [group for some in levels.values() for group in some]))
    judged = [judge(*trial) for trial in trials.run(ask, split, every, options, progress, True)]
    tallies = dict(zip(every, judged, strict=True))

    def sample(some: Iterable[Group]) -> Sample:
        return Sample(((group, tallies[group]) for group in some), seed)

    random = sample(drawn)
    pairs, larger = random.of_size(2), random.of_size(*SIZES)
    by_size = {size: random.of_size(size) for size in SIZES}
    by_level = {level: sample(some) for level, some in levels.items()}
    experiments: dict[str, Experiment] = {}
    for strategy in STRATEGIES:
        experiments |= {
            f"rmse-by-size-{strategy}": _errors("members", by_size, strategy),
            f"gain-by-size-{strategy}": _gains("members", by_size, strategy),
            f"rmse-by-utilization-{strategy}": _errors("utilization (%)", by_level, strategy),
            f"gain-by-utilization-{strategy}": _gains("utilization (%)", by_level, strategy),
        }
    experiments["groups"] = _overall("Groups of 3 to 11", larger)
    experiments["pairs"] = _overall("Pairs", pairs)
    trusting = trusting_share(Reach(split.train)) or 0.0
    experiments["utilization"] = _utilization({2: pairs} | by_size, trusting)
    setup = (
        f"{split} (at random; seed {seed}). Judged: {len(pairs):,} random pairs and "
        f"{len(larger):,} groups of 3 to 11. RMSE is pooled over the items that a member holds out "
        "and that have a CGP."
    )
    counts = ", ".join(f"{len(by_level[level]):,} at {level}%" for level in LEVELS)
    notes = [f"Groups of 3 to 10 found for each utilization: {counts}."]
    claims = _claims(pairs, larger, by_size, by_level)
    return Reproduction(setup, experiments, notes, record, "gritrust", claims)


def _rmse(sample: Sample, predictor: str, strategy: str = "average") -> Floats:
    return np.sqrt(sample[predictor, strategy])


def _gain(sample: Sample, predictor: str, strategy: str = "average", over: str = CGP) -> Floats:
    return -percent_above(_rmse(sample, predictor, strategy), _rmse(sample, over, strategy))


def _errors(heading: str, samples: dict[int, Sample], strategy: str) -> Experiment:
    rows: Rows = {
        str(row): {name: figure(_rmse(sample, name, strategy)) for name in PREDICTORS}
        for row, sample in samples.items()
    }
    title = f"RMSE by {heading}: {strategy}"
    return Experiment(title, heading, rows, "", "RMSE", (ITEM_MEAN, CGP))


def _gains(heading: str, samples: dict[int, Sample], strategy: str) -> Experiment:
    rows: Rows = {
        str(row): {rule: figure(_gain(sample, rule, strategy)) for rule in BALANCES}
        for row, sample in samples.items()
    }
    note = "The percent by which RMSE is below that of CGP alone. Under 0, trust does harm."
    title = f"Gain from trust by {heading}: {strategy}"
    return Experiment(title, heading, rows, note, f"RMSE, {GAIN}")


def _overall(title: str, sample: Sample) -> Experiment:
    rows: Rows = {name: {} for name in PREDICTORS}
    for name, row in rows.items():
        for strategy in STRATEGIES:
            gain = None if name == CGP else figure(_gain(sample, name, strategy))
            row[f"{strategy} RMSE"] = figure(_rmse(sample, name, strategy))
            row[f"{strategy} gain (%)"] = gain
        row["coverage"] = figure(sample[name, "coverage"])
    return Experiment(title, "predictor", rows, f"A gain is RMSE in {GAIN}.")


def _utilization(by_size: dict[int, Sample], trusting: float) -> Experiment:
    rows: Rows = {
        str(size): {
            "by group": figure(100 * sample[OAR, "group"]),
            "by group and item": figure(100 * sample[OAR, "item"]),
            "estimate": Figure(100 * binomial_estimate(trusting, size)),
        }
        for size, sample in by_size.items()
    }
    note = (
        "The percent of groups, and of their held-out items, that have an OAR. The estimate is "
        f"1 − (1 − p)^size, where p = {trusting:.2f} is the share of raters who trust someone."
    )
    return Experiment(
        "Social utilization ratio", "members", rows, note, "% with an OAR", ("estimate",)
    )


def _claims(
    pairs: Sample, larger: Sample, by_size: dict[int, Sample], by_level: dict[int, Sample]
) -> list[Claim]:
    mid, median, most = "lvtp-mid", "lvtp-median", "most-pleasure"
    small, large = by_size[3], by_size[10]

    def lower(claim: str, gain: Floats) -> Claim:
        return Claim.of_gain(claim, figure(gain), LOWER)

    return [
        lower("With average, lvtp-mid's RMSE is 9 to 15% below CGP's", _gain(larger, mid)),
        lower("With most-pleasure, lvtp-median's RMSE is below CGP's", _gain(larger, median, most)),
        lower("For 3 members, lvd's RMSE is below lvtp-mid's", _gain(small, "lvd", over=mid)),
        lower(
            "For over 5 members, lvtp-mid's RMSE is below lvd's",
            _gain(larger.of_size(*range(6, 12)), mid, over="lvd"),
        ),
        lower("For pairs, lvtp-median's RMSE is below lvtp-mid's", _gain(pairs, median, over=mid)),
        Claim.of_gain(
            "lvtp-mid gains more at 100% utilization than at 20% (about 16% against 4%)",
            figure(_gain(by_level[100], mid) - _gain(by_level[20], mid)),
            MORE,
        ),
        _span("RMSE does not grow with group size", _rmse(small, mid), _rmse(large, mid), 3),
        _span(
            "Utilization is 67 to 92% for 3 to 10 members",
            100 * small[OAR, "group"],
            100 * large[OAR, "group"],
            0,
        ),
        lower(
            "(Our check) With average, lvtp-mid's RMSE is below the item mean's",
            _gain(larger, mid, over=ITEM_MEAN),
        ),
        lower(
            "(Our check) With most-pleasure, lvtp-median's RMSE is below the item mean's",
            _gain(larger, median, most, ITEM_MEAN),
        ),
    ]


def _span(claim: str, small: Floats, large: Floats, digits: int) -> Claim:
    first, last = figure(small), figure(large)
    if first is None or last is None:
        return Claim.unmeasured(claim)
    return Claim(claim, f"{first.text(digits)} for 3, {last.text(digits)} for 10", "compare")
