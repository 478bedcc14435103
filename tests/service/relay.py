"""A TCP relay to the tests' Neo4j that can fall silent, as a frozen server or a dead link does."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


@contextmanager
def relay(uri):
    """The relay's address, and an event: bytes pass only while it is set."""
    target, passing = urlsplit(uri), threading.Event()
    passing.set()

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                passing.wait()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((target.hostname, target.port or 7687)) as neo4j:
                threading.Thread(target=pump, args=(self.request, neo4j), daemon=True).start()
                pump(neo4j, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"bolt://127.0.0.1:{server.server_address[1]}", passing
        finally:
            passing.set()
            server.shutdown()
