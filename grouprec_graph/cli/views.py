"""Lists and explanations as tables and sentences, for people who have not read the papers."""

from collections.abc import Iterator
from typing import Any

from grouprec_graph.cli.flags import with_flags
from grouprec_graph.cli.text import number
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.core.sections import Section
from grouprec_graph.results import (
    ItemExplanation,
    Link,
    NeighborExplanation,
    Prediction,
    Recommendation,
    Related,
    Term,
)

MOST_ROWS = 12  # of a long table; JSON has them all
MOST_MEMBER_COLUMNS = 6
MOST_TAGS = MOST_INFLUENCES = 3
_KINDS = {
    "neighbor": "shared items",
    "trust": "trust",
    "popularity": "everyone's ratings",
    "trend": "time: what is catching on",
    "own-rating": "their own rating",
    "baseline": "the usual rating",
    "clipping": "kept within the scale",
}


def _table(title: str, rows: list[dict[str, Any]], note: str = "") -> Section:
    """A section from rows by column name, without the columns that are empty throughout."""
    columns = [
        name for name in (rows[0] if rows else ()) if any(row[name] is not None for row in rows)
    ]
    return Section(title, columns, [[row[name] for name in columns] for row in rows], note)


def _names(members: list[str]) -> str:
    if len(members) > MOST_ROWS:
        return f"{len(members)} members"
    return " and ".join(filter(None, [", ".join(members[:-1]), members[-1]]))


def _by(answer: Prediction | Recommendation | ItemExplanation) -> str:
    return f"({', '.join(filter(None, [answer.method, answer.strategy]))})"


def _two(value: float | None) -> str | None:
    return None if value is None else f"{value:.2f}"


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def _year(year: int | None, title: str | None) -> str | None:
    return None if year is None or f"({year})" in (title or "") else str(year)


def _tags(tags: list[str]) -> str | None:
    return ", ".join(tags[:MOST_TAGS]) + ", ..." * (len(tags) > MOST_TAGS) or None


def related(answer: Related) -> list[Section]:
    rows = [
        {"#": one.rank, "Item": one.item, "Title": one.title, "Year": _year(one.year, one.title)}
        | {"Tags": _tags(one.tags), "Why": one.reason}
        for one in answer.items
    ]
    nothing = "" if rows else "Nothing is known to be like it yet."
    return [_table(f"Like {answer.title or answer.item}", rows, nothing)]


def recommendation(answer: Recommendation) -> list[Section]:
    alone = answer.members[0] if len(answer.members) == 1 else ""
    rows = [
        {"#": one.rank, "Item": one.item, "Title": one.title, "Year": _year(one.year, one.title)}
        | {"Tags": _tags(one.tags), "Rating": one.rating}
        | {"Disagreement": None if alone else _two(one.disagreement)}
        | {"Why": " ".join(filter(None, [one.reason, one.personal.get(alone)]))}
        for one in answer.items
    ]
    who = (
        _names(answer.members)
        if answer.group is None
        else f"{answer.group}: {_names(answer.members)}"
    )
    served = [f"{one.user} {one.served:.0%}" for one in answer.shares if one.served is not None]
    note = f"Served, against their own best list: {', '.join(served)}." if len(served) > 1 else ""
    if (
        note
        and not STRATEGIES[answer.strategy or ""].shares
        and min(one.served or 0 for one in answer.shares) < 0.5
    ):
        note += " --strategy fair evens this out."
    return [_table(f"For {who} {_by(answer)}", rows, note)]


def prediction(answer: Prediction) -> list[Section]:
    shown = answer.members if len(answer.members) <= MOST_MEMBER_COLUMNS else []
    rows = [
        {"Item": one.item, "Title": one.title, "Rating": _two(one.rating) or "none"}
        | {"Disagreement": _two(one.disagreement)}
        | {f"For {member}": one.predictions.get(member) for member in shown}
        for one in answer.items
    ]
    return [_table(f"For {_names(answer.members)} {_by(answer)}", rows)]


def item(answer: ItemExplanation) -> list[Section]:
    title = f"{answer.title or answer.item}, for {_names(answer.members)} {_by(answer)}"
    views = [
        {
            "Member": view.user,
            "Rests on": view.basis,
            "Rating": _two(view.rating) and f"{view.rating:.2f}{' (their own)' * view.seen}",
            "Sides with the group on": None
            if view.correlation is None
            else f"{view.correlation} item{'s' * (view.correlation != 1)}",
            "Say in the rating": _percent(view.say),
            "Part of the score": view.contribution,
        }
        for view in answer.views
    ]
    trusted = [
        {"Member": one.member, "Trusts": one.user, "By": one.trust, "Their rating": one.rating}
        for one in answer.trusted
    ]
    sections = [
        Section(title, [], [], f"{with_flags(answer.verdict)} {answer.reason} {answer.decided}"),
        _table("The members", views, " ".join(_rating_story(answer))),
    ]
    if own := list(_influences(answer)):
        note = "Each member should see only their own."
        sections.append(_table("Their own ratings that moved their prediction most", own, note))
    if trusted:
        sections.append(_table("Trusted outsiders", trusted[:MOST_ROWS], _more(trusted)))
    if answer.score is not None:
        sections.append(_contributions(answer.score, answer.terms))
    return sections


def _influences(answer: ItemExplanation) -> Iterator[dict[str, Any]]:
    for view in answer.views[:MOST_MEMBER_COLUMNS]:
        for sign in (1, -1):
            moved = [one for one in view.because if sign * one.contribution >= 0.005]
            for one in moved[:MOST_INFLUENCES]:
                rated = {"Member": view.user, "Rated": one.title or one.item, "As": one.rating}
                yield rated | {"Moves it by": f"{one.contribution:+.2f}"}


def _more(rows: list[Any]) -> str:
    return f"And {len(rows) - MOST_ROWS} more." if len(rows) > MOST_ROWS else ""


def _rating_story(answer: ItemExplanation) -> Iterator[str]:
    if answer.rating is None:
        return
    if answer.members_rating is not None:
        yield f"On their own, the members come to {answer.members_rating:.2f}."
    if answer.disagreement is not None and len(answer.members) > 1:
        yield f"Their disagreement (the variance of their ratings) is {answer.disagreement:.2f},"
        gives = "would give" if answer.trusted_rating is None else "gives"
        yield f"and it {gives} the people they trust a say of {answer.balance:.0%} (λ)."
    if answer.trusted_rating is not None:
        yield f"Their verdict counts as {answer.trusted_rating:.2f}."
    elif answer.balance:
        yield "Nobody they trust has rated it."
    yield f"The group's rating is {answer.rating:.2f}."


def _contributions(score: float, terms: list[Term]) -> Section:
    rows = [
        {
            "Who": term.user or "",
            "Through": _KINDS[term.kind],
            "For": term.member,
            "Rated it": term.rating,
            "Review reads as": term.inferred,
            "Weight": term.weight,
            "Adds": term.contribution,
            "Words that moved it": term.words
            and ", ".join(f"{word} {move:+.2f}" for word, move in list(term.words.items())[:4]),
        }
        for term in terms[:MOST_ROWS]
    ]
    rest = [term.contribution for term in terms[MOST_ROWS:]]
    note = f"The rest ({len(rest)}) adds {number(sum(rest))}." if rest else ""
    if by_time := [term.contribution for term in terms if term.kind == "trend"]:
        note = f"{note} In all, time adds {number(sum(by_time))}.".strip()
    return _table(f"Who makes up its score of {number(score)}", rows, note)


def neighbor(answer: NeighborExplanation) -> list[Section]:
    about = "" if answer.item is None else f", on {answer.item}"
    title = f"{answer.neighbor} as a neighbor of {_names(answer.members)}{about} ({answer.method})"
    votes = METHODS[answer.method].votes
    parts = list(dict.fromkeys(part for link in answer.links for part in link.parts))
    links = [
        {"Member": link.member, "Shared items": len(link.shared), "Rank": link.rank}
        | {"Weight" if votes else "Similarity": link.similarity}
        | {part.capitalize(): link.parts.get(part) for part in parts}
        | {"Member's correlation": link.correlation, "Trust": _trust(link)}
        for link in answer.links
    ]
    sections = [
        Section(title, [], [], answer.verdict),
        _table("With each member", links, _legend(answer)),
    ]
    for link in [link for link in answer.links if link.shared][:MOST_MEMBER_COLUMNS]:
        shared = [
            {"Item": one.title or one.item, f"By {link.member}": one.member_rating}
            | {f"By {answer.neighbor} ": one.neighbor_rating}
            for one in link.shared
        ]
        sections.append(_table(f"Also rated by {link.member}", shared[:MOST_ROWS], _more(shared)))
    if adds := [{"Item": name, "Adds": part} for name, part in answer.contributions.items()]:
        sections.append(_table("What they add to scores", adds))
    return sections


def _trust(link: Link) -> str | None:
    given = link.trusts and f"trusts them ({link.trusts:g})"
    got = link.trusted_by and f"is trusted by them ({link.trusted_by:g})"
    return ", ".join(str(part) for part in (given, got) if part) or None


def _legend(answer: NeighborExplanation) -> str:
    correlation = "A member's correlation counts their items on which they side with the group."
    if METHODS[answer.method].votes:
        return (
            "Rank goes by shared items, where rare ones count most. The weight is how much of the "
            "member's history this person accounts for, beyond what other neighbors do. Agreement "
            f"runs from -1 to 1. {correlation}"
        )
    parts = (
        "Pearson (-1 to 1) says whether two people rate the same items alike, Jaccard how much of "
        "what they rated is shared, and Hellinger whether they use the scale alike."
    )
    if answer.similarity is None:
        return parts
    return (
        f"{parts} {correlation} The similarity to the group, {number(answer.similarity)}, adds up "
        "each member's similarity times their correlation."
    )
