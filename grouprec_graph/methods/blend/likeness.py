"""How alike two items are in one member's eyes.

    likeness(i,j) = Σ_v (same_raters + same_verdicts · e(v,i) · e(v,j)) · reach(i) · reach(j)
                  + Σ_t importance(t) · x(i,t) · x(j,t)

v runs over the member's neighbors who rated both, and e(v,i) is their rating less their mean, over
the span. t runs over traits: the item's bias, its fame, its era and its tags. That is a product
F·Fᵀ of features, so it stays unwritten: `project` applies Fᵀ, and `spread` applies F.

Neighbor v has the features 2v (they rated the item) and 2v + 1 (their verdict). The traits follow.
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

    verdicts: Floats  # items × the neighbors' features
    reach: Floats  # 1 / √(the neighbors who rated the item + `unshared_raters`)
    traits: Sparse


class Others(NamedTuple):
    """The features of the items that are asked about."""

    verdicts: Sparse
    reach: Floats
    traits: Sparse


@inner
def verdicts(
    near: Near, member: int, slot: Ints, columns: int, muted: Flags, settings: Settings
) -> tuple[Floats, Sparse]:
    """The neighbors' verdicts on the member's own items, and on those with a slot.

    Only the closest are heard. Those who are `muted` say nothing of the items with a slot.
    """
    own, _, (start, stop, item, value), mean, bounds, norms = near
    first, rated = bounds[2 * member], own.stop[member] - own.start[member]
    heard = min(bounds[2 * member + 1] - first, max(settings.cells // max(rated, 1), 1))
    place, table = np.zeros(norms.keys, np.uint32), np.zeros((rated + 1, 2 * heard))
    for at in range(rated):  # place 0 takes the ratings of all other items
        place[own.item[own.start[member] + at]] = at + 1
    room = 1
    for row in range(first, first + heard):
        room += min(stop[row] - start[row], columns)
    hits, found, per_star = np.empty(room, np.uint64), np.uint64(0), 1 / norms.span
    for at in range(np.uint64(heard)):
        row, feature, whose = first + np.int64(at), at + at, at << ENTRY_BITS
        center, speaks = mean[row], not muted[row]
        for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
            mine, hits[found] = place[item[entry]], whose | entry
            table[mine, feature] = 1
            table[mine, feature + np.uint64(1)] = (value[entry] - center) * per_star
            found += np.uint64((slot[item[entry]] >= 0) & speaks)
    column, neighbor = np.empty(found, np.uint32), np.empty(found, np.uint32)
    verdict = np.empty(found)
    for at in range(found):
        neighbor[at] = hits[at] >> ENTRY_BITS
        entry = hits[at] - (np.uint64(neighbor[at]) << ENTRY_BITS)
        column[at] = slot[item[entry]]
        verdict[at] = (value[entry] - mean[np.uint64(first + neighbor[at])]) * per_star
    return table[1:], Sparse(column, neighbor, verdict)


@inner
def own_features(table: Floats, traits: Sparse, settings: Settings) -> Own:
    reach, raters = np.empty(len(table)), np.zeros(table.shape[1])
    raters[::2] = 1
    for row in range(len(table)):
        reach[row] = 1 / np.sqrt(dot(table[row], raters) + settings.unshared_raters)
    return Own(table, reach, traits)


@inner
def other_features(said: Sparse, items: int, traits: Sparse, settings: Settings) -> Others:
    reach, raters = np.empty(items), np.zeros(items, np.int64)
    for column in said.item:
        raters[column] += 1
    for column in range(items):
        reach[column] = 1 / np.sqrt(raters[column] + settings.unshared_raters)
    return Others(said, reach, traits)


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
    (item, trait, amount), first = own.traits, own.verdicts.shape[1]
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
    for at in range(first // 2):
        weights[2 * at], weights[2 * at + 1] = settings.same_raters, settings.same_verdicts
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
def project(own: Own, amounts: Floats, weights: Floats) -> Floats:
    """So much of each own item, as what each feature then adds."""
    (table, reach, (item, trait, amount)), adds = own, np.zeros(len(weights))
    for row in range(len(table)):
        add_times(adds, amounts[row] * reach[row], table[row])
    for at in range(len(item)):
        adds[np.uint64(table.shape[1]) + trait[at]] += amounts[item[at]] * amount[at]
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
        added[row] = dot(table[row], adds) * reach[row]
    _add_traits(added, traits, adds[table.shape[1] :])


@inner
def spread(others: Others, own: Own, adds: Floats, added: Floats) -> None:
    """The same for the other items, into zeros."""
    (item, neighbor, verdict), reach, traits = others
    for at in range(len(item)):
        feature = np.uint64(2 * neighbor[at])
        added[item[at]] += adds[feature] + adds[feature + np.uint64(1)] * verdict[at]
    for column in range(len(added)):
        added[column] *= reach[column]
    _add_traits(added, traits, adds[own.verdicts.shape[1] :])


@inner
def likenesses(others: Others, own: Own, weights: Floats) -> Floats:
    """Other items × own items: the likeness itself, for the few items that are explained."""
    (item, neighbor, verdict), reach, (described, trait, amount) = others
    first, sums = own.verdicts.shape[1], np.zeros(len(reach))
    table, by_trait = np.empty((len(reach), len(own.reach))), np.zeros(len(weights) - first)
    for mine, theirs in enumerate(own.verdicts):
        for at in range(len(item)):
            feature = np.uint64(2 * neighbor[at])
            agreed = theirs[feature + np.uint64(1)] * verdict[at]
            sums[item[at]] += weights[0] * theirs[feature] + weights[1] * agreed
        for row in range(len(reach)):
            table[row, mine], sums[row] = sums[row] * reach[row] * own.reach[mine], 0
    for at in range(len(described)):  # an item's traits follow each other
        if trait[at] < len(by_trait):
            by_trait[trait[at]] = weights[first + trait[at]] * amount[at]
        if at + 1 == len(described) or described[at + 1] != described[at]:
            _add_traits(table[described[at]], own.traits, by_trait)
            by_trait[:] = 0
    return table
