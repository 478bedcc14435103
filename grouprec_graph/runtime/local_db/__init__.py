"""A private Neo4j, fetched from Maven Central and run as a background process on loopback.

Every command passes through here to find the server, so the libraries that only a download
or a start needs are imported where they are used.
"""

from grouprec_graph.runtime.local_db.server import LocalServer, Status

__all__ = ["LocalServer", "Status"]
