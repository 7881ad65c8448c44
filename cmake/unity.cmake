# With CMAKE_UNITY_BUILD, which the Makefile sets, the files of each folder compile as one unit.
# That makes a clean build much quicker. File-local names must therefore differ within a folder.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  # Highway includes a kernel's file again for each instruction set.
  list(FILTER sources EXCLUDE REGEX "_kernel\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
