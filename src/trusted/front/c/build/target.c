#include "front/c/build/target.h"

#include <string.h>
#include <sys/utsname.h>

#define RENAMED(bits)                                                                              \
  "#define int_fast" bits "_t __proviso_int_fast" bits "\n"                                        \
  "#define uint_fast" bits "_t __proviso_uint_fast" bits "\n"
#define RESTORED(bits)                                                                             \
  "#undef int_fast" bits "_t\n#undef uint_fast" bits "_t\n"                                        \
  "#undef INT_FAST" bits "_MIN\n#undef INT_FAST" bits "_MAX\n#undef UINT_FAST" bits "_MAX\n"       \
  "typedef signed __PROVISO_FAST" bits " int_fast" bits "_t;\n"                                    \
  "typedef unsigned __PROVISO_FAST" bits " uint_fast" bits "_t;\n"                                 \
  "#define INT_FAST" bits "_MAX __PROVISO_FAST" bits "_MAX\n"                                      \
  "#define INT_FAST" bits "_MIN (-INT_FAST" bits "_MAX - 1)\n"                                     \
  "#define UINT_FAST" bits "_MAX (INT_FAST" bits "_MAX * __PROVISO_FAST" bits "_TWO + 1)\n"

// clang-format off
const char target_stdint_header[] =
    "#if defined __PROVISO_FAST8 && !defined __PROVISO_STDINT\n"
    "#define __PROVISO_STDINT\n"
    RENAMED("8") RENAMED("16") RENAMED("32")
    "#include_next <stdint.h>\n"
    RESTORED("8") RESTORED("16") RESTORED("32")
    "#else\n"
    "#include_next <stdint.h>\n"
    "#endif\n";

#define FAST(bits, type, most, two)                                                                \
  "#define __PROVISO_FAST" bits " " type "\n#define __PROVISO_FAST" bits "_MAX " most "\n"         \
  "#define __PROVISO_FAST" bits "_TWO " two "\n"

// Clang's own fast types are the least ones, but GCC's with newlib and glibc's are wider.
static const char newlib_fast_types[] =
    FAST("8", "int", "__INT_MAX__", "2U") FAST("16", "int", "__INT_MAX__", "2U")
    "#if __SIZEOF_INT__ < 4\n" FAST("32", "long", "__LONG_MAX__", "2UL")
    "#else\n" FAST("32", "int", "__INT_MAX__", "2U") "#endif\n";
static const char glibc_fast_types[] =
    FAST("8", "char", "127", "2")
    "#ifdef __LP64__\n" FAST("16", "long", "__LONG_MAX__", "2UL") FAST("32", "long", "__LONG_MAX__", "2UL")
    "#else\n" FAST("16", "int", "__INT_MAX__", "2U") FAST("32", "int", "__INT_MAX__", "2U") "#endif\n";
// clang-format on

static bool is_like(const char *triple, const char *pattern) {
  return triple[0] && g_regex_match_simple(pattern, triple, G_REGEX_RAW, 0);
}

static bool is_host(Arena *arena, const char *triple) {
  struct utsname host;
  return !triple[0] ||
         (uname(&host) == 0 &&
          is_like(triple, arena_printf(arena, "^%s-(\\w+-)?linux(-gnu)?$", host.machine)));
}

static void add_abi(const char *triple, const Compiler *compiler, const Flags *flags,
                    GPtrArray *out) {
  const char *abi = flags->chosen[CHOICE_ABI];
  if (compiler->family == COMPILER_GCC && is_like(triple, "^arm")) {
    bool is_bare = is_like(triple, "eabi(hf)?$") && !strstr(triple, "linux");
    if (abi[0] ? g_str_equal(abi, "-mabi=aapcs") : is_bare)
      list_add(out, "-fshort-enums");
    if (is_bare && !g_str_has_suffix(triple, "hf"))
      list_add(out, "-mfloat-abi=soft");
  }
  // The MSP430 EABI says so, and clang agrees from version 20.
  if (is_like(triple, "^msp430") && (compiler->family != COMPILER_CLANG ||
                                     compiler->version[0] < 0 || compiler->version[0] >= 20))
    list_add(out, "-funsigned-char");
}

// Where a cross compiler for Linux keeps its C library.
static const char *hosted_headers(Arena *arena, const char *triple, const Compiler *compiler) {
  static const char *const places[] = {"sysroot/usr/include", "libc/usr/include", "include"};
  for (size_t i = 0; strstr(triple, "linux") && i < G_N_ELEMENTS(places); i++) {
    const char *folder = arena_printf(
        arena, "%s/%s/%s", compiler->prefix ? compiler->prefix : "/usr", triple, places[i]);
    if (g_file_test(arena_printf(arena, "%s/stdio.h", folder), G_FILE_TEST_IS_REGULAR))
      return folder;
  }
  return NULL;
}

TargetSetup target_setup(Arena *arena, const Compiler *compiler, const Flags *flags,
                         const char *share_directory) {
  const char *triple = flags->chosen[CHOICE_TARGET], *sysroot = flags->chosen[CHOICE_SYSROOT];
  triple = triple[0] ? triple : compiler->triple;
  TargetSetup setup = {arena_list(arena), arena_list(arena), "", !is_host(arena, triple)};
  if (sysroot[0])
    list_add(setup.headers, arena_printf(arena, "--sysroot=%s", sysroot));
  list_add(setup.headers, arena_printf(arena, "-idirafter%s/frama-c", share_directory));
  if (!setup.is_cross)
    return setup;

  // One RISC-V toolchain builds for both widths: -march chooses.
  list_add(setup.defaults, g_str_has_prefix(triple, "riscv-")
                               ? arena_printf(arena, "--target=riscv32%s", strchr(triple, '-'))
                               : arena_printf(arena, "--target=%s", triple));
  add_abi(triple, compiler, flags, setup.defaults);

  // The host's headers describe another machine.
  const char *hosted = sysroot[0] ? NULL : hosted_headers(arena, triple, compiler);
  if (!sysroot[0])
    list_add(setup.headers, "-nostdlibinc");
  list_add(setup.headers, "-idirafter" PROVISO_CLANG_HEADERS);
  if (hosted)
    list_add(setup.headers, arena_printf(arena, "-idirafter%s", hosted));
  list_add(setup.headers, arena_printf(arena, "-idirafter%s/include", share_directory));
  if (compiler->family == COMPILER_GCC && is_like(triple, "-(elf|eabi|eabihf)$") &&
      !is_like(triple, "^avr|linux"))
    setup.prelude = newlib_fast_types;
  else if (!hosted && !sysroot[0] && is_like(triple, "linux(-gnu|$)"))
    setup.prelude = glibc_fast_types;
  return setup;
}
