PYTHON ?= python3
BIN := .venv/bin
DEMO := build/demo

.PHONY: demo test lint docs bench

demo: .venv/installed-scan
	rm -rf $(DEMO) $(DEMO)-paper
	$(BIN)/quizrl exam examples/midterm.yaml --roster examples/roster.csv --seed demo --out $(DEMO)
	$(BIN)/quizrl grade $(DEMO) examples/answers.csv
	$(BIN)/quizrl exam examples/midterm.yaml --roster examples/roster.csv --seed demo --out $(DEMO)-paper
	$(BIN)/python examples/simulated_scans.py $(DEMO)-paper $(DEMO)-paper/scans.pdf
	$(BIN)/quizrl grade $(DEMO)-paper $(DEMO)-paper/scans.pdf
	@echo "The next two files each have a mistake in them, so check exits with status 1."
	$(BIN)/quizrl check examples/working.txt; test $$? -eq 1
	$(BIN)/quizrl check examples/homework.tex --book sutton-barto; test $$? -eq 1

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python docs/generate.py

bench: .venv/installed-scan
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[bench]"
	$(BIN)/python benchmarks/answers.py
	$(BIN)/python benchmarks/mdps.py
	$(BIN)/python benchmarks/draws.py
	$(BIN)/python benchmarks/guessing.py
	$(BIN)/python benchmarks/workings.py
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/desk.py
	$(BIN)/python benchmarks/trainer.py
	$(BIN)/python benchmarks/hosting.py
	$(BIN)/python benchmarks/exams.py
	$(BIN)/python benchmarks/scans.py
	$(BIN)/python benchmarks/interfaces.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-scan: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[scan]"
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
