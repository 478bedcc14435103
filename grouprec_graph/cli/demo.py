"""A first look, on the fictional film club that ships in the package."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from grouprec_graph.cli import render
from grouprec_graph.cli.ask import notes
from grouprec_graph.cli.private_db import note_other_server
from grouprec_graph.cli.terminal import Bars, note
from grouprec_graph.core.errors import NotFoundError, UnavailableError
from grouprec_graph.core.safe_text import visible

if TYPE_CHECKING:
    from grouprec_graph import Recommender

CLUB = Path(__file__).parent.parent / "film_club"
TABLES = ("ratings", "trust", "items", "groups")
GROUP = "friday"


def demo(
    replace: Annotated[
        bool, Option("--replace", help="Load the club afresh, dropping your changes to it.")
    ] = False,
) -> None:
    """Load a small film club, and show a list and its reasons."""
    from grouprec_graph import Database, Recommender
    from grouprec_graph.api.server import DEMO
    from grouprec_graph.readers import read_files
    from grouprec_graph.runtime.local_db import LocalServer

    files = {name: CLUB / f"{name}.csv" for name in TABLES}
    tables = read_files(files["ratings"], files["trust"], files["items"], files["groups"])
    with ExitStack() as stack:
        try:
            at = LocalServer().start(download=True, progress=Bars())
        except UnavailableError as error:
            note(f"Neo4j could not be had, so this demo answers from memory instead. {error}")
            recommender = Recommender.from_tables(tables)
            where = " ".join(f'--{name} "{path}"' for name, path in files.items())
        else:
            server = Database(at.uri, at.username, at.password, at.database, progress=Bars())
            names = [one.name for one in stack.enter_context(server).datasets()]
            if replace or DEMO not in names:
                if DEMO in names:
                    server.drop(DEMO)
                note(server.load(tables, DEMO).message)
            note(f'Answering from dataset "{DEMO}" in Neo4j at {at.uri}.')
            note_other_server()
            recommender, where = (
                server.open(DEMO),
                f"--dataset {DEMO}" if set(names) - {DEMO} else "",
            )
        try:
            _tour(recommender, where)
        except NotFoundError as error:
            raise NotFoundError(f"{error} `demo --replace` loads the club afresh.") from None


def _tour(recommender: Recommender, where: str) -> None:
    from shlex import quote

    from grouprec_graph.cli import views

    answer = recommender.recommend(group=GROUP, n=5)
    render.tables(views.recommendation(answer))
    notes(answer.notes)
    if not answer.items:
        return
    divisive = max(answer.items, key=lambda one: one.balance or 0)
    why = recommender.explain_item(divisive.item, group=GROUP, n=5)
    print()
    render.tables(views.item(why))
    neighbor = next((term.user for term in why.terms if term.user), answer.members[0])
    steps = [
        f"explain neighbor {quote(neighbor)} --group {GROUP}",
        f"recommend --group {GROUP} --strategy fair",
        f"recommend --group {GROUP} --tag Comedy",
        *[f"rate {quote(answer.members[0])} {quote(why.item)} 5"] * bool(recommender.dataset),
    ]
    print("\nTry next:")
    for step in steps:
        print(visible(f"  grouprec-graph {step} {where}".rstrip()))
    print("  grouprec-graph load files --ratings YOUR_FILE.csv")
