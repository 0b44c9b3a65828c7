include(GNUInstallDirs)

# The program finds share/ from its own path, so an installed tree can be moved.
file(RELATIVE_PATH share_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/proviso)
set_property(SOURCE src/app/cli/options.c APPEND
             PROPERTY COMPILE_DEFINITIONS PROVISO_SHARE_FROM_BIN="${share_from_bin}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/share ${PROJECT_BINARY_DIR}/share/proviso SYMBOLIC)

set(manual_page ${PROJECT_BINARY_DIR}/proviso.1)
add_custom_command(
  OUTPUT ${manual_page}.gz VERBATIM
  DEPENDS proviso packaging/proviso.1.in cmake/scripts/manual_page.cmake
  COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:proviso> -Dversion=${PROJECT_VERSION}
          -Dinput=${PROJECT_SOURCE_DIR}/packaging/proviso.1.in -Doutput=${manual_page}
          -P ${PROJECT_SOURCE_DIR}/cmake/scripts/manual_page.cmake
  COMMAND gzip -9nf ${manual_page})
add_custom_target(manual_page ALL DEPENDS ${manual_page}.gz)

# Keeps the path to a Z3 that lies outside the system's directories.
set_target_properties(proviso PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS proviso)
install(DIRECTORY share/ DESTINATION ${CMAKE_INSTALL_DATADIR}/proviso)
install(FILES ${manual_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completions/proviso.bash RENAME proviso
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/completions/_proviso
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples editors TYPE DOC
        PATTERN node_modules EXCLUDE PATTERN *.vsix EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The proviso developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "verifier for C with ACSL contracts")
set(CPACK_PACKAGE_DESCRIPTION "Proves C functions against their contracts. A failed proof comes with an input
that breaks the code, or with the loop or callee whose contract is too weak.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Libclang is loaded late, and verified programs include its headers and the C library's.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang1-19, libclang-common-19-dev, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cvc5, clang-19, libclang-rt-19-dev")
include(CPack)
