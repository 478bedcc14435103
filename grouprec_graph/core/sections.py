"""A report's part as a plain table, so that one renderer can show any report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Section:
    """A titled table. Each row has one cell for each column; None is a figure that is undefined.

    The note explains the table in plain sentences. A section may have a note and no rows.
    """

    title: str
    columns: list[str]
    rows: list[list[str | int | float | None]]
    note: str = ""
