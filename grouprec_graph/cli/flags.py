"""The library's messages name keywords, as in `new=True`. The command shows its flags instead."""

import re

_KEYWORD = re.compile(r'"(?:[^"\\]|\\.)*"|`(\w+)=([^`]*)`')  # users' text is in quotes
_SINGULAR = {
    "columns": "column",
    "weights": "weight",
    "guest_ratings": "guest_rating",
    "methods": "method",
    "sizes": "size",
    "tags": "tag",
    "without_tags": "without_tag",
}


def with_flags(message: str) -> str:
    """
    >>> with_flags('No user "`a=1`". Use `new=True`, `allow_seen=` or `scale=(1, 5)`.')
    'No user "`a=1`". Use --new, --allow-seen or --scale 1 5.'
    >>> with_flags("Say `columns={item: Film}` and `n=3`.")
    'Say --column item=Film and -n 3.'
    """
    return _KEYWORD.sub(lambda found: _flag(*found.groups()) if found[1] else found[0], message)


def _flag(keyword: str, value: str) -> str:
    name = _SINGULAR.get(keyword, keyword).replace("_", "-")
    if value.startswith("("):
        value = value.strip("()").replace(", ", " ")
    elif value.startswith("{"):
        value = value[1:-1].replace(": ", "=", 1)
    return f"{'-' if len(name) == 1 else '--'}{name} {value.removeprefix('True')}".rstrip()
