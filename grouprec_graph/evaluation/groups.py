"""The groups to judge. They are drawn with the training ratings alone."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice

import numpy as np
from numpy.random import Generator

from grouprec_graph.core.arrays import Flags, Floats
from grouprec_graph.core.errors import InputError
from grouprec_graph.evaluation.splits import Group, Split
from grouprec_graph.methods.papers.similarity import FINE, Comparison, Panel

CANDIDATES = 50  # for a similar or divergent group: this many close people, and as many at random
ATTEMPTS = 10  # for each group wanted, since a draw can fail or repeat an earlier one

Draw = Callable[[Generator, int], Sequence[int]]  # up to that many users


def draw(split: Split, kind: str, sizes: Sequence[int], count: int, seed: int) -> list[Group]:
    """Up to `count` different groups, taking the sizes in turn. Small data gives fewer."""
    random = np.random.default_rng([seed, *sizes])
    one = _drawer(split, kind)
    possible = [size for size in sizes if size <= len(split.pool)]
    found: dict[Group, None] = {}
    for size in islice(cycle(possible), count):
        for _ in range(ATTEMPTS):
            group = tuple(sorted(map(int, one(random, size))))
            if len(group) == size and group not in found:
                found[group] = None
                break
    if not found:
        linked = " and are linked by trust" if kind == "trust" else ""
        raise InputError(
            f"No group of {min(sizes):,} can be formed: too few users have both training and "
            f"held-out ratings{linked}. Try a smaller size, or more data."
        )
    return list(found)


def _drawer(split: Split, kind: str) -> Draw:
    if kind == "random":
        return lambda random, size: random.choice(split.pool, size, replace=False).tolist()
    if kind == "trust":
        ties = _ties(split)
        return partial(_linked, ties, sorted(ties))
    eligible = np.zeros(len(split.train.users), np.bool_)
    eligible[split.pool] = True
    return partial(_by_taste, split, eligible, 1 if kind == "similar" else -1)


def own(split: Split, count: int, seed: int) -> dict[str, Group]:
    """Up to `count` of the dataset's groups in which someone holds ratings out, by name."""
    if not split.train.groups:
        raise InputError("This data has no groups. Give `groups=FILE`, or save some groups first.")
    position = {user: at for at, user in enumerate(split.train.users)}
    groups = [
        (name, group)
        for name, members in sorted(split.train.groups.items())
        if split.holds_out[list(group := tuple(sorted(position[one] for one in members)))].any()
    ]
    if not groups:
        raise InputError("No member of your groups has enough ratings to hold any out.")
    chosen = np.random.default_rng([seed]).permutation(len(groups))[:count]
    return dict(groups[at] for at in np.sort(chosen))


def of_newcomers(split: Split, companions: int, count: int, seed: int) -> list[Group]:
    """Up to `count` newcomers, each with that many established users, who hold nothing out."""
    random, established = np.random.default_rng([seed, companions]), np.flatnonzero(split.trained)
    if companions > len(established):
        raise InputError(f"Only {len(established):,} users can be companions. Ask for fewer.")
    return [
        tuple(sorted([user, *random.choice(established, companions, replace=False).tolist()]))
        for user in random.permutation(np.flatnonzero(split.holds_out))[:count].tolist()
    ]


def _ties(split: Split) -> dict[int, set[int]]:
    """Who in the pool trusts or is trusted by whom."""
    trust = split.train.trust
    ends = np.array([trust.truster, trust.trustee])[:, trust.weight > 0]
    if not ends.size:
        raise InputError("Groups linked by trust need a trust table, and this data has none.")
    ties: dict[int, set[int]] = {}
    for one, other in ends[:, np.isin(ends, split.pool).all(axis=0)].T.tolist():
        ties.setdefault(one, set()).add(other)
        ties.setdefault(other, set()).add(one)
    return ties


def _linked(
    ties: dict[int, set[int]], starts: list[int], random: Generator, size: int
) -> list[int]:
    """Each further member is tied to an earlier one."""
    members, choices, reached = list[int](), starts, set[int]()
    while choices and len(members) < size:
        members.append(choices[random.integers(len(choices))])
        reached |= ties[members[-1]]
        choices = sorted(reached.difference(members))
    return members


def _by_taste(split: Split, eligible: Flags, sign: int, random: Generator, size: int) -> list[int]:
    """Each further member is the candidate who agrees most (or least) with those so far."""
    graph, users, summary = split.graph, split.train.users, split.graph.summary
    drawn = random.choice(split.pool, min(size + CANDIDATES, len(split.pool)), replace=False)
    close = graph.neighborhood([users[drawn[0]]], CANDIDATES)
    near = close.others.key[: close.bounds[1]]
    rows = list(dict.fromkeys([*drawn.tolist(), *near[eligible[near]].tolist()]))
    people = graph.neighborhood([users[row] for row in rows], 0).members
    panel = Panel(people, people, summary, FINE)
    total, chosen = np.zeros(len(rows)), [0]
    while len(chosen) < size:
        pairs = panel.compare(chosen[-1])
        total += sign * (pairs.jaccard() if summary.scale.likes_only else _agreement(pairs))
        total[chosen] = -np.inf
        chosen.append(int(total.argmax()))
    return [rows[at] for at in chosen]


def _agreement(pairs: Comparison) -> Floats:
    """jaccard · (msd − the usual msd): how much closer than usual they rate, on how much."""
    overlap, closeness = pairs.jaccard(), pairs.msd()
    return overlap * (closeness - float(closeness[overlap > 0].mean()))
