"""The commands that run the HTTP service, and let members in."""

import os
import secrets
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

from typer import Option

from grouprec_graph.cli.ask import Groups
from grouprec_graph.cli.render import changed
from grouprec_graph.cli.shared import Format, FormatOption, New, Source, Stored, option
from grouprec_graph.cli.terminal import Bars, note
from grouprec_graph.cli.write import User
from grouprec_graph.core.errors import (
    GroupRecError,
    InputError,
    UnavailableError,
    missing_extra,
    quoted,
)

if TYPE_CHECKING:
    from starlette.types import ASGIApp

TOKEN, APP_TOKEN = "GROUPREC_GRAPH_TOKEN", "GROUPREC_GRAPH_APP_TOKEN"


@dataclass
class _Worker:
    """What one of several processes needs to make its own app. Its data is never closed."""

    source: Source
    groups: Groups
    tokens: tuple[str, str | None]
    opened: ExitStack = field(default_factory=ExitStack)

    def __call__(self) -> ASGIApp:
        from uvicorn.config import STARTUP_FAILURE

        from grouprec_graph.api.warm import warm
        from grouprec_graph.service import server
        from grouprec_graph.service.app import create_app

        try:
            recommender = self.opened.enter_context(self.source.open(self.groups, in_memory=True))
        except GroupRecError as error:  # another process follows, unless that cannot help
            note(f"Error: {error}")
            sys.exit(1 if isinstance(error, UnavailableError) else STARTUP_FAILURE)
        warm(recommender)
        server.prepare_process()
        return create_app(recommender, *self.tokens)


def serve(
    source: Source,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    groups: Groups = None,
    workers: Annotated[
        int, Option(metavar="N", min=1, max=256, help="Processes, each with a copy of the data.")
    ] = 1,
) -> None:
    """Answer over HTTP, with an app for the browser.

    The operator's token is in GROUPREC_GRAPH_TOKEN. Without one, a random token is made, and the
    link that is printed carries it. The token in GROUPREC_GRAPH_APP_TOKEN only gets lists.
    """
    if not all(map(find_spec, ("fastapi", "uvicorn", "prometheus_client", "segno"))):
        raise missing_extra("serve", "The HTTP service")
    from grouprec_graph.api.warm import warm
    from grouprec_graph.service import server
    from grouprec_graph.service.app import create_app
    from grouprec_graph.service.guard import check_tokens

    if groups and not source.ratings:
        raise InputError("--groups goes with --ratings. A stored dataset has its own groups.")
    given = os.environ.get(TOKEN, "").strip()
    tokens = given or secrets.token_urlsafe(32), os.environ.get(APP_TOKEN, "").strip() or None
    check_tokens(*tokens)
    with server.bound(host, port) as listener, ExitStack() as opened:
        recommender = opened.enter_context(source.open(groups, in_memory=True))
        with Bars().task("Warming up"):  # which also compiles once for all the workers
            warm(recommender)
        if recommender.dataset is None:
            note("Serving files, read-only. Ctrl-C stops.")
        else:
            note(f"Serving {quoted(recommender.dataset)} from {recommender.server}. Ctrl-C stops.")
        if given:
            note(f"The token is the one in {TOKEN}.")
        app = create_app(recommender, *tokens) if workers == 1 else None
        url = server.listen(listener)
        print(url if given else f"{url}#token={tokens[0]}", flush=True)
        if app:
            server.prepare_process()
            server.server(app).run([listener])
            return
        source.dataset = recommender.dataset
        del recommender
        opened.close()
        server.run_workers(_Worker(source, groups, tokens), workers, listener)


def invite(
    stored: Stored,
    user: User,
    url: Annotated[
        str | None,
        option(metavar="URL", help="Where they reach the service. Default: GROUPREC_GRAPH_URL."),
    ] = None,
    new: New = False,
    form: FormatOption = Format.table,
) -> None:
    """Print a link that lets one user into the service, as themselves."""
    with stored.connect() as recommender:
        invitation = recommender.invite(user, url=url, new=new)
    changed(invitation, form)
    if form == Format.table:
        print(invitation.link)


def revoke(stored: Stored, user: User, form: FormatOption = Format.table) -> None:
    """End a user's link."""
    with stored.connect() as recommender:
        changed(recommender.revoke(user), form)
