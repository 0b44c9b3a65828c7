// --auto: contracts for the functions that have none, from the conventions of C and from the
// library's own code. They are guesses, which the run then proves like written ones.
#pragma once

#include "analysis/frames.h"
#include "diagnose/fuzzing.h"

typedef struct Library Library;

// The guesses are sifted in turn: with the functions that are small enough to inline, and then with
// the rest and their helpers.
typedef enum { SIFTING_INLINED, SIFTING_SUMMARIES, SIFTING_COUNT } Sifting;

// Gives each public function an entry, and finds what it expects of its arguments. The prover must
// last as long as the program.
Library *conventions_survey(Program *program, const Prover *prover);
// Makes the guesses. Function: all that the answer depends on; empty if there is nothing to sift.
const GPtrArray *conventions_guess(Library *library, Sifting sifting);
// The question as text, for a cache key.
const char *conventions_question(const Library *library);
// In a worker, whose copy of the program it changes: which of the guesses hold.
json_t *conventions_sift(Library *library);
// `answer` is NULL if the worker was lost.
void conventions_take(Library *library, const json_t *answer);
// Sifts the guesses about one function's loops alone, if it has several that the others have left
// out. Its inference then starts from what holds.
void conventions_sift_loops(const Program *program, const Function *function);
// Makes the contracts part of the program.
void conventions_adopt(Library *library);
// Lets calls run the helper's body again. False if they cannot.
bool conventions_drop_summary(Function *helper);

// For --whole-program. Expr: what a function may take for granted beyond its contract, if all its
// calls meet it. Its callees come first in `trial`, since it inherits what they require.
GPtrArray *conventions_of_callee(const Program *program, Frames *frames, const Additions *trial,
                                 const Function *function);

// The *insertion* of docs/json.md that writes the function's contract; NULL if it got none.
json_t *conventions_insertion(Arena *arena, const Program *program, const Function *function);
// diagnose_function for an entry. What it calls a bug is one that an ordinary caller can meet.
void conventions_diagnose(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                          Effort effort, const Archive *archive, double seconds);
// The same, only for bugs, before the dearer inference. It takes a summarised helper too, whose
// failures are `unknown`.
void conventions_look_for_bugs(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                               bool is_thorough);
// Whether its proof may be so dear that tests should come first.
bool conventions_call_for_tests(const Program *program, const Function *function);
// Function: the entry, and those that build its struct.
GPtrArray *conventions_in_tests(Arena *arena, const Library *library, const Function *function);
// In a worker, whose copy of the program it changes. Failure: the bugs of an entry that bred tests
// find. They need no invariant and no summary.
GPtrArray *conventions_fuzz(Arena *arena, const Prover *prover, const Function *function,
                            TestPlan plan);
// Spares an entry whose bug is known all further work, but for the invariants that it must keep.
void conventions_settle(Library *library, const Function *function);
// Once no more are settled.
void conventions_choose_helpers(Library *library);
// Whether --auto has given it its precondition.
bool conventions_apply_to(const Program *program, const Function *function);
