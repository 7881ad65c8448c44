pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)
target_link_libraries(lamina PRIVATE PkgConfig::highway)

file(GLOB kernels *_kernel.cpp)
if(LAMINA_SANITIZE)
  # Unoptimised, the kernels would take minutes to run the tests.
  set_source_files_properties(${kernels} TARGET_DIRECTORY lamina PROPERTIES COMPILE_OPTIONS -Og)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Otherwise GCC copies structs of AVX2 vectors in halves, and each load of a whole one stalls.
  set_source_files_properties(${kernels} TARGET_DIRECTORY lamina PROPERTIES
    COMPILE_OPTIONS -mmove-max=512)
endif()

# AVX-512, AVX2 and SSE4 on x86, NEON on Arm, and plain scalars where those are missing. The shared
# shading code keeps vectors in structs, which Arm's scalable ones cannot be.
set(unused "HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_EMU128")
# The second makes Highway fall back on scalars rather than on emulated vectors.
target_compile_definitions(lamina PRIVATE "HWY_DISABLED_TARGETS=(${unused})" HWY_BROKEN_EMU128=1)
