PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
export PATH := $(abspath $(BIN)):$(PATH)
CYTHON := $(wildcard src/deminer/_core/*.pyx src/deminer/_core/*.pxd tools/*/*.pyx tools/*/*.pxd)

.PHONY: run test lint bench core clean

run: core  ## Play expert games on every core
	$(BIN)/deminer simulate expert

test: export DEMINER_BACKEND = native
test: lint  ## Lint, then run the tests on each back end
	$(BIN)/pytest
	DEMINER_BACKEND=python $(BIN)/pytest

lint: $(VENV)/.extra-test core
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(BIN)/cython-lint $(CYTHON)
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --concise --ignore-disjoint-bases \
		--allowlist tools/stubtest-allowlist.txt deminer._core
	$(BIN)/lint-imports --no-logo

bench: export DEMINER_BACKEND = native
bench: $(VENV)/.extra-bench core  ## Measure beside the peers; ONLY=word picks some jobs
	$(BIN)/pytest bench $(if $(ONLY),-k "$(ONLY)")

core: $(VENV)/.installed  ## Recompile what changed
	@$(BIN)/python setup.py --quiet build_ext --inplace

clean:
	rm -rf $(VENV) build dist src/*.egg-info src/deminer/_core/*.so

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) install "setuptools>=77" "Cython>=3.1"
	$(BIN)/python setup.py --quiet build_ext --inplace
	$(PIP) install --no-build-isolation --editable .
	touch $@

$(VENV)/.extra-%: $(VENV)/.installed
	$(PIP) install --no-build-isolation --editable ".[all,$*]"
	touch $@
