"""Tells a scale from the ratings, and refuses numbers that are likely not to be ratings.

Each refusal is a guess from the numbers alone, so giving the scale overrules it.
"""

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import Scale

Values = NDArray[np.float64]

WIDEST = 100  # no usual rating scale goes higher
_TEN_YEARS = 10 * 365 * 86_400  # seconds
COUNTS = "If they are, use `counts=True`. If they are ratings, give their scale with `scale=`."


def scale_of(name: str, values: Values) -> Scale:
    """From the lowest rating to the highest. `name` is the table's, for an error."""
    levels, counts = np.unique(values, return_counts=True)
    scale = Scale(levels[0], levels[-1])
    if scale.low > _TEN_YEARS:
        raise InputError(
            f"{name}: the ratings run from {scale} and look like times. "
            "Name the columns with `columns=`, or confirm them with `scale=`."
        )
    if scale.likes_only:
        if scale.low <= 0:
            raise InputError(
                f"{name}: every rating is {scale.low:g}, so the scale cannot be told. "
                "Give it with `scale=`."
            )
        return scale
    problem = _slips(levels, counts) or _code(levels, counts)
    if problem := problem or _counts(levels, counts) or _zeros(levels, counts):
        raise InputError(f"{name}: {problem}")
    return scale


def _unrated(level: float, count: int, others: Values) -> str:
    return (
        f"{count:,} of the ratings {'is' if count == 1 else 'are'} {level:g}, and the others run "
        f'from {others[0]:g} to {others[-1]:g}. If {level:g} means "not rated", use '
        f"`unrated={level:g}`. If it is a rating, give the whole scale with `scale=`."
    )


def _slips(levels: Values, counts: NDArray[np.intp]) -> str | None:
    """A few ratings far from all others, such as a 45 typed for 4.5."""
    far = abs(levels) > 10
    count, total, others = counts[far].sum(), counts.sum(), levels[~far]
    if total < 20 or not 0 < count <= max(3, int(total) // 100):
        return None
    if not 0 < 4 * float(others[-1]) < abs(levels[far]).min():
        return None
    farthest, low, high = max(levels[far], key=abs), others[0], others[-1]
    return (
        f"{'one rating is' if count == 1 else f'{count} ratings are as far out as'} {farthest:g}, "
        f"and the others run from {low:g} to {high:g}. For a slip, `scale=({low:g}, {high:g})` "
        f'finds the line. If it means "not rated", use `unrated={farthest:g}`. '
        "Otherwise give the whole scale with `scale=`, or use `counts=True` for counts."
    )


def _code(levels: Values, counts: NDArray[np.intp]) -> str | None:
    """A lone −1 below a scale, or a run of nines far outside it."""
    if len(levels) < 3:
        return None
    if levels[0] == -1 and levels[1] >= 0 and levels[-1] > 2:
        return _unrated(-1, counts[0], levels[1:])
    for at, others in ((0, levels[1:]), (-1, levels[:-1])):
        is_nines = set(f"{abs(levels[at]):g}") == {"9"}
        # A 9 or two above 1 to 5 may well be the top of a few ratings out of ten.
        is_far = abs(levels[at]) >= 1.8 * abs(others).max() and (levels[at] != 9 or counts[at] > 2)
        if is_nines and is_far:
            return _unrated(levels[at], counts[at], others)
    return None


def _counts(levels: Values, counts: NDArray[np.intp]) -> str | None:
    """Most ratings are in the upper part of their scale. Most counts are near the bottom."""
    high, held = levels[-1], counts[levels > 0].cumsum()
    if levels[0] < 0 or high <= 5:
        return None
    median = levels[levels > 0][held.searchsorted(held[-1] / 2)]
    if high <= WIDEST and (held[-1] < 10 or median > high / 4):
        return None
    return (
        f"the ratings run from {levels[0]:g} to {high:g}, with a median of {median:g}, so they "
        f"look like counts of plays, hours or purchases. {COUNTS}"
    )


def _zeros(levels: Values, counts: NDArray[np.intp]) -> str | None:
    """True zeros are few, or about as many as the ratings in the lowest fifth of the scale."""
    if levels[0] != 0 or levels[-1] <= 3:
        return None
    lowest = int(counts[(levels > 0) & (levels <= max(1.0, float(levels[-1]) / 5))].sum())
    is_many = counts[0] >= max(4, int(counts.sum()) / 20, 2 * lowest)
    return _unrated(0, counts[0], levels[1:]) if is_many else None
