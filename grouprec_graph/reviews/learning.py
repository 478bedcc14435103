"""Learning a dictionary from a dataset's own stars."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.tables import Tables
from grouprec_graph.reviews.dictionary import Dictionary
from grouprec_graph.reviews.features import Features, Vocabulary

FOLDS = 5
FEWEST_REVIEWS = 20  # for a fold to learn from
PENALTY = 1.0
STEPS = 20


def learn(tables: Tables, progress: Progress = SILENT) -> Dictionary | None:
    """The dictionary of these reviews, or None where there is no text."""
    return learn_and_infer(tables, progress)[0]


def learn_and_infer(
    tables: Tables, progress: Progress = SILENT
) -> tuple[Dictionary | None, NDArray[np.float64]]:
    """`learn`, and what `infer_all` would give, without reading the text a second time."""
    inferred = np.full(len(tables.ratings), np.nan)
    reviews, values = tables.ratings.review or [], tables.ratings.value.tolist()
    # A fixed order makes the sample and every rounding error independent of ids and row order.
    ordered = sorted((text, values[row], row) for row, text in enumerate(reviews) if text)
    if not ordered:
        return None, inferred
    texts, stars, rows = zip(*ordered, strict=True)

    batches = []
    with progress.task("Reading reviews", len(texts)) as advance:
        vocabulary = Vocabulary.choose(texts)
        for batch in vocabulary.batches(texts):
            batches.append(batch)
            advance(len(batch))

    share = (np.array(stars) - tables.scale.low) / tables.scale.span
    teaches = np.concatenate([_teaches(batch) for batch in batches])
    teaches &= teaches.sum(axis=0) >= FEWEST_REVIEWS
    baselines = np.array([share[own].mean() if own.any() else np.nan for own in teaches.T])
    targets = np.where(teaches, share[:, None] - baselines, 0).astype(np.float32)
    with progress.task("Learning from reviews", STEPS) as advance:
        strengths = _ridge(batches, len(vocabulary.terms), targets, teaches, advance)

    dictionary = Dictionary(tables.scale, vocabulary, baselines.astype(np.float32), strengths)
    inferred[list(rows)] = dictionary.ratings(batches)
    return dictionary, inferred


def _teaches(batch: Features) -> NDArray[np.bool_]:
    """Reviews × folds: a review with a known term teaches every fold but its own."""
    other: NDArray[np.bool_] = batch.fold(FOLDS)[:, None] != np.arange(FOLDS)
    return other & (np.diff(batch.start) > 0)[:, None]


def _ridge(
    batches: list[Features],
    terms: int,
    targets: NDArray[np.float32],
    teaches: NDArray[np.bool_],
    advance: Callable[[int], None],
) -> NDArray[np.float32]:
    """For each fold, the w of (XᵀX + PENALTY·I) w = Xᵀy, where X holds the rows that teach it.

    Conjugate gradients, with the folds side by side as columns that never mix. One pass over the
    features serves all folds, and the features are never copied, as a library's solver would.
    """
    from scipy.sparse import csr_array

    blocks = [csr_array((b.value, b.term, b.start), shape=(len(b), terms)) for b in batches]
    cuts = np.cumsum([len(batch) for batch in batches])[:-1]
    solution = np.zeros((terms, FOLDS))
    residual = solution.copy()
    for block, target in zip(blocks, np.split(targets, cuts), strict=True):
        residual += block.T @ target
    direction, error = residual.copy(), (residual**2).sum(axis=0)
    for _ in range(STEPS):
        image, single = PENALTY * direction, direction.astype(np.float32)
        for block, mask in zip(blocks, np.split(teaches, cuts), strict=True):
            image += block.T @ (block @ single * mask)
        step = _ratio(error, (direction * image).sum(axis=0))
        solution += step * direction
        residual -= step * image
        previous, error = error, (residual**2).sum(axis=0)
        direction = residual + _ratio(error, previous) * direction
        advance(1)
    return np.ascontiguousarray(solution.T, np.float32)


def _ratio(above: NDArray[np.float64], below: NDArray[np.float64]) -> NDArray[np.float64]:
    """above / below, or 0 for a fold that is already solved."""
    return above / np.where(below > 0, below, np.inf)
