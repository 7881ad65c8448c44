find_package(VTK REQUIRED COMPONENTS RenderingOpenGL2)

add_executable(lamina_vtk_tests bridge_test.cpp ../support/folder.cpp)
target_include_directories(lamina_vtk_tests PRIVATE ..)
target_link_libraries(lamina_vtk_tests PRIVATE lamina::vtk VTK::RenderingOpenGL2 GTest::gtest_main)
target_compile_options(lamina_vtk_tests PRIVATE -O0)
vtk_module_autoinit(TARGETS lamina_vtk_tests MODULES VTK::RenderingCore VTK::RenderingOpenGL2)

# VTK needs an X server even off screen, and one that does not reset between its connections.
add_test(NAME vtk COMMAND
  xvfb-run --auto-servernum "--server-args=-screen 0 640x480x24 -noreset" $<TARGET_FILE:lamina_vtk_tests>)
set_tests_properties(vtk PROPERTIES LABELS package TIMEOUT 300)
