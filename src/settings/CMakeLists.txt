find_package(nlohmann_json REQUIRED)
target_link_libraries(lamina PRIVATE nlohmann_json::nlohmann_json)
