name: containers

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - name: Test against Neo4j in a container
        run: make test-containers
      - name: Build the service's image and run its command
        run: |
          docker build --file docker/Dockerfile --tag grouprec-graph .
          docker run --rm grouprec-graph --help
