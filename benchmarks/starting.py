"""How well a person gets started: the quiz, the matching of titles, and counts."""

import time
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.common import SHARED, database, header, row, seconds
from grouprec_graph import Recommender
from grouprec_graph.api.linking import Finder
from grouprec_graph.core.matching import Entry, names_in, year_in
from grouprec_graph.ranking.quiz import questions
from grouprec_graph.readers import read_files, read_frames, read_movielens
from grouprec_graph.readers.histories import Work
from grouprec_graph.store.memory import MemoryGraph

MOVIELENS, TWEETS = SHARED / "data/ml-latest-small", SHARED / "data/movietweetings"
DISCOUNT = 1 / np.log2(np.arange(2, 12))
FOLDS, QUESTIONS, HELD_OUT, LIKED = 3, 20, 0.4, 4


def _ratings() -> pd.DataFrame:
    names = ["user", "item", "rating", "time"]
    ids = {"user": str, "item": str}
    return pd.read_csv(MOVIELENS / "ratings.csv", header=0, names=names, dtype=ids)


def _ndcg(answer, wanted: set[str]) -> float:
    hits = [one.item in wanted for one in answer.items]
    return DISCOUNT[: len(hits)] @ hits / DISCOUNT[: len(wanted)].sum() if wanted else np.nan


def _gain(scores: list[float], baseline: list[float]) -> str:
    """The mean difference, with its 95% interval."""
    gaps = pd.Series(np.subtract(scores, baseline))
    return f"{gaps.mean():+.3f} ± {1.96 * gaps.sem():.3f}"


def quiz(seed: int = 1) -> None:
    """Each user in turn is a guest of a crowd that lacks them, and answers from their ratings.

    "Held out": they answer from 60% of their ratings, the list leaves all of those out, and it is
    judged on the rest. "All": they answer from all, and it is judged on what was not asked.
    """
    ratings, chance = _ratings(), np.random.default_rng(seed)
    films = pd.read_csv(MOVIELENS / "movies.csv", dtype=str)
    scores: dict[str, list[list[float]]] = defaultdict(list)
    for fold in range(FOLDS):
        is_new = ratings.user.astype(int) % FOLDS == fold
        crowd = Recommender.from_frames(ratings[~is_new], None, films)
        graph = MemoryGraph.of(read_frames(ratings[~is_new], None, films))
        popular = list(ratings[~is_new].item.value_counts().index[:QUESTIONS])
        at_once = [one.item for one in questions(graph, QUESTIONS, [], [])]
        for _, own in ratings[is_new].groupby("user"):
            given = dict(zip(own.item, own.rating, strict=True))
            known = {item for item in given if chance.random() >= HELD_OUT}
            liked = {item for item in given if given[item] >= LIKED}
            asked = {
                "The most rated": (popular, popular),
                "The quiz, all at once": (at_once, at_once),
                "The quiz, one by one": (_one_by_one(graph, known), _one_by_one(graph, set(given))),
            }
            for name, both in asked.items():
                some, every = (
                    {item: given[item] for item in items if item in pool}
                    for items, pool in zip(both, (known, given), strict=True)
                )
                held_out = crowd.recommend(guest_ratings={"guest": some}, exclude=sorted(known))
                whole = crowd.recommend(guest_ratings={"guest": every})
                scores[name].append(
                    [len(every), _ndcg(held_out, liked - known), _ndcg(whole, liked - set(every))]
                )
    header("Questions", "Answered", "nDCG@10, held out", "Gain", "nDCG@10, all", "Gain")
    baseline = np.array(scores["The most rated"]).T
    for name, rows in scores.items():
        ours, means = np.array(rows).T, np.nanmean(rows, axis=0).tolist()
        held_out, whole = ((means[at], _gain(ours[at], baseline[at])) for at in (1, 2))
        row(name, means[0], *held_out, *whole)


def _one_by_one(graph: MemoryGraph, knows: set[str]) -> list[str]:
    """The items that someone can rate, of those that the quiz asks as it does at a terminal."""
    known, skip = [], []
    for _ in range(QUESTIONS):
        [one] = questions(graph, 1, known, skip)
        (known if one.item in knows else skip).append(one.item)
    return known


def _tweeted() -> list[tuple[str, Work]]:
    """Each film's IMDb id, and its title and year as an export with no ids has them."""
    titles = read_files(None, items=TWEETS / "movies.dat").titles
    return [
        (f"imdb:{item}", Work((title.rpartition(" (")[0],), (year_in(title),)))
        for item, title in titles.items()
    ]


def matching() -> None:
    """IMDb's titles against MovieLens's catalog. The ids are hidden, and serve as the truth."""
    tables = read_movielens(MOVIELENS)
    truth = {links[0]: item for item, links in tables.links.items()}
    finder = Finder([Entry(*one) for one in tables.titles.items()])
    outcomes: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for link, work in _tweeted():
        found = [one.id for one in finder.find(work)]
        outcome = "none" if len(found) != 1 else "right" if found[0] == truth.get(link) else "wrong"
        outcomes[link in truth][outcome] += 1
    header("Films", "Count", "Right", "Wrong", "Unmatched")
    for has, counts in outcomes.items():
        shares = (f"{counts[one] / counts.total():.2%}" for one in ("right", "wrong", "none"))
        row("In the catalog" if has else "Not in it", f"{counts.total():,}", *shares)


def padded_titles(size: int) -> dict[str, str]:
    """MovieLens's catalog, padded with titles of its words."""
    tables, chance = read_movielens(MOVIELENS), np.random.default_rng(0)
    words = [word for title in tables.titles.values() for word in names_in(title)[0].split()]
    drawn = chance.integers(len(words), size=(size - len(tables.items), 3)).tolist()
    years = chance.choice([year_in(one) or 2000 for one in tables.titles.values()], len(drawn))
    return tables.titles | {
        f"x{at:05}": f"{' '.join(words[word] for word in three)} ({year})"
        for at, (three, year) in enumerate(zip(drawn, years.tolist(), strict=True))
    }


def importing(size: int = 90_000, count: int = 2_000) -> None:
    """A Letterboxd export into Neo4j."""
    tables, titles, chance = (
        read_movielens(MOVIELENS),
        padded_titles(size),
        np.random.default_rng(0),
    )
    database().load(replace(tables, items=sorted(titles), titles=titles), "bench-import")
    works = _tweeted()
    rows = [
        (works[at][1].titles[0], works[at][1].years[0]) for at in chance.permutation(len(works))
    ]
    export = pd.DataFrame(rows[:count], columns=["Name", "Year"])
    data = export.assign(**{"Letterboxd URI": "", "Rating": 4}).to_csv(index=False).encode()
    club, start = database().open("bench-import"), time.process_time()
    wall = seconds(lambda: club.import_history("letterboxd", data, "ana", new=True))
    header("Films", "Catalog", "Seconds", "Our CPU seconds")
    row(f"{count:,}", f"{size:,}", wall, time.process_time() - start)


def counts(seed: int = 1) -> None:
    """Play counts made up from MovieLens's stars: the user's appetite × e^(0.6 · stars) × noise.

    A list is judged on the held-out items that the user played more than their median.
    """
    plays, chance = _ratings(), np.random.default_rng(seed)
    appetite = {user: chance.normal() for user in plays.user.unique()}
    logs = plays.user.map(appetite) + 0.6 * plays.rating + chance.normal(size=len(plays))
    plays = plays[["user", "item"]].assign(rating=np.ceil(np.exp(logs)))
    is_test = chance.random(len(plays)) < 0.2
    is_liked = plays.rating > plays.groupby("user").rating.transform("median")
    train, wanted = plays[~is_test], plays[is_test & is_liked].groupby("user").item.agg(set)
    readings = {
        "As likes": read_frames(train[["user", "item"]]),
        "As stars": read_frames(train, scale=(1, train.rating.max())),
        "With --counts": read_frames(train, counts=True),
    }
    header("Counts read", "nDCG@10", "Against likes")
    baseline = None
    for name, tables in readings.items():
        recommender = Recommender.from_tables(tables)
        scores = [_ndcg(recommender.recommend([user]), items) for user, items in wanted.items()]
        baseline = baseline or scores
        row(name, float(np.mean(scores)), _gain(scores, baseline))
