"""Group recommendations with reasons, on Neo4j or in memory."""
