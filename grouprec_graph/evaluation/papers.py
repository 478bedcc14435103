"""`reproduce`: a paper's experiments, on any data that has what they need."""

from dataclasses import replace

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.options import choice
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.tables import Tables
from grouprec_graph.evaluation import gritrust_paper, ngr_paper
from grouprec_graph.evaluation.findings import Reproduction
from grouprec_graph.evaluation.options import PAPERS, RunOptions
from grouprec_graph.evaluation.record import Record, fingerprint


def reproduce(
    paper: str,
    tables: Tables,
    *,
    count: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    rerun: object = None,
    progress: Progress = SILENT,
) -> Reproduction:
    """Run the protocol of "ngr" or "gritrust". `count` replaces its number of groups of a size."""
    choice("paper", paper, PAPERS)
    options = RunOptions(count=count, seed=seed, workers=workers, scheduler=scheduler)
    earlier = None if rerun is None else Record.read(rerun)
    if earlier:
        options = replace(options, **options.recorded(earlier))
    record = Record.of(options.settings(), {"data": fingerprint(tables)})
    notes = record.check(earlier) if earlier else []
    if tables.scale.likes_only:
        raise InputError(f'The "{paper}" experiments need ratings, and there are only likes.')
    protocol = ngr_paper if paper == "ngr" else gritrust_paper
    findings: Reproduction = protocol.reproduce(tables, options, record, progress)
    return replace(findings, notes=notes + findings.notes)
