# Tests pick the instruction set, allow more threads than cores, and drive Mesa as an oracle.
find_package(TBB REQUIRED)
target_link_libraries(lamina_tests PRIVATE PkgConfig::highway PkgConfig::epoxy TBB::tbb)
