"""Lays outside data onto a stored catalog: one person's export, or rows to append."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from grouprec_graph.core import limits, titles
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.matching import Entry, Matcher
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers.histories import Viewing, Work
from grouprec_graph.store.renaming import renamed


@dataclass
class Linked:
    """An export in the catalog's terms. `history` has a rating or None, and a time, by item id."""

    history: dict[str, tuple[float | None, int | None]] = field(default_factory=dict)
    matched: int = 0
    unmatched: list[str] = field(default_factory=list)
    new_items: dict[str, Entry] = field(default_factory=dict)
    new_tags: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of those
    notes: list[str] = field(default_factory=list)


class Finder:
    """Finds a site's works in a catalog: by outside id, else by title and year."""

    def __init__(self, catalog: Sequence[Entry]) -> None:
        # An item with no title goes by its id, unless that is a number.
        self._matcher = Matcher(
            one if one.title or one.id.isdecimal() else one._replace(title=one.id)
            for one in catalog
        )
        self._by_id = {one.id: one for one in self._matcher.entries}

    def __contains__(self, item: str) -> bool:
        return item in self._by_id

    def find(self, work: Work) -> list[Entry]:
        """Several items mean that the work cannot be told from a namesake."""
        if found := self._matcher.linked(work.links) or self._with_id(work):
            return found
        for match in (self._matcher.named, self._matcher.near) if work.by_title else ():
            for year in work.years or [None]:
                for title in work.titles:
                    if found := [one for one in match(title, year) if not _differs(work, one)]:
                        return found
        return []

    def _with_id(self, work: Work) -> list[Entry]:
        """A catalog's own ids may be ISBNs or IMDb's. Seven bare digits may also be chance."""
        for link in work.links:
            site, _, number = link.partition(":")
            if entry := self._by_id.get(f"tt{number}" if site == "imdb" else number):
                return [entry]
            if (entry := self._by_id.get(number)) and (
                number[0] == "0" or entry.year in work.years
            ):
                return [entry]
        return []


def _differs(work: Work, entry: Entry) -> bool:
    """Two IMDb ids mean two films, unless the year agrees: IMDb does merge ids."""
    both = (any(link.startswith("imdb:") for link in one.links) for one in (work, entry))
    return all(both) and entry.year not in work.years


def link_history(
    viewings: Sequence[Viewing], catalog: Sequence[Entry], scale: Scale, add_items: bool
) -> Linked:
    """Of two viewings of one item, the later in the list counts, unless it has no rating."""
    finder, linked = Finder(catalog), Linked()
    items: dict[Work, str] = {}
    for work in sorted({one.work for one in viewings}):
        year = next(iter(work.years), None)
        name = f"{work.titles[0]} ({year})" if year else work.titles[0]
        found = finder.find(work)
        if len(found) == 1:
            items[work] = found[0].id
            linked.matched += 1
            continue
        linked.unmatched.append(work.titles[0])
        if found:
            linked.notes.append(titles.several(name, found))
        elif add_items and work.by_title:
            item = name[: limits.ID_CHARACTERS].strip()
            if item not in finder and item not in linked.new_items:
                linked.new_items[item] = Entry(item, name, year, work.links)
                linked.new_tags[item], items[work] = work.tags, item
    for work, share, at in viewings:
        if work in items:
            value = _rescaled(share, scale)
            if share is not None or items[work] not in linked.history:
                linked.history[items[work]] = value, at
    return linked


def _rescaled(share: float | None, scale: Scale) -> float | None:
    """Among likes, a rating in the lower half of its scale says only that the item was seen."""
    if share is None or (scale.likes_only and share <= 0.5):
        return None
    value = round(scale.low + share * (scale.high - scale.low), 3)
    return min(max(value, scale.low), scale.high)


def link_tables(tables: Tables, catalog: Sequence[Entry]) -> tuple[Tables, int]:
    """The tables with each item that is named by a stored title under its id, and their number.

    A name is a new id if the tables give it a title, or if it has the form of the catalog's ids
    in a table that is mostly of ids. A title that several items have is an error.
    """
    known = {one.id for one in catalog}
    matcher = Matcher(titles.entry(*one) for one in catalog)
    found = {
        name: matcher.named(name, tables.years.get(name))
        or ([] if name in known else matcher.near(name, tables.years.get(name)))
        for name in tables.items
        if name not in tables.titles
    }
    like_ids = {name for name, ones in found.items() if any(_is_like(name, one) for one in ones)}
    by_title = sum(bool(found[name]) for name in found.keys() - known - like_ids)
    is_titles = by_title > len(known.intersection(tables.items))
    ids = {}
    for name, ones in found.items():
        if not ones or (name in like_ids and not is_titles):
            continue
        if name in known:
            if name in like_ids and name not in [one.id for one in ones]:
                raise InputError(
                    f"{quoted(name)} is one item's id and another's title. "
                    f"For the title, write {quoted(ones[0].title)}."
                )
        elif len(ones) > 1:
            raise InputError(titles.several(name, ones))
        else:
            ids[name] = ones[0].id
    return (renamed(tables, ids) if ids else tables), len(ids)


def _is_like(name: str, entry: Entry) -> bool:
    """Whether a name has the form of this item's id, as "300" has that of "51662"."""
    forms = {re.sub(r"[a-z]+", "a", re.sub(r"\d+", "0", text)) for text in (name, entry.id)}
    return " " not in name and len(forms) == 1
