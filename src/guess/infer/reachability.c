#include "infer/reachability.h"

#include "base/pool.h"
#include "infer/checker.h"
#include "infer/reads.h"
#include "infer/watch.h"
#include "solver/horn.h"

enum { MANY_STATES = 4, MOST_CLAUSES = 80, FEW_LEMMAS = 12, FEW_MOVERS = 4 };

typedef struct {
  Arena *arena;
  const Hunt *hunt;
  const GPtrArray *known;
  GPtrArray *arguments; // for each of the hunt's shapes, its integers (Expr)
  Checker *checker;
  GPtrArray *relations; // Symbol, likewise: of whether the loop is reached, and those integers
  double seconds;
} System;

typedef struct {
  const Shape *shape;
  GHashTable *values; // Mover to the numbers (Expr) that it is compared with
  bool is_found;
} SwitchSearch;

static bool note_switch(const Stmt *stmt, void *data) {
  SwitchSearch *search = data;
  Arena *arena = search->shape->arena;
  const Expr *test = stmt->kind == STMT_IF ? form_tidy(arena, stmt->value) : NULL;
  const Mover *mover = test && test->kind == EXPR_EQUAL && test->operands[1]->kind == EXPR_INTEGER
                           ? shape_mover(search->shape, test->operands[0])
                           : NULL;
  if (mover && !mover->step) {
    if (!g_hash_table_contains(search->values, mover))
      g_hash_table_insert(search->values, (void *)mover, arena_list(arena));
    GPtrArray *values = g_hash_table_lookup(search->values, mover);
    forms_add(values, test->operands[1]);
    search->is_found |= values->len >= MANY_STATES;
  }
  return true;
}

bool reachability_is_called_for(const Hunt *hunt) {
  FOR_EACH(const Shape, shape, hunt->shapes) {
    SwitchSearch search = {shape, arena_pointer_map(hunt->arena), false};
    stmt_walk(shape->loop, note_switch, &search);
    if (search.is_found)
      return true;
  }
  return false;
}

typedef struct {
  Arena *arena;
  GPtrArray *places; // Expr
} Relevance;

static bool is_integer_place(const Expr *expr) {
  return form_is_lvalue(expr) && form_is_scalar(expr);
}

// What is tested, passed, or assigned to something that matters.
static bool note_relevant(const Stmt *stmt, void *data) {
  const Relevance *relevance = data;
  bool is_idle =
      (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE &&
       !stmt->target->variable->in_memory && stmt->target->variable->kind != VARIABLE_GLOBAL &&
       !forms_have(relevance->places, stmt->target)) ||
      (stmt->kind == STMT_ASSUME && stmt->is_synthetic);
  forms_collect(is_idle ? NULL : stmt->value, is_integer_place, relevance->places);
  forms_collect(stmt->clause ? stmt->clause->predicate : NULL, is_integer_place, relevance->places);
  FOR_EACH(const Expr, argument, stmt->arguments)
    forms_collect(argument, is_integer_place, relevance->places);
  return true;
}

// Each one more slows the search.
static GPtrArray *arguments_of(const Shape *shape) {
  Arena *arena = shape->arena;
  Relevance relevance = {arena, arena_list(arena)};
  FOR_EACH(const Expr, claim, shape->claims)
    forms_collect(claim, is_integer_place, relevance.places);
  for (unsigned count = G_MAXUINT; count != relevance.places->len;) {
    count = relevance.places->len;
    stmt_walk(shape->function->body, note_relevant, &relevance);
  }
  GPtrArray *arguments = arena_list(arena);
  FOR_EACH(const Mover, mover, shape->movers)
    if (mover->place->kind != EXPR_VARIABLE || mover->place->variable->in_memory ||
        mover->place->variable->kind == VARIABLE_GLOBAL ||
        forms_have(relevance.places, mover->place))
      forms_add(arguments, mover->value);
  FOR_EACH(const Expr, term, shape->watch ? shape->watch->terms : NULL)
    if (type_is_integral(term->type) && !form_is_deep(term) && !shape_mover(shape, term) &&
        (shape->movers->len <= FEW_MOVERS || term->kind != EXPR_AT ||
         !shape_mover(shape, term->operands[0]) ||
         shape_mover(shape, term->operands[0])->direction))
      forms_add(arguments, term);
  return arguments;
}

static Term relation_at(const System *system, const Checkpoint *point, Term is_reached) {
  unsigned index = 0;
  g_ptr_array_find(system->hunt->shapes, point->shape, &index);
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  list_add(values, is_reached);
  FOR_EACH(const Expr, argument, system->arguments->pdata[index]) {
    Value value = encode_value(system->hunt->conditions->encoder, point->state,
                               shape_annotation(point->shape, argument));
    list_add(values, reads_spell_out(system->checker->reads, value.parts[0]));
  }
  return term_apply(system->relations->pdata[index], terms_in(values));
}

// A NULL `conclusion` is the question's formula.
static HornClause *clause_of(const System *system, Question question, Term conclusion) {
  Checker *checker = system->checker;
  Terms *terms = term_table(question.guard);
  Claim claim = checker_pose(checker, question, system->known);
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  for (unsigned i = 0; i < question.fact_count; i++)
    if (!((Term)checker->conditions->facts->pdata[i])->has_quantifier)
      list_add(parts, checker->conditions->facts->pdata[i]);
  list_add(parts, claim.guard);
  if (!conclusion)
    list_add(parts, term_not(question.formula));
  HornClause clause = {
      reads_spell_out(checker->reads, term_all(terms, parts->len, terms_in(parts))),
      arena_list(system->arena), conclusion};
  for (unsigned i = 0; i < question.top_count; i++) {
    const Checkpoint *top = checker->tops->pdata[i];
    list_add(clause.premises,
             relation_at(system, top, reads_spell_out(checker->reads, top->question.guard)));
  }
  return arena_copy(system->arena, &clause, sizeof clause);
}

// Of a loop that is not reached, anything holds.
static HornClause *declare(System *system, Terms *terms, const GPtrArray *arguments) {
  g_autoptr(GPtrArray) domain = g_ptr_array_new(), values = g_ptr_array_new();
  for (unsigned i = 0; i <= arguments->len; i++) {
    list_add(domain, i ? sort_int(terms) : sort_bool(terms));
    list_add(values, i ? term_fresh("any", sort_int(terms)) : term_bool(terms, false));
  }
  const Symbol *relation =
      symbol_new("invariant", domain->len, (const Sort *const *)domain->pdata, sort_bool(terms));
  list_add(system->relations, relation);
  HornClause clause = {term_bool(terms, true), NULL, term_apply(relation, terms_in(values))};
  return arena_copy(system->arena, &clause, sizeof clause);
}

static json_t *solve_in_worker(G_GNUC_UNUSED size_t index, void *data) {
  System *system = data;
  const Hunt *hunt = system->hunt;
  Terms *terms = encoder_terms(hunt->conditions->encoder);
  system->checker = checker_new(hunt->conditions, CHECK_GROUND, checker_plain_encoding(),
                                hunt->shapes, hunt->candidates->len);
  GPtrArray *clauses = arena_list(system->arena);
  FOR_EACH(const GPtrArray, arguments, system->arguments)
    list_add(clauses, declare(system, terms, arguments));
  FOR_EACH(const Checkpoint, point, system->checker->checkpoints)
    list_add(clauses, clause_of(system, point->question,
                                relation_at(system, point, term_bool(terms, true))));
  FOR_EACH(const Obligation, obligation, hunt->conditions->obligations)
    if (goals_have(hunt->targets, &obligation->goal) && obligation->formula->kind != TERM_TRUE &&
        obligation->goal.kind != GOAL_LOOP_ASSIGNS && !obligation->formula->has_quantifier)
      list_add(clauses, clause_of(system, checker_question(system->checker, obligation), NULL));
  return clauses->len <= MOST_CLAUSES ? horn_solve(system->relations, clauses, system->seconds)
                                      : NULL;
}

static const Expr *combine(Arena *arena, const char *name, const Expr *left, const Expr *right) {
  static const struct {
    const char *name;
    ExprKind kind;
  } operators[] = {{"and", EXPR_AND},       {"or", EXPR_OR},      {"=", EXPR_EQUAL},
                   {"<=", EXPR_LESS_EQUAL}, {"<", EXPR_LESS},     {"+", EXPR_ADD},
                   {"-", EXPR_SUBTRACT},    {"*", EXPR_MULTIPLY}, {"div", EXPR_DIVIDE},
                   {"mod", EXPR_REMAINDER}};
  for (size_t i = 0; i < G_N_ELEMENTS(operators) && left && right; i++) {
    ExprKind kind = operators[i].kind;
    if (!g_str_equal(name, operators[i].name))
      continue;
    if (left->type->kind == TYPE_BOOLEAN)
      return form_test(arena, kind == EXPR_EQUAL ? EXPR_IFF : kind, left, right);
    if (kind == EXPR_EQUAL || kind == EXPR_LESS_EQUAL || kind == EXPR_LESS) {
      Affine gap = affine_between(arena, left, right);
      return affine_count(gap) ? affine_test(gap, kind) : form_test(arena, kind, left, right);
    }
    const Expr *result = expr_binary(arena, kind, type_integer(), left, right);
    // C's remainder has the sign of the dividend.
    return kind == EXPR_REMAINDER
               ? expr_binary(arena, kind, type_integer(),
                             expr_binary(arena, EXPR_ADD, type_integer(), result, right), right)
               : result;
  }
  return NULL;
}

// NULL if no annotation says it.
static const Expr *read_formula(Arena *arena, const json_t *formula, const GPtrArray *arguments) {
  if (json_is_boolean(formula))
    return expr_boolean(arena, json_is_true(formula));
  if (json_is_integer(formula))
    return expr_small(arena, json_integer_value(formula));
  if (json_is_object(formula)) {
    size_t index = json_integer_value(json_object_get(formula, "argument"));
    return index == 0                ? expr_boolean(arena, true)
           : index <= arguments->len ? arguments->pdata[index - 1]
                                     : NULL;
  }
  const char *name = json_string_value(json_array_get(formula, 0));
  if (!name)
    return NULL;
  const Expr *result = read_formula(arena, json_array_get(formula, 1), arguments);
  if (g_str_equal(name, "not")) {
    result = form_not(arena, result);
    bool is_reversed =
        result && (result->kind == EXPR_GREATER || result->kind == EXPR_GREATER_EQUAL);
    return is_reversed
               ? combine(arena, result->kind == EXPR_GREATER ? "<" : "<=", result->operands[1],
                         result->operands[0])
               : result;
  }
  for (size_t i = 2; i < json_array_size(formula); i++)
    result =
        combine(arena, name, result, read_formula(arena, json_array_get(formula, i), arguments));
  return result;
}

static void add_lemmas(Guesses *guesses, const json_t *formula, const GPtrArray *arguments) {
  Arena *arena = guesses->arena;
  g_autoptr(GPtrArray) lemmas = g_ptr_array_new();
  const char *name = json_string_value(json_array_get(formula, 0));
  if (g_strcmp0(name, "and") != 0)
    forms_flatten(read_formula(arena, formula, arguments), EXPR_AND, lemmas);
  for (size_t i = 1; g_strcmp0(name, "and") == 0 && i < json_array_size(formula); i++)
    forms_flatten(read_formula(arena, json_array_get(formula, i), arguments), EXPR_AND, lemmas);
  // They stand or fall together, and many would be slow to sort out.
  if (lemmas->len > FEW_LEMMAS)
    guess_add_whole(guesses, form_all(arena, lemmas), 0);
  FOR_EACH(const Expr, lemma, lemmas->len > FEW_LEMMAS ? NULL : lemmas)
    guess_add_whole(guesses, lemma, 0);
}

void reachability_guess(const Hunt *hunt, const GPtrArray *known, GHashTable *guesses_of) {
  Arena *arena = hunt->arena;
  System system = {arena,
                   hunt,
                   arena_list(arena),
                   arena_list(arena),
                   NULL,
                   arena_list(arena),
                   hunt->seconds * (reachability_is_called_for(hunt) ? 2.5 : 0.5)};
  FOR_EACH(const Candidate, candidate, known)
    if (!candidate->is_deep && !candidate->is_nonlinear && candidate->guess->kind != EXPR_IMPLIES)
      list_add((GPtrArray *)system.known, candidate);
  FOR_EACH(const Shape, shape, hunt->shapes)
    list_add(system.arguments, arguments_of(shape));
  solver_warm_up();
  json_auto_t *solution = pool_isolate(solve_in_worker, &system, 1 + (1.5 * system.seconds));
  g_debug("%s: the Horn clauses are %s", hunt->function->name, solution ? "solved" : "open");
  for (unsigned i = 0; i < json_array_size(solution); i++)
    add_lemmas(g_hash_table_lookup(guesses_of, hunt->shapes->pdata[i]), json_array_get(solution, i),
               system.arguments->pdata[i]);
}
