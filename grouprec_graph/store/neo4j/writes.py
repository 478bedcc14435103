"""Each kind of write, as a function of an open `Edit`. It returns what to tell the user."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from grouprec_graph.core import limits, titles
from grouprec_graph.core.errors import (
    ConflictError,
    GroupRecError,
    InputError,
    NotFoundError,
    check_members,
    first_few,
    not_found,
    quoted,
)
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.matching import year_in
from grouprec_graph.results import Evening
from grouprec_graph.store.neo4j import groups
from grouprec_graph.store.neo4j.edit import Edit, Rating, UnknownError


def now() -> int:
    return time.time_ns() // 10**6


def unknown_item(name: str, advice: str = "") -> UnknownError:
    def explain(graph: Graph) -> GroupRecError:
        try:
            titles.resolve(graph, [name])
        except GroupRecError as error:
            return error
        return not_found("item", name, graph.names("item"), graph.summary.where)

    return UnknownError(explain, advice)


def find_item(edit: Edit, name: str, advice: str = "") -> tuple[int, str, str]:
    """An item's key, its id, and its name for a message."""
    if found := edit.read_items([name]).get(name):
        return found[0], name, quoted(found[1] or name)
    try:
        [key] = titles.resolve(edit.graph, [name], suggest=False)
    except NotFoundError:
        raise unknown_item(name, advice) from None
    items = edit.graph.items(np.array([key]))
    return key, items.id[0], quoted(items.title[0] or items.id[0])


def created(edit: Edit, kind: str) -> str:
    """A sentence that names the new users or items, so that a misspelled one is noticed."""
    names = edit.created[kind]
    return f" New {kind}: {first_few(names)}." if names else ""


def rate(
    edit: Edit, user: str, item: str, value: float, review: str | None, at: int | None, new: bool
) -> str:
    edit.need_users([user], new)
    # Leave to create a user must not turn a misspelled title into an item.
    for_user = bool(edit.created["users"]) and titles.reads_as_title(edit.graph, item)
    advice = " Add a new item first." if for_user else " Use `new=True` to add a new item."
    try:
        key, _, label = find_item(edit, item, advice)
    except UnknownError:
        if for_user or not new:
            raise
        key, label = edit.put_items([clean_id(item)])[item], f"the new item {quoted(item)}"
    before = edit.give(Rating(user, key, value, now() if at is None else at, review))
    was = "" if before is None else f" (it was {before:g})"
    return f"{quoted(user)} rated {label} {value:g}{was}.{created(edit, 'users')}"


def unrate(edit: Edit, user: str, item: str) -> str:
    edit.need_users([user])
    key, _, label = find_item(edit, item)
    before = edit.give(Rating(user, key, None))
    if before is None:
        raise NotFoundError(f"{quoted(user)} has not rated {label}.")
    return f"Removed the rating of {label} by {quoted(user)} (it was {before:g})."


def seen(edit: Edit, user: str, item: str) -> str:
    edit.need_users([user])
    key, item, label = find_item(edit, item)
    if key in edit.ratings_of(user):
        return f"{quoted(user)} has rated {label}, so it counts as seen already."
    edit.set_edges("SEEN", [(user, item, {})])
    return f"{quoted(user)} has seen {label}."


def unseen(edit: Edit, user: str, item: str) -> str:
    edit.need_users([user])
    key, item, label = find_item(edit, item)
    if not edit.set_edges("SEEN", [(user, item, None)]):
        rated = " They rated it: `unrate` takes that back." if key in edit.ratings_of(user) else ""
        raise NotFoundError(f"{quoted(user)} has not marked {label} as seen.{rated}")
    return f"{label} no longer counts as seen by {quoted(user)}."


def _tag(tag: str) -> str:
    return f"the tag {quoted(tag)}"


def avoid(edit: Edit, user: str, tags: Sequence[str], items: Sequence[str]) -> str:
    edit.need_users([user])
    for tag in tags:
        if not edit.run("write/has_tag", tag=tag.casefold()):
            raise UnknownError(partial(_unknown_tag, tag))
    found = [find_item(edit, item) for item in items]
    edit.set_edges("AVOIDS", [(user, item, {}) for _, item, _ in found])
    _set_tags(edit, user, edit.avoided_tags(user) | {tag.casefold() for tag in tags})
    named = [*map(_tag, tags), *(label for *_, label in found)]
    return f"{quoted(user)} avoids {' and '.join(named)}."


def _unknown_tag(tag: str, graph: Graph) -> GroupRecError:
    return not_found("tag", tag, graph.names("tag"), graph.summary.where)


def _set_tags(edit: Edit, user: str, tags: set[str]) -> None:
    limits.check("avoided tags", len(tags), limits.NAMED_ITEMS)
    edit.put_users([{"id": user, "avoidedTags": sorted(tags) or None}])


def unavoid(edit: Edit, user: str, tags: Sequence[str], items: Sequence[str]) -> str:
    edit.need_users([user])
    avoided, found = edit.avoided_tags(user), [find_item(edit, item) for item in items]
    for tag in tags:
        if tag.casefold() not in avoided:
            raise not_found("tag", tag, avoided, f" among those that {quoted(user)} avoids")
    before = edit.set_edges("AVOIDS", [(user, item, None) for _, item, _ in found])
    for _, item, label in found:
        if (user, item) not in before:
            raise NotFoundError(f"{quoted(user)} does not avoid {label}.")
    _set_tags(edit, user, avoided - {tag.casefold() for tag in tags})
    named = [*map(_tag, tags), *(label for *_, label in found)]
    return f"{quoted(user)} no longer avoids {' or '.join(named)}."


def check_trust(truster: str, trustee: str, weight: float) -> None:
    if truster == trustee:
        raise InputError("Trust needs two different users.")
    if not 0 < weight <= 1:
        raise InputError(
            f"A trust weight is above 0 and at most 1, not {weight:g}. `untrust` removes trust."
        )


def trust(edit: Edit, truster: str, trustee: str, weight: float, new: bool) -> str:
    check_trust(truster, trustee, weight)
    edit.need_users([truster, trustee], new)
    before = edit.set_trust([(truster, trustee, weight)])
    was = f" (it was {before[0]:g})" if before else ""
    said = f"{quoted(truster)} trusts {quoted(trustee)} with weight {weight:g}{was}."
    return said + created(edit, "users")


def untrust(edit: Edit, truster: str, trustee: str) -> str:
    edit.need_users([truster, trustee])
    if not (before := edit.set_trust([(truster, trustee, None)])):
        raise NotFoundError(f"{quoted(truster)} does not trust {quoted(trustee)}.")
    return f"{quoted(truster)} no longer trusts {quoted(trustee)} (the weight was {before[0]:g})."


def forget(edit: Edit, user: str) -> str:
    edit.need_users([user])
    ratings, edges = edit.delete_user(user)
    return f"Erased {quoted(user)}, with their ratings ({ratings:,}) and trust edges ({edges:,})."


def add_item(
    edit: Edit, item: str, title: str | None, tags: Sequence[str], year: int | None, replace: bool
) -> str:
    if (exists := bool(edit.graph.keys([item]))) and not replace:
        raise ConflictError(f"Item {quoted(item)} exists. Use `replace=True` to describe it anew.")
    if not exists and title in (None, item) and year_in(item):
        found, named = titles.with_name(edit.graph, item)
        for at in (at for at in named if found.year[at] == year_in(item)):
            raise ConflictError(
                f"{quoted(found.title[at] or found.id[at])} is in the catalog already."
            )
    facts: list[Any] = [{item: fact} if fact else {} for fact in (title, tags, year)]
    edit.put_items([item], *facts)
    return f"{'Updated' if exists else 'Added'} item {quoted(item)}."


def remove_item(edit: Edit, item: str) -> str:
    if not edit.graph.keys([item]):  # a repeated call must not find another item by its title
        raise unknown_item(item)
    key, _, label = find_item(edit, item)
    return f"Removed {label}, with its ratings ({edit.delete_item(key):,})."


def create_group(edit: Edit, name: str, members: list[str], new: bool) -> str:
    if edit.graph.groups([name]):
        raise ConflictError(f"Group {quoted(name)} exists. `group add` adds members to it.")
    edit.need_users(members, new)
    edit.add_members({name: members})
    return f"Created group {quoted(name)}, of {len(members)}.{created(edit, 'users')}"


def add_members(edit: Edit, name: str, members: list[str], new: bool) -> str:
    size = len({*edit.graph.group(name).members, *members})
    limits.check("members", size, limits.GROUP_SIZE)
    edit.need_users(members, new)
    edit.add_members({name: members})
    return f"Group {quoted(name)} now has {size} members.{created(edit, 'users')}"


def remove_members(edit: Edit, name: str, members: list[str]) -> str:
    group = edit.graph.group(name)
    check_members(members, group.members, name)
    for kind in ("MEMBER_OF", "INVITED_TO"):  # an old invitation must not let them back in
        edit.set_edges(kind, [(user, name, None) for user in members])
    return f"Group {quoted(name)} now has {len(group.members) - len(members)} members."


def delete_group(edit: Edit, name: str) -> str:
    evenings = len(edit.graph.group(name).history)
    edit.run("write/delete_group", group=name)
    return f"Deleted group {quoted(name)}, with its evenings ({evenings})."


def choose(edit: Edit, name: str, item: str, served: dict[str, float]) -> str:
    history, (*_, label) = edit.graph.group(name).history, find_item(edit, item)
    if any(evening.item == item for evening in history):
        raise ConflictError(f"Group {quoted(name)} has chosen {label} before.")
    groups.add_evenings(edit.run, name, [Evening(item, None, now(), served)])
    return f"Group {quoted(name)} chose {label}."


def unchoose(edit: Edit, name: str, item: str) -> str:
    edit.graph.group(name)
    key, _, label = find_item(edit, item)
    if not edit.run("write/unchoose", group=name, key=key):
        raise NotFoundError(f"Group {quoted(name)} has not chosen {label}.")
    return f"Removed the evening on which group {quoted(name)} chose {label}."
