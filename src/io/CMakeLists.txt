# The larger libraries are linked statically: each shared one adds about 0.5 ms to every start.
function(link_static target)
  foreach(name IN LISTS ARGN)
    find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
    target_link_libraries(${target} PRIVATE ${${name}_ARCHIVE})
  endforeach()
endfunction()

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg spng libisal libzip stb zlib)
find_package(nlohmann_json REQUIRED)
# libtiff must be static in any case, to leave out its JBIG codec: see image/tiff.cpp.
link_static(lamina draco tiff webp jpeg zstd lzma Lerc deflate)
target_link_libraries(lamina PRIVATE PkgConfig::codecs nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# DCMTK comes only as shared libraries, which add 3 ms, so it lives in a module: see
# dicom/dicom_file.hpp.
find_package(DCMTK REQUIRED CONFIG GLOBAL)
pkg_check_modules(dicom_codecs REQUIRED IMPORTED_TARGET charls libopenjp2)
file(GLOB module_sources CONFIGURE_DEPENDS dicom/module/*.cpp)
set_source_files_properties(${module_sources} TARGET_DIRECTORY lamina PROPERTIES HEADER_FILE_ONLY ON)
# These are in the library too, where the tests and the fuzzer reach them.
file(GLOB shared_sources CONFIGURE_DEPENDS dicom/jpeg2000/*.cpp ../base/error.cpp)
add_library(lamina_dicom MODULE ${module_sources} ${shared_sources})
set_target_properties(lamina_dicom PROPERTIES
  PREFIX "" OUTPUT_NAME lamina-dicom LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  CXX_VISIBILITY_PRESET hidden)
target_include_directories(lamina_dicom PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(lamina_dicom PRIVATE DCMTK::dcmjpeg PkgConfig::dicom_codecs)
add_dependencies(lamina lamina_dicom)
set_source_files_properties(dicom/dicom_file.cpp TARGET_DIRECTORY lamina PROPERTIES
  COMPILE_DEFINITIONS LAMINA_DICOM_MODULE="$<TARGET_FILE:lamina_dicom>" SKIP_PRECOMPILE_HEADERS ON)
