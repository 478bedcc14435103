"""A table of figures with intervals."""

from dataclasses import dataclass

from grouprec_graph.core.sections import Section


@dataclass(frozen=True)
class Figure:
    """A measured value, with its 95% interval where it has one."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def sign(self) -> int:
        """1 or −1 where the whole interval is on that side of 0, else 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)

    def text(self, digits: int = 3) -> str:
        """
        >>> Figure(0.5123, 0.49, 0.53).text()
        '0.512 ±0.020'
        """
        value = f"{self.value:z.{digits}f}"
        if self.low is None or self.high is None:
            return value
        return f"{value} ±{(self.high - self.low) / 2:.{digits}f}"


Rows = dict[str, dict[str, Figure | None]]


@dataclass(frozen=True)
class Experiment:
    """A table of figures by row and column. None is a figure that the data leaves undefined.

    With a `unit` the columns share it, and are drawn as lines across the rows. Without, each
    column gets a panel of its own. A unit or column with "%" in its name is in percent.
    """

    title: str
    heading: str  # what the rows are
    rows: Rows
    note: str = ""
    unit: str | None = None
    baselines: tuple[str, ...] = ()  # the columns that are only there for comparison

    @property
    def columns(self) -> list[str]:
        """Those that have any figure."""
        names = dict.fromkeys(name for row in self.rows.values() for name in row)
        return [name for name in names if any(row.get(name) for row in self.rows.values())]

    def section(self) -> Section:
        digits = {name: 1 if "%" in f"{name}{self.unit}" else 3 for name in self.columns}
        rows: list[list[str | int | float | None]] = [
            [label, *(_text(row[name], places) for name, places in digits.items())]
            for label, row in self.rows.items()
        ]
        return Section(self.title, [self.heading, *digits], rows if digits else [], self.note)


def _text(figure: Figure | None, digits: int) -> str | None:
    return figure.text(digits) if figure else None
