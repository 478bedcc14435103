"""The tree of commands."""

from collections.abc import Callable
from typing import Annotated

import typer

from grouprec_graph.cli import (
    ask,
    data,
    demo,
    groups,
    histories,
    load,
    private_db,
    research,
    serve,
    write,
)
from grouprec_graph.cli.bundles import unbundled


def _group(help: str) -> typer.Typer:
    return typer.Typer(
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def _add(parent: typer.Typer, commands: dict[str, Callable[..., None]]) -> None:
    for name, function in commands.items():
        parent.command(name)(unbundled(function))


def _add_group(name: str, help: str, **commands: Callable[..., None]) -> None:
    app.add_typer(group := _group(help), name=name)
    _add(group, commands)


app = _group("What should we watch together, and why? Start with: grouprec-graph demo")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("grouprec-graph"))
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


_add(
    app,
    {
        "demo": demo.demo,
        "recommend": ask.recommend,
        "predict": ask.predict,
        "similar": ask.similar,
        "search": ask.search,
        "stats": ask.stats,
        "serve": serve.serve,
        "invite": serve.invite,
        "revoke": serve.revoke,
        "evaluate": research.evaluate,
        "reproduce": research.reproduce,
        "analyze": research.analyze,
        "import": histories.import_history,
        "ratings": histories.ratings,
        "quiz": histories.quiz,
        "rate": write.rate,
        "unrate": write.unrate,
        "seen": write.seen,
        "unseen": write.unseen,
        "avoid": write.avoid,
        "unavoid": write.unavoid,
        "trust": write.trust,
        "untrust": write.untrust,
        "forget": write.forget,
        "create": data.create,
        "datasets": data.datasets,
        "export": data.export,
        "restore": data.restore,
        "sync": data.sync,
        "verify": data.verify,
        "refresh": data.refresh,
        "drop": data.drop,
    },
)
_add_group(
    "load",
    "Store data in Neo4j.",
    movielens=load.movielens,
    filmtrust=load.filmtrust,
    amazon=load.amazon,
    files=load.files,
    neo4j=load.neo4j,
)
_add_group("explain", "Say why, or why not.", item=ask.explain_item, neighbor=ask.explain_neighbor)
_add_group("user", "Add a user. `forget` removes one.", add=histories.add_user)
_add_group("item", "Add or remove an item.", add=write.add_item, remove=write.remove_item)
_add_group(
    "group",
    "Keep groups, and what they chose.",
    create=groups.create,
    add=groups.add,
    remove=groups.remove,
    show=groups.show,
    choose=groups.choose,
    unchoose=groups.unchoose,
    delete=groups.delete,
)
_add_group(
    "db",
    "Run the private local Neo4j.",
    start=private_db.start,
    stop=private_db.stop,
    status=private_db.status,
)
