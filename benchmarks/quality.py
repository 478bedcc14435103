"""The lists' quality by `evaluate`, on seeds that the defaults were not tuned on (0 to 2).

The splits and the peers' figures are yardstick.py's, which scores as `evaluate` does.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean, mean
from unittest.mock import patch

import numpy as np

from benchmarks.common import SHARED, WORK, header, row
from benchmarks.readings.blend import STAND_INS
from grouprec_graph import Recommender

DATASETS = ("filmtrust", "camra", "movielens", "beauty", "ciao")
DENSE = DATASETS[:3]
SEEDS = (3, 4, 5)
# The peers take minutes on each split, so a folder can be named to keep splits and their results.
SPLITS = Path(os.environ.get("GROUPREC_GRAPH_SPLITS", WORK))
FIGURES = {"ndcg": "nDCG", "ndcg_min": "least served", "disliked": "disliked"}
Scores = dict[str, float]


def _yardstick(*arguments: object, python: str = sys.executable) -> str:
    line = [python, str(SHARED / "yardstick.py"), *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=True).stdout


def _split(name: str, seed: int, *more: object) -> Path:
    folder = SPLITS / "-".join([name, str(seed), *(str(part).strip("-") for part in more)])
    if not (folder / "groups.csv").exists():
        _yardstick("split", name, folder, "--seed", seed, *more)
    return folder


def _peers(folder: Path) -> list[Scores]:
    kept = folder / "peers.jsonl"
    if not kept.exists():
        python = os.environ.get("GROUPREC_GRAPH_PEERS", sys.executable)
        kept.write_text(_yardstick("peers", folder, python=python))
    return [json.loads(line) for line in kept.read_text().splitlines()]


def _files(folder: Path) -> dict[str, Path]:
    files = {"ratings": "train.csv", "trust": "trust.csv", "groups": "groups.csv"}
    return {role: folder / name for role, name in files.items() if (folder / name).exists()}


def _ours(folder: Path, **options: object) -> Scores:
    held = {"test": folder / "liked.csv", "disliked": folder / "disliked.csv"}
    recommender = Recommender.from_files(**_files(folder))  # type: ignore[arg-type]
    found = recommender.evaluate(methods=["blend"], group_kind="own", **held, **options)
    ours, _popular = found.experiments["lists"].rows.values()
    return {name: ours[column].value for name, column in FIGURES.items()}


def _spread(values: list[float]) -> str:
    return f"{mean(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def _ratios(names: tuple[str, ...], table: dict[str, list[list[float]]]) -> None:
    """Each dataset's ratios by seed, and their geometric mean."""
    header("Data", *names)
    by_seed = zip(*table.values(), strict=True)
    table["geometric mean"] = [
        list(map(geometric_mean, zip(*seed, strict=True))) for seed in by_seed
    ]
    for name, seeds in table.items():
        row(name, *(_spread(list(ratio)) for ratio in zip(*seeds, strict=True)))


def lists() -> None:
    default: dict[str, list[list[float]]] = {name: [] for name in DATASETS}
    fair: dict[str, list[list[float]]] = {name: [] for name in DENSE}
    for name in DATASETS:
        for seed in SEEDS:
            folder = _split(name, seed)
            peers, ours = _peers(folder), _ours(folder)
            best = max(peers, key=lambda scores: scores["ndcg"])
            default[name].append(
                [ours["ndcg"], *(ours[by] / best[by] for by in ("ndcg", "disliked"))]
            )
            if name in fair:
                even, least = _ours(folder, strategies=["fair"]), max(p["ndcg_min"] for p in peers)
                fair[name].append([even["ndcg_min"] / least, even["ndcg"] / ours["ndcg"]])
    _ratios(("nDCG@10", "nDCG / best peer's", "Disliked share / that peer's"), default)
    print()
    _ratios(("`fair`: least served / best of any peer", "`fair`: nDCG / default's"), fair)


def _shuffled(folder: Path, seed: int) -> Path:
    copy = Path(shutil.copytree(folder, WORK / f"shuffled-{seed}"))
    names, *edges = csv.reader((copy / "trust.csv").read_text().splitlines())
    trustees = random.Random(seed).sample([edge[1] for edge in edges], len(edges))
    lines = [names, *zip((edge[0] for edge in edges), trustees, strict=True)]
    (copy / "trust.csv").write_text("".join(f"{a},{b}\n" for a, b in lines))
    return copy


def newcomers() -> None:
    def gain(folder: Path, alone: Path | None = None) -> float:
        popular = [
            one["ndcg"] for one in _peers(alone or folder) if "popular" in str(one["ranker"])
        ]
        return _ours(folder)["ndcg"] / max(popular)

    header("Newcomers", "nDCG / popularity's")
    alone = [_split("ciao", seed, "--newcomers") for seed in SEEDS]
    row("Ciao", _spread([gain(folder) for folder in alone]))
    company = [_split("ciao", seed, "--newcomers", "--companions", 2) for seed in SEEDS]
    row("Ciao, with two companions", _spread([gain(folder) for folder in company]))
    shuffled = [gain(_shuffled(folder, seed)) for seed, folder in enumerate(alone)]
    row("Ciao, trustees shuffled", _spread(shuffled))
    filmtrust = [gain(_split("filmtrust", seed, "--newcomers")) for seed in range(3, 8)]
    row("FilmTrust, five seeds", _spread(filmtrust))


def _equal_weights(near, *_):  # type: ignore[no-untyped-def]
    """The same weight for each candidate, and none for a trust contact."""
    bounds = near.bounds
    return np.tile([0.002, 0], len(bounds) // 2).repeat(np.diff(bounds))


WITHOUT = {  # a setting of blend's and its value, or a function and what stands in for it
    "the joint fit (equal weights)": {"grouprec_graph.methods.blend.weights._fit": _equal_weights},
    "evening out members": {"by_history": 0, "by_loudness": 0},
    "the discount for fame": {"by_fame": 0},
    "predicted ratings": {"liking": 0},
    "correlation weights": dict([STAND_INS["correlation"]]),
    "disagreement and λ": dict([STAND_INS["λ"]]),
    "votes from trust": {"established": 0},
}


def parts() -> None:
    """What the default loses without each of its parts, on one seed."""

    def run(folder: Path, changes: dict[str, object]) -> Scores:
        sweep = {name: [value] for name, value in changes.items() if not callable(value)}
        with ExitStack() as stack:
            for name in changes.keys() - sweep:
                stack.enter_context(patch(name, changes[name]))
            return _ours(folder, sweep=sweep, workers=1)

    folders = [_split(name, SEEDS[0]) for name in DATASETS]
    whole = [run(folder, {}) for folder in folders]
    header("Without", "nDCG", "Disliked share")
    for part, changes in WITHOUT.items():
        pairs = [(run(folder, changes), all) for folder, all in zip(folders, whole, strict=True)]
        moves = (geometric_mean(a[by] / b[by] for a, b in pairs) - 1 for by in ("ndcg", "disliked"))
        row(part, *(f"{move:+.1%}" for move in moves))
