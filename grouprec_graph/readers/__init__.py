"""Files and DataFrames in, checked `Tables` out."""

from grouprec_graph.ids import clean_id
from grouprec_graph.read_options import ReadOptions
from grouprec_graph.readers.files import read_files, read_frames, read_groups

__all__ = ["ReadOptions", "clean_id", "read_files", "read_frames", "read_groups"]
