"""The splits that a comparison runs on, each with its groups."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grouprec_graph.core.tables import Tables
from grouprec_graph.evaluation import groups, splits, supplied
from grouprec_graph.evaluation.options import MOST_GROUPS, SIZES, EvaluationOptions
from grouprec_graph.evaluation.splits import Group, Split

COUNT, HELD_OUT, FOLDS = 600, 0.2, 5


class Stage(NamedTuple):
    name: str  # such as "seed-0-fold-1"; empty where there is only one
    seed: int
    split: Split
    groups: dict[str, Group]  # by name
    words: str
    notes: list[str]


def of(
    tables: Tables,
    options: EvaluationOptions,
    test: Tables | None = None,
    disliked: Tables | None = None,
) -> Iterator[Stage]:
    """One at a time, since each holds a copy of the data."""
    for seed in range(options.seed, options.seed + options.repeats):
        if test is None:
            how, made = _splits(tables, options, seed)
        else:
            how, made = "as given", [supplied.split_of(tables, test, disliked)]
        for fold, split in enumerate(made, 1):
            name = f"seed-{seed}" * (options.repeats > 1)
            if options.split == "folds":
                name = f"seed-{seed}-fold-{fold}"
            kind, named, notes = _groups(split, options, seed)
            low, high = min(map(len, named.values())), max(map(len, named.values()))
            words = (
                f"{split} ({how}; seed {seed}). Judged: {len(named):,} {kind}, "
                f"of {low if low == high else f'{low} to {high}'} member{'s' * (high > 1)}."
            )
            if not split.rated:
                lacking = "RMSE or F1" if split.has_dislikes else "RMSE, F1 or disliked share"
                notes.append(f"What is held out has no rating values, so there is no {lacking}.")
            yield Stage(name, seed, split, named, words, split.notes + notes)


def _splits(tables: Tables, options: EvaluationOptions, seed: int) -> tuple[str, Iterable[Split]]:
    share = options.held_out or HELD_OUT
    match options.split:
        case "time":
            cut = options.cut or 1 - share
            how = f"those after the earliest {cut:.0%}"
            return how, [splits.by_time(tables, cut, options.window or 1)]
        case "last":
            return "each user's last", [splits.last_out(tables, seed)]
        case "folds":
            folds = options.folds or FOLDS
            return f"one of {folds} folds", splits.in_folds(tables, folds, seed)
        case "newcomers":
            return "all of the newcomers'", [splits.newcomers(tables, share, seed)]
    return "at random", [splits.at_random(tables, share, seed)]


def _groups(
    split: Split, options: EvaluationOptions, seed: int
) -> tuple[str, dict[str, Group], list[str]]:
    """What they are in words, the groups, and any notes. Drawn groups are numbered from 1."""
    kind, count, notes = options.group_kind, options.count or COUNT, []
    if kind == "own":
        return "groups of your own", groups.own(split, options.count or MOST_GROUPS, seed), []
    if options.split == "newcomers":
        words = "groups with a newcomer each"
        drawn = groups.of_newcomers(split, options.companions or 0, count, seed)
    else:
        words = "groups linked by trust" if kind == "trust" else f"{kind} groups"
        drawn = groups.draw(split, kind, options.sizes or SIZES, count, seed)
        if len(drawn) < count:
            notes.append(f"The data gave fewer than the {count:,} different groups sought.")
    return words, {str(number): group for number, group in enumerate(drawn, 1)}, notes
