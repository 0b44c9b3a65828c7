// What a command is given, and the helpers that all commands share.
//
// A command is one `const Command NAME_command` in src/cli/command_NAME.c, listed in commands.c.
// Its `run` is called in a supervised child process, with the options parsed.
#pragma once

#include "base/output.h"
#include "base/settings.h"
#include "project/project.h"
#include "report/baseline.h"
#include "report/text.h"

#include <jansson.h>

typedef enum {
  STATUS_PROVED = 0, // or, for a command that proves nothing, done
  STATUS_NOT_PROVED = 1,
  STATUS_BAD_INPUT = 2,
  STATUS_INTERNAL = 3,
} Status;

// The groups of shared options that a command may take.
enum {
  // FILE..., --lang, -I -D -U -include -std= --target= -p, --function, --no-safety, --check
  OPTIONS_INPUT = 1 << 0,
  OPTIONS_SOLVER = 1 << 1,   // --timeout, -j, --no-cache, --cache-dir
  OPTIONS_PROOF = 1 << 2,    // --total, --infer, --assume-lemmas, --second-opinion
  OPTIONS_JSON = 1 << 3,     // --json
  OPTIONS_HTML = 1 << 4,     // --html FILE
  OPTIONS_TESTS = 1 << 5,    // --tests DIR
  OPTIONS_SARIF = 1 << 6,    // --sarif FILE
  OPTIONS_BASELINE = 1 << 7, // --baseline FILE
  OPTIONS_UPDATE = 1 << 8,   // --update-baseline
  OPTIONS_LIMIT = 1 << 9,    // --time-limit S
  OPTIONS_AUTO = 1 << 10,    // --auto
};

typedef struct Command Command;

typedef struct {
  Arena *arena;
  const Command *command;
  FrontOptions front; // `front.paths` holds the positional arguments
  Settings settings;  // command_load sets its `functions`
  Selection selection;
  Diagnostics *diagnostics;
  Sources *sources; // command_load adds the program's files
  bool json, updates_baseline;
  double time_limit;                                  // 0 for none
  bool *is_loading;                                   // the project; shared with the supervisor
  const char *html_path, *sarif_path, *baseline_path; // may be NULL
  Baseline *baseline;                                 // command_read_baseline sets it
} Invocation;

struct Command {
  const char *name;
  const char *arguments; // for the usage line: "FILE..."
  const char *summary;   // one sentence
  const char *examples;  // lines that each start with two spaces and end with a line break
  unsigned shared;       // OPTIONS_...
  // Its own options, ending with G_OPTION_ENTRY_NULL; may be NULL. They may point at file-level
  // statics. Take text as G_OPTION_ARG_FILENAME, which does not depend on the locale.
  const GOptionEntry *options;
  Status (*run)(Invocation *invocation);
};

// Sizes the pool, loads the inputs and checks that each --function exists. On bad input it prints
// the diagnostics, as JSON under --json, and returns NULL: the command then returns
// STATUS_BAD_INPUT.
Program *command_load(Invocation *invocation);
// The same, for a command that proves every way in which the files are built. It starts the run's
// limit, which the command must then heed: see base/limit.h.
const Project *command_load_project(Invocation *invocation);
// Reads the one that --baseline names, if any. False after printing an error.
bool command_read_baseline(Invocation *invocation);
// The function that --function names, or else the only reported one. Otherwise as command_load.
const Function *command_single_function(Invocation *invocation, const Program *program);
// Prints an error that has no place, as JSON under --json. Returns STATUS_BAD_INPUT.
Status command_fail(Invocation *invocation, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// Prints `invocation->diagnostics` as a rejected run. Returns STATUS_BAD_INPUT.
Status command_reject(Invocation *invocation);
// Prints `invocation->diagnostics` to standard error, for a command whose output has no room.
void command_print_warnings(const Invocation *invocation);
// Puts `invocation->diagnostics` before the document's own "diagnostics".
void command_add_diagnostics(const Invocation *invocation, json_t *document);
void command_print_json(const json_t *document);
// Writes a whole file, or says on standard error why it could not.
bool command_write_file(const char *path, OutputKind kind, const char *text);
// Prints the document of docs/json.md as text or JSON, and writes the reports that were asked for.
// It gets its fingerprints, and is held against the baseline. `times` may be NULL.
Status command_publish(Invocation *invocation, json_t *report, const Times *times);
// The status that a document's "verdict" calls for.
Status command_status(const json_t *document);
