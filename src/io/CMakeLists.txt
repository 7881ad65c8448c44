pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg spng libisal)
target_link_libraries(lamina PRIVATE PkgConfig::codecs)
