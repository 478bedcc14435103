"""Files and DataFrames in, checked `Tables` out.

A file passes through `sources` (bytes to blocks of text), `dialects`, `layout` and `headers`
(which column is which), and `delimited`, `typed`, `workbooks` or `records` (rows to `batches`,
through `grids` for a grid).

From there every format shares `builder`, which checks the `cells`, `times`,
`ratings` and `scales`, and merges the `pairs`.
"""

from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.readers.amazon import amazon_name, read_amazon
from grouprec_graph.readers.files import read_files, read_frames, read_groups
from grouprec_graph.readers.filmtrust import read_filmtrust
from grouprec_graph.readers.movielens import read_movielens

__all__ = [
    "ReadOptions",
    "amazon_name",
    "clean_id",
    "read_amazon",
    "read_files",
    "read_filmtrust",
    "read_frames",
    "read_groups",
    "read_movielens",
]
