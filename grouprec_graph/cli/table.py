"""Cells of text, laid out in columns. Rich's own table takes ten times as long as making a list."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from operator import call

from rich.cells import cell_len

GAP = "  "


def lines(
    rows: Sequence[Sequence[str]], left: Sequence[bool], room: int, rule: str = "─"
) -> list[list[str]]:
    """The lines of each row, with a rule after the first. Where `room` runs out, cells fold.

    >>> lines([["#", "Title"], ["1", "The Long Goodbye"]], [False, True], 12)
    [['#  Title'], ['────────────'], ['1  The Long', '   Goodbye']]
    """
    gaps = len(GAP) * (len(left) - 1)
    natural = [max(map(_measure(cells), cells)) for cells in zip(*rows, strict=True)]
    widths = _narrowed(natural, room - gaps)
    pads = [str.ljust if flush else str.rjust for flush in left]

    def line(cells: Sequence[str]) -> str:
        places = widths
        if _measure(cells) is not len:
            places = [w + len(cell) - cell_len(cell) for w, cell in zip(widths, cells, strict=True)]
        return GAP.join(map(call, pads, cells, places, strict=False)).rstrip()

    if widths == natural:
        drawn = [[line(row)] for row in rows]
    else:
        drawn = [
            [*map(line, zip_longest(*map(_fold, row, widths, strict=False), fillvalue=""))]
            for row in rows
        ]
    return [drawn[0], [rule * (sum(widths) + gaps)], *drawn[1:]]


def _measure(cells: Sequence[str]) -> Callable[[str], int]:
    return len if "".join(cells).isascii() else cell_len


def _narrowed(natural: list[int], room: int) -> list[int]:
    """The narrow columns keep their width, and the others share what is left.

    >>> _narrowed([2, 30, 40], 23)
    [2, 10, 11]
    """
    widths = natural.copy()
    for done, at in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        widths[at] = min(widths[at], max(room // (len(widths) - done), 2))
        room -= widths[at]
    return widths


def _fold(cell: str, width: int) -> list[str]:
    if cell_len(cell) <= width:
        return [cell]
    from rich import get_console
    from rich.text import Text

    return [part.plain.rstrip() for part in Text(cell).wrap(get_console(), width, overflow="fold")]
