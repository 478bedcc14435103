"""Which contender is best, in plain words."""

from grouprec_graph.evaluation.bootstrap import Sample, figure
from grouprec_graph.evaluation.experiment import Experiment, Rows
from grouprec_graph.evaluation.metrics import DISLIKED, LEAST, NDCG, RECALL

ENOUGH = 10  # independent groups; with fewer, a bootstrap interval is too narrow to trust


def verdict(sample: Sample, labels: list[str]) -> tuple[str | None, str, Experiment]:
    """The clear winner by nDCG if there is one, the sentence, and the differences behind it."""
    leader, *others = sorted(labels, key=lambda label: -sample[label, NDCG][0])
    rows: Rows = {
        label: {
            name: figure(sample[label, name] - sample[leader, name])
            for name in (NDCG, LEAST, RECALL, DISLIKED)
        }
        for label in others
    }
    note = "Paired: each resample of the groups judges both methods. Across 0 means noise."
    gaps = Experiment(f"Each method minus {leader}", "method", rows, note)
    score = f"nDCG {sample[leader, NDCG][0]:.3f}"
    if not others:
        return None, f"Only {leader} was judged ({score}). Add a method to compare it with.", gaps
    if sample.independent < ENOUGH:
        words = f"{leader} leads ({score}), but with so few people the differences may be noise."
        return None, words, gaps
    close = [label for label in others if not ((gap := rows[label][NDCG]) and gap.sign < 0)]
    if close:
        names = " and ".join(filter(None, [", ".join(close[:-1]), close[-1]]))
        words = f"{leader} leads ({score}), but its lead over {names} is within noise."
        return None, words, gaps
    second = f"{sample[others[0], NDCG][0]:.3f} for {others[0]}"
    words = f"{leader} is best: {score} against {second}, and the difference is more than noise."
    return leader, words, gaps
