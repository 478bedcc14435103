"""The command that runs the HTTP service."""

import os
import secrets
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from grouprec_graph.cli.ask import Groups
from grouprec_graph.cli.shared import Source
from grouprec_graph.cli.terminal import Bars, note
from grouprec_graph.core.errors import InputError, missing_extra, quoted

TOKEN = "GROUPREC_GRAPH_TOKEN"


def serve(
    source: Source,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    groups: Groups = None,
) -> None:
    """Answer over HTTP, with a console for the browser.

    Clients send the token in GROUPREC_GRAPH_TOKEN. Without one, a random token is made, and the
    link that is printed carries it.
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("serve", "The HTTP service")
    from grouprec_graph.service import server
    from grouprec_graph.service.app import create_app
    from grouprec_graph.service.guard import check_token
    from grouprec_graph.service.warm import warm

    if groups and not source.ratings:
        raise InputError("--groups goes with --ratings. A stored dataset has its own groups.")
    given = os.environ.get(TOKEN, "").strip()
    token = given or secrets.token_urlsafe(32)
    check_token(token)
    with server.bound(host, port) as listener, source.open(groups, in_memory=True) as recommender:
        with Bars().task("Warming up"):
            warm(recommender)
        app, url = create_app(recommender, token), server.listen(listener)
        if recommender.dataset is None:
            note("Serving files, read-only. Ctrl-C stops.")
        else:
            note(f"Serving {quoted(recommender.dataset)} from {recommender.server}. Ctrl-C stops.")
        if given:
            note(f"The token is the one in {TOKEN}.")
        print(url if given else f"{url}#token={token}", flush=True)
        server.server(app).run([listener])
