PYTHON ?= python3
PEER ?= python3.12
BIN := .venv/bin

.PHONY: run test lint benchmark

run: .venv/app-installed
	$(BIN)/fidam

test: .venv/tools-installed
	$(BIN)/python -m tests.browser.install
	$(BIN)/fidam download
	$(BIN)/pytest

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: .venv/tools-installed .venv/peer
	$(BIN)/python -m benchmarks

.venv/app-installed: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/tools-installed: requirements-dev.txt .venv/app-installed
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@

.venv/peer: benchmarks/requirements.txt
	$(PEER) -m venv $@
	$@/bin/pip install -q -r $<
