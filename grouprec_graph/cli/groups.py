"""The commands for saved groups."""

from datetime import UTC, datetime
from typing import Annotated, Any

from typer import Argument

from grouprec_graph.cli import render
from grouprec_graph.cli.render import changed
from grouprec_graph.cli.shared import (
    Absent,
    Format,
    FormatOption,
    GroupsFile,
    Item,
    New,
    Source,
    Stored,
    Yes,
    option,
)
from grouprec_graph.cli.terminal import confirm, meant
from grouprec_graph.core.errors import quoted
from grouprec_graph.core.sections import Section

Name = Annotated[str, Argument(metavar="GROUP")]
Members = Annotated[list[str], Argument(metavar="USER...")]


def create(
    stored: Stored, name: Name, users: Members, new: New = False, form: FormatOption = Format.table
) -> None:
    """Save a group."""
    with stored.connect() as recommender:
        changed(recommender.create_group(name, users, new=new), form)


def add(
    stored: Stored, name: Name, users: Members, new: New = False, form: FormatOption = Format.table
) -> None:
    """Add members to a group."""
    with stored.connect() as recommender:
        changed(recommender.add_members(name, users, new=new), form)


def remove(stored: Stored, name: Name, users: Members, form: FormatOption = Format.table) -> None:
    """Take members out of a group."""
    with stored.connect() as recommender:
        changed(recommender.remove_members(name, users), form)


def choose(
    stored: Stored,
    name: Name,
    item: Item,
    guest: Annotated[
        list[str] | None, option(metavar="USER", help="Someone who joined in.")
    ] = None,
    absent: Absent = None,
    form: FormatOption = Format.table,
) -> None:
    """Record what a group picked. It will not be recommended to them again."""
    with stored.connect() as recommender:
        item = meant(recommender, item)
        changed(recommender.choose(name, item, guests=guest or (), absent=absent or ()), form)


def unchoose(stored: Stored, name: Name, item: Item, form: FormatOption = Format.table) -> None:
    """Take back what a group picked."""
    with stored.connect() as recommender:
        changed(recommender.unchoose(name, meant(recommender, item)), form)


def delete(stored: Stored, name: Name, yes: Yes = False, form: FormatOption = Format.table) -> None:
    """Delete a group and its history."""
    with stored.connect() as recommender:
        evenings = len(recommender.group(name).history)
        confirm(f"delete group {quoted(name)} and its evenings ({evenings})", yes)
        changed(recommender.delete_group(name), form)


def show(
    source: Source,
    name: Annotated[str | None, Argument(metavar="[GROUP]", help="Default: list them all.")] = None,
    groups: GroupsFile = None,
    form: FormatOption = Format.table,
) -> None:
    """Show a group's members and evenings."""
    with source.open(groups) as recommender:
        found = recommender.groups() if name is None else [recommender.group(name)]
    members = [("group", "user"), *((one.name, user) for one in found for user in one.members)]
    rows: list[list[Any]] = [[one.name, ", ".join(one.members), len(one.history)] for one in found]
    sections = [Section("", ["Group", "Members", "Evenings"], rows, "" if found else "No groups.")]
    if name is not None and found[0].history:
        evenings: list[list[Any]] = [
            [
                f"{datetime.fromtimestamp(one.at / 1000, UTC).astimezone():%Y-%m-%d}",
                one.title or one.item,
                ", ".join(f"{user} {served:.0%}" for user, served in one.served.items()),
            ]
            for one in found[0].history
        ]
        sections.append(Section("Evenings", ["Date", "Chose", "Served"], evenings))
    data = [one.to_dict() for one in found]
    render.show(form, data if name is None else data[0], sections, members)
