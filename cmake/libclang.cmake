# Libclang is loaded when a file is first parsed. This lists the functions that are then looked up.
file(GLOB callers CONFIGURE_DEPENDS src/trusted/front/c/tree/*.[ch])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${callers})
set(functions)
foreach(caller ${callers})
  file(READ ${caller} text)
  string(REGEX MATCHALL "[^a-z_]clang_[A-Za-z0-9_]+" found "${text}")
  list(TRANSFORM found REPLACE "^[^c]" "")
  list(APPEND functions ${found})
endforeach()
list(REMOVE_DUPLICATES functions)
list(SORT functions)
list(TRANSFORM functions REPLACE ".+" "ROW(\\0)" OUTPUT_VARIABLE rows)
list(TRANSFORM functions REPLACE ".+" "#define \\0 (*libclang.of_\\0)" OUTPUT_VARIABLE names)
list(JOIN rows " " rows)
list(JOIN names "\n" names)
set(folder ${PROJECT_BINARY_DIR}/embedded/libclang)
file(CONFIGURE OUTPUT ${folder}/libclang_functions.h CONTENT "#define LIBCLANG_FUNCTIONS(ROW) ${rows}\n")
file(CONFIGURE OUTPUT ${folder}/libclang_names.h CONTENT "${names}\n")
target_include_directories(layer_front SYSTEM PRIVATE ${folder})

# The file that was found is a link that only developers have.
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${CLANG_LIBRARY} OUTPUT_VARIABLE headers
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "SONAME +([^\n]+)" soname "${headers}")
get_filename_component(folder ${CLANG_LIBRARY} DIRECTORY)
set_property(SOURCE src/trusted/front/c/tree/libclang.c APPEND
             PROPERTY COMPILE_DEFINITIONS PROVISO_LIBCLANG="${folder}/${CMAKE_MATCH_1}")
