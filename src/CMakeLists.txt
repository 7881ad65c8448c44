add_library(lamina STATIC)
add_library(lamina::lamina ALIAS lamina)
target_compile_features(lamina PUBLIC cxx_std_23)
target_include_directories(lamina PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(lamina PUBLIC glm::glm)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(lamina PRIVATE ${sources})
compile_by_folder(lamina)

find_package(TBB REQUIRED)
find_package(FastFloat REQUIRED)
target_link_libraries(lamina PRIVATE TBB::tbb FastFloat::fast_float)

add_subdirectory(cpu)
add_subdirectory(gl)
add_subdirectory(io)
add_subdirectory(output)
add_subdirectory(settings)
