PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
SOURCES := actors api kit library ops packages
TESTS := $(filter-out tests/__% tests/support,$(wildcard tests/test_*.py) $(patsubst %/,%,$(wildcard tests/*/)))
SERVER_TESTS := tests/ops tests/api
# These need no server, and even out the two halves.
SERVERLESS := tests/api/reading tests/ops/test_replay.py $(filter-out %/test_guarding.py %_served.py,$(wildcard tests/api/checks/test_*.py))
PREFIX ?= $(HOME)/.local

.PHONY: serve test test-parts test-server test-long lint install service constraints

serve: $(VENV)/.serve
	@exec $(BIN)/tandem serve $(ARGS)

# The tests start hundreds of processes, and each would compile the source again.
test test-long: export PYTHONDONTWRITEBYTECODE :=
test: export PATH := $(PATH):$(CURDIR)/build/tools/usr/bin
test-long: export PATH := $(CURDIR)/build/engines/bin:$(PATH):$(CURDIR)/build/tools/usr/bin

test: $(VENV)/.dev
	@sh ops/test-tools.sh
	@$(MAKE) --no-print-directory -j2 test-parts test-server

# tests/api has the tightest time budgets. By the time it runs, the other half is at the engine's tests, on one thread.
test-parts: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest -q $(filter-out tests/actors $(SERVER_TESTS),$(TESTS)) $(SERVERLESS) tests/actors

test-server: $(VENV)/.dev
	$(BIN)/pytest -q $(SERVER_TESTS) $(addprefix --ignore=,$(SERVERLESS))

test-long: $(VENV)/.dev
	@sh ops/test-tools.sh long
	$(BIN)/pytest -m long

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy and import-linter cannot follow an editable install, so they get the installed layout as links.
	@mkdir -p build/typing/tandem
	@for folder in $(SOURCES); do ln -sfn ../../../$$folder build/typing/tandem/$$folder; done
	$(BIN)/mypy -p tandem
	PYTHONPATH=build/typing $(BIN)/lint-imports --no-cache

install: $(VENV)/.serve
	mkdir -p "$(PREFIX)/bin"
	ln -sf "$(CURDIR)/$(BIN)/tandem" "$(PREFIX)/bin/tandem"
	@command -v tandem >/dev/null || echo "Add $(PREFIX)/bin to your PATH."

service: install
	$(BIN)/tandem service install

# Pins whatever is installed now; run it after upgrading and testing. "+cpu" goes, so each platform takes its own torch.
constraints: $(VENV)/.dev
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tandem needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.serve: pyproject.toml setup.py constraints.txt | $(BIN)/pip
	$(BIN)/pip install -c constraints.txt -e .
	@touch $@

$(VENV)/.dev: pyproject.toml setup.py constraints.txt | $(BIN)/pip
	$(BIN)/pip install -c constraints.txt -e '.[dev]'
	@touch $@ $(VENV)/.serve
