add_executable(lamina-function-change EXCLUDE_FROM_ALL function_change.cpp)
target_link_libraries(lamina-function-change PRIVATE lamina::lamina)
