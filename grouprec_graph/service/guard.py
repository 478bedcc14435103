"""What every request passes first: who sent it, whether there is room, and a browser's limits."""

import hashlib
import hmac
from collections.abc import Awaitable, Callable, Collection
from contextlib import ExitStack
from typing import Literal, NamedTuple

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grouprec_graph.api.accounts import TOKEN
from grouprec_graph.core.errors import GroupRecError, InputError, UnavailableError
from grouprec_graph.service import failures
from grouprec_graph.service.capacity import Capacity

type Role = Literal["operator", "app", "member"]

REQUESTS, MEMBER_REQUESTS = 256, 32  # under way at once: in all, and for one member
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]
_REFUSAL = 'Send a current token in the header "Authorization: Bearer TOKEN".'


class Caller(NamedTuple):
    role: Role
    user: str | None = None  # a member's id


def check_tokens(token: str, app_token: str | None) -> None:
    for one in (token, *[app_token] * (app_token is not None)):
        if not one or not all("!" <= character <= "~" for character in one):
            raise InputError(
                "A token is made of ASCII letters, digits and punctuation, with no space."
            )
    if token == app_token:
        raise InputError("The apps' token must differ from the operator's.")


class Tokens:
    """`holder` looks a member's token up, each time, so that it ends the moment it is revoked."""

    def __init__(
        self, token: str, app_token: str | None, holder: Callable[[str], Awaitable[str | None]]
    ) -> None:
        check_tokens(token, app_token)
        given = {Caller("operator"): token, Caller("app"): app_token}
        self._digests = {caller: _digest(one) for caller, one in given.items() if one}
        self._holder = holder

    async def caller(self, scope: Scope) -> Caller:
        header = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1")
        scheme, _, token = header.partition(" ")
        if scheme.lower() == "bearer":
            digest = _digest(token := token.strip())
            for caller, known in self._digests.items():
                if hmac.compare_digest(digest, known):
                    return caller
            if TOKEN.fullmatch(token) and (user := await self._holder(token)) is not None:
                return Caller("member", user)
        raise failures.TokenError(_REFUSAL)


def _digest(token: str) -> bytes:
    """Digests are compared, so that the time taken does not even depend on the length."""
    return hashlib.sha256(token.encode()).digest()


class Guard:
    """Closed by default: any path but the open ones needs a token, whether it exists or not."""

    def __init__(self, app: ASGIApp, tokens: Tokens, open_paths: Collection[str]) -> None:
        self._app, self._tokens, self._open = app, tokens, frozenset(open_paths)
        self._everyone = Capacity(REQUESTS, "requests", UnavailableError)
        self._members = Capacity(MEMBER_REQUESTS, "requests of yours", failures.BusyError)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app = self._app
        with ExitStack() as places:
            if scope["type"] == "http" and scope["path"] not in self._open:
                try:
                    caller = scope["caller"] = await self._tokens.caller(scope)
                    scope["grouprec"]["role"] = caller.role
                    if caller.role == "member":
                        places.enter_context(self._members.place(caller.user))
                    places.enter_context(self._everyone.place())
                except GroupRecError as error:
                    app = failures.response(scope, error)
            await app(scope, receive, send_with_headers)
