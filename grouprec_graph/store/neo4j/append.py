"""Adding a load's rows to a dataset in one write, which loses nothing that is newer."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from grouprec_graph.core import limits
from grouprec_graph.core.contents import Contents
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.tables import NO_TIME, Tables
from grouprec_graph.store import merging
from grouprec_graph.store.neo4j import batches, groups
from grouprec_graph.store.neo4j.edit import Edit, Rating
from grouprec_graph.store.neo4j.writes import created


def check(tables: Tables) -> None:
    """One transaction must fit in the server's memory."""
    described = len({*tables.titles, *tables.tags, *tables.years, *tables.links})
    listed = chain(tables.groups.values(), tables.seen.values(), tables.avoided_items.values())
    rows = len(tables.ratings) + len(tables.trust) + described + sum(map(len, listed))
    limits.check("rows for one append", rows, limits.APPEND_ROWS)
    named = len(tables.users) + len(tables.items)
    limits.check("different users and items for one append", named, limits.APPEND_IDS)
    texts = chain(tables.ratings.review or (), tables.titles.values(), *tables.tags.values())
    length = sum(len(text) for text in texts if text)
    limits.check("characters of text for one append", length, limits.APPEND_CHARACTERS)


def append(edit: Edit, tables: Tables, live: bool = False) -> str:
    """With `live`, the rows count as given by a write, so that no later load takes them away."""
    scale = edit.graph.summary.scale
    if len(tables.ratings) and tuple(tables.scale) == (1, 1) and not scale.likes_only:
        raise InputError(f"These rows hold likes, but the dataset holds ratings from {scale}.")
    gone = edit.forgotten.among(edit.missing_users(tables.users))
    tables = merging.without(Contents(tables), gone).tables
    edit.need_users(tables.users, new=True, live=live)
    facts = tables.titles, tables.tags, tables.years, tables.links
    keys = edit.put_items(tables.items, *facts, live=live)
    counts = merge_ratings(edit, list(_ratings(tables, keys, live)))
    edit.set_trust([(*pair, one) for pair, one in tables.trust.by_ids(tables.users).items()], live)
    for group in groups.read_groups(edit.graph, list(tables.groups)):
        size = len({*group.members, *tables.groups[group.name]})
        limits.check("members", size, limits.GROUP_SIZE)
    edit.add_members(tables.groups)
    _add_marks(edit, tables, keys)
    return (
        f"Appended. Ratings: {counts['new']:,} new, {counts['replaced']:,} replaced, "
        f"{counts['same']:,} stored already, {counts['older']:,} passed over for newer ones. "
        f"Trust edges: {len(tables.trust):,}."
        + (f" Forgotten users left out: {len(gone):,}." if gone else "")
        + f"{created(edit, 'users')}{created(edit, 'items')}"
    )


def _ratings(tables: Tables, keys: Mapping[str, int], live: bool) -> Iterator[Rating]:
    columns = (column.tolist() for column in tables.ratings.filled())
    for user, item, value, at, review, _ in zip(*columns, strict=True):
        at = None if at == NO_TIME else at
        yield Rating(tables.users[user], keys[tables.items[item]], value, at, review or None, live)


def merge_ratings(edit: Edit, ratings: Sequence[Rating]) -> Counter[str]:
    """Store those that are not older than the stored rating of their pair.

    A rating with no time is older than any that has one, or that was given live. Returns how many
    were "new", "replaced" a stored one, were the "same" as it, or were "older".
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
            older = at is not None and one.at < at
        if value == one.value and one.at in (None, at):
            counts["same"] += 1
            if one.review and not older:
                given.append(one._replace(live=live or one.live))
        elif older:
            counts["older"] += 1
        else:
            counts["new" if value is None else "replaced"] += 1
            given.append(one._replace(live=live or one.live))
    edit.set_ratings(given)
    return counts


def _add_marks(edit: Edit, tables: Tables, keys: Mapping[str, int]) -> None:
    rated = {user: edit.ratings_of(user) for user in tables.seen}
    seen = ((user, item, {}) for user, items in tables.seen.items() for item in items)
    edit.set_edges("SEEN", (edge for edge in seen if keys[edge[1]] not in rated[edge[0]]))
    avoided = tables.avoided_items.items()
    edit.set_edges("AVOIDS", ((user, item, {}) for user, items in avoided for item in items))
    edit.put_users(
        {"id": user, "avoidedTags": sorted(edit.avoided_tags(user).union(tags)) or None}
        for user, tags in tables.avoided_tags.items()
    )
