"""Members' tokens, and what waits for someone's consent: requests for trust, and invitations.

The writes are functions of an open `Edit`, which return what to tell the user.
"""

from grouprec_graph.core import limits
from grouprec_graph.core.errors import NotFoundError, not_found, quoted
from grouprec_graph.results import Account, Membership, NamedItem
from grouprec_graph.store.neo4j import writes
from grouprec_graph.store.neo4j.edit import Edit
from grouprec_graph.store.neo4j.graph import Neo4jGraph


def read_memberships(graph: Neo4jGraph, user: str) -> list[Membership]:
    """The groups that this user is in or is invited to, sorted by name."""
    rows = sorted(map(tuple, graph.run("accounts/groups", user=user)))
    return [
        Membership(name, sorted(members), sorted({*invited} - {*members}))
        for name, members, invited in rows
    ]


def read_account(graph: Neo4jGraph, user: str) -> Account:
    if not (rows := graph.run("accounts/account", user=user)):
        raise not_found("user", user, graph.names("user"), graph.summary.where)
    has_token, *edges, tags, avoided, seen = rows[0]
    trusts, trusted_by, asked, asked_by = (dict(sorted(pairs)) for pairs in edges)
    memberships = read_memberships(graph, user)
    return Account(
        user,
        has_token,
        trusts,
        trusted_by,
        asked,
        asked_by,
        groups=[group for group in memberships if user in group.members],
        invitations=[group for group in memberships if user in group.invited],
        avoided_tags=sorted(tags),
        avoided_items=[NamedItem(*item) for item in sorted(avoided)],
        seen=[NamedItem(*item) for item in sorted(seen)],
    )


def invite(edit: Edit, user: str, digest: str, new: bool) -> str:
    edit.need_users([user], new)
    earlier = " Their earlier link no longer works." * read_account(edit.graph, user).has_token
    edit.put_users([{"id": user, "token": digest}])
    return f"Invited {quoted(user)}.{earlier}"


def revoke(edit: Edit, user: str) -> str:
    edit.need_users([user])
    if not read_account(edit.graph, user).has_token:
        raise NotFoundError(f"{quoted(user)} has no token.")
    edit.put_users([{"id": user, "token": None}])
    return f"The token of {quoted(user)} no longer works."


def ask_trust(edit: Edit, truster: str, trustee: str, weight: float) -> str:
    """Trust that was agreed to before can change its weight without being asked for again."""
    writes.check_trust(truster, trustee, weight)
    edit.need_users([truster, trustee])
    account = read_account(edit.graph, truster)
    if account.trusts.get(trustee, 0) > 0:
        return writes.trust(edit, truster, trustee, weight, False)
    limits.check("open requests for trust", len({*account.asked, trustee}), limits.REQUESTS)
    edit.set_edges("ASKED", [(truster, trustee, {"weight": weight})])
    return f"{quoted(truster)} asks to trust {quoted(trustee)}. It counts once that is accepted."


def accept_trust(edit: Edit, truster: str, trustee: str) -> str:
    return writes.trust(edit, truster, trustee, _take_request(edit, truster, trustee), False)


def decline_trust(edit: Edit, truster: str, trustee: str) -> str:
    _take_request(edit, truster, trustee)
    return f"{quoted(truster)} no longer asks to trust {quoted(trustee)}."


def _take_request(edit: Edit, truster: str, trustee: str) -> float:
    edit.need_users([truster, trustee])
    weight = read_account(edit.graph, truster).asked.get(trustee)
    if weight is None:
        raise NotFoundError(f"{quoted(truster)} has not asked to trust {quoted(trustee)}.")
    edit.set_edges("ASKED", [(truster, trustee, None)])
    return weight


def invite_members(edit: Edit, name: str, users: list[str]) -> str:
    members = set(edit.graph.group(name).members)
    edit.need_users(users)
    invited = [user for user in users if user not in members]
    edit.set_edges("INVITED_TO", [(user, name, {}) for user in invited])
    return f"Invited {len(invited)} to group {quoted(name)}. They are in once they join."


def join_group(edit: Edit, name: str, user: str) -> str:
    _take_invitation(edit, name, user)
    return writes.add_members(edit, name, [user], False)


def decline_group(edit: Edit, name: str, user: str) -> str:
    _take_invitation(edit, name, user)
    return f"{quoted(user)} is no longer invited to group {quoted(name)}."


def _take_invitation(edit: Edit, name: str, user: str) -> None:
    """The refusal is the same whether or not the group exists."""
    edit.need_users([user])
    if not any(
        one.name == name and user in one.invited for one in read_memberships(edit.graph, user)
    ):
        raise NotFoundError(f"{quoted(user)} has no invitation to a group {quoted(name)}.")
    edit.set_edges("INVITED_TO", [(user, name, None)])
