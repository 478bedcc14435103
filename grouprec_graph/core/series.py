"""What a title shows about the series that it belongs to."""

import re
from functools import lru_cache
from typing import NamedTuple

LONGEST = 100  # characters of a series' name
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBERS = {name: at for names in (_ROMAN, _WORDS) for at, name in enumerate(names, 1)}
_BOOK = re.compile(r"\(([^()#]+?),? #(\d{1,3})\)")  # as in "Catching Fire (The Hunger Games, #2)"
_EXTRAS = re.compile(r" \(.*|^(?:the|an?) |, (?:the|an?)(?=$|:| \()")
_PART = r"(?:part|vol\.?|volume|chapter|episode|book|season)"
_WORD, _FIGURE = "|".join(_WORDS), "|".join([r"\d{1,3}", *_ROMAN])
_NUMBERED = re.compile(rf"(.+?)[:,]?(?: {_PART} ({_WORD})|(?: {_PART})? ({_FIGURE}))(?:$|:| - )")
_SUBTITLED = re.compile(r"(.+?):\s|(\S+ \S+) and the ")


class Part(NamedTuple):
    series: str
    number: int | None = None
    subtitled: bool = False


@lru_cache(2**14)
def part_of(title: str) -> Part:
    """A title with no number and no subtitle is its own series, which it may have begun.

    >>> part_of("Godfather: Part II, The (1974)"), part_of("The Godfather").series
    (Part(series='godfather', number=2, subtitled=False), 'godfather')
    >>> part_of("Lord of the Rings: The Two Towers, The (2002)")
    Part(series='lord of the rings', number=None, subtitled=True)
    """
    title = title[: 3 * LONGEST].casefold()
    if book := _BOOK.search(title):
        return Part(_EXTRAS.sub("", book[1])[:LONGEST], int(book[2]))
    bare = _EXTRAS.sub("", title)
    if found := _NUMBERED.match(bare):
        number = found[2] or found[3]
        return Part(found[1][:LONGEST], _NUMBERS.get(number) or int(number))
    if found := _SUBTITLED.match(bare):
        return Part((found[1] or found[2])[:LONGEST], subtitled=True)
    return Part(bare[:LONGEST])
