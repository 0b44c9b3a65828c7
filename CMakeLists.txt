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
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 gio-2.0 gmp jansson z3)
# Debian's libclang ships no package description.
set(LLVM_PREFIX /usr/lib/llvm-19 CACHE PATH "Where LLVM 19 is installed")
find_path(CLANG_INCLUDE_DIR clang-c/Index.h HINTS ${LLVM_PREFIX}/include REQUIRED)
find_library(CLANG_LIBRARY NAMES clang-19 clang HINTS ${LLVM_PREFIX}/lib REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "src/cli/main\\.c$|/embedded/[^/]+$")
add_library(proviso_library STATIC ${sources})
target_include_directories(proviso_library PUBLIC src)
target_include_directories(proviso_library SYSTEM PUBLIC ${CLANG_INCLUDE_DIR})
target_compile_definitions(proviso_library PUBLIC _GNU_SOURCE PROVISO_VERSION="${PROJECT_VERSION}"
                           PROVISO_CLANG_HEADERS="${LLVM_PREFIX}/lib/clang/19/include")
# Z3 comes before libclang, which loads a Z3 of its own.
target_link_libraries(proviso_library PUBLIC PkgConfig::LIBRARIES ${CLANG_LIBRARY} Threads::Threads m)

add_executable(proviso src/cli/main.c)
target_link_libraries(proviso PRIVATE proviso_library)

option(BUILD_TESTING "Register the tests" ON)
enable_testing()
file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
