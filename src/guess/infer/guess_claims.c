// Guesses from what must be proved: a claim about the whole job, cut down to the part that is done.
#include "core/traits.h"
#include "infer/guesses.h"

enum { DEEPEST_UNFOLDING = 4, MOST_PIECES = 120 };

typedef struct {
  const Shape *shape;
  GPtrArray *pieces;
  bool unfolds;
} Splitter;

typedef struct {
  Arena *arena;
  const Expr *application;
} Unfolding;

static const Label *actual_label(const Expr *application, const Label *formal) {
  unsigned index = 0;
  GPtrArray *formals = application->logic_function->labels;
  return formals && g_ptr_array_find(formals, formal, &index) ? application->labels[index] : formal;
}

static const Expr *unfold_part(const Expr *expr, void *data) {
  const Unfolding *unfolding = data;
  Arena *arena = unfolding->arena;
  const Expr *application = unfolding->application;
  unsigned index = 0;
  if (expr->kind == EXPR_VARIABLE && application->count &&
      g_ptr_array_find(application->logic_function->parameters, expr->variable, &index))
    return application->operands[index];
  if (expr->kind != EXPR_AT && expr->kind != EXPR_APPLY)
    return NULL;
  Expr *copy = form_rebuild(arena, expr, expr->operands);
  for (unsigned i = 0; i < expr->count; i++)
    copy->operands[i] = expr_rewrite(arena, expr->operands[i], unfold_part, data);
  if (expr->kind == EXPR_AT) {
    copy->label = actual_label(application, expr->label);
    return copy;
  }
  unsigned count = list_length(expr->logic_function->labels);
  copy->labels = ARENA_ARRAY(arena, const Label *, count + 1);
  for (unsigned i = 0; i < count; i++)
    copy->labels[i] = actual_label(application, expr->labels[i]);
  return copy;
}

static bool note_recursion(const Expr *expr, void *data) {
  const LogicFunction **function = data;
  if (expr->kind == EXPR_APPLY && expr->logic_function == *function)
    *function = NULL;
  return true;
}

// The body of a definition that does not recurse, for these arguments; else NULL.
static const Expr *unfold(Arena *arena, const Expr *application) {
  const LogicFunction *function = application->logic_function;
  const Expr *body = function->body;
  expr_walk(body, note_recursion, (void *)&function);
  if (!body || !function)
    return NULL;
  body = expr_rewrite(arena, body, unfold_part, &(Unfolding){arena, application});
  bool is_elsewhere = list_length(function->labels) == 1 && body->kind != EXPR_APPLY &&
                      application->labels[0] != label_here();
  return is_elsewhere ? NULL : form_tidy(arena, body);
}

static void split(Splitter *splitter, const Expr *claim, unsigned depth) {
  Arena *arena = splitter->shape->arena;
  if (!claim || claim->kind == EXPR_BOOLEAN || splitter->pieces->len >= MOST_PIECES)
    return;
  const Expr *const *operands = claim->operands;
  if (claim->kind != EXPR_AND && !forms_add(splitter->pieces, claim))
    return;
  switch (claim->kind) {
  case EXPR_AND:
  case EXPR_OR:
    split(splitter, operands[0], depth);
    split(splitter, operands[1], depth);
    return;
  case EXPR_IMPLIES:
    split(splitter, operands[1], depth);
    if (form_is_deep(operands[0]))
      split(splitter, form_not(arena, operands[0]), depth);
    return;
  case EXPR_IFF:
    for (unsigned i = 0; i < 2; i++) {
      split(splitter, operands[i], depth);
      split(splitter, form_not(arena, operands[i]), depth);
      split(splitter, form_test(arena, EXPR_IMPLIES, operands[i], operands[1 - i]), depth);
    }
    return;
  default: break;
  }
  const Expr *application = claim->kind == EXPR_NOT ? operands[0] : claim;
  if (splitter->unfolds && application->kind == EXPR_APPLY && depth < DEEPEST_UNFOLDING) {
    const Expr *body = unfold(arena, application);
    split(splitter, claim == application ? body : form_not(arena, body), depth + 1);
  }
}

typedef struct {
  const Shape *shape;
  const Expr *found;
} OutputSearch;

// A scalar that has its value only after the loop: \result, a field of it, a later local.
static bool find_output(const Expr *expr, void *data) {
  OutputSearch *search = data;
  if (search->found || expr->kind == EXPR_AT)
    return false;
  const Expr *root = expr;
  while (root->kind == EXPR_FIELD)
    root = root->operands[0];
  bool is_output = root->kind == EXPR_VARIABLE && root->variable->kind != VARIABLE_BOUND &&
                   !shape_can_name(search->shape, root);
  if (is_output && (form_is_scalar(expr) || expr->type->kind == TYPE_BOOLEAN))
    search->found = expr;
  return !is_output;
}

static bool can_stand_for(const Expr *value, const Expr *output) {
  return type_is_integral(output->type) ? type_is_integral(value->type)
                                        : type_equal(value->type, output->type);
}

typedef struct {
  Arena *arena;
  const Expr *output;
  GPtrArray *values;
} ValueSearch;

static bool gather_given_values(const Stmt *stmt, void *data) {
  const ValueSearch *search = data;
  const Expr *output = search->output;
  bool is_result = output->kind == EXPR_VARIABLE && output->variable->kind == VARIABLE_RESULT;
  if (is_result
          ? stmt->kind == STMT_RETURN
          : stmt->kind == STMT_ASSIGN && expr_equal(form_tidy(search->arena, stmt->target), output))
    forms_add(search->values, form_tidy(search->arena, stmt->value));
  return true;
}

static GPtrArray *given_values(const Shape *shape, const Expr *output) {
  ValueSearch search = {shape->arena, output, arena_list(shape->arena)};
  stmt_walk(shape->function->body, gather_given_values, &search);
  for (unsigned i = search.values->len; i-- > 0;)
    if (!shape_can_name(shape, search.values->pdata[i]))
      g_ptr_array_remove_index(search.values, i);
  return search.values;
}

static bool is_pointed_scalar(const Expr *expr) {
  return form_is_lvalue(expr) && form_is_scalar(expr) && !expr_contains(expr, EXPR_INDEX) &&
         (expr->kind != EXPR_VARIABLE || expr->variable->kind == VARIABLE_GLOBAL);
}

static void split_with_outputs(Splitter *splitter, const Expr *claim, unsigned depth) {
  const Shape *shape = splitter->shape;
  Arena *arena = shape->arena;
  OutputSearch search = {shape, NULL};
  expr_walk(claim, find_output, &search);
  if (!search.found) {
    split(splitter, claim, 0);
    // What is stored through a pointer after the loop is in a variable until then.
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    forms_collect(claim, is_pointed_scalar, places);
    FOR_EACH(const Expr, place, places)
      if (!shape_mover(shape, place))
        FOR_EACH(const Expr, value, given_values(shape, place))
          split(splitter, form_replace(arena, claim, place, value), 0);
    return;
  }
  if (depth == 2)
    return;
  GPtrArray *values = given_values(shape, search.found);
  for (const Shape *loop = shape; loop; loop = loop->outer)
    FOR_EACH(const Mover, mover, loop->movers) {
      forms_add(values, mover->place);
      forms_add(values, mover->value);
    }
  FOR_EACH(const Expr, value, values)
    if (can_stand_for(value, search.found))
      split_with_outputs(splitter, form_replace(arena, claim, search.found, value), depth + 1);
  if (claim->kind == EXPR_IMPLIES && depth == 0)
    split_with_outputs(splitter, claim->operands[1], depth);
}

GPtrArray *guess_claim_pieces(const Shape *shape, bool unfolds) {
  Splitter splitter = {shape, arena_list(shape->arena), unfolds};
  FOR_EACH(const Expr, claim, shape->claims)
    split_with_outputs(&splitter, claim, 0);
  return splitter.pieces;
}

typedef struct {
  const Shape *shape;
  Arena *arena;
  const GPtrArray *frontiers;
} Cutter;

static bool is_bound_variable(const Expr *expr) {
  return expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_BOUND;
}

// Whether the conjunct bounds `index` on that side by something with no bound variable.
static bool is_limit(const Expr *conjunct, const Expr *index, bool is_upper) {
  if (!expr_is(conjunct, TRAIT_ORDER))
    return false;
  bool is_less = conjunct->kind == EXPR_LESS || conjunct->kind == EXPR_LESS_EQUAL;
  const Expr *own = conjunct->operands[is_less != is_upper];
  g_autoptr(GPtrArray) bound = g_ptr_array_new();
  forms_collect(conjunct->operands[is_less == is_upper], is_bound_variable, bound);
  return expr_equal(own, index) && bound->len == 0;
}

// The quantifier with `index` kept below `limit`, or from `limit` on.
static const Expr *cut_range(Arena *arena, const Expr *quantifier, const Expr *index,
                             const Expr *limit, bool is_upper) {
  const Expr *body = quantifier->operands[0];
  bool is_guarded = body->kind == EXPR_IMPLIES && quantifier->kind == EXPR_FORALL;
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  if (is_guarded || quantifier->kind == EXPR_EXISTS)
    forms_flatten(is_guarded ? body->operands[0] : body, EXPR_AND, conjuncts);
  const Expr *both = form_within(arena, limit, index, limit);
  if (!both || both->kind != EXPR_AND)
    return NULL;
  unsigned at = 0;
  while (at < conjuncts->len && !is_limit(conjuncts->pdata[at], index, is_upper))
    at++;
  if (at < conjuncts->len)
    conjuncts->pdata[at] = (void *)both->operands[is_upper];
  else
    list_add(conjuncts, both->operands[is_upper]);
  const Expr *guard = form_all(arena, conjuncts);
  if (quantifier->kind == EXPR_FORALL)
    guard = form_test(arena, EXPR_IMPLIES, guard, is_guarded ? body->operands[1] : body);
  return form_with_operand(arena, quantifier, 0, guard);
}

static void add_cuts(const Cutter *cutter, const Expr *expr, GPtrArray *cuts);

// The quantifier for the one value of `binder` that an enclosing loop is working on.
static void add_rows(const Cutter *cutter, const Expr *quantifier, const Variable *binder,
                     GPtrArray *cuts) {
  Arena *arena = cutter->arena;
  GPtrArray *others = arena_list(arena);
  FOR_EACH(const Variable, other, quantifier->binders)
    if (other != binder)
      list_add(others, other);
  const Expr *inner = quantifier->operands[0];
  bool is_nested = inner->kind == EXPR_IMPLIES && form_is_deep(inner->operands[1]);
  if (quantifier->kind != EXPR_FORALL || !cutter->shape->outer || (!others->len && !is_nested))
    return;
  FOR_EACH(const Mover, mover, cutter->shape->outer->movers) {
    const Expr *row = form_replace(arena, others->len ? inner : inner->operands[1],
                                   expr_variable(arena, binder), mover->value);
    if (row && mover->step)
      add_cuts(cutter, others->len ? expr_quantifier(arena, EXPR_FORALL, others, row) : row, cuts);
  }
}

static void add_quantifier_cuts(const Cutter *cutter, const Expr *quantifier, GPtrArray *cuts) {
  FOR_EACH(const Variable, binder, quantifier->binders) {
    if (!type_is_integral(binder->type))
      continue;
    const Expr *index = expr_variable(cutter->arena, binder);
    FOR_EACH(const Expr, frontier, cutter->frontiers)
      for (unsigned is_upper = 0; is_upper < 2; is_upper++)
        forms_add(cuts, cut_range(cutter->arena, quantifier, index, frontier, is_upper));
    add_rows(cutter, quantifier, binder, cuts);
  }
}

static bool is_extent(const Expr *expr, unsigned operand) {
  if (expr->kind == EXPR_APPLY)
    return ((const Variable *)expr->logic_function->parameters->pdata[operand])->type->kind ==
               TYPE_INTEGER ||
           (type_is_integral(expr->operands[operand]->type) &&
            expr->operands[operand]->kind != EXPR_INDEX);
  return (expr_is(expr, TRAIT_FOLD) && operand < 2) || expr->kind == EXPR_RANGE;
}

// `expr` with one of its extents moved to a frontier.
static void add_cuts(const Cutter *cutter, const Expr *expr, GPtrArray *cuts) {
  Arena *arena = cutter->arena;
  if (expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS) {
    add_quantifier_cuts(cutter, expr, cuts);
    return;
  }
  for (unsigned i = 0; i < expr->count; i++) {
    if (!expr->operands[i])
      continue;
    g_autoptr(GPtrArray) inner = g_ptr_array_new();
    if (is_extent(expr, i)) {
      FOR_EACH(const Expr, frontier, cutter->frontiers)
        forms_add(inner, form_shift(arena, frontier, expr->kind != EXPR_APPLY && i == 1 ? -1 : 0));
    } else {
      add_cuts(cutter, expr->operands[i], inner);
    }
    FOR_EACH(const Expr, operand, inner)
      forms_add(cuts, form_with_operand(arena, expr, i, operand));
  }
}

// The piece with a fixed integer replaced everywhere: n by i in 2 * s == n * (n + 1).
static void add_replacements(Guesses *guesses, const Expr *piece, unsigned penalty) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  FOR_EACH(const Expr, term, shape->fixed) {
    if (!form_has(piece, term))
      continue;
    FOR_EACH(const Mover, mover, shape->movers)
      for (long shift = -1; shift <= 1 && mover->direction; shift++)
        guess_add(guesses, form_replace(arena, piece, term, form_shift(arena, mover->value, shift)),
                  penalty + 1);
  }
}

// Whether the user has said it of the loop's own variables, to help with recursive functions. It is
// then cut down already.
static bool is_step_of_proof(const Shape *shape, const Expr *piece) {
  return shape->has_proof_steps && forms_have(shape->claims, piece) && shape_moves(shape, piece);
}

static void generalise(Guesses *guesses, const GPtrArray *pieces, const GPtrArray *frontiers,
                       unsigned penalty) {
  const Shape *shape = guesses->shape;
  Cutter cutter = {shape, guesses->arena, frontiers};
  FOR_EACH(const Expr, piece, pieces) {
    guess_add(guesses, piece, penalty);
    if (expr_contains(piece, EXPR_VALID) || expr_contains(piece, EXPR_VALID_READ) ||
        expr_contains(piece, EXPR_SEPARATED))
      continue;
    if (guesses->tier == TIER_LIKELY && is_step_of_proof(shape, piece)) {
      FOR_EACH(const Mover, mover, shape->movers)
        guess_add(guesses,
                  form_replace(guesses->arena, piece, mover->place,
                               form_shift(guesses->arena, mover->place, -mover->step)),
                  penalty);
      continue;
    }
    g_autoptr(GPtrArray) cuts = g_ptr_array_new();
    add_cuts(&cutter, piece, cuts);
    FOR_EACH(const Expr, cut, cuts)
      guess_add(guesses, form_tidy(guesses->arena, cut), penalty);
    if (!form_is_deep(piece) && !form_is_comparison(piece))
      continue;
    if (!form_is_deep(piece) ? expr_contains(piece, EXPR_MULTIPLY) || piece->kind == EXPR_EQUAL
                             : guesses->tier > TIER_LIKELY)
      add_replacements(guesses, piece, penalty);
  }
}

void guess_from_claims(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  const GPtrArray *pieces = guess_claim_pieces(shape, false);
  generalise(guesses, pieces, guess_frontiers(shape), 0);
  // A loop that goes downwards needs the form of a predicate that has a lower end too.
  g_autoptr(GPtrArray) longer = g_ptr_array_new();
  const Mover *first = shape->movers->len == 1 ? shape->movers->pdata[0] : NULL;
  FOR_EACH(const Expr, piece, first && first->direction < 0 ? pieces : NULL) {
    const Expr *body = piece->kind == EXPR_APPLY ? unfold(guesses->arena, piece) : NULL;
    if (body && body->kind == EXPR_APPLY)
      forms_add(longer, body);
  }
  generalise(guesses, longer, guess_frontiers(shape), 2);
}

void guess_from_unfolded_claims(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  GPtrArray *frontiers = guess_frontiers(shape);
  generalise(guesses, guess_claim_pieces(shape, true), frontiers, 4);
  GPtrArray *neighbours = arena_list(guesses->arena);
  FOR_EACH(const Expr, frontier, frontiers)
    for (long shift = -1; shift <= 1; shift += 2)
      if (!forms_have(frontiers, form_shift(guesses->arena, frontier, shift)))
        forms_add(neighbours, form_shift(guesses->arena, frontier, shift));
  generalise(guesses, guess_claim_pieces(shape, false), neighbours, 2);
}
