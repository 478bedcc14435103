"""Data with a planted answer: two camps, each of which rates mostly its own half of the items."""

import numpy as np
import pandas as pd

from grouprec_graph.readers import read_frames


def frames(users=60, items=40, each=12, seed=0):
    random, rows = np.random.default_rng(seed), []
    for user in range(users):
        own = np.arange(items) % 2 == user % 2
        odds = np.where(own, 6, 1)
        for item in random.choice(items, each, replace=False, p=odds / odds.sum()):
            stars = random.choice([4, 5] if own[item] else [1, 2])
            review = f"{'great fun' if stars > 3 else 'dull waste'} take {random.integers(99)}"
            when = 1_500_000_000 + random.integers(10**6)
            rows.append((f"u{user}", f"i{item}", stars, when, review))
    ratings = pd.DataFrame(rows, columns=["user", "item", "rating", "time", "review"])
    trust = [(f"u{user}", f"u{(user + 2) % users}") for user in range(users // 3)]
    groups = [(f"g{user // 3}", f"u{user}") for user in range(12)]
    return (
        ratings,
        pd.DataFrame(trust, columns=["truster", "trustee"]),
        pd.DataFrame(groups, columns=["group", "user"]),
    )


def full(**shape):
    ratings, trust, groups = frames(**shape)
    return read_frames(ratings, trust, None, groups)


def only(*columns, **shape):
    return read_frames(frames(**shape)[0][["user", "item", *columns]])


def camp(tables, user):
    return int(tables.users[user][1:]) % 2
