// The facts of the engine, what their parts mean, and the rounds of instantiation.
#include "solver/engine.h"

#include "logic/definition.h"

enum { DEFAULT_DEPTH = 40, MOST_PER_ROUND = 40, STEPS_PER_ROUND = 200, EVALUATIONS_PER_STEP = 16 };
enum { COST_SLACK = 1 }; // a round takes the cheapest instances, and those this much dearer

Engine *engine_new(Solver *solver) {
  Arena *arena = solver->arena;
  Engine *engine = ARENA_NEW(arena, Engine);
  *engine = (Engine){solver,
                     arena,
                     arena_list(arena),
                     arena_list(arena),
                     arena_list(arena),
                     .quantifiers = arena_list(arena)};
  return engine;
}

// What a node was before a scope changed it.
typedef struct {
  Node *node;
  unsigned sides, meant_sides, generation;
} Change;

void engine_push(Engine *engine) {
  g_assert(!engine->changes);
  engine->changes = g_array_new(FALSE, FALSE, sizeof(Change));
  engine->outer_facts = engine->facts->len;
  engine->outer_rules = engine->rules->len;
}

// The plans stay, since Z3 has no part in them.
void engine_pop(Engine *engine) {
  g_autoptr(GArray) changes = g_steal_pointer(&engine->changes);
  for (unsigned i = changes->len; i-- > 0;) {
    Change change = g_array_index(changes, Change, i);
    change.node->sides = change.sides;
    change.node->meant_sides = change.meant_sides;
    change.node->generation = change.generation;
    if (change.node->quantifier)
      change.node->quantifier->generation = change.generation;
  }
  g_ptr_array_set_size(engine->facts, (int)engine->outer_facts);
  for (unsigned i = engine->rules->len; i-- > engine->outer_rules;)
    if (!((const Quantifier *)engine->rules->pdata[i])->outlives_scope)
      g_ptr_array_remove_index(engine->rules, i);
  FOR_EACH(Quantifier, quantifier, engine->quantifiers) {
    g_ptr_array_set_size(quantifier->instances, 0);
    g_hash_table_remove_all(quantifier->made);
    quantifier->ground_parts = NULL;
  }
}

Node *engine_add_node(Engine *engine, Term term) {
  if (term->id >= engine->nodes->len)
    g_ptr_array_set_size(engine->nodes, (int)(2 * term->id) + 1);
  Node *node = engine->nodes->pdata[term->id] = ARENA_NEW(engine->arena, Node);
  node->term = term;
  node->is_ground = is_ground(engine->solver, term);
  return node;
}

static Quantifier *quantifier_new(Engine *engine, Term premise, Rule *rule, unsigned generation) {
  Quantifier *quantifier = ARENA_NEW(engine->arena, Quantifier);
  *quantifier = (Quantifier){premise,
                             rule,
                             engine->solver->in_premise,
                             .generation = generation,
                             .instances = arena_list(engine->arena),
                             .made = arena_pointer_map(engine->arena)};
  list_add(engine->quantifiers, quantifier);
  return quantifier;
}

// A read, said through the store or the choice that its array is. NULL if it is neither.
static Term read_through(Term array, Term index) {
  const Term *parts = array->arguments;
  if (array->kind == TERM_STORE)
    return term_ite(term_equal(parts[1], index), parts[2], term_select(parts[0], index));
  if (array->kind == TERM_ITE) {
    Term then = term_select(parts[1], index);
    return term_ite(parts[0], then, term_select(parts[2], index));
  }
  Term cell = term_read_through_cells(array, index);
  if (cell)
    return cell;
  Term row = array->kind == TERM_SELECT ? read_through(parts[0], parts[1]) : NULL;
  return row ? term_select(row, index) : NULL;
}

// A term that is equal to `term` in every model, or NULL.
static Term definition_of(Term term) {
  const Term *parts = term->arguments;
  Term cases = table_read_as_cases(term);
  if (term->kind == TERM_SELECT)
    return cases ? cases : read_through(parts[0], parts[1]);
  if (term->kind == TERM_APPLY && term->symbol->body && !symbol_is_recursive(term->symbol))
    return term_at_call(term_unfold(term->symbol->body, true), term);
  if (term->kind != TERM_ARRAY_WITHIN)
    return NULL;
  Term index = term_fresh("k", parts[1]->sort);
  Term cell = term_rebuild(term, (Term[]){term_select(parts[0], index), parts[1], parts[2]});
  return term_forall(1, &index, cell);
}

static void note(Engine *engine, Term term, unsigned sides, unsigned generation);

// Ties the node's term to its meaning, as far as `sides` need.
static void state_meaning(Engine *engine, Node *node, unsigned sides, unsigned generation) {
  Solver *solver = engine->solver;
  Z3_context z3 = solver->z3;
  unsigned unstated = sides & ~node->meant_sides;
  node->meant_sides |= sides;
  note(engine, node->meaning, sides, generation);
  Z3_ast name = translate(solver, node->term), meaning = translate(solver, node->meaning);
  if (unstated == SIDE_BOTH)
    session_side_fact(solver, Z3_mk_eq(z3, name, meaning));
  else if (unstated == SIDE_TRUE)
    session_side_fact(solver, Z3_mk_implies(z3, name, meaning));
  else if (unstated == SIDE_FALSE)
    session_side_fact(solver, Z3_mk_implies(z3, meaning, name));
}

// Z3 gives values only to terms that it has seen, so it is shown those that hide under a binder.
static bool show_ground_part(Term term, void *data) {
  Engine *engine = data;
  Solver *solver = engine->solver;
  if (term->open_depth > 0 || !is_ground(solver, term) ||
      (term->kind != TERM_APPLY && !is_occurrence(term)) || term->sort->kind == SORT_BOOL)
    return true;
  if (!engine_node(engine, term)->sides) {
    Z3_ast value = translate(solver, term);
    session_side_fact(solver,
                      session_helper(solver, "seen", Z3_mk_bool_sort(solver->z3), 1, &value));
  }
  note(engine, term, SIDE_BOTH, engine->generation);
  return false;
}

static void show_ground_parts(Engine *engine, Term body, unsigned generation) {
  unsigned before = engine->generation;
  engine->generation = generation;
  term_walk(body, NULL, show_ground_part, engine);
  engine->generation = before;
}

// The quantifier's `body` at `witness`, which is also said to be the least. There is such a one if
// the body bounds its variable from below.
static Term at_least_witness(Term quantifier, Term body, Term witness) {
  bool is_existential = quantifier->kind == TERM_EXISTS, has_floor = false;
  Term sought = is_existential ? body : term_not(body);
  g_autoptr(GPtrArray) conditions = g_ptr_array_new();
  term_conjuncts(sought, conditions);
  FOR_EACH(TermNode, condition, witness->sort->kind == SORT_INT ? conditions : NULL)
    has_floor |=
        condition->kind == TERM_LESS_EQUAL && condition->arguments[0]->sort == witness->sort &&
        !term_contains(
            term_subtract(term_subtract(condition->arguments[1], condition->arguments[0]), witness),
            witness);
  if (!has_floor)
    return body;
  Term other = term_fresh("earlier", witness->sort);
  Term is_earlier =
      term_and(term_less(other, witness), term_substitute(sought, 1, &witness, &other));
  sought = term_and(sought, term_forall(1, &other, term_not(is_earlier)));
  return is_existential ? sought : term_not(sought);
}

static void note_quantifier(Engine *engine, Node *node, unsigned sides, unsigned generation) {
  Term formula = node->term;
  unsigned universal = formula->kind == TERM_FORALL ? SIDE_TRUE : SIDE_FALSE;
  if (sides & universal) {
    if (!node->quantifier)
      node->quantifier = quantifier_new(
          engine, universal == SIDE_TRUE ? formula : term_not(formula), NULL, generation);
    node->quantifier->generation = node->generation;
    show_ground_parts(engine, formula->arguments[0], generation);
  }
  if (sides & ~universal) {
    Term witnesses[formula->binders->count];
    if (!node->meaning) {
      node->meaning = term_open(formula, witnesses);
      if (engine->solver->encoding.takes_least && formula->binders->count == 1)
        node->meaning = at_least_witness(formula, node->meaning, witnesses[0]);
    }
    state_meaning(engine, node, SIDE_BOTH & ~universal, generation);
  }
}

static unsigned sides_of_argument(Term term, unsigned place, unsigned sides) {
  if (term->kind == TERM_NOT)
    return sides == SIDE_BOTH ? sides : SIDE_BOTH & ~sides;
  bool is_kept =
      term->kind == TERM_AND || term->kind == TERM_OR || (term->kind == TERM_ITE && place > 0);
  return is_kept ? sides : SIDE_BOTH;
}

static void note(Engine *engine, Term term, unsigned sides, unsigned generation) {
  Node *node = engine_node(engine, term);
  if ((sides & ~node->sides) == 0 && node->generation <= generation)
    return;
  if (engine->changes)
    g_array_append_vals(engine->changes,
                        &(Change){node, node->sides, node->meant_sides, node->generation}, 1);
  bool is_new = node->sides == 0;
  node->generation = is_new ? generation : MIN(node->generation, generation);
  node->sides |= sides;
  if (term->kind == TERM_FORALL || term->kind == TERM_EXISTS) {
    node->burden = 3;
    note_quantifier(engine, node, sides, generation);
    return;
  }
  if (term->kind == TERM_LAMBDA)
    return;
  node->burden = is_occurrence(term);
  for (unsigned i = 0; i < term->count; i++) {
    note(engine, term->arguments[i], sides_of_argument(term, i, sides), generation);
    node->burden = MAX(node->burden, engine_node(engine, term->arguments[i])->burden);
  }
  if (is_new)
    node->meaning = definition_of(term);
  if (node->meaning) {
    state_meaning(engine, node, sides, generation);
    node->burden = MAX(node->burden, engine_node(engine, node->meaning)->burden);
  }
}

void engine_assert(Engine *engine, Term formula, unsigned generation) {
  formula = term_unfold(formula, true);
  list_add(engine->facts, formula);
  note(engine, formula, SIDE_TRUE, generation);
  session_side_fact(engine->solver, translate(engine->solver, formula));
}

void engine_add_rule(Engine *engine, const Rule *rule) {
  if (rule->variables->len == 0) {
    engine_assert(engine, rule->body, 0);
    return;
  }
  Rule *own = arena_copy(engine->arena, rule, sizeof *rule);
  own->body = term_unfold(rule->body, true);
  Quantifier *quantifier = quantifier_new(engine, NULL, own, 0);
  quantifier->is_lemma = false;
  list_add(engine->rules, quantifier);
  show_ground_parts(engine, own->body, GENERATION_HYPOTHESIS);
}

// Reads through stores are spelled out as they are met. This is for an array that only equals one.
void engine_note_array_sort(Engine *engine, const Sort *sort) {
  Solver *solver = engine->solver;
  Rule *rule = rule_new(solver, NULL, 1);
  const Sort *sorts[] = {sort, sort_int(solver->terms), sort->element, sort_int(solver->terms)};
  for (size_t i = 0; i < G_N_ELEMENTS(sorts); i++)
    list_add(rule->variables, session_variable(solver, "x", sorts[i]));
  const Term *variables = terms_in(rule->variables);
  Term store = term_store(variables[0], variables[1], variables[2]);
  Term read = term_select(store, variables[3]);
  list_add(rule->triggers, read);
  rule->body = term_equal(read, read_through(store, variables[3]));
  engine_add_rule(engine, rule);
  ((Quantifier *)engine->rules->pdata[engine->rules->len - 1])->outlives_scope = true;
}

// Returns whether it is new.
static bool instantiate(Engine *engine, const Match *match) {
  Solver *solver = engine->solver;
  Quantifier *quantifier = match->quantifier;
  Term instance = term_unfold(match_instance(match), true);
  if (instance->kind == TERM_TRUE || !g_hash_table_add(quantifier->made, (void *)instance))
    return false;
  list_add(quantifier->instances, instance);
  note(engine, instance, SIDE_TRUE, match->generation);
  Z3_ast fact = translate(solver, instance);
  if (quantifier->premise)
    fact = Z3_mk_implies(solver->z3, translate(solver, quantifier->premise), fact);
  session_side_fact(solver, fact);
  return true;
}

static int by_cost(const void *a, const void *b) {
  const Match *first = a, *second = b;
  if (first->cost != second->cost)
    return first->cost < second->cost ? -1 : 1;
  return (first->order > second->order) - (first->order < second->order);
}

// Returns whether there was any to add.
static bool add_cheapest_instances(Engine *engine) {
  g_array_sort(engine->matches, by_cost);
  unsigned depth = engine->solver->encoding.depth, added = 0;
  unsigned limit = depth ? depth : DEFAULT_DEPTH;
  for (unsigned i = 0; i < engine->matches->len && added < MOST_PER_ROUND; i++) {
    const Match *match = &g_array_index(engine->matches, Match, i);
    if (match->cost > limit)
      break;
    if (instantiate(engine, match) && added++ == 0)
      limit = MIN(limit, match->cost + COST_SLACK);
  }
  axioms_flush(engine->solver);
  return added > 0;
}

bool engine_refine(Engine *engine, Z3_model model) {
  Arena *scratch = arena_new();
  engine->round++;
  engine->scratch = scratch;
  engine->model = model;
  engine->matches =
      arena_own(scratch, g_array_new(FALSE, FALSE, sizeof(Match)), (GDestroyNotify)g_array_unref);
  engine->evaluations = 0;
  valuation_survey(engine);
  FOR_EACH(Quantifier, quantifier, engine->active)
    matches_find(engine, quantifier);
  engine->solver->own_steps +=
      STEPS_PER_ROUND + ((double)engine->evaluations / EVALUATIONS_PER_STEP);
  bool has_grown = add_cheapest_instances(engine);
  arena_free(scratch);
  return has_grown;
}
