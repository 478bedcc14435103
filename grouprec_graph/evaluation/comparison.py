"""`evaluate`: which method and strategy serve groups best on this data?"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from grouprec_graph.core.arrays import Ints
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.options import Options, choice
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.core.tables import Tables
from grouprec_graph.evaluation import frames, metrics, outside, stages, supplied, trials, verdict
from grouprec_graph.evaluation.bootstrap import Sample, Tally, differences, figure
from grouprec_graph.evaluation.contenders import Contender
from grouprec_graph.evaluation.experiment import Experiment, Figure, Rows
from grouprec_graph.evaluation.findings import Evaluation
from grouprec_graph.evaluation.metrics import BIAS, DISLIKED, LEAST, NDCG, NOVELTY, RECALL
from grouprec_graph.evaluation.options import EvaluationOptions
from grouprec_graph.evaluation.record import Record, digest, fingerprint
from grouprec_graph.evaluation.splits import Group, Truth
from grouprec_graph.evaluation.stages import Stage

EVERYTHING = "recommend everything"
QUALITY = (NDCG, LEAST, RECALL, DISLIKED)


def evaluate(
    tables: Tables, options: EvaluationOptions | None = None, progress: Progress = SILENT
) -> Evaluation:
    """Hold ratings out, ask each contender about the same groups, and compare the answers."""
    options = options or EvaluationOptions()
    earlier = None if options.rerun is None else Record.read(options.rerun)
    if earlier:
        options = replace(options, **options.recorded(earlier))
    contenders = options.contenders(_usual_methods(tables))
    lists = {label: outside.read_lists(label, source) for label, source in options.lists.items()}
    if options.baseline is not None:
        choice("contender", options.baseline, [*lists, *contenders])
    given = {"test": options.test, "disliked": options.disliked}
    held = {name: supplied.read(source) for name, source in given.items() if source is not None}
    prints = {name: fingerprint(one) for name, one in ({"data": tables} | held).items()}
    prints |= {f"lists {label}": digest(one) for label, one in lists.items()}
    record = Record.of(options.settings(), prints)
    notes = record.check(earlier) if earlier else []

    comparison = _Comparison(options, contenders, lists, progress)
    for stage in stages.of(tables, options, **held):
        if options.write_splits is not None:
            frames.write(Path(options.write_splits, stage.name), stage.split, stage.groups)
        comparison.judge(stage)
        notes += stage.notes
    return comparison.findings(list(dict.fromkeys(notes)), record)


class _Comparison:
    """Gathers what the contenders earn on each split, and then pools it."""

    def __init__(
        self,
        options: EvaluationOptions,
        contenders: dict[str, Contender],
        lists: dict[str, dict[str, list[str]]],
        progress: Progress,
    ) -> None:
        self.options, self.contenders, self.lists = options, contenders, lists
        self.progress, self.labels = progress, [*lists, *contenders]
        self.ours = {label: one for label, one in contenders.items() if isinstance(one, Options)}
        self.judged: dict[str, list[tuple[Group, Tally]]] = {}  # by split
        self.catalog: dict[str, list[float]] = {label: [] for label in self.labels}
        self.setup, self.truths, self.dislikes = "", dict[str, str](), False

    def _from_outside(self, stage: Stage) -> dict[str, list[Ints]]:
        split, groups, n = stage.split, list(stage.groups.values()), self.options.n
        found = {
            label: outside.place(label, lists, split, stage.groups, n)
            for label, lists in self.lists.items()
        }
        for label, fit in self.contenders.items():
            if not isinstance(fit, Options):
                with self.progress.task(f"Asking {label}", len(groups)) as advance:
                    found[label] = outside.ask(label, fit, split, groups, n, stage.seed, advance)
        return found

    def judge(self, stage: Stage) -> None:
        split, groups, options = stage.split, list(stage.groups.values()), self.options
        rating = self.ours if split.rated else {}
        self.truths = {label: _truth_of(one) for label, one in rating.items()}
        self.setup, self.dislikes = self.setup or stage.words, split.has_dislikes
        theirs, listed = self._from_outside(stage), {label: set[int]() for label in self.labels}
        judged, users = self.judged.setdefault(stage.name, []), int(split.trained.sum())
        asked = trials.run(trials.Contest(self.ours, rating), split, groups, options, self.progress)
        for at, (answers, truth) in enumerate(asked):
            lists = answers.lists | {label: some[at] for label, some in theirs.items()}
            tally = judge_lists(lists, truth, options.n)
            tally |= _judge_ratings(answers, truth, self.truths)
            known = split.raters[split.known(groups[at])]
            for label, keys in lists.items():
                listed[label].update(keys.tolist())
                for name, pair in metrics.fame(split.raters[keys], known, users).items():
                    tally[label, name] = pair
            judged.append((groups[at], tally))
        for label, items in listed.items():
            self.catalog[label].append(len(items) / len(split.train.items))

    def findings(self, notes: list[str], record: Record) -> Evaluation:
        options, labels = self.options, self.labels
        sample = Sample((one for some in self.judged.values() for one in some), options.seed)
        if figure(sample["popular", NDCG]) is None:
            raise InputError(
                "No group holds out a liked item that is new to all its members, so there is "
                "nothing to find. Try smaller groups, or more data."
            )
        quality = [name for name in QUALITY if self.dislikes or name != DISLIKED]
        lists = list_experiment(sample, labels, options.n, quality)
        for label, row in lists.rows.items():
            row.setdefault(DISLIKED, None)
            row["catalog"] = Figure(fmean(self.catalog[label]))
            row |= {name: figure(sample[label, name]) for name in (NOVELTY, BIAS)}
        note = (
            " Catalog: the share of all items that are on a list. Novelty is in bits. Popularity "
            "bias: how many times as many raters the listed items have as the members' own."
        )
        experiments = {"lists": replace(lists, note=lists.note + note)}
        if labels[1:]:
            base = options.baseline or next(iter(verdict.standings(sample, labels)))
            experiments["gaps"] = verdict.gaps(sample, labels, quality, base)
        setup = self.setup
        if len(self.judged) > 1:
            experiments["splits"] = self._by_split()
            setup = f"{len(self.judged)} splits are pooled. In the first, {setup}"
        for strategy in dict.fromkeys(self.truths.values()):
            experiments[f"ratings-{strategy}"] = _rating_experiment(sample, self.truths, strategy)
        best, words = verdict.verdict(sample, labels)
        return Evaluation(setup, experiments, notes, record, len(sample), best, words)

    def _by_split(self) -> Experiment:
        samples = {name: Sample(some, self.options.seed) for name, some in self.judged.items()}
        rows: Rows = {
            name: {label: figure(sample[label, NDCG]) for label in self.labels}
            for name, sample in samples.items()
        }
        return Experiment("nDCG on each split", "split", rows, "", NDCG, ("popular",))


def _usual_methods(tables: Tables) -> list[str]:
    """All that the data allows, but for NGR's variants, which take long and differ little."""
    usual = ["blend", "ngr", "gritrust", *["ngr-trust"] * bool(len(tables.trust))]
    return [name for name in usual if not (tables.scale.likes_only and METHODS[name].needs_ratings)]


def _truth_of(contender: Options) -> str:
    """The first strategy that combines ratings as this contender does."""
    code = STRATEGIES[contender.strategy or "average"].code
    return next(name for name, entry in STRATEGIES.items() if entry.code == code)


def judge_lists(lists: dict[str, Ints], truth: Truth, n: int) -> Tally:
    return {
        (label, metric): pair
        for label, listed in lists.items()
        for metric, pair in metrics.list_quality(listed, truth, n).items()
    }


def list_experiment(
    sample: Sample, labels: Iterable[str], n: int, columns: Sequence[str] = QUALITY
) -> Experiment:
    rows: Rows = {
        label: {name: figure(sample[label, name]) for name in columns} for label in labels
    }
    note = (
        "A hit is a held-out item that a member rated at or above their own mean. Least served: "
        "the lowest nDCG in a group. Disliked: of the members' held-out ratings of listed items, "
        "the share below their mean; lower is better. Every item competes, but the papers' methods "
        "order a shortlist that blend's votes pick, and owe it most of their nDCG; "
        "`shortlist=all` shows them alone."
    )
    return Experiment(f"Top {n} from the whole catalog", "method", rows, note)


def _judge_ratings(answers: trials.Answers, truth: Truth, truths: dict[str, str]) -> Tally:
    """Only items that every contender predicts count, so that none gains by skipping hard ones."""
    if not truths:
        return {}
    padded = {  # for the items that are outside the catalog
        label: np.append(ratings, np.full(len(truth.items) - len(ratings), np.nan))
        for label, ratings in answers.ratings.items()
    }
    answers = answers._replace(ratings=padded)
    common = ~np.isnan(np.sum(list(answers.ratings.values()), axis=0))
    judged = Truth(truth.items[common], truth.ratings[:, common], truth.liked[:, common])
    true = {name: metrics.true_ratings(truth, name) for name in dict.fromkeys(truths.values())}
    tally = {(EVERYTHING, "F1"): metrics.f1(common[common], judged)}
    for label, predicted in answers.ratings.items():
        tally[label, "coverage"] = metrics.share(~np.isnan(predicted))
        tally[label, "F1"] = metrics.f1(answers.recommended(label)[common], judged)
        for strategy, ratings in true.items():
            tally[label, strategy] = metrics.squared_error(predicted, ratings, common)
    return tally


def _rating_experiment(sample: Sample, truths: dict[str, str], strategy: str) -> Experiment:
    labels = [label for label in truths if truths[label] == strategy or label == "popular"]
    errors = {label: np.sqrt(sample[label, strategy]) for label in labels}
    gaps = differences(errors, "popular")
    rows: Rows = {}
    for label, rmse in errors.items():
        rows[label] = {
            "RMSE": figure(rmse),
            "RMSE − popular": None if label == "popular" else gaps[label],
            "F1": figure(sample[label, "F1"]),
            "coverage": figure(sample[label, "coverage"]),
        }
    rows[EVERYTHING] = dict.fromkeys(rows["popular"]) | {"F1": figure(sample[EVERYTHING, "F1"])}
    note = (
        f"The truth is the {strategy} rating of the members who hold an item out. Coverage is the "
        "share of those items that a method predicts; RMSE and F1 count only the ones that all "
        "methods predict. Popular predicts the item's mean."
    )
    if strategy != "average":
        note += (
            " Usually one member holds an item out while the prediction combines them all, "
            "so compare methods within this table only."
        )
    return Experiment(f"Predicted ratings: {strategy}", "method", rows, note)
