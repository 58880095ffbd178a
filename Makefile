PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint check

# Options go in ARGS: make run ARGS="--port 8600 --no-browser"
run: $(VENV)/.app
	$(BIN)/dpd-explorer $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

$(VENV)/.app: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

$(VENV)/.dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	touch $@ $(VENV)/.app

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)
