"""How alike two items are in one member's eyes.

    likeness(i,j) = Σ_v (same_raters + same_verdicts · e(v,i) · e(v,j)) · reach(i) · reach(j)
                  + Σ_t importance(t) · x(i,t) · x(j,t)

v runs over the member's neighbors who rated both, and e(v,i) is their rating less their mean, over
the span. t runs over traits: the item's bias, its fame, its era and its tags. That is a product
F·Fᵀ of features, so it stays unwritten: `project` applies Fᵀ, and `spread` applies F.

Of N neighbors, v has the features v (they rated the item) and N + v (their verdict). Traits follow.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Flags, Floats, Ints
from grouprec_graph.core.compiling import in_any_order, inner
from grouprec_graph.core.graph import Facts
from grouprec_graph.methods.blend.settings import Settings
from grouprec_graph.methods.blend.stage import Near

BIAS, FAME, FIRST_ERA = 0, 1, 2  # the traits' numbers; the tags follow the eras
LAST_YEAR = 3000
ENTRY_BITS = np.uint64(40)  # one number holds a neighbor, and below that where their rating is


class Sparse(NamedTuple):
    """Each entry gives an item so much of a trait, or a neighbor's verdict."""

    item: NDArray[np.uint32]
    which: NDArray[np.uint32]
    amount: Floats


class Own(NamedTuple):
    """The features of the member's own items. Their neighbors rated many, so that part is dense."""

    verdicts: Floats  # items × neighbors: e(v,i), or NaN where v has not rated i
    reach: Floats  # 1 / √(the neighbors who rated the item + `unshared_raters`)
    traits: Sparse


class Others(NamedTuple):
    """The features of the items that are asked about."""

    verdicts: Sparse
    reach: Floats
    traits: Sparse


@inner
def heard(near: Near, member: int) -> int:
    """How many of the member's candidates are heard: the closest, and fewer for a long history."""
    rated = near.own.stop[member] - near.own.start[member]
    most = max(near.settings[0].cells // max(rated, 1), 1)
    return int(min(near.bounds[2 * member + 1] - near.bounds[2 * member], most))


@inner
def on_own(near: Near, member: int, table: Floats, reach: Floats) -> None:
    """Fill in the `verdicts` and the `reach` of the member's own items.

    The table has one more row at its top, which takes the ratings of all other items.
    """
    own, _, (start, stop, item, value), mean, bounds, norms, _ = near
    place, per_star = np.zeros(norms.keys, np.uint32), 1 / norms.span
    for at in range(len(reach)):
        place[own.item[own.start[member] + at]] = at + 1
    for at in range(np.uint64(table.shape[1])):
        row = bounds[2 * member] + np.int64(at)
        center = mean[row]
        for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
            table[place[item[entry]], at] = (value[entry] - center) * per_star
    for at in range(len(reach)):
        raters = 0
        for neighbor in range(table.shape[1]):
            raters += not np.isnan(table[at + 1, neighbor])
        reach[at] = 1 / np.sqrt(raters + near.settings[0].unshared_raters)


@inner
def on_others(
    near: Near, member: int, slot: Ints, columns: int, muted: Flags
) -> tuple[Sparse, Floats]:
    """The `verdicts` and the `reach` of the items with a slot. The `muted` links say nothing."""
    _, _, (start, stop, item, value), mean, bounds, norms, _ = near
    first, neighbors, room = bounds[2 * member], heard(near, member), 1
    for row in range(first, first + neighbors):
        room += min(stop[row] - start[row], columns)
    hits, found, per_star = np.empty(room, np.uint64), np.uint64(0), 1 / norms.span
    for at in range(np.uint64(neighbors)):
        row, whose = first + np.int64(at), at << ENTRY_BITS
        if not muted[row]:
            for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
                hits[found] = whose | entry
                found += np.uint64(slot[item[entry]] >= 0)
    column, neighbor = np.empty(found, np.uint32), np.empty(found, np.uint32)
    verdict, raters, reach = np.empty(found), np.zeros(columns, np.int64), np.empty(columns)
    for at in range(found):
        neighbor[at] = hits[at] >> ENTRY_BITS
        entry = hits[at] - (np.uint64(neighbor[at]) << ENTRY_BITS)
        column[at] = slot[item[entry]]
        verdict[at] = (value[entry] - mean[np.uint64(first + neighbor[at])]) * per_star
        raters[column[at]] += 1
    for at in range(columns):
        reach[at] = 1 / np.sqrt(raters[at] + near.settings[0].unshared_raters)
    return Sparse(column, neighbor, verdict), reach


@inner
def traits_of(facts: Facts, rows: Ints, bias: Floats, fame: Floats, settings: Settings) -> Sparse:
    """Of the items in these rows of the facts, in order. An item's tags have length 1 together,
    and its year is shared between the two nearest eras."""
    room, first_tag = 4 * len(rows), FIRST_ERA + int(LAST_YEAR / settings.era) + 2
    for row in rows:
        room += facts.stop[row] - facts.start[row]
    item, trait, amount = np.empty(room, np.uint32), np.empty(room, np.uint32), np.empty(room)
    at = 0
    for index, row in enumerate(rows):
        trait[at], amount[at], trait[at + 1], amount[at + 1] = BIAS, bias[index], FAME, fame[index]
        first, at = at, at + 2
        if 0 <= facts.year[row] <= LAST_YEAR:
            era = int(facts.year[row] / settings.era)
            trait[at], amount[at + 1] = FIRST_ERA + era, facts.year[row] / settings.era - era
            trait[at + 1], amount[at] = FIRST_ERA + era + 1, 1 - amount[at + 1]
            at += 2
        for entry in range(facts.start[row], facts.stop[row]):
            trait[at] = first_tag + facts.tag[entry]
            amount[at] = 1 / np.sqrt(facts.stop[row] - facts.start[row])
            at += 1
        for entry in range(first, at):
            item[entry] = index
    return Sparse(item[:at], trait[:at], amount[:at])


@inner
def importance(own: Own, surprise: Floats, span: float, settings: Settings) -> Floats:
    """Of each feature. A tag or an era counts for more where the member's ratings stand out."""
    (item, trait, amount), first = own.traits, 2 * own.verdicts.shape[1]
    traits, level = FIRST_ERA, 0.0
    for one in trait:
        traits = max(traits, one + 1)
    for one in surprise:
        level += one / len(surprise)
    weights, seen = np.zeros(first + traits), np.zeros(traits)
    for at in range(len(item)):
        weights[first + trait[at]] += amount[at] * (surprise[item[at]] - level)
        seen[trait[at]] += amount[at]
    for at in range(traits):
        stands_out = weights[first + at] / ((seen[at] + settings.damping) * span)
        weights[first + at] = settings.same_trait * (1 + settings.marked * stands_out**2)
    weights[first + BIAS], weights[first + FAME] = settings.same_bias / span**2, settings.same_fame
    weights[: first // 2], weights[first // 2 : first] = (
        settings.same_raters,
        settings.same_verdicts,
    )
    return weights


@in_any_order
def dot(a: Floats, b: Floats) -> float:
    """Over the length of the first."""
    total = 0.0
    for at in range(len(a)):
        total += a[at] * b[at]
    return total


@inner
def add_times(total: Floats, factor: float, part: Floats) -> None:
    for at in range(len(part)):
        total[at] += factor * part[at]


@inner
def add_rows(total: Floats, amounts: Floats, table: Floats) -> None:
    """Add so much of each item's neighbor features."""
    neighbors = np.uint64(table.shape[1])
    for row in range(len(table)):
        amount = amounts[row]
        for at in range(neighbors):
            rated = not np.isnan(table[row, at])
            total[neighbors + at] += amount * table[row, at] if rated else 0.0
            total[at] += amount if rated else 0.0


@in_any_order
def _by_neighbors(table: Floats, row: int, adds: Floats) -> float:
    """What the neighbor features add to one item."""
    neighbors, total = np.uint64(table.shape[1]), 0.0
    for at in range(neighbors):
        part = adds[at] + adds[neighbors + at] * table[row, at]
        total += 0.0 if np.isnan(part) else part
    return total


@inner
def project(own: Own, amounts: Floats, weights: Floats) -> Floats:
    """So much of each own item, as what each feature then adds."""
    (table, reach, (item, trait, amount)), adds = own, np.zeros(len(weights))
    reached = np.empty(len(reach))
    for row in range(len(reach)):
        reached[row] = amounts[row] * reach[row]
    add_rows(adds, reached, table)
    for at in range(len(item)):
        adds[np.uint64(2 * table.shape[1]) + trait[at]] += amounts[item[at]] * amount[at]
    for at in range(len(adds)):
        adds[at] *= weights[at]
    return adds


@inner
def _add_traits(added: Floats, traits: Sparse, adds: Floats) -> None:
    item, trait, amount = traits
    for at in range(len(item)):
        if trait[at] < len(adds):
            added[item[at]] += adds[trait[at]] * amount[at]


@inner
def spread_to_own(own: Own, adds: Floats, added: Floats) -> None:
    """Fill in what the features add to each own item: Σ_j amount(j) · likeness(i,j)."""
    table, reach, traits = own
    for row in range(len(table)):
        added[row] = _by_neighbors(table, row, adds) * reach[row]
    _add_traits(added, traits, adds[2 * table.shape[1] :])


@inner
def spread(others: Others, own: Own, adds: Floats, added: Floats) -> None:
    """The same for the other items, into zeros."""
    (item, neighbor, verdict), reach, traits = others
    neighbors = np.uint64(own.verdicts.shape[1])
    for at in range(len(item)):
        added[item[at]] += adds[neighbor[at]] + adds[neighbors + neighbor[at]] * verdict[at]
    for column in range(len(added)):
        added[column] *= reach[column]
    _add_traits(added, traits, adds[2 * own.verdicts.shape[1] :])


@inner
def likenesses(others: Others, own: Own, weights: Floats) -> Floats:
    """Other items × own items: the likeness itself, for the few items that are explained."""
    (item, neighbor, verdict), reach, (described, trait, amount) = others
    neighbors, first = own.verdicts.shape[1], 2 * own.verdicts.shape[1]
    table, theirs = np.zeros((len(reach), len(own.reach))), np.empty(len(own.reach))
    for at in range(len(item)):
        if not at or neighbor[at] != neighbor[at - 1]:
            for mine in range(len(theirs)):
                theirs[mine] = own.verdicts[mine, neighbor[at]]
        row, by_rater, by_verdict = item[at], weights[0], weights[neighbors] * verdict[at]
        for mine in range(len(theirs)):
            part = by_rater + by_verdict * theirs[mine]
            table[row, mine] += 0.0 if np.isnan(part) else part
    for row, mine in np.ndindex(table.shape):
        table[row, mine] *= reach[row] * own.reach[mine]
    by_trait = np.zeros(len(weights) - first)
    for at in range(len(described)):  # an item's traits follow each other
        if trait[at] < len(by_trait):
            by_trait[trait[at]] = weights[first + trait[at]] * amount[at]
        if at + 1 == len(described) or described[at + 1] != described[at]:
            _add_traits(table[described[at]], own.traits, by_trait)
            by_trait[:] = 0
    return table
