PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
BOUNDS_TESTS := tests/methods tests/strategies tests/store/test_contract.py

.PHONY: demo install test test-slow test-containers test-neo4j-5 test-bounds lint format check-wheel bench

demo: $(READY)
	$(BIN)/grouprec-graph demo

install: $(READY)

test: $(READY)
	$(BIN)/pytest -q

test-slow: $(READY)
	$(BIN)/pytest -q -m slow

test-containers: $(READY)
	GROUPREC_GRAPH_TEST_CONTAINERS=1 $(BIN)/pytest -q

# The oldest server that users may bring. For a part: make test-neo4j-5 ARGS="-k contract".
test-neo4j-5: $(READY)
	GROUPREC_GRAPH_TEST_NEO4J_5=1 $(BIN)/pytest -q tests/store $(ARGS)

# Compiled loops check no index. Numba's cache ignores that setting, so this run has its own.
test-bounds: $(READY)
	cache=$$(mktemp -d) && trap 'rm -rf "$$cache"' EXIT && \
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR="$$cache" $(BIN)/pytest -q $(BOUNDS_TESTS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

check-wheel: $(READY)
	bash .ci/check-wheel $(BIN)/python

# For example: make bench ARGS="memory quality". docs/benchmarks.md lists the parts.
bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
