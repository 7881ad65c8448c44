pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
target_link_libraries(lamina PRIVATE PkgConfig::epoxy ${CMAKE_DL_LIBS})

# Each shader file becomes a string named after it: shading/color.glsl is `glsl::color`.
file(GLOB shaders CONFIGURE_DEPENDS ../shading/*.glsl shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(strings "")
foreach(shader ${shaders})
  get_filename_component(name ${shader} NAME_WE)
  file(READ ${shader} text)
  string(APPEND strings "inline constexpr std::string_view ${name} = R\"glsl(${text})glsl\";\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/glsl.hpp @ONLY CONTENT
  "#pragma once\n#include <string_view>\nnamespace lamina::gl::glsl {\n@strings@}\n")
target_include_directories(lamina PRIVATE ${PROJECT_BINARY_DIR}/generated)
