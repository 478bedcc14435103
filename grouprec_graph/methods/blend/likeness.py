"""How alike two items are in one member's eyes.

    likeness(i,j) = Σ_v (same_raters + same_verdicts · e(v,i) · e(v,j)) · reach(i) · reach(j)
                  + Σ_t importance(t) · x(i,t) · x(j,t)

v runs over the member's neighbors who rated both, and e(v,i) is their rating less their mean, over
the span. t runs over traits: the item's bias, its fame, its era and its tags. That is a product
F·Fᵀ of sparse features, so it stays unwritten: `project` applies Fᵀ, and `spread` applies F.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Flags, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Facts
from grouprec_graph.methods.blend.settings import Settings
from grouprec_graph.methods.blend.stage import Near

BIAS, FAME, FIRST_ERA = 0, 1, 2  # the traits' numbers; the tags follow the eras
LAST_YEAR = 3000


class Sparse(NamedTuple):
    """Row r has the entries from `ends[r]` up to `ends[r + 1]`."""

    ends: NDArray[np.uint32]
    column: NDArray[np.uint32]
    amount: Floats


class Features(NamedTuple):
    """Of some items."""

    verdicts: Sparse  # a row for each neighbor, with e(v,i) for the items that they rated
    reach: Floats  # 1 / √(the neighbors who rated the item + `unshared_raters`)
    traits: Sparse  # a row for each item, with x(i,t)


class Importance(NamedTuple):
    same_raters: float
    same_verdicts: float
    of_trait: Floats


@compiled
def verdicts(
    near: Near, member: int, slot: Ints, columns: int, muted: Flags, overlap: int
) -> tuple[Sparse, Sparse]:
    """The neighbors' verdicts on the member's own items, and on those with a slot.

    Neighbors are heard, closest first, until they have `overlap` ratings of the member's items.
    Those who are `muted` say nothing of the items with a slot.
    """
    own, _, (start, stop, item, value), mean, bounds, norms = near
    first, rated = bounds[2 * member], own.stop[member] - own.start[member]
    rows, place = bounds[2 * member + 1] - first, np.zeros(norms.keys, np.uint32)
    for at in range(rated):
        place[own.item[own.start[member] + at]] = at + 1
    room = min(rows * rated, overlap + rated) + 1
    own_ends, own_column, own_amount = (
        np.zeros(rows + 1, np.uint32),
        np.empty(room, np.uint32),
        np.empty(room),
    )
    room = 1
    for row in range(first, first + rows):
        room += min(stop[row] - start[row], columns)
    ends, column, amount = np.zeros(rows + 1, np.uint32), np.empty(room, np.uint32), np.empty(room)
    hits, per_star = np.empty(rated + columns + 1, np.uint64), 1 / norms.span
    heard, shared, found = 0, np.uint64(0), np.uint64(0)
    while heard < rows and shared < overlap:
        row, count = first + heard, np.uint64(0)
        for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
            hits[count] = entry
            count += np.uint64((place[item[entry]] > 0) | (slot[item[entry]] >= 0))
        center, speaks = mean[row], not muted[row]
        for at in range(count):
            key, verdict = item[hits[at]], (value[hits[at]] - center) * per_star
            own_column[shared], own_amount[shared] = place[key] - 1, verdict
            column[found], amount[found] = slot[key], verdict
            shared += np.uint64(place[key] > 0)
            found += np.uint64((slot[key] >= 0) & speaks)
        heard += 1
        own_ends[heard], ends[heard] = shared, found
    return (
        Sparse(own_ends[: heard + 1], own_column[:shared], own_amount[:shared]),
        Sparse(ends[: heard + 1], column[:found], amount[:found]),
    )


@compiled
def features(
    said: Sparse, facts: Facts, rows: Ints, bias: Floats, fame: Floats, settings: Settings
) -> Features:
    """Of the items in these rows of the facts. An item's tags have length 1 together, and its year
    is shared between the two nearest eras."""
    reach = np.full(len(rows), settings.unshared_raters)
    for column in said.column:
        reach[column] += 1
    room, first_tag = 4 * len(rows), FIRST_ERA + int(LAST_YEAR / settings.era) + 2
    for row in rows:
        room += facts.stop[row] - facts.start[row]
    ends, trait, amount = (
        np.zeros(len(rows) + 1, np.uint32),
        np.empty(room, np.uint32),
        np.empty(room),
    )
    at = 0
    for index, row in enumerate(rows):
        trait[at], amount[at], trait[at + 1], amount[at + 1] = BIAS, bias[index], FAME, fame[index]
        at += 2
        if 0 <= facts.year[row] <= LAST_YEAR:
            era = int(facts.year[row] / settings.era)
            trait[at], amount[at + 1] = FIRST_ERA + era, facts.year[row] / settings.era - era
            trait[at + 1], amount[at] = FIRST_ERA + era + 1, 1 - amount[at + 1]
            at += 2
        for entry in range(facts.start[row], facts.stop[row]):
            trait[at] = first_tag + facts.tag[entry]
            amount[at] = 1 / np.sqrt(facts.stop[row] - facts.start[row])
            at += 1
        ends[index + 1], reach[index] = at, 1 / np.sqrt(reach[index])
    return Features(said, reach, Sparse(ends, trait[:at], amount[:at]))


@compiled
def importance(own: Sparse, surprise: Floats, span: float, settings: Settings) -> Importance:
    """A tag or an era counts for more where the member's ratings of it stand out."""
    ends, trait, amount = own
    traits, level = FIRST_ERA, surprise.sum() / max(len(surprise), 1)
    for one in trait:
        traits = max(traits, one + 1)
    of_trait, seen = np.zeros(traits), np.zeros(traits)
    for row in range(len(surprise)):
        for at in range(ends[row], ends[row + 1]):
            of_trait[trait[at]] += amount[at] * (surprise[row] - level)
            seen[trait[at]] += amount[at]
    for at in range(traits):
        stands_out = of_trait[at] / ((seen[at] + settings.damping) * span)
        of_trait[at] = settings.same_trait * (1 + settings.marked * stands_out**2)
    of_trait[BIAS], of_trait[FAME] = settings.same_bias / span**2, settings.same_fame
    return Importance(settings.same_raters, settings.same_verdicts, of_trait)


@compiled
def project(items: Features, amounts: Floats, weights: Importance) -> tuple[Floats, Floats]:
    """So much of each item, as what each neighbor's verdict and each trait then add."""
    (ends, column, verdict), reach, (trait_ends, trait, amount) = items
    by_neighbor, by_trait = np.empty((len(ends) - 1, 2)), np.zeros(len(weights.of_trait))
    scaled = np.empty(len(amounts))
    for row in range(len(amounts)):
        scaled[row] = amounts[row] * reach[row]
    for row in range(len(by_neighbor)):
        at_all = per_verdict = 0.0
        for at in range(np.uint64(ends[row]), np.uint64(ends[row + 1])):
            at_all += scaled[column[at]]
            per_verdict += scaled[column[at]] * verdict[at]
        by_neighbor[row, 0] = weights.same_raters * at_all
        by_neighbor[row, 1] = weights.same_verdicts * per_verdict
    for row in range(len(amounts)):
        for at in range(np.uint64(trait_ends[row]), np.uint64(trait_ends[row + 1])):
            if trait[at] < len(by_trait):
                by_trait[trait[at]] += amounts[row] * amount[at] * weights.of_trait[trait[at]]
    return by_neighbor, by_trait


@compiled
def spread(items: Features, by_neighbor: Floats, by_trait: Floats) -> Floats:
    """What those add to each of these items: Σ_j amount(j) · likeness(i,j)."""
    (ends, column, verdict), reach, (trait_ends, trait, amount) = items
    added = np.zeros(len(reach))
    for row in range(len(by_neighbor)):
        at_all, per_verdict = by_neighbor[row, 0], by_neighbor[row, 1]
        if at_all != 0 or per_verdict != 0:
            for at in range(np.uint64(ends[row]), np.uint64(ends[row + 1])):
                added[column[at]] += at_all + per_verdict * verdict[at]
    for row in range(len(added)):
        total = added[row] * reach[row]
        for at in range(np.uint64(trait_ends[row]), np.uint64(trait_ends[row + 1])):
            if trait[at] < len(by_trait):
                total += by_trait[trait[at]] * amount[at]
        added[row] = total
    return added


@compiled
def likenesses(some: Features, others: Features, weights: Importance) -> Floats:
    """Some items × the others: the likeness itself, for the few items that are explained."""
    (ends, column, verdict), reach, (trait_ends, trait, amount) = some
    (their_ends, their_column, their_verdict), their_reach, traits = others
    table, of_trait = np.zeros((len(reach), len(their_reach))), weights.of_trait
    for row in range(len(ends) - 1):
        low, high = np.uint64(their_ends[row]), np.uint64(their_ends[row + 1])
        for at in range(np.uint64(ends[row]), np.uint64(ends[row + 1])):
            one, per_verdict = column[at], weights.same_verdicts * verdict[at]
            for entry in range(low, high):
                table[one, their_column[entry]] += (
                    weights.same_raters + per_verdict * their_verdict[entry]
                )
    their_ends, their_trait, their_amount = traits
    by_trait = np.zeros(len(of_trait))
    for one in range(len(reach)):
        for at in range(trait_ends[one], trait_ends[one + 1]):
            if trait[at] < len(by_trait):
                by_trait[trait[at]] = amount[at] * of_trait[trait[at]]
        for other in range(len(their_reach)):
            total = table[one, other] * reach[one] * their_reach[other]
            for entry in range(np.uint64(their_ends[other]), np.uint64(their_ends[other + 1])):
                total += by_trait[their_trait[entry]] * their_amount[entry]
            table[one, other] = total
        by_trait[:] = 0
    return table
