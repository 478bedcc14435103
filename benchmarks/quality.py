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
from itertools import product
from pathlib import Path
from statistics import geometric_mean, mean

import pandas as pd

from benchmarks.common import SHARED, WORK, header, row
from grouprec_graph import Recommender

DATASETS = ("filmtrust", "camra", "movielens", "beauty", "ciao")
DENSE = DATASETS[:3]
SEEDS = (3, 4, 5)
TIMED, CUTS = ("tweets", "movielens", "beauty"), (0.6, 0.8)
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
            peers, best, ours = _peers(folder), _best(folder), _ours(folder)
            default[name].append(
                [ours["ndcg"], *(ours[by] / best[by] for by in ("ndcg", "disliked"))]
            )
            if name in fair:
                even, least = _ours(folder, strategies=["fair"]), max(p["ndcg_min"] for p in peers)
                fair[name].append([even["ndcg_min"] / least, even["ndcg"] / ours["ndcg"]])
    _ratios(("nDCG@10", "nDCG / best peer's", "Disliked share / that peer's"), default)
    print()
    _ratios(("`fair`: least served / best of any peer", "`fair`: nDCG / default's"), fair)


def _best(folder: Path) -> Scores:
    return max(_peers(folder), key=lambda scores: scores["ndcg"])


def future() -> None:
    """The cuts at 0.6 and 0.8 were looked at in tuning, and the one at 0.7 was not."""
    header("Data", "Cut", "nDCG@10", "nDCG / best peer's", "Disliked share / that peer's")
    for cuts in (CUTS, (0.7,)):
        ratios = []
        for name, cut in product(TIMED, cuts):
            folder = _split(name, 0, "--future", cut)
            ours, best = _ours(folder), _best(folder)
            ratios.append([ours[by] / best[by] for by in ("ndcg", "disliked")])
            row(name, str(cut), ours["ndcg"], *(f"{one:.3f}" for one in ratios[-1]))
        means = (f"{geometric_mean(one):.3f}" for one in zip(*ratios, strict=True))
        row("geometric mean", " and ".join(map(str, cuts)), "", *means)


def personas() -> None:
    """Invented people with narrow tastes, laid onto MovieLens."""
    folder, columns = SHARED / "data/ml-latest-small", ["user", "item", "rating", "time"]
    files = folder / "ratings.csv", SHARED / "cases/personas.csv"
    ratings = pd.concat(pd.read_csv(file, dtype=str, names=columns, header=0) for file in files)
    films = pd.read_csv(folder / "movies.csv", dtype=str)
    recommender = Recommender.from_frames(ratings, items=films)
    header("Persona", "Loves", "Of their top 10")
    for user, tag in {"hank": "Horror", "rosa": "Romance", "pam": "Animation", "cliff": ""}.items():
        items = recommender.recommend([user]).items
        own = sum(tag in one.tags if tag else one.year < 1970 for one in items)
        row(user, tag or "Films before 1970", own)
    hers, horror = ratings[ratings.user == "rosa"], films[films.genres.str.contains("Horror")]
    unseen = ratings.item[ratings.item.isin(horror.movieId) & ~ratings.item.isin(hers.item)]
    predicted = recommender.predict(["rosa"], unseen.value_counts().index[:50]).items
    below = hers.rating.astype(float).mean() - mean(one.rating for one in predicted)
    print(f"rosa is predicted {below:.2f} below her mean for the 50 most rated horror films.")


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
    row("Epinions", _spread([gain(_split("epinions", seed, "--newcomers")) for seed in SEEDS]))
    filmtrust = [gain(_split("filmtrust", seed, "--newcomers")) for seed in range(3, 8)]
    row("FilmTrust, five seeds", _spread(filmtrust))


WITHOUT = {  # the settings that take each part out of blend
    "evening out members": {"by_history": 0, "by_loudness": 0},
    "the discount for fame": {"by_fame": 0},
    "predicted ratings": {"liking": 0},
    "the trend": {"sitting": 0},
    "the recency of a member's ratings": {"recent": 1e9},
}


def parts() -> None:
    """What the default loses without each of its parts, on one seed."""

    def run(folder: Path, changes: dict[str, float]) -> Scores:
        return _ours(folder, sweep={name: [value] for name, value in changes.items()})

    def moves(folders: list[Path], changes: dict[str, float]) -> list[str]:
        pairs = [(run(folder, changes), whole[folder]) for folder in folders]
        ratios = (geometric_mean(a[by] / b[by] for a, b in pairs) for by in ("ndcg", "disliked"))
        return [f"{ratio - 1:+.1%}" for ratio in ratios]

    at_random = [_split(name, SEEDS[0]) for name in DATASETS]
    by_time = [_split(name, 0, "--future", CUTS[0]) for name in TIMED]
    whole = {folder: run(folder, {}) for folder in at_random + by_time}
    header("Without", "Random: nDCG", "Disliked share", "Future: nDCG", "Disliked share")
    for part, changes in WITHOUT.items():
        row(part, *moves(at_random, changes), *moves(by_time, changes))
