cmake_minimum_required(VERSION 3.20)
project(proviso VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Optimized)
endif()
# Assertions guard soundness, so the default build keeps them.
set(CMAKE_C_FLAGS_OPTIMIZED "-O2")
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 gio-2.0 gmp jansson nettle)
# Asked for alone, so that its library is not taken from a folder of the others'.
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
# Debian's libclang ships no package description.
set(LLVM_PREFIX /usr/lib/llvm-19 CACHE PATH "Where LLVM 19 or later is installed")
find_path(CLANG_INCLUDE_DIR clang-c/Index.h HINTS ${LLVM_PREFIX}/include REQUIRED)
find_library(CLANG_LIBRARY NAMES clang-19 clang NAMES_PER_DIR
             HINTS ${LLVM_PREFIX}/lib ${LLVM_PREFIX}/lib64 REQUIRED)
# Only Debian's libclang finds clang's own headers unaided.
file(GLOB resources ${LLVM_PREFIX}/lib/clang/* ${LLVM_PREFIX}/lib64/clang/*)
find_path(CLANG_RESOURCE_DIR include/stddef.h PATHS ${resources} NO_DEFAULT_PATH REQUIRED)

add_library(proviso_common INTERFACE)
target_compile_definitions(proviso_common INTERFACE _GNU_SOURCE PROVISO_VERSION="${PROJECT_VERSION}"
                           PROVISO_CLANG_HEADERS="${CLANG_RESOURCE_DIR}/include")
target_include_directories(proviso_common SYSTEM INTERFACE ${CLANG_INCLUDE_DIR})
target_link_libraries(proviso_common INTERFACE PkgConfig::Z3 PkgConfig::LIBRARIES ${CMAKE_DL_LIBS}
                      Threads::Threads m)

# One library for each line of src/layers.txt. It sees only the headers of the layers that it names.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/layers.txt)
file(STRINGS src/layers.txt layers REGEX "^[a-z/]+:")
foreach(line ${layers})
  string(REGEX MATCHALL "[a-z/]+" uses ${line})
  list(POP_FRONT uses folder)
  list(TRANSFORM uses PREPEND layer_)
  get_filename_component(name ${folder} NAME)
  get_filename_component(parent ${PROJECT_SOURCE_DIR}/src/${folder} DIRECTORY)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$|/embedded/[^/]+$")
  add_library(layer_${name} STATIC ${sources})
  target_include_directories(layer_${name} PUBLIC ${parent})
  target_link_libraries(layer_${name} PUBLIC ${uses} proviso_common)
endforeach()

target_compile_definitions(layer_front PRIVATE PROVISO_CLANG_RESOURCES="${CLANG_RESOURCE_DIR}")

add_executable(proviso src/app/cli/main.c)
target_link_libraries(proviso PRIVATE layer_cli)

option(BUILD_TESTING "Register the tests" ON)
enable_testing()
file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
