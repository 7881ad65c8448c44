BUILD ?= build
CMAKE_FLAGS ?=
# ON compiles each folder as one unit, which is quickest from clean. OFF rebuilds less after an edit.
UNITY ?= ON
# Which tests run. Those labelled `package` build other projects against Lamina, and take long.
TESTS ?= --label-exclude package
CORPUS ?=
# The Python environments of the benchmark's peers and of the script checkers, and the workloads.
PEERS ?= $(BUILD)/peers
CHECKERS ?= $(BUILD)/checkers
DATA ?= $(BUILD)/bench-data

SOURCES = $(shell find $(wildcard include src apps bench bridges fuzz tests) -name '*.[ch]pp' -o -name '*.glsl')
SCRIPTS = $(wildcard bench/*.py tools/*.py tests/*/*.py)

.PHONY: all demo test corpus bench pictures reference format lint clean

# $(call compile,TARGETS)
compile = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=$(UNITY) $(CMAKE_FLAGS) && \
	cmake --build $(BUILD) --parallel $(shell nproc) --target $(1)
# $(call environment,FOLDER,PACKAGES)
environment = if command -v micromamba >/dev/null; then micromamba create -y -q -p $(abspath $(1)) -c conda-forge python=3.12 $(2); \
	else echo "This needs micromamba, or a conda environment in $(1) with: $(2)" >&2; exit 1; fi

all:
	@tools/setup build
	@$(call compile,programs)

demo: all
	$(BUILD)/lamina demo

test: override CMAKE_FLAGS += -DLAMINA_TESTS=ON
test:
	@tools/setup build test
	@$(call compile,all)
	ctest --test-dir $(BUILD) --parallel $(shell nproc) --progress --output-on-failure --no-tests=error $(TESTS)

corpus: all
	@test -n "$(CORPUS)" || { echo "Name the folder that has facts.json: make corpus CORPUS=dir" >&2; exit 2; }
	@tools/setup test
	python3 tools/corpus.py $(BUILD)/lamina $(CORPUS) $(BUILD)/corpus

$(PEERS)/bin/python:
	@$(call environment,$(PEERS),vtk ospray simpleitk trimesh numpy scipy pillow)

$(DATA)/ct.nrrd: | $(PEERS)/bin/python
	$(PEERS)/bin/python bench/make_workloads.py $(DATA)

$(DATA)/other/ct.nrrd: | $(PEERS)/bin/python
	$(PEERS)/bin/python bench/make_workloads.py $(DATA)/other 2

bench: all $(DATA)/ct.nrrd $(DATA)/other/ct.nrrd | $(PEERS)/bin/python
	@tools/setup test
	@$(call compile,bench-tools)
	$(PEERS)/bin/python bench/run.py $(BUILD)/lamina $(DATA) $(if $(CORPUS),--corpus $(CORPUS))
	for part in readers batch viewer; do $(PEERS)/bin/python bench/$$part.py $(BUILD)/lamina $(DATA) || exit 1; done

pictures: all
	python3 tools/manual.py --pictures $(BUILD)/lamina

reference: all
	python3 tools/reference.py $(BUILD)/lamina

$(CHECKERS)/bin/ruff:
	@$(call environment,$(CHECKERS),ruff mypy numpy pillow)

format:
	@tools/setup lint
	@clang-format-22 -i $(SOURCES)
	@test ! -x $(CHECKERS)/bin/ruff || $(CHECKERS)/bin/ruff format --quiet $(SCRIPTS)

# Needs the build folder of `make test`.
lint: | $(CHECKERS)/bin/ruff
	@tools/setup lint
	@clang-format-22 --dry-run --Werror $(SOURCES)
	$(CHECKERS)/bin/ruff format --check $(SCRIPTS)
	$(CHECKERS)/bin/ruff check $(SCRIPTS)
	$(CHECKERS)/bin/mypy $(SCRIPTS)
	python3 tools/lint.py $(BUILD)

clean:
	rm -rf $(BUILD)

-include fuzz/targets.mk
