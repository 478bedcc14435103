"""What `evaluate` and `reproduce` return: tables of figures with intervals, and a conclusion."""

import json
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from grouprec_graph.core.errors import not_found
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.sections import Section
from grouprec_graph.evaluation import files, typeset
from grouprec_graph.evaluation.experiment import Experiment, Figure
from grouprec_graph.evaluation.record import Record

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["experiment", "row", "column", "value", "low", "high"]
INTERVALS = "In brackets are 95% bootstrap intervals over groups."


@dataclass(frozen=True)
class Findings(ABC):
    setup: str  # the split and the groups, in words
    experiments: dict[str, Experiment]
    notes: list[str]
    record: Record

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
        return [setup, Section("Record", [], [], str(self.record)), *tables, self.conclusion()]

    @abstractmethod
    def conclusion(self) -> Section: ...

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.records(), columns=COLUMNS)

    def to_markdown(self) -> str:
        return typeset.markdown(self.sections())

    def to_latex(self) -> str:
        return typeset.latex(self.sections())

    def write(self, folder: str | Path, progress: Progress = SILENT) -> list[Path]:
        """Write each form, and a PNG for each experiment if matplotlib is there. Returns them."""
        tables = {"figures.csv": [COLUMNS, *self.records()], "summary.csv": self._summary()}
        texts = {name: files.as_csv(rows) for name, rows in tables.items()}
        texts["tables.md"], texts["tables.tex"] = self.to_markdown(), self.to_latex()
        texts["result.json"] = json.dumps(self.to_dict(), indent=2) + "\n"
        return files.write(folder, texts) + files.draw(folder, self.experiments, progress)

    def _summary(self) -> list[list[Any]]:
        conclusion = self.conclusion()
        rows: list[list[Any]] = [["kind", "text", *conclusion.columns[1:]], ["setup", self.setup]]
        rows += [["note", note] for note in self.notes] + [["record", str(self.record)]]
        rows += [["claim", *row] for row in conclusion.rows] or [["verdict", conclusion.note]]
        return [row + [None] * (len(rows[0]) - len(row)) for row in rows]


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
        value, _, ends = (-gain if gain.value < 0 else gain).text(2).partition(" ")
        measured = f"{value}{words[gain.value < 0]} {ends}".rstrip()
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
