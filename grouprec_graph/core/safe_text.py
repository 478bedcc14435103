"""Users' text, made harmless for terminals and spreadsheets. JSON output keeps it exact."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


def visible(text: str) -> str:
    r"""The text with each control character spelled out.

    >>> print(visible("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return text if text.isprintable() else _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def csv_cell(value: object) -> object:
    """A cell that no spreadsheet takes for a formula.

    >>> csv_cell("=1+1"), csv_cell("-5"), csv_cell(-5.0)
    ("'=1+1", '-5', -5.0)
    """
    if not isinstance(value, str) or value.isalnum():
        return value
    formula = value.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(value)
    return "'" * formula + visible(value)
