"""The graph's answers as plain values, by id: item keys differ between copies that were written."""

import numpy as np

from grouprec_graph.core.graph import NO_KEYS, Criteria


class ById:
    def __init__(self, graph):
        self.graph = graph
        self.key = graph.keys(graph.names("item"))
        self.id = {key: item for item, key in self.key.items()}

    def keys(self, items):
        return np.array([self.key[item] for item in items], np.int64)

    def people(self, people):
        rows = (people.ratings(row) for row in range(len(people.key)))
        rated = [
            sorted(zip(map(self.id.get, keys.tolist()), values.tolist(), strict=True))
            for keys, values in rows
        ]
        return list(zip(people.ids(), rated, strict=True))

    def items(self, items):
        assert [self.id[key] for key in items.key.tolist()] == items.id.tolist()
        columns = items.id, items.title, items.tags, items.raters, items.total, items.approval
        return [column.tolist() for column in (*columns, np.nan_to_num(items.year))]

    def rows(self, rows, minutes):
        runs = (slice(*ends) for ends in zip(rows.start, rows.stop, strict=True))
        columns = (
            [part[run].tolist() for part in (rows.item, rows.value, minutes)] for run in runs
        )
        return [
            sorted((self.id[key], *rest) for key, *rest in zip(*one, strict=True))
            for one in columns
        ]

    def neighborhood(self, members, neighbors):
        neighborhood = self.graph.neighborhood(members, neighbors)
        rated = [self.id[key] for key in neighborhood.members.item.tolist()]
        about = neighborhood.rated
        columns = about.raters, about.total, np.nan_to_num(about.year), about.stop - about.start
        names = [neighborhood.names[row] for row in about.at]
        facts = zip(rated, *(one[about.at].tolist() for one in columns), names, strict=True)
        return {
            "members": self.rows(neighborhood.members.rows, neighborhood.minutes),
            "marks": {
                user: [sorted(map(self.id.get, seen)), sorted(map(self.id.get, avoided)), [*tags]]
                for user, (seen, avoided, tags) in neighborhood.marks.items()
            },
            "facts": sorted(facts),
            "others": self.people(neighborhood.others),
            "links": [
                part.tolist()
                for part in (neighborhood.bounds, neighborhood.trusts, neighborhood.trusted)
            ],
            "figures": [
                part.tolist()
                for part in (neighborhood.own_mean, neighborhood.mean, neighborhood.ties)
            ],
        }


def every_answer(graph, members, items):
    """One answer, or a few, to each question of `Graph` that needs no review text."""
    by_id, summary = ById(graph), graph.summary
    keys = by_id.keys(items)
    tags = [Criteria(), Criteria(("comedy", "strasse"), ("drama",)), Criteria(unwanted=("comedy",))]
    tags.append(Criteria(years=(1905, 1920)))
    return {
        "summary": [summary.users, summary.items, summary.ratings, summary.trust, summary.total],
        "scale": list(summary.scale),
        "neighborhood": [by_id.neighborhood(members, count) for count in (0, 3, 250) if members],
        "items": by_id.items(graph.items(keys)),
        "popular": [by_id.items(graph.items(NO_KEYS, 4, keys[:1], one)) for one in tags],
        "passing": [sorted(map(by_id.id.get, graph.passing(keys, one).tolist())) for one in tags],
        "raters": by_id.people(graph.raters(keys, members[:1])),
        "crowd": by_id.people(graph.crowd(7)),
        "first raters": graph.raters(keys, limit=2).ids(),
        "rater counts": graph.rater_counts(keys).tolist(),
        "latest": by_id.rows(*graph.latest(7)),
        "series": by_id.items(graph.series(["café", "no such series"])),
        "medians": graph.medians(keys).tolist(),
        "pairs": [by_id.people(side) for side in graph.trusting_pairs(5)],
        "keys": sorted(graph.keys([*items, "no such item"])),
        "search": [by_id.items(graph.search(words)) for words in (["cafe"], ["1", "i"], ["?"])],
        "names": [
            graph.names(kind, holding) for kind in ("user", "item", "tag") for holding in ("", "z")
        ],
    }
