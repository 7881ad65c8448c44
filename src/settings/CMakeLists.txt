find_package(nlohmann_json REQUIRED)
target_link_libraries(lamina PRIVATE nlohmann_json::nlohmann_json)

# This code runs once and briefly, and takes twice as long to compile when fully optimised.
file(GLOB sources *.cpp ../io/transfer/*.cpp)
set_source_files_properties(${sources} TARGET_DIRECTORY lamina PROPERTIES COMPILE_OPTIONS -O1)
