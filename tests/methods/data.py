"""Small datasets for the methods' tests, as plain dictionaries: ratings[user][item]."""

import random

import pandas as pd
from hypothesis import strategies as st

from grouprec_graph import Recommender


def build(ratings, trust=None, items=None, scale=(1, 5), shuffle=None):
    rows = [(user, item, value) for user, own in ratings.items() for item, value in own.items()]
    edges = [(truster, trustee, weight) for (truster, trustee), weight in (trust or {}).items()]
    if shuffle is not None:
        random.Random(shuffle).shuffle(rows)
        random.Random(shuffle).shuffle(edges)
    return Recommender.from_frames(
        pd.DataFrame(rows, columns=["user", "item", "rating"]),
        pd.DataFrame(edges, columns=["truster", "trustee", "weight"]) if edges else None,
        pd.DataFrame(items, columns=["item", "title", "tags"]) if items else None,
        pd.DataFrame({"group": "all", "user": list(ratings)}),  # so that newcomers exist
        scale=scale,
    )


@st.composite
def worlds(draw):
    """Ratings from 1 to 5 in half steps, trust, and a group that may hold a newcomer."""
    chance = random.Random(draw(st.integers(0, 10**6)))
    users = [f"u{at}" for at in range(draw(st.integers(4, 14)))]
    items = [f"i{at}" for at in range(draw(st.integers(3, 12)))]
    levels = chance.choice([(1, 5), (1, 2, 3, 4, 5), [at / 2 for at in range(2, 11)]])
    ratings = {
        user: {item: chance.choice(levels) for item in items if chance.random() < density}
        for user in users
        for density in [chance.choice([0, 0.3, 0.5, 0.8])]
    }
    ratings[users[-1]][items[0]] = 5
    pairs = [tuple(chance.sample(users, 2)) for _ in range(chance.randrange(3 * len(users)))]
    trust = {pair: chance.choice([0.2, 0.5, 1]) for pair in pairs}
    return ratings, trust, chance.sample(users, draw(st.integers(1, 4)))


def camps(seed=0, each=40, films=40, dislikes=2):
    """Two camps, "a" and "b". Each loves its own films and dislikes a few of the other's."""
    chance, ratings = random.Random(seed), {}
    for camp, other in ("ab", "ba"):
        for at in range(each):
            own = {
                f"{camp}-film{n}": chance.choice([4, 5, 5]) for n in chance.sample(range(films), 10)
            }
            others = chance.sample(range(films), dislikes)
            rest = {f"{other}-film{n}": chance.choice([1, 2]) for n in others}
            ratings[f"{camp}{at}"] = own | rest
    return ratings


def listed(answer):
    return [one.item for one in answer.items]


def catalog(ratings):
    return sorted({item for own in ratings.values() for item in own})
