"""Why a download failed, in words that hold no URL, since a mirror's may hold a password."""

import gzip
import zlib


def cause(error: Exception, name: str) -> str:
    import requests

    match error:
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"it answered HTTP {status} for {name}"
        case requests.exceptions.SSLError():
            return "the TLS connection failed (REQUESTS_CA_BUNDLE names a private certificate)"
        case requests.Timeout():
            return "it did not answer in time"
        case requests.exceptions.ChunkedEncodingError() | EOFError():
            return "the download was cut off"
        case requests.RequestException() if isinstance(error, ValueError):
            return "that is not an http:// or https:// address"
        case requests.RequestException():
            return "no network connection to it, or the connection broke"
        case gzip.BadGzipFile() | zlib.error():
            return "what it sent is not a gzip file"
        case OSError():
            return f"the cache is not writable ({error.strerror})"
        case _:
            return f"{name} has the wrong checksum"
