"""Where the data is kept. `memory` and `neo4j` answer the same `Graph` questions."""
