"""The questions that a method may ask of the data, and the arrays that answer them.

Neo4j and memory both answer them, with equal results. Inside, an item is an integer key; ids
appear at the edges and break ties.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Flags, Floats, Ints, offsets, ranges
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.scale import Scale
from grouprec_graph.results import Group

if TYPE_CHECKING:
    from grouprec_graph.reviews import Inference

# The bounds that keep a question's cost apart from the dataset's size.
WALK = 25_000  # edges followed from one member's items, rarest item first
HEAVY = 10_000  # someone with more ratings than this is nobody's neighbor
CONTACTS = 1_000  # trust edges read for one member, the strongest first
MATCHES = 2_000  # titles or ids that one search returns
SERIES = 20  # more titles than this that share a name are no series
LOTS = 1_000_003
APPROVAL = 1_000_000  # what a top rating adds to an item's approval

NO_KEYS: Ints = np.empty(0, np.int64)
type Objects = NDArray[np.object_]


@dataclass(frozen=True)
class Summary:
    """A dataset's size and scale. `total` is the sum of its ratings; item keys are below `keys`."""

    name: str | None
    scale: Scale
    users: int
    items: int
    ratings: int
    trust: int
    total: float
    keys: int

    @cached_property
    def mean(self) -> float:
        return self.total / self.ratings if self.ratings else self.scale.midpoint

    @property
    def where(self) -> str:
        """The end of a message such as `No user "x"`."""
        return f" in dataset {quoted(self.name)}" if self.name else ""


class Rows(NamedTuple):
    """People's ratings as compiled loops take them: row r runs from `start[r]` up to `stop[r]`."""

    start: NDArray[np.int64]
    stop: NDArray[np.int64]
    item: NDArray[np.uint32]
    value: Floats


class People(NamedTuple):
    """Some people's ratings: row r has `item[start[r]:stop[r]]` and the same run of `value`.

    The row's id is `names[key[r]]`. One person may fill several rows, with the same key.
    """

    names: Sequence[str]
    key: Ints
    start: NDArray[np.int64]
    stop: NDArray[np.int64]
    item: NDArray[np.uint32]
    value: Floats

    @property
    def counts(self) -> Ints:
        return self.stop - self.start

    @property
    def rows(self) -> Rows:
        return Rows(self.start, self.stop, self.item, self.value)

    def id(self, row: int | np.integer[Any]) -> str:
        return self.names[int(self.key[row])]

    def ids(self) -> list[str]:
        return [self.names[key] for key in self.key.tolist()]

    def find(self, name: str) -> list[int]:
        """The rows of one person."""
        return [row for row, other in enumerate(self.ids()) if other == name]

    def ratings(self, row: int) -> tuple[Ints, Floats]:
        run = slice(self.start[row], self.stop[row])
        return self.item[run], self.value[run]

    def take(self, rows: Ints | slice) -> People:
        chosen = self.key[rows], self.start[rows], self.stop[rows]
        return People(self.names, *chosen, self.item, self.value)

    def packed(self) -> People:
        """The same people, with `item` and `value` holding just their runs, in row order."""
        bounds, entries = offsets(self.counts), ranges(self.start, self.stop)
        runs = bounds[:-1], bounds[1:], self.item[entries], self.value[entries]
        return People(self.names, self.key, *runs)


class Facts(NamedTuple):
    """About some items, as compiled loops take them. The e-th item is described in row `at[e]`.

    Row r has the tags `tag[start[r]:stop[r]]`. A tag's number holds as long as the graph's memo.
    """

    at: Ints
    raters: Ints
    rank: Ints  # orders the items of equal raters by id
    total: Floats  # the sum of the ratings
    approval: Ints
    year: Floats  # NaN where there is none
    start: NDArray[np.int64]
    stop: NDArray[np.int64]
    tag: NDArray[np.uint32]

    def of(self, chosen: Ints) -> Facts:
        return Facts(self.at[chosen], *self[1:])


class Marks(NamedTuple):
    """What a user has said of items without rating them."""

    seen: Sequence[int] = ()
    avoided: Sequence[int] = ()
    avoided_tags: Sequence[str] = ()  # casefolded


@dataclass
class Neighborhood:
    """The members, and the outsiders who are linked to each of them.

    `others` has a row for each link. Member u's candidate neighbors, closest first, are the rows
    from `bounds[2u]` up to `bounds[2u + 1]`; their trust contacts follow, up to `bounds[2u + 2]`.

    closeness(u, v) = ⌊4096 · Σ ⌊4096 / c(i)^¼⌋ / n(v)^¾⌋, over the walked items of u that v rated
    too, where c(i) counts an item's raters and n(v) a person's ratings.
    """

    members: People  # packed
    minutes: NDArray[np.int32]  # for each of the members' ratings: since 1970, or NO_MINUTE
    rated: Facts  # likewise: about its item
    names: Sequence[str]  # for each row of those facts: the title, else the id
    marks: dict[str, Marks]  # of the members who have any
    own_mean: Floats  # of each member's ratings, or 0
    others: People
    mean: Floats  # for each link: of the outsider's ratings, or 0
    bounds: Ints
    trusts: Floats  # for each link: the member's trust in the outsider; 0 for a candidate
    trusted: Floats  # for each link: the outsider's trust in the member; likewise
    ties: Floats  # for each link: the outsider's number of trust edges, either way; likewise

    @cached_property
    def owner(self) -> Ints:
        """For each link: its member."""
        return np.arange(len(self.own_mean)).repeat(self.bounds[2::2] - self.bounds[:-1:2])

    @property
    def contact(self) -> Flags:
        """For each link: whether it leads to a trust contact."""
        return self.ties > 0


class Guest(NamedTuple):
    """The ratings of someone who is in no dataset, sorted by item key."""

    item: NDArray[np.uint32]
    value: Floats


@dataclass
class Items:
    """Facts about some items, sorted by id. The last three arrays have the rows of `facts`."""

    key: Ints
    facts: Facts
    ids: Objects
    titles: Objects  # None where there is none
    tag_names: Objects  # tuples, in the order of their numbers in `facts`

    @cached_property
    def id(self) -> Objects:
        return self.ids[self.facts.at]

    @cached_property
    def title(self) -> Objects:
        return self.titles[self.facts.at]

    @cached_property
    def tags(self) -> Objects:
        return self.tag_names[self.facts.at]

    @property
    def raters(self) -> Ints:
        return self.facts.raters[self.facts.at]

    @property
    def total(self) -> Floats:
        return self.facts.total[self.facts.at]

    @property
    def approval(self) -> Ints:
        return self.facts.approval[self.facts.at]

    @property
    def year(self) -> Floats:
        return self.facts.year[self.facts.at]

    def columns(self, chosen: Ints) -> Items:
        return Items(self.key[chosen], self.facts.of(chosen), self.ids, self.titles, self.tag_names)


class Criteria(NamedTuple):
    """An item passes with any wanted tag (if some are wanted), no unwanted one, and a year in the
    range (if one is given). Tags are casefolded."""

    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    years: tuple[int, int] | None = None


ANYTHING = Criteria()


class Graph(Protocol):
    """One state of one dataset."""

    @property
    def summary(self) -> Summary: ...

    @property
    def memo(self) -> dict[object, Any]:
        """A place for figures about the whole dataset. It is emptied when the data changes."""

    def neighborhood(self, members: Sequence[str], neighbors: int) -> Neighborhood:
        """The members, with that many candidate neighbors each and their trust contacts."""

    def with_guests(self, guests: Mapping[str, Guest]) -> Graph:
        """A view in which these people can be members. They are nobody's neighbor or rater."""

    def items(
        self, keys: Ints, popular: int = 0, skip: Ints = NO_KEYS, criteria: Criteria = ANYTHING
    ) -> Items:
        """These items, and the `popular` most approved ones that pass `criteria` and `skip`."""

    def passing(self, keys: Ints, criteria: Criteria) -> Ints:
        """Those of these items that pass."""

    def series(self, names: Sequence[str]) -> Items:
        """The items of these series (see `part_of`): for each, the first SERIES + 1 by id."""

    def latest(self, count: int) -> tuple[Rows, NDArray[np.int32]]:
        """The ratings of the people who rated last, latest first, and each value's minute."""

    def rater_counts(self, keys: Ints) -> Ints:
        """The number of raters of each of these items."""

    def group(self, name: str) -> Group:
        """A saved group."""

    def raters(self, keys: Ints, also: Sequence[str] = (), limit: int = 2**31) -> People:
        """Whoever rated one of these items, and `also`, each once: the first `limit` by id."""

    def crowd(self, count: int) -> People:
        """A fixed sample of people who have ratings and are not HEAVY: the first by id."""

    def medians(self, keys: Ints) -> Floats:
        """The median rating of each item, or NaN."""

    def trusting_pairs(self, count: int) -> tuple[People, People]:
        """A fixed sample of trusters, each with one trustee, both with ratings. See `lot`."""

    def inferred(self, people: People) -> Floats:
        """For packed people, each rating as inferred from its review, else as it was given."""

    def inferences(self, users: Sequence[str], item: int) -> dict[str, Inference]:
        """How these raters' reviews of one item were read, for those who wrote one."""

    def keys(self, ids: Sequence[str]) -> dict[str, int]:
        """The keys of those of these item ids that exist."""

    def search(self, words: Sequence[str]) -> Items:
        """The items with the shortest folded titles that hold all these words."""

    def names(self, kind: Literal["user", "item", "tag"], holding: str = "") -> list[str]:
        """The users' ids, items' ids or casefolded tags that hold this lowercase text, sorted."""


def distinct_tags(tags: Sequence[str]) -> dict[str, str]:
    """An item's tags as given, by their casefolded form."""
    return {tag.casefold(): tag for tag in tags}


def approval(values: Floats, scale: Scale) -> NDArray[np.int64]:
    """What each rating adds to its item's approval: from nothing at the midpoint to 1 at the top.

    The unit is 1 / APPROVAL, so that sums are exact. From the midpoint up a rating adds one unit
    more, so that a lukewarm item beats an unrated one, and a hated one does not.

    >>> approval(np.array([1.0, 3.0, 4.0, 5.0]), Scale(1, 5))
    array([      0,       1,  500001, 1000001])
    """
    share = np.maximum(0, 1 - 2 * (scale.high - values) / scale.span)
    return (share * APPROVAL).round().astype(np.int64) + (values >= scale.midpoint)


def lot(user: str) -> int:
    """A user's fixed place in samples.

    Trusters are drawn by lowest lot, each with the trustee of lowest (lot + lot) mod LOTS.
    """
    return zlib.crc32(user.encode()) % LOTS


def not_a_guest(user: str, summary: Summary) -> InputError:
    return InputError(f"{quoted(user)} is a user{summary.where}. Give the guest another name.")


def no_reviews(summary: Summary) -> InputError:
    return InputError(
        f"This method reads review text, and none has been learned from{summary.where}. "
        "Load data with a review column, or run `refresh` if reviews were written after the load."
    )
