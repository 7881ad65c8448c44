find_package(Qt6 REQUIRED COMPONENTS Test)
find_program(LAMINA_XVFB_RUN xvfb-run REQUIRED)

add_executable(lamina_viewer_test user.cpp window_test.cpp)
set_target_properties(lamina_viewer_test PROPERTIES AUTOMOC ON UNITY_BUILD ON)
target_link_libraries(lamina_viewer_test PRIVATE lamina_window Qt6::Test)
target_compile_options(lamina_viewer_test PRIVATE -O0)
add_dependencies(lamina_viewer_test lamina_cli lamina_viewer)

add_test(NAME viewer COMMAND ${LAMINA_XVFB_RUN} --auto-servernum "--server-args=-screen 0 1280x800x24 -noreset"
  $<TARGET_FILE:lamina_viewer_test>)
set_tests_properties(viewer PROPERTIES TIMEOUT 600 ENVIRONMENT QT_QPA_PLATFORM=xcb)
