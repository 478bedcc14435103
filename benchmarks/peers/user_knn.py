"""LensKit's user-kNN (k = 50), through its scorer alone: a top 10 for each group on stdin."""

import json
import sys
import time

import numpy as np
import pandas as pd
from lenskit.data import ItemList, from_interactions_df
from lenskit.knn import UserKNNScorer

frame = pd.read_csv(sys.argv[1], dtype={"user": str, "item": str})
data = from_interactions_df(frame.rename(columns={"user": "user_id", "item": "item_id"}))
scorer = UserKNNScorer(max_nbrs=50)
scorer.train(data)
catalog, times = ItemList.from_vocabulary(data.items), []
for group in json.load(sys.stdin):
    start = time.perf_counter()
    scores = sum(np.nan_to_num(scorer(user, catalog).scores()) for user in group)
    np.argpartition(-scores, 10)[:10]
    times.append(time.perf_counter() - start)
print(json.dumps(times))
