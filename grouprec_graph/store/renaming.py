"""Moving all that is known of an item to another id."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from grouprec_graph.core.contents import Contents
from grouprec_graph.core.graph import distinct_tags
from grouprec_graph.core.matching import Entry, Matcher, year_in
from grouprec_graph.core.tables import Tables, grouped
lazy from grouprec_graph.readers.numbering import latest_of_each_pair


def renamed(tables: Tables, ids: Mapping[str, str]) -> Tables:
    """`ids` has the new id for each old one. The item there keeps its own title and year."""

    def keyed[T](facts: Mapping[str, T]) -> dict[str, T]:
        return {ids.get(item, item): fact for item, fact in facts.items()}

    def listed(lists: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
        return grouped((user, ids.get(one, one)) for user, some in lists.items() for one in some)

    items = sorted({ids.get(item, item) for item in tables.items})
    position = {item: at for at, item in enumerate(items)}
    moved = np.array([position[ids.get(item, item)] for item in tables.items], np.int32)
    ratings = replace(tables.ratings, item=moved[tables.ratings.item])
    return replace(
        tables,
        items=items,
        ratings=ratings.take(latest_of_each_pair(ratings.user, ratings.item, ratings.time)),
        titles={item: title for item, title in tables.titles.items() if item not in ids},
        tags=keyed(tables.tags),
        years={item: year for item, year in tables.years.items() if item not in ids},
        links=keyed(tables.links),
        seen=listed(tables.seen),
        avoided_items=listed(tables.avoided_items),
    )


def adopted(old: Contents, new: Tables) -> Contents:
    """A club adds a film that its catalog lacks, and a later catalog brings it under another id.

    That is taken to be so for a live item whose id is its title and year, if just one of the
    load's new items has its outside id, or else that title and year and no other outside id.
    The club's own tags stay, since a veto may rest on them.
    """
    was, ids = old.tables, {}
    own = [
        item
        for item in sorted(old.live.items.difference(new.items))
        if year_in(item) and was.titles.get(item, item) == item
    ]
    if not own:
        return old
    matcher = Matcher(
        Entry(item, new.titles[item], new.years.get(item), new.links.get(item, ()))
        for item in sorted(new.titles.keys() - was.items)
    )
    for item in own:
        links = was.links.get(item, ())
        namesakes = (one for one in matcher.named(item) if not (links and one.links))
        found = matcher.linked(links) or [one for one in namesakes if one.year == year_in(item)]
        if len(found) == 1:
            ids[item] = found[0].id
    if not ids:
        return old
    history = {
        name: [replace(one, item=ids.get(one.item, one.item)) for one in evenings]
        for name, evenings in old.history.items()
    }
    tables, live = renamed(was, ids), old.live.items.difference(ids)
    for item in ids.values():
        loaded = new.tags.get(item, ())
        tags = distinct_tags((*loaded, *tables.tags.get(item, ())))
        if len(tags) > len(distinct_tags(loaded)):
            tables.tags[item], live = tuple(tags.values()), live | {item}
    return replace(old, tables=tables, history=history, live=replace(old.live, items=live))
