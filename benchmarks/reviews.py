"""How well, how fast and in how much memory ratings are inferred from review text."""

import resource
import sys
import time

import numpy as np

from benchmarks.common import SHARED
from grouprec_graph.core.tables import Ratings, Tables
from grouprec_graph.readers import read_amazon
from grouprec_graph.reviews import Dictionary, learn_and_infer

SOURCE = "data/amazon-2014/reviews_Musical_Instruments_5.json.gz"
REVIEWS = 280_000


def repeated(tables: Tables, size: int) -> Tables:
    """The reviews again and again under new users, each with a last word that makes it unique."""
    real = tables.ratings
    copy, row = np.divmod(np.arange(size), len(real))
    user = (copy * len(tables.users) + real.user[row]).astype(np.int32)
    users = [f"{n:04}-{name}" for n in range(copy[-1] + 1) for name in tables.users]
    texts = [f"{(real.review or [])[at]} copy{n}" for n, at in enumerate(row.tolist())]
    ratings = Ratings(user, real.item[row], real.value[row], review=list(texts))
    return Tables(users, tables.items, ratings, tables.scale)


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main() -> None:
    tables = read_amazon(SHARED / SOURCE)
    start = time.perf_counter()
    dictionary, inferred = learn_and_infer(tables)
    seconds = time.perf_counter() - start
    assert dictionary is not None
    known = ~np.isnan(inferred)
    stars = tables.ratings.value[known]
    print(f"Musical Instruments: {known.sum():,} of {len(known):,} inferred in {seconds:.1f} s")
    print(f"  out-of-fold correlation with stars: {np.corrcoef(inferred[known], stars)[0, 1]:.3f}")
    error = np.sqrt(np.mean((inferred[known] - stars) ** 2))
    print(f"  RMSE: {error:.3f} (always the mean: {stars.std():.3f})")

    stored = dictionary.to_bytes()
    start = time.perf_counter()
    Dictionary.from_bytes(stored).infer("Broke after a week. Not worth the money.")
    milliseconds = 1000 * (time.perf_counter() - start)
    print(f"  dictionary: {len(stored) / 1e6:.2f} MB; read and used once in {milliseconds:.0f} ms")

    large = repeated(tables, REVIEWS)
    start = time.perf_counter()
    learn_and_infer(large)
    print(f"{REVIEWS:,} reviews: learned and inferred in {time.perf_counter() - start:.1f} s")
    print(f"  peak memory of the process: {peak_megabytes():,.0f} MB")
