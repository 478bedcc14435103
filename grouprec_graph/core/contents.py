"""All that a dataset holds: what is loaded, copied, exported and restored."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from grouprec_graph.core.errors import ConflictError
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import Evening

FORMAT = 2  # of the stored graph and of exports
_SALT = 16  # hexadecimal digits

type Pair = tuple[str, str]


@dataclass(frozen=True)
class Forgotten:
    """Who was erased, so that an old file cannot bring them back. Each is a salt and a hash.

    >>> gone = Forgotten().adding("ben")
    >>> gone.among(["ana", "ben"]), gone.removing(["ben"]).hashes
    ({'ben'}, frozenset())
    """

    hashes: frozenset[str] = frozenset()

    @staticmethod
    def _hash(salt: str, user: str) -> str:
        return salt + hashlib.blake2b(user.encode(), digest_size=16, key=salt.encode()).hexdigest()

    @property
    def _salts(self) -> set[str]:
        """Only one, unless an export from elsewhere was restored over the dataset."""
        return {one[:_SALT] for one in self.hashes}

    def among(self, users: Iterable[str]) -> set[str]:
        salts = self._salts
        return {user for user in users for salt in salts if self._hash(salt, user) in self.hashes}

    def adding(self, user: str) -> Forgotten:
        salt = min(self._salts, default=secrets.token_hex(_SALT // 2))
        return Forgotten(self.hashes | {self._hash(salt, user)})

    def removing(self, users: Iterable[str]) -> Forgotten:
        salts = self._salts
        return Forgotten(self.hashes - {self._hash(salt, user) for user in users for salt in salts})


@dataclass(frozen=True)
class Live:
    """What came from a write, so that no load takes it away. `Ratings` has its own column."""

    users: frozenset[str] = frozenset()
    items: frozenset[str] = frozenset()
    trust: frozenset[Pair] = frozenset()


@dataclass(frozen=True)
class Contents:
    tables: Tables
    history: dict[str, list[Evening]] = field(default_factory=dict)  # by group, oldest first
    dictionary: bytes | None = None  # see `reviews.Dictionary`
    tokens: dict[str, str] = field(default_factory=dict)  # the hash of a member's token, by user
    requests: dict[Pair, float] = field(default_factory=dict)  # trust that awaits the other's yes
    invitations: dict[str, tuple[str, ...]] = field(default_factory=dict)  # user -> sorted groups
    live: Live = Live()
    forgotten: Forgotten = Forgotten()
    source: str | None = None  # the queries that `sync` runs, as JSON


def check_format(what: str, version: object) -> None:
    if version not in range(1, FORMAT + 1):
        raise ConflictError(
            f"{what} has format {version!r:.20}, and this release reads up to format {FORMAT}. "
            "Upgrade grouprec-graph. Nothing was changed."
        )
