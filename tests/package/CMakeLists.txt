# These take minutes or need large packages, so only CI runs them.
foreach(topic deb fetch_content mpi)
  add_python_test(package.${topic} test_${topic} LABELS package)
endforeach()
