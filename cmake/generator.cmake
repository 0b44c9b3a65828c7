# The generator's way into the interpreter. It is built along with the unit tests.
if(BUILD_TESTING)
  add_executable(interpret EXCLUDE_FROM_ALL tests/generator/interpret.c)
  target_link_libraries(interpret PRIVATE layer_cli)
  cmake_language(DEFER CALL add_dependencies unit_tests interpret)
endif()
