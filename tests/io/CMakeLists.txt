# Libraries that write files for the reader tests.
pkg_check_modules(writers REQUIRED IMPORTED_TARGET GLOBAL libpng libturbojpeg zlib)
target_link_libraries(lamina_tests PRIVATE PkgConfig::writers)
