"""The baseline: the same list for everyone."""

import numpy as np

from grouprec_graph.core.arrays import Floats, ratio
from grouprec_graph.core.graph import APPROVAL, Items
from grouprec_graph.methods.base import Method
from grouprec_graph.methods.context import Context
from grouprec_graph.results import Basis, Term


class Popular(Method):
    """The score is the item's approval, and the rating is its mean."""

    def __init__(self, context: Context, items: Items) -> None:
        super().__init__(context, items)
        self.rating = ratio(items.total, items.raters * (not self.scale.likes_only))

    @property
    def score(self) -> Floats:
        return np.divide(self.items.approval, APPROVAL)

    @property
    def bases(self) -> list[Basis]:
        return ["popularity"] * len(self.members)

    def terms(self, column: int) -> list[Term]:
        return [Term("popularity", None, None, float(self.score[column]))]

    def notes(self) -> list[str]:
        return []
