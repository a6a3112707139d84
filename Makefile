PYTHON ?= python3
BIN := .venv/bin
STORAGE_TESTS := $(addprefix tests/corpus/,review releases lexicon/test_entries.py exports/test_exporting.py \
	test_journal.py test_memory.py test_untranslated.py test_verdicts.py) \
	tests/study/test_progress.py tests/study/test_importing.py

.PHONY: demo test lint bench lock install system-packages models export-readers

# The tests start hundreds of processes, which must not each compile their imports again.
unexport PYTHONDONTWRITEBYTECODE

demo: install
	@test -d demo-study || $(BIN)/wozline init demo-study > /dev/null
	@$(BIN)/wozline serve demo-study --sample-call

install: .venv/installed

test:
	$(MAKE) -j3 lint models export-readers
	$(BIN)/pytest -n 4 --dist loadfile
	$(BIN)/pytest -n 2 --dist loadfile --postgresql $(STORAGE_TESTS)

models: .venv/installed-dev system-packages
	$(BIN)/python -m tests.rig.prepare

export-readers: .venv/installed-dev
	$(BIN)/python scripts/export_readers.py

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

# DATA is the folder of public data sets that docs/benchmarks.md describes.
bench: system-packages .venv/installed-dev
	$(BIN)/python -m benchmarks --data "$(DATA)"

system-packages:
	@scripts/system_packages.sh

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wozline needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements/station.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --no-compile --no-deps -r requirements/station.txt -e .
	-$(BIN)/python -m compileall -qq -j0 -x '/tests?/' .venv/lib wozline
	@touch $@

.venv/installed-dev: requirements/dev.txt .venv/installed
	$(BIN)/pip install --quiet --no-compile --no-deps -r requirements/dev.txt
	@touch $@

node_modules/.package-lock.json: package-lock.json | system-packages
	npm ci --no-audit --no-fund
	@touch $@

LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(LOCK) --extra dev -o requirements/dev.txt
	$(LOCK) -c requirements/dev.txt -o requirements/station.txt
