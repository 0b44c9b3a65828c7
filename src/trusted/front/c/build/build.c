#include "front/c/build/build.h"

#include "front/c/build/compiler.h"
#include "front/c/build/flags.h"
#include "front/c/build/gcc.h"
#include "front/c/build/target.h"

#include <string.h>

static bool is_chosen(const Flags *flags, FlagChoice choice, const char *flag) {
  return g_str_equal(flags->chosen[choice], flag);
}

// Where GCC and clang disagree on flags that contradict each other, overflow is an error.
static bool wraps(const Flags *flags) {
  return (is_chosen(flags, CHOICE_WRAPPING, "-fwrapv") ||
          is_chosen(flags, CHOICE_STRICT_OVERFLOW, "-fno-strict-overflow")) &&
         !is_chosen(flags, CHOICE_WRAPPING, "-fno-wrapv") &&
         !is_chosen(flags, CHOICE_STRICT_OVERFLOW, "-fstrict-overflow") &&
         !is_chosen(flags, CHOICE_TRAPPING, "-ftrapv");
}

static bool lacks_builtins(const Flags *flags) {
  if (flags->chosen[CHOICE_BUILTINS][0])
    return is_chosen(flags, CHOICE_BUILTINS, "-fno-builtin");
  return is_chosen(flags, CHOICE_HOSTING, "-ffreestanding") ||
         is_chosen(flags, CHOICE_HOSTING, "-fno-hosted");
}

static void choose_floats(Build *build, const Flags *flags) {
  const char *fast = flags->chosen[CHOICE_FAST_MATH], *standard = flags->chosen[CHOICE_STANDARD];
  if (!fast[0] && is_chosen(flags, CHOICE_OPTIMISATION, "-Ofast")) {
    fast = "-Ofast";
    list_add(flags->source, "-ffast-math");
  }
  build->fast_math = fast[0] && !g_str_equal(fast, "-fno-fast-math") ? fast : NULL;
  build->float_unit = flags->chosen[CHOICE_FLOAT_UNIT];
  bool is_iso = standard[0] && !g_str_has_prefix(standard, "-std=gnu");
  if (flags->chosen[CHOICE_CONTRACTION][0])
    build->fuses =
        is_chosen(flags, CHOICE_CONTRACTION, "-ffp-contract=off") ? FUSES_NEVER : FUSES_ALWAYS;
  else
    build->fuses = build->is_gcc && is_iso ? FUSES_NEVER : FUSES_IF_ABLE;
}

// Only the macros, since an optimised test driver could hide its failure.
static void add_optimisation(const Flags *flags, GPtrArray *out) {
  const char *level = flags->chosen[CHOICE_OPTIMISATION];
  if (!level[0] || g_str_equal(level, "-O0") || g_str_equal(level, "--optimize=0"))
    return;
  list_add(out, "-D__OPTIMIZE__");
  list_add(out, "-U__NO_INLINE__");
  if (g_str_has_suffix(level, "s") || g_str_equal(level, "-Oz"))
    list_add(out, "-D__OPTIMIZE_SIZE__");
}

// Code can ask whether one of these is on.
static void add_sanitizers(const Build *build, const Flags *flags) {
  static const char *const sanitizers[][3] = {
      {"address,", "-fsanitize=address", "-D__SANITIZE_ADDRESS__"},
      {"thread,", "-fsanitize=thread", "-D__SANITIZE_THREAD__"},
      {"memory,", "-fsanitize=memory", NULL}};
  for (size_t i = 0; i < G_N_ELEMENTS(sanitizers); i++) {
    if (!strstr(flags->chosen[CHOICE_SANITIZERS], sanitizers[i][0]))
      continue;
    list_add(build->arguments, "-Xclang");
    list_add(build->arguments, sanitizers[i][1]);
    if (build->is_gcc && sanitizers[i][2])
      list_add(build->arguments, sanitizers[i][2]);
  }
}

// The system's headers must not see these, since they would then use what clang lacks.
static void take_gcc_version(Compiler *compiler, GPtrArray *source) {
  static const char *const names[] = {"-D__GNUC__=", "-D__GNUC_MINOR__=", "-D__GNUC_PATCHLEVEL__="};
  for (unsigned part = 0; part < 3; part++)
    for (unsigned i = 0; i < source->len;) {
      if (!g_str_has_prefix(source->pdata[i], names[part])) {
        i++;
        continue;
      }
      const char *flag = g_ptr_array_steal_index(source, i);
      compiler->version[part] = (int)g_ascii_strtoll(flag + strlen(names[part]), NULL, 10);
    }
}

static void add_compiler_defaults(Arena *arena, const Compiler *compiler, const Flags *flags,
                                  GPtrArray *out) {
  int major = compiler->version[0];
  if (compiler->family == COMPILER_CLANG && major > 0)
    list_add(out, arena_printf(arena, "-D__clang_major__=%d", major));
  if (compiler->family == COMPILER_GCC && !flags->chosen[CHOICE_STANDARD][0] && major > 0 &&
      (major < 8 || major >= 15))
    list_add(out, major < 5 ? "-std=gnu90" : major < 8 ? "-std=gnu11" : "-std=gnu23");
}

static bool is_ignored(const FrontOptions *options, const char *word) {
  for (char **pattern = options->ignored_flags; pattern && *pattern; pattern++)
    if (g_pattern_match_simple(*pattern, word))
      return true;
  return false;
}

static const char *first_unmodelled(const Flags *flags, const FrontOptions *options) {
  FOR_EACH(const char, flag, flags->unmodelled)
    if (!is_ignored(options, flag))
      return arena_printf(flags->arena, "the flag %s", flag);
  return NULL;
}

static void extend(GPtrArray *list, GPtrArray *more) {
  g_ptr_array_extend(list, more, NULL, NULL);
}

const Build *build_new(Arena *arena, const CompileCommand *command, const FrontOptions *options) {
  Flags *flags = flags_new(arena);
  Compiler compiler = {.triple = "", .version = {-1, -1, -1}};
  if (command) {
    compiler = compiler_of(arena, command);
    flags_read(flags, command->words, command->directory);
  }
  if (options->project_flags)
    flags_read(flags, options->project_flags, options->project_directory);
  GPtrArray *own = arena_list(arena);
  for (char **flag = options->compiler_flags; flag && *flag; flag++)
    list_add(own, *flag);
  flags_read(flags, own, NULL);

  Build *build = ARENA_NEW(arena, Build);
  *build = (Build){.flags = arena_list(arena),
                   .arguments = arena_list(arena),
                   .for_library = arena_list(arena),
                   .unmodelled = first_unmodelled(flags, options),
                   .is_gcc = compiler.family == COMPILER_GCC,
                   .signed_wraps = wraps(flags),
                   .no_builtins = lacks_builtins(flags),
                   .no_strict_aliasing = is_chosen(flags, CHOICE_ALIASING, "-fno-strict-aliasing")};
  if (command && !compiler.family && !is_ignored(options, command->compiler))
    build->unmodelled = arena_printf(arena, "the compiler %s", command->compiler);
  choose_floats(build, flags);
  if (build->is_gcc)
    take_gcc_version(&compiler, flags->source);
  if (build->signed_wraps)
    list_add(flags->machine, "-fwrapv");
  if (build->no_strict_aliasing)
    list_add(flags->machine, "-fno-strict-aliasing");

  add_compiler_defaults(arena, &compiler, flags, build->flags);
  add_optimisation(flags, build->flags);
  extend(build->flags, flags->source);
  extend(build->flags, flags->machine);

  TargetSetup target = target_setup(arena, &compiler, flags, options->share_directory);
  build->is_cross = target.is_cross;
  build->prelude = arena_printf(arena, "%s%s", target.prelude,
                                build->is_gcc ? gcc_prelude(arena, compiler.version) : "");
  extend(build->arguments, target.defaults);
  add_sanitizers(build, flags);
  extend(build->arguments, build->flags);
  extend(build->arguments, target.headers);
  extend(build->for_library, target.defaults);
  extend(build->for_library, flags->machine);
  extend(build->for_library, target.headers);
  return build;
}

const Build *build_for_library(Arena *arena, const Build *user) {
  Build library = {.flags = arena_list(arena),
                   .arguments = user->for_library,
                   .prelude = "",
                   .float_unit = "",
                   .is_cross = user->is_cross,
                   .signed_wraps = user->signed_wraps,
                   .no_strict_aliasing = user->no_strict_aliasing};
  return arena_copy(arena, &library, sizeof library);
}
