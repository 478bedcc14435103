"""Finding items by id or by title."""

import re
from collections.abc import Sequence

import numpy as np

from grouprec_graph.core.arrays import years
from grouprec_graph.core.errors import InputError, NotFoundError, not_found, quoted
from grouprec_graph.core.graph import NO_KEYS, Graph, Items
from grouprec_graph.core.matching import Entry, Matcher, essentials, fold, gist, names_in

SIMILAR = 70  # RapidFuzz's similarity, out of 100, from which a title is worth suggesting
_DATED = re.compile(r"(.*\S) +([12][0-9]{3})")


def entry(
    item: str, title: str | None, year: int | None = None, links: Sequence[str] = ()
) -> Entry:
    """An id of several words is a title too. Any other must match exactly: "aB" is not "Ab"."""
    return Entry(item, title or (item if " " in item else ""), year, links)


def search(graph: Graph, text: str) -> tuple[Items, list[int]]:
    """The matches and their order: items of that name, then whole words, then the most rated.

    Where no title holds all the words, the matches are the titles that are spelled most like it.
    """
    if not (words := fold(text).split()):
        raise InputError("Give some letters or digits to search for.")
    found, named = with_name(graph, text)
    folded = [fold(title or item) for item, title in zip(found.id, found.title, strict=True)]
    holding = [at for at, title in enumerate(folded) if all(word in title for word in words)]
    if not (named or holding):
        return _similar(graph, text)

    def order(at: int) -> tuple[bool, bool, int]:
        is_named = at in named or folded[at].split() == words
        return not is_named, not set(words) <= set(folded[at].split()), -found.raters[at]

    return found, sorted(sorted({*named, *holding}), key=order)


def resolve(graph: Graph, names: Sequence[str], suggest: bool = True) -> list[int]:
    """The key of each item, named by its id or else by a title that only it has."""
    keys = graph.keys(names) if names else {}
    return [keys[name] if name in keys else _by_title(graph, name, suggest) for name in names]


def reads_as_title(graph: Graph, name: str) -> bool:
    """Whether, in a catalog with titles, this is more likely a typed title than a program's id."""
    some = graph.items(NO_KEYS, popular=10)
    is_numbered = all(item.isdecimal() for item in some.id)
    is_words = " " in name or (name[:2].istitle() and name[:2].isalpha())
    return any(some.title) and (is_words or (is_numbered and not name.isdecimal()))


def several(name: str, entries: Sequence[Entry]) -> str:
    """What to say of a title that more than one item has."""
    return f"{len(entries)} items are called {quoted(name)}. Use an id: {_choices(entries)}."


def _choices(entries: Sequence[Entry]) -> str:
    return ", ".join(f"{quoted(one.title)} (id {quoted(one.id)})" for one in entries[:5])


def _entries(found: Items, columns: Sequence[int]) -> list[Entry]:
    known = years(found.year)
    return [entry(found.id[at], found.title[at], known[at]) for at in columns]


def with_name(graph: Graph, text: str) -> tuple[Items, list[int]]:
    """Some items that could be meant, and the columns of those that have this name."""
    dated = _DATED.fullmatch(text)
    words, fewer = fold(text).split(), essentials(dated[1] if dated else text)
    found = graph.search(words)
    if fewer and fewer != words:
        found = graph.items(np.concatenate([found.key, graph.search(fewer).key]))
    matcher = Matcher(_entries(found, range(len(found.key))))
    named = matcher.named(text) or (matcher.named(dated[1], int(dated[2])) if dated else [])
    ids = {one.id for one in named}
    return found, [at for at, item in enumerate(found.id) if item in ids]


def _similar(graph: Graph, text: str) -> tuple[Items, list[int]]:
    """The titles that are spelled most like this. A slip leaves one end of a word as it is."""
    from rapidfuzz import fuzz

    longest = sorted(essentials(text), key=len, reverse=True)[:2]
    ends = sorted({end for word in longest for end in (word[:3], word[-3:])})
    keys = [graph.search([end]).key for end in ends]
    found = graph.items(np.concatenate([np.empty(0, np.int64), *keys]))
    wanted = names_in(text)[0]
    forms = gist(wanted), fold(wanted)
    scores = [
        max(
            max(fuzz.ratio(forms[0], gist(name)), fuzz.ratio(forms[1], fold(name)))
            for name in names_in(title or item)
        )
        for item, title in zip(found.id, found.title, strict=True)
    ]
    close = [at for at, score in enumerate(scores) if score >= SIMILAR]
    return found, sorted(close, key=lambda at: (-scores[at], -found.raters[at]))


def _by_title(graph: Graph, name: str, suggest: bool) -> int:
    where = graph.summary.where
    if not fold(name):
        raise NotFoundError(f"No item {quoted(name)}{where}.")
    found, named = with_name(graph, name)
    named.sort(key=lambda at: -found.raters[at])
    # Among numbered items, 300 is an unknown id rather than the film of that name.
    is_id = name.isdecimal() and any(found.id[at].isdecimal() for at in named)
    if len(named) == 1 and not is_id:
        return int(found.key[named[0]])
    if len(named) > 1 and not is_id:
        raise InputError(several(name, _entries(found, named)))
    if not suggest:
        raise NotFoundError(f"No item {quoted(name)}{where}.")
    found, order = search(graph, name)
    if titled := [one for one in _entries(found, order[:50]) if one.title]:
        raise NotFoundError(f"No item {quoted(name)}{where}. Did you mean {_choices(titled)}?")
    raise not_found("item", name, graph.names("item"), where)
