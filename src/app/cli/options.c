#include "cli/options.h"

#include "cli/config.h"
#include "front/c/build/flags.h"
#include "front/common/language.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TIMEOUT 5.0
#define MOST_JOBS 1024

// The shared options as they were written.
typedef struct {
  char *language, *database, *cache_directory, *html, *sarif, *tests, *timeout, *time_limit,
      *baseline, *spec;
  char **functions, **excluded, **ignored_flags, **checks, **skipped_checks;
  gboolean no_safety, no_cache, total, infer, assume_lemmas, second_opinion, json, update_baseline,
      no_config, automatic;
  int jobs;
} Written;

static const char compiler_flags_help[] =
    "Compiler options, as in GCC and clang:\n"
    "  -I DIR, -isystem DIR, -iquote DIR, -D NAME[=VALUE], -U NAME, -include FILE,\n"
    "  -std=STANDARD, --target=TRIPLE, --sysroot=DIR, -O..., -f..., -m..., -W...\n\n";

static void add_shared_options(GArray *entries, unsigned groups, Written *written) {
  const GOptionArg text = G_OPTION_ARG_FILENAME, texts = G_OPTION_ARG_FILENAME_ARRAY,
                   flag = G_OPTION_ARG_NONE;
  const struct {
    unsigned group;
    GOptionEntry entry;
  } table[] = {
      {OPTIONS_INPUT,
       {"function", 0, 0, texts, &written->functions, "Only F, which may be a glob (repeatable)",
        "F"}},
      {OPTIONS_INPUT,
       {"exclude", 0, 0, texts, &written->excluded, "All but F, which may be a glob (repeatable)",
        "F"}},
      {OPTIONS_INPUT,
       {"lang", 0, 0, text, &written->language, "Read the files as c, imp, gcl or pvl", "LANG"}},
      {OPTIONS_INPUT,
       {"project", 'p', 0, text, &written->database, "Use DIR/compile_commands.json", "DIR"}},
      {OPTIONS_INPUT,
       {"spec", 0, 0, text, &written->spec, "Take more annotations from FILE", "FILE"}},
      {OPTIONS_INPUT,
       {"ignore-flag", 0, 0, texts, &written->ignored_flags,
        "Assume that this compiler flag changes nothing", "GLOB"}},
      {OPTIONS_INPUT,
       {"no-safety", 0, 0, flag, &written->no_safety, "Assume that no run-time error happens",
        NULL}},
      {OPTIONS_INPUT,
       {"check", 0, 0, texts, &written->checks, "Also forbid unsigned-overflow,downcast,leak",
        "LIST"}},
      {OPTIONS_INPUT,
       {"no-check", 0, 0, texts, &written->skipped_checks,
        "Leave out any of pointer-arithmetic, dangling, subobject, aliasing, null-empty, "
        "initialized and allocation",
        "LIST"}},
      {OPTIONS_PROOF,
       {"total", 0, 0, flag, &written->total, "Require that every function terminates", NULL}},
      {OPTIONS_PROOF,
       {"infer", 0, 0, flag, &written->infer, "Infer missing invariants and variants", NULL}},
      {OPTIONS_AUTO,
       {"auto", 0, 0, flag, &written->automatic,
        "Also infer contracts, trusting callers to keep C's conventions", NULL}},
      {OPTIONS_PROOF,
       {"assume-lemmas", 0, 0, flag, &written->assume_lemmas, "Take lemmas as given", NULL}},
      {OPTIONS_PROOF,
       {"second-opinion", 0, 0, flag, &written->second_opinion, "Have cvc5 check each proved goal",
        NULL}},
      {OPTIONS_SOLVER,
       {"timeout", 0, 0, text, &written->timeout, "Solver budget per goal (default 5)", "SECONDS"}},
      {OPTIONS_LIMIT,
       {"time-limit", 0, 0, text, &written->time_limit,
        "End the run by then, and report what is done", "SECONDS"}},
      {OPTIONS_SOLVER,
       {"jobs", 'j', 0, G_OPTION_ARG_INT, &written->jobs, "Workers (default: one per core)", "N"}},
      {OPTIONS_SOLVER,
       {"no-cache", 0, 0, flag, &written->no_cache, "Neither read nor write the cache", NULL}},
      {OPTIONS_SOLVER,
       {"cache-dir", 0, 0, text, &written->cache_directory, "Keep the cache in DIR", "DIR"}},
      {OPTIONS_JSON, {"json", 0, 0, flag, &written->json, "Print one JSON document", NULL}},
      {OPTIONS_HTML, {"html", 0, 0, text, &written->html, "Write a self-contained page", "FILE"}},
      {OPTIONS_SARIF, {"sarif", 0, 0, text, &written->sarif, "Write SARIF 2.1.0", "FILE"}},
      {OPTIONS_TESTS, {"tests", 0, 0, text, &written->tests, "Write C test drivers", "DIR"}},
      {OPTIONS_BASELINE,
       {"baseline", 0, 0, text, &written->baseline, "Let the findings recorded in FILE pass",
        "FILE"}},
      {OPTIONS_UPDATE,
       {"update-baseline", 0, 0, flag, &written->update_baseline,
        "Record this run's findings there", NULL}},
      {~0U, {"no-config", 0, 0, flag, &written->no_config, "Do not read proviso.ini", NULL}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
    if (table[i].group & groups)
      g_array_append_val(entries, table[i].entry);
}

// The number of words of the compiler flag that starts with `word`; 0 if it is none.
static unsigned compiler_flag_length(const char *word) {
  bool is_ours = word[0] != '-' || g_str_equal(word, "-p") || word[1] == 'o' || word[1] == 'j' ||
                 (word[1] == '-' && !g_str_has_prefix(word, "--target") &&
                  !g_str_has_prefix(word, "--sysroot"));
  return is_ours ? 0 : MAX(flag_length(word), word[1] == 'f' || word[1] == 'm');
}

// GLib cannot parse a compiler's spellings, so they are moved to `flags` first. Returns the flag
// that lacks a value, or NULL.
static const char *split_compiler_flags(char **arguments, GPtrArray *flags, GPtrArray *rest) {
  bool only_files = false;
  for (; *arguments; arguments++) {
    only_files |= strcmp(*arguments, "--") == 0;
    unsigned length = only_files ? 0 : compiler_flag_length(*arguments);
    list_add(length ? flags : rest, *arguments);
    if (length > 1 && !arguments[1])
      return *arguments;
    if (length > 1)
      list_add(flags, *++arguments);
  }
  return NULL;
}

// Rewrites -j4 and -pbuild as GLib wants them.
static void separate_short_values(Arena *arena, GPtrArray *words) {
  for (unsigned i = 1; i < words->len && strcmp(words->pdata[i], "--") != 0; i++) {
    const char *word = words->pdata[i];
    if (g_str_has_prefix(word, "-j") && g_ascii_isdigit(word[2]))
      words->pdata[i] = arena_printf(arena, "--jobs=%s", word + 2);
    else if (g_str_has_prefix(word, "-p") && word[2])
      words->pdata[i] = arena_printf(arena, "--project=%s", word + 2 + (word[2] == '='));
  }
}

static const char *choose_language(Invocation *invocation, const char *name) {
  FrontOptions *front = &invocation->front;
  if (name)
    return language_named(name, &front->language)
               ? NULL
               : arena_printf(invocation->arena, "--lang takes c, imp, gcl or pvl, not '%s'", name);
  const char *first = NULL;
  for (char **path = front->paths; *path; path++) {
    Language language = LANGUAGE_C;
    if (strcmp(*path, "-") == 0)
      continue;
    if (!language_of_path(*path, &language))
      return arena_printf(invocation->arena,
                          g_file_test(*path, G_FILE_TEST_IS_DIR)
                              ? "'%s' is a directory: name its files, or give it to -p"
                              : "cannot tell the language of '%s' from its name: give --lang",
                          *path);
    if (first && language != front->language)
      return arena_printf(invocation->arena, "'%s' and '%s' are in different languages", first,
                          *path);
    first = *path;
    front->language = language;
  }
  return NULL;
}

static char **split_lists(char **lists) {
  g_autofree char *joined = lists ? g_strjoinv(",", lists) : g_strdup("");
  return g_strsplit(joined, ",", -1);
}

static const char *skip_checks(Invocation *invocation, char **lists) {
  g_auto(GStrv) names = split_lists(lists);
  for (char **name = names; *name; name++) {
    Check check = CHECK_NONE;
    while (check < CHECK_COUNT && g_strcmp0(check_name(check), *name) != 0)
      check++;
    if (check == CHECK_COUNT)
      return arena_printf(invocation->arena,
                          "--no-check takes pointer-arithmetic, dangling, subobject, aliasing, "
                          "null-empty, initialized and allocation, not '%s'",
                          *name);
    invocation->front.skips[check] = true;
  }
  return NULL;
}

static const char *choose_checks(Invocation *invocation, char **lists) {
  g_auto(GStrv) names = split_lists(lists);
  for (char **name = names; *name; name++)
    if (strcmp(*name, "unsigned-overflow") == 0)
      invocation->front.check_unsigned_overflow = true;
    else if (strcmp(*name, "downcast") == 0)
      invocation->front.check_downcast = true;
    else if (strcmp(*name, "leak") == 0)
      invocation->front.check_leak = true;
    else
      return arena_printf(invocation->arena,
                          "--check takes unsigned-overflow, downcast and leak, not '%s'", *name);
  return NULL;
}

static const char *find_share_directory(Arena *arena) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname(program ? program : ".");
  // The build tree has a link to the sources' share/, under the name that it is installed as.
  g_autofree char *built = g_build_filename(directory, "share", "proviso", NULL);
  const char *relative = g_file_test(built, G_FILE_TEST_IS_DIR) ? built : PROVISO_SHARE_FROM_BIN;
  return arena_own(arena, g_canonicalize_filename(relative, directory), g_free);
}

// `--html a.c b.c` is a forgotten value. It is refused before the run, not after it.
static const char *report_obstacle(const Invocation *invocation, const char *path,
                                   OutputKind kind) {
  if (!path)
    return NULL;
  Language language;
  g_autofree char *target = realpath(path, NULL);
  if (language_of_path(path, &language) || (target && language_of_path(target, &language)) ||
      g_strv_contains((const char *const *)invocation->front.paths, path))
    return arena_printf(invocation->arena, "a report would overwrite the input '%s'", path);
  const char *obstacle = output_obstacle(invocation->arena, path, kind);
  return obstacle
             ? arena_printf(invocation->arena, "a report cannot replace '%s': %s", path, obstacle)
             : NULL;
}

static const char *choose_reports(Invocation *invocation, const Written *written) {
  const char *problem = report_obstacle(invocation, written->html, OUTPUT_PAGE);
  if (!problem)
    problem = report_obstacle(invocation, written->sarif, OUTPUT_SARIF);
  if (!problem && written->html && g_strcmp0(written->html, written->sarif) == 0)
    problem = "--html and --sarif name the same file";
  if (problem)
    return problem;
  invocation->html_path = written->html;
  invocation->sarif_path = written->sarif;
  return NULL;
}

static const char *read_seconds(Arena *arena, const char *name, const char *text, double *seconds) {
  if (!text)
    return NULL;
  char *end = NULL;
  *seconds = g_ascii_strtod(text, &end);
  return *end || !isfinite(*seconds) || *seconds <= 0
             ? arena_printf(arena, "--%s takes a positive number of seconds, not '%s'", name, text)
             : NULL;
}

static const char *apply(Invocation *invocation, const Written *written) {
  Arena *arena = invocation->arena;
  Settings *settings = &invocation->settings;
  FrontOptions *front = &invocation->front;
  if (written->jobs < 1 || written->jobs > MOST_JOBS)
    return arena_printf(arena, "-j takes a number from 1 to %d", MOST_JOBS);
  settings->jobs = (unsigned)written->jobs;
  settings->timeout = DEFAULT_TIMEOUT;
  const char *problem = read_seconds(arena, "timeout", written->timeout, &settings->timeout);
  if (!problem)
    problem = read_seconds(arena, "time-limit", written->time_limit, &invocation->time_limit);
  if (problem)
    return problem;
  invocation->selection = (Selection){written->functions, written->excluded};
  settings->total = written->total;
  settings->assume_lemmas = written->assume_lemmas;
  settings->second_opinion = written->second_opinion;
  settings->tests_directory = written->tests;
  if (!written->no_cache)
    settings->cache_directory = written->cache_directory
                                    ? written->cache_directory
                                    : arena_printf(arena, "%s/proviso", g_get_user_cache_dir());
  front->cache_directory = settings->cache_directory;
  front->database_directory = written->database;
  front->share_directory = find_share_directory(arena);
  front->ignored_flags = written->ignored_flags;
  front->no_safety = written->no_safety;
  front->spec_path = written->spec;

  invocation->baseline_path = written->baseline;
  invocation->updates_baseline = written->update_baseline;
  if (written->update_baseline && !written->baseline)
    return "--update-baseline needs --baseline FILE";

  problem = choose_reports(invocation, written);
  if (!problem)
    problem = choose_checks(invocation, written->checks);
  if (!problem)
    problem = skip_checks(invocation, written->skipped_checks);
  if (!problem && (invocation->command->shared & OPTIONS_INPUT))
    problem = choose_language(invocation, written->language);
  settings->automatic = front->has_conventions = written->automatic;
  settings->infer = written->infer || written->automatic || front->language == LANGUAGE_GCL;
  return problem;
}

static void hand_over(Arena *arena, const Written *written) {
  char *texts[] = {written->language, written->database,   written->cache_directory,
                   written->html,     written->sarif,      written->tests,
                   written->timeout,  written->time_limit, written->baseline,
                   written->spec};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    arena_own(arena, texts[i], g_free);
  char **lists[] = {written->functions, written->excluded, written->ignored_flags, written->checks,
                    written->skipped_checks};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    arena_own(arena, lists[i], (GDestroyNotify)g_strfreev);
}

static bool is_given(const GPtrArray *words, const char *name, char letter) {
  g_autofree char *whole = g_strconcat("--", name, NULL);
  for (char **word = (char **)words->pdata; *word && !g_str_equal(*word, "--"); word++)
    if ((g_str_has_prefix(*word, whole) && strchr("=", (*word)[strlen(whole)])) ||
        (letter && strcmp(*word, (char[]){'-', letter, '\0'}) == 0))
      return true;
  return false;
}

static bool is_overridden(const GPtrArray *words, const GOptionEntry *entry) {
  return is_given(words, entry->long_name, entry->short_name) ||
         (g_str_equal(entry->long_name, "exclude") && is_given(words, "function", 0)) ||
         (g_str_equal(entry->long_name, "no-cache") && is_given(words, "cache-dir", 0));
}

// Puts the options of proviso.ini before `words`, if the command has them and `words` does not.
static void add_config(Invocation *invocation, const GOptionEntry *entries, GPtrArray *words) {
  Config config =
      config_read(invocation->arena, invocation->command->name, invocation->diagnostics);
  if (!config.path || invocation->diagnostics->error_count)
    return;
  diagnostics_add(invocation->diagnostics, SEVERITY_NOTE, "config", (Range){0},
                  "options were read from %s", config.path);
  g_autoptr(GPtrArray) given = g_ptr_array_copy(words, NULL, NULL);
  int place = 1;
  FOR_EACH(const char, option, config.options) {
    g_autofree char *name = g_strndup(option + 2, strcspn(option + 2, "="));
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
      if (g_str_equal(entry->long_name, name) && !is_overridden(given, entry))
        g_ptr_array_insert(words, place++, (void *)option);
  }
  invocation->front.project_flags = config.compiler_flags;
  invocation->front.project_directory = config.folder;
}

const char *options_parse(Invocation *invocation, char **arguments) {
  Arena *arena = invocation->arena;
  const Command *command = invocation->command;
  bool reads_programs = command->shared & OPTIONS_INPUT;
  // Known before parsing, so that a mistake in another option is reported as JSON too.
  invocation->json = g_strv_contains((const char *const *)arguments, "--json");

  GPtrArray *flags = arena_list(arena), *words = arena_list(arena);
  list_add(words, command->name);
  const char *bare = split_compiler_flags(arguments, flags, words);
  if (bare)
    return arena_printf(arena, "%s needs a value", bare);
  if (flags->len && !reads_programs)
    return arena_printf(arena, "Unknown option %s", (char *)flags->pdata[0]);
  separate_short_values(arena, words);
  list_add(flags, NULL);
  list_add(words, NULL);
  invocation->front.compiler_flags = (char **)flags->pdata;

  Written written = {.jobs = (int)MIN(g_get_num_processors(), MOST_JOBS)};
  char **paths = NULL;
  g_set_prgname(arena_printf(arena, "proviso %s", command->name));
  g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
  g_option_context_set_summary(context, command->summary);
  g_option_context_set_description(context, arena_printf(arena, "%sExamples:\n%s",
                                                         reads_programs ? compiler_flags_help : "",
                                                         command->examples));
  g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
  add_shared_options(entries, command->shared, &written);
  for (const GOptionEntry *entry = command->options; entry && entry->long_name; entry++)
    g_array_append_vals(entries, entry, 1);
  g_option_context_add_main_entries(context, (const GOptionEntry *)entries->data, NULL);
  if (!is_given(words, "no-config", 0) && !is_given(words, "help", 'h'))
    add_config(invocation, (const GOptionEntry *)entries->data, words);
  g_option_context_add_main_entries(
      context,
      (GOptionEntry[]){{G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, NULL},
                       {0}},
      NULL);

  g_autoptr(GError) error = NULL;
  int count = (int)words->len - 1;
  char **vector = (char **)words->pdata;
  if (!g_option_context_parse(context, &count, &vector, &error))
    return arena_strdup(arena, error->message);
  hand_over(arena, &written);
  invocation->front.paths =
      paths ? arena_own(arena, paths, (GDestroyNotify)g_strfreev) : ARENA_ARRAY(arena, char *, 1);
  return apply(invocation, &written);
}
