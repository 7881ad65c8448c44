set(modules CommonCore CommonDataModel FiltersCore ImagingCore RenderingCore)
find_package(VTK 9.1 QUIET COMPONENTS ${modules})
if(NOT VTK_FOUND)
  return()
endif()

add_library(lamina_vtk STATIC image_data.cpp model.cpp poly_data.cpp textures.cpp)
add_library(lamina::vtk ALIAS lamina_vtk)
set_target_properties(lamina_vtk PROPERTIES
  EXPORT_NAME vtk OUTPUT_NAME lamina-vtk LAMINA_VTK_MODULES "${modules}")
target_include_directories(lamina_vtk PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(lamina_vtk PUBLIC lamina::lamina ${VTK_LIBRARIES})
