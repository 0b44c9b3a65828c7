#include "cli/commands.h"
#include "export/export.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static char *format_text, *mode_text, *arrays_text, *directory;
static gboolean fool;

typedef struct {
  Arena *arena;
  QueryFormat format;
  GHashTable *names; // in lower case, as some file systems see them
  unsigned count;
  bool has_failed;
} Output;

static void write_problem(const char *name, const char *text, void *data) {
  Output *output = data;
  bool is_smtlib = output->format == FORMAT_SMTLIB;
  if (!directory) {
    if (output->count++)
      fputs(is_smtlib ? "\n(reset)\n" : "\n", stdout);
    fputs(text, stdout);
    return;
  }
  const char *unique = name;
  for (unsigned copy = 2; !g_hash_table_add(
           output->names, arena_own(output->arena, g_ascii_strdown(unique, -1), g_free));
       copy++)
    unique = arena_printf(output->arena, "%s-%u", name, copy);
  g_autofree char *file = g_strconcat(unique, is_smtlib ? ".smt2" : ".p", NULL);
  g_autofree char *path = g_build_filename(directory, file, NULL);
  output->count++;
  if (command_write_file(path, is_smtlib ? OUTPUT_SMTLIB : OUTPUT_TPTP, text))
    puts(path);
  else
    output->has_failed = true;
}

// The position of `text` among `choices`; `fallback` if it is NULL, and -1 if it is none of them.
static int choose(const char *text, const char *const *choices, int fallback) {
  for (int i = 0; text && choices[i]; i++)
    if (strcmp(text, choices[i]) == 0)
      return i;
  return text ? -1 : fallback;
}

// Returns what is wrong with them, or NULL.
static const char *read_options(const Invocation *invocation, Exporter *exporter) {
  int mode = choose(mode_text,
                    (const char *[]){"goals", "verification", "termination", "invariants", NULL},
                    MODE_GOALS);
  int format = choose(format_text, (const char *[]){"smtlib", "tptp", NULL},
                      mode == MODE_INVARIANTS ? FORMAT_TPTP : FORMAT_SMTLIB);
  int arrays =
      choose(arrays_text, (const char *[]){"theory", "functions", NULL}, format == FORMAT_TPTP);
  if (format < 0)
    return "--format takes smtlib or tptp";
  if (mode < 0)
    return "--mode takes goals, verification, termination or invariants";
  if (arrays < 0)
    return "--arrays takes theory or functions";
  if (mode == MODE_INVARIANTS && format != FORMAT_TPTP)
    return "--mode invariants needs --format tptp, where symbols can be marked for elimination";
  if (mode != MODE_GOALS && invocation->front.language != LANGUAGE_GCL)
    return "this mode describes the loop of a .gcl file; use --mode goals for other languages";
  if (!directory && format == FORMAT_TPTP &&
      (mode == MODE_GOALS || g_strv_length(invocation->front.paths) > 1))
    return "a TPTP file holds one problem: name a folder for them with -o DIR";
  exporter->mode = mode;
  const Syntax *syntax = format == FORMAT_TPTP ? &tptp_syntax : &smtlib_syntax;
  exporter->style = (QueryStyle){format, syntax, arrays == 1, fool};
  return NULL;
}

static bool is_wanted(const Settings *settings, const char *name) {
  return !settings->functions || g_strv_contains((const char *const *)settings->functions, name);
}

static bool report_unsupported(const char *name, Unsupported unsupported) {
  Position position = range_start(unsupported.range);
  if (unsupported.what)
    fprintf(stderr, "%s:%u:%u: unsupported: %s, so %s is not exported\n",
            unsupported.range.file ? unsupported.range.file->path : "proviso", position.line,
            position.column, unsupported.what, name);
  return unsupported.what != NULL;
}

static Status run(Invocation *invocation) {
  Output output = {.arena = invocation->arena, .names = arena_string_map(invocation->arena)};
  Exporter exporter = {.emit = write_problem, .data = &output};
  const char *mistake = read_options(invocation, &exporter);
  if (mistake)
    return command_fail(invocation, "usage", "%s", mistake);
  output.format = exporter.style.format;
  const Program *program = command_load(invocation);
  if (!program)
    return STATUS_BAD_INPUT;
  if (directory && g_mkdir_with_parents(directory, 0777) != 0)
    return command_fail(invocation, "usage", "cannot create %s: %s", directory, g_strerror(errno));
  command_print_warnings(invocation);
  const Settings *settings = &invocation->settings;
  bool is_partial = false;
  FOR_EACH(const Function, function, program->functions) {
    if (function_is_reported(function) && is_wanted(settings, function->name))
      is_partial |= report_unsupported(function->name,
                                       export_function(&exporter, program, function, settings));
  }
  FOR_EACH(const Lemma, lemma, program->lemmas) {
    if (!lemma->is_axiom && !lemma->is_library && !settings->assume_lemmas &&
        is_wanted(settings, lemma->name))
      is_partial |=
          report_unsupported(lemma->name, export_lemma(&exporter, program, lemma, settings));
  }
  if (output.count == 0 && !is_partial)
    fputs("there is no goal to export\n", stderr);
  if (output.has_failed)
    return STATUS_BAD_INPUT;
  return is_partial ? STATUS_NOT_PROVED : STATUS_PROVED;
}

const Command export_command = {
    .name = "export",
    .arguments = "FILE...",
    .summary = "Write problems for other provers, in SMT-LIB or TPTP.",
    .examples = "  proviso export sort.c --format smtlib --mode goals -o goals\n"
                "  proviso export copy.gcl --format tptp --mode verification > copy.p\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER | OPTIONS_PROOF,
    .options =
        (const GOptionEntry[]){
            {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_text, "smtlib (the default) or tptp",
             "FORMAT"},
            {"mode", 0, 0, G_OPTION_ARG_FILENAME, &mode_text,
             "goals (the default) or, for a .gcl loop, verification, termination or invariants",
             "MODE"},
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &directory,
             "Write one file for each problem here", "DIR"},
            {"arrays", 0, 0, G_OPTION_ARG_FILENAME, &arrays_text,
             "theory (the default in SMT-LIB) or functions (in TPTP)", "KIND"},
            {"fool", 0, 0, G_OPTION_ARG_NONE, &fool, "Let TPTP use Boolean terms and $ite", NULL},
            G_OPTION_ENTRY_NULL},
    .run = run,
};
