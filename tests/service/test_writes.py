"""Writes on Neo4j, and that each counts in the next answer."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

from grouprec_graph.service.dispatch import Dispatcher
from tests.service.support import PAIR, listed, ok, refused


def write(client, path, **fields):
    return ok(client.post(f"/v1/{path}", json=fields))


def test_a_rating_counts_in_the_next_answer(on_neo4j, dataset):
    before = listed(on_neo4j, members=PAIR)
    assert write(on_neo4j, "rate", user="ana", item=before[0], value=2)["dataset"] == dataset
    assert before[0] not in listed(on_neo4j, members=PAIR)
    write(on_neo4j, "unrate", user="ana", item=before[0])
    assert listed(on_neo4j, members=PAIR) == before


def test_so_does_a_write_from_elsewhere(on_neo4j, stored):
    first = listed(on_neo4j, members=PAIR)[0]
    stored.rate("ben", first, 5)
    assert first not in listed(on_neo4j, members=PAIR)


def test_odd_ids_pass_through_every_write(on_neo4j, stored):
    user, item, group = '../Zoë\'s/"id"', "a/b?c=%2F#d", ".."
    write(on_neo4j, "item/add", item=item, title="<script>", tags=["Odd"])
    refused(on_neo4j.post("/v1/item/add", json={"item": item}), 409)
    refused(on_neo4j.post("/v1/rate", json={"user": user, "item": item, "value": 4}), 404)
    write(on_neo4j, "rate", user=user, item=item, value=4, new=True)
    assert listed(on_neo4j, members=PAIR, tags=["Odd"]) == [item]

    def trusts():
        answer = write(on_neo4j, "explain/neighbor", neighbor=user, members=["ana"])
        return answer["links"][0]["trusts"]

    write(on_neo4j, "trust", truster="ana", trustee=user, weight=0.5)
    assert trusts() == 0.5
    write(on_neo4j, "untrust", truster="ana", trustee=user)
    assert trusts() is None

    write(on_neo4j, "group/create", name=group, members=[user, "ana"])
    write(on_neo4j, "group/add", name=group, members=["ben"])
    write(on_neo4j, "group/remove", name=group, members=["ana"])
    pick = listed(on_neo4j, group=group)[0]
    write(on_neo4j, "group/choose", group=group, item=pick)
    saved = ok(on_neo4j.get("/v1/group", params={"name": group}))
    assert (saved["members"], saved["history"][0]["item"]) == ([user, "ben"], pick)
    assert pick not in listed(on_neo4j, group=group)

    write(on_neo4j, "group/delete", name=group)
    write(on_neo4j, "item/remove", item=item)
    write(on_neo4j, "forget", user=user)
    assert group not in [one.name for one in stored.groups()]
    assert ok(on_neo4j.get("/v1/search?text=script"))["items"] == []
    refused(on_neo4j.post("/v1/recommend", json={"members": [user]}), 404)


def test_concurrent_clients_each_read_their_own_writes(on_neo4j, stored):
    def rate_and_look(user):
        for _ in range(2):
            [first] = listed(on_neo4j, members=[user], n=1)
            write(on_neo4j, "rate", user=user, item=first, value=3)
            assert first not in listed(on_neo4j, members=[user], n=100)

    users, before = stored.users()[:8], stored.stats().ratings
    with ThreadPoolExecutor(len(users)) as pool:
        list(pool.map(rate_and_look, users))
    assert stored.stats().ratings == before + 2 * len(users)


def test_an_undo_does_not_overtake_a_rating_that_waits(on_neo4j, monkeypatch):
    waiting, rate = threading.Event(), Dispatcher.rate

    async def late(*given):
        waiting.set()
        await asyncio.sleep(0.5)
        return await rate(*given)

    monkeypatch.setattr(Dispatcher, "rate", late)
    before = listed(on_neo4j, members=PAIR)
    with ThreadPoolExecutor(1) as pool:
        rating = pool.submit(write, on_neo4j, "rate", user="ana", item=before[0], value=2)
        assert waiting.wait(60)
        undo = write(on_neo4j, "unrate", user="ana", item=before[0])
    assert undo["revision"] > rating.result()["revision"]
    assert listed(on_neo4j, members=PAIR) == before
