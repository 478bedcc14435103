"""The one rule for the id of a user, an item or a group."""

from numbers import Integral
from uuid import UUID

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, LimitError, quoted

# What is trimmed from both ends of an id, and of every cell in a table.
PADDING = " \t\r\n\u00a0\u200b\u202f\u3000\ufeff"


def clean_id(value: object) -> str:
    """An id as it is stored: text, unchanged but for the whitespace around it.

    >>> clean_id(7), clean_id(" 007 ")
    ('7', '007')
    """
    if isinstance(value, UUID):
        return str(value)
    if not isinstance(value, str):
        if not isinstance(value, Integral) or isinstance(value, bool):
            raise InputError(f"An id must be text or an integer, not {type(value).__name__}.")
        if abs(int(value)) >= 10**limits.ID_CHARACTERS:
            raise LimitError(f"An id has more digits than the limit, {limits.ID_CHARACTERS}.")
        value = str(int(value))
    text = value.strip(PADDING)
    if not text:
        raise InputError("An id cannot be empty.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"The id {text[:80]!a} is not valid Unicode.") from None
    if len(text) > limits.ID_CHARACTERS:
        limits.check(f"characters in the id {quoted(text)}", len(text), limits.ID_CHARACTERS)
    return text
