"""Disagreement, and the λ that it gives trusted outsiders (Fang et al., 2018; reconstructed).

Rows are members and columns are items. NaN marks a member with no prediction.
"""

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Flags, Floats, ratio


def _mean(predictions: Floats, among: Flags) -> Floats:
    return ratio(np.where(among, predictions, 0).sum(axis=0), among.sum(axis=0))


def _squared_deviations(predictions: Floats) -> Floats:
    exists = predictions == predictions
    return np.where(exists, predictions - _mean(predictions, exists), 0) ** 2


def disagreement(predictions: Floats) -> Floats:
    """The sample variance of the predictions, or 0 with fewer than two.

    >>> disagreement(np.array([[1.0, 0.0], [5.0, 5.0]]))
    array([ 8. , 12.5])
    """
    count = (predictions == predictions).sum(axis=0)
    spread: Floats = _squared_deviations(predictions).sum(axis=0) / np.maximum(count - 1, 1)
    return spread


def lambda_via_disagreement(predictions: Floats) -> Floats:
    """LVD: the share of members far from the group's mean.

    >>> lambda_via_disagreement(np.array([[1.0], [2.0], [5.0]])).round(2)
    array([0.33])
    """
    far = _squared_deviations(predictions) > disagreement(predictions) + TOLERANCE
    return ratio(far.sum(axis=0), (predictions == predictions).sum(axis=0), 0)


def lambda_via_two_parties(predictions: Floats, standard: Floats | float, span: float) -> Floats:
    """LVTP: the gap between the members above a standard value and the rest, over span + 1.

    >>> lambda_via_two_parties(np.array([[1.0, 4.0], [5.0, 5.0]]), 3.0, 4.0)
    array([0.8, 0. ])
    """
    bar = standard + TOLERANCE
    gap = _mean(predictions, predictions > bar) - _mean(predictions, predictions <= bar)
    return np.fmax(gap / (span + 1), 0)
