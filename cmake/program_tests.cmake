# Each program under tests/programs/ is one test, and so is each tests/*_test.py.
# Debian's Python comes first, since the tests import Debian's packages.
find_program(PYTHON python3 HINTS /usr/bin)
if(BUILD_TESTING AND PYTHON)
  function(add_python_test name)
    add_test(NAME ${name} COMMAND ${PYTHON} -B ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
                         ENVIRONMENT "PROVISO=${PROJECT_BINARY_DIR}/proviso;PYTHONPATH=tests")
  endfunction()

  file(GLOB scripts CONFIGURE_DEPENDS tests/*_test.py)
  foreach(script ${scripts})
    get_filename_component(name ${script} NAME)
    add_python_test(${name} -m unittest tests/${name})
  endforeach()

  file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests/programs
       tests/programs/*.c tests/programs/*.imp tests/programs/*.gcl tests/programs/*.pvl)
  foreach(program ${programs})
    add_python_test(${program} tests/run_programs.py tests/programs/${program})
  endforeach()
endif()
