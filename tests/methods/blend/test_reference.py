"""`blend` equals its plain reference, and stops doing so if any one of its constants is halved."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from grouprec_graph import InputError
from grouprec_graph.core.options import Options
from grouprec_graph.methods.blend.settings import DEFAULTS
from grouprec_graph.methods.blend.trend import trend_of
from grouprec_graph.methods.blend.votes import favorites
from grouprec_graph.ranking.question import Question
from grouprec_graph.ranking.request import Request
from grouprec_graph.store.memory import MemoryGraph
from tests.methods.blend.worlds import world

WORLDS = {
    "large": {"users": 700, "items": 700, "each": 40, "like_minded": 0.3},
    "small": {"users": 60, "items": 200, "seed": 1, "each": 12, "like_minded": 1},
    "idle trust": {"users": 300, "items": 120, "seed": 8},
    "untimed": {"users": 300, "items": 700, "seed": 3},
}
GROUPS = [0, 1], [0, 2, 3], [0, 20], [0], list(range(3, 11))


class Case:
    def __init__(self, data, groups, neighbors=None, novelty=0.2):
        self.data, self.graph, self.plain = data, MemoryGraph.of(data.tables()), data.reference()
        self.options = {"neighbors": neighbors, "novelty": novelty, "allow_seen": 9}
        self.expected = [(one, self.plain.group(one, neighbors or 250, novelty)) for one in groups]

    def differences(self, **tuning):
        """The names of the tables in which the product differs from the reference."""
        options, every = Options(**self.options, tuning=tuning), np.arange(len(self.data.items))
        for group, wanted in self.expected:
            members = [self.data.users[at] for at in group]
            question = Question(self.graph, Request(members, options))
            scored = question.score(self.graph.items(every))
            got = {"p": scored.opinion.predictions, "rating": scored.rating, "score": scored.score}
            got |= {"relevance": scored.relevance, "enjoyed": scored.enjoyed}
            yield from (
                name for name in got if not np.allclose(got[name], wanted[name], 1e-7, 1e-14)
            )
            yield from ["basis"] * (scored.bases != wanted["basis"].tolist())
            if len(every) >= 100:
                size = tuning.get("shortlist", DEFAULTS.shortlist)
                keys = favorites(question.context, every[self.plain.rated[group].any(0)], int(size))
                shortlist = self.plain.shortlist(group, wanted["early"])
                yield from ["shortlist"] * (sorted(keys) != every[shortlist].tolist())


@cache
def case(name):
    data = world(**WORLDS[name])
    return Case(data.untimed() if name == "untimed" else data, GROUPS)


@pytest.mark.parametrize("name", WORLDS)
def test_it_equals_the_reference(name):
    assert list(case(name).differences()) == []


@examples(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([1, 3, None]), st.booleans())
def test_it_equals_the_reference_on_tiny_data(seed, neighbors, timed):
    rng = np.random.default_rng(seed)
    data = world(int(rng.integers(6, 40)), int(rng.integers(4, 30)), seed, each=4)
    group = sorted(rng.choice(6, rng.integers(1, 5), replace=False).tolist())
    assert list(Case(data if timed else data.untimed(), [group], neighbors).differences()) == []


@pytest.mark.parametrize("name", [name for name in DEFAULTS._fields if name != "largest_batch"])
def test_halving_a_setting_is_noticed(name):
    halved = {name: getattr(DEFAULTS, name) / 2}
    assert any(next(case(one).differences(**halved), None) for one in WORLDS)


def test_the_trend_reads_at_most_4000_people():
    class Huge(MemoryGraph):
        def latest(self, count):
            asked.append(count)
            return super().latest(count)

    asked, graph = [], Huge.of(world(10, 10).tables())
    graph.summary = graph.summary.__replace__(users=10**6)
    assert (trend_of(graph, DEFAULTS).pace, asked) == (0, [4000])


@pytest.mark.parametrize(
    ("tuning", "message"),
    [
        ({"penalti": 3}, 'Did you mean "penalty"'),
        ({"neighbors": -1}, "is a count"),
        ({"penalty": float("inf")}, "finite"),
    ],
)
def test_a_bad_setting_is_an_error(tuning, message):
    with pytest.raises(InputError, match=message):
        world(10, 10).recommender().recommend(["u0003"], tuning=tuning)
