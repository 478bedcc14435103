"""The commands that change ratings, trust and items."""

from typing import Annotated

from typer import Argument, Option

from grouprec_graph.cli.render import changed
from grouprec_graph.cli.shared import Format, FormatOption, Item, New, Stored, Yes, option
from grouprec_graph.cli.terminal import confirm, meant
from grouprec_graph.core.errors import quoted

User = Annotated[str, Argument(metavar="USER")]
Truster = Annotated[str, Argument(metavar="USER", help="Who trusts.")]
Trustee = Annotated[str, Argument(metavar="OTHER", help="Who is trusted.")]
Tags = Annotated[list[str] | None, option(metavar="TAG", help="Such as a genre.")]
Items = Annotated[list[str] | None, option(metavar="ITEM", help="An item's id or title.")]


def rate(
    stored: Stored,
    user: User,
    item: Item,
    value: Annotated[float, Argument(metavar="VALUE", help="Put -- before a negative one.")],
    review: Annotated[str | None, option(metavar="TEXT", help="What they wrote about it.")] = None,
    at: Annotated[
        str | None, option(metavar="TIME", help="When, as in 2024-05-31T20:15. Default: now.")
    ] = None,
    new: New = False,
    form: FormatOption = Format.table,
) -> None:
    """Give or change a rating."""
    with stored.connect() as recommender:
        item = meant(recommender, item)
        changed(recommender.rate(user, item, value, review=review, at=at, new=new), form)


def unrate(stored: Stored, user: User, item: Item, form: FormatOption = Format.table) -> None:
    """Take a rating back."""
    with stored.connect() as recommender:
        changed(recommender.unrate(user, meant(recommender, item)), form)


def seen(stored: Stored, user: User, item: Item, form: FormatOption = Format.table) -> None:
    """Say that a user has seen an item, without rating it."""
    with stored.connect() as recommender:
        changed(recommender.seen(user, meant(recommender, item)), form)


def unseen(stored: Stored, user: User, item: Item, form: FormatOption = Format.table) -> None:
    """Take `seen` back."""
    with stored.connect() as recommender:
        changed(recommender.unseen(user, meant(recommender, item)), form)


def avoid(
    stored: Stored,
    user: User,
    tag: Tags = None,
    item: Items = None,
    form: FormatOption = Format.table,
) -> None:
    """Veto a tag or an item wherever this user is present."""
    with stored.connect() as recommender:
        items = [meant(recommender, one) for one in item or ()]
        changed(recommender.avoid(user, tags=tag or (), items=items), form)


def unavoid(
    stored: Stored,
    user: User,
    tag: Tags = None,
    item: Items = None,
    form: FormatOption = Format.table,
) -> None:
    """Take a veto back."""
    with stored.connect() as recommender:
        items = [meant(recommender, one) for one in item or ()]
        changed(recommender.unavoid(user, tags=tag or (), items=items), form)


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
    tag: Tags = None,
    year: Annotated[int | None, option(metavar="N", help="Default: the one in its title.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Set the title, tags or year of an item that exists.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """Add an item to the catalog."""
    with stored.connect() as recommender:
        changed(recommender.add_item(item, title, tag or (), year=year, replace=replace), form)


def remove_item(
    stored: Stored, item: Item, yes: Yes = False, form: FormatOption = Format.table
) -> None:
    """Remove an item, with its ratings."""
    with stored.connect() as recommender:
        where = f"dataset {quoted(recommender.dataset or '')}"
        item = recommender.item_id(meant(recommender, item))
        confirm(f"remove {quoted(item)} and its ratings from {where}", yes)
        changed(recommender.remove_item(item), form)
