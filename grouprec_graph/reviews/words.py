"""Text to words. Stored dictionaries depend on these rules: a change needs a new format number."""

import unicodedata

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")


class _Replacements(dict[int, str]):
    """A table for `str.translate` that fills itself as characters turn up."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in "'’":
            replacement = "'"
        elif unicodedata.category(character)[0] not in "LMN":  # letters, their marks, numbers
            replacement = " "
        elif unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS):
            replacement = f" {character} "
        else:
            replacement = character
        self[code] = replacement
        return replacement


_REPLACEMENTS = _Replacements()


def words(text: str) -> list[str]:
    """The words in lower case. In scripts without spaces, each character is a word.

    >>> words("Don’t BUY 'cheap' strings... Très bon! 很好")
    ["don't", 'buy', 'cheap', 'strings', 'très', 'bon', '很', '好']
    """
    spaced = unicodedata.normalize("NFKC", text).lower().translate(_REPLACEMENTS)
    return f" {spaced} ".replace(" '", " ").replace("' ", " ").split()
