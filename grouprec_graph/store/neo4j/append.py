"""Many rows in one write, which loses nothing that is newer: an append, or ratings in bulk."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from grouprec_graph.core import limits
from grouprec_graph.core.contents import Contents
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import LIKES, VERDICTS
from grouprec_graph.core.tables import NO_TIME, RatingRow, Tables
from grouprec_graph.store import merging
from grouprec_graph.store.neo4j import batches
from grouprec_graph.store.neo4j.edit import Edit, Rating
from grouprec_graph.store.neo4j.writes import created, now, unknown_item


def check(tables: Tables) -> None:
    """One transaction must fit in the server's memory."""
    described = len({*tables.titles, *tables.tags, *tables.years, *tables.links})
    listed = chain(tables.groups.values(), tables.seen.values(), tables.avoided_items.values())
    rows = len(tables.ratings) + len(tables.trust) + described + sum(map(len, listed))
    texts = chain(tables.ratings.review or (), tables.titles.values(), *tables.tags.values())
    _check("append", rows, len(tables.users) + len(tables.items), texts)


def check_rows(rows: Sequence[RatingRow]) -> None:
    named = len({row.user for row in rows}) + len({row.item for row in rows})
    _check("write", len(rows), named, (row.review for row in rows))


def _check(what: str, rows: int, named: int, texts: Iterable[str | None]) -> None:
    limits.check(f"rows for one {what}", rows, limits.APPEND_ROWS)
    limits.check(f"different users and items for one {what}", named, limits.APPEND_IDS)
    length = sum(len(text) for text in texts if text)
    limits.check(f"characters of text for one {what}", length, limits.APPEND_CHARACTERS)


def append(edit: Edit, tables: Tables, live: bool = False) -> str:
    """With `live`, the rows count as given by a write, so that no later load takes them away."""
    scale = edit.graph.summary.scale
    is_other = tables.scale != scale and not scale.likes_only
    if len(tables.ratings) and tables.scale in (LIKES, VERDICTS) and is_other:
        raise InputError(
            f"These rows hold likes, but the dataset holds ratings from {scale}. "
            "If they are ratings, read them with that `scale=`."
        )
    gone = edit.forgotten.among(edit.missing_users(tables.users))
    tables = merging.without(Contents(tables), gone).tables
    edit.need_users(tables.users, new=True, live=live)
    facts = tables.titles, tables.tags, tables.years, tables.links
    keys = edit.put_items(tables.items, *facts, live=live)
    counts = merge_ratings(edit, list(_ratings(tables, keys, live)))
    edit.set_trust([(*pair, one) for pair, one in tables.trust.by_ids(tables.users).items()], live)
    for group in edit.graph.groups(list(tables.groups)):
        size = len({*group.members, *tables.groups[group.name]})
        limits.check("members", size, limits.GROUP_SIZE)
    edit.add_members(tables.groups)
    _add_marks(edit, tables, keys)
    more = f" Trust edges: {len(tables.trust):,}."
    return f"Appended. {_told(counts)}{more}{_newcomers(edit, gone)}"


def write_ratings(edit: Edit, rows: Sequence[RatingRow], new: bool) -> str:
    """Of the rows for one pair the latest counts, and a row with no time is the latest."""
    gone = edit.forgotten.among(edit.missing_users(row.user for row in rows))
    start = now()
    ordered = sorted(rows, key=lambda row: math.inf if row.at is None else row.at)
    latest = {(row.user, row.item): row for row in ordered if row.user not in gone}
    needed = [row for row in latest.values() if row.rating is not None or not new]
    edit.need_users((row.user for row in needed), new)
    keys = edit.graph.keys(list({item for _, item in latest}))
    if missing := list(dict.fromkeys(row.item for row in needed if row.item not in keys)):
        if not new:
            raise unknown_item(missing[0], " Items go by their ids. `new=True` adds new ones.")
        keys |= edit.put_items(missing)
    strangers = set(edit.missing_users(user for user, _ in latest))
    ratings, timeless = [], set()
    for user, item, value, at, review in latest.values():
        if user not in strangers and item in keys:
            ratings.append(Rating(user, keys[item], value, start if at is None else at, review))
            timeless |= {(user, keys[item])} if at is None else set()
    counts = merge_ratings(edit, ratings, always=timeless)
    counts["same"] += len(latest) - len(ratings)
    counts["older"] += sum(row.user not in gone for row in rows) - len(latest)
    return _told(counts) + _newcomers(edit, gone)


def _told(counts: Counter[str]) -> str:
    removed = f"{counts['removed']:,} removed, " if counts["removed"] else ""
    return (
        f"Ratings: {counts['new']:,} new, {counts['replaced']:,} replaced, {removed}"
        f"{counts['same']:,} unchanged, {counts['older']:,} passed over for newer ones."
    )


def _newcomers(edit: Edit, gone: set[str]) -> str:
    left = f" Forgotten users left out: {len(gone):,}." if gone else ""
    return f"{left}{created(edit, 'users')}{created(edit, 'items')}"


def _ratings(tables: Tables, keys: Mapping[str, int], live: bool) -> Iterator[Rating]:
    columns = (column.tolist() for column in tables.ratings.filled())
    for user, item, value, at, review, _ in zip(*columns, strict=True):
        at = None if at == NO_TIME else at
        yield Rating(tables.users[user], keys[tables.items[item]], value, at, review or None, live)


def merge_ratings(
    edit: Edit, ratings: Sequence[Rating], always: Container[tuple[str, int]] = ()
) -> Counter[str]:
    """Store those that are not older than the stored rating of their pair, or are in `always`.

    A rating with no time is older than any that has one, or that was given live. Returns how many
    were "new", "replaced" or "removed" a stored one, were the "same" as it, or were "older".
    """
    rated = {user: edit.ratings_of(user).keys() for user in {one.user for one in ratings}}
    pairs = [(one.user, one.key) for one in ratings if one.key in rated[one.user]]
    rows = (edit.run("write/stored_ratings", pairs=some)[0][0] for some in batches.cut(pairs))
    stored = {(user, key): rest for user, key, *rest in chain.from_iterable(rows)}
    counts, given = Counter[str](), []
    for one in ratings:
        value, at, live = stored.get((one.user, one.key), (None, None, False))
        if one.at is None:
            older = at is not None or (live and not one.live)
        else:
            older = at is not None and one.at < at and (one.user, one.key) not in always
        if value == one.value and (one.at in (None, at) or value is None):
            counts["same"] += 1
            if value is not None and not older and (one.review is not None or one.live > live):
                given.append(one._replace(live=live or one.live))
        elif older:
            counts["older"] += 1
        else:
            counts["new" if value is None else "removed" if one.value is None else "replaced"] += 1
            given.append(one._replace(live=live or one.live))
    edit.set_ratings(given)
    return counts


def _add_marks(edit: Edit, tables: Tables, keys: Mapping[str, int]) -> None:
    rated = {user: edit.ratings_of(user) for user in tables.seen}
    seen = ((user, item) for user, items in tables.seen.items() for item in items)
    edit.set_edges("SEEN", ((who, item, {}) for who, item in seen if keys[item] not in rated[who]))
    avoided = tables.avoided_items.items()
    edit.set_edges("AVOIDS", ((user, item, {}) for user, items in avoided for item in items))
    edit.put_users(
        {"id": user, "avoidedTags": sorted(edit.avoided_tags(user).union(tags)) or None}
        for user, tags in tables.avoided_tags.items()
    )
