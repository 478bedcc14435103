"""The commands that change ratings, trust and items."""

from typing import Annotated

from typer import Argument, Option

from grouprec_graph.cli.render import changed
from grouprec_graph.cli.shared import Format, FormatOption, Item, New, Stored, Yes, option
from grouprec_graph.cli.terminal import confirm
from grouprec_graph.core.errors import quoted

User = Annotated[str, Argument(metavar="USER")]
Truster = Annotated[str, Argument(metavar="USER", help="Who trusts.")]
Trustee = Annotated[str, Argument(metavar="OTHER", help="Who is trusted.")]


def rate(
    stored: Stored,
    user: User,
    item: Item,
    value: Annotated[float, Argument(metavar="VALUE", help="Put -- before a negative one.")],
    review: Annotated[str | None, option(metavar="TEXT", help="What they wrote about it.")] = None,
    new: New = False,
    form: FormatOption = Format.table,
) -> None:
    """Give or change a rating."""
    with stored.connect() as recommender:
        changed(recommender.rate(user, item, value, review=review, new=new), form)


def unrate(stored: Stored, user: User, item: Item, form: FormatOption = Format.table) -> None:
    """Take a rating back."""
    with stored.connect() as recommender:
        changed(recommender.unrate(user, item), form)


def trust(
    stored: Stored,
    truster: Truster,
    trustee: Trustee,
    weight: Annotated[float, Argument(metavar="[WEIGHT]", help="Above 0, at most 1.")] = 1.0,
    new: New = False,
    form: FormatOption = Format.table,
) -> None:
    """Say that one user trusts another."""
    with stored.connect() as recommender:
        changed(recommender.trust(truster, trustee, weight, new=new), form)


def untrust(
    stored: Stored, truster: Truster, trustee: Trustee, form: FormatOption = Format.table
) -> None:
    """Take trust back."""
    with stored.connect() as recommender:
        changed(recommender.untrust(truster, trustee), form)


def forget(stored: Stored, user: User, yes: Yes = False, form: FormatOption = Format.table) -> None:
    """Erase a user and all that was derived from them."""
    with stored.connect() as recommender:
        confirm(f"erase {quoted(user)} from dataset {quoted(recommender.dataset or '')}", yes)
        changed(recommender.forget(user), form)


def add_item(
    stored: Stored,
    item: Annotated[str, Argument(metavar="ITEM", help="The new item's id.")],
    title: Annotated[str | None, option(metavar="TEXT", help="Its title.")] = None,
    tag: Annotated[list[str] | None, option(metavar="TAG", help="Such as a genre.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Set the title or tags of an item that exists.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """Add an item to the catalog."""
    with stored.connect() as recommender:
        changed(recommender.add_item(item, title, tag or (), replace=replace), form)


def remove_item(
    stored: Stored, item: Item, yes: Yes = False, form: FormatOption = Format.table
) -> None:
    """Remove an item, with its ratings."""
    with stored.connect() as recommender:
        where = f"dataset {quoted(recommender.dataset or '')}"
        item = recommender.item_id(item)
        confirm(f"remove {quoted(item)} and its ratings from {where}", yes)
        changed(recommender.remove_item(item), form)
