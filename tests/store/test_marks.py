"""Vetoes, seen marks, times, series and groups count in the next answer, by every route."""

from dataclasses import replace

from grouprec_graph import Recommender
from tests.methods.blend.worlds import world
from tests.methods.data import listed
from tests.store.checks import assert_same

WORLD = world(150, 120, each=8)
GROUP = WORLD.users[3:6]


def test_each_write_reaches_neo4j_and_its_copy(database, name):
    titles = {
        item: f"Saga {at % 7} {'I' * (1 + at % 3)} (19{at % 100:02})"
        for at, item in enumerate(WORLD.items[::2])
    }
    database.load(replace(WORLD.tables(), titles=titles), name)
    direct, copy = database.open(name), database.open(name, in_memory=True)

    def ask(**options):
        """The list, once it has been the same by every route."""
        fresh = Recommender.from_tables(direct._tables(text=False))
        answer = direct.recommend(GROUP, 30, **options)
        assert_same([one.recommend(GROUP, 30, **options) for one in (copy, fresh)], [answer] * 2)
        assert_same(copy.similar(answer.items[0].item), direct.similar(answer.items[0].item))
        return answer

    first, second, *_ = before = listed(ask())
    assert any(term.kind == "trend" for term in direct.explain_item(first, GROUP).terms)
    direct.seen(GROUP[0], first)
    direct.avoid(GROUP[1], items=[second])
    direct.avoid(GROUP[2], tags=["Horror"])
    assert not any(one.item in (first, second) or "Horror" in one.tags for one in ask().items)
    direct.unseen(GROUP[0], first)
    direct.unavoid(GROUP[1], items=[second])
    direct.unavoid(GROUP[2], tags=["Horror"])
    assert listed(ask()) == before
    direct.rate(GROUP[0], first, 5)
    direct.add_item("new", "Saga 1 IV (1999)", ["Western", "Silent"])
    direct.rate(WORLD.users[9], "new", 5)
    assert first not in listed(ask(year="1950:", novelty=0.5))


def test_a_saved_group_is_read_in_the_state_of_its_question(database, name):
    database.load(WORLD.tables(), name)
    direct, copy = database.open(name), database.open(name, in_memory=True)
    direct.create_group("club", GROUP)
    earlier = copy.caught_up()
    pick = listed(earlier.recommend(group="club"))[0]
    direct.add_members("club", ["late"], new=True)
    assert earlier.recommend(group="club").members == GROUP  # it does not know "late" yet
    for write in (lambda: direct.choose("club", pick), lambda: direct.unchoose("club", pick)):
        write()
        assert_same(*(one.recommend(group="club", strategy="fair") for one in (copy, direct)))
    direct.delete_group("club")
    direct.create_group("other", GROUP[:1])
    assert copy._read(lambda graph: list(graph.groups)) == ["other"]
