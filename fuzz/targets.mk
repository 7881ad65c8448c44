# Each target is the extension under which the fuzzer's input is opened.
FUZZ_TARGETS ?= obj mtl ply stl wrl gltf glb nrrd mha nii raw tif png dcm zip vp
FUZZ_SECONDS ?= 600
FUZZ_BUILD = $(BUILD)-fuzz

.PHONY: fuzz

# The files that the tests write are the first inputs. A finding is left as $(FUZZ_BUILD)/TARGET-*.
fuzz: override CMAKE_FLAGS += -DLAMINA_TESTS=ON
fuzz:
	@tools/setup build test fuzz
	@$(call compile,lamina_tests)
	LAMINA_FUZZ_CORPUS=$(abspath $(FUZZ_BUILD))/corpus $(BUILD)/lamina_tests --gtest_brief=1
	cmake -S . -B $(FUZZ_BUILD) -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=$(UNITY) -DCMAKE_CXX_COMPILER=clang++-19 \
	    -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g1' -DLAMINA_SANITIZE=ON -DLAMINA_FUZZ=ON
	cmake --build $(FUZZ_BUILD) --target lamina_fuzz
	cd $(FUZZ_BUILD) && for target in $(FUZZ_TARGETS); do \
	    ./lamina_fuzz --target=$$target -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=25 \
	        -rss_limit_mb=4096 -artifact_prefix=$$target- -verbosity=0 -print_final_stats=1 \
	        corpus/$$target || exit 1; \
	done
