"""After any sequence of writes, the answers are those of a fresh load of the same data."""

from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from grouprec_graph import ConflictError, NotFoundError
from grouprec_graph.core.registry import METHODS
from tests.store.checks import assert_figures_match_edges, assert_same, outcome, stored
from tests.store.fixtures import fresh_names
from tests.store.plain import TAGS, Plain, generated, odd_ids
from tests.store.questions import every_answer

users, items = st.sampled_from(odd_ids("u", 8)), st.sampled_from(odd_ids("i", 8))
groups, members = st.sampled_from(["friday", "😀", "new"]), st.sets(users, min_size=1, max_size=3)
values, weights = st.sampled_from([1, 2.5, 3, 3.3, 5]), st.sampled_from([0.1, 0.5, 1])
pairs, edges = st.tuples(users, items), st.lists(users, min_size=2, max_size=2, unique=True)
tags = st.lists(st.sampled_from(TAGS), min_size=1, max_size=2, unique=True).map(tuple)
titles, picks = st.sampled_from(["Café Noir", "Up (2009)"]), st.integers(0, 99)
methods = st.sampled_from([name for name, entry in METHODS.items() if not entry.needs_text])


@st.composite
def additions(draw):
    ratings = draw(st.dictionaries(pairs, values, max_size=6))
    return Plain(
        ratings=ratings,
        times={pair: draw(st.integers(0, 3)) for pair in ratings if draw(st.booleans())},
        trust=draw(st.dictionaries(edges.map(tuple), weights, max_size=2)),
        titles=draw(st.dictionaries(items, titles, max_size=1)),
        tags=draw(st.dictionaries(items, tags, max_size=1)),
        groups=draw(st.dictionaries(groups, members, max_size=1)),
    )


def pick(at, among):
    return sorted(among)[at % len(among)]


class Writes(RuleBasedStateMachine):
    def __init__(self, database, cypher):
        super().__init__()
        self.database, self.cypher, self.cleanup = database, cypher, ExitStack()
        self.name = self.cleanup.enter_context(fresh_names(database))()
        self.steps, self.forgotten = 0, set()

    def teardown(self):
        self.cleanup.close()

    @initialize(empty=st.booleans(), method=methods, lag=st.sampled_from([1, 4]))
    def start(self, empty, method, lag):
        self.data, self.method, self.lag = Plain() if empty else generated(6, 6, 3), method, lag
        if empty:
            self.database.create(self.name, (1, 5))
        else:
            self.database.load(self.data.tables(), self.name)
        self.live = self.database.open(self.name)
        self.replica = self.database.open(self.name, in_memory=True)

    def possible(self, condition, write, *arguments, error=NotFoundError):
        """The write must succeed if the condition holds, and be refused if not."""
        if condition:
            return write(*arguments)
        with pytest.raises(error):
            write(*arguments)
        return None

    @rule(pair=pairs, value=values, new=st.booleans())
    def rate(self, pair, value, new):
        if new and pair[0] not in self.data.users and pair[1] not in self.data.items:
            self.add_item(pair[1], None, (), False)  # one write does not create both
        known = pair[0] in self.data.users and pair[1] in self.data.items
        if self.possible(new or known, lambda: self.live.rate(*pair, value, new=new)):
            self.data.times.pop(pair, None)  # a write is newer than any rating
            self.data.append(Plain(ratings={pair: value}))
            self.data.times[pair] = stored(self.live).times[pair]

    @rule(at=picks, pair=pairs)
    def unrate(self, at, pair):
        pair = pick(at, [pair, *self.data.ratings])
        if self.possible(pair in self.data.ratings, self.live.unrate, *pair):
            self.data.unrate([pair])

    @rule(edge=edges, weight=weights)
    def trust(self, edge, weight):
        self.live.trust(*edge, weight, new=True)
        self.data.append(Plain(trust={tuple(edge): weight}))

    @rule(at=picks, edge=edges)
    def untrust(self, at, edge):
        edge = pick(at, [tuple(edge), *self.data.trust])
        if self.possible(edge in self.data.trust, self.live.untrust, *edge):
            del self.data.trust[edge]

    @rule(user=users)
    def forget(self, user):
        if self.possible(user in self.data.users, self.live.forget, user):
            self.data.forget(user)
            self.forgotten.add(user)

    @rule(item=items, title=st.none() | titles, tags=st.just(()) | tags, replace=st.booleans())
    def add_item(self, item, title, tags, replace):
        def write():
            return self.live.add_item(item, title, tags, replace=replace)

        if self.possible(replace or item not in self.data.items, write, error=ConflictError):
            described = {
                "titles": {item: title} if title else {},
                "tags": {item: tags} if tags else {},
            }
            self.data.append(Plain(items={item}, **described))

    @rule(item=items)
    def remove_item(self, item):
        if self.possible(item in self.data.items, self.live.remove_item, item):
            self.data.remove_item(item)

    @rule(more=additions())
    def append(self, more):
        self.live.append(more.tables())
        for user in more.users & self.forgotten - self.data.users:
            more.forget(user)
        self.data.append(more)

    @rule(group=groups, who=members)
    def join(self, group, who):
        write = self.live.add_members if group in self.data.groups else self.live.create_group
        write(group, sorted(who), new=True)
        self.data.append(Plain(groups={group: who}))

    @rule(group=groups, user=users)
    def leave(self, group, user):
        member = user in self.data.groups.get(group, ())
        if self.possible(member, self.live.remove_members, group, [user]):
            self.data.groups[group] = self.data.groups[group] - {user}

    @rule(group=groups)
    def delete_group(self, group):
        if self.possible(group in self.data.groups, self.live.delete_group, group):
            del self.data.groups[group]

    @rule(high=st.sampled_from([5, 10]))
    def refresh(self, high):
        self.live.refresh(scale=(1, high))
        self.data.scale = (1, high)

    @invariant()
    def equals_a_fresh_load(self):
        """With a lag, the replica has several writes to take over at once."""
        assert stored(self.live) == self.data
        assert_figures_match_edges(self.cypher, self.name)
        self.steps += 1
        who, what = sorted(self.data.users)[::2], sorted(self.data.items)[::2]

        def answers(route):
            graph = route._read(lambda graph: every_answer(graph, who, what))
            return graph, outcome(lambda one: one.recommend(who, method=self.method), route)

        if self.steps % self.lag == 0:
            wanted = answers(self.data.in_memory())
            assert_same(answers(self.live), wanted, "stored")
            assert_same(answers(self.replica), wanted, "replica")


@pytest.mark.parametrize("examples", [5, pytest.param(40, marks=pytest.mark.slow)])
def test_any_sequence_of_writes(database, cypher, examples):
    chosen = settings(
        max_examples=examples,
        phases=[Phase.generate],
        stateful_step_count=16,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Writes(database, cypher), settings=chosen)
