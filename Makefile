BUILD ?= build
CMAKE_FLAGS ?=
SOURCES = $(shell find include src apps tests -name '*.[ch]pp' -o -name '*.glsl')

.PHONY: all demo test format clean

# $(call compile,TARGET)
compile = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS) && cmake --build $(BUILD) --target $(1)

all:
	@tools/setup build
	@$(call compile,programs)

demo: all
	$(BUILD)/lamina demo

test: override CMAKE_FLAGS += -DLAMINA_TESTS=ON
test:
	@tools/setup build test
	@$(call compile,all)
	ctest --test-dir $(BUILD) --parallel $(shell nproc) --output-on-failure --no-tests=error

format:
	@tools/setup lint
	clang-format-19 -i $(SOURCES)

clean:
	rm -rf $(BUILD)
