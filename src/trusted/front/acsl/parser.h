// What the parts of the ACSL reader share. It is one recursive descent that checks types as it
// goes, since C's grammar depends on what names mean. An error or an unsupported construct jumps
// out to the nearest parser_attempt, so everything is allocated in an arena.
#pragma once

#include "core/builder.h"
#include "front/acsl/lexer.h"

#include <setjmp.h>

typedef enum { SYMBOL_FUNCTION, SYMBOL_TYPE, SYMBOL_LEMMA, SYMBOL_KINDS } SymbolKind;

typedef struct {
  SymbolKind kind;
  const char *name;
  Range range;
  LogicFunction *function;
  const Type *type;
  unsigned type_variables; // how many arguments the type takes
  const char *unsupported; // what a use of it would need, if it could not even be declared
  bool uses_static;        // so each translation unit has its own
} Symbol;

typedef struct {
  GHashTable *by_kind[SYMBOL_KINDS]; // name to a list of Symbol
} Symbols;

// The behaviors of a contract that annotations inside it can name.
typedef struct {
  GPtrArray *behaviors; // Condition
  const Label *entry;   // where they are read
  Abrupt abrupt;        // of a statement's contract
} BehaviorScope;

typedef struct Generics Generics;

typedef struct {
  Annotation annotation;
  Arena *arena;
  Token *tokens;
} Lexed;

struct Acsl {
  Program *program;
  Diagnostics *diagnostics;
  Symbols symbols;         // of this translation unit
  Symbols library;         // read when first needed
  const char *share;       // may be NULL
  GHashTable *published;   // the library's functions and axioms that the program holds
  GHashTable *seen;        // annotation_key to the list of Symbol that it defines
  GHashTable *functions;   // Function to what its contracts have declared
  GHashTable *datatypes;   // the family of each sum type, record and tuple, to its Datatype
  GPtrArray *records;      // Datatype
  Generics *generics;      // see generics.c
  GPtrArray *model_fields; // LogicFunction, of the value that has the field
  GPtrArray *volatiles;    // Volatile
  GHashTable *spellings;   // Variable to the list of the names of its type
  GHashTable *type_names;  // of abstract types, to how many have it
  GPtrArray *enclosing;    // BehaviorScope: of the statement contracts round the place being read
  GPtrArray *data_clauses; // see data.c
  Lexed classified;        // the last annotation, which is likely to be read next
  bool has_unread_names;   // some declaration of several names is unsupported
};

typedef struct Parser {
  Acsl *acsl;
  Arena *arena, *scratch; // the program's, and one that lasts as long as the parser
  const AcslScope *scope;
  Lexed lexed;
  Token *token, *first;
  jmp_buf *escape;
  Unsupported unsupported; // why the last attempt ended, unless an error ended it
  unsigned depth;
  size_t repeated;      // nodes that occur more than once in what has been built
  bool is_library;      // reads the library's own contracts
  bool uses_static;     // has met a name that belongs to this translation unit
  bool in_then;         // between ? and :, where a colon does not follow a name
  bool names_functions; // in a `calls` clause
  GPtrArray *bound;     // Variable, innermost last

  GPtrArray *type_variables; // the names of those of the definition being read; may be NULL
  GPtrArray *labels;         // of the logic definition being read; else NULL
  const Label *here;         // what Here means
  const Label *old, *post;   // NULL where they cannot be named
  const Label *state;        // of the innermost \at; NULL outside any
  bool has_result, has_exit_status;
  bool in_function_contract;
  const Expr *(*read_length)(struct Parser *); // of an array's type, unless it is in ACSL
} Parser;

// parser.c

// False after an error. parser_close is due either way.
bool parser_open(Parser *parser, Acsl *acsl, const AcslScope *scope, const Annotation *annotation);
void parser_close(Parser *parser);
// False if `read` was left by parser_fail or parser_unsupported.
bool parser_attempt(Parser *parser, void (*read)(Parser *, void *), void *data);
_Noreturn void parser_fail(Parser *parser, const char *code, Range range, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
_Noreturn void parser_unsupported(Parser *parser, Range range, const char *what);
_Noreturn void parser_expected(Parser *parser, const char *what);
// Expected `what`, which starts with one of the NULL-terminated `keywords`.
_Noreturn void parser_expected_keyword(Parser *parser, const char *what,
                                       const char *const *keywords);
// "; did you mean 'x'?" for the nearest of `names`, or "".
const char *parser_suggest(Parser *parser, const char *name, const GPtrArray *names);
// Counts one more level of nesting, which the caller takes back by restoring `depth`.
void parser_descend(Parser *parser);
// Notes one more use of `expr`, since repeats that nest would grow exponentially.
const Expr *parser_repeat(Parser *parser, const Expr *expr);

const Token *parser_peek(const Parser *parser, unsigned distance);
const Token *parser_next(Parser *parser);
bool parser_at(const Parser *parser, const char *text);
bool parser_accept(Parser *parser, const char *text);
void parser_expect(Parser *parser, const char *text);
// The result lasts as long as the program.
const char *parser_name(Parser *parser, const char *what);
// As in `M::f` and `\wp::region`.
bool at_qualified_name(const Parser *parser);
// From `start` to the last token taken.
Range parser_since(const Parser *parser, const Token *start);
// Up to the next semicolon that belongs to no binder and lies in no bracket.
void parser_skip_term(Parser *parser);
const char *parser_type_text(Parser *parser, const Type *type);
// Equal for the same text at the same place, as in a header that two files include.
const char *annotation_key(Arena *arena, const Annotation *annotation, const void *owner);

// symbols.c

Symbols symbols_new(Arena *arena);
void symbols_add(Arena *arena, Symbols *symbols, Symbol *symbol);
// The overloads of `name`, or NULL.
const GPtrArray *symbols_find(Parser *parser, SymbolKind kind, const char *name);
void symbols_list(Parser *parser, SymbolKind kind, GPtrArray *names);
// Whether the user has a predicate of that name that takes no argument.
bool names_predicate(const Parser *parser, const char *name);
// Adds it to the current table, unless it clashes.
void symbols_declare(Parser *parser, Symbol *symbol);
// Notes that the annotation depends on `symbol`.
void symbols_use(Parser *parser, const Symbol *symbol, Range range);
// `labels` is NULL if none are written.
const Expr *apply_named(Parser *parser, const char *name, const GPtrArray *labels,
                        const GPtrArray *arguments, Range range);

// `function` on `arguments`, converted. One that is polymorphic is taken at the types that they
// have.
Expr *apply_function(Parser *parser, const LogicFunction *function, const GPtrArray *arguments,
                     Range range);

// generics.c

Generics *generics_new(Arena *arena);
// The first `count` type variables. All definitions have the same ones, under their own names.
GPtrArray *type_variables(Acsl *acsl, unsigned count);
// A new abstract type. With `arguments` (Type), it is the one such type of the family `name`.
const Type *abstract_type(Acsl *acsl, const char *name, GPtrArray *arguments);
// A name that no family has yet.
const char *new_family(Acsl *acsl, const char *name);
// Of an abstract type: its name without its arguments.
const char *type_family(Arena *arena, const Type *type);
// With `arguments` for the type variables.
const Type *type_at(Acsl *acsl, const Type *type, const GPtrArray *arguments);
// Notes that it has `count` type variables, which may be none.
void generics_add_function(Acsl *acsl, const LogicFunction *function, unsigned count);
// `axioms` is the list that its instances join; it may be NULL.
void generics_add_lemma(Acsl *acsl, const Lemma *lemma, unsigned count, GPtrArray *axioms);
// `function` itself unless it is polymorphic.
const LogicFunction *function_at(Acsl *acsl, const LogicFunction *function, GPtrArray *arguments);
// The same at the types that `operands` (Expr) ask for, and `result` if it is not NULL. `is_open`
// says that another result could as well be meant.
const LogicFunction *function_for(Acsl *acsl, const LogicFunction *function,
                                  const GPtrArray *operands, const Type *result, bool *is_open);
// Whether it is an application, such as `Nil`, whose context may choose it the type `type`.
bool can_adapt(const Expr *expr, const Type *type);
const Expr *adapt(Parser *parser, const Expr *call, const Type *type);
// Gives the instances so far their definitions, and returns those that are inductive.
GPtrArray *generics_complete(Acsl *acsl);
// States each polymorphic lemma and axiom of the instances that it speaks of.
void generics_finish(Acsl *acsl);
// Whether values can stand where equality is taken for identity.
bool type_has_identity(const Type *type);

// types.c

const Type *basic_type(Parser *parser, const char *spelling);
const Type *pointer_to(Parser *parser, const Type *pointee);
bool starts_type(Parser *parser, const Token *token);
const Type *parse_type(Parser *parser);
// The type of a logic function's result, which its name follows.
const Type *parse_result_type(Parser *parser);
// Each brings what it declares into scope.
GPtrArray *parse_binders(Parser *parser);
GPtrArray *parse_parameters(Parser *parser);
Variable *bind_variable(Parser *parser, const char *name, const Type *type, Range range);
bool is_bound(const Parser *parser, const char *name);
void unbind(Parser *parser, unsigned count);

// conversions.c

bool is_set(const Expr *expr);
// False unless `expr` is made of integer literals alone.
bool constant_integer(const Expr *expr, mpz_ptr value);
bool is_lvalue(const Expr *expr);
// An array becomes a pointer; anything else stays.
const Expr *decay(Parser *parser, const Expr *expr);
// How far an implicit conversion goes, for choosing an overload; negative if there is none.
int conversion_cost(const Expr *expr, const Type *type);
const Expr *convert(Parser *parser, const Expr *expr, const Type *type);
const Expr *make_cast(Parser *parser, const Expr *expr, const Type *type, Range range);
// The type that both convert to, or NULL.
const Type *common_type(Parser *parser, const Expr *left, const Expr *right);
// Converts both to their common type, or fails with a message that `action` starts.
const Type *unify(Parser *parser, const Expr **left, const Expr **right, const char *action);

// operators.c

Expr *make(Parser *parser, ExprKind kind, const Type *type, Range range, const Expr *first,
           const Expr *second);
Expr *make_integer(Parser *parser, long value, Range range);
Expr *with_range(Parser *parser, const Expr *expr, Range range);
const Expr *make_unary(Parser *parser, const char *symbol, const Expr *operand, Range range);
const Expr *make_binary(Parser *parser, const char *symbol, const Expr *left, const Expr *right);
const Expr *make_comparison(Parser *parser, ExprKind kind, const Expr *left, const Expr *right);
const Expr *make_conditional(Parser *parser, const Expr *condition, const Expr *then,
                             const Expr *otherwise);
// Either may be NULL, for true.
const Expr *conjoin(Parser *parser, const Expr *left, const Expr *right);
const Expr *make_index(Parser *parser, const Expr *base, const Expr *index, Range range);
const Expr *make_member(Parser *parser, const Expr *base, const char *name, Range range);
// A TYPE_SET or TYPE_LIST node over `parts`, which are members or, unless it is an EXPR_LIST, whole
// collections.
const Expr *make_collection(Parser *parser, ExprKind kind, const GPtrArray *parts, Range range);
// Appends the operands of nested unions, as they were written.
void flatten_union(const Expr *expr, GPtrArray *parts);

// rounding.c

// The same value as `cast`, by an operation on floats where that gives it.
const Expr *rounded_operation(Parser *parser, const Expr *cast);

// literals.c

const Expr *parse_literal(Parser *parser);

// terms.c, primaries.c and builtins.c

const Expr *parse_term(Parser *parser);
// A term between brackets of some kind, where it may also be a range.
const Expr *parse_enclosed(Parser *parser);
const Expr *parse_predicate(Parser *parser);
// That the floats among them are finite, as ACSL has it. NULL if there is none.
const Expr *finite_binders(Parser *parser, const GPtrArray *binders);
GPtrArray *parse_arguments(Parser *parser);
// NULL if neither a binder nor C declares the name.
const Expr *find_value(Parser *parser, const Token *token);
const Expr *parse_primary(Parser *parser);
const Expr *parse_builtin(Parser *parser);
// What macros such as offsetof and INFINITY expand to.
const Expr *parse_compiler_builtin(Parser *parser);
// A name may start with a backslash, unless it is built in.
bool is_name(const Token *token);

// locations.c

// Lvalues and sets of them, or \nothing.
GPtrArray *parse_locations(Parser *parser);
// The same after `reads`, which takes any term.
GPtrArray *parse_reads(Parser *parser);

// labels.c

const Label *parse_label(Parser *parser);
// `{K, L}`, or NULL if no such list follows.
GPtrArray *parse_labels(Parser *parser);
bool at_label_list(const Parser *parser);
const Label *current_label(const Parser *parser);
// Whether its value can differ between states. An \at counts only if `through_at`.
const Expr *find_state_read(const Expr *expr, bool through_at);

// definitions.c, inductive.c and datatypes.c

// Appends each Symbol that the annotation defines to the list `symbols`.
void parse_definitions(Parser *parser, void *symbols);
bool starts_definition(const Parser *parser);
// One that is true until it gets its clause.
Lemma *lemma_new(Arena *arena, const char *name, Range range);
void check_inductive(Parser *parser, const LogicFunction *predicate);
// Whether a sum type's constructors follow its `=`.
bool at_constructors(Parser *parser);
// Appends the Symbol of each constructor of `type` to `symbols`.
void parse_constructors(Parser *parser, const Type *type, GPtrArray *symbols);
// The same for the fields of a record, after its brace.
void parse_record(Parser *parser, const Type *type);
const Type *tuple_type(Parser *parser, GPtrArray *parts, Range range);
const Expr *make_tuple(Parser *parser, const GPtrArray *parts, Range range);
// `{ .f = a, .g = b }`, after its brace.
const Expr *parse_record_value(Parser *parser);
// NULL unless `record` is one.
const Expr *record_field(Parser *parser, const Expr *record, const char *name, Range range);
// `field` is a record_field.
const Expr *record_with(Parser *parser, const Expr *field, const Expr *value);

// patterns.c

const Expr *parse_match(Parser *parser);
// What follows `\let` if that is a tuple of patterns.
const Expr *parse_let_pattern(Parser *parser);

// data.c

bool at_data_clause(const Parser *parser);
// Reads a global invariant or `volatile` clause, or notes a type invariant, whose `predicate` is
// defined already. False after an error.
bool read_data_clause(Parser *parser, const LogicFunction *predicate);
// Adds the invariants to the contracts of the functions that they bear on.
void apply_data_clauses(Acsl *acsl);

// models.c

// What follows `model`. Returns the name of a model variable, which is not modelled, or NULL.
const Token *parse_model(Parser *parser);
// NULL if there is none of that name.
const Expr *model_field(Parser *parser, const Expr *base, const char *name, Range range);
bool is_model_field(const Parser *parser, const Expr *expr);
// Defines the model fields that a type invariant equates with something.
void define_model_fields(Parser *parser, const LogicFunction *invariant);
// What follows `volatile`. Returns the locations.
GPtrArray *parse_volatile(Parser *parser);

// hints.c

bool at_hint(const Parser *parser);
// Takes the rest of the hint that began at `start`.
void skip_hint(Parser *parser, const Token *start);
// What follows `loop`, if it asks for unrolling.
bool parse_unrolling(Parser *parser, LoopContract *contract);

// clauses.c, contracts.c and statements.c

ClauseRole parse_role(Parser *parser);
// The rest of a clause that began at `start`, with its semicolon.
Clause *parse_clause(Parser *parser, const Token *start, GoalKind kind, ClauseRole role);
// Counts `when` against the limit on repeats, and returns it.
Condition parser_repeat_condition(Parser *parser, Condition when);
Frame *parse_frame(Parser *parser, const Token *start, GoalKind kind);
// The pointers of `allocates` or `frees`.
Frame *parse_allocation(Parser *parser, const Token *start);
Measure *parse_measure(Parser *parser, const Token *start, GoalKind kind);
// `for a, b:`, if there is such a prefix.
Condition parse_for(Parser *parser);
void parse_function_contract(Parser *parser, void *annotation);
void parse_statement_contract(Parser *parser, void *contract);
void parse_loop_contract(Parser *parser, void *loop);
void parse_assertions(Parser *parser, void *statements);
void parse_calls(Parser *parser, void *data);
