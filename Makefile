PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo install test test-slow test-containers lint format check-wheel bench

demo: $(READY)
	$(BIN)/grouprec-graph demo

install: $(READY)

test: $(READY)
	$(BIN)/pytest -q

test-slow: $(READY)
	$(BIN)/pytest -q -m slow

test-containers: $(READY)
	GROUPREC_GRAPH_TEST_CONTAINERS=1 $(BIN)/pytest -q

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
