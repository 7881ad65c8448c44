pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)
target_link_libraries(lamina PRIVATE PkgConfig::highway)

if(LAMINA_SANITIZE)
  # Unoptimised, the kernels would take minutes to run the tests.
  file(GLOB kernels *_kernel.cpp)
  set_source_files_properties(${kernels} TARGET_DIRECTORY lamina PROPERTIES COMPILE_OPTIONS -Og)
endif()

# AVX-512, AVX2 and SSE4 on x86, NEON on Arm, and plain scalars where those are missing. The shared
# shading code keeps vectors in structs, which Arm's scalable ones cannot be.
set(unused "HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_EMU128")
target_compile_definitions(lamina PRIVATE "HWY_DISABLED_TARGETS=(${unused})")
