"""Texts and plots, written into a folder."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from grouprec_graph.core.errors import InputError, missing_extra, quoted
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.safe_text import csv_cell
from grouprec_graph.evaluation.experiment import Experiment
lazy from grouprec_graph.evaluation.plots import plot


@contextmanager
def writing(folder: str | Path) -> Iterator[Path]:
    path = Path(folder).expanduser()
    try:
        path.mkdir(parents=True, exist_ok=True)
        yield path
    except OSError as error:
        raise InputError(
            f"Cannot write to {quoted(str(path))}: {error.strerror}. Choose another folder."
        ) from error


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def write(folder: str | Path, texts: Mapping[str, str]) -> list[Path]:
    with writing(folder) as path:
        for name, text in texts.items():
            (path / name).write_text(text, "utf-8", newline="")
    return [path / name for name in texts]


def draw(
    folder: str | Path, experiments: Mapping[str, Experiment], progress: Progress
) -> list[Path]:
    if find_spec("matplotlib") is None:
        message = str(missing_extra("plot", "Drawing the plots"))
        if progress is SILENT:
            warnings.warn(message, stacklevel=3)
        progress.note(message)
        return []
    drawn = {f"{name}.png": one for name, one in experiments.items() if one.columns}
    with writing(folder) as path, progress.task("Drawing plots", len(drawn)) as advance:
        for name, experiment in drawn.items():
            plot(experiment).savefig(path / name, dpi=100)
            advance(1)
    return [path / name for name in drawn]
