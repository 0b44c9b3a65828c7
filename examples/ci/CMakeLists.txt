cmake_minimum_required(VERSION 3.20)
project(example C)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_library(example ../all_zeros.c)

enable_testing()
find_program(PROVISO proviso REQUIRED)
get_target_property(sources example SOURCES)
add_test(NAME proof COMMAND ${PROVISO} verify -p ${PROJECT_BINARY_DIR} ${sources}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
