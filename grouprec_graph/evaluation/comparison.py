"""`evaluate`: which method and strategy serve groups best on this data?"""

from collections import Counter

import numpy as np

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.options import Options
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.core.tables import Tables
from grouprec_graph.evaluation import groups, metrics, splits, trials
from grouprec_graph.evaluation.bootstrap import Sample, Tally, figure
from grouprec_graph.evaluation.experiment import Experiment, Figure, Rows
from grouprec_graph.evaluation.findings import Evaluation
from grouprec_graph.evaluation.metrics import DISLIKED, LEAST, NDCG, RECALL
from grouprec_graph.evaluation.options import SIZES, EvaluationOptions
from grouprec_graph.evaluation.splits import Truth
from grouprec_graph.evaluation.verdict import verdict

COUNT = 600
EVERYTHING = "recommend everything"
_KINDS = {"trust": "groups linked by trust", "own": "groups of your own"}


def evaluate(
    tables: Tables, options: EvaluationOptions | None = None, progress: Progress = SILENT
) -> Evaluation:
    """Hold ratings out, ask each contender about the same groups, and compare the answers."""
    options = options or EvaluationOptions()
    contenders = options.contenders(_usual_methods(tables))
    if options.split == "time":
        split, how = splits.by_time(tables, options.held_out), "the latest"
    else:
        split, how = splits.at_random(tables, options.held_out, options.seed), "at random"
    sizes, count = options.sizes or SIZES, options.count or COUNT
    drawn = groups.draw(split, options.group_kind, sizes, count, options.seed)

    rating = {} if tables.scale.likes_only else contenders
    truths = {label: _truth_of(one) for label, one in rating.items()}
    tallies, listed = [], {label: set[int]() for label in contenders}
    contest = trials.Contest(contenders, rating)
    for answers, truth in trials.run(contest, split, drawn, options, progress):
        tallies.append(judge_lists(answers, truth, options.n))
        tallies[-1] |= _judge_ratings(answers, truth, truths)
        for label, keys in answers.lists.items():
            listed[label].update(keys.tolist())
    sample = Sample(dict(zip(drawn, tallies, strict=True)), options.seed)
    if figure(sample["popular", NDCG]) is None:
        raise InputError(
            "No group holds out a liked item that is new to all its members, so there is nothing "
            "to find. Try smaller groups, or more data."
        )

    lists = list_experiment(sample, list(contenders), options.n)
    for label, row in lists.rows.items():
        row["catalog"] = Figure(len(listed[label]) / len(tables.items))
    best, words, gaps = verdict(sample, list(contenders))
    experiments = {"lists": lists} | ({"gaps": gaps} if gaps.rows else {})
    for experiment in experiments.values() if tables.scale.likes_only else ():
        for row in experiment.rows.values():
            row[DISLIKED] = None
    for strategy in dict.fromkeys(truths.values()):
        experiments[f"ratings-{strategy}"] = _rating_experiment(sample, truths, strategy)
    by_size = Counter(map(len, drawn))
    low, high = min(by_size), max(by_size)
    setup = (
        f"{split} ({how}; seed {options.seed}). Judged: {len(drawn):,} "
        f"{_KINDS.get(options.group_kind, f'{options.group_kind} groups')}, "
        f"of {low if low == high else f'{low} to {high}'} members."
    )
    notes = ["The data holds likes only, so there is no RMSE, F1 or disliked share."] * (not rating)
    if options.group_kind != "own" and len(drawn) < count:
        notes.append(f"The data gave fewer than the {count:,} different groups that were sought.")
    return Evaluation(setup, experiments, notes, len(drawn), best, words)


def _usual_methods(tables: Tables) -> list[str]:
    """All that the data allows, but for NGR's variants, which take long and differ little."""
    usual = ["blend", "ngr", "gritrust", *["ngr-trust"] * bool(len(tables.trust))]
    return [name for name in usual if not (tables.scale.likes_only and METHODS[name].needs_ratings)]


def _truth_of(contender: Options) -> str:
    """The first strategy that combines ratings as this contender does."""
    code = STRATEGIES[contender.strategy or "average"].code
    return next(name for name, entry in STRATEGIES.items() if entry.code == code)


def judge_lists(answers: trials.Answers, truth: Truth, n: int) -> Tally:
    return {
        (label, metric): pair
        for label, listed in answers.lists.items()
        for metric, pair in metrics.list_quality(listed, truth, n).items()
    }


def list_experiment(sample: Sample, labels: list[str], n: int) -> Experiment:
    rows: Rows = {
        label: {name: figure(sample[label, name]) for name in (NDCG, LEAST, RECALL, DISLIKED)}
        for label in labels
    }
    note = (
        "A hit is a held-out item that a member rated at or above their own mean. Least served: "
        "the lowest nDCG in a group. Disliked: of the members' held-out ratings of listed items, "
        "the share below their mean; lower is better. Every item competes, but methods other than "
        "popular order a shortlist that blend's votes pick, and owe it most of their nDCG; "
        "`shortlist=all` shows them alone."
    )
    return Experiment(f"Top {n} from the whole catalog", "method", rows, note)


def _judge_ratings(answers: trials.Answers, truth: Truth, truths: dict[str, str]) -> Tally:
    """Only items that every contender predicts count, so that none gains by skipping hard ones."""
    if not truths:
        return {}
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
    baseline = np.sqrt(sample["popular", strategy])
    rows: Rows = {}
    for label in [label for label in truths if truths[label] == strategy or label == "popular"]:
        rmse = np.sqrt(sample[label, strategy])
        rows[label] = {
            "RMSE": figure(rmse),
            "RMSE − popular": None if label == "popular" else figure(rmse - baseline),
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
