"""The driver's errors: which are worth another try, and what each means in our words."""

import ssl
from collections.abc import Iterator

from neo4j import exceptions

from grouprec_graph.core.address import Address
from grouprec_graph.core.errors import GroupRecError, LimitError, UnavailableError, quoted

type DriverFailure = exceptions.Neo4jError | exceptions.DriverError

FAILURES = (exceptions.Neo4jError, exceptions.DriverError)
_ENDED = ("TransactionTimedOut", "LockClientStopped", "Transaction.Terminated")
_MEMORY = ("OutOfMemory", "TransactionMemoryLimit")


class StaleError(Exception):
    """A write got between two reads. The question is asked again."""


class DeniedError(UnavailableError):
    """The Neo4j user lacks the right to do this."""


def has_code(error: BaseException, *parts: str) -> bool:
    return any(part in getattr(error, "code", "") for part in parts)


def was_ended(error: BaseException) -> bool:
    """Whether the server rolled the transaction back: for its time limit, or for an operator."""
    return has_code(error, *_ENDED)


def is_passing(error: DriverFailure) -> bool:
    """Whether nothing was kept, and the same request may succeed later."""
    if isinstance(error, exceptions.ConnectionAcquisitionTimeoutError):
        return True  # a liveness check met a connection that was dropped silently
    return error.is_retryable() and not has_code(error, *_MEMORY) and not _tls_failure(error)


def causes(error: BaseException | None) -> Iterator[BaseException]:
    if error is not None:
        yield error
        for inner in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
            yield from causes(inner)
        yield from causes(error.__cause__ or error.__context__)


def _tls_failure(error: BaseException) -> ssl.SSLError | None:
    return next((one for one in causes(error) if isinstance(one, ssl.SSLError)), None)


def translated(error: DriverFailure, server: str, address: Address) -> Exception:
    where = f"Neo4j at {server}"
    if has_code(error, "Statement.EntityNotFound"):
        return StaleError()
    if isinstance(error, exceptions.AuthError) or has_code(error, "AuthenticationRateLimit"):
        return UnavailableError(
            f"{where} refused the password of user {quoted(address.username)}. "
            f"Check {address.variables}_USERNAME and {address.variables}_PASSWORD."
        )
    if has_code(error, "DatabaseNotFound"):
        database = quoted(address.database or "")
        return UnavailableError(f"{where} has no database {database}. Check NEO4J_DATABASE.")
    if isinstance(error, exceptions.DriverError):
        return UnavailableError(f"{where} {_unreachable(error)}")
    return _refusal(error, where)


def _unreachable(error: exceptions.DriverError) -> str:
    if isinstance(error, exceptions.IncompleteCommit):
        return "went away during a commit. The change was kept whole or not at all."
    if isinstance(tls := _tls_failure(error), ssl.SSLCertVerificationError):
        return (
            f"has a TLS certificate that this machine does not accept ({tls.verify_message}). "
            "Name its authority's file in SSL_CERT_FILE, or write +ssc for +s in the address to "
            "accept any certificate."
        )
    if any(type(one).__name__ == "BoltSecurityError" for one in causes(error)):
        return "failed the TLS handshake. If it does not use TLS, leave +s out of the address."
    cause = str(error).partition("\n")[0][:200].rstrip(":.")
    if "handshake" in str(error).lower():
        return f"gave no Bolt handshake ({cause}). It hangs, or needs TLS: +s in the address."
    return f"does not answer ({cause}). Is it running?"


def _refusal(error: exceptions.Neo4jError, where: str) -> GroupRecError:
    cause = str(error.message).partition("\n")[0][:300]
    if has_code(error, "SyntaxError"):
        return GroupRecError(f"{where} is too old: 5.26 or later is needed. It said: {cause}")
    if was_ended(error):
        return UnavailableError(
            f"{where} rolled the transaction back, and nothing of it was kept. It stayed open too "
            "long, as when a client is suspended or waits for others, or an operator ended it. "
            "Try again."
        )
    if has_code(error, *_MEMORY):
        return LimitError(
            f"{where} hit its memory limit for transactions, and kept nothing of this one. "
            f"Send fewer rows at a time, or give it more memory. It said: {cause}"
        )
    if "logical size limit" in cause:  # Aura has no code of its own for this
        return LimitError(
            f"{where} hit its plan's limit of nodes or relationships, and kept nothing of this "
            f"transaction. Drop a dataset, or take a larger plan. It said: {cause}"
        )
    kind = DeniedError if isinstance(error, exceptions.Forbidden) else UnavailableError
    return kind(f"{where} refused the request ({error.code}): {cause}")
