"""The commands that study a dataset. None changes it."""

import pkgutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from grouprec_graph.cli import render
from grouprec_graph.cli.flags import with_flags
from grouprec_graph.cli.shared import Format, FormatOption, Source, option, pairs
from grouprec_graph.cli.terminal import Bars, note
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.registry import BALANCES, METHODS, SIMILARITIES, STRATEGIES, THRESHOLDS
from grouprec_graph.evaluation.findings import COLUMNS, Findings
from grouprec_graph.evaluation.options import GROUP_KINDS, SPLITS
lazy from grouprec_graph.readers import read_files

Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Out = Annotated[
    Path | None, option(metavar="DIR", help="Also write CSV, Markdown, LaTeX, JSON and plots here.")
]


def _named(*names: str, among: Iterable[str], more: str = "") -> Any:
    return option(*names, metavar="NAME", help=f"{', '.join(among)}. {more}")


@dataclass
class Running:
    """How an experiment is drawn, and where it runs."""

    seed: Seed = 0
    workers: Annotated[int | None, option(metavar="N", help="Processes. Default: all cores.")] = (
        None
    )
    scheduler: Annotated[
        str | None, option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None
    rerun: Annotated[
        Path | None, option(metavar="FILE", help="Use the settings of this result.json.")
    ] = None


@dataclass
class Comparing:
    """What `evaluate` compares, and on which groups."""

    methods: Annotated[
        list[str] | None,
        _named("--method", among=METHODS, more="Or your own, as MODULE:NAME. Repeat for more."),
    ] = None
    strategies: Annotated[
        list[str] | None,
        _named("--strategy", among=STRATEGIES, more="Repeat for more. Default: average."),
    ] = None
    lists: Annotated[
        list[Path] | None, option(metavar="FILE", help="group,rank,item: another tool's lists.")
    ] = None
    sweep: Annotated[
        list[str] | None, option(metavar="OPTION=A,B", help="Try each value. Repeat for a grid.")
    ] = None
    baseline: Annotated[
        str | None, option(metavar="NAME", help="Measure gaps from it. Default: the leader.")
    ] = None
    split: Annotated[str | None, _named(among=SPLITS, more="Default: random.")] = None
    held_out: Annotated[
        float | None, option(metavar="SHARE", help="Of the ratings, or users. Default: 0.2.")
    ] = None
    cut: Annotated[
        float | None, option(metavar="SHARE", help="By time: train on this earliest share.")
    ] = None
    window: Annotated[
        float | None, option(metavar="SHARE", help="By time: hold out only this next share.")
    ] = None
    folds: Annotated[int | None, option(metavar="K", help="For --split folds. Default: 5.")] = None
    companions: Annotated[
        int | None, option(metavar="N", help="Who join each newcomer. Default: 0.")
    ] = None
    test: Annotated[
        Path | None, option(metavar="FILE", help="Your own held-out ratings, or likes.")
    ] = None
    disliked: Annotated[
        Path | None, option(metavar="FILE", help="user,item: beside a --test of likes.")
    ] = None
    repeats: Annotated[int, Option(metavar="N", help="Pool this many seeds.")] = 1
    write_splits: Annotated[
        Path | None, option(metavar="DIR", help="Write the splits and groups, for other tools.")
    ] = None
    group_kind: Annotated[
        str | None, _named(among=GROUP_KINDS, more="Default: random, or own with --groups.")
    ] = None
    sizes: Annotated[
        list[int] | None,
        option("--size", metavar="N", help="Of a group. Repeat for more. Default: 2, 3, 4 and 6."),
    ] = None
    count: Annotated[
        int | None, option(metavar="N", help="Of groups. Default: 600, or all your own.")
    ] = None
    n: Annotated[int, Option("-n", metavar="N", help="The length of each list.")] = 10
    neighbors: Annotated[int | None, option(metavar="K", help="As for recommend.")] = None
    similarity: Annotated[str | None, _named(among=SIMILARITIES)] = None
    threshold: Annotated[str | None, _named(among=THRESHOLDS)] = None
    balance: Annotated[str | None, _named(among=BALANCES)] = None
    shortlist: Annotated[str | None, option(metavar="N|all", help="As for recommend.")] = None
    misery: Annotated[float | None, option(metavar="RATING", help="As for recommend.")] = None
    novelty: Annotated[float | None, option(metavar="X", help="As for recommend.")] = None

    def keywords(self) -> dict[str, Any]:
        """The library's keyword arguments."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        if self.shortlist:
            given["shortlist"] = _value(self.shortlist)
        given["methods"] = [_imported(name) if ":" in name else name for name in self.methods or ()]
        swept = pairs("--sweep", "OPTION=A,B", self.sweep)
        given["sweep"] = {
            name.replace("-", "_"): [_value(one.strip()) for one in values.split(",")]
            for name, values in swept.items()
        }
        return given


def _value(text: str) -> int | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def _imported(name: str) -> Any:
    """Only the command imports by name, and only what its user typed."""
    sys.path.append(str(Path.cwd()))
    try:
        method = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import the method {quoted(name)}: {error}.") from error
    if not callable(method):
        raise InputError(f"The method {quoted(name)} must be a function or a class.")
    return method


def evaluate(
    comparing: Comparing,
    running: Running,
    source: Source,
    groups: Annotated[
        list[Path] | None,
        option(metavar="FILE", help="group,user: with --ratings, your own groups."),
    ] = None,
    out: Out = None,
    form: FormatOption = Format.table,
) -> None:
    """Find out which method is best on this data."""
    given = comparing.keywords() | asdict(running)
    if groups and not source.ratings:
        raise InputError("--groups goes with --ratings. For stored groups, give --group-kind own.")
    if groups and given.setdefault("group_kind", "own") != "own":
        raise InputError("--groups names the groups to judge, so leave out --group-kind.")
    for name in given.keys() & {"test", "disliked"}:
        given[name] = read_files(given[name], options=source.options(), progress=Bars())
    with source.open(groups) as recommender:
        _show(recommender.evaluate(**given), out, form)


def reproduce(
    running: Running,
    source: Source,
    paper: Annotated[str, Argument(metavar="ngr|gritrust")],
    count: Annotated[
        int | None, option(metavar="N", help="Groups of each size. Default: the paper's.")
    ] = None,
    out: Out = None,
    form: FormatOption = Format.table,
) -> None:
    """Run a paper's experiments, and check its claims."""
    with source.open() as recommender:
        _show(recommender.reproduce(paper, count=count, **asdict(running)), out, form)


def _show(findings: Findings, out: Path | None, form: Format) -> None:
    sections = [replace(one, note=with_flags(one.note)) for one in findings.sections()]
    render.show(form, findings.to_dict(), sections, [COLUMNS, *findings.records()])
    if out is not None:
        note(f"Wrote {len(findings.write(out, Bars()))} files to {out}.")


def analyze(
    source: Source,
    graphml: Annotated[
        Path | None, option(metavar="FILE", help="Also write the network, as for Gephi.")
    ] = None,
    seed: Seed = 0,
    form: FormatOption = Format.table,
) -> None:
    """Describe the trust network, and whom it can help."""
    with source.open() as recommender:
        analysis = recommender.analyze(graphml=graphml, seed=seed)
    render.show(form, asdict(analysis), analysis.sections())
    if graphml is not None:
        note(f"Wrote {graphml}.")
