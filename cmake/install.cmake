include(GNUInstallDirs)

# The program finds share/ from its own path, so an installed tree can be moved.
file(RELATIVE_PATH share_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/proviso)
set_property(SOURCE src/cli/options.c APPEND
             PROPERTY COMPILE_DEFINITIONS PROVISO_SHARE_FROM_BIN="${share_from_bin}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/share ${PROJECT_BINARY_DIR}/share/proviso SYMBOLIC)

file(GLOB command_files CONFIGURE_DEPENDS src/cli/command_*.c)
foreach(file ${command_files})
  get_filename_component(name ${file} NAME_WE)
  set_property(SOURCE src/cli/commands.c APPEND PROPERTY COMPILE_DEFINITIONS HAVE_${name})
endforeach()
