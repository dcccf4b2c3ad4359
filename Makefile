PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# Simulation needs a C++ compiler. Where the system has none, the `compiler` extra brings one.
COMMA := ,
COMPILER := $(if $(shell command -v c++ || command -v g++ || command -v clang++),,compiler$(COMMA))
INSTALLED := $(VENV)/installed

.PHONY: bench demo test installs formal netlist mutate lint types pins clean

demo: $(INSTALLED)
	$(BIN)/thinwire demo

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto

installs: $(INSTALLED)
	$(BIN)/pytest -q -n auto tests/install/test_install.py

formal: $(INSTALLED)
	$(BIN)/python -m thinwire.sim.proofs

netlist: $(INSTALLED)
	$(BIN)/thinwire verify --on sim:icebreaker --netlist --quick

mutate: $(INSTALLED)
	$(BIN)/python -m thinwire.verify.mutation --seed 1

bench: $(INSTALLED)
	$(BIN)/pip install --quiet -c constraints.txt -e ".[bench]"
	THINWIRE_DATA="$(DATA)" $(BIN)/python -m bench

lint: $(INSTALLED) types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot follow setuptools' folder mapping, so it reads a tree of links laid out as the package is.
types: $(INSTALLED)
	@tree=$$(mktemp -d) && trap 'rm -r "$$tree"' EXIT && mkdir "$$tree/thinwire" && \
	ln -s "$(CURDIR)"/host/* "$(CURDIR)"/golden "$(CURDIR)"/hdl "$(CURDIR)"/sim "$(CURDIR)"/boards "$$tree/thinwire" && \
	MYPYPATH="$$tree" $(BIN)/mypy -p thinwire

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -c constraints.txt -e ".[$(COMPILER)boards,formal,plots,dev]"
	touch $@

pins:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

clean:
	rm -rf build $(VENV)

.PHONY: eval
eval: $(INSTALLED)
	$(BIN)/python -m bench.evaluate "$(or $(DATA),$(error give the folder of data sets, as in make eval DATA=DIR))"
