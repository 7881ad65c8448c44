# Libraries that write files for the reader tests. libtiff and Draco come with the library.
pkg_check_modules(writers REQUIRED IMPORTED_TARGET GLOBAL
  charls libopenjp2 libpng libturbojpeg libwebp libzip stb zlib)
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
target_include_directories(lamina_tests SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
target_link_libraries(lamina_tests PRIVATE
  PkgConfig::writers nifti2 DCMTK::dcmjpeg)
