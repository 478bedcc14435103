import socket

import pytest


@pytest.fixture
def dead_url():
    """A loopback port that is reserved for the test and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"
