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

    def __neg__(self) -> Figure:
        return Figure(-self.value, self.high and -self.high, self.low and -self.low)

    def text(self, digits: int = 3) -> str:
        """It gives the interval's ends, since a share's is lopsided near 0 and 1.

        >>> Figure(0.2727, 0, 0.625).text()
        '0.273 [0.000, 0.625]'
        """
        value = f"{self.value:z.{digits}f}"
        if self.low is None or self.high is None:
            return value
        return f"{value} [{self.low:z.{digits}f}, {self.high:z.{digits}f}]"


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

    def _digits(self, column: str) -> int:
        if "%" in f"{column}{self.unit}":
            return 1
        largest = max(abs(one.value) for row in self.rows.values() if (one := row.get(column)))
        return 4 if 0 < largest < 0.1 else 3 if largest < 2 else 2

    def section(self) -> Section:
        digits = {name: self._digits(name) for name in self.columns}
        rows: list[list[str | int | float | None]] = [
            [label, *(_text(row[name], places) for name, places in digits.items())]
            for label, row in self.rows.items()
        ]
        return Section(self.title, [self.heading, *digits], rows if digits else [], self.note)


def _text(figure: Figure | None, digits: int) -> str | None:
    return figure.text(digits) if figure else None
