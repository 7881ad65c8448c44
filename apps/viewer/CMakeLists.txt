find_package(Qt6 6.4 QUIET COMPONENTS Widgets)
if(NOT Qt6_FOUND)
  message(STATUS "Qt 6 Widgets was not found, so there will be no viewer")
  return()
endif()

# All but main(), so that the tests drive the same window.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(lamina_window STATIC ${sources})
target_include_directories(lamina_window PUBLIC .)
target_link_libraries(lamina_window PUBLIC lamina::lamina Qt6::Widgets)
# Qt's headers take most of the compiler's time, and the renderers most of the program's.
set_target_properties(lamina_window PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(lamina_window PUBLIC -O1)

add_executable(lamina_viewer main.cpp)
set_target_properties(lamina_viewer PROPERTIES OUTPUT_NAME lamina-viewer)
target_link_libraries(lamina_viewer PRIVATE lamina_window)
add_dependencies(programs lamina_viewer)
