"""The parts of an analysis as tables, worded for someone who has not read the papers."""

from grouprec_graph.analytics.audiences import Audience
from grouprec_graph.analytics.communities import SUGGESTED_SIZE, Community
from grouprec_graph.analytics.network import Network, TrustedUser
from grouprec_graph.analytics.utilization import GROUPS, Utilization
from grouprec_graph.core.sections import Section


def no_trust(shape: Network) -> Section:
    return Section(
        "Trust network",
        ["figure", "value"],
        [["users", shape.users], ["trust links", 0]],
        "Nobody in this dataset trusts anybody, so recommendations rest on ratings alone. "
        "Add trust with --trust FILE or the trust command.",
    )


def network(shape: Network) -> Section:
    return Section(
        "Trust network",
        ["figure", "value"],
        [
            ["users", shape.users],
            ["users with a trust link", shape.linked_users],
            ["trust links", shape.links],
            ["links returned %", _percent(shape.reciprocity)],
            ["components", shape.components],
            ["users in the largest component", shape.largest_component],
            ["users in the largest strong component", shape.largest_strong_component],
        ],
        "A link is one user's trust in another, with a weight above 0. A component is a set of "
        "users joined by links in either direction. In a strong component, a chain of trust "
        "leads from anyone to anyone.",
    )


def utilization(rows: list[Utilization], trusting_share: float | None) -> Section:
    note = (
        f"Measured on {GROUPS:,} random groups of each size, drawn from the users who rate. Trust "
        "reaches an item when someone outside the group, whom a member trusts, has rated it. "
        '"Groups" reach at least one item. "Groups, new" reach a new one, which others have rated '
        'and no member has. "New items" is the share of those that are reached, and "rated items" '
        "the same for the items that a member has rated. The estimate is the chance that some "
        f"member trusts someone, as {trusting_share or 0:.0%} of the users who rate do."
    )
    return Section(
        "How often a group can use trust (social utilization)",
        ["group size", "estimate %", "groups %", "groups, new %", "new items %", "rated items %"],
        [
            [
                row.size,
                _percent(row.estimate),
                _percent(row.by_group),
                _percent(row.by_group_new),
                _percent(row.by_new_item),
                _percent(row.by_rated_item),
            ]
            for row in rows
        ],
        note if rows else "Fewer than two users have ratings, so there is no group to measure.",
    )


def audiences(rows: list[Audience]) -> Section:
    return Section(
        "Who trust can help",
        ["who", "ratings", "users", "trust a rater", "only trusted", "no link", "new items"],
        [
            [
                row.name,
                _range(row.fewest_ratings, row.most_ratings),
                row.users,
                row.trust_a_rater,
                row.only_trusted_by_a_rater,
                row.no_link_to_a_rater,
                row.median_new_items,
            ]
            for row in rows
        ],
        "Trust matters most to those with few ratings. It can help users who trust someone who "
        'rates; "new items" is the median number of items that this brings within their reach. '
        '"Only trusted" users trust no rater, but a rater trusts them, which only the blend '
        "method uses. Trust cannot help users with no link to a rater.",
    )


def most_trusted(rows: list[TrustedUser]) -> Section:
    return Section(
        "Most trusted people",
        ["user", "trusted by", "total trust", "PageRank %", "ratings"],
        [
            [r.user, r.trusted_by, round(r.total_trust, 2), round(100 * r.pagerank, 2), r.ratings]
            for r in rows
        ],
        "Ranked by the total weight of the trust they receive. PageRank is a share of the whole "
        "network's standing, in which trust from well-trusted people counts for more.",
    )


def communities(rows: list[Community], count: int, modularity: float | None) -> Section:
    return Section(
        "Communities, as suggested groups",
        ["community", "users", "trust inside %", "suggested group"],
        [[r.number, r.size, _percent(r.inside_share), ", ".join(r.suggested_group)] for r in rows],
        f"Showing {len(rows):,} of {count:,}, largest first. A community's users trust each other "
        f"more than they trust the rest. The modularity is {modularity or 0:z.2f}, where 0 means "
        "no such division and 1 a complete one. A suggested group is up to "
        f"{SUGGESTED_SIZE} closely tied users at the community's center.",
    )


def _percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 1)


def _range(fewest: int, most: int | None) -> str:
    if most is None:
        return f"{fewest} or more"
    return str(most) if fewest == most else f"{fewest} to {most}"
