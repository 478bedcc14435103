"""Which item of a catalog a title means, as people and other catalogs write it.

A title has a main name, and may have other names and a year in parentheses. Names are compared
at falling levels of strictness, and the first level that finds any item decides. If it finds
several, as with a remake and no year, all are returned, and the caller must not pick one.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

NEAR = 90  # RapidFuzz's similarity, out of 100, from which two names of one year are the same
LONG = 13  # letters. In a shorter name, one letter tells Resolution from Revolution

_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+")
_SIGN = re.compile(r"(?<=[A-Za-z])(\+\+?|#)(?![\w+])")  # which tells C# from C++
_ACCENT = re.compile("[\u0300-\u036f'’]")
_YEAR = re.compile(r"\(([12][0-9]{3})\)\s*$")
_REMARK = re.compile(r"\s+[(\[]([^()\[\]]*)[)\]]\s*$")
_ALSO = re.compile(r"(?i)a\.?k\.?a\.? ")
_PART = re.compile(r": | - | – |,? or:? ")
_PRESENTER = re.compile(r"(?!The |An? )[A-Z][\w.]+ [A-Z]\w+(?:'s|s') ")  # "Monty Python's "
_ARTICLES = "the|an?|l[aeo]s?|l'|el|il|der|die|das|de[nt]|un[ae]?|eine?"
_LATE_ARTICLE = re.compile(rf"(?i)(.*), ({_ARTICLES}|i)(?=$|: )")
_FIRST_ARTICLE = re.compile(rf"(?i)(?:(?:{_ARTICLES}) |l['’] ?)(?=\w)")
_SPACE = re.compile(r" (?!\d)|(?<!\d) ")  # but not between two numbers
_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "þ": "th"})
_COUNTING = "one two three four five six seven eight nine ten eleven twelve thirteen"
_SAME = {"and": "", "part": "", "volume": "vol", "versus": "vs", "v": "5", "doctor": "dr"}
_SAME |= {"colour": "color", "colours": "colors"}
_SAME |= {word: str(number) for number, word in enumerate(_COUNTING.split(), 1)}
_SAME |= {"i": "1", "ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}


def fold(text: str) -> str:
    """The words of a title, without case, accents or punctuation.

    >>> fold("Amélie's  Café (2001)")
    'amelies cafe 2001'
    """
    return " ".join(_WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())))


def unaccented(name: str) -> str:
    """A person's name in small letters, without accents. Its punctuation stays."""
    if name.isascii():
        return name.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", name).casefold())


def those_holding(text: str, names: Iterable[str]) -> list[str]:
    """
    >>> those_holding("ZOE", ["ana", "Zoë", "zoey"])
    ['Zoë', 'zoey']
    """
    wanted = unaccented(text)
    return [name for name in names if wanted in unaccented(name)]


def year_in(title: str | None) -> int | None:
    """The year in parentheses that ends a title.

    >>> year_in("2001: A Space Odyssey (1968)"), year_in("Blade Runner 2049")
    (1968, None)
    """
    found = _YEAR.search(title or "")
    return int(found[1]) if found else None


def names_in(title: str) -> list[str]:
    """The main name and then any others, each with its article first. A book's series is none.

    >>> names_in("Good Film, The (Bon film, Le) (a.k.a. Fine) (1999)"), names_in("It (Saga, #2)")
    (['The Good Film', 'Fine', 'Le Bon film'], ['It'])
    """
    main, others = " ".join(_YEAR.sub("", title).split()) or title, []
    while found := _REMARK.search(main):
        main = main[: found.start()]
        if "#" not in found[1]:
            others.append(_ALSO.sub("", found[1]))
    return [
        _LATE_ARTICLE.sub(r"\2 \1", name, 1) if ", " in name else name for name in (main, *others)
    ]


def gist(name: str) -> str:
    """A name without its article, its spaces and its ways of writing "and" and numbers.

    >>> gist("The Godfather: Part II"), gist("Spider-Man & 12 Monkeys"), gist("9 1/2")
    ('godfather2', 'spiderman12monkeys', '9 1 2')
    """
    name = _SIGN.sub(lambda sign: sign[0].replace("+", "plus").replace("#", "sharp"), name)
    words = " ".join(filter(None, (_SAME.get(word, word) for word in _words(name))))
    return _SPACE.sub("", words if words.isascii() else words.translate(_LETTERS))


def _words(name: str) -> list[str]:
    article = _FIRST_ARTICLE.match(name)
    return fold(name[article.end() :] if article else name).split()


def essentials(title: str) -> list[str]:
    """The folded words that any spelling of this title has.

    >>> essentials("Two Towers, The: Part II (2002)")
    ['towers']
    """
    words = _words(names_in(title)[0])
    return [word for word in words if word not in _SAME and word not in _SAME.values()]


class Entry(NamedTuple):
    """An item of a catalog. `links` are its ids elsewhere, such as "imdb:0133093"."""

    id: str
    title: str
    year: int | None = None
    links: Sequence[str] = ()


class Matcher:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = [
            one if one.year else one._replace(year=year_in(one.title)) for one in entries
        ]

    @cached_property
    def _named(self) -> dict[str, list[tuple[int, str, bool]]]:
        """By gist: each entry that has such a name, the name, and whether it is the main one."""
        named: dict[str, list[tuple[int, str, bool]]] = {}
        for at, entry in enumerate(self.entries):
            for place, name in enumerate(names_in(entry.title)):
                named.setdefault(gist(name), []).append((at, name, place == 0))
        named.pop("", None)
        return named

    @cached_property
    def _of_year(self) -> dict[int | None, list[tuple[str, int, str]]]:
        years: dict[int | None, list[tuple[str, int, str]]] = {}
        for key, named in self._named.items():
            for at, name, _ in named:
                years.setdefault(self.entries[at].year, []).append((key, at, name))
        return years

    @cached_property
    def _linked(self) -> dict[str, Entry]:
        return {link: entry for entry in self.entries for link in entry.links}

    def linked(self, links: Iterable[str]) -> list[Entry]:
        return [self._linked[link] for link in links if link in self._linked][:1]

    def named(self, title: str, year: int | None = None) -> list[Entry]:
        """The items of this name, whose year is the nearest within one, or else unknown."""
        year, names = year or year_in(title), names_in(title)
        best: dict[int, tuple[float, ...]] = {}
        for place, name in enumerate(names):
            for at, other, is_main in self._named.get(gist(name), ()):
                entry = self.entries[at]
                gap = abs(entry.year - year) if entry.year and year else 1.5 * bool(year)
                is_exact = fold(name).replace(" ", "") == fold(other).replace(" ", "")
                # Two remarks, such as "(Director's Cut)", may agree by chance, and "The Frozen"
                # of one year is not "Frozen" of the next.
                if gap >= 2 or (gap == 1 and not is_exact) or (place and not is_main):
                    continue
                if name.isdecimal() and not (is_exact or year):
                    continue  # 7 may be an id, which "Seven" must not claim
                theirs, ours = ({*map(gist, each[1:])} for each in (names_in(entry.title), names))
                if theirs and ours and theirs.isdisjoint(ours) and not (year and gap <= 1):
                    continue  # "Mug (Red)" is not "Mug (Blue)"
                differs = bool(ours) and theirs != ours
                rank = gap > 0, not is_exact, gap, bool(place) or not is_main, differs
                best[at] = min(rank, best.get(at, rank))
        top = min(best.values(), default=None)
        return [self.entries[at] for at, rank in best.items() if rank == top]

    def near(self, title: str, year: int | None = None) -> list[Entry]:
        """The items of that year that differ by a subtitle, or by a few letters."""
        if not (year := year or year_in(title)):
            return []
        name = names_in(title)[0]
        found = {*self._with_subtitle(name, year)} or {*self._misspelled(gist(name), year)}
        return [self.entries[at] for at in sorted(found)]

    def _with_subtitle(self, name: str, year: int) -> Iterator[int]:
        key, parts = gist(name), _parts(name)
        wanted, numbers = parts if len(parts) > 1 else {key}, set(_NUMBER.findall(key))
        for other_key, at, other in self._of_year.get(year, ()):
            if other_key in parts:
                yield at
            elif all(part in other_key for part in wanted) or key in other_key:
                theirs = _parts(other)
                if (key in theirs or wanted <= theirs) and numbers <= {*_NUMBER.findall(other_key)}:
                    yield at

    def _misspelled(self, key: str, year: int) -> Iterator[int]:
        from rapidfuzz import fuzz, process

        for near_year in (year, year - 1, year + 1) if len(key) >= LONG else ():
            names = self._of_year.get(near_year, [])
            keys = [other for other, _, _ in names]
            for other, _, at in process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=NEAR):
                if _NUMBER.findall(other) == _NUMBER.findall(key):  # or it is a sequel
                    yield names[at][1]


def _parts(name: str) -> set[str]:
    """The gists of a name's title and subtitles, if it has both."""
    parts = _PART.split(name)
    if len(parts) == 1:
        parts = [name[found.end() :]] if (found := _PRESENTER.match(name)) else []
    return {key for part in parts if len(key := gist(part)) > 3}
