"""What a member may do, and what an app may. Each method is `Recommender`'s, with fewer rights.

A member's fellows are the people in their saved groups. Being in a group is agreeing to be asked
about by its members; everyone else is an outsider, and is never named in a question or an answer.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from grouprec_graph.api import disclosure, inputs
from grouprec_graph.api.disclosure import (
    MemberChange,
    MemberExplanation,
    MemberImport,
    MemberList,
    MemberMatches,
    MemberStats,
    change,
    cut,
)
from grouprec_graph.api.recommender import Recommender
from grouprec_graph.api.writer import Id
from grouprec_graph.core import limits, options
from grouprec_graph.core.errors import ForbiddenError, NotFoundError, quoted
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.matching import those_holding
from grouprec_graph.results import (
    Account,
    Catalog,
    Group,
    History,
    Membership,
    NamedItem,
    Picks,
    Quiz,
    Takeout,
    Tonight,
)


class App:
    """Lists for any group, holding only what may be shown to all of its members."""

    def __init__(self, recommender: Recommender) -> None:
        self._all = recommender

    def recommend(
        self,
        members: Iterable[Id] = (),
        n: int = 10,
        *,
        group: Id | None = None,
        absent: Iterable[Id] = (),
        **given: Any,
    ) -> MemberList:
        disclosure.check_options(given)
        with _naming_nobody():
            whole = self._all.recommend(members, n, group=group, absent=absent, **given)
        return disclosure.recommendation(whole, None)

    def similar(self, item: Id, n: int = 10) -> disclosure.MemberRelated:
        return disclosure.related(self._all.similar(item, n))


class Member:
    """One user's rights. What they lack raises `ForbiddenError`, or is no method at all."""

    def __init__(self, recommender: Recommender, user: Id) -> None:
        self._all, self.user = recommender, clean_id(user)

    def _self(self, *users: Id) -> None:
        """One of these must be this member."""
        if self.user not in map(clean_id, users):
            raise ForbiddenError(f"This token acts for {quoted(self.user)} only.")

    def _own(self, name: Id, groups: list[Membership] | None = None) -> Membership:
        """The refusal is the same whether or not the group exists."""
        for group in self._all.memberships(self.user) if groups is None else groups:
            if group.name == clean_id(name):
                return group
        raise ForbiddenError(f"{quoted(self.user)} is in no group {quoted(clean_id(name))}.")

    def _present(self, members: Iterable[Id], group: Id | None) -> list[str]:
        """The members or guests of a question, once it is sure that they may be asked about."""
        users = options.members(members)
        if group is None and users in ([], [self.user]):
            return users
        groups = self._all.memberships(self.user)
        if group is not None:
            self._own(group, groups)
        elif self.user not in users:
            raise ForbiddenError(f"{quoted(self.user)} must be among the members.")
        fellows = {self.user}.union(*(one.members for one in groups))
        if group is not None and not fellows.issuperset(users):
            fellows.update(self._all.tonight(group).guests)  # whom the operator brought
        for user in (user for user in users if user not in fellows):
            raise ForbiddenError(
                f"{quoted(user)} shares no group with {quoted(self.user)}. Invite them to one."
            )
        return users

    def recommend(
        self, members: Iterable[Id] = (), n: int = 10, *, group: Id | None = None, **given: Any
    ) -> MemberList:
        absent, users = given.pop("absent", ()), self._present(members, group)
        disclosure.check_options(given)
        whole = self._all.recommend(users, n, group=group, absent=absent, **given)
        return disclosure.recommendation(whole, self.user)

    def explain_item(
        self, item: Id, members: Iterable[Id] = (), *, group: Id | None = None, **given: Any
    ) -> MemberExplanation:
        absent, users = given.pop("absent", ()), self._present(members, group)
        disclosure.check_options(given)
        whole = self._all.explain_item(item, users, group=group, absent=absent, **given)
        return disclosure.explanation(whole, self.user)

    def similar(self, item: Id, n: int = 10) -> disclosure.MemberRelated:
        return disclosure.related(self._all.similar(item, n))

    def search(self, text: str, n: int = 10) -> MemberMatches:
        return MemberMatches([cut(NamedItem, match) for match in self._all.search(text, n).items])

    def stats(self) -> MemberStats:
        return cut(MemberStats, self._all.stats())

    def users(self, holding: str = "") -> list[str]:
        """Only those whom this member knows of: through a group, trust, or a request for it."""
        own = self._all.account(self.user)
        known = {self.user, *own.trusts, *own.trusted_by, *own.asked, *own.asked_by}
        known.update(*(group.members + group.invited for group in own.groups))
        return those_holding(holding, sorted(known))

    def account(self, user: Id) -> Account:
        self._self(user)
        return self._all.account(user)

    def ratings(self, user: Id) -> History:
        self._self(user)
        return self._all.ratings(user)

    def quiz(self, user: Id, n: int = 20, *, skip: Iterable[Id] = ()) -> Quiz:
        self._self(user)
        return self._all.quiz(user, n, skip=skip)

    def group(self, name: Id) -> Group:
        return disclosure.group(self._all.group(self._own(name).name))

    def groups(self) -> list[Group]:
        names = [group.name for group in self._all.memberships(self.user)]
        return [disclosure.group(self._all.group(name)) for name in names]

    def rate(
        self, user: Id, item: Id, value: float, *, new: bool = False, **given: Any
    ) -> MemberChange:
        self._self(user)
        with _creating_nothing(new):
            return change(self._all.rate(user, item, value, **given))

    def write_ratings(
        self, rows: Iterable[Mapping[str, Any]], *, new: bool = False
    ) -> MemberChange:
        rows = options.listed("rows", rows)
        for row in inputs.rating_rows(rows):
            self._self(row.user)
        with _creating_nothing(new):
            return change(self._all.write_ratings(rows))

    def unrate(self, user: Id, item: Id) -> MemberChange:
        self._self(user)
        return change(self._all.unrate(user, item))

    def import_history(
        self,
        site: str,
        file: bytes,
        user: Id,
        *,
        new: bool = False,
        add_items: bool = False,
        **given: Any,
    ) -> MemberImport:
        self._self(user)
        if add_items:
            raise ForbiddenError("Only the operator adds items. Leave out `add_items=`.")
        return cut(MemberImport, self._all.import_history(site, bytes(file), user, **given))

    def seen(self, user: Id, item: Id) -> MemberChange:
        self._self(user)
        return change(self._all.seen(user, item))

    def unseen(self, user: Id, item: Id) -> MemberChange:
        self._self(user)
        return change(self._all.unseen(user, item))

    def avoid(self, user: Id, **given: Any) -> MemberChange:
        self._self(user)
        return change(self._all.avoid(user, **given))

    def unavoid(self, user: Id, **given: Any) -> MemberChange:
        self._self(user)
        return change(self._all.unavoid(user, **given))

    def forget(self, user: Id) -> MemberChange:
        self._self(user)
        return change(self._all.forget(user))

    def revoke(self, user: Id) -> MemberChange:
        self._self(user)
        return change(self._all.revoke(user))

    def trust(
        self, truster: Id, trustee: Id, weight: float = 1.0, *, new: bool = False
    ) -> MemberChange:
        """A request, which counts once the trustee accepts it."""
        self._self(truster)
        with _creating_nothing(new):
            return change(self._all.ask_trust(truster, trustee, weight))

    def accept_trust(self, truster: Id, trustee: Id) -> MemberChange:
        self._self(trustee)
        with _naming_nobody():
            return change(self._all.accept_trust(truster, trustee))

    def decline_trust(self, truster: Id, trustee: Id) -> MemberChange:
        self._self(truster, trustee)
        with _naming_nobody():
            return change(self._all.decline_trust(truster, trustee))

    def untrust(self, truster: Id, trustee: Id) -> MemberChange:
        """Either side may end it."""
        self._self(truster, trustee)
        with _naming_nobody():
            return change(self._all.untrust(truster, trustee))

    def create_group(self, name: Id, members: Iterable[Id], *, new: bool = False) -> MemberChange:
        if options.members(members) != [self.user]:
            raise ForbiddenError("A member starts a group alone, and then invites the others.")
        limits.check("groups", len(self._all.memberships(self.user)) + 1, limits.GROUPS)
        return change(self._all.create_group(name, [self.user]))

    def invite_members(self, name: Id, members: Iterable[Id]) -> MemberChange:
        group, users = self._own(name), options.members(members)
        limits.check("open invitations", len({*group.invited, *users}), limits.REQUESTS)
        with _naming_nobody():
            return change(self._all.invite_members(name, users))

    def join_group(self, name: Id, user: Id) -> MemberChange:
        self._self(user)
        return change(self._all.join_group(name, user))

    def decline_group(self, name: Id, user: Id) -> MemberChange:
        """Turn down one's own invitation, or take back one to a group of one's own."""
        if clean_id(user) != self.user:
            self._own(name)
        with _naming_nobody():
            return change(self._all.decline_group(name, user))

    def remove_members(self, name: Id, members: Iterable[Id]) -> MemberChange:
        """Leave a group."""
        if options.members(members) != [self.user]:
            raise ForbiddenError("A member may leave a group. Only the operator removes others.")
        return change(self._all.remove_members(self._own(name).name, [self.user]))

    def delete_group(self, name: Id) -> MemberChange:
        if self._own(name).members != [self.user]:
            raise ForbiddenError("Only its last member, or the operator, may delete a group.")
        return change(self._all.delete_group(name))

    def choose(
        self, group: Id, item: Id, *, guests: Iterable[Id] = (), absent: Iterable[Id] = ()
    ) -> MemberChange:
        guests = self._present(guests, group)
        return change(self._all.choose(group, item, guests=guests, absent=absent))

    def unchoose(self, group: Id, item: Id) -> MemberChange:
        return change(self._all.unchoose(self._own(group).name, item))

    def tonight(self, group: Id) -> Tonight:
        return self._all.tonight(self._own(group).name)

    def attend(self, group: Id, user: Id, here: bool = True) -> MemberChange:
        """Any member may mark another as away, or back."""
        if clean_id(user) not in self._own(group).members:
            raise ForbiddenError("Only the operator adds and removes an evening's guests.")
        return change(self._all.attend(group, user, here))

    def vote(self, group: Id, user: Id, item: Id, yes: bool | None = True) -> MemberChange:
        self._self(user)
        return change(self._all.vote(self._own(group).name, user, item, yes))

    def pick(
        self, group: Id, item: Id, present: Iterable[Id], evening: int | None = None
    ) -> MemberChange:
        return change(self._all.pick(self._own(group).name, item, present, evening))

    def unrated(self, user: Id) -> Picks:
        self._self(user)
        return self._all.unrated(user)

    def takeout(self, user: Id) -> Takeout:
        self._self(user)
        return self._all.takeout(user)

    def catalog(self) -> Catalog:
        return replace(self._all.catalog(), methods=[options.Options.method])


@contextmanager
def _naming_nobody() -> Iterator[None]:
    """The near matches to an unknown user or group would be outsiders' names."""
    try:
        yield
    except NotFoundError as error:
        if str(error).startswith(("No user ", "No group ", "No member ")):
            raise NotFoundError(str(error).partition(" Did you mean ")[0]) from None
        raise


@contextmanager
def _creating_nothing(new: bool) -> Iterator[None]:
    try:
        with _naming_nobody():
            yield
    except NotFoundError as error:
        message = str(error).partition(" Use `new=True`")[0]
        if new:
            raise ForbiddenError(f"{message} Only the operator adds users and items.") from None
        raise NotFoundError(message) from None
