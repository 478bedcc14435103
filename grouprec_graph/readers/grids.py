"""Ratings in a grid, from any format: a column for each user, or one for each item."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.readers import cells
from grouprec_graph.readers.batches import Batch, empty, is_text, matches
from grouprec_graph.readers.headers import DETAIL, RATINGS, Kind, candidates, fold, is_named, listed

_TOTAL = r"(?i:(grand )?totals?|sum|all|(average|avg\.?|mean|median)( rating| score)?):?"
_QUESTION = re.compile(r"(.*\S)\s+\[(.+)\]", re.DOTALL)  # a row of a grid in Google Forms
_NOT_RATINGS = "looks like a total or an average. Remove it, or rename it if it holds ratings."
_LIST_COLUMNS = 10  # with more, headers such as "Reader" and "Score" may well be titles


@dataclass(frozen=True)
class Grid:
    across: str  # the role that the headers play
    key: int  # the column that holds the other role
    ids: Mapping[int, str]  # the user or item of each column of ratings
    unheaded: Sequence[int]

    @property
    def roles(self) -> dict[str, int]:
        return {down(self.across): self.key}

    def batches(self, keys: Batch, column: Callable[[int], pa.Array]) -> Iterator[Batch]:
        """A batch for each column of ratings, given the rows' ids and a way to get a column."""

        def under(at: int, label: str) -> Batch:
            columns = {**keys.columns, "rating": column(at)}
            return replace(keys, columns=columns, place=lambda row: f"{keys.place(row)}, {label}")

        refuse_totals(keys.trimmed(), down(self.across))
        for at in self.unheaded:
            stray = under(at, f"column {at + 1}").trimmed()
            values = stray.columns["rating"]
            found = matches(values, cells.NUMBER) if is_text(values) else ~empty(values)
            stray.refuse(found, "rating", f"has no {self.across} above it. Add the header.")
        for at, name in self.ids.items():
            rated = under(at, f"column {quoted(name)}").trimmed()
            whose = pa.array([name] * len(rated.columns["rating"]), pa.string())
            yield replace(rated, columns={**rated.columns, self.across: whose})


def refuse_totals(batch: Batch, role: str) -> None:
    if is_text(batch.columns[role]):
        batch.refuse(matches(batch.columns[role], _TOTAL), role, _NOT_RATINGS)


def across(kind: Kind, options: ReadOptions) -> str | None:
    """The role of this table's headers, if it is a grid."""
    return options.across.removesuffix("s") if options.across and kind is RATINGS else None


def down(across: str) -> str:
    return "item" if across == "user" else "user"


def named_key(headers: Sequence[str], across: str, named: Mapping[str, str]) -> int | None:
    """The column whose header says that it holds the rows' ids."""
    role = down(across)
    if wanted := named.get(role):
        for at, header in enumerate(headers):
            if is_named(header, wanted):
                return at
    # Under an empty corner are the ids, or row numbers with the ids next to them.
    for width in (1, len(headers) if any(headers[:1]) else 2):
        if found := candidates(headers[:width], RATINGS, {}).get(role):
            return found[0]
    return None


def recognize(place: str, headers: Sequence[str], across: str, named: Mapping[str, str]) -> Grid:
    """The grid under these headers. The rows' ids come first, unless a header says otherwise."""
    roles = candidates(headers, RATINGS, {}).keys() if len(headers) <= _LIST_COLUMNS else set()
    if roles >= {"user", "item", "rating"}:
        raise InputError(
            f"{place}: the columns {listed(headers)} are not a grid's. Leave out `across=`."
        )
    key = named_key(headers, across, named)
    # An item has a name too, so that header does not tell.
    if (
        key is None
        and across in candidates(headers[:1], RATINGS, {})
        and fold(headers[0]) != "name"
    ):
        raise InputError(
            f"{place}: {quoted(headers[0])} says that each row is one {across}. Use `across="
            f"{down(across)}s`, or confirm with `columns={{{down(across)}: HEADER}}`."
        )
    key = key or 0
    others = {at: name for at, name in enumerate(headers) if at != key}
    ids = {at: name for at, name in others.items() if name and not re.fullmatch(DETAIL, name)}
    ids = _answers(ids) or ids
    if not ids:
        raise InputError(f"{place}: `across=` needs a header over each {across}'s column.")
    if [fold(name) for name in ids.values()] in (["rating"], ["stars"], ["score"]):
        raise InputError(f"{place}: these are one person's ratings, no grid. Leave out `across=`.")
    seen = set()
    for name in ids.values():
        if re.fullmatch(_TOTAL, name):
            raise InputError(f"{place}: the column {quoted(name)} {_NOT_RATINGS}")
        if name in seen:
            raise InputError(
                f"{place}: {quoted(name)} is over two columns. "
                f"`across=` needs a different header over each {across}'s column."
            )
        seen.add(name)
    return Grid(across, key, ids, [at for at, name in others.items() if at and not name])


def _answers(headers: Mapping[int, str]) -> dict[int, str]:
    """If most headers are a form's, as "Rate these [Alien]" is: what each asks about."""
    asked = {at: found for at, name in headers.items() if (found := _QUESTION.fullmatch(name))}
    questions = {found[1] for found in asked.values()}
    is_years = all(re.fullmatch(r"[12]\d{3}", found[2]) for found in asked.values())
    if 2 * len(asked) < len(headers) or 2 * len(questions) > len(asked) or is_years:
        return {}
    return {at: found[2].strip() for at, found in asked.items()}
