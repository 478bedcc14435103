"""How a person gets started: with an export from another site, or with a quiz."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from grouprec_graph.api.writer import Id, Writer
from grouprec_graph.core import limits, options
from grouprec_graph.core.errors import not_found
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.read_options import FilePath, ReadOptions
from grouprec_graph.core.tables import NO_TIME, Tables
from grouprec_graph.results import Change, History, Imported, NamedItem, Quiz, RatedItem

if TYPE_CHECKING:
    from grouprec_graph.store.sources import Source


class Histories(Writer):
    """The part of `Recommender` that is about one user's own ratings."""

    _source: Source

    def _read[T](self, question: Callable[[Graph], T]) -> T:
        return self._source.read(question)

    def add_user(self, user: Id) -> Change:
        """Add a user who has no ratings yet."""
        from grouprec_graph.store.neo4j import histories

        return self._writable.write(histories.add_user, clean_id(user))

    def import_history(
        self,
        site: str,
        file: FilePath | bytes,
        user: Id,
        *,
        new: bool = False,
        add_items: bool = False,
        encoding: str = "utf-8",
        date_format: str | None = None,
    ) -> Imported:
        """Store one person's export from "letterboxd", "imdb" or "goodreads", as a path or bytes.

        A stored rating that is newer stays. What the catalog lacks is left out, unless `add_items`.
        """
        from grouprec_graph.api.linking import link_history
        from grouprec_graph.readers.histories import read_history
        from grouprec_graph.store.neo4j import histories

        stored, name, counts = self._writable, clean_id(user), Counter[str]()
        viewings = read_history(site, file, ReadOptions(encoding=encoding, date_format=date_format))
        with self._progress.task("Matching titles"):
            catalog, summary = stored.read(lambda g: (histories.read_catalog(g), g.summary))
            linked = link_history(viewings, catalog, summary.scale, add_items)
        given = list(linked.new_items.values()), linked.new_tags, linked.history, counts
        change = stored.write(histories.add_history, name, new, *given)
        rated = sum(value is not None for value, _ in linked.history.values())
        sizes = rated, len(linked.history) - rated, counts["new"], linked.matched
        where = change.server, change.dataset, change.revision, change.message
        return Imported(*where, *sizes, linked.unmatched, linked.notes, list(linked.new_items))

    def ratings(self, user: Id) -> History:
        """A user's ratings, newest first, and what they have seen without rating it."""
        name = clean_id(user)
        if self._stored:
            from grouprec_graph.store.neo4j.histories import read_history

            history = self._stored.read(lambda graph: read_history(graph, name))
        else:
            history = _history_in(self._source.tables(text=False), name)
        history.items.sort(key=lambda one: (one.at is None, -(one.at or 0), one.item))
        history.seen.sort(key=lambda one: one.item)
        return history

    def quiz(self, user: Id, n: int = 20, *, skip: Iterable[Id] = ()) -> Quiz:
        """The items to ask this user about, best first. `skip` has those that they do not know."""
        from grouprec_graph.ranking.quiz import questions

        options.whole("`n=`", n, 1, limits.QUIZ_LENGTH)
        unknown, history = options.names("skip", skip), self.ratings(user)
        known = [one.item for one in (*history.items, *history.seen)]
        items = self._read(lambda graph: questions(graph, n, known, unknown))
        return Quiz(history.user, items)


def _history_in(tables: Tables, user: str) -> History:
    if user not in tables.users:
        raise not_found("user", user, tables.users)
    own = tables.ratings.take(np.flatnonzero(tables.ratings.user == tables.users.index(user)))
    items = [tables.items[at] for at in own.item.tolist()]
    times = [NO_TIME] * len(own) if own.time is None else own.time.tolist()
    rated = [
        RatedItem(item, tables.titles.get(item), value, None if at == NO_TIME else at)
        for item, value, at in zip(items, own.value.tolist(), times, strict=True)
    ]
    seen = [NamedItem(item, tables.titles.get(item)) for item in tables.seen.get(user, ())]
    return History(user, rated, seen)
