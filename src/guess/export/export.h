// Problems for other provers: the goals of any program, and the trace of a guarded-command loop.
#pragma once

#include "base/settings.h"
#include "core/program.h"
#include "smtlib/query.h"

extern const Syntax tptp_syntax;

typedef enum { MODE_GOALS, MODE_VERIFICATION, MODE_TERMINATION, MODE_INVARIANTS } ExportMode;

typedef struct {
  ExportMode mode;
  QueryStyle style;
  // Receives each problem. `name` has only letters, digits, '_' and '-'.
  void (*emit)(const char *name, const char *text, void *data);
  void *data;
} Exporter;

// Each returns what kept it from exporting, if anything.
Unsupported export_function(const Exporter *exporter, const Program *program,
                            const Function *function, const Settings *settings);
Unsupported export_lemma(const Exporter *exporter, const Program *program, const Lemma *lemma,
                         const Settings *settings);

// For the one function of a .gcl file, in any mode but MODE_GOALS.
Query *export_loop(Terms *terms, const Function *function, ExportMode mode);
