#include "front/c/build/gcc.h"

#include <string.h>

// Each gets a capital Q for its first underscore.
#define TESTS                                                                                      \
  "__(?:GNUC_(?:_|MINOR__|PATCHLEVEL__|PREREQ(?:__)?)|VERSION__|clang\\w*|llvm__|is_identifier|"   \
  "glibc_clang_prereq|has_(?:attribute|builtin|feature|extension|warning))"

// In #if it is 0, so that dividing by it is an error; elsewhere it is not declared.
#define UNKNOWN "__proviso_unknown_of_gcc"

typedef struct {
  int since; // GCC's major version; 0 if only clang has them
  const char *names;
} Offer;

static const Offer attributes[] = {
    {5,
     "alias aligned alloc_align alloc_size always_inline artificial assume_aligned cleanup cold "
     "const constructor deprecated destructor error externally_visible flatten format format_arg "
     "gnu_inline hot ifunc leaf malloc may_alias mode no_instrument_function no_sanitize_address "
     "no_sanitize_thread no_sanitize_undefined noclone noinline nonnull noreturn nothrow optimize "
     "packed pure returns_nonnull returns_twice section sentinel target tls_model "
     "transparent_union unused used vector_size visibility warn_unused_result warning weak "
     "weakref designated_init"},
    {6, "target_clones scalar_storage_order"},
    {7, "fallthrough no_profile_instrument_function"},
    {8, "no_sanitize noipa nonstring"},
    {9, "copy"},
    {10, "access nodiscard maybe_unused symver"},
    {11, "no_stack_protector retain"},
    {12, "unavailable"},
    {13, "assume fd_arg"},
    {14, "null_terminated_string_arg"},
    {15, "counted_by musttail"},
    {0, "availability diagnose_if enable_if enum_extensibility ext_vector_type minsize noescape "
        "nodebug optnone overloadable pass_object_size analyzer_noreturn capability guarded_by"},
};

static const Offer builtins[] = {
    {10, "add_overflow sub_overflow mul_overflow add_overflow_p sub_overflow_p mul_overflow_p "
         "sadd_overflow ssub_overflow smul_overflow uadd_overflow usub_overflow umul_overflow "
         "uaddl_overflow umull_overflow uaddll_overflow umulll_overflow alloca assume_aligned "
         "bswap16 bswap32 bswap64 choose_expr clz clzl clzll ctz ctzl ctzll constant_p expect "
         "expect_with_probability ffs ffsl ffsll frame_address huge_val inf isfinite isinf isnan "
         "memcmp memcpy memmove memset nan object_size offsetof parity parityl parityll popcount "
         "popcountl popcountll prefetch return_address strlen trap types_compatible_p unreachable"},
    {12, "dynamic_object_size shufflevector"},
    {14, "addc addcl addcll subc subcl subcll clzg ctzg popcountg"},
    {0, "assume debugtrap unpredictable memcpy_inline rotateleft8 rotateleft16 rotateleft32 "
        "rotateleft64 rotateright8 rotateright16 rotateright32 rotateright64 align_up align_down "
        "is_aligned"},
};

static const char functions[] =
    "#define Q_GNUC_PREREQ(major, minor) \\\n"
    "  (Q_GNUC__ > (major) || (Q_GNUC__ == (major) && Q_GNUC_MINOR__ >= (minor)))\n"
    "#define Q_GNUC_PREREQ__ Q_GNUC_PREREQ\n"
    "#define Q_glibc_clang_prereq(major, minor) 0\n"
    "#define Q_VERSION__ __VERSION__\n";

bool gcc_is_tested_in(const char *text) {
  return g_regex_match_simple(TESTS, text, G_REGEX_RAW, 0);
}

const char *gcc_rename_tests(Arena *arena, const char *text) {
  if (!gcc_is_tested_in(text))
    return text;
  g_autoptr(GRegex) tokens =
      g_regex_new("(?://[^\\r\\n]*+|/\\*(?s:.*?)\\*/|"
                  "\"(?:[^\"\\\\\\r\\n]++|\\\\\\r\\n|\\\\(?s:.))*+\"|"
                  "'(?:[^'\\\\\\r\\n]|\\\\.){1,8}')(*SKIP)(*FAIL)|\\b" TESTS "\\b",
                  G_REGEX_RAW, 0, NULL);
  char *renamed = arena_strdup(arena, text);
  g_autoptr(GMatchInfo) found = NULL;
  int start = 0;
  for (g_regex_match(tokens, text, 0, &found); g_match_info_matches(found);
       g_match_info_next(found, NULL))
    if (g_match_info_fetch_pos(found, 0, &start, NULL))
      renamed[start] = 'Q';
  return renamed;
}

// Each name has a macro of 1 if GCC has it, and of 2 if not. Any other leaves a division by zero.
static void define_answers(GString *text, const char *test, int major, const char *spellings[2][2],
                           const Offer *offers, size_t count) {
  g_string_append_printf(
      text, "#define Q_has_%1$s(name) (Q_GNUC__ * 0 + 2 / __proviso_%1$s_##name - 1)\n", test);
  for (const Offer *offer = offers; offer < offers + count; offer++) {
    g_auto(GStrv) names = g_strsplit(offer->names, " ", -1);
    for (char **name = names; *name; name++)
      for (unsigned i = 0; i < 2 && spellings[i][0]; i++)
        g_string_append_printf(text, "#define __proviso_%s_%s%s%s %d\n", test, spellings[i][0],
                               *name, spellings[i][1],
                               offer->since && major >= offer->since ? 1 : 2);
  }
}

const char *gcc_prelude(Arena *arena, const int version[3]) {
  static const char *const parts[] = {"Q_GNUC__", "Q_GNUC_MINOR__", "Q_GNUC_PATCHLEVEL__"};
  g_autoptr(GString) text = g_string_new(functions);
  for (unsigned i = 0; i < 3; i++)
    g_string_append_printf(text, "#define %s %s\n", parts[i],
                           version[i] < 0 ? "(1 / " UNKNOWN ")"
                                          : arena_printf(arena, "%d", version[i]));
  int major = version[0];
  if (major < 0 || major >= 5)
    define_answers(text, "attribute", major, (const char *[2][2]){{"", ""}, {"__", "__"}},
                   attributes, G_N_ELEMENTS(attributes));
  if (major < 0 || major >= 10)
    define_answers(text, "builtin", major, (const char *[2][2]){{"__builtin_", ""}}, builtins,
                   G_N_ELEMENTS(builtins));
  if (major < 0 || major >= 14)
    g_string_append(text, "#define Q_has_feature(name) (Q_GNUC__ * 0 + __has_feature(name))\n"
                          "#define Q_has_extension(name) (Q_GNUC__ * 0 + __has_extension(name))\n");
  return arena_strdup(arena, text->str);
}

const char *gcc_explain(const char *message) {
  return strstr(message, "division by zero in preprocessor") || strstr(message, "'" UNKNOWN "'") ||
                 strstr(message, "'__proviso_attribute_") || strstr(message, "'__proviso_builtin_")
             ? "this tests the compiler, and GCC's answer is not known; if that GCC is not "
               "installed here, give its version, as in -D__GNUC__=13 -D__GNUC_MINOR__=2 "
               "-D__GNUC_PATCHLEVEL__=0"
             : NULL;
}
