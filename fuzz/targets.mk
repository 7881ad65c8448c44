# Each target is the extension under which the fuzzer's input is opened.
FUZZ_TARGETS ?= obj mtl ply stl wrl gltf glb nrrd mha nii raw tif png dcm j2k deflate zip vp
FUZZ_SECONDS ?= 600
FUZZ_BUILD = $(BUILD)-fuzz

# The words that a reader's sources compare with are its dictionary.
fuzz_words_glb = gltf
fuzz_words_mha = meta_image
fuzz_words_nii = nifti
fuzz_words_wrl = vrml
fuzz_words_dcm = dicom
fuzz_words_vp = slicer_vp
fuzz_words = $(wildcard $(foreach folder,src/io src/io/*,$(folder)/$(or $(fuzz_words_$(1)),$(1))*.cpp))

.PHONY: fuzz

# The files that the tests write are the first inputs. A finding is left as $(FUZZ_BUILD)/TARGET-*.
fuzz: override CMAKE_FLAGS += -DLAMINA_TESTS=ON
fuzz:
	@tools/setup build test fuzz
	@$(call compile,lamina_tests)
	LAMINA_FUZZ_CORPUS=$(abspath $(FUZZ_BUILD))/corpus $(BUILD)/lamina_tests --gtest_brief=1
	cmake -S . -B $(FUZZ_BUILD) -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=$(UNITY) -DCMAKE_CXX_COMPILER=clang++-22 \
	    -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g1' -DLAMINA_SANITIZE=ON -DLAMINA_FUZZ=ON
	cmake --build $(FUZZ_BUILD) --target lamina_fuzz
	@$(foreach target,$(FUZZ_TARGETS),{ echo '"0"'; grep -ohE '"[[:alnum:]_<>#=.:-]{2,40}"' \
	    $(call fuzz_words,$(target)) /dev/null; } | sort -u >$(FUZZ_BUILD)/$(target).dict;)
	cd $(FUZZ_BUILD) && for target in $(FUZZ_TARGETS); do \
	    ./lamina_fuzz --target=$$target -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=25 \
	        -rss_limit_mb=4096 -artifact_prefix=$$target- -dict=$$target.dict -verbosity=0 -print_funcs=0 \
	        -print_final_stats=1 corpus/$$target || exit 1; \
	done
