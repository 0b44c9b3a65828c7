# Each file in a folder named embedded/ under src/ is built into the program as a NUL-terminated
# array: src/app/report/embedded/page.css becomes `const char embedded_page_css[]`.
file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS src/*)
list(FILTER embedded_files INCLUDE REGEX "/src/.*embedded/[^/]+$")
foreach(file ${embedded_files})
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER embedded_${name} symbol)
  set(output ${PROJECT_BINARY_DIR}/embedded/${symbol}.c)
  add_custom_command(
    OUTPUT ${output} DEPENDS ${file} cmake/scripts/embed_file.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dinput=${file} -Doutput=${output} -Dsymbol=${symbol}
            -P ${PROJECT_SOURCE_DIR}/cmake/scripts/embed_file.cmake)
  string(REGEX REPLACE ".*/([a-z]+)/embedded/[^/]+$" "layer_\\1" layer ${file})
  target_sources(${layer} PRIVATE ${output})
endforeach()
