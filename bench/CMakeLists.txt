add_executable(lamina-function-change EXCLUDE_FROM_ALL function_change.cpp)
target_link_libraries(lamina-function-change PRIVATE lamina::lamina)
add_executable(lamina-read-time EXCLUDE_FROM_ALL read_time/main.cpp)
target_link_libraries(lamina-read-time PRIVATE lamina::lamina)

add_library(lamina-without-avx512 MODULE EXCLUDE_FROM_ALL without_avx512.cpp)
target_link_libraries(lamina-without-avx512 PRIVATE PkgConfig::highway)
set_target_properties(lamina-without-avx512 PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_custom_target(bench-tools DEPENDS lamina-function-change lamina-read-time lamina-without-avx512)
