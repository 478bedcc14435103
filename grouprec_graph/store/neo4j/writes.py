"""Each kind of write, as a function of an open `Edit`. It returns what to tell the user."""

import time
from collections.abc import Sequence
from itertools import chain

import numpy as np

from grouprec_graph.core import limits, titles
from grouprec_graph.core.errors import (
    ConflictError,
    InputError,
    NotFoundError,
    check_members,
    not_found,
    quoted,
)
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.tables import NO_TIME, Tables
from grouprec_graph.results import Evening
from grouprec_graph.store.neo4j import groups
from grouprec_graph.store.neo4j.edit import Edit, Rating, parts


def _now() -> int:
    return time.time_ns() // 10**6


def _item(edit: Edit, name: str, suggest: bool = True) -> tuple[int, str]:
    """An item's key, and its name for a message."""
    [key] = titles.resolve(edit.graph, [name], suggest)
    items = edit.graph.items(np.array([key]))
    return key, quoted(items.title[0] or items.id[0])


def _created(edit: Edit, kind: str) -> str:
    """A sentence that names the new users or items, so that a misspelled one is noticed."""
    names = edit.created[kind]
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return f" New {kind}: {', '.join(map(quoted, names[:5]))}{more}." if names else ""


def rate(edit: Edit, user: str, item: str, value: float, review: str | None, new: bool) -> str:
    edit.need_users([user], new)
    try:
        key, label = _item(edit, item, suggest=not new)
    except NotFoundError as error:
        if not new:
            raise NotFoundError(f"{error} Use --new to add a new item.") from None
        key, label = edit.put_items([clean_id(item)], {}, {})[item], f"the new item {quoted(item)}"
    [before] = edit.set_ratings([Rating(user, key, value, _now(), review)])
    was = "" if before is None else f" (it was {before:g})"
    return f"{quoted(user)} rated {label} {value:g}{was}.{_created(edit, 'users')}"


def unrate(edit: Edit, user: str, item: str) -> str:
    edit.need_users([user])
    key, label = _item(edit, item)
    [before] = edit.set_ratings([Rating(user, key, None)])
    if before is None:
        raise NotFoundError(f"{quoted(user)} has not rated {label}.")
    return f"Removed the rating of {label} by {quoted(user)} (it was {before:g})."


def trust(edit: Edit, truster: str, trustee: str, weight: float, new: bool) -> str:
    if truster == trustee:
        raise InputError("Trust needs two different users.")
    if not 0 < weight <= 1:
        raise InputError(
            f"A trust weight is above 0 and at most 1, not {weight:g}. `untrust` removes trust."
        )
    edit.need_users([truster, trustee], new)
    before = edit.set_trust([(truster, trustee, weight)])
    was = f" (it was {before[0]:g})" if before else ""
    said = f"{quoted(truster)} trusts {quoted(trustee)} with weight {weight:g}{was}."
    return said + _created(edit, "users")


def untrust(edit: Edit, truster: str, trustee: str) -> str:
    edit.need_users([truster, trustee])
    if not (before := edit.set_trust([(truster, trustee, None)])):
        raise NotFoundError(f"{quoted(truster)} does not trust {quoted(trustee)}.")
    return f"{quoted(truster)} no longer trusts {quoted(trustee)} (the weight was {before[0]:g})."


def forget(edit: Edit, user: str) -> str:
    edit.need_users([user])
    ratings, edges = edit.delete_user(user)
    return f"Erased {quoted(user)}, with their ratings ({ratings:,}) and trust edges ({edges:,})."


def add_item(edit: Edit, item: str, title: str | None, tags: Sequence[str], replace: bool) -> str:
    if (exists := bool(edit.graph.keys([item]))) and not replace:
        raise ConflictError(f"Item {quoted(item)} exists. Use --replace to set its title or tags.")
    edit.put_items([item], {item: title} if title else {}, {item: tags} if tags else {})
    return f"{'Updated' if exists else 'Added'} item {quoted(item)}."


def remove_item(edit: Edit, item: str) -> str:
    if not edit.graph.keys([item]):  # a repeated call must not find another item by its title
        raise not_found("item", item, edit.graph.names("item"), edit.graph.summary.where)
    key, label = _item(edit, item)
    return f"Removed {label}, with its ratings ({edit.delete_item(key):,})."


def create_group(edit: Edit, name: str, members: list[str], new: bool) -> str:
    if groups.read_groups(edit.graph, [name]):
        raise ConflictError(f"Group {quoted(name)} exists. `group add` adds members to it.")
    edit.need_users(members, new)
    groups.add_members(edit.run, {name: members})
    return f"Created group {quoted(name)}, of {len(members)}.{_created(edit, 'users')}"


def add_members(edit: Edit, name: str, members: list[str], new: bool) -> str:
    size = len({*groups.read_group(edit.graph, name).members, *members})
    limits.check("members", size, limits.GROUP_SIZE)
    edit.need_users(members, new)
    groups.add_members(edit.run, {name: members})
    return f"Group {quoted(name)} now has {size} members.{_created(edit, 'users')}"


def remove_members(edit: Edit, name: str, members: list[str]) -> str:
    group = groups.read_group(edit.graph, name)
    check_members(members, group.members, name)
    edit.run("write/remove_members", group=name, members=members)
    return f"Group {quoted(name)} now has {len(group.members) - len(members)} members."


def delete_group(edit: Edit, name: str) -> str:
    evenings = len(groups.read_group(edit.graph, name).history)
    edit.run("write/delete_group", group=name)
    return f"Deleted group {quoted(name)}, with its evenings ({evenings})."


def choose(edit: Edit, name: str, item: str, served: dict[str, float]) -> str:
    history, (_, label) = groups.read_group(edit.graph, name).history, _item(edit, item)
    if any(evening.item == item for evening in history):
        raise ConflictError(f"Group {quoted(name)} has chosen {label} before.")
    groups.add_evenings(edit.run, name, [Evening(item, None, _now(), served)])
    return f"Group {quoted(name)} chose {label}."


def unchoose(edit: Edit, name: str, item: str) -> str:
    groups.read_group(edit.graph, name)
    key, label = _item(edit, item)
    if not edit.run("write/unchoose", group=name, key=key):
        raise NotFoundError(f"Group {quoted(name)} has not chosen {label}.")
    return f"Removed the evening on which group {quoted(name)} chose {label}."


def check_append(tables: Tables) -> None:
    """One transaction must fit in the server's heap."""
    described = len(tables.titles.keys() | tables.tags.keys())
    members = sum(map(len, tables.groups.values()))
    rows = len(tables.ratings) + len(tables.trust) + described + members
    limits.check("rows for one append", rows, limits.APPEND_ROWS)
    named = len(tables.users) + len(tables.items)
    limits.check("different users and items for one append", named, limits.APPEND_IDS)
    texts = chain(tables.ratings.review or (), tables.titles.values(), *tables.tags.values())
    length = sum(len(text) for text in texts if text)
    limits.check("characters of text for one append", length, limits.APPEND_CHARACTERS)


def append(edit: Edit, tables: Tables) -> str:
    """A rating replaces a stored one of the same pair, unless both have times and it is older."""
    new, edges, scale = tables.ratings, tables.trust, edit.graph.summary.scale
    if len(new) and tables.scale.likes_only and tables.scale.low == 1 and not scale.likes_only:
        raise InputError(f"These rows hold likes, but the dataset holds ratings from {scale}.")
    edit.need_users(tables.users, new=True)
    keys = edit.put_items(tables.items, tables.titles, tables.tags)
    times = [NO_TIME] * len(new) if new.time is None else new.time.tolist()
    columns = new.user.tolist(), new.item.tolist(), new.value.tolist(), times
    ratings = [
        Rating(
            tables.users[user], keys[tables.items[item]], value, None if at == NO_TIME else at, text
        )
        for user, item, value, at, text in zip(
            *columns, new.review or [None] * len(new), strict=True
        )
    ]
    timed = {(one.user, one.key): one.at for one in ratings if one.at is not None}
    stored = (
        row for part in parts(list(timed)) for row in edit.run("write/times", pairs=part)[0][0]
    )
    older = {(user, key) for user, key, at in stored if at > timed[user, key]}
    before = edit.set_ratings([one for one in ratings if (one.user, one.key) not in older])
    ends = ([tables.users[at] for at in end.tolist()] for end in (edges.truster, edges.trustee))
    edit.set_trust(list(zip(next(ends), next(ends), edges.weight.tolist(), strict=True)))
    for group in groups.read_groups(edit.graph, list(tables.groups)):
        limits.check(
            "members", len({*group.members, *tables.groups[group.name]}), limits.GROUP_SIZE
        )
    groups.add_members(edit.run, tables.groups)
    added = before.count(None)
    return (
        f"Appended. Ratings: {added:,} new, {len(before) - added:,} replaced, "
        f"{len(older):,} older than those stored and left out. Trust edges: {len(edges):,}."
        f"{_created(edit, 'users')}{_created(edit, 'items')}"
    )
