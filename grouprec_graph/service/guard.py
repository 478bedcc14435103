"""What every request passes first: the token check, and the headers that confine a browser."""

import hashlib
import hmac
from collections.abc import Collection

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grouprec_graph.core.errors import InputError
from grouprec_graph.service import failures

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]
_REFUSAL = 'Send the token in the header "Authorization: Bearer TOKEN".'


def check_token(token: str) -> None:
    if not token or not all("!" <= character <= "~" for character in token):
        raise InputError("A token is made of ASCII letters, digits and punctuation, with no space.")


class Guard:
    """Closed by default: any path but the open ones needs the token, whether it exists or not."""

    def __init__(self, app: ASGIApp, token: str, open_paths: Collection[str]) -> None:
        check_token(token)
        self._app, self._open = app, frozenset(open_paths)
        self._digest = hashlib.sha256(token.encode()).digest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        admitted = scope["type"] == "lifespan" or scope["path"] in self._open or self._holds(scope)
        app = self._app if admitted else failures.response(failures.TokenError(_REFUSAL))
        await app(scope, receive, send_with_headers)

    def _holds(self, scope: Scope) -> bool:
        """Digests are compared, so that the time taken does not even depend on the length."""
        scheme, _, token = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
        same = hmac.compare_digest(hashlib.sha256(token.strip()).digest(), self._digest)
        return same and scheme.lower() == b"bearer"
