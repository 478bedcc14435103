"""A dataset held in arrays, which answers the graph's questions without a database."""

from grouprec_graph.store.memory.graph import MemoryGraph

__all__ = ["MemoryGraph"]
