// ACSL annotations to core contracts and definitions. Knows nothing of libclang: the C front end
// finds each annotation, has clang expand its macros, and answers for C's names.
//
// Errors go to the diagnostics. What is valid ACSL but not modelled goes to `scope->unsupported`,
// or to the definition that holds it.
#pragma once

#include "base/diagnostics.h"
#include "core/program.h"

typedef struct Acsl Acsl; // the logic names of one program

// What CBMC's `==>` and the braces of its quantifiers expand to, so that clang can read them.
#define IMPLICATION_EXPANDED "? __proviso_implies : 0 ||"
#define QUANTIFIER_OPENING "(({ "
#define QUANTIFIER_CLOSING "; }), __proviso_quantified)"

typedef struct {
  Range comment; // with its delimiters
  Range text;    // what lies between them
  // acsl_for_preprocessor's text after macro expansion, bare or as the string literal that `#`
  // makes of it; NULL to read `text` as it stands.
  const char *expanded;
  bool is_c; // it has C's tokens, and `text` only gives them their places
} Annotation;

// What an ordinary identifier means in C. At most one member is set.
typedef struct {
  Variable *variable; // taking its address sets `in_memory`
  const Function *function;
  const Type *type;         // a typedef
  const Type *pointee;      // with it: what a pointer to it points to
  const Expr *constant;     // an enumerator
  Unsupported unmodelled;   // why the variable or function cannot be used, if it cannot
  bool has_variable_rows;   // so only a cast of it has a meaning
  bool has_variable_length; // the variable is an array, held as a pointer to its start
} CName;

typedef struct {
  void *data;
  CName (*find_name)(void *data, const char *name);
  const Type *(*find_tag)(void *data, const char *name); // struct, union or enum; NULL if unknown
  // "char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned int",
  // "long", "unsigned long", "long long", "unsigned long long", "_Bool", "float", "double",
  // "long double".
  const Type *(*find_basic_type)(void *data, const char *spelling);
  const Label *(*find_label)(void *data, const char *name); // a C label that was passed
  void (*list_names)(void *data, GPtrArray *names);         // for "did you mean"
  Function *function;       // that the annotation belongs to or lies in; NULL at file scope
  const Loop *loop;         // the innermost one around the annotation, or NULL
  Unsupported *unsupported; // the first such construct is stored here
} AcslScope;

typedef enum {
  ANNOTATION_EMPTY,
  ANNOTATION_GLOBAL,    // logic, predicate, lemma, axiomatic, inductive, type
  ANNOTATION_CONTRACT,  // of the function or statement that follows
  ANNOTATION_LOOP,      // of the loop that follows
  ANNOTATION_STATEMENT, // assert, check, admit
  ANNOTATION_CALLS,
  ANNOTATION_HINT,    // for other analysers; read as statements, of which it has none
  ANNOTATION_GHOST,   // C code, which the C front end handles
  ANNOTATION_UNKNOWN, // the error has been reported
} AnnotationKind;

// A `calls` clause.
typedef struct {
  GPtrArray *targets;    // Function
  const Expr *condition; // under which it applies; NULL for always
  Range range;
} Calls;

// The clauses of a statement contract for each way to jump out of the statement.
typedef struct {
  GPtrArray *breaks, *continues, *returns; // STMT_ASSERT, to pass before the jump
} Abrupt;

// One location of a `volatile` clause.
typedef struct {
  const Expr *location;
  const Expr *first, *last; // the addresses between which it lies; NULL if it has no such form
  const Function *reads, *writes; // either may be NULL
} Volatile;

Acsl *acsl_new(Program *program, Diagnostics *diagnostics);
// Where to find the logic names of the C library's contracts, which give way to a user's own.
void acsl_set_library(Acsl *acsl, const char *share_directory);
// Starts a translation unit. A definition that an earlier unit read from the same place is shared.
void acsl_begin_unit(Acsl *acsl);

// Text that is safe as the argument of a variadic macro, to be stringified after expansion. It is
// one line, unless it has directives.
// NULL, with an error, if there is none, as when parentheses do not balance.
const char *acsl_for_preprocessor(Acsl *acsl, const Annotation *annotation);
// Appends each identifier of the text as it stands. If none is a macro, it needs no expansion.
void acsl_identifiers(Acsl *acsl, const Annotation *annotation, GPtrArray *names);
bool acsl_is_ghost(const Annotation *annotation);
AnnotationKind acsl_classify(Acsl *acsl, const Annotation *annotation);

// Adds to the program's logic functions and lemmas.
void acsl_read_global(Acsl *acsl, const AcslScope *scope, const Annotation *annotation);
// Adds to `scope->function->contract`, making it if need be. The scope resolves the parameter
// names of this declaration to the function's own parameters.
void acsl_read_function_contract(Acsl *acsl, const AcslScope *scope, const Annotation *annotation);
// NULL after an error. Otherwise `for` can name its behaviors until it is left.
Contract *acsl_read_statement_contract(Acsl *acsl, const AcslScope *scope,
                                       const Annotation *annotation);
Abrupt acsl_leave_statement_contract(Acsl *acsl);
// Adds to `loop->contract`.
void acsl_read_loop_contract(Acsl *acsl, const AcslScope *scope, const Annotation *annotation,
                             Loop *loop);
// Appends a STMT_ASSERT for each conjunct.
void acsl_read_statements(Acsl *acsl, const AcslScope *scope, const Annotation *annotation,
                          GPtrArray *statements);
const Calls *acsl_read_calls(Acsl *acsl, const AcslScope *scope, const Annotation *annotation);
// Adds the library's predicates on strings to the logic functions, without their axioms, so that a
// precondition can be suggested with them. It comes after all annotations.
void acsl_offer_strings(Acsl *acsl, const AcslScope *scope);
// Volatile: those read so far.
const GPtrArray *acsl_volatiles(const Acsl *acsl);
// Says that it is declared with the typedef or enum `name`, for which a type invariant may hold.
void acsl_note_spelling(Acsl *acsl, const Variable *variable, const char *name);
// Does what must wait until every function has its body.
void acsl_finish(Acsl *acsl);
