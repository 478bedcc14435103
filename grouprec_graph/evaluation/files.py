"""Findings as files: `figures.csv`, `summary.csv` and a plot for each experiment."""

import csv
import warnings
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from grouprec_graph.core.errors import InputError, missing_extra, quoted
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.safe_text import csv_cell
from grouprec_graph.evaluation.findings import COLUMNS, Findings


def write(findings: Findings, folder: Path, progress: Progress) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tables = [
            _write_csv(folder / "figures.csv", COLUMNS, findings.records()),
            _write_csv(folder / "summary.csv", *_summary(findings)),
        ]
        return tables + _write_plots(findings, folder, progress)
    except OSError as error:
        raise InputError(
            f"Cannot write to {quoted(str(folder))}: {error.strerror}. Choose another folder."
        ) from error


def _summary(findings: Findings) -> tuple[list[str], list[list[object]]]:
    conclusion = findings.conclusion()
    rows: list[list[object]] = [["setup", findings.setup]]
    rows += [["note", note] for note in findings.notes]
    rows += [["claim", *row] for row in conclusion.rows] or [["verdict", conclusion.note]]
    header = ["kind", "text", *conclusion.columns[1:]]
    return header, [row + [None] * (len(header) - len(row)) for row in rows]


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *(map(csv_cell, row) for row in rows)])
    return path


def _write_plots(findings: Findings, folder: Path, progress: Progress) -> list[Path]:
    if find_spec("matplotlib") is None:
        message = str(missing_extra("plot", "Drawing the plots"))
        if progress is SILENT:
            warnings.warn(message, stacklevel=4)
        progress.note(message)
        return []
    from grouprec_graph.evaluation.plots import plot

    drawn = {
        folder / f"{name}.png": one for name, one in findings.experiments.items() if one.columns
    }
    with progress.task("Drawing plots", len(drawn)) as advance:
        for path, experiment in drawn.items():
            plot(experiment).savefig(path, dpi=100)
            advance(1)
    return list(drawn)
