"""The default's rating error for a group of one, in 5-fold validation. Seed 0 was tuned on."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from benchmarks.common import SHARED, header, row, tables
from grouprec_graph import Recommender
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers import read_movielens


def rmse(data: Tables, seed: int) -> float:
    """Every held-out rating counts, those of users and items that training never saw included."""
    fold, errors = np.random.default_rng(seed).permutation(len(data.ratings)) % 5, []
    for held in range(5):
        train, test = (
            data.ratings.take(np.flatnonzero(side)) for side in (fold != held, fold == held)
        )
        recommender = Recommender.from_tables(replace(data, ratings=train))
        for user, rows in groupby(range(len(test)), test.user.__getitem__):
            own = list(rows)
            answer = recommender.predict(
                [data.users[user]], [data.items[at] for at in test.item[own]]
            )
            errors += list(test.value[own] - np.array([one.rating for one in answer.items]))
    return float(np.sqrt(np.mean(np.square(errors))))


def main() -> None:
    seeds = (1, 2, 3)
    header("Data", *(f"RMSE, seed {seed}" for seed in seeds))
    tagged = read_movielens(SHARED / "data/ml-latest-small")
    for name, data in {
        "FilmTrust": tables("filmtrust"),
        "MovieLens, with its tags": tagged,
    }.items():
        row(name, *(f"{rmse(data, seed):.4f}" for seed in seeds))
