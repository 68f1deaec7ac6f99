PYTHON ?= python3
BIN = .venv/bin

NEW_ENOUGH = -c 'import sys; sys.exit(sys.version_info < (3, 11))'

.PHONY: examples test lint benchmarks venv

examples: .venv/installed
	$(BIN)/diagrammar check examples

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/installed-dev
	$(BIN)/pip install --quiet nltk pyagrum
	$(BIN)/pip install --quiet --no-deps chyp
	$(BIN)/python -m benchmarks

# An environment that works is kept. One that is half made, or of an old Python, is made again.
venv:
	@if test -x $(BIN)/pip && $(BIN)/python $(NEW_ENOUGH); then :; \
	elif $(PYTHON) $(NEW_ENOUGH); then $(PYTHON) -m venv --clear .venv; \
	else \
		echo "diagrammar needs Python 3.11 or later, but $(PYTHON) is: $$($(PYTHON) -V 2>&1)" >&2; \
		echo "Name a newer one, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; \
		exit 1; \
	fi

.venv/installed: pyproject.toml | venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
