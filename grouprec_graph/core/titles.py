"""Finding items by id or by title."""

import re
import unicodedata
from collections.abc import Sequence

from grouprec_graph.core.errors import InputError, NotFoundError, not_found, quoted
from grouprec_graph.core.graph import Graph, Items

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f'’]")
_BRACKETS = re.compile(r"\s+\([^()]*\)")
_YEAR = re.compile(r"\(([12][0-9]{3})\)\s*$")
_LATE_ARTICLE = re.compile(r"(.*), (The|A|An|Le|La|Les|El|Il|Der|Die|Das)$")


def fold(text: str) -> str:
    """The words of a title, without case, accents or punctuation.

    >>> fold("Amélie's  Café (2001)")
    'amelies cafe 2001'
    """
    return " ".join(_WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())))


def year_in(title: str | None) -> int | None:
    """The year in parentheses that ends a title.

    >>> year_in("2001: A Space Odyssey (1968)"), year_in("Blade Runner 2049")
    (1968, None)
    """
    found = _YEAR.search(title or "")
    return int(found[1]) if found else None


def _spellings(title: str) -> set[str]:
    """The folded ways to name a title: with or without its year, and with its article first.

    >>> sorted(_spellings("Matrix, The (1999)"))
    ['matrix the', 'matrix the 1999', 'the matrix', 'the matrix 1999']
    """
    bare = _BRACKETS.sub("", title)
    names = [bare, _LATE_ARTICLE.sub(r"\2 \1", bare)]
    years = ["", *re.findall(r"\(\d{4}\)", title)]
    return {fold(title)} | {fold(f"{name} {year}") for name in names for year in years}


def search(graph: Graph, text: str) -> tuple[Items, list[int]]:
    """The matches and their order: exact titles, then whole words, then the most rated."""
    folded = fold(text)
    if not folded:
        raise InputError("Give some letters or digits to search for.")
    found = graph.search(folded.split())

    def order(column: int) -> tuple[bool, bool, int]:
        title = found.title[column] or found.id[column]
        whole = set(folded.split()) <= set(fold(title).split())
        return folded not in _spellings(title), not whole, -found.raters[column]

    return found, sorted(range(len(found.key)), key=order)


def resolve(graph: Graph, names: Sequence[str], suggest: bool = True) -> list[int]:
    """The key of each item, named by its id or else by a title that only it has."""
    keys = graph.keys(names) if names else {}
    return [keys[name] if name in keys else _by_title(graph, name, suggest) for name in names]


def _by_title(graph: Graph, name: str, suggest: bool) -> int:
    where = graph.summary.where
    if not fold(name):
        raise NotFoundError(f"No item {quoted(name)}{where}.")
    found, order = search(graph, name)
    # An id of several words is a title too. Any other must match exactly: "aB" is not "Ab".
    title = {at: found.title[at] or found.id[at] for at in order}
    titled = [at for at in order if found.title[at] or " " in title[at]]
    exact = [column for column in titled if fold(name) in _spellings(title[column])]
    # Among numbered items, 300 is an unknown id rather than the film of that name.
    if len(exact) == 1 and not (name.isdecimal() and found.id[exact[0]].isdecimal()):
        return int(found.key[exact[0]])
    if not titled:
        raise not_found("item", name, graph.names("item") if suggest else (), where)
    choices = ", ".join(
        f"{quoted(title[column])} (id {quoted(found.id[column])})"
        for column in (exact or titled)[:5]
    )
    if len(exact) > 1:
        raise InputError(f"{len(exact)} items are called {quoted(name)}. Use an id: {choices}.")
    raise NotFoundError(f"No item {quoted(name)}{where}. Did you mean {choices}?")
