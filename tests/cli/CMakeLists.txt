# Pillow decodes the pictures, so that none is judged by Lamina's own readers.
function(has_pillow result python)
  execute_process(COMMAND ${python} -c "import PIL" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(LAMINA_PYTHON python3 VALIDATOR has_pillow REQUIRED)

# Runs a unittest module of the current folder. Further arguments are test properties.
function(add_python_test name module)
  add_test(NAME ${name} COMMAND ${LAMINA_PYTHON} -B -m unittest ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ${ARGN} ENVIRONMENT
    "LAMINA=$<TARGET_FILE:lamina_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;CXX=${CMAKE_CXX_COMPILER}")
endfunction()

foreach(topic animation batch commands failures manual shard)
  add_python_test(cli.${topic} test_${topic})
endforeach()
