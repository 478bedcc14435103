"""implicit's ALS, and EASE: training time, and the median top 10 for the groups on stdin."""

import json
import sys
import time

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.sparse
from implicit.als import AlternatingLeastSquares

frame = pd.read_csv(sys.argv[1], dtype={"user": str, "item": str})
(user, users), (item, _) = pd.factorize(frame.user), pd.factorize(frame.item)
seen = scipy.sparse.csr_matrix((np.ones(len(frame), np.float32), (user, item)))
groups = [users.get_indexer(group) for group in json.load(sys.stdin)]


def als():
    model = AlternatingLeastSquares(factors=64, random_state=0)
    model.fit(seen, show_progress=False)
    return lambda rows: model.item_factors @ model.user_factors[rows].sum(axis=0)


def ease():
    weights = (seen.T @ seen).toarray()
    weights.flat[:: len(weights) + 1] += 250
    weights = np.ascontiguousarray(scipy.linalg.inv(weights, overwrite_a=True))
    weights /= -weights.diagonal().copy()
    return lambda rows: weights[seen[rows].indices].sum(axis=0)


report = {}
for name, train in (("implicit ALS", als), ("EASE", ease)):
    start = time.perf_counter()
    score, times = train(), []
    trained = time.perf_counter() - start
    for rows in groups:
        start = time.perf_counter()
        np.argpartition(-score(rows), 10)[:10]
        times.append(time.perf_counter() - start)
    report[name] = trained, 1000 * float(np.median(times))
print(json.dumps(report))
