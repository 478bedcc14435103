"""How well methods do on held-out ratings: on anyone's data, and by the papers' protocols.

`splits` holds ratings out, or `supplied` takes someone's own split, and `groups` draws who asks;
`stages` pairs the two. `contenders` says who answers: `trials` asks our methods, and `outside` asks
others. `metrics` judges the answers and `bootstrap` adds intervals. `comparison` and the two
`*_paper` modules arrange these into `findings`, each with a `record` of how it was made.

Names load at first use, so that the command's `--help` can read the options without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grouprec_graph.evaluation.experiment import Experiment, Figure
from grouprec_graph.evaluation.findings import Claim, Evaluation, Reproduction
from grouprec_graph.evaluation.options import EvaluationOptions

if TYPE_CHECKING:
    from grouprec_graph.evaluation.comparison import evaluate
    from grouprec_graph.evaluation.outside import Training
    from grouprec_graph.evaluation.papers import reproduce

__all__ = [
    "Claim",
    "Evaluation",
    "EvaluationOptions",
    "Experiment",
    "Figure",
    "Reproduction",
    "Training",
    "evaluate",
    "reproduce",
]


def __getattr__(name: str) -> Any:
    if module := {"evaluate": "comparison", "reproduce": "papers", "Training": "outside"}.get(name):
        return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
