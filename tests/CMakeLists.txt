find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(package|viewer|vtk)/")
add_executable(lamina_tests ${sources})
compile_by_folder(lamina_tests)
target_include_directories(lamina_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(lamina_tests PRIVATE lamina::lamina GTest::gmock_main)
# Tests compile slowly when optimised, and their time is spent in the library.
target_compile_options(lamina_tests PRIVATE -O0)

include(GoogleTest)
gtest_discover_tests(lamina_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

add_subdirectory(cli)
add_subdirectory(io)
add_subdirectory(package)
add_subdirectory(render)
if(TARGET lamina_viewer)
  add_subdirectory(viewer)
endif()
if(TARGET lamina_vtk)
  add_subdirectory(vtk)
endif()

add_test(NAME reference_is_current
  COMMAND ${LAMINA_PYTHON} ${PROJECT_SOURCE_DIR}/tools/reference.py $<TARGET_FILE:lamina_cli> --check)
