"""Review text to rating, for `cngr1` and `cngr2` (after Shen et al., 2019; reconstructed).

Ridge regression on the TF-IDF of words and word pairs, learned from the dataset's own stars.
Only `learn` imports SciPy.
"""

from grouprec_graph.reviews.dictionary import Dictionary, Inference
from grouprec_graph.reviews.learning import learn, learn_and_infer

__all__ = ["Dictionary", "Inference", "learn", "learn_and_infer"]
