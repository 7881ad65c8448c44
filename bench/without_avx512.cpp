// Preloaded into a program, this holds Highway to what a processor with AVX2 alone has.
#include <hwy/targets.h>

namespace {

[[gnu::constructor]] void disableAvx512() {
    hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
}

} // namespace
