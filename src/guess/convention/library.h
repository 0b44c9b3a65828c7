// A library as --auto sees it: its public functions, and the structs that they look after.
#pragma once

#include "convention/conventions.h"
#include "convention/phrases.h"
#include "convention/sieve.h"
#include "convention/usage.h"
#include "infer/demands.h"

typedef enum {
  BUFFER_OPAQUE, // nothing looks behind it
  BUFFER_OBJECT,
  BUFFER_COUNTED, // it has `count` elements
  BUFFER_STRING,
  BUFFER_END,    // it is the end of another
  BUFFER_NEEDED, // it is as large as the code needs
} BufferKind;

// A pointer that the caller provides.
typedef struct {
  const Cell *pointer, *object;
  const Expr *place; // converted to the type that it is used at
  BufferKind kind;
  const Expr *count;
  const Cell *length; // the number or the end that `count` comes of; may be NULL
  bool is_nullable, is_written;
  bool is_uncertain; // the code allows for another kind, so a failure may be the caller's fault
  GPtrArray *uses;   // Use
} Buffer;

// The objects of one struct that the library initialises, or else its static variables.
typedef struct {
  const Type *type;      // NULL for the static variables
  const Expr *self;      // stands for the struct in the lists below; NULL likewise
  GPtrArray *members;    // Member
  GPtrArray *owned;      // Field: those that the library writes
  GPtrArray *subjects;   // Subject
  GPtrArray *invariants; // Guess
  // Guess: a twin of each invariant, that it also holds whenever a callback could look. NULL if
  // none could.
  GPtrArray *lasting;
  GPtrArray *exported; // Expr: the structs that callers get ready made, in global variables
  bool is_wanted;
} Family;

typedef struct {
  const Expr *place;
  GPtrArray *cells; // Cell: it, in each usage
  bool matters;     // a check or a test depends on it
} Member;

typedef enum { ROLE_USER, ROLE_MAKER, ROLE_CLOSER } Role;
typedef struct Entry Entry;

// One struct of a family, as a public function takes or gives it.
typedef struct {
  Family *family;
  Entry *entry;
  Role role;
  const Cell *cell;    // NULL for a result, and for the static variables
  const Expr *object;  // NULL for the static variables
  const Expr *premise; // that it is there, or that the function may have succeeded; may be NULL
  const Expr *success; // of a maker: how it most likely reports that; may be NULL
  bool is_written;
  bool may_live_on; // a closer that frees it, but perhaps not on every path
} Subject;

struct Entry {
  Function *function;      // it has the contract
  const Contract *written; // may be NULL
  bool is_wanted;          // it is verified, or keeps an invariant of one that is
  bool is_helper;          // it is described only for the sake of guesses
  bool has_bug;            // tests have shown one
  bool is_settled;         // and it owes no invariant
  bool calls_helper, is_sifted;
  Usage *usage;
  const Demands *demands; // NULL for a callee of a whole program
  GPtrArray *subjects;    // Subject
  GPtrArray *buffers;     // Buffer
  GPtrArray *requires;    // Expr: what is expected of the arguments
  GPtrArray *ends;        // Expr: that the buffers are no larger than they must be
  GPtrArray *outer;       // Expr: what is expected of them, once the invariants hold
  GPtrArray *asserted;    // Expr: what a helper asserts of them
  // A failure that depends on one of these may be the caller's fault.
  Cells vague;                  // objects, and members of the caller's own structs
  Cells indexes;                // numbers that are used to index, and never tested
  GHashTable *entry_assertions; // Stmt
};

// A function that is proved on its own, under a summary.
typedef struct {
  Function *function;
  const Contract *written;       // may be NULL
  GPtrArray *requires, *ensures; // Guess
  GPtrArray *asserted;           // Expr: preconditions that its callers must prove in any case
} Helper;

struct Library {
  Arena *arena;
  Program *program;
  const Prover *prover;
  GPtrArray *entries;   // Entry
  GPtrArray *strangers; // Usage: of the other functions that outside code can set off
  GPtrArray *families;  // Family
  GPtrArray *vague;     // Field: those that may get a pointer of unknown size
  GPtrArray *helpers;   // Helper, callers first
  GPtrArray *guesses;   // Guess: those of the sifting at hand
  GPtrArray *debtors;   // Function: those that must keep them
  GPtrArray *loops;     // SiftedLoop: of those functions
  Sifting sifting;
  bool has_vague_global; // some global may get a pointer of unknown size
};

typedef struct {
  const Stmt *loop;
  const GPtrArray *candidates; // Candidate
  GPtrArray *guesses;          // Guess: one for each
} SiftedLoop;

// Makes the clauses of a contract, on trial or for good. `guess` is NULL for one that is no guess.
typedef struct {
  const Clause *(*make)(Guess *guess, GoalKind kind, const Expr *predicate, void *data);
  void *data;
  bool is_on_trial;
} Clauses;

// conventions.c
const Library *library_of(const Program *program);
const Entry *library_entry(const Program *program, const Function *function);
bool function_lacks_precondition(const Function *function);
Entry *entry_new(const Library *library, Function *function, Usage *usage);
Contract *entry_contract(const Library *library, const Entry *entry, Clauses clauses);
void entry_set_contract(const Entry *entry, Contract *contract);
Clauses clauses_for_good(const Library *library, const Function *function);
bool subject_keeps_invariants(const Subject *subject);
// Adds the postconditions that the guess holds of what exists before any call.
void family_add_start(const Library *library, const Family *family, Guess *guess,
                      Contract *contract, Clauses clauses);
// Whether its function proves the invariants of what exists before any call.
bool subject_answers_for_start(const Subject *subject);

// sifting.c
bool entry_owes_invariants(const Library *library, const Entry *entry);

// callbacks.c
bool function_reaches_callback(Arena *arena, const Function *function);
void callbacks_guess(const Library *library, Family *family);
// Whether it only looks at its struct, and may do so from a callback.
bool subject_may_be_called_back(const Subject *subject);
// `trial` is NULL for good.
void callbacks_keep_invariants(const Library *library, const Clauses *trial);
// loops.c. Candidate.
GPtrArray *loop_guesses(const Library *library, const Shape *shape);

// helpers.c
void helper_guess(Library *library, Helper *helper);
Contract *helper_contract(const Library *library, const Helper *helper, Clauses clauses);

// history.c
enum { MOST_MAKERS = 3 }; // that are tried for one struct

typedef struct {
  const Function *function;
  const Stmt *last; // of its calls
  GPtrArray *calls; // char: each as text
} History;

// A maker, each of `steps` (Subject) any number of times, and `last`. NULL if there is none such.
const History *history_new(Arena *arena, const Library *library, const Subject *last,
                           unsigned maker, const GPtrArray *steps);
unsigned family_count_makers(const Family *family);

// review.c
// The fact for want of which a failure of the goal may be the caller's fault; NULL if there is
// none.
const char *review_doubt(Arena *arena, const Library *library, const Entry *entry,
                         const Goal *goal);
// The first struct that it takes, or else the static variables; NULL if it takes neither.
const Subject *entry_subject_taken(const Entry *entry);
// Subject: the calls that change the struct, its own first.
GPtrArray *subject_steps(Arena *arena, const Subject *subject);
void history_tell(Arena *arena, const History *history, json_t *finding);
// Its own and those of its callees, the C library aside.
unsigned function_count_loops(const Function *function);

// families.c
void families_find(Library *library);
// NULL if the library does not look after structs of that type.
const Family *library_family(const Library *library, const Type *type);
// The subject that has the cell among its members, and looks after it; may be NULL.
const Subject *entry_owner(const Entry *entry, const Cell *cell);
// False if the function writes nothing that the invariant reads.
bool subject_may_break(const Subject *subject, const Expr *predicate);
// An invariant, as it is said of this subject. NULL if it cannot be.
const Expr *subject_instance(const Library *library, const Subject *subject, const Expr *predicate);

// exports.c. Expr: the global objects of that type which are set up and within a caller's reach.
GPtrArray *exported_objects(const Library *library, const Type *type);

// buffers.c
void buffers_find(const Library *library, Entry *entry);
// That they do not overlap, in the weakest way that some call may meet. NULL if it is of no use.
const Expr *buffers_apart(const Program *program, const Buffer *a, const Buffer *b);

// sizes.c: how large the code needs a buffer to be.
// PACE_MIXED is that of a use which is slower, or also depends on other numbers. No buffer has it.
typedef enum {
  PACE_UNKNOWN,
  PACE_MIXED,
  PACE_FIXED,
  PACE_INDEX,
  PACE_EVEN,
  PACE_OTHER,
  PACE_PRODUCT
} Pace;
void sizes_find_uses(const Library *library, const Entry *entry, Buffer *buffer);
// How far the code goes into it, for each unit of `length`.
Pace sizes_pace(const Entry *entry, const Buffer *buffer, const Cell *length);
// Whether the code counts up from the number, to reach its elements.
bool sizes_start_at(const Buffer *buffer, const Cell *number);
// Whether it goes as far as `length` and the length of something else together, as a search does.
bool sizes_add_lengths(const Entry *entry, const Buffer *buffer, const Cell *length);
// Expr: for a BUFFER_NEEDED, from the code's checks. NULL if they do not tell.
GPtrArray *sizes_by_checks(const Library *library, const Entry *entry, const Buffer *buffer);
// A count with which no test overruns it, or NULL. `others` (Expr) holds the rest of the contract.
const Expr *sizes_by_tests(const Library *library, const Entry *entry, const Buffer *buffer,
                           const GPtrArray *others);

// arguments.c
void arguments_describe(Library *library, Entry *entry);
// trust.c: the indexes and the assertions that callers answer for.
void trust_indexes(const Library *library, Entry *entry);
void trust_assertions(const Library *library, Entry *entry);

// invariants.c
void invariants_guess(const Library *library, Family *family);
