"""python -m benchmarks [PART...]

GROUPREC_GRAPH_SHARED names the folder that holds data/ and yardstick.py (default: ../shared).
GROUPREC_GRAPH_PEERS names the Python of an environment with lenskit and implicit.
Neo4j is a private one in a temporary folder, unless GROUPREC_GRAPH_TEST_URI and
GROUPREC_GRAPH_TEST_PASSWORD name a server that may be written to. Run it on an idle machine.
"""

import os
import sys
from pkgutil import resolve_name

SPEED = {
    "memory": "in_memory:lists",
    "batch": "in_memory:batch",
    "first-answer": "in_memory:first_answer",
    "load": "on_neo4j:load",
    "cypher": "on_neo4j:lists",
    "command": "on_neo4j:command",
}
PARTS = SPEED | {
    "install": "in_memory:after_install",
    "cypher-quality": "on_neo4j:quality",
    "trained": "in_memory:trained_peers",
    "features": "features:main",
    "scale-memory": "scale:in_memory",
    "scale-neo4j": "scale:on_neo4j",
    "bulk": "upkeep:bulk",
    "upkeep": "upkeep:loads",
    "sync": "upkeep:sync",
    "service": "service:main",
    "app": "app:main",
    "soak": "soak:main",
    "reviews": "reviews:main",
    "quality": "quality:lists",
    "future": "quality:future",
    "personas": "quality:personas",
    "newcomers": "quality:newcomers",
    "parts": "quality:parts",
    "ratings": "ratings:main",
    "readings-ngr": "readings.ngr:main",
    "readings-gritrust": "readings.gritrust:main",
    "readings-blend": "readings.blend:main",
    "quiz": "starting:quiz",
    "matching": "starting:matching",
    "import": "starting:importing",
    "counts": "starting:counts",
}

if __name__ == "__main__":
    asked = sys.argv[1:] or list(SPEED)
    if not set(asked) <= PARTS.keys():
        sys.exit(f"{__doc__}\nParts: {', '.join(PARTS)}. The default is the first {len(SPEED)}.")
    os.environ["NUMBA_DISABLE_JIT"] = "0"  # so that nothing is timed as plain Python
    for part in asked:
        print(f"\n## {part}", flush=True)
        resolve_name(f"benchmarks.{PARTS[part]}")()
