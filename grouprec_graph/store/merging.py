"""What a dataset holds after a load over it. Nothing here touches a database."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.contents import Contents, Forgotten
from grouprec_graph.core.errors import ConflictError, InputError, first_few
from grouprec_graph.core.tables import NO_TIME, Ratings, Tables, Trust, grouped

type Rows = NDArray[np.intp]
_BY_USER = "seen", "avoided_items", "avoided_tags"
_BY_ITEM = "titles", "tags", "years", "links"


def _positions(ids: Sequence[str], among: Sequence[str]) -> NDArray[np.int32]:
    """Where each id is in another list, or −1."""
    position = {one: at for at, one in enumerate(among)}
    return np.fromiter((position.get(one, -1) for one in ids), np.int32, len(ids))


def _renumbered(tables: Tables, users: Sequence[str], items: Sequence[str]) -> Ratings:
    """The ratings by positions in other sorted lists, without those whose ids are not there."""
    user = _positions(tables.users, users)[tables.ratings.user]
    item = _positions(tables.items, items)[tables.ratings.item]
    ratings, listed = replace(tables.ratings, user=user, item=item), (user >= 0) & (item >= 0)
    return ratings if listed.all() else ratings.take(np.flatnonzero(listed))


def _shared(old: Tables, new: Tables) -> tuple[Rows, Rows]:
    """The rows, in each, of the pairs that both have rated."""
    user = _positions(old.users, new.users).astype(np.int64)[old.ratings.user]
    item = _positions(old.items, new.items)[old.ratings.item]
    sought, pairs = np.where(item < 0, -1, (user << 32) + item), new.ratings.pairs
    found = pairs.searchsorted(sought)
    rows = np.flatnonzero(found < len(pairs))
    rows = rows[pairs[found[rows]] == sought[rows]]
    return rows, found[rows]


@dataclass(frozen=True)
class Difference:
    """Between two tables' ratings: rows of the new one, but for those `removed` from the old."""

    added: Rows
    changed: Rows
    removed: Rows

    @property
    def given(self) -> Rows:
        return np.union1d(self.added, self.changed)

    def __len__(self) -> int:
        return len(self.added) + len(self.changed) + len(self.removed)


def _others(rows: Rows, count: int) -> Rows:
    return np.flatnonzero(np.bincount(rows, minlength=count) == 0)


def difference(old: Tables, new: Tables) -> Difference:
    if old.ratings is new.ratings:
        return Difference(*[np.empty(0, np.intp)] * 3)
    in_old, in_new = _shared(old, new)
    before, after = old.ratings.filled(), new.ratings.filled()
    differs = np.zeros(len(in_old), bool)
    for column in ("value", "time", "review", "live"):
        differs |= getattr(before, column)[in_old] != getattr(after, column)[in_new]
    added, removed = _others(in_new, len(new.ratings)), _others(in_old, len(old.ratings))
    return Difference(added, in_new[differs], removed)


def _only[T](by_id: Mapping[str, T], ids: Collection[str]) -> dict[str, T]:
    return {one: value for one, value in by_id.items() if one in ids}


def without(contents: Contents, gone: Collection[str]) -> Contents:
    """The contents with no trace of these users."""
    if not gone:
        return contents
    tables = contents.tables
    users = [user for user in tables.users if user not in gone]
    left = set(users)

    def between[T](edges: Mapping[tuple[str, str], T]) -> dict[tuple[str, str], T]:
        return {pair: value for pair, value in edges.items() if left.issuperset(pair)}

    marks: dict[str, Any] = {name: _only(getattr(tables, name), left) for name in _BY_USER}
    tables = replace(
        tables,
        users=users,
        ratings=_renumbered(tables, users, tables.items),
        trust=Trust.of(users, between(tables.trust.by_ids(tables.users))),
        groups={name: sorted(left.intersection(own)) for name, own in tables.groups.items()},
        **marks,
    )
    return replace(
        contents,
        tables=tables,
        history={
            name: [replace(one, served=_only(one.served, left)) for one in evenings]
            for name, evenings in contents.history.items()
        },
        tokens=_only(contents.tokens, left),
        requests=between(contents.requests),
        invitations=_only(contents.invitations, left),
    )


def including(
    contents: Contents, users: list[str], items: list[str], groups: list[str]
) -> Contents:
    """The contents with these too, which have nothing to them but their ids."""
    if not (users or items or groups):
        return contents
    tables = replace(contents.tables, groups=contents.tables.groups | {name: [] for name in groups})
    users, items = sorted({*tables.users, *users}), sorted({*tables.items, *items})
    ratings, trust = _renumbered(tables, users, items), tables.trust.by_ids(tables.users)
    more = replace(tables, users=users, items=items, ratings=ratings, trust=Trust.of(users, trust))
    return replace(contents, tables=more)


def restoring(old: Contents, export: Contents) -> Contents:
    """An export over a dataset. It undoes no `forget`, and brings back no revoked token."""
    gone = old.forgotten.among(export.tables.users)
    export, present = without(export, gone), set(old.tables.users)
    tokens = {user: token for user, token in export.tokens.items() if user not in present}
    forgotten = export.forgotten.removing(present).hashes | old.forgotten.hashes
    return replace(
        export,
        tokens=tokens | _only(old.tokens, set(export.tables.users)),
        forgotten=Forgotten(forgotten),
        dictionary=None if gone else export.dictionary,
    )


def replacing(old: Contents, new: Tables, supplied: Collection[str] = ()) -> Contents:
    """A load over a dataset. It keeps what the load does not supply, and what is live.

    A load supplies "trust" and "items" if it has any, or if they are named in `supplied`.
    """
    was, new = old.tables, without(Contents(new), old.forgotten.among(new.users)).tables
    trust = was.trust.by_ids(was.users)
    if "trust" in supplied or len(new.trust):
        live = {pair: trust[pair] for pair in old.live.trust}
        trust = new.trust.by_ids(new.users) | live
    groups = was.groups | new.groups
    marks = {name: _united(getattr(was, name), getattr(new, name)) for name in _BY_USER}
    own = was.ratings.take(np.flatnonzero(was.ratings.filled().live))
    evenings = list(chain.from_iterable(old.history.values()))
    users = set(new.users).union(
        old.live.users,
        (was.users[user] for user in own.user.tolist()),
        *(*trust, *old.requests, *groups.values(), *marks.values(), old.tokens, old.invitations),
        *(evening.served for evening in evenings),
    )
    items = set(new.items).union(
        old.live.items,
        (was.items[item] for item in own.item.tolist()),
        *(*marks["seen"].values(), *marks["avoided_items"].values()),
        (evening.item for evening in evenings),
        *(() if "items" in supplied or new.titles or new.tags else (was.titles, was.tags)),
    )
    described = {name: _described(name, old, new, items, "items" in supplied) for name in _BY_ITEM}
    ids = sorted(users), sorted(items)
    ratings = _ratings(was, new, *ids)
    tables = Tables(*ids, ratings, new.scale, Trust.of(ids[0], trust), groups=groups)
    tables = replace(tables, **described, **marks)
    return replace(old, tables=replace(tables, seen=_unrated(tables)))


def _united(*given: Mapping[str, Sequence[str]]) -> Any:
    return grouped((user, one) for each in given for user, own in each.items() for one in own)


def _described(column: str, old: Contents, new: Tables, items: set[str], supplied: bool) -> Any:
    """One of the items' columns. Where the load has it, it speaks for all of the load's items."""
    stored, loaded = getattr(old.tables, column), getattr(new, column)
    kept = items.difference(new.items) if loaded or supplied else items
    return _only(stored, kept) | loaded | _only(stored, old.live.items)


def _unrated(tables: Tables) -> dict[str, tuple[str, ...]]:
    pairs = [(user, item) for user, items in tables.seen.items() for item in items]
    user = _positions([user for user, _ in pairs], tables.users).astype(np.int64)
    item = _positions([item for _, item in pairs], tables.items)
    rated = np.isin((user << 32) + item, tables.ratings.pairs) if pairs else ()
    return grouped(pair for pair, has in zip(pairs, rated, strict=True) if not has)


def _ratings(old: Tables, new: Tables, users: list[str], items: list[str]) -> Ratings:
    """The load's ratings, and the live ones that it has nothing newer for."""
    in_old, in_new = _shared(old, new)
    before, after = old.ratings.filled(), _renumbered(new, users, items).filled()
    if new.ratings.time is None:
        same = before.value[in_old] == after.value[in_new]
        after.time[in_new[same]] = before.time[in_old[same]]
    blank = np.equal(after.review[in_new], np.array(None))
    blank &= before.live[in_old] | (new.ratings.review is None)
    after.review[in_new[blank]] = before.review[in_old[blank]]
    newer = (after.time[in_new] > before.time[in_old]) & (before.time[in_old] != NO_TIME)
    after.live[in_new[blank]] = before.live[in_old[blank]] & before.review[in_old[blank]].astype(
        bool
    )
    stays = before.live.copy()
    stays[in_old[newer]] = False
    kept = _renumbered(replace(old, ratings=old.ratings.take(np.flatnonzero(stays))), users, items)
    low, high = kept.value.min(initial=new.scale.low), kept.value.max(initial=new.scale.high)
    if (low, high) != tuple(new.scale):
        raise InputError(
            f"The load's scale, {new.scale}, does not cover the ratings that were given live, "
            f"which are kept. Use `scale=({low:g}, {high:g})`, or drop the dataset first."
        )
    loaded = after.ratings().take(_others(in_new[stays[in_old]], len(new.ratings)))
    both = Ratings.joined([loaded, kept])
    return both.take(both.pairs.argsort(kind="stable")) if len(kept) else both


def losses(old: Tables, new: Tables) -> str | None:
    """What a load would drop, if that is most of the ratings, or of the trust or the catalog."""
    trust = old.trust.by_ids(old.users).keys() - new.trust.by_ids(new.users).keys()
    counts = {
        "ratings": (len(old.ratings) - len(_shared(old, new)[0]), len(old.ratings)),
        "trust edges": (len(trust), len(old.trust)),
        "titles": (len(old.titles.keys() - new.titles.keys()), len(old.titles)),
    }
    most = [
        f"{lost:,} of its {had:,} {what}" for what, (lost, had) in counts.items() if lost * 2 > had
    ]
    return " and ".join(most) or None


def check_members_keep_ratings(old: Tables, new: Tables) -> None:
    """A club may have appended its own files to a crowd, and now be replacing the crowd."""

    def raters(tables: Tables) -> set[str]:
        return {tables.users[at] for at in np.flatnonzero(np.bincount(tables.ratings.user))}

    if left := sorted(set().union(*new.groups.values()) & raters(old) - raters(new)):
        raise ConflictError(
            f"This would drop all ratings by {first_few(left)}, of your "
            "saved groups. An earlier load or append gave them, and this load has none. "
            "Nothing was changed. Use `yes=True`, and then append their ratings again."
        )
