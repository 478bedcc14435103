"""The baseline: the same list for everyone."""

import numpy as np

from grouprec_graph.core.arrays import Floats, ratio
from grouprec_graph.core.graph import APPROVAL, Items, People
from grouprec_graph.core.options import Options
from grouprec_graph.methods.base import Method, Standing
from grouprec_graph.methods.poll import Poll
from grouprec_graph.results import Basis, Link, Term


class Popular(Method):
    """The score is the item's approval, and the rating is its mean."""

    def __init__(self, poll: Poll, items: Items, options: Options) -> None:
        super().__init__(poll, items, options)
        self.rating = ratio(items.total, items.raters * (not self.scale.likes_only))

    @classmethod
    def candidates(cls, options: Options, listing: bool) -> int:
        return 0

    @classmethod
    def narrow(cls, poll: Poll, items: Items, least: int, size: int) -> Items:
        return items

    @property
    def score(self) -> Floats:
        return np.divide(self.items.approval, APPROVAL)

    @property
    def bases(self) -> list[Basis]:
        return ["popularity"] * len(self.members)

    def terms(self, column: int) -> list[Term]:
        return [Term("popularity", None, None, float(self.score[column]))]

    def reason(self, column: int) -> str:
        return self.at_large(column)

    def standing(self, person: People, column: int | None) -> Standing:
        return Standing([Link(member) for member in self.members], 0)
