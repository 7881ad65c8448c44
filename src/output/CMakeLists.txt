pkg_check_modules(encoders REQUIRED IMPORTED_TARGET GLOBAL cgif libisal libturbojpeg libwebp)
target_link_libraries(lamina PRIVATE PkgConfig::encoders)
