# Neo4j and the HTTP service, published on loopback only. See docs/local-neo4j.md.
name: grouprec-graph

services:
  neo4j:
    image: neo4j:2026.10.2-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set it to 8 or more characters with no slash}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    volumes:
      - neo4j-data:/data
    healthcheck:
      # Neo4j opens HTTP after its databases and Bolt, and this page needs no password.
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s

  app:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: ["serve", "--host", "0.0.0.0", "--port", "8000"]
    restart: unless-stopped
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD:?set it to 8 or more characters with no slash}"
      GROUPREC_GRAPH_TOKEN: "${GROUPREC_GRAPH_TOKEN:?set it to the token that clients will send}"
      GROUPREC_GRAPH_APP_TOKEN: "${GROUPREC_GRAPH_APP_TOKEN:-}"
      GROUPREC_GRAPH_DATASET: # passed on only if it is set
    ports:
      - "127.0.0.1:8000:8000"
    depends_on:
      neo4j:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/health", timeout=4)
      interval: 10s
      timeout: 5s
      retries: 3
      start_period: 60s

volumes:
  neo4j-data:
