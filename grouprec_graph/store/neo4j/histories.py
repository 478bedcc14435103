"""One user's history in Neo4j, and the catalog that outside titles are matched against."""

from collections import Counter
from collections.abc import Mapping, Sequence

from grouprec_graph.core.errors import ConflictError, not_found, quoted
from grouprec_graph.core.matching import Entry
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import History, NamedItem, RatedItem
from grouprec_graph.store.neo4j.append import check, merge_ratings
from grouprec_graph.store.neo4j.edit import Edit, Rating
from grouprec_graph.store.neo4j.graph import Neo4jGraph

PAGE = 20_000  # items in one reply


def read_catalog(graph: Neo4jGraph) -> list[Entry]:
    """Every item, by id. One with no title has an empty one."""
    starts = range(0, graph.summary.keys, PAGE)
    pages = (graph.run("catalog", start=start, stop=start + PAGE)[0][0] for start in starts)
    return sorted(
        Entry(item, title or "", year, links or ())
        for page in pages
        for item, title, year, links in page
    )


def catalog_for(graph: Neo4jGraph, tables: Tables) -> list[Entry]:
    """The catalog, or nothing if no item of these tables to append could be named by title."""
    check(tables)
    bare = [item for item in tables.items if item not in tables.titles]
    return read_catalog(graph) if len(graph.keys(bare)) < len(bare) else []


def read_history(graph: Neo4jGraph, user: str) -> History:
    for rated, seen in graph.run("history", user=user):
        return History(user, [RatedItem(*row) for row in rated], [NamedItem(*row) for row in seen])
    raise not_found("user", user, graph.names("user"), graph.summary.where)


def add_user(edit: Edit, user: str) -> str:
    if not edit.missing_users([user]):
        raise ConflictError(f"User {quoted(user)} exists.")
    edit.need_users([user], new=True)
    return f"Added user {quoted(user)}."


def add_history(
    edit: Edit,
    user: str,
    new: bool,
    items: Sequence[Entry],
    tags: Mapping[str, Sequence[str]],
    history: Mapping[str, tuple[float | None, int | None]],
    counts: Counter[str],
) -> str:
    """`history` has a rating, or None for seen, and a time, by item id.

    `items` are to be added, with their `tags`. `counts` gets those of `merge_ratings`.
    """
    edit.need_users([user], new)
    edit.put_items(
        [one.id for one in items],
        titles={one.id: one.title for one in items},
        tags=tags,
        years={one.id: one.year for one in items if one.year},
        links={one.id: one.links for one in items if one.links},
    )
    keys = edit.graph.keys(list(history))
    for item in history.keys() - keys:
        raise ConflictError(f"Item {quoted(item)} was removed meanwhile. Import again.")
    given = [Rating(user, keys[item], *one) for item, one in history.items() if one[0] is not None]
    counts.clear()  # a transaction may be tried again
    counts.update(merge_ratings(edit, given))
    rated = edit.ratings_of(user)
    seen = [(user, item) for item in history if keys[item] not in rated]
    before = edit.set_edges("SEEN", [(*pair, {}) for pair in seen])
    parts = {
        "new": counts["new"],
        "changed": counts["replaced"],
        "stored already": counts["same"],
        "passed over for newer ones": counts["older"],
    }
    ratings = ", ".join(f"{count:,} {what}" for what, count in parts.items() if count) or "none"
    return (
        f"Imported for {'the new user ' * bool(edit.created['users'])}{quoted(user)}. "
        f"Ratings: {ratings}. Newly marked as seen: {len(seen) - len(before):,}."
        + (f" New items: {len(items):,}." if items else "")
    )
