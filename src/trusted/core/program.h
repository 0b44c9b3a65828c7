// A whole program in the core language: what every front end makes and every engine reads.
// The arena owns all of it.
#pragma once

#include "core/stmt.h"

typedef enum { LANGUAGE_C, LANGUAGE_IMP, LANGUAGE_GCL, LANGUAGE_PVL } Language;

typedef struct {
  const char *what; // NULL if all is modelled; else a noun phrase: "inline assembly"
  Range range;
} Unsupported;

typedef struct Interface Interface;
typedef struct VisitRecord VisitRecord;

struct Function {
  const char *name;
  Range range;      // of its name, in the definition if there is one
  Range extent;     // of the whole definition
  const Type *type; // a TYPE_FUNCTION; NULL outside C
  GPtrArray *parameters;
  Variable *result;   // \result; NULL if there is none
  const Stmt *body;   // NULL if only declared
  Contract *contract; // NULL if none is written
  bool is_static, is_ghost, is_noreturn;
  bool has_no_other_callers; // than those of the program, as if it were static
  bool is_dead;              // the program is whole, and no run of it calls this
  bool is_main;              // starts from the initial values of the globals
  bool is_library;           // ours or the system's: never reported, and its contract is trusted
  bool speaks_cbmc;          // its annotations are CBMC's, not ACSL
  // Stands for the code outside the run that one call through a pointer may reach, or else for the
  // one construct of its caller that `unsupported` names.
  bool is_placeholder;
  // Clause: what its own proof takes for granted of its variable arguments. If there are any, a
  // call runs its body, whatever its contract.
  GPtrArray *presumed;
  // What binds outside callers only, so that a call in the run goes through the body. Once there is
  // an entry for it (analysis/entries.h), this is the inner function and that has the contract.
  Contract *convention;
  const Function *inner; // of an entry
  GPtrArray *keepers;    // of an entry. Function: the entries that prove the invariants it assumes
  bool is_inner;
  bool is_summarised; // nobody wrote its contract, which is given up if its proof fails
  bool is_history;    // made up to call public functions in turn, and no part of the program
  bool is_callback;   // a placeholder whose results and writes count as inputs
  // Of the body. Callers may still use the contract, unless that is unsupported too.
  Unsupported unsupported, unsupported_contract;

  // Filled by the analysis:
  unsigned position;  // among the program's functions
  GPtrArray *callees; // Function, each once
  unsigned component; // equal for functions that can call each other
  bool is_recursive;  // directly or not
  bool is_too_large;  // to inline
  bool is_vast;       // with all that it calls, too large for a solver to search
  bool is_called;     // by another function
  bool is_address_taken;
  bool is_run_around_main; // a constructor or a destructor
  bool is_run_at_exit;     // a destructor, or a handler for atexit
  Interface *interface;
};

// What a declared function is to a sum type, record or tuple. Proofs go by its axioms, and runs by
// this.
typedef struct {
  enum { BUILDING_NONE, BUILDING_CONSTRUCTOR, BUILDING_SELECTOR, BUILDING_TAG } role;
  unsigned constructor, part;
} Building;

struct LogicFunction {
  const char *name;
  Range range;
  GPtrArray *labels;     // Label; one that reads memory has at least one
  GPtrArray *parameters; // Variable
  const Type *type;      // of the result; TYPE_BOOLEAN for a predicate
  // Outside any \at, `body` and `reads` are read in the state of the first label.
  const Expr *body;  // NULL if only declared, or inductive
  GPtrArray *reads;  // Expr: locations; NULL if there is no such clause
  GPtrArray *cases;  // Lemma: of an inductive predicate, the least one that meets them
  GPtrArray *axioms; // Lemma: those of the axiomatic that declares it
  Building building;
  bool is_library;
  Unsupported unsupported;
};

// Whether it is strlen or its wide twin: proofs use its axioms, and runs its body.
static inline bool is_library_length(const LogicFunction *function) {
  return function->is_library && function->body && function->axioms && function->reads;
}

// Holds for all states that its labels may name; outside any \at it reads the first.
typedef struct {
  const char *name;
  Range range;
  GPtrArray *labels;
  const Clause *clause; // whole, not split
  bool is_axiom;        // also an `admit lemma`
  bool is_library;
  // Of a PVL function's contract, which is a library lemma: the function whose proof establishes
  // it, and each Function that this proof does not depend on, which alone may use it.
  const Function *source;
  GPtrArray *users;
  Unsupported unsupported;
} Lemma;

// Something that a `proved` takes on trust.
typedef struct {
  const char *text;
  Range range;
  const Function *function; // it matters only to proofs that reach this function; NULL for all
} Assumption;

typedef struct {
  Arena *arena;
  Language language;
  Target target;
  bool checks_initialization; // false under --no-safety: what is unset then holds any value
  bool checks_leaks;          // by --check leak
  bool skips[CHECK_COUNT];    // by --no-check
  bool relaxes_aliasing;      // some function is built with -fno-strict-aliasing
  GPtrArray *files;           // SourceFile: the inputs, then what they include
  GPtrArray *globals;         // Variable
  GPtrArray *functions;       // Function, in source order
  GPtrArray *components;      // lists of the functions that can call each other, callees first
  GPtrArray *logic_functions; // LogicFunction
  GPtrArray *lemmas;          // Lemma: axioms too, in source order
  GPtrArray *assumptions;     // Assumption
  const Variable *exit_status;
  bool hides_names; // some text that is not modelled may name any global, as assembly can
  VisitRecord *visits;
  GHashTable *memo; // what analyses remember about it, each under an address of its own
} Program;

Program *program_new(Arena *arena, Language language);
// Adds a function with no parameters yet.
Function *program_add_function(Program *program, const char *name, Range range);
void program_assume(Program *program, const Function *function, Range range, const char *text);
// The table that an analysis keeps under `key`, an address of its own.
GHashTable *program_memo(const Program *program, const void *key);
// One with a body is preferred.
const Function *program_find_function(const Program *program, const char *name);

// The placeholder of a construct that is not modelled, which has the worst effects.
bool function_is_gap(const Function *function);
// A proof goes through its body at each call, as it has no contract, recursion or great size.
bool function_is_inlined(const Function *function);
// A proof has only its contract, if that: its body is missing, not modelled, or the library's.
bool function_is_opaque(const Function *function);
// The program calls it, and nothing else can.
bool function_has_known_callers(const Function *function);
bool function_has_written_contract(const Function *function);
// It gets a verdict of its own: it is the user's, has a body, and is no inlined static helper.
bool function_is_reported(const Function *function);
// `function` and all that it can call, each once.
GPtrArray *function_reachable(Arena *arena, const Function *function);
