# Only to keep the test short: each of Lamina's folders is one unoptimised unit, for one
# instruction set, as it is for tools/lint.py.
set_target_properties(lamina PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_definitions(lamina PRIVATE HWY_COMPILE_ONLY_STATIC)
get_target_property(sources lamina SOURCES)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_property(SOURCE ${source} TARGET_DIRECTORY lamina PROPERTY UNITY_GROUP ${group})
  set_property(SOURCE ${source} TARGET_DIRECTORY lamina PROPERTY COMPILE_OPTIONS)
endforeach()
