# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lamina)

# The files and flags behind a list of things to link.
function(library_files result)
  set(all "")
  foreach(item IN LISTS ARGN)
    set(files ${item})
    if(TARGET ${item})
      get_target_property(type ${item} TYPE)
      if(type STREQUAL INTERFACE_LIBRARY)
        get_property(items TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
        library_files(files ${items})
      else()
        get_target_property(files ${item} LOCATION)
      endif()
    endif()
    list(APPEND all ${files})
  endforeach()
  set(${result} ${all} PARENT_SCOPE)
endfunction()

# The library is static, so its users link its private dependencies too. Once it is installed they
# get the very files that it was built against, which spares the package a second list to find.
get_target_property(linked lamina LINK_LIBRARIES)
list(FILTER linked EXCLUDE REGEX "^::@|^glm::")
library_files(LAMINA_LINKED_FILES ${linked})
get_target_property(interface lamina INTERFACE_LINK_LIBRARIES)
list(FILTER interface EXCLUDE REGEX "^::@")
set_target_properties(lamina PROPERTIES INTERFACE_LINK_LIBRARIES
  "$<BUILD_INTERFACE:${interface}>;$<INSTALL_INTERFACE:glm::glm;${LAMINA_LINKED_FILES}>")

# src/io/dicom/dicom_file.cpp seeks the module here, and on the run path.
install(TARGETS lamina_dicom DESTINATION lib/lamina)
target_link_options(lamina INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/lib/lamina>")

install(TARGETS lamina EXPORT lamina-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT lamina-targets NAMESPACE lamina:: DESTINATION ${config_folder})
install(DIRECTORY include/lamina TYPE INCLUDE)
if(TARGET lamina_vtk)
  get_target_property(vtk_modules lamina_vtk LAMINA_VTK_MODULES)
  install(TARGETS lamina_vtk EXPORT lamina-vtk-targets)
  install(EXPORT lamina-vtk-targets NAMESPACE lamina:: DESTINATION ${config_folder})
  install(DIRECTORY bridges/vtk/include/lamina TYPE INCLUDE)
  add_dependencies(programs lamina_vtk)
endif()
configure_file(${here}/lamina-config.cmake.in lamina-config.cmake @ONLY)
write_basic_package_version_file(lamina-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lamina-config.cmake ${PROJECT_BINARY_DIR}/lamina-config-version.cmake
  DESTINATION ${config_folder})

install(TARGETS lamina_cli)
if(TARGET lamina_viewer)
  install(TARGETS lamina_viewer)
  install(FILES ${here}/lamina.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES ${here}/lamina.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

install(CODE "set(LAMINA [[$<TARGET_FILE:lamina_cli>]])\nset(PAGE [[${PROJECT_BINARY_DIR}/lamina.1]])")
install(SCRIPT ${here}/man_page.cmake)
install(FILES ${PROJECT_BINARY_DIR}/lamina.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES LICENSE TYPE DOC RENAME copyright)
# The libraries that are linked statically travel with their licences.
foreach(package libdraco-dev libtiff-dev libwebp-dev libjpeg62-turbo-dev libzstd-dev liblzma-dev
    liblerc-dev libdeflate-dev libcli11-dev libfast-float-dev libglm-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright TYPE DOC RENAME copyright.${package} OPTIONAL)
endforeach()
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs examples TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Lamina developers")
set(CPACK_PACKAGE_DESCRIPTION "Lamina draws surface scans and volume scans, with or without a GPU. This package has
the command-line program, the viewer, and the C++ library with its CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libvtk9-dev")
set(CPACK_LAMINA_LINKED_FILES ${LAMINA_LINKED_FILES})
set(CPACK_PROJECT_CONFIG_FILE ${here}/deb_recommends.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
