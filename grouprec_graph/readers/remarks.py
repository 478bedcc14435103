"""What a user should hear about the way their tables were understood."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.readers.batches import Table
from grouprec_graph.readers.headers import TRUST, Kind, is_named, listed

TYPED_IDS = 10_000  # more than this come from a program, not a keyboard


def on_layout(kind: Kind, table: Table) -> Iterator[str]:
    name, header, roles = table.name, table.header, table.roles
    if table.skipped:
        yield f"{name}: skipped {table.skipped} line{'s' * (table.skipped > 1)} above the table."
    if header is None:
        read = ", ".join(f"{column + 1} = {role}" for role, column in roles.items())
        yield f"{name} has no header. Its columns were read as {read}."
    elif unused := [at for at, text in enumerate(header) if text and at not in roles.values()]:
        read = ", ".join(f"{role} = {quoted(header[column])}" for role, column in roles.items())
        rated = [header[at] for at in table.rated]
        ignored = [header[at] for at in unused if at not in table.rated]
        parts = (("ratings under", rated), ("ignored", ignored))
        rest = "; ".join(f"{what} {listed(names)}" for what, names in parts if names)
        yield f"{name}: read {read}; {rest}."
    if kind is TRUST and "weight" not in roles:
        yield f"{name} has no weights, so each edge has weight 1."


def on_unsplit(tags: Iterable[tuple[str, ...]]) -> Iterator[str]:
    """For cells with no separator: "Crime Thriller" may be two tags, but "Film Noir" is one."""
    if spaced := next((tag for tag, *_ in tags if " " in tag), None):
        yield (
            f"No cell of tags has a separator, so {quoted(spaced)} is one tag. "
            "If it is several, separate them with |."
        )


def on_strangers(described: Collection[str], rated: Sequence[str]) -> Iterator[str]:
    """For an items table that describes none of the rated items."""
    if described and rated and not any(item in described for item in rated):
        yield (
            "None of the rated items is in the items table. Their ids are such as "
            f"{quoted(rated[0])}, and its own such as {quoted(min(described))}."
        )


def on_lookalikes(what: str, ids: list[str]) -> Iterator[str]:
    """Ids are never merged, but two spellings of one name are usually a slip."""
    if len(ids) > TYPED_IDS:
        return
    seen: dict[str, str] = {}
    for text in ids:
        other = seen.setdefault(unicodedata.normalize("NFKC", text).casefold().rstrip("."), text)
        if other is not text:
            yield f"{quoted(other)} and {quoted(text)} look alike, but are different {what}."
            return


def check_named_columns(tables: Sequence[tuple[Kind, Table]], named: Mapping[str, str]) -> None:
    """One name in `columns` serves every table, so it is wrong only if it fits none."""

    def has(table: Table, role: str, wanted: str) -> bool:
        column = table.roles.get(role)
        return column is not None and is_named(
            table.header[column] if table.header else str(column + 1), wanted
        )

    for role, wanted in named.items():
        fitting = [table for kind, table in tables if role in kind.roles]
        if wanted and fitting and not any(has(table, role, wanted) for table in fitting):
            known = [name for table in fitting for name in table.header or ()]
            raise InputError(
                f"No column {quoted(str(wanted))} for the {role}. "
                + (f"The columns are {listed(known)}." if known else "Give a position from 1.")
            )
