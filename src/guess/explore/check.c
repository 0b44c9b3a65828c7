// King's properties of an execution tree, each checked by other means than built the tree.
#include "base/json.h"
#include "diagnose/from_model.h"
#include "explore/tree.h"
#include "run/interpreter.h"

#include <math.h>

#define TEXT(...) arena_printf(checker->arena, __VA_ARGS__)

typedef struct {
  const Explorer *explorer; // with a solver of its own
  Arena *arena;
  GHashTable *symbols; // by name and rank: shared by all trails
  GPtrArray *leaves;   // TreeNode
  // Of the property at hand: the first of each.
  const char *failure, *doubt;
  unsigned compared;
  const TreeNode *node;
} Checker;

static void fail(Checker *checker, const char *why) {
  checker->failure = checker->failure ? checker->failure : why;
}

static void doubt(Checker *checker, const char *why) {
  checker->doubt = checker->doubt ? checker->doubt : why;
}

static void expect(Checker *checker, Answer answer, Answer wanted, const char *otherwise) {
  if (answer == ANSWER_UNKNOWN)
    doubt(checker, TEXT("the solver could not tell whether %s", otherwise));
  else if (answer != wanted)
    fail(checker, otherwise);
}

static json_t *conclude(Checker *checker, const char *property, const char *if_it_holds) {
  const char *verdict = checker->failure ? "fails" : checker->doubt ? "unknown" : "holds";
  const char *message = checker->failure ? checker->failure
                        : checker->doubt ? checker->doubt
                                         : if_it_holds;
  checker->failure = checker->doubt = NULL;
  return json_pack("{ss ss so}", "property", property, "verdict", verdict, "message",
                   json_text(message));
}

static Answer solve(Checker *checker, Term formula) {
  Solver *solver = checker->explorer->prover;
  solver_push(solver);
  solver_assert(solver, formula);
  Answer answer = solver_check(solver, checker->explorer->settings->timeout, 0, NULL);
  solver_pop(solver);
  return answer;
}

// Each trail has symbols of its own. Those that two trails meet in the same order are the same
// input.
typedef struct {
  Checker *checker;
  GHashTable *ranks;   // a name to how often it has been met
  GHashTable *symbols; // the trail's Symbol to the shared one
  GHashTable *done;    // Term to Term
} Renaming;

static void collect_symbols(Renaming *renaming, Term term, GHashTable *seen, GPtrArray *symbols) {
  if (g_hash_table_contains(renaming->done, term) || !g_hash_table_add(seen, (void *)term))
    return;
  if (term->kind == TERM_APPLY)
    list_add(symbols, term->symbol);
  for (unsigned i = 0; i < term->count; i++)
    collect_symbols(renaming, term->arguments[i], seen, symbols);
}

static int by_age(const void *a, const void *b) {
  return (int)(*(const Symbol *const *)a)->id - (int)(*(const Symbol *const *)b)->id;
}

static const char *bound_text(Checker *checker, mpz_srcptr bound) {
  return bound ? arena_own(checker->arena, mpz_get_str(NULL, 10, bound), free) : "";
}

static Term replace_symbols(Renaming *renaming, Term term) {
  Term renamed = g_hash_table_lookup(renaming->done, term);
  if (renamed || (!term->count && term->kind != TERM_APPLY))
    return renamed ? renamed : term;
  Term *arguments = ARENA_ARRAY(renaming->checker->arena, Term, term->count + 1);
  for (unsigned i = 0; i < term->count; i++)
    arguments[i] = replace_symbols(renaming, term->arguments[i]);
  renamed = term->kind == TERM_APPLY
                ? term_apply(g_hash_table_lookup(renaming->symbols, term->symbol), arguments)
                : term_rebuild(term, arguments);
  g_hash_table_insert(renaming->done, (void *)term, (void *)renamed);
  return renamed;
}

static Term rename_term(Renaming *renaming, Term term) {
  Checker *checker = renaming->checker;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) symbols = g_ptr_array_new();
  collect_symbols(renaming, term, seen, symbols);
  g_ptr_array_sort(symbols, by_age);
  FOR_EACH(const Symbol, symbol, symbols) {
    if (g_hash_table_contains(renaming->symbols, symbol))
      continue;
    char *kind = TEXT("%s %u %p %s %s", symbol->name, symbol->arity, (const void *)symbol->sort,
                      bound_text(checker, symbol->least), bound_text(checker, symbol->greatest));
    unsigned rank = GPOINTER_TO_UINT(g_hash_table_lookup(renaming->ranks, kind)) + 1;
    g_hash_table_insert(renaming->ranks, kind, GUINT_TO_POINTER(rank));
    char *key = TEXT("%s %u", kind, rank);
    if (!g_hash_table_contains(checker->symbols, key))
      g_hash_table_insert(checker->symbols, key, (void *)symbol);
    g_hash_table_insert(renaming->symbols, (void *)symbol,
                        g_hash_table_lookup(checker->symbols, key));
  }
  return replace_symbols(renaming, term);
}

typedef struct {
  Term precondition, path;
} Shared;

static Shared shared_conditions(Checker *checker, const Trail *trail) {
  Arena *arena = checker->arena;
  Renaming renaming = {checker, arena_string_map(arena), arena_pointer_map(arena),
                       arena_pointer_map(arena)};
  Term truth = term_bool(checker->explorer->terms, true);
  Shared shared = {truth, truth};
  for (unsigned i = 0; i < trail->conditions->entry_facts; i++)
    shared.precondition =
        term_and(shared.precondition, rename_term(&renaming, trail->conditions->facts->pdata[i]));
  FOR_EACH(const Constraint, constraint, trail->constraints)
    shared.path = term_and(shared.path, rename_term(&renaming, constraint->term));
  return shared;
}

// A test that did not fork must not have narrowed the path.
static void check_nothing_lost(Checker *checker, const TreeNode *leaf) {
  GPtrArray *premises = trail_premises(leaf->trail);
  premises->pdata[premises->len - 1] = (void *)term_not(leaf->trail->guard);
  expect(checker,
         solve(checker,
               term_all(checker->explorer->terms, premises->len, (const Term *)premises->pdata)),
         ANSWER_UNSAT,
         TEXT("some input meets the path condition of node %u and leaves its path", leaf->id));
}

static void check_partition(Checker *checker, json_t *results) {
  Term earlier = term_bool(checker->explorer->terms, false), precondition = term_not(earlier);
  FOR_EACH(const TreeNode, leaf, checker->leaves) {
    Shared shared = shared_conditions(checker, leaf->trail);
    precondition = shared.precondition;
    expect(checker, solve(checker, term_and(shared.path, earlier)), ANSWER_UNSAT,
           TEXT("node %u overlaps an earlier leaf", leaf->id));
    earlier = term_or(earlier, shared.path);
  }
  json_array_append_new(results, conclude(checker, "disjoint", "no input reaches two leaves"));
  expect(checker, solve(checker, term_and(precondition, term_not(earlier))), ANSWER_UNSAT,
         "some input that meets the precondition reaches no leaf");
  FOR_EACH(const TreeNode, leaf, checker->leaves)
    check_nothing_lost(checker, leaf);
  json_array_append_new(
      results,
      conclude(checker, "covering", "every input that meets the precondition reaches a leaf"));
}

// Commutativity: a leaf under a model of its path condition, against the interpreter on that model.

typedef struct {
  Checker *checker;
  const Trail *trail;
  Model *model;
  const Run *run;
  unsigned decisions_met;
} Replay;

static void differ(const Replay *replay, const char *what) {
  Checker *checker = replay->checker;
  fail(checker, TEXT("at node %u the interpreter disagrees on %s", checker->node->id, what));
}

static bool on_branch(const Stmt *statement, bool is_taken, void *data) {
  Replay *replay = data;
  const Trail *trail = replay->trail;
  if (replay->decisions_met == trail->decisions->len) {
    if (trail->end != END_CUT && trail->end != END_FORK)
      differ(replay, "where the path ends");
    return false;
  }
  const Decision *decision = trail->decisions->pdata[replay->decisions_met++];
  bool agrees = decision->statement == statement && decision->is_taken == is_taken;
  if (!agrees)
    differ(replay, arena_printf(replay->checker->arena, "the test at line %u",
                                range_start(statement->range).line));
  return agrees;
}

static bool same_scalar(Term literal, const Datum *datum) {
  if (literal->kind == TERM_FLOAT)
    return isnan(datum->real)
               ? term_make(TERM_FLOAT_IS_NAN, sort_bool(term_table(literal)), 1, &literal)->kind ==
                     TERM_TRUE
               : literal == term_float(literal->sort, datum->real);
  if (literal->kind == TERM_INTEGER)
    return mpz_cmp(literal->integer, datum->integer) == 0;
  return literal->kind == TERM_REAL ||
         (literal->kind == TERM_TRUE) == (mpz_sgn(datum->integer) != 0);
}

static void compare_pointer(Replay *replay, Value value, const Datum *datum, const char *name) {
  const Trail *trail = replay->trail;
  Address address = value_address(trail->conditions->encoder, value);
  Term block = model_value(replay->model, address.block);
  bool is_plain = !datum->block && !datum->function;
  if (block && (mpz_sgn(block->integer) == 0) != is_plain)
    differ(replay, name);
  const Expr *expr = display_address_expr(trail->display, address, replay->model);
  const Datum *wanted = expr ? snapshot_value(replay->run->end, expr) : NULL;
  if (wanted && (wanted->block != datum->block || wanted->offset != datum->offset))
    differ(replay, name);
}

static void compare(Replay *replay, Value value, const Datum *datum, const char *name) {
  Encoder *encoder = replay->trail->conditions->encoder;
  const Type *type = value.type;
  if (!datum || !value.count || type->is_union)
    return;
  for (unsigned i = 0; i < list_length(datum->members); i++) {
    Terms *terms = encoder_terms(encoder);
    const Datum *key = datum->keys ? datum->keys->pdata[i] : NULL;
    compare(replay,
            type->kind == TYPE_STRUCT
                ? value_field(encoder, value, type_field(type, i))
                : value_element(encoder, value,
                                key ? term_integer(terms, key->integer) : term_small(terms, i)),
            datum->members->pdata[i], name);
  }
  if (type_is_aggregate(type) || type->kind == TYPE_MAP)
    return;
  Term is_set = value.set ? model_value(replay->model, value.set[0]) : NULL;
  if (is_set && is_set->kind == TERM_FALSE)
    return;
  replay->checker->compared++;
  Term literal = model_value(replay->model, value.parts[0]);
  if (type->kind == TYPE_POINTER)
    compare_pointer(replay, value, datum, name);
  else if (literal && !same_scalar(literal, datum))
    differ(replay, name);
}

// One that the run never reads is no input, so it need not start with the model's value.
static void compare_global(Replay *replay, const Variable *variable) {
  const Trail *trail = replay->trail;
  Encoder *encoder = trail->conditions->encoder;
  Value first = state_variable(encoder, trail->conditions->entry, variable);
  Value last = state_variable(encoder, trail->state, variable);
  Arena *arena = replay->checker->arena;
  const Expr *now = expr_variable(arena, variable);
  const Expr *is_kept = expr_test(arena, EXPR_EQUAL, now, expr_at(arena, now, label_pre()));
  if (memcmp(first.parts, last.parts, last.count * sizeof(Term)) != 0 ||
      snapshot_test(replay->run->end, is_kept) != TRUTH_TRUE)
    compare(replay, last, snapshot_value(replay->run->end, now), variable->name);
}

static void compare_states(Replay *replay) {
  const Trail *trail = replay->trail;
  Encoder *encoder = trail->conditions->encoder;
  const Snapshot *end = replay->run->end;
  compare(replay, trail->result, replay->run->result, "the result");
  const GPtrArray *variables = state_variables(encoder, trail->state);
  FOR_EACH(const Variable, variable, variables)
    if (variable->kind == VARIABLE_GLOBAL && !variable->in_memory)
      compare_global(replay, variable);
  const GPtrArray *cells = display_cells(trail->display);
  FOR_EACH(const Cell, cell, cells) {
    const Expr *lvalue = display_cell_expr(trail->display, cell, replay->model);
    if (lvalue)
      compare(replay, state_load(encoder, trail->state, cell->address, cell->type),
              snapshot_value(end, lvalue), cell->name);
  }
}

static void replay_leaf(const Trail *trail, Model *model, void *data) {
  Checker *checker = data;
  const Explorer *explorer = checker->explorer;
  Inputs *inputs = inputs_from_model(checker->arena, explorer->program, explorer->function,
                                     trail->conditions, model);
  Replay replay = {checker, trail, model, NULL, 0};
  const Run *run = replay.run = run_function(
      checker->arena, explorer->program, inputs,
      &(RunOptions){.ignores_annotations = true, .data = &replay, .on_branch = on_branch});
  static const RunStatus wanted[] = {[END_RETURN] = RUN_RETURNED,
                                     [END_EXIT] = RUN_EXITED,
                                     [END_ERROR] = RUN_BROKEN,
                                     [END_BLOCKED] = RUN_EXCLUDED};
  bool is_whole = trail->end != END_CUT && trail->end != END_FORK;
  bool is_on_path = replay.decisions_met == trail->decisions->len;
  if (checker->failure || (!is_whole && is_on_path))
    return;
  if (run->status == RUN_STOPPED || (trail->end == END_ERROR && list_length(run->undecided)))
    doubt(checker, TEXT("the interpreter cannot run node %u: %s", checker->node->id,
                        run->reason ? run->reason : "a clause has no known value"));
  else if (!is_on_path || run->status != wanted[trail->end] ||
           (trail->end == END_ERROR && !goal_equal(&run->breach.goal, &trail->goal)))
    differ(&replay,
           TEXT("how the path ends%s%s", run->reason ? ": " : "", run->reason ? run->reason : ""));
  else if (trail->end == END_RETURN || trail->end == END_EXIT)
    compare_states(&replay);
}

json_t *tree_check(const Explorer *explorer, const GPtrArray *nodes) {
  Arena *arena = terms_arena(explorer->terms);
  Explorer fresh = *explorer;
  explorer_start(&fresh);
  Checker *checker = &(Checker){.explorer = &fresh,
                                .arena = arena,
                                .symbols = arena_string_map(arena),
                                .leaves = arena_list(arena)};
  json_t *results = json_array();
  FOR_EACH(const TreeNode, node, nodes) {
    expect(checker, trail_is_feasible(&fresh, node->trail), ANSWER_SAT,
           TEXT("no input reaches node %u", node->id));
    if (!node->children[0])
      list_add(checker->leaves, node);
  }
  json_array_append_new(results, conclude(checker, "satisfiable", "some input reaches each node"));
  check_partition(checker, results);
  FOR_EACH(const TreeNode, leaf, checker->leaves) {
    checker->node = leaf;
    if (!trail_sample(&fresh, leaf->trail, replay_leaf, checker))
      doubt(checker, TEXT("no input was found for node %u", leaf->id));
  }
  json_array_append_new(results, conclude(checker, "commutative",
                                          TEXT("the interpreter takes each leaf's path on its "
                                               "input, and gives the same values (%u compared)",
                                               checker->compared)));
  explorer_end(&fresh);
  return results;
}
