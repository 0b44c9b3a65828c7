#include "front/c/build/flags.h"

#include "front/common/input.h"

#include <string.h>

// Clang gets only SOURCE and MACHINE flags, since others could write files or load code.
typedef enum { HARMLESS, CHOSEN, SOURCE, MACHINE, UNMODELLED } Effect;

typedef struct {
  const char *pattern; // all of the flag but its first dash
  Effect effect;
  FlagChoice choice;
} Row;

#define NO "(no-)?"

// The first row that matches counts.
static const Row rows[] = {
    // Modelled: the dialect, and macros.
    {"std=.+|ansi", SOURCE, CHOICE_STANDARD},
    {"nostdinc|nostdlibinc|undef|trigraphs|pthread|f" NO "(gnu89-inline|asm|"
     "gnu-keywords|ms-extensions|declspec|dollars-in-identifiers|trigraphs|pic|PIC|pie|PIE)",
     SOURCE, CHOICE_NONE},
    {"f" NO "(freestanding|hosted)", SOURCE, CHOICE_HOSTING},
    {"f" NO "builtin", CHOSEN, CHOICE_BUILTINS},
    {"O([0-9]*|s|z|g|fast)|-optimize(=.*)?", CHOSEN, CHOICE_OPTIMISATION},
    {"fsanitize=.+", CHOSEN, CHOICE_SANITIZERS},
    // Modelled: sizes, layout, byte order, and the macros of each processor and extension.
    {"f" NO "((un)?signed-char|short-enums|short-wchar|pack-struct(=[0-9]+)?)", MACHINE,
     CHOICE_NONE},
    {"m(16|32|64|x32|(big|little)-endian|thumb|arm|(arch|cpu|mcu|fpu|float-abi)=.+|ips[0-9r]+|"
     "(soft|hard)-float|general-regs-only|long-double-(64|80|128)|double=(32|64)|cmse)|E[BL]",
     MACHINE, CHOICE_NONE},
    {"m" NO
     "(ms-bitfields|align-double|unaligned-access|strict-align|mmx|s?sse[0-9.a]*|avx[a-z0-9.-]*|"
     "fma4?|xop|f16c|bmi2?|popcnt|lzcnt|aes|vaes|sha|pclmul|vpclmulqdq|gfni|crc32|adx|rdrnd|rdseed|"
     "movbe|cx16|sahf|fxsr|xsave[a-z]*|prfchw|rtm|shstk|3dnowa?|80387|altivec|vsx)",
     MACHINE, CHOICE_NONE},
    {"mabi=(aapcs(-linux)?|ilp32[fde]?|lp64[fde]?|32|n32|64|elfv[12]|sysv)", MACHINE, CHOICE_ABI},
    // Modelled: what is defined.
    {"f" NO "wrapv", CHOSEN, CHOICE_WRAPPING},
    {"f" NO "strict-overflow", CHOSEN, CHOICE_STRICT_OVERFLOW},
    {"f" NO "trapv", CHOSEN, CHOICE_TRAPPING},
    {"f" NO "strict-aliasing", CHOSEN, CHOICE_ALIASING},
    // Modelled: whether floating point is IEEE 754's.
    {"f" NO "fast-math|ffinite-math-only", SOURCE, CHOICE_FAST_MATH},
    {"f(unsafe-math-optimizations|associative-math|reciprocal-math|no-signed-zeros|approx-func|"
     "no-honor-(nans|infinities)|fp-model=(fast|aggressive)|excess-precision=16|"
     "denormal-fp-math=(preserve-sign|positive-zero|dynamic).*)|mdaz-ftz|mrecip(=.*)?",
     CHOSEN, CHOICE_FAST_MATH},
    {"ffp-contract=(off|on|fast|fast-honor-pragmas)", CHOSEN, CHOICE_CONTRACTION},
    {"mfpmath=.+", CHOSEN, CHOICE_FLOAT_UNIT},

    // These look like harmless ones, but choose another header or definition.
    {"I-|Wl,(.*,)?--?(wrap|defsym).*", UNMODELLED, CHOICE_NONE},

    // Harmless: they choose what is written, and what is said.
    {"[cSEvwHPC]|M[MDGP]?|MMD|pipe|-?pedantic(-errors)?|-?save-temps(=.*)?|-?verbose|-compile|"
     "W.*|R(no-)?pass.*|Qunused-arguments|g(|[0-3]|gdb.*|no-.*|dwarf.*|z(=.*)?|line-.*|split-.*|"
     "strict-dwarf|record-.*|column-info|pubnames|gnu-pubnames|full|lldb|codeview|embed-source)|"
     "-debug|-all-warnings|-extra-warnings|emit-pch|"
     "f" NO "(diagnostics-.*|(color|caret)-diagnostics|ansi-escape-codes|show-column|syntax-only|"
     "(message-length|max-errors|error-limit|macro-backtrace-limit|tabstop|random-seed)=.*|"
     "(debug|file|macro|profile|coverage)-prefix-map=.*|debug-.*|var-tracking.*|standalone-debug|"
     "limit-debug-info|eliminate-unused-debug-.*|dwarf2-cfi-asm|record-(gcc-switches|command-line)|"
     "stack-usage|callgraph-info.*|dump-.*|opt-info.*|time-(report|trace.*)|analyzer|verbose-asm|"
     "ident|pch-.*|working-directory|canonical-system-headers|integrated-(as|cc1)|addrsig|"
     "track-macro-expansion.*|permissive)|-?no-(canonical-prefixes|integrated-as)|integrated-as",
     HARMLESS, CHOICE_NONE},
    // Harmless: they bear on linking, and on where code and data lie.
    {"static(-.*)?|shared|(no-)?pie|rdynamic|s|nostdlib|nostartfiles|nodefaultlibs|[lLT].+|"
     "-gc-sections|-(gcc-toolchain|rtlib|unwindlib|ld-path)=.*|"
     "-?specs=(.*/)?((nano|nosys|rdimon|picolibc)\\.specs|(no-)?pie-(compile|link)\\.specs|"
     "redhat-(hardened|annobin)-[a-z0-9]+)|"
     "f" NO "((function|data)-sections|visibility.*|common|plt|semantic-interposition|use-ld=.*|"
     "lto.*|fat-lto-objects|use-linker-plugin|whole-program|zero-initialized-in-bss|tls-model=.*|"
     "merge-constants|toplevel-reorder|keep-.*|section-anchors|use-cxa-atexit|use-init-array)|"
     "m" NO "(cmodel=.*|code-model=.*|relax|long-calls|longcalls|small-data-limit=.*|"
     "thumb-interwork|tls-dialect=.*|abicalls|gpopt|text-section-literals|pic-.*|single-pic-base)",
     HARMLESS, CHOICE_NONE},
    // Harmless: a program with no undefined behaviour means the same however it is optimised.
    {"f" NO "(builtin.*|(omit-frame-pointer|optimize-(sibling-calls|strlen))|inline.*|unroll.*|"
     "peel-loops|(tree|ipa|loop|align|reorder|schedule|sched|gcse|cse|ira|vect|split|devirtualize|"
     "if-conversion|move-loop|graphite|isolate-erroneous|partial-inlining|early-inlining).*|"
     "(slp-)?vectorize|jump-tables|defer-pop|conserve-stack|stack-reuse=.*|rename-registers|web|"
     "tracer|ivopts|peephole2?|strength-reduce|expensive-optimizations|unswitch-loops|caller-saves|"
     "prefetch-loop-arrays|shrink-wrap.*|crossjumping|thread-jumps|unit-at-a-time|fixed-[a-z0-9]+|"
     "guess-branch-probability|aggressive-loop-optimizations|delete-null-pointer-checks|"
     "strict-(volatile-bitfields|flex-arrays.*)|wrapv-pointer|allow-store-data-races|"
     "(reg|pcc)-struct-return)|"
     "m" NO "(tune=.*|(omit-leaf-frame-pointer|red-zone|save-restore|call-prologues|outline.*)|"
     "(preferred|incoming)-stack-boundary=.*|stackrealign|regparm=.*|prefer-vector-width=.*|"
     "vzeroupper|accumulate-outgoing-args|fp-ret-in-387|skip-rax-setup|div|fdiv|fix-.*|"
     "sched-prolog|apcs-frame|slow-flash-data|pure-code|execute-only|hwmult=.*)",
     HARMLESS, CHOICE_NONE},
    // Harmless: they watch or harden the run. What they would catch is still an error.
    {"pg?|-?coverage|f" NO "(stack-(protector.*|clash-protection|check.*)|cf-protection.*|"
     "sanitize-.*|profile-.*|test-coverage|coverage-mapping|instrument-functions.*|"
     "trivial-auto-var-init=.*|zero-call-used-regs=.*|patchable-function-entry=.*|exceptions|"
     "(asynchronous-)?unwind-tables)|fno-sanitize=.*|"
     "m" NO "(branch-protection=.*|(indirect-branch|function-return|harden-sls|retpoline).*|"
     "stack-protector-guard.*|fentry|record-mcount|speculative-load-hardening)",
     HARMLESS, CHOICE_NONE},
    // Harmless: they ask for what is modelled anyway, or bear on what is unsupported anyway.
    {"f(no-(finite-math-only|unsafe-math-optimizations|associative-math|reciprocal-math|"
     "single-precision-constant|openmp|unsigned-bitfields|merge-all-constants|finite-loops|rtti|"
     "threadsafe-statics)|signed-(zeros|bitfields)|honor-(nans|infinities)|fp-model=(precise|"
     "strict)|"
     "(input|exec)-charset=(?i)utf-?8)|f" NO
     "(math-errno|trapping-math|rounding-math|signaling-nans|"
     "float-store|excess-precision=(standard|fast)|cx-.*|(lax-vector|extended-identifiers).*)|"
     "mieee(-fp)?|mfp16-format=.*",
     HARMLESS, CHOICE_NONE},
};

// A flag with a value, which is the next word, or is joined on: after `=`, if the name is long.
typedef struct {
  const char *names; // the first is clang's
  Effect effect;
  FlagChoice choice;
  enum { TEXT, FOLDER, HEADER, PRECOMPILED, LATE_FLAG, LANGUAGE, STANDARD } value;
} Valued;

static const Valued valued[] = {
    {"-D --define-macro", SOURCE, CHOICE_NONE, TEXT},
    {"-U --undefine-macro", SOURCE, CHOICE_NONE, TEXT},
    {"-I --include-directory", SOURCE, CHOICE_NONE, FOLDER},
    {"-iquote", SOURCE, CHOICE_NONE, FOLDER},
    {"-isystem", SOURCE, CHOICE_NONE, FOLDER},
    {"-idirafter --include-directory-after", SOURCE, CHOICE_NONE, FOLDER},
    {"-include-pch", SOURCE, CHOICE_NONE, PRECOMPILED},
    {"-include --include", SOURCE, CHOICE_NONE, HEADER},
    {"-imacros --imacros", SOURCE, CHOICE_NONE, HEADER},
    {"--std", SOURCE, CHOICE_STANDARD, STANDARD},
    {"--target -target", CHOSEN, CHOICE_TARGET, TEXT},
    {"--sysroot -isysroot", CHOSEN, CHOICE_SYSROOT, FOLDER},
    {"-Xclang -Xpreprocessor", SOURCE, CHOICE_NONE, LATE_FLAG},
    {"-x --language", HARMLESS, CHOICE_NONE, LANGUAGE},
    // Harmless: outputs, the linker, the assembler and the optimiser's limits.
    {"-o --output -MF -MT -MQ -MJ --serialize-diagnostics -dumpdir -dumpbase-ext -dumpbase "
     "-aux-info -L -l -T -z -G -Xlinker -Xassembler --param",
     HARMLESS, CHOICE_NONE, TEXT},
    {"-mllvm -iprefix -iwithprefixbefore -iwithprefix -B --specs -specs --config", UNMODELLED,
     CHOICE_NONE, TEXT},
};

static const Row *row_of(const char *word) {
  static GRegex *compiled[G_N_ELEMENTS(rows)];
  for (size_t i = 0; word[0] == '-' && i < G_N_ELEMENTS(rows); i++) {
    if (!compiled[i]) {
      g_autofree char *whole = g_strdup_printf("^-(?:%s)$", rows[i].pattern);
      compiled[i] = g_regex_new(whole, G_REGEX_RAW | G_REGEX_NO_AUTO_CAPTURE, 0, NULL);
    }
    if (g_regex_match(compiled[i], word, 0, NULL))
      return &rows[i];
  }
  return NULL;
}

// `joined` gets the value, or NULL if that is the next word.
static const Valued *valued_of(const char *word, const char **joined) {
  for (size_t i = 0; i < G_N_ELEMENTS(valued); i++)
    for (const char *name = valued[i].names; *name; name += strspn(name, " ")) {
      size_t length = strcspn(name, " ");
      bool is_long = name[1] == '-';
      if (strncmp(word, name, length) == 0 && (!is_long || strchr("=", word[length]))) {
        *joined = word[length] ? word + length + is_long : NULL;
        return &valued[i];
      }
      name += length;
    }
  return NULL;
}

unsigned flag_length(const char *word) {
  const char *joined = NULL;
  return valued_of(word, &joined) ? 1 + !joined : row_of(word) != NULL;
}

Flags *flags_new(Arena *arena) {
  Flags *flags = ARENA_NEW(arena, Flags);
  *flags = (Flags){arena, arena_list(arena), arena_list(arena), {0}, arena_list(arena)};
  for (unsigned i = 0; i < CHOICE_COUNT; i++)
    flags->chosen[i] = "";
  return flags;
}

typedef struct {
  Flags *flags;
  const char *directory;
  GPtrArray *late; // what goes straight to the preprocessor, which gets it after all the rest
} Reading;

static void take_plain(Flags *flags, const char *word, Effect effect, FlagChoice choice) {
  if (effect == SOURCE || effect == MACHINE)
    list_add(effect == SOURCE ? flags->source : flags->machine, word);
  if (effect == UNMODELLED)
    list_add(flags->unmodelled, word);
  flags->chosen[choice] = choice == CHOICE_SANITIZERS
                              ? arena_printf(flags->arena, "%s%s,", flags->chosen[choice], word)
                              : word;
}

static const char *resolve(const Reading *reading, const Valued *flag, const char *path) {
  Arena *arena = reading->flags->arena;
  if (g_str_has_prefix(path, "$SYSROOT"))
    return arena_printf(arena, "=%s", path + strlen("$SYSROOT"));
  if (!reading->directory || path[0] == '=' || !path[0])
    return path;
  const char *whole = input_path_from(arena, reading->directory, path);
  // A header that is not where the compiler runs is looked for as by #include.
  return flag->value == FOLDER || g_file_test(whole, G_FILE_TEST_EXISTS) ? whole : path;
}

static void take_valued(const Reading *reading, const Valued *flag, const char *word,
                        const char *value) {
  Flags *flags = reading->flags;
  Arena *arena = flags->arena;
  const char *name = arena_printf(arena, "%.*s", (int)strcspn(flag->names, " "), flag->names);
  if (flag->value == FOLDER || flag->value == HEADER)
    value = resolve(reading, flag, value);
  if (flag->value == LATE_FLAG) {
    list_add(reading->late, value);
  } else if (flag->value == STANDARD) {
    take_plain(flags, arena_printf(arena, "-std=%s", value), SOURCE, CHOICE_STANDARD);
  } else if (flag->value == PRECOMPILED) {
    // Build systems name the header as well, and only then is it known what was compiled.
    if (!g_ptr_array_find_with_equal_func(reading->late, "-include", g_str_equal, NULL))
      list_add(flags->unmodelled, name);
  } else if (flag->effect == UNMODELLED ||
             (flag->value == LANGUAGE &&
              !g_strv_contains((const char *[]){"c", "c-header", "none", NULL}, value))) {
    list_add(flags->unmodelled,
             g_str_has_suffix(word, value) ? word : arena_printf(arena, "%s %s", word, value));
  } else if (flag->effect == SOURCE && strlen(name) == strlen("-D") && value[0]) {
    list_add(flags->source, arena_printf(arena, "%s%s", name, value));
  } else if (flag->effect == SOURCE) {
    list_add(flags->source, name);
    list_add(flags->source, value);
  } else {
    flags->chosen[flag->choice] = value;
  }
}

static void read_words(const Reading *reading, const GPtrArray *words) {
  Flags *flags = reading->flags;
  for (unsigned i = 0; i < words->len; i++) {
    const char *word = words->pdata[i], *value = NULL;
    const Valued *flag = valued_of(word, &value);
    bool is_usual = flag && flag->effect == SOURCE && !g_str_equal(word, "-I-");
    const Row *row = is_usual ? NULL : row_of(word);
    if (g_str_has_prefix(word, "-Wp,")) {
      char **parts = arena_own(flags->arena, g_strsplit(word, ",", -1), (GDestroyNotify)g_strfreev);
      while (*++parts)
        list_add(reading->late, *parts);
    } else if (row) {
      take_plain(flags, word, row->effect, row->choice);
    } else if (flag && (value || i + 1 < words->len)) {
      take_valued(reading, flag, word, value ? value : words->pdata[++i]);
    } else if ((word[0] == '-' && !g_str_equal(word, "--")) || strpbrk(word, "$`")) {
      // Any other word is an input, unless it is one that a shell would have expanded.
      list_add(flags->unmodelled, word);
    }
  }
}

const char *flags_find_header(const Flags *flags, const char *name) {
  for (const char **kind = (const char *[]){"-iquote", "-I", "-isystem", NULL}; *kind; kind++)
    for (unsigned i = 0; i < flags->source->len; i++) {
      const char *word = flags->source->pdata[i];
      if (!g_str_has_prefix(word, *kind))
        continue;
      const char *folder = word[strlen(*kind)] ? word + strlen(*kind) : flags->source->pdata[++i];
      const char *path = arena_printf(flags->arena, "%s/%s", folder, name);
      if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return path;
    }
  return NULL;
}

// Clang would first look in our own current folder.
static void find_forced_headers(const Flags *flags) {
  void **words = flags->source->pdata;
  for (unsigned i = 1; i < flags->source->len; i++)
    if ((g_str_equal(words[i - 1], "-include") || g_str_equal(words[i - 1], "-imacros")) &&
        !g_path_is_absolute(words[i]) && flags_find_header(flags, words[i]))
      words[i] = (void *)flags_find_header(flags, words[i]);
}

void flags_read(Flags *flags, const GPtrArray *words, const char *directory) {
  Reading reading = {flags, directory, arena_list(flags->arena)};
  read_words(&reading, words);
  read_words(&reading, reading.late);
  if (directory)
    find_forced_headers(flags);
}
