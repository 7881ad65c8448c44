cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C CXX)

if(LAMINA_URL)
  include(FetchContent)
  FetchContent_Declare(lamina GIT_REPOSITORY ${LAMINA_URL} GIT_TAG main)
  FetchContent_MakeAvailable(lamina)
  include(compile_quickly.cmake)
else()
  find_package(lamina 0.1 REQUIRED OPTIONAL_COMPONENTS vtk)
endif()

add_executable(picture picture.cpp)
target_link_libraries(picture PRIVATE lamina::lamina)

if(TARGET lamina::vtk)
  add_executable(actors actors.cpp)
  target_link_libraries(actors PRIVATE lamina::vtk)
endif()
