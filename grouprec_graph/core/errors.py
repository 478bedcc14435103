"""The errors that the product raises. Each message names the cause and the next step."""

import difflib
import json
from collections.abc import Collection, Iterable, Sequence


class GroupRecError(Exception):
    """The root of every error that is meant for the user."""


class InputError(GroupRecError):
    """A file, value or option cannot be used."""


class LimitError(InputError):
    """Input is past one of the stated limits."""


class NotFoundError(GroupRecError):
    """A user, item, group or dataset does not exist."""


class ForbiddenError(GroupRecError):
    """A member or an app lacks the right to this."""


class ConflictError(GroupRecError):
    """The request clashes with what is stored, or with another writer."""


class UnavailableError(GroupRecError):
    """Neo4j, a download or an optional package cannot be had."""


def quoted(text: str) -> str:
    r"""Users' text for a message: in quotes, cut short, and with control characters escaped.

    >>> print(quoted('a"\x1b'))
    "a\"\u001b"
    """
    return json.dumps(text if len(text) <= 80 else text[:77] + "...", ensure_ascii=False)


def not_found(kind: str, name: str, known: Iterable[str], where: str = "") -> NotFoundError:
    """The error for an unknown name, with the nearest known ones.

    >>> print(not_found("user", "anna", ["ana", "ben"], ' in dataset "club"'))
    No user "anna" in dataset "club". Did you mean "ana"?
    """
    by_folded = {other.casefold(): other for other in sorted(known)}
    near = difflib.get_close_matches(name.casefold(), by_folded, n=3)
    near = near or [key for key in by_folded if name.casefold() in key.split()][:3]
    hint = f" Did you mean {' or '.join(quoted(by_folded[key]) for key in near)}?" if near else ""
    return NotFoundError(f"No {kind} {quoted(name)}{where}.{hint}")


def check_members(users: Iterable[str], members: Collection[str], group: str) -> None:
    for user in users:
        if user not in members:
            raise not_found("member", user, members, f" in group {quoted(group)}")


def missing_extra(extra: str, purpose: str) -> UnavailableError:
    return UnavailableError(
        f'{purpose} needs the "{extra}" extra. Install it with: '
        f'pip install "grouprec-graph[{extra}]" (in a checkout: pip install ".[{extra}]")'
    )


def first_few(names: Sequence[str]) -> str:
    """
    >>> print(first_few(list("abcdefg")))
    "a", "b", "c", "d", "e" and 2 more
    """
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return ", ".join(map(quoted, names[:5])) + more
