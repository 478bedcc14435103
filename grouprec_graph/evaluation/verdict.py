"""Which contender is best, in plain words."""

from collections.abc import Sequence

from grouprec_graph.core.arrays import PLACES
from grouprec_graph.evaluation.bootstrap import Sample, differences
from grouprec_graph.evaluation.experiment import Experiment, Rows
from grouprec_graph.evaluation.metrics import NDCG

ENOUGH = 10  # independent groups; with fewer, a bootstrap interval is too narrow to trust


def standings(sample: Sample, labels: Sequence[str]) -> dict[str, float]:
    """Each contender's nDCG, the highest first."""
    scores = {label: round(float(sample[label, NDCG][0]), PLACES) for label in labels}
    return dict(sorted(scores.items(), key=lambda entry: -entry[1]))


def gaps(sample: Sample, labels: Sequence[str], metrics: Sequence[str], base: str) -> Experiment:
    columns = {
        name: differences({label: sample[label, name] for label in labels}, base)
        for name in metrics
    }
    rows: Rows = {
        label: {name: column[label] for name, column in columns.items()}
        for label in standings(sample, labels)
        if label != base
    }
    note = "Paired: each resample of the groups judges both methods. Across 0 means noise."
    if (pairs := len(labels) * (len(labels) - 1) // 2) > 1:
        note += f" Each column's intervals are widened to hold for all {pairs:,} pairs at once."
    return Experiment(f"Each method minus {base}", "method", rows, note)


def verdict(sample: Sample, labels: Sequence[str]) -> tuple[str | None, str]:
    """The clear winner by nDCG if there is one, and the sentence."""
    scores = standings(sample, labels)
    leader, *others = scores
    top, lower = scores[leader], [score for score in scores.values() if score < scores[leader]]
    if not top:
        return None, "No list held a held-out item that a member likes, so no method is ahead."
    shown, second = _apart(top, lower[0] if lower else 0)
    if not others:
        return None, f"Only {leader} was judged (nDCG {shown}). Add a method to compare it with."
    if len(tied := [label for label in scores if scores[label] == top]) > 1:
        return None, f"{_and(tied)} tie (nDCG {shown})."
    leads = f"{leader} leads (nDCG {shown}), but"
    if sample.independent < ENOUGH:
        return None, f"{leads} with so few people the differences may be noise."
    behind = differences({label: sample[label, NDCG] for label in labels}, leader)
    if close := [label for label in others if not ((gap := behind[label]) and gap.sign < 0)]:
        return None, f"{leads} its lead over {_and(close)} is within noise."
    return leader, (
        f"{leader} is best: nDCG {shown} against {second} for {others[0]}, "
        "and the difference is more than noise."
    )


def _and(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _apart(high: float, low: float) -> tuple[str, str]:
    """Both, with digits enough to tell them apart.

    >>> _apart(0.5, 0.25), _apart(0.0004, 0)
    (('0.500', '0.250'), ('0.0004', '0.0000'))
    """
    texts = ((f"{high:.{digits}f}", f"{low:.{digits}f}") for digits in range(3, PLACES + 1))
    return next(pair for pair in texts if pair[0] != pair[1])
