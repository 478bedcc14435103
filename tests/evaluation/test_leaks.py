"""Whatever the held-out values are, the groups and every answer stay the same."""

import numpy as np
import pytest

from grouprec_graph.core.registry import METHODS
from grouprec_graph.evaluation import EvaluationOptions, evaluate, reproduce, splits, trials
from grouprec_graph.readers import read_frames
from tests.evaluation import planted

RATINGS, TRUST, _ = planted.frames()
TABLES = read_frames(RATINGS, TRUST)


def altered(split, held=True):
    """The dataset read anew, with other stars and reviews, which also widen its scale."""
    kept = split.train.ratings
    pairs = {(TABLES.users[u], TABLES.items[i]) for u, i in zip(kept.user, kept.item, strict=True)}
    rows = (
        np.array([pair in pairs for pair in zip(RATINGS.user, RATINGS.item, strict=True)]) != held
    )
    ratings = RATINGS.copy()
    ratings.loc[rows, "rating"] = np.random.default_rng(1).integers(0, 10, rows.sum())
    ratings.loc[rows, "review"] = "great dull surprise"
    return read_frames(ratings, TRUST)


@pytest.fixture
def answers(monkeypatch):
    """Runs an experiment and returns the groups that it asked about, each with its answers."""
    real = trials.run

    def of(experiment, tables):
        seen = []

        def recording(ask, split, groups, *rest):
            for group, (answer, truth) in zip(groups, real(ask, split, groups, *rest), strict=True):
                seen.append((group, tuple(answer)))
                yield answer, truth

        monkeypatch.setattr(trials, "run", recording)
        experiment(tables)
        assert seen
        return seen

    return of


def comparison(**options):
    given = EvaluationOptions(methods=list(METHODS), count=6, workers=1, **options)
    return lambda tables: evaluate(tables, given)


def paper(name):
    return lambda tables: reproduce(name, tables, count=2, workers=1)


@pytest.mark.parametrize(
    ("experiment", "split"),
    [
        (comparison(group_kind="similar"), splits.at_random(TABLES, 0.2, 0)),
        (comparison(group_kind="divergent", split="time"), splits.by_time(TABLES, 0.8)),
        (comparison(group_kind="trust", balance="lvtp-median"), splits.at_random(TABLES, 0.2, 0)),
        (paper("ngr"), splits.at_random(TABLES, 0.35, 0)),
        (paper("gritrust"), splits.at_random(TABLES, 0.2, 0)),
    ],
    ids=["similar", "time", "trust", "ngr", "gritrust"],
)
def test_held_out_values_change_no_answer(answers, experiment, split):
    before, changed = answers(experiment, TABLES), altered(split)
    assert changed.scale != TABLES.scale
    np.testing.assert_equal(answers(experiment, changed), before)
    with pytest.raises(AssertionError):
        np.testing.assert_equal(answers(experiment, altered(split, held=False)), before)
