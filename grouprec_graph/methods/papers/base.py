"""What the papers' methods say alike, since each takes its neighbors item by item."""

import numpy as np

from grouprec_graph.core.graph import People
from grouprec_graph.methods.base import Method, Standing
from grouprec_graph.methods.papers.neighbors import hub_size


class PaperMethod(Method):
    def notes(self) -> list[str]:
        notes, most = super().notes(), hub_size(self.context.summary)
        if hubs := (self.items.raters > most).sum():
            notes.append(
                f"For the items with over {most:,} raters ({hubs} here), "
                "only raters who are close to a member can be neighbors."
            )
        return notes

    def why_not(self, person: People, found: Standing, column: int | None) -> str:
        rank, cutoff, best = found.best_rank, found.cutoff, found.similarity
        if best is None:
            others = (link for link in found.links if link.member != person.id(0))
            best = max((link.similarity or 0 for link in others), default=0)
        if column is not None and np.isnan(self.ratings_by(person, column)[0]):
            return "they have not rated this item"
        if round(best, 9) <= 0:
            return f"their similarity is {best:.3g}, and only positive ones count"
        if column is None:
            return f"they are not among the {cutoff} most similar raters of any listed item"
        if not rank:
            most = hub_size(self.context.summary)
            return f"the item has over {most:,} raters, and they are not close enough to a member"
        if rank > cutoff:
            return f"they rank {rank} at best, and the cut-off is {cutoff}"
        return "the members whom they resemble have no say on this item"
