PYTHON ?= python3
BIN := .venv/bin
DEMO := demo.kg

.PHONY: demo test lint

demo: .venv/has-spatialkg
	$(BIN)/spatialkg build examples/texts --store $(DEMO)
	$(BIN)/spatialkg query --store $(DEMO) --file examples/inside_kenya.rq
	$(BIN)/spatialkg where "Amina Otieno" --store $(DEMO)
	$(BIN)/spatialkg verify "The clinic is in Africa." --store $(DEMO)

test: .venv/has-test
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-spatialkg: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
