#include "front/c/read/known.h"

#include <glib.h>
#include <string.h>

typedef struct {
  Treatment treatment;
  const char *names; // each between spaces
  const char *words; // if not NULL, the row holds only if each word of the arguments matches this
} Row;

// Levels and passes that keep the meaning of a defined program.
#define OPTIMISATIONS                                                                              \
  "-?O?[0-3sgz]?|(-f)?no-(fast-math|strict-aliasing)|(-f)?(no-)?(inline|unroll|tree-|align-|ipa-|" \
  "omit-frame-pointer|stack-protector|optimize-sibling-calls|gcse|jump-tables|schedule-)[-a-z0-9]" \
  "*"
// Instruction sets that bring neither fused nor x87 arithmetic.
#define INSTRUCTIONS                                                                               \
  "default|mmx|s?sse[0-9.]*|avx2?|bmi2?|lzcnt|popcnt|abm|aes|pclmul|sha|crc32|adx|rdrnd|rdseed|"   \
  "xsave|movbe|cx16|thumb|arm|general-regs-only"

static const Row attributes[] = {
    // Clang puts these in the layout or the type.
    {MODELLED,
     " aligned packed mode may_alias transparent_union ms_struct vector_size "
     "ext_vector_type ",
     NULL},
    // See linkage.c.
    {MODELLED, " alias asm weak weakref weak_import ifunc constructor section gnu_inline ", NULL},
    // See exits.c.
    {MODELLED, " cleanup ", NULL},
    // See environment.c.
    {MODELLED, " interrupt signal ", NULL},
    // See promises.c and purity.c.
    {PROMISE,
     " noreturn nonnull returns_nonnull const pure leaf malloc alloc_size alloc_align "
     "assume_aligned ",
     NULL},
    // They only cause or silence warnings.
    {HARMLESS,
     " unused maybe_unused deprecated unavailable warning error diagnose_if availability "
     "warn_unused_result nodiscard format format_arg sentinel fallthrough access "
     "nonstring null_terminated_string_arg fd_arg fd_arg_read fd_arg_write tainted_args "
     "designated_init warn_if_not_aligned flag_enum enum_extensibility annotate suppress "
     "analyzer_noreturn ownership_returns ownership_takes ownership_holds counted_by "
     "noderef btf_decl_tag btf_type_tag capability guarded_by pt_guarded_by "
     "requires_capability acquire_capability release_capability locks_excluded "
     "no_thread_safety_analysis ",
     NULL},
    // They guide the optimiser, and promise it nothing.
    {HARMLESS,
     " always_inline noinline flatten noipa noclone no_icf nomerge hot cold likely "
     "unlikely minsize optnone artificial nodebug code_align disable_tail_calls "
     "not_tail_called min_vector_width no_builtin no_reorder ",
     NULL},
    {HARMLESS, " optimize ", OPTIMISATIONS},
    {HARMLESS, " target target_clones ", INSTRUCTIONS},
    // They add or leave out code that a defined program cannot notice.
    {HARMLESS,
     " no_sanitize no_sanitize_address no_address_safety_analysis no_sanitize_thread "
     "no_sanitize_memory no_sanitize_undefined no_sanitize_coverage "
     "disable_sanitizer_instrumentation no_instrument_function "
     "no_profile_instrument_function no_stack_protector stack_protect no_split_stack "
     "patchable_function_entry zero_call_used_regs uninitialized nocf_check cf_check "
     "force_align_arg_pointer ",
     NULL},
    // They say who sees a symbol, and how it is reached.
    {HARMLESS,
     " visibility used retain externally_visible common nocommon noplt tls_model "
     "dllimport dllexport long_call short_call ",
     NULL},
    // Calling conventions. Compilers refuse a declaration that disagrees.
    {HARMLESS,
     " cdecl stdcall fastcall thiscall regparm ms_abi sysv_abi pcs preserve_most "
     "preserve_all ",
     NULL},
    // C has no exceptions, the layout is the default one, and a function that runs after main is
    // proved for any values of the globals.
    {HARMLESS, " nothrow gcc_struct destructor ", NULL},
};

// Each by its first word after `GCC`, `clang` or `STDC`.
static const Row pragmas[] = {
    // The preprocessor carries these out.
    {MODELLED, " once push_macro pop_macro poison system_header ", NULL},
    // Clang puts these in the layout, or turns them into attributes.
    {MODELLED, " pack ms_struct weak redefine_extname attribute ", NULL},
    // They only cause or silence messages, of compilers, editors or other checkers.
    {HARMLESS,
     " diagnostic message warning error deprecated final restrict_expansion dependency "
     "unused assume_nonnull region endregion mark diag_suppress diag_default "
     "diag_warning diag_error diag_remark coverity CPROVER ",
     NULL},
    // They leave a note for the linker.
    {HARMLESS, " visibility ident comment ", NULL},
    // They guide the optimiser, and promise it nothing.
    {HARMLESS, " unroll nounroll novector push_options pop_options reset_options ", NULL},
    {HARMLESS, " loop ", "unroll(_count)?|distribute|enable|disable|full|[0-9]+"},
    {HARMLESS, " loop ", "vectorize|interleave|unroll|disable"},
    {HARMLESS, " optimize ", "on|off|" OPTIMISATIONS},
    {HARMLESS, " target ", INSTRUCTIONS},
    // They ask for the arithmetic that is modelled, or concern complex numbers, which are not.
    {HARMLESS, " FP_CONTRACT ", "OFF"},
    {HARMLESS, " FENV_ACCESS CX_LIMITED_RANGE ", NULL},
    {UNKNOWN_ONWARDS, " scalar_storage_order options align section optimize target ", NULL},
};

static bool has_only(const char *arguments, const char *words) {
  g_autofree char *pattern = g_strdup_printf("^[\\s\",()]*((%s)([\\s\",()]++|$))*+$", words);
  return arguments && g_regex_match_simple(pattern, arguments, G_REGEX_RAW, 0);
}

static bool lists(const Row *row, const char *name) {
  for (const char *at = row->names; name[0] && (at = strstr(at + 1, name));)
    if (at[-1] == ' ' && at[strlen(name)] == ' ')
      return true;
  return false;
}

static Treatment look_up(const Row *rows, size_t count, const char *name, const char *arguments) {
  for (const Row *row = rows; row < rows + count; row++)
    if (lists(row, name) && (!row->words || has_only(arguments, row->words)))
      return row->treatment;
  return UNKNOWN;
}

Treatment attribute_treatment(const char *name, const char *arguments) {
  return look_up(attributes, G_N_ELEMENTS(attributes), name, arguments);
}

Treatment pragma_treatment(const char *name, const char *arguments) {
  return look_up(pragmas, G_N_ELEMENTS(pragmas), name, arguments);
}

bool attribute_needs_arguments(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
    if (attributes[i].words && lists(&attributes[i], name))
      return true;
  return false;
}
