"""What runs beside the program: the private Neo4j, downloads and worker processes."""
