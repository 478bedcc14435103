"""A group's next evening: who is here, and their votes. Also what one person attended.

Each person's part is one TONIGHT edge to the group. It counts only if it is newer than the group's
last pick, so any pick starts a new evening, and taking the pick back restores the old one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grouprec_graph.core import limits
from grouprec_graph.core.errors import ConflictError, InputError, quoted
from grouprec_graph.results import Attended, Evening, Group, Plan, Votes
from grouprec_graph.store.neo4j import writes
from grouprec_graph.store.neo4j.edit import Edit
from grouprec_graph.store.neo4j.graph import Neo4jGraph


def _last_pick(group: Group) -> int:
    return (group.history[-1].at or 0) if group.history else 0


def read_plans(graph: Neo4jGraph, group: Group) -> dict[str, Plan]:
    rows = graph.run("club/plans", group=group.name, since=_last_pick(group))
    return {user: Plan(group.name, *said) for user, *said in rows}


def present(group: Group, plans: dict[str, Plan]) -> list[str]:
    """The members who are not away, then the guests."""
    members = [user for user in group.members if not (user in plans and plans[user].away)]
    guests = {user for user, plan in plans.items() if plan.guest}.difference(group.members)
    return [*members, *sorted(guests)]


def read_votes(graph: Neo4jGraph, plans: dict[str, Plan], here: list[str]) -> Iterator[Votes]:
    """Of those who are here. A veto is a no, whatever they have said."""
    said = {user: plans[user] for user in here if user in plans}
    items = sorted({item for plan in said.values() for item in plan.yes + plan.no})
    for item, title, vetoes in graph.run("club/voted", ids=items, users=here) if items else ():
        no = [user for user in here if user in vetoes or (user in said and item in said[user].no)]
        yes = [user for user, plan in said.items() if item in plan.yes and user not in vetoes]
        yield Votes(item, title, yes, no, agreed=yes == here)


def read_evenings(graph: Neo4jGraph, user: str) -> list[tuple[Attended, bool]]:
    """Newest first, each with whether the user has rated its pick or marked it seen."""
    return [
        (Attended(item, title, group, at, round(served, 1)), answered)
        for item, title, group, at, served, answered in graph.run("club/evenings", user=user)
    ]


def _open(edit: Edit, name: str, user: str) -> tuple[Group, Plan, list[str]]:
    group = edit.graph.group(name)
    edit.need_users([user])
    plans = read_plans(edit.graph, group)
    return group, plans.get(user, Plan(name)), present(group, plans)


def _put(edit: Edit, group: Group, user: str, plan: Plan) -> None:
    said = plan.to_dict() | {"at": max(writes.now(), _last_pick(group) + 1)}
    edit.run("club/put_plan", group=said.pop("group"), user=user, plan=said)


def attend(edit: Edit, name: str, user: str, here: bool) -> str:
    group, plan, people = _open(edit, name, user)
    member = user in group.members
    if here:
        limits.check("members", len({*people, user}), limits.GROUP_SIZE)
    _put(edit, group, user, replace(plan, away=member and not here, guest=here and not member))
    return f"{quoted(user)} is {'here' if here else 'away'} for group {quoted(name)}."


def vote(edit: Edit, name: str, user: str, item: str, yes: bool | None) -> str:
    group, plan, people = _open(edit, name, user)
    if user not in people:
        raise InputError(f"{quoted(user)} is not here for group {quoted(name)}, so has no vote.")
    _, item, label = writes.find_item(edit, item)
    if any(evening.item == item for evening in group.history):
        raise ConflictError(f"Group {quoted(name)} has chosen {label} before.")
    plan.yes = [one for one in plan.yes if one != item] + [item] * (yes is True)
    plan.no = [one for one in plan.no if one != item] + [item] * (yes is False)
    limits.check("votes for one evening", len(plan.yes + plan.no), limits.VOTES)
    _put(edit, group, user, plan)
    return f"{quoted(user)} says {'nothing' if yes is None else 'yes' if yes else 'no'} to {label}."


def check_evening(now: int, expected: int, last: Evening | None) -> None:
    if now != expected:
        latest = f" The last pick is {quoted(last.title or last.item)}." if last else ""
        raise ConflictError(
            f"Someone has just made or taken back a pick, so yours was not made.{latest}"
        )


def check_present(now: Sequence[str], expected: Sequence[str]) -> None:
    if set(now) != set(expected):
        raise ConflictError(
            f"Who is here has changed, to {', '.join(map(quoted, now)) or 'nobody'}. "
            "Nothing was picked. Look at the list again."
        )


def pick(edit: Edit, name: str, item: str, served: dict[str, float], evening: int) -> str:
    group = edit.graph.group(name)
    check_evening(len(group.history) + 1, evening, group.history[-1] if group.history else None)
    check_present(present(group, read_plans(edit.graph, group)), list(served))
    return writes.choose(edit, name, item, served)
