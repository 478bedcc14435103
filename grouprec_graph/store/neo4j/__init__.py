"""Datasets in Neo4j. This package alone imports the driver; its statements are in `cypher/`."""
