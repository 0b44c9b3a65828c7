// Paths, facts and obligations, and the generator's entry.
#include "prove/walk.h"

#include "analysis/confinement.h"
#include "analysis/unset.h"
#include "core/traits.h"
#include "prove/hints.h"

// A longer guard gets a name, which keeps a long run of early returns linear.
enum { LONGEST_GUARD = 12, SEPARATE_RETURNS = 8, GLOBALS_MET_AT_ENTRY = 64 };

void walk_refuse(Walk *walk, Unsupported unsupported) {
  if (!unsupported.what || conditions_are_void(walk->conditions))
    return;
  walk->conditions->unsupported = unsupported;
  walk->conditions->has_only_gaps = false;
}

void walk_note_gaps(Walk *walk, const Function *function) {
  Conditions *conditions = walk->conditions;
  FOR_EACH(const Function, callee, conditions->unsupported.what ? NULL : function->callees) {
    if (function_is_gap(callee)) {
      conditions->unsupported = callee->unsupported;
      conditions->has_only_gaps = true;
      return;
    }
  }
}

void walk_note_assumption(Walk *walk, Range range, const char *text) {
  grounds_assume(walk->arena, walk->conditions->grounds, range, text);
}

void walk_note_inferred(Walk *walk, Range range, const GPtrArray *clauses) {
  const char *text = confinement_assumption(walk->program, clauses);
  if (text)
    walk_note_assumption(walk, range, text);
}

void walk_focus(Walk *walk, Path path, Range place) {
  encoder_set_path(walk->encoder, path.guard, place);
}

void walk_assume(Walk *walk, Path path, Term fact) {
  // Each conjunct is a fact of its own, so that a goal can be given only those it needs.
  if (fact->kind == TERM_AND) {
    for (unsigned i = 0; i < fact->count; i++)
      walk_assume(walk, path, fact->arguments[i]);
    return;
  }
  fact = term_implies(path.guard, fact);
  if (fact->kind != TERM_TRUE)
    list_add(encoder_facts(walk->encoder), fact);
}

void walk_oblige(Walk *walk, Path path, Goal goal, Term formula, bool is_assumed) {
  // Most of these checks are of objects that the rule says nothing about.
  if (formula->kind == TERM_TRUE && goal.kind == GOAL_MEMORY &&
      expr_has_trait(goal.clause->predicate, TRAIT_OBJECT_RULE))
    return;
  bool is_hint = hints_hold(walk->options->hints, goal.clause);
  goal.site = walk->site;
  if (!walk->options->trial || is_hint || set_bits_concern(walk, &goal)) {
    Obligation obligation = {.goal = goal,
                             .fact_count = walk->conditions->facts->len,
                             .guard = path.guard,
                             .formula = formula,
                             .state = path.state,
                             .is_hint = is_hint,
                             .is_foreign = walk->activation->is_foreign};
    list_add(walk->conditions->obligations,
             arena_copy(walk->arena, &obligation, sizeof obligation));
  }
  if (is_assumed)
    walk_assume(walk, path, formula);
}

bool walk_wants_frame(const Walk *walk, Goal goal) {
  const ConditionOptions *options = walk->options;
  goal.site = walk->site;
  Obligation obligation = {.goal = goal, .is_foreign = walk->activation->is_foreign};
  return !options->wants_frame || options->wants_frame(&obligation, options->data);
}

static void note_admitted(Walk *walk, const Clause *clause) {
  // One in the library is a part of the contract or model that is listed.
  if (clause->range.file && clause->range.file->is_library)
    return;
  walk_note_assumption(walk, clause->range,
                       arena_printf(walk->arena, "admitted: %s", clause_text(walk->arena, clause)));
}

// What arrays hold seldom decides which cells are set, and slows a trial, which may do without it.
static bool is_beside_the_point(const Walk *walk, const Clause *clause) {
  const Expr *predicate = clause->predicate;
  return walk->options->trial && walk->top->function->speaks_cbmc &&
         expr_contains(predicate, EXPR_FORALL) && !expr_contains(predicate, EXPR_IS_SET) &&
         !expr_asks_initialized(predicate) && clause->kind != GOAL_INITIALIZED;
}

void walk_clause(Walk *walk, Path path, Goal goal, Scope scope) {
  const Clause *clause = goal.clause;
  if (is_beside_the_point(walk, clause))
    return;
  if (walk->conditions->is_abridged) {
    if (clause->role != CLAUSE_ADMIT && !expr_has_trait(clause->predicate, TRAIT_OBJECT_RULE))
      walk_oblige(walk, path, goal, term_bool(walk->terms, false), false);
    return;
  }
  walk_focus(walk, path, clause->range);
  Term formula = encode_term(walk->encoder, scope, clause->predicate);
  if (clause->role == CLAUSE_ADMIT) {
    note_admitted(walk, clause);
    walk_assume(walk, path, formula);
  } else {
    walk_oblige(walk, path, goal, formula, clause->role == CLAUSE_ASSERT);
  }
}

void walk_assume_clauses(Walk *walk, Path path, const GPtrArray *clauses, Scope scope) {
  FOR_EACH(const Clause, clause, clauses) {
    if (clause->role == CLAUSE_CHECK || is_beside_the_point(walk, clause))
      continue;
    if (clause->role == CLAUSE_ADMIT)
      note_admitted(walk, clause);
    walk_focus(walk, path, clause->range);
    walk_assume(walk, path, encode_term(walk->encoder, scope, clause->predicate));
  }
}

void walk_event(Walk *walk, Path path, Event event) {
  event.site = walk->site;
  event.guard = path.guard;
  event.fact_count = walk->conditions->facts->len;
  list_add(walk->conditions->events, arena_copy(walk->arena, &event, sizeof event));
}

static Term shortened(Walk *walk, Term guard) {
  if (guard->count <= LONGEST_GUARD || walk->options->choose ||
      (guard->kind != TERM_AND && guard->kind != TERM_OR))
    return guard;
  Term name = term_fresh("reached", guard->sort);
  list_add(encoder_facts(walk->encoder), term_equal(name, guard));
  return name;
}

Path path_where(Walk *walk, Path path, Term condition) {
  Term guard = shortened(walk, term_and(path.guard, condition));
  return (Path){guard, guard->kind == TERM_FALSE ? NULL : path.state};
}

Path path_lost(Walk *walk) {
  walk->losses++;
  return (Path){term_bool(walk->terms, false), NULL};
}

Path path_cut(Walk *walk, Path path, const Stmt *stmt) {
  walk_event(walk, path, (Event){.kind = EVENT_CUT, .statement = stmt, .before = path.state});
  if (walk->options->is_exhaustive)
    walk_oblige(walk, path, (Goal){.kind = GOAL_TERMINATES, .statement = stmt},
                term_bool(walk->terms, false), false);
  return path_lost(walk);
}

static bool has_conjunct(Term guard, Term conjunct) {
  for (unsigned i = 0; guard->kind == TERM_AND && i < guard->count; i++)
    if (guard->arguments[i] == conjunct)
      return true;
  return guard == conjunct;
}

// The conjuncts of `guard` that `other` has too, or those that it has not.
static Term conjuncts_where(Walk *walk, Term guard, Term other, bool are_shared) {
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  bool is_conjunction = guard->kind == TERM_AND;
  for (unsigned i = 0; i < (is_conjunction ? guard->count : 1); i++) {
    Term conjunct = is_conjunction ? guard->arguments[i] : guard;
    if (has_conjunct(other, conjunct) == are_shared)
      list_add(kept, conjunct);
  }
  return term_all(walk->terms, kept->len, (const Term *)kept->pdata);
}

// No execution is on both paths, so what only one guard says tells them apart.
static Term path_distinction(Walk *walk, Path a, Path b) {
  return conjuncts_where(walk, a.guard, b.guard, false);
}

Path path_join(Walk *walk, Path a, Path b) {
  if (!a.state || !b.state)
    return a.state ? a : b;
  Term only_a = path_distinction(walk, a, b), only_b = path_distinction(walk, b, a);
  Term shared = conjuncts_where(walk, a.guard, b.guard, true);
  return (Path){shortened(walk, term_and(shared, shortened(walk, term_or(only_a, only_b)))),
                state_merge(walk->encoder, only_a, a.state, b.state)};
}

Path walk_gather_exits(Walk *walk, unsigned first, const Stmt *target, Path path) {
  for (unsigned i = walk->exits->len; i-- > first;) {
    const Exit *exit = &g_array_index(walk->exits, Exit, i);
    if (exit->leaves == target) {
      path = path_join(walk, exit->path, path);
      walk->losses--;
      g_array_remove_index(walk->exits, i);
    }
  }
  return path;
}

Exit exits_join(Walk *walk, const GArray *returns) {
  Exit joined = {.path = {term_bool(walk->terms, false), NULL}};
  for (unsigned i = returns->len; i-- > 0;) {
    const Exit *exit = &g_array_index(returns, Exit, i);
    joined.result =
        joined.path.state && exit->result.type
            ? value_choose(walk->encoder, path_distinction(walk, exit->path, joined.path),
                           exit->result, joined.result)
            : exit->result;
    joined.path = path_join(walk, exit->path, joined.path);
  }
  return joined;
}

bool walk_is_search(const Walk *walk) {
  return walk->options->runs_for_real != NULL;
}

bool walk_runs_for_real(const Walk *walk, const Stmt *statement) {
  if (walk->options->is_exhaustive)
    return statement->loop ? !statement->loop->contract.annotation.file
                           : !function_has_written_contract(statement->callee);
  return walk_is_search(walk) &&
         walk->options->runs_for_real(statement, walk->site, walk->options->data);
}

const Contract *walk_contract_of(const Walk *walk, const Function *function) {
  return interface_contract(walk->options->additions, function);
}

const State *walk_mark(Walk *walk, const State *state, const Label *label) {
  if (!g_ptr_array_find(walk->activation->labels, label, NULL))
    list_add(walk->activation->labels, label);
  return state_with_label(walk->encoder, state, label, state);
}

// --- The verified function ---

typedef struct {
  Encoder *encoder;
  const State *state;
} Survey;

static bool meet_global(const Expr *expr, void *data) {
  Survey *survey = data;
  if (expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_GLOBAL &&
      expr->variable->in_memory &&
      encoder_last_static_block(survey->encoder) < GLOBALS_MET_AT_ENTRY)
    state_address(survey->encoder, survey->state, expr->variable);
  return true;
}

static void meet_globals_of(const Function *function, Survey *survey) {
  contract_walk_exprs(function->contract, meet_global, survey);
  stmt_walk_exprs(function->body, meet_global, survey);
}

// A search must know from the start which blocks are globals, or its inputs could not be built.
static void meet_globals(Walk *walk, const Function *function, const State *state) {
  Survey survey = {.encoder = walk->encoder, .state = state};
  const GPtrArray *bodies = walk->options->bodies;
  if (!bodies && !walk_is_search(walk)) {
    meet_globals_of(function, &survey);
    return;
  }
  FOR_EACH(const Function, each, bodies ? bodies : function_reachable(walk->arena, function)) {
    meet_globals_of(each, &survey);
    if (!walk_is_search(walk))
      break;
  }
}

static void finish_returns(Walk *walk, const GArray *returns) {
  // A postcondition is easier to prove at each return than over their merge.
  bool is_separate = returns->len <= SEPARATE_RETURNS && !walk_is_search(walk);
  for (unsigned i = 0; is_separate && i < returns->len; i++)
    walk_postcondition(walk, g_array_index(returns, Exit, i).path,
                       g_array_index(returns, Exit, i).result);
  Exit joined = exits_join(walk, returns);
  if (!joined.path.state)
    return;
  if (!is_separate)
    walk_postcondition(walk, joined.path, joined.result);
  walk_event(walk, joined.path,
             (Event){.kind = EVENT_RETURN,
                     .before = walk->conditions->entry,
                     .after = joined.path.state,
                     .value = joined.result});
}

// A list that is presumed to be null is given that value, so that the code for any other falls
// away.
static const State *with_null_lists(Walk *walk, const State *state, const Function *function) {
  FOR_EACH(const Clause, clause, function->presumed) {
    const Expr *test = clause->predicate->kind == EXPR_NOT ? clause->predicate->operands[0] : NULL;
    if (test && test->kind == EXPR_NOT_EQUAL && test->operands[1]->kind == EXPR_NULL)
      state = state_assign(walk->encoder, state, test->operands[0], test->operands[1]);
  }
  return state;
}

static void walk_function(Walk *walk, const Function *function) {
  Activation top = {.function = function, .contract = walk_contract_of(walk, function)};
  ReceivedBits received = set_bits_received(walk, top.contract);
  encoder_receive(walk->encoder, received, interface_makes_unset(function));
  Path path = {term_bool(walk->terms, true), state_entry(walk->encoder, function->is_main)};
  meet_globals(walk, function, path.state);
  GPtrArray *arguments = arena_list(walk->arena);
  FOR_EACH(const Variable, parameter, function->parameters) {
    Value value = value_fresh(walk->encoder, parameter->type, parameter->name, BOUNDS_RECEIVED);
    if (received == RECEIVED_ANY && type_is_aggregate(parameter->type))
      value = value_with_any_set_bits(walk->encoder, value);
    list_add(arguments, arena_copy(walk->arena, &value, sizeof value));
  }
  walk->top = walk->activation = &top;
  path = walk_enter(walk, path, &top, arguments);
  walk->conditions->entry = path.state;
  leaks_begin(walk, path, arguments);
  walk_assume_clauses(walk, path, top.contract ? top.contract->requires : NULL, top.scope);
  walk_assume_clauses(walk, path, function->presumed, top.scope);
  FOR_EACH(const Clause, clause, function->presumed)
    walk_note_assumption(walk, clause->range, clause->text);
  path.state = with_null_lists(walk, path.state, function);
  if (walk->options->trial)
    path = set_bits_begin_trial(walk, path);
  walk->must_terminate = termination_requirement(walk, &top);
  walk->conditions->entry_facts = walk->conditions->facts->len;
  bool checks_coverage = top.contract && !walk->options->ignores_annotations;
  FOR_EACH(const Clause, clause, checks_coverage ? top.contract->coverage : NULL) {
    walk_oblige(walk, path, (Goal){.kind = clause->kind, .clause = clause},
                encode_term(walk->encoder, top.scope, clause->predicate), false);
  }
  g_autoptr(GArray) returns = g_array_new(false, false, sizeof(Exit));
  walk_body(walk, path, returns);
  finish_returns(walk, returns);
  walk->top = walk->activation = NULL;
}

Conditions *conditions_generate(Terms *terms, const Program *program, const Function *function,
                                const ConditionOptions *options) {
  Arena *arena = terms_arena(terms);
  Encoder *encoder = options->runs_for_real ? encoder_new_for_search(terms, program, function)
                                            : encoder_new(terms, program, function);
  if (options->is_sketch)
    encoder_sketch(encoder);
  if (options->expand)
    encoder_expand(encoder, options->expand, options->expand);
  Conditions *conditions = ARENA_NEW(arena, Conditions);
  *conditions = (Conditions){.encoder = encoder,
                             .facts = encoder_facts(encoder),
                             .obligations = arena_list(arena),
                             .events = arena_list(arena),
                             .grounds = arena_list(arena),
                             .first_past_gap = UINT_MAX};
  g_autoptr(GArray) exits = g_array_new(false, false, sizeof(Exit));
  Walk walk = {.arena = arena,
               .terms = terms,
               .program = program,
               .options = options,
               .conditions = conditions,
               .encoder = encoder,
               .frames = frames_new(arena, program),
               .exits = exits};
  if (encoder_has_byte_view(encoder))
    frames_distrust_memory(walk.frames);
  walk_refuse(&walk, function->unsupported);
  walk_refuse(&walk, function->unsupported_contract);
  if (conditions->unsupported.what || walk_is_needless(&walk, function))
    conditions->entry = state_entry(encoder, false);
  else
    walk_function(&walk, function);
  walk_refuse(&walk, encoder_unsupported(encoder));
  encoder_set_path(encoder, term_bool(terms, true), function->range);
  return conditions;
}
