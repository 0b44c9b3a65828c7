// Annotations as text, and the edits that write them where they belong, in the file's own layout.
// Each function that returns JSON gives a new *insertion* of docs/json.md.
#pragma once

#include "core/program.h"

#include <jansson.h>

// `invariants` holds Expr. `assigns` and `variant` may be NULL. NULL if there is nothing to say.
json_t *edit_loop(Arena *arena, Language language, const Stmt *loop, const GPtrArray *invariants,
                  const Frame *assigns, const Measure *variant);
// The same, in a function that speaks CBMC.
json_t *edit_cbmc_loop(Arena *arena, const Function *host, const Stmt *loop,
                       const GPtrArray *invariants, const Measure *variant);
// `keyword` is "requires" or "ensures", and `predicates` holds Expr.
json_t *edit_contract(Arena *arena, Language language, const Function *function,
                      const char *keyword, const GPtrArray *predicates);
// `clauses` holds the text of each, preconditions first.
json_t *edit_whole_contract(Arena *arena, const Function *function, const GPtrArray *clauses);
json_t *edit_decreases(Arena *arena, Language language, const Function *function,
                       const Measure *measure);
// The whole of a contract that was inferred.
json_t *edit_inferred_contract(Arena *arena, const Function *function);
// Puts `frame` in the place of the clause that is there.
json_t *edit_assigns(Arena *arena, const Frame *written, const Frame *frame);

// A goal's "suggestion" and "fix" members. Takes the reference to the list of insertions.
json_t *edits_as_suggestion(json_t *insertions);
