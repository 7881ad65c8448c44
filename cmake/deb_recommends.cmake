# CPack runs this. The programs do without these packages, so they are only recommended: OpenGL and
# Qt's plug-ins, which are loaded when needed, and what a program that uses the library links.
list(FILTER CPACK_LAMINA_LINKED_FILES INCLUDE REGEX "^/")
execute_process(COMMAND dpkg-query --search ${CPACK_LAMINA_LINKED_FILES} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REGEX MATCHALL "[a-z0-9.+-]+-dev" packages "${owners}")
list(APPEND packages libglm-dev libegl1 libegl-mesa0 libopengl0 libgl1-mesa-dri qt6-qpa-plugins)
list(REMOVE_DUPLICATES packages)
list(JOIN packages ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
