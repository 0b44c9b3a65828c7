# The cache's keys hold a digest of the sources, so they survive a rebuild but not a change.
file(GLOB_RECURSE digested_sources CONFIGURE_DEPENDS src/*.c src/*.h)
set(digest_source ${PROJECT_BINARY_DIR}/embedded/sources_digest.c)
add_custom_command(
  OUTPUT ${digest_source} DEPENDS ${digested_sources} cmake/scripts/digest_sources.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -Dfolder=${PROJECT_SOURCE_DIR}/src -Doutput=${digest_source}
          -P ${PROJECT_SOURCE_DIR}/cmake/scripts/digest_sources.cmake)
target_sources(layer_base PRIVATE ${digest_source})
