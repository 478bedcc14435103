"""What `evaluate` and `reproduce` return: tables of figures with intervals, and a conclusion."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from grouprec_graph.core.errors import not_found
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.sections import Section

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["experiment", "row", "column", "value", "low", "high"]
INTERVALS = "± is half the width of a 95% bootstrap interval over groups."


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


@dataclass(frozen=True)
class Findings(ABC):
    setup: str  # the split and the groups, in words
    experiments: dict[str, Experiment]
    notes: list[str]

    def figure(self, experiment: str, row: str, column: str) -> Figure | None:
        found: Any = {name: one.rows for name, one in self.experiments.items()}
        for kind, name in (("experiment", experiment), ("row", row), ("column", column)):
            if name not in found:
                raise not_found(kind, name, found, f" among {', '.join(found)}")
            found = found[name]
        figure: Figure | None = found
        return figure

    def records(self) -> list[list[Any]]:
        """One row of COLUMNS for each figure."""
        return [
            [name, label, column, figure.value, figure.low, figure.high]
            for name, experiment in self.experiments.items()
            for label, row in experiment.rows.items()
            for column, figure in row.items()
            if figure
        ]

    def sections(self) -> list[Section]:
        """The result as tables for people, with the conclusion last."""
        setup = Section("Setup", [], [], " ".join([self.setup, *self.notes, INTERVALS]))
        tables = [experiment.section() for experiment in self.experiments.values()]
        return [setup, *tables, self.conclusion()]

    @abstractmethod
    def conclusion(self) -> Section: ...

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.records(), columns=COLUMNS)

    def write(self, folder: str | Path, progress: Progress = SILENT) -> list[Path]:
        """Write CSV files, and a PNG for each experiment if matplotlib is there. Returns them."""
        from grouprec_graph.evaluation.files import write

        return write(self, Path(folder).expanduser(), progress)


@dataclass(frozen=True)
class Evaluation(Findings):
    groups: int  # how many were judged
    best: str | None  # the contender whose nDCG beats every other's by more than noise
    verdict: str

    def conclusion(self) -> Section:
        return Section("Verdict", [], [], self.verdict)


HIGHER, LOWER = ("% higher", "% lower"), ("% lower", "% higher")
MORE = " percentage points more", " percentage points less"
Outcome = Literal["same direction", "within noise", "opposite", "compare", "skipped"]


@dataclass(frozen=True)
class Claim:
    """A paper's claim beside the measurement. The outcome judges its direction, not its size."""

    claim: str
    measured: str
    outcome: Outcome

    @classmethod
    def unmeasured(cls, claim: str, why: str = "Too little data.") -> Claim:
        return cls(claim, why, "skipped")

    @classmethod
    def of_gain(cls, claim: str, gain: Figure | None, words: tuple[str, str]) -> Claim:
        """For a claim that a gain is above 0. `words` follow the size of a gain, and of a loss."""
        if gain is None:
            return cls.unmeasured(claim)
        outcomes: dict[int, Outcome] = {1: "same direction", 0: "within noise", -1: "opposite"}
        measured = gain.text(2).removeprefix("-") + words[gain.value < 0]
        return cls(claim, measured, outcomes[gain.sign])


@dataclass(frozen=True)
class Reproduction(Findings):
    paper: str
    claims: list[Claim]

    def conclusion(self) -> Section:
        return Section(
            "The paper's claims",
            ["claim", "measured", "outcome"],
            [[one.claim, one.measured, one.outcome] for one in self.claims],
            "An outcome judges the direction of a claim, not its size.",
        )
