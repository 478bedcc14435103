"""The library's questions. The command and the service are thin layers over this class."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np

from grouprec_graph.api import batches
from grouprec_graph.api.club import Club
from grouprec_graph.api.writer import Id
from grouprec_graph.core import options, titles
from grouprec_graph.core.arrays import numbers, ratio
from grouprec_graph.core.errors import InputError, not_found, quoted
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.matching import those_holding
from grouprec_graph.core.options import FILTERS, Options
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.read_options import FilePath, FilePaths, ReadOptions
from grouprec_graph.core.registry import METHODS
from grouprec_graph.core.tables import Report, Tables
from grouprec_graph.explain.item import explain_item
from grouprec_graph.explain.neighbor import explain_neighbor
from grouprec_graph.ranking.question import Question
from grouprec_graph.ranking.related import related
from grouprec_graph.ranking.request import Request
from grouprec_graph.results import (
    Change,
    Group,
    ItemExplanation,
    Match,
    Matches,
    NeighborExplanation,
    Prediction,
    Recommendation,
    Related,
    Stats,
)
from grouprec_graph.store.memory import MemoryGraph
from grouprec_graph.store.sources import InMemory, Source

if TYPE_CHECKING:
    import pandas as pd

    from grouprec_graph.analytics import Analysis
    from grouprec_graph.evaluation import Evaluation, Reproduction
    from grouprec_graph.store.neo4j.dataset import Dataset
    from grouprec_graph.store.neo4j.replica import Replica

Groups = Mapping[Any, Iterable[Id]]  # members, by the name of their group
FEW_GROUPS = 20  # up to this many are asked of Neo4j one by one; more are worth a copy


class Recommender(Club):
    """Answers for groups. Make one with `from_files`, `from_frames` or `connect`.

    Keyword options are the fields of `Options`. `group` names a saved group: `members` are then
    its guests, and `absent` its members who are away. One object may serve many threads.
    """

    def __init__(
        self,
        source: Source,
        progress: Progress = SILENT,
        stored: Dataset | None = None,
        replica: Replica | None = None,
    ) -> None:
        super().__init__(stored, progress)
        self._source, self._replica, self._checks = source, replica, True

    @classmethod
    def from_files(
        cls,
        ratings: FilePaths,
        trust: FilePaths | None = None,
        items: FilePaths | None = None,
        groups: FilePaths | None = None,
        *,
        progress: Progress = SILENT,
        **reading: Any,
    ) -> Self:
        """Answer from files, in memory. Keywords are the fields of `ReadOptions`."""
        from grouprec_graph.readers import read_files

        tables = read_files(ratings, trust, items, groups, ReadOptions(**reading), progress)
        return cls.from_tables(tables, progress)

    @classmethod
    def from_frames(
        cls,
        ratings: pd.DataFrame,
        trust: pd.DataFrame | None = None,
        items: pd.DataFrame | None = None,
        groups: pd.DataFrame | None = None,
        **reading: Any,
    ) -> Self:
        """Answer from DataFrames, in memory. They are checked by the same rules as files."""
        from grouprec_graph.readers import read_frames

        return cls.from_tables(read_frames(ratings, trust, items, groups, ReadOptions(**reading)))

    @classmethod
    def from_tables(cls, tables: Tables, progress: Progress = SILENT) -> Self:
        """Answer in memory from what one of the `readers` returned."""
        return cls(InMemory(tables), progress)

    @staticmethod
    def connect(
        dataset: str | None = None, *, in_memory: bool = False, **server: Any
    ) -> Recommender:
        """Answer from a dataset in Neo4j. Keywords are those of `Database`.

        With `in_memory`, answers come from a copy that catches up with every write first.
        """
        from grouprec_graph.api.server import Server

        found = Server(**server)
        try:
            recommender = Recommender(*found.parts(dataset, in_memory))
        except BaseException:
            found.close()
            raise
        recommender._close = found.close
        return recommender

    @property
    def report(self) -> Report | None:
        """For files and frames: what was read, merged, dropped and assumed."""
        return self._source.tables(False).report if isinstance(self._source, InMemory) else None

    def caught_up(self) -> Self:
        """For an `in_memory` connection: catch up now, and return a twin that does not check again.

        It lets many questions that are already waiting share one round trip to Neo4j.
        """
        if self._replica:
            self._replica.catch_up()
        twin = copy.copy(self)
        twin._checks = False
        return twin

    def ping(self, *, write: bool = False) -> None:
        """Raise unless Neo4j answers and has the dataset. It waits for no question and no write.

        With `write`, Neo4j must also commit something, which it cannot after a disk error.
        """
        if self._stored:
            self._stored.ping(write)

    def lag(self) -> int:
        """How many writes the copy of an `in_memory` connection has yet to take."""
        return self._replica.lag() if self._replica else 0

    def _read[T](self, question: Callable[[Graph], T], chosen: Options | None = None) -> T:
        if self._replica and not (chosen and METHODS[chosen.method].needs_text):
            return self._replica.read(question, self._checks)
        return self._source.read(question)

    def _ask[T](
        self,
        answer: Callable[[Question], T],
        members: Iterable[Id],
        group: Id | None,
        absent: Iterable[Id],
        chosen: Options,
        for_list: bool = True,
    ) -> T:
        """A saved group is read in the same state of the data as the rest of its question."""
        present = options.members([*options.listed("members", members), *chosen.guest_ratings])
        request, away = Request(present, chosen), options.members(absent)
        name = None if group is None else clean_id(group)
        if name is None and away:
            raise InputError("Only a member of a saved group can be absent. Name the group.")

        def ask(graph: Graph) -> T:
            whole = request if name is None else request.of_group(graph.group(name), away)
            return answer(Question(graph, whole, for_list))

        return self._read(ask, chosen)

    def recommend(
        self,
        members: Iterable[Id] = (),
        n: int = 10,
        *,
        group: Id | None = None,
        absent: Iterable[Id] = (),
        **given: Any,
    ) -> Recommendation:
        """The best `n` items for these people, with ratings and reasons."""
        return self._ask(Question.recommend, members, group, absent, Options.of(given | {"n": n}))

    @overload
    def recommend_groups[T](
        self, groups: Groups, n: int = 10, *, convert: Callable[[Recommendation], T], **given: Any
    ) -> Iterator[T]: ...

    @overload
    def recommend_groups(
        self, groups: Groups, n: int = 10, *, convert: None = None, **given: Any
    ) -> Iterator[Recommendation]: ...

    def recommend_groups(
        self,
        groups: Groups,
        n: int = 10,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        convert: Callable[[Recommendation], Any] | None = None,
        reasons: bool = True,
        **given: Any,
    ) -> Iterator[Any]:
        """A list for each named group, in order, on all cores or on a Dask `scheduler`.

        `convert` turns each list into what is yielded, in the process that made the list.
        Without `reasons`, it leaves them empty, and is quicker.
        """
        from grouprec_graph.runtime import parallel

        chosen = Options.of(given | {"n": n})
        if not hasattr(groups, "items"):
            raise InputError('The groups must map names to members, as in {"friday": ["ana"]}.')
        if chosen.guest_ratings:
            raise InputError("`guest_ratings=` is for one group, not for a list for each of many.")
        requests = [
            batches.request(clean_id(name), options.members(members), chosen, reasons)
            for name, members in groups.items()
        ]
        everyone = {user for request in requests for user in request.members}
        for user in chosen.weights.keys() - everyone:
            raise InputError(f"{quoted(user)} has a weight but is in none of the groups.")
        if len(requests) <= FEW_GROUPS and not scheduler:
            task = requests, convert
            return iter(self._read(lambda graph: batches.recommend_each(graph, task), chosen))
        tables = self._tables(text=METHODS[chosen.method].needs_text)
        for user in sorted(everyone.difference(tables.users)):  # before any list is given out
            name = next(request.group for request in requests if user in request.members)
            raise not_found("user", user, tables.users, f", named in group {quoted(name or '')}")
        starts = range(0, len(requests), batches.CHUNK)
        tasks = [(requests[at : at + batches.CHUNK], convert) for at in starts]
        graph = self._source.graph if isinstance(self._source, InMemory) else None
        build = partial(MemoryGraph.of, tables, self.dataset)
        done = parallel.stream(
            batches.recommend_each, build, tasks, built=graph, workers=workers, scheduler=scheduler
        )
        return chain.from_iterable(done)

    def predict(
        self,
        members: Iterable[Id] = (),
        items: Iterable[Id] = (),
        *,
        group: Id | None = None,
        absent: Iterable[Id] = (),
        **given: Any,
    ) -> Prediction:
        """The group's rating of each of these items, named by id or title."""
        chosen = Options.of(given)
        for name in ("n", "shortlist", *FILTERS):
            if getattr(chosen, name) != getattr(Options, name):
                raise InputError(f'"{name}" shapes a list, so `predict` cannot use it.')
        if chosen.declared.shares:
            raise InputError(
                f'"{chosen.strategy}" builds a whole list, so `predict` cannot use it.'
            )
        if not (names := options.names("items", items)):
            raise InputError("Name at least one item to predict.")
        return self._ask(lambda one: one.predict(names), members, group, absent, chosen, False)

    def explain_item(
        self,
        item: Id,
        members: Iterable[Id] = (),
        *,
        group: Id | None = None,
        absent: Iterable[Id] = (),
        **given: Any,
    ) -> ItemExplanation:
        """Why this item is, or is not, on the list that the same options give."""
        chosen = Options.of(given)
        name = options.name(item)
        return self._ask(lambda one: explain_item(one, name), members, group, absent, chosen)

    def explain_neighbor(
        self,
        neighbor: Id,
        members: Iterable[Id] = (),
        *,
        item: Id | None = None,
        group: Id | None = None,
        absent: Iterable[Id] = (),
        **given: Any,
    ) -> NeighborExplanation:
        """Why this person is, or is not, a neighbor: for the list, or for one item."""
        chosen = Options.of(given)
        asked = clean_id(neighbor), None if item is None else options.name(item)
        return self._ask(lambda one: explain_neighbor(one, *asked), members, group, absent, chosen)

    def choose(
        self, group: Id, item: Id, *, guests: Iterable[Id] = (), absent: Iterable[Id] = ()
    ) -> Change:
        """Record a saved group's pick, and how well it served each person who was there."""
        return self._choose(clean_id(group), *self._served(group, item, guests, absent))

    def _served(
        self, group: Id, item: Id, guests: Iterable[Id], absent: Iterable[Id]
    ) -> tuple[str, dict[str, float]]:
        _, name = self._writable, options.name(item)
        return self._ask(lambda one: one.served_by(name), guests, group, absent, Options())

    def group(self, name: Id) -> Group:
        """A saved group's members and history."""
        return self._source.group(clean_id(name))

    def groups(self) -> list[Group]:
        return self._source.groups()

    def search(self, text: str, n: int = 10) -> Matches:
        """Items whose title holds every word of the text. An untitled item goes by its id."""
        words, count = options.name(text), Options(n=n).n

        def matches(graph: Graph) -> Matches:
            found, order = titles.search(graph, words)
            means = ratio(found.total, found.raters * (not graph.summary.scale.likes_only))
            facts = zip(found.id, found.title, found.raters.tolist(), numbers(means), strict=True)
            rows = [Match(*row) for row in facts]
            return Matches([rows[at] for at in order[:count]])

        return self._read(matches)

    def similar(self, item: Id, n: int = 10) -> Related:
        """The items that are most like this one, with reasons."""
        name, count = options.name(item), Options(n=n).n
        return self._read(lambda graph: related(graph, name, count))

    def item_id(self, name: Id) -> str:
        """The id of the item with this id, or else with this title."""
        wanted = [options.name(name)]
        return str(self._read(lambda g: g.items(np.array(titles.resolve(g, wanted))).id[0]))

    def users(self, holding: str = "") -> list[str]:
        """The users' ids, or those that hold this text whatever its case and accents, sorted."""
        return those_holding(str(holding), self._read(lambda graph: graph.names("user")))

    def stats(self) -> Stats:
        summary = self._read(lambda graph: graph.summary)
        rated = not summary.scale.likes_only
        sizes = summary.users, summary.items, summary.ratings, summary.trust
        mean = summary.mean if rated and summary.ratings else None
        return Stats(summary.name, *sizes, list(summary.scale) if rated else None, mean)

    def _tables(self, text: bool) -> Tables:
        with self._progress.task("Reading the dataset"):
            return self._source.tables(text)

    def analyze(self, *, graphml: FilePath | None = None, seed: int = 0) -> Analysis:
        """The trust network's shape and reach. With `graphml`, also write it to that file."""
        from grouprec_graph import analytics

        tables = self._tables(text=False)
        if graphml is not None:
            analytics.write_graphml(tables, os.fspath(graphml), seed=seed)
        return analytics.analyze(tables, seed=seed)

    def evaluate(self, **given: Any) -> Evaluation:
        """Compare methods on held-out ratings. Keywords are the fields of `EvaluationOptions`."""
        from grouprec_graph import evaluation

        chosen = evaluation.EvaluationOptions(**given)
        return evaluation.evaluate(self._tables(text=True), chosen, self._progress)

    def reproduce(self, paper: str, **given: Any) -> Reproduction:
        """Run the experiments of one paper, "ngr" or "gritrust", on this data."""
        from grouprec_graph import evaluation

        return evaluation.reproduce(
            paper, self._tables(text=True), progress=self._progress, **given
        )
