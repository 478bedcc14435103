"""Reads a sheet of an Excel or OpenDocument workbook, by the rules of delimited text."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.readers.batches import Table
from grouprec_graph.readers.delimited import read_delimited
from grouprec_graph.readers.headers import Kind, listed
from grouprec_graph.readers.sources import Block, Source

_ROWS = 2**13  # in one block


def read_workbook(source: Source, kind: Kind, options: ReadOptions) -> Table:
    """The sheet that is named after the table, else the only one that holds such a table."""

    def table(sheet: CalamineSheet) -> Table:
        name = f"{source.name} (sheet {quoted(sheet.name)})"
        found = read_delimited(name, _blocks(name, sheet, source), kind, options, delimiter=",")
        return replace(found, name=name if len(names) > 1 else source.name)

    try:
        book = CalamineWorkbook.from_filelike(source.stream)
        names = [one.name for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        named = [name for name in names if name.strip().casefold() == kind.name]
        every = (book.get_sheet_by_name(name, load_merged_cells=False) for name in named or names)
        sheets = [sheet for sheet in every if sheet.height]
    except CalamineError as error:
        raise InputError(f"{source.name} is not a workbook that can be read ({error}).") from None
    if not sheets:
        raise InputError(f"{source.name} is empty.")
    if len(sheets) == 1:
        return table(sheets[0])
    fitting = []
    for sheet in sheets:
        try:
            fitting.append(table(sheet))
        except InputError:
            continue
    if len(fitting) != 1:
        raise InputError(
            f"{source.name} has the sheets {listed(names)}. "
            f'Call the one to read "{kind.name}", or save it as a file of its own.'
        )
    return fitting[0]


def _blocks(name: str, sheet: CalamineSheet, source: Source) -> Iterator[Block]:
    line, size = 1, 0
    cells: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for rows in batched(cells, _ROWS, strict=False):
        text = io.StringIO()
        for row in rows:
            csv.writer(text, lineterminator="\n").writerow(map(_text, row))
            source.advance(size + text.tell())  # one shared string may fill any number of cells
        if "\0" in text.getvalue():
            raise InputError(f"{name} holds a null character. Remove it.")
        yield Block(line, text.getvalue())
        line, size = line + len(rows), size + text.tell()


def _text(cell: object) -> str:
    """A workbook holds every number as a float, ids included."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return str(getattr(cell, "value", cell)).replace("\r\n", "\n").replace("\r", "\n")
