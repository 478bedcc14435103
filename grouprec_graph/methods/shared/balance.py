"""Disagreement, and the λ that it gives trusted outsiders (Fang et al., 2018; reconstructed).

Rows are members and columns are items. NaN marks a member with no prediction.
"""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, ratio
from grouprec_graph.core.compiling import compiled, inner


@inner
def _between(predictions: Floats, column: int, above: float, up_to: float) -> tuple[float, int]:
    """The mean and the number of one item's predictions in a range."""
    total, count = 0.0, 0
    for row in range(len(predictions)):
        if above < predictions[row, column] <= up_to:
            total, count = total + predictions[row, column], count + 1
    return total / max(count, 1), count


@compiled
def disagreement(predictions: Floats) -> Floats:
    """The sample variance of the predictions, or 0 with fewer than two.

    >>> disagreement(np.array([[1.0, 0.0], [5.0, 5.0]]))
    array([ 8. , 12.5])
    """
    variance = np.zeros(predictions.shape[1])
    for column in range(len(variance)):
        mean, count = _between(predictions, column, -np.inf, np.inf)
        for row in range(len(predictions)):
            if count > 1 and predictions[row, column] == predictions[row, column]:
                variance[column] += (predictions[row, column] - mean) ** 2 / (count - 1)
    return variance


def lambda_via_disagreement(predictions: Floats) -> Floats:
    """LVD: the share of members whose squared distance from the mean exceeds the disagreement.

    >>> lambda_via_disagreement(np.array([[1.0], [2.0], [5.0]])).round(2)
    array([0.33])
    """
    count = np.isfinite(predictions).sum(axis=0)
    apart = (predictions - ratio(np.nansum(predictions, axis=0), count)) ** 2
    return ratio((apart > disagreement(predictions) + TOLERANCE).sum(axis=0), count, 0)


@compiled
def lambda_via_two_parties(predictions: Floats, standard: Floats, span: float) -> Floats:
    """LVTP: the gap between the members above a standard value and the rest, over span + 1.

    >>> lambda_via_two_parties(np.array([[1.0, 4.0], [5.0, 5.0]]), np.array([3.0, 3.0]), 4.0)
    array([0.8, 0. ])
    """
    gap = np.zeros(predictions.shape[1])
    for column in range(len(gap)):
        high, pleased = _between(predictions, column, standard[column] + TOLERANCE, np.inf)
        low, others = _between(predictions, column, -np.inf, standard[column] + TOLERANCE)
        if pleased and others:
            gap[column] = (high - low) / (span + 1)
    return gap
