find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(lamina_cli ${sources})
compile_by_folder(lamina_cli)
set_target_properties(lamina_cli PROPERTIES OUTPUT_NAME lamina)
target_include_directories(lamina_cli PRIVATE .)
target_compile_definitions(lamina_cli PRIVATE LAMINA_VERSION="${PROJECT_VERSION}")
target_link_libraries(lamina_cli PRIVATE
  lamina::lamina CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
add_dependencies(programs lamina_cli)
