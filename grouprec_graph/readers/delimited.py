"""Reads a delimited text file as batches. PyArrow parses it, one block at a time.

Handing PyArrow blocks, rather than the open file, bounds the memory, lets an error name its
line, and keeps Python's file objects away from PyArrow's threads, which can hang at exit.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.ids import PADDING
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.readers import grids
from grouprec_graph.readers.batches import Batch, Table, to_numpy
from grouprec_graph.readers.headers import Kind
from grouprec_graph.readers.layout import Layout, recognize
from grouprec_graph.readers.sources import Block, first_block

# A row of this is added to each block. Unless it comes back as a row of its own, the block
# ends inside quotes. `Source` refuses text that holds it.
_END = "\0"


def read_delimited(
    name: str,
    blocks: Iterator[Block],
    kind: Kind,
    options: ReadOptions,
    delimiter: str | None = None,
) -> Table:
    first = first_block(name, blocks)
    across = grids.across(kind, options)
    layout = recognize(name, first.text, kind, options.columns, across, delimiter)
    *above, text = first.text.split("\n", layout.data_line)
    rest: Iterator[Block] = chain([Block(first.line + layout.data_line, text)], blocks)
    if layout.header:  # Files that were joined end to end repeat their header.
        header = above[layout.first_line]
        rest = (Block(line, _without_line(text, header)) for line, text in rest)
    skipped = sum(bool(line.strip()) for line in above[: layout.first_line])
    rated = layout.grid.ids if layout.grid else {}
    return Table(name, layout.roles, layout.header, _batches(name, rest, layout), skipped, rated)


def _without_line(text: str, line: str) -> str:
    return re.sub(rf"(?m)^\ufeff?{re.escape(line)}$", "", text) if line in text else text


def _batches(name: str, blocks: Iterator[Block], layout: Layout) -> Iterator[Batch]:
    rest = Block(0, "")  # a row whose quotes are still open
    for block in blocks:
        if rest.text:
            block = Block(rest.line, rest.text + block.text)
        plain = Block(block.line, layout.dialect.plain(block.text))
        table, open_lines = _parse(name, plain, layout)
        text = "\n".join(block.text.rsplit("\n", open_lines + 1)[-open_lines - 1 :])
        rest = Block(block.line + block.text.count("\n") - open_lines if text else 0, text)
        if len(rest.text) > limits.LINE_BYTES:
            break
        column = partial(_column, table)
        columns = {role: column(at) for role, at in layout.roles.items()}
        place = partial(_place, name, plain, table, layout)
        batch = Batch(columns, place, decimal_comma=layout.dialect.delimiter == ";")
        yield from layout.grid.batches(batch, column) if layout.grid else [batch]
    if rest.text:
        raise InputError(
            f"{name}, line {rest.line}: a quote opens in {quoted(rest.text.partition(chr(10))[0])} "
            "and does not close. Is the file truncated?"
        )


def _column(table: pa.Table, at: int) -> pa.Array:
    return table.column(at).combine_chunks()


def _parse(name: str, block: Block, layout: Layout) -> tuple[pa.Table, int]:
    """The block's whole rows, and how many lines at its end belong to an unfinished one."""
    separator = layout.dialect.separator
    table, odd = _read_csv(block.text + _END + separator * (layout.width - 1), layout)
    if odd and _END in odd[-1].text:
        open_lines = odd.pop().text.count("\n")
    else:
        open_lines = sum(column[-1].as_py().count("\n") for column in table.columns)
        table = table.slice(0, len(table) - 1)
    fixes = {row.text: _fixed(name, block, row, layout) for row in odd}
    if any(fixes.values()):
        text = "\n".join(fixes.get(line, line) for line in block.text.split("\n"))
        return _parse(name, Block(block.line, text), layout)
    if '"' in block.text and len(table) + open_lines < block.text.count("\n"):
        _check_quotes(name, block, table, layout)
    return table, open_lines


def _read_csv(text: str, layout: Layout) -> tuple[pa.Table, list[pyarrow.csv.InvalidRow]]:
    """Every cell as text, and the rows that have the wrong number of cells."""
    odd: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    names = [str(column) for column in range(layout.width)]
    data = pa.BufferOutputStream()
    size = data.write(f"\n{text}".encode())  # PyArrow would drop a BOM from the first row
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data.getvalue()),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=size + 1, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=layout.dialect.separator,
            quote_char='"' if layout.dialect.has_quoting else False,
            newlines_in_values=True,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    return table, odd


def _fixed(name: str, block: Block, row: pyarrow.csv.InvalidRow, layout: Layout) -> str:
    """A blank row as nothing, and a row without its spare empty cells. Others are errors."""
    text: str = row.text
    separator, spare = layout.dialect.separator, row.actual_columns - layout.width
    if not text.strip(PADDING + separator):
        return ""
    if spare > 0 and text.endswith(separator * spare) and "\n" not in text:
        return text[:-spare]
    offset = ("\n" + block.text).find(f"\n{text}\n")
    line = block.line + block.text.count("\n", 0, offset)
    hint = "Quote any value that holds the delimiter." if spare > 0 else "Is the file truncated?"
    raise InputError(
        f"{name}, line {line}: expected {layout.width} columns but found {row.actual_columns} "
        f"in {quoted(text.replace(separator, layout.dialect.delimiter))}. {hint}"
    )


def _row_texts(block: Block, table: pa.Table, layout: Layout) -> Iterator[Block]:
    """The lines that each row came from."""
    breaks = [to_numpy(pc.count_substring(c.combine_chunks(), "\n"), np.int32) for c in table]
    lines, line = block.text.split("\n"), 0
    separator = layout.dialect.separator
    for height in (np.sum(breaks, axis=0) + 1).tolist():
        while not lines[line] or (
            not lines[line].strip(PADDING + separator)
            and lines[line].count(separator) != layout.width - 1
        ):
            line += 1
        yield Block(block.line + line, "\n".join(lines[line : line + height]))
        line += height


def _place(name: str, block: Block, table: pa.Table, layout: Layout, row: int) -> str:
    *_, last = _row_texts(block, table.slice(0, row + 1), layout)
    return f"{name}, line {last.line}"


def _check_quotes(name: str, block: Block, table: pa.Table, layout: Layout) -> None:
    """A stray quote swallows the rows up to the next one, and PyArrow does not object."""
    separator = re.escape(layout.dialect.separator)
    cell = rf'(?:"(?:[^"]++|"")*+" *+|(?!")[^{separator}\n]*+)'
    well_formed = re.compile(rf"{cell}(?:{separator}{cell})*+")
    for line, text in _row_texts(block, table, layout):
        if "\n" in text and not well_formed.fullmatch(text):
            raise InputError(
                f"{name}, line {line}: a quote opens in {quoted(text.partition(chr(10))[0])} and "
                'does not close. Within quotes, write a quote as "".'
            )
