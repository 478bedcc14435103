"""What a dataset's trust network looks like, and whom it can help."""

from grouprec_graph.analytics.analysis import Analysis, analyze
from grouprec_graph.analytics.graphml import write_graphml

__all__ = ["Analysis", "analyze", "write_graphml"]
