"""An experiment as a picture. Whiskers are the 95% intervals."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Picture

from grouprec_graph.core.arrays import Floats
from grouprec_graph.evaluation.experiment import Experiment

COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's
GRAYS, MARKERS = ("#999999", "#222222"), "osD^vP"


def plot(experiment: Experiment) -> Picture:
    picture = _lines(experiment) if experiment.unit else _panels(experiment)
    picture.suptitle(experiment.title)
    return picture


def _series(experiment: Experiment, column: str) -> tuple[Floats, Floats]:
    """The values, and the lengths of their two whiskers. NaN is not drawn."""
    cells = [row[column] for row in experiment.rows.values()]
    value, low, high = np.array(
        [(cell.value, cell.low, cell.high) if cell else (None,) * 3 for cell in cells], float
    ).T
    return value, np.maximum([value - low, high - value], 0)


def _lines(experiment: Experiment) -> Picture:
    picture = Picture((7.5, 3.8), layout="constrained")
    axes, columns = picture.subplots(), experiment.columns
    places = np.arange(len(experiment.rows))
    step = min(0.1, 0.02 * len(places))  # the series stand apart, or their whiskers would merge
    grays, colors = cycle(GRAYS), cycle(zip(COLORS, MARKERS, strict=True))
    for at, column in enumerate(columns):
        baseline = column in experiment.baselines
        color, marker = (next(grays), ".") if baseline else next(colors)
        value, whiskers = _series(experiment, column)
        axes.errorbar(
            places + step * (at - (len(columns) - 1) / 2),
            value,
            whiskers,
            label=column,
            color=color,
            marker=marker,
            linestyle="--" if baseline else "-",
            markersize=4,
            linewidth=1.2,
            elinewidth=0.6,
        )
    axes.set_xticks(places, list(experiment.rows))
    axes.set(xlabel=experiment.heading, ylabel=experiment.unit)
    low, high = axes.get_ylim()
    if low < 0 < high:
        axes.axhline(0, color="black", linewidth=0.8)
    _tidy(axes)
    picture.legend(loc="outside right center", frameon=False)
    return picture


def _panels(experiment: Experiment) -> Picture:
    columns, places = experiment.columns, np.arange(len(experiment.rows))
    picture = Picture((2 + 2.1 * len(columns), 1.4 + 0.35 * len(places)), layout="constrained")
    panels = picture.subplots(1, len(columns), sharey=True, squeeze=False)[0]
    for axes, column in zip(panels, columns, strict=True):
        value, whiskers = _series(experiment, column)
        axes.errorbar(value, places, xerr=whiskers, fmt="o", color=COLORS[0], markersize=4)
        axes.set_xlabel(column)
        axes.locator_params(axis="x", nbins=3)
        if (value < 0).any():
            axes.axvline(0, color="black", linewidth=0.8)
        _tidy(axes)
    panels[0].set_yticks(places, list(experiment.rows))
    panels[0].set_ylim(len(places) - 0.5, -0.5)
    return picture


def _tidy(axes: Axes) -> None:
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
