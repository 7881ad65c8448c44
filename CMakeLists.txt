cmake_minimum_required(VERSION 4.4)
project(lamina VERSION 0.1.0 DESCRIPTION "The fastest way to see a 3D scan" LANGUAGES CXX)

option(LAMINA_TESTS "Build the tests" OFF)
option(LAMINA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Lamina needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
set(CMAKE_CXX_STANDARD 23)
# There are no modules, and scanning for them would preprocess each file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC raises these wrongly: inside std::variant, and for sources that are compiled by folder.
  add_compile_options(-Wno-maybe-uninitialized -Wno-subobject-linkage)
endif()
if(LAMINA_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

include(cmake/unity.cmake)

find_package(PkgConfig REQUIRED)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ${PROJECT_IS_TOP_LEVEL})
find_package(glm REQUIRED)

# What plain `make` builds.
add_custom_target(programs)

add_subdirectory(src)
if(PROJECT_IS_TOP_LEVEL OR VTK_FOUND)
  add_subdirectory(bridges/vtk)
endif()
# A project that includes this one gets only the libraries.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_subdirectory(apps/cli)
add_subdirectory(apps/viewer)
add_subdirectory(bench)
add_subdirectory(fuzz)
include(cmake/install.cmake)
if(LAMINA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
