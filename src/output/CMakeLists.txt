# The libraries for PNG, JPEG and WebP are those of the readers.
pkg_check_modules(cgif REQUIRED IMPORTED_TARGET GLOBAL cgif)
target_link_libraries(lamina PRIVATE PkgConfig::cgif)
