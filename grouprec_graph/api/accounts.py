"""The part of `Recommender` that deals in members' tokens and in consent."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterable
from urllib.parse import urlsplit

from grouprec_graph.api.writer import Id, Writer
from grouprec_graph.core import options
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.ids import clean_id
from grouprec_graph.results import Account, Change, Invitation, Membership
lazy from grouprec_graph.store.neo4j import accounts

URL = "GROUPREC_GRAPH_URL"
TOKEN = re.compile(r"member-[0-9a-f]{48}")


def _digest(token: str) -> str:
    """A token is random and long, so its hash needs neither salt nor slowness."""
    return hashlib.sha256(token.encode()).hexdigest()


def _page(url: str | None) -> str:
    url = url or os.environ.get(URL) or "http://127.0.0.1:8000/"
    if not re.fullmatch(r"https?://[^\s/?#\[\]]+(/[^\s?#]*)?|https?://\[[\w:.]+\][^\s?#]*", url):
        raise InputError(f"`url=` is where the service is reached, not {quoted(url)}.")
    return url if urlsplit(url).path else f"{url}/"


class Accounts(Writer):
    """Whoever holds a `Recommender` is the operator. `Member` has one user's rights."""

    def invite(self, user: Id, *, url: str | None = None, new: bool = False) -> Invitation:
        """Give a user a token, in place of any earlier one. Only its hash is kept.

        The link leads to `url`, else to GROUPREC_GRAPH_URL, else to `serve`'s default address.
        """
        user, page, token = clean_id(user), _page(url), f"member-{secrets.token_hex(24)}"
        change = self._writable.write(accounts.invite, user, _digest(token), new)
        return Invitation(**vars(change), user=user, token=token, link=f"{page}#token={token}")

    def revoke(self, user: Id) -> Change:
        """End a user's token. Their ratings stay."""
        return self._writable.write(accounts.revoke, clean_id(user))

    def holder(self, token: str) -> str | None:
        """The user whose token this is now, if it is anybody's."""
        if not (self._stored and TOKEN.fullmatch(token)):
            return None
        given = {"dataset": self._stored.name, "token": _digest(token)}
        rows = self._stored.connection.read_latest("accounts/holder", **given)
        return rows[0][0] if rows else None

    def account(self, user: Id) -> Account:
        """A user's trust, groups, vetoes and seen items, and what waits for their answer."""
        return self._writable.read(lambda graph: accounts.read_account(graph, clean_id(user)))

    def memberships(self, user: Id) -> list[Membership]:
        """The saved groups that a user is in."""
        user = clean_id(user)
        found = self._writable.read(lambda graph: accounts.read_memberships(graph, user))
        return [group for group in found if user in group.members]

    def ask_trust(self, truster: Id, trustee: Id, weight: float = 1.0) -> Change:
        """Ask to trust someone. It counts for nothing until it is accepted."""
        weight = options.finite("A trust weight", weight)
        return self._writable.write(
            accounts.ask_trust, clean_id(truster), clean_id(trustee), weight
        )

    def accept_trust(self, truster: Id, trustee: Id) -> Change:
        return self._writable.write(accounts.accept_trust, clean_id(truster), clean_id(trustee))

    def decline_trust(self, truster: Id, trustee: Id) -> Change:
        """Turn down a request for trust, or take it back."""
        return self._writable.write(accounts.decline_trust, clean_id(truster), clean_id(trustee))

    def invite_members(self, name: Id, members: Iterable[Id]) -> Change:
        """Invite users to a saved group. Each is in it once they join."""
        if not (users := options.members(members)):
            raise InputError("Name at least one user to invite.")
        return self._writable.write(accounts.invite_members, clean_id(name), users)

    def join_group(self, name: Id, user: Id) -> Change:
        """Accept an invitation."""
        return self._writable.write(accounts.join_group, clean_id(name), clean_id(user))

    def decline_group(self, name: Id, user: Id) -> Change:
        """Turn down an invitation, or take it back."""
        return self._writable.write(accounts.decline_group, clean_id(name), clean_id(user))
