"""The experiments of Nam (2023): F1 by neighbors, group size, text variant and threshold.

Read literally, the paper's "liked by all members" is nearly always empty, so the judging is
reconstructed: see `metrics.f1` and `Answers.recommended`.
"""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from grouprec_graph.core.arrays import Floats
from grouprec_graph.core.errors import missing_extra
from grouprec_graph.core.options import Options
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.registry import THRESHOLDS
from grouprec_graph.core.tables import Tables
from grouprec_graph.evaluation import groups, metrics, splits, trials
from grouprec_graph.evaluation.bootstrap import Sample, Tally, figure, percent_above
from grouprec_graph.evaluation.comparison import EVERYTHING, judge_lists, list_experiment
from grouprec_graph.evaluation.experiment import Experiment, Rows
from grouprec_graph.evaluation.findings import HIGHER, MORE, Claim, Reproduction
from grouprec_graph.evaluation.options import RunOptions
from grouprec_graph.evaluation.record import Record
from grouprec_graph.evaluation.splits import Truth

HELD_OUT, SIZES, COUNT = 0.35, (2, 3), 250
NEIGHBORS, HEADLINE, BY_SIZE = (40, 45, 50, 55), 50, 55
TOP = 10
BY_STARS = "F1 against the stars' μ(g)"
NO_TEXT = "The data has no review text."
NO_SVM = f"{missing_extra('svm', 'SVMGR')}."


def reproduce(
    tables: Tables, options: RunOptions, record: Record, progress: Progress
) -> Reproduction:
    split = splits.at_random(tables, HELD_OUT, options.seed)
    drawn = groups.draw(split, "random", SIZES, len(SIZES) * (options.count or COUNT), options.seed)
    text = ["cngr1", "cngr2"] if any(split.train.ratings.review or ()) else []
    plain = [*["svmgr"] * (find_spec("sklearn") is not None), "dpgr", "ngr"]
    contest = _contest(plain, text)
    tallies = [_judge(*trial) for trial in trials.run(contest, split, drawn, options, progress)]
    sample = Sample(zip(drawn, tallies, strict=True), options.seed)
    by_size = {size: sample.of_size(size) for size in SIZES}

    experiments = {
        "neighbors": _by_neighbors("F1 by neighbors", sample, [*plain, EVERYTHING]),
        "size": Experiment(
            f"F1 by group size, with {BY_SIZE} neighbors",
            "members",
            _rows({size: (by_size[size], BY_SIZE) for size in SIZES}, [*plain, EVERYTHING]),
            unit="F1",
            baselines=(EVERYTHING,),
        ),
    }
    if text:
        title = "F1 with review text"
        experiments["text"] = _by_neighbors(title, sample, ["ngr", *text, EVERYTHING])
        experiments["text-bar"] = _by_bar(sample, ["ngr", *text])
    experiments["threshold"] = _by_threshold(sample, ["ngr", *text])
    experiments["lists"] = list_experiment(sample, list(contest.listing), TOP)
    setup = (
        f"{split} (at random; seed {options.seed}). Judged: {len(by_size[2]):,} random pairs and "
        f"{len(by_size[3]):,} triples. F1 is pooled over the items that a member holds out and "
        "none has in training."
    )
    notes = [] if text else [f"{NO_TEXT} cngr1 and cngr2 are skipped."]
    return Reproduction(
        setup, experiments, notes, record, "ngr", _claims(sample, by_size, [*plain, *text])
    )


def _label(method: str, k: int = HEADLINE, threshold: str = "personal") -> str:
    return method if method == EVERYTHING else f"{method} {k} {threshold}"


def _f1(sample: Sample, method: str, k: int = HEADLINE, threshold: str = "personal") -> Floats:
    return sample[_label(method, k, threshold), "F1"]


def _contest(plain: list[str], text: list[str]) -> trials.Contest:
    rating = {
        _label(method, k): Options(method=method, neighbors=k)
        for method in (*plain, *text)
        for k in NEIGHBORS
    }
    for method in ("ngr", *text):
        fixed = Options(method=method, neighbors=HEADLINE, threshold="fixed")
        rating[_label(method, HEADLINE, "fixed")] = fixed
    listing = {method: Options(TOP, method) for method in (*plain, *text)}
    listing["ngr, no shortlist"] = Options(TOP, "ngr", shortlist="all")
    return trials.Contest(listing | {"popular": Options(TOP, "popular")}, rating)


def _judge(answers: trials.Answers, truth: Truth) -> Tally:
    tally = judge_lists(answers.lists, truth, TOP)
    everything = metrics.f1(np.ones(len(truth.items), np.bool_), truth)
    tally[EVERYTHING, "F1"] = tally[EVERYTHING, BY_STARS] = everything
    for label in answers.ratings:
        tally[label, "F1"] = metrics.f1(answers.recommended(label), truth)
        tally[label, BY_STARS] = metrics.f1(answers.reaches(label, answers.group_mean), truth)
    return tally


def _rows(settings: dict[int, tuple[Sample, int]], methods: Sequence[str]) -> Rows:
    return {
        str(row): {method: figure(_f1(sample, method, k)) for method in methods}
        for row, (sample, k) in settings.items()
    }


def _by_neighbors(title: str, sample: Sample, methods: Sequence[str]) -> Experiment:
    rows = _rows({k: (sample, k) for k in NEIGHBORS}, methods)
    return Experiment(title, "neighbors", rows, "", "F1", (EVERYTHING,))


def _by_bar(sample: Sample, methods: Sequence[str]) -> Experiment:
    rows: Rows = {
        bar: {method: figure(sample[_label(method), metric]) for method in (*methods, EVERYTHING)}
        for bar, metric in (("the method's ratings", "F1"), ("the stars", BY_STARS))
    }
    note = (
        "An item is recommended from μ(g) up. The text variants predict around a μ(g) of their "
        "own, which the other tables use; the paper does not say which one it means."
    )
    title = f"F1 by the source of μ(g), with {HEADLINE} neighbors"
    return Experiment(title, "μ(g) from", rows, note, "F1", (EVERYTHING,))


def _by_threshold(sample: Sample, methods: Sequence[str]) -> Experiment:
    rows: Rows = {
        threshold: {
            method: figure(_f1(sample, method, HEADLINE, threshold))
            for method in (*methods, EVERYTHING)
        }
        for threshold in THRESHOLDS
    }
    title = f"F1 by liking threshold, with {HEADLINE} neighbors"
    note = "The threshold sets the members' correlations. The judging is the same for both."
    return Experiment(title, "threshold", rows, note, "F1", (EVERYTHING,))


def _claims(sample: Sample, by_size: dict[int, Sample], methods: list[str]) -> list[Claim]:
    def gain(claim: str, method: str, over: str, threshold: str = "personal") -> Claim:
        for missing in {method, over} - {*methods, EVERYTHING}:
            return Claim.unmeasured(claim, NO_SVM if missing == "svmgr" else NO_TEXT)
        draws = percent_above(_f1(sample, method), _f1(sample, over, HEADLINE, threshold))
        return Claim.of_gain(claim, figure(draws), HIGHER)

    pairs, triples = (
        percent_above(_f1(by_size[size], "ngr", BY_SIZE), _f1(by_size[size], "dpgr", BY_SIZE))
        for size in SIZES
    )
    return [
        gain("NGR's F1 is above DPGR's (by 5.1% on Tools)", "ngr", "dpgr"),
        gain("NGR's F1 is above SVMGR's (by 6.7% on Tools)", "ngr", "svmgr"),
        Claim.of_gain(
            "NGR's gain over DPGR grows from pairs to triples",
            figure(triples - pairs),
            MORE,
        ),
        gain("CNGR1's F1 is above NGR's", "cngr1", "ngr"),
        gain("CNGR2's F1 is above CNGR1's", "cngr2", "cngr1"),
        gain("A personal threshold gives a higher F1 than a fixed one", "ngr", "ngr", "fixed"),
        gain("(Our check) NGR's F1 is above that of recommending everything", "ngr", EVERYTHING),
    ]
