"""Neo4j, a replica of it and memory give equal answers."""

import random

import pytest

from grouprec_graph import Recommender
from grouprec_graph.core.graph import CONTACTS, HEAVY, MATCHES, WALK
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.methods.papers.neighbors import HUB
from grouprec_graph.readers import read_amazon, read_filmtrust
from tests.shared_data import shared
from tests.store.checks import assert_figures_match_edges, assert_same, outcome
from tests.store.fixtures import fresh_names
from tests.store.plain import Plain, generated, odd_ids
from tests.store.questions import ById, every_answer

WITHOUT_TEXT = [name for name, entry in METHODS.items() if not entry.needs_text]
USERS, ITEMS = odd_ids("u", 40), odd_ids("i", 30)


class Routes:
    def __init__(self, database, name, tables):
        database.load(tables, name)
        self.name, self.tables, self.memory = name, tables, Recommender.from_tables(tables)
        self.stored = [database.open(name), database.open(name, in_memory=True)]

    def agree(self, ask):
        """The answer, once it has been the same by every route."""
        wanted = ask(self.memory)
        for route in self.stored:
            assert_same(ask(route), wanted)
        return wanted

    def agree_on_graph(self, question):
        return self.agree(lambda route: route._read(question))

    def agree_on_method(self, members, **options):
        listed = self.agree(lambda route: route.recommend(members, 5, **options))
        items = [one.item for one in listed.items] or self.tables.items[:1]
        why = self.agree(lambda route: route.explain_item(items[0], members, **options))
        method = options["method"]
        asked = [*items, self.tables.items[-1]]
        self.agree(lambda route: route.predict(members, asked, method=method))
        neighbor = next((term.user for term in why.terms if term.user), self.tables.users[0])
        for item in (None, items[0]):
            self.agree(
                lambda route, item=item: outcome(
                    lambda one: one.explain_neighbor(neighbor, members, item=item, **options), route
                )
            )
        return listed


@pytest.fixture(scope="module")
def odd(database):
    with fresh_names(database) as fresh:
        yield Routes(database, fresh(), generated(reviews=True).tables())


def test_a_load_stores_the_right_figures(odd, cypher):
    assert_figures_match_edges(cypher, odd.name)


@pytest.mark.parametrize(
    ("members", "items"), [(USERS[:4], ITEMS[2:9]), ([USERS[-1], USERS[4]], ITEMS[-1:]), ([], [])]
)
def test_every_question(odd, members, items):
    odd.agree_on_graph(lambda graph: every_answer(graph, members, items))


def test_the_questions_about_reviews(odd):
    def question(graph):
        [key] = graph.keys(ITEMS[:1]).values()
        people = graph.raters(ById(graph).keys(ITEMS[:1])).packed()
        return graph.inferred(people).tolist(), graph.inferences(people.ids(), key)

    wanted = odd.memory._read(question)
    assert wanted[1] and any(value % 1 for value in wanted[0])
    assert_same(odd.stored[0]._read(question), wanted)


@pytest.mark.parametrize("method", METHODS)
def test_every_method(odd, method):
    assert odd.agree_on_method([USERS[4], USERS[2], USERS[3], USERS[-1]], method=method).items


@pytest.mark.parametrize("method", METHODS)
def test_filters(odd, method):
    for filters in (
        {"tags": ["COMEDY", "strasse"], "without_tags": ["Drama"]},
        {"only": [*ITEMS[:12], f"Café {ITEMS[13]}"], "exclude": ITEMS[:2], "allow_seen": 1},
    ):
        options = filters | {"method": method}
        listed = odd.agree(lambda route, options=options: route.recommend(USERS[:2], **options))
        assert listed.items
        odd.agree(lambda route, options=options: route.explain_item(ITEMS[5], USERS[:2], **options))


@pytest.mark.parametrize(
    "options",
    [{"strategy": name} for name in STRATEGIES]
    + [{"method": "gritrust", "balance": "lvtp-median"}, {"neighbors": 2}, {"shortlist": "all"}],
    ids=str,
)
def test_options(odd, options):
    odd.agree(lambda route: route.recommend(group="friday", **options))


def test_groups_and_titles(odd):
    assert len(odd.agree(lambda route: route.groups())) == 2
    assert odd.agree(lambda route: route.search("CAFE 190")).items
    guests = {"!first": {ITEMS[3]: 5, ITEMS[0]: 1}, "v": {ITEMS[0]: 4}, "~none": {}}
    for method in WITHOUT_TEXT:
        odd.agree(lambda one, m=method: one.recommend(USERS[:2], method=m, guest_ratings=guests))
    for user in USERS[:3]:
        assert odd.agree(lambda route, user=user: route.quiz(user, 5)).items
        odd.agree(lambda route, user=user: route.ratings(user))
    groups = {f"g{at}": USERS[at : at + 2] for at in range(22)}
    assert len(odd.agree(lambda route: list(route.recommend_groups(groups, 2, workers=1)))) == 22


@pytest.fixture(scope="module")
def crowded(database):
    """A member past WALK and CONTACTS, a rater on each side of HEAVY, and items past HUB."""
    users, items = odd_ids("u", HUB + 20), odd_ids("i", HEAVY + 1)
    hubs, rng = items[: WALK // len(users) + 3], random.Random(0)
    ratings = {(user, item): rng.randint(1, 5) for user in users for item in hubs}
    ratings |= {(user, rng.choice(items[50:90])): rng.randint(1, 5) for user in users}
    ratings |= {("heavy", item): rng.randint(1, 5) for item in items}
    ratings |= {("almost", item): rng.randint(1, 5) for item in items[1:]}
    ratings |= {("member", item): rng.randint(1, 5) for item in [*hubs[2:], items[50], items[-1]]}
    ratings |= {("member", items[at]): 3 for at in (100, 101)}
    trust = {("member", user): 0.5 for user in users[: CONTACTS + 50]}
    trust |= {("heavy", users[0]): 1, (users[1], "almost"): 1, (users[-1], "member"): 1}
    with fresh_names(database) as fresh:
        yield Routes(database, fresh(), Plain(ratings=ratings, trust=trust).tables())


def test_the_bounds_cut_in_the_same_place(crowded):
    neighborhood = crowded.agree_on_graph(lambda graph: ById(graph).neighborhood(["member"], 2000))
    assert sum(count for _, count, *_ in neighborhood["facts"]) > WALK
    (_, near, end), others = neighborhood["links"][0], [user for user, _ in neighborhood["others"]]
    assert end - near == CONTACTS
    assert "almost" in others[:near] and "heavy" not in others[:near]

    def question(graph):
        raters = graph.raters(ById(graph).keys(odd_ids("i", 101)[-1:])).ids()
        pairs = [side.ids() for side in graph.trusting_pairs(10)]
        return raters, pairs, graph.search(["i"]).id.tolist()

    raters, pairs, found = crowded.agree_on_graph(question)
    assert raters == ["almost", "member"] and "heavy" not in pairs[0] and len(found) == MATCHES


@pytest.mark.parametrize("method", WITHOUT_TEXT)
def test_methods_past_the_bounds(crowded, method):
    hub = odd_ids("i", 1)
    crowded.agree(lambda route: route.recommend(["member"], 3, method=method))
    answer = crowded.agree(lambda route: route.predict(["member"], hub, method=method))
    by_raters = method not in ("blend", "popular", "svmgr")
    assert by_raters == any(f"{HUB:,}" in note for note in answer.notes)


def test_a_long_history_with_many_neighbors_fits_the_servers_memory(crowded):
    def links(graph):
        return graph.neighborhood(["heavy"], 2000).others.ids()

    assert len(crowded.agree_on_graph(links)) > HUB


def test_a_copy_in_pages_misses_nothing(crowded):
    assert Plain.of(crowded.stored[0]._stored.tables(text=True)) == Plain.of(crowded.tables)


@pytest.mark.parametrize(
    ("path", "sizes", "methods"),
    [
        ("filmtrust", (1_642, 2_071, 35_494, 1_853), WITHOUT_TEXT),
        ("amazon-2014/reviews_Musical_Instruments_5.json.gz", (1_429, 900, 10_261, 0), METHODS),
        pytest.param(
            "amazon-2014/ratings_Beauty_5.csv.gz",
            (22_363, 12_101, 198_502, 0),
            WITHOUT_TEXT,
            marks=pytest.mark.slow,
        ),
    ],
    ids=["FilmTrust", "Musical Instruments", "Beauty"],
)
def test_real_data(database, name, path, sizes, methods):
    tables = (read_filmtrust if path == "filmtrust" else read_amazon)(shared(f"data/{path}"))
    routes, rng = Routes(database, name, tables), random.Random(0)
    stats = routes.stored[0].stats()
    assert (stats.users, stats.items, stats.ratings, stats.trust) == sizes
    for method in methods:
        assert routes.agree_on_method(rng.sample(tables.users, rng.randint(2, 5)), method=method)
