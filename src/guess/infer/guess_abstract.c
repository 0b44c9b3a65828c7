// The hulls that the abstract interpreter has found, in words.
#include "infer/guesses.h"
#include "infer/watch.h"

// Bounds beyond this come of the limits of types, unless the code has them.
enum { LARGEST_BOUND = 1 << 30, PENALTY_OF_CASE = 16, FEW_MOVERS = 4 };

typedef struct {
  Guesses *guesses;
  Arena *arena;
  const LoopWatch *watch;
  Space *space;    // its unknowns are the coordinates
  GPtrArray *told; // Expr: the congruences that need no premise
  bool is_brief;   // leaves out what is likely to hold by chance, since each guess slows the proof
} Teller;

// What has been said under some premise.
typedef struct {
  const Expr *premise;
  const Constraint *known;
} Context;

static void tell(Teller *teller, const Context *context, const Expr *fact) {
  bool is_plain = context->premise->kind == EXPR_BOOLEAN;
  if (expr_equal(fact, context->premise))
    return;
  guess_add_whole(teller->guesses, form_test(teller->arena, EXPR_IMPLIES, context->premise, fact),
                  is_plain ? 0 : PENALTY_OF_CASE);
}

// Returns whether it is news.
static bool learn(Teller *teller, Context *context, Amount sum, Interval range) {
  const Constraint *before = context->known;
  constraints_confine(teller->space, &context->known, sum, range);
  return context->known != before || sum.is_lost;
}

static void tell_congruence(Teller *teller, const Context *context, Affine sum, long modulus) {
  Arena *arena = teller->arena;
  const Expr *dividend = affine_expr(sum);
  if (!dividend || !type_is_integral(dividend->type) || modulus < 2)
    return;
  const Expr *fact = form_test(
      arena, EXPR_EQUAL,
      expr_binary(arena, EXPR_REMAINDER, type_integer(), dividend, expr_small(arena, modulus)),
      expr_small(arena, 0));
  if (context->premise->kind == EXPR_BOOLEAN ? forms_add(teller->told, fact)
                                             : !forms_have(teller->told, fact))
    tell(teller, context, fact);
}

// How often a step of the grid was taken, as a fraction.
typedef struct {
  Affine numerator;
  long denominator;
} Count;

static Count count_reduced(Count count) {
  long divisor = affine_gcd(count.denominator, affine_offset(count.numerator));
  for (unsigned i = 0; i < affine_count(count.numerator); i++)
    divisor = affine_gcd(divisor, affine_factor_at(count.numerator, i));
  Linear *numerator = affine_copy(count.numerator);
  mpz_divexact_ui(numerator->constant, numerator->constant, divisor);
  for (unsigned i = 0; i < numerator->count; i++)
    mpz_divexact_ui(numerator->monomials[i].coefficient, numerator->monomials[i].coefficient,
                    divisor);
  return (Count){numerator, count.denominator / divisor};
}

// What is left of a coordinate after the earlier steps. Its numerator is NULL if it gets too large.
static Count count_rest(const Teller *teller, const Grid *grid, const Count *counts, unsigned i) {
  Count rest = {
      watch_affine(teller->arena, teller->watch, amount_shift(amount_unknown(i), -grid->origin[i])),
      1};
  for (unsigned row = 0; row < i && rest.numerator; row++) {
    long factor = grid_step(grid, row)[i];
    if (factor == 0)
      continue;
    if (!counts[row].numerator || counts[row].denominator > LARGEST_BOUND / rest.denominator)
      return (Count){NULL, 1};
    rest = count_reduced(
        (Count){affine_add(affine_scale(rest.numerator, counts[row].denominator), -factor,
                           affine_scale(counts[row].numerator, rest.denominator)),
                rest.denominator * counts[row].denominator});
  }
  return rest;
}

static void tell_grid(Teller *teller, Context *context, const Grid *grid) {
  Count *counts = ARENA_ARRAY(teller->arena, Count, grid->size + 1);
  for (unsigned i = 0; i < grid->size; i++) {
    Count rest = count_rest(teller, grid, counts, i);
    long stride = grid_step(grid, i)[i];
    bool moves = i >= teller->watch->fixed_count;
    if (!rest.numerator || stride > LARGEST_BOUND / rest.denominator)
      continue;
    if (stride == 0) {
      if (learn(teller, context, watch_amount(teller->watch, rest.numerator), (Interval){0, 0}))
        tell(teller, context, affine_test(rest.numerator, EXPR_EQUAL));
      continue;
    }
    counts[i] = count_reduced((Count){rest.numerator, rest.denominator * stride});
    long modulus = counts[i].denominator;
    if (moves && stride > 1 && (!teller->is_brief || context->premise->kind == EXPR_BOOLEAN)) {
      tell_congruence(teller, context, counts[i].numerator, modulus);
      // Only a power of two survives wrapping.
      tell_congruence(teller, context, counts[i].numerator, modulus & -modulus);
    }
  }
}

static bool is_telling(const Teller *teller, const Context *context, const Template *template,
                       double most) {
  if (teller->is_brief && context->premise->kind != EXPR_BOOLEAN &&
      (template->threshold_count < 2 ||
       isfinite(constraints_maximum(teller->space, context->known, template->sum))))
    return false;
  double slack = teller->is_brief && template->sum.count > 1 ? 2 : LARGEST_BOUND;
  for (unsigned i = 0; i < template->threshold_count; i++)
    if (most - (double)template->thresholds[i] < slack &&
        (double)template->thresholds[i] - most < LARGEST_BOUND)
      return true;
  return false;
}

// Whether it stands for a test of the code, or for how far a term has moved.
static bool is_basic(const Teller *teller, const Template *template) {
  const Addend *addends = template->sum.addends;
  const GPtrArray *terms = teller->watch->terms;
  const Expr *first = terms->pdata[addends[0].unknown];
  return template->threshold_count > 1 ||
         (template->sum.count == 2 && first->kind == EXPR_AT &&
          expr_equal(first->operands[0], terms->pdata[addends[1].unknown]));
}

// Whether it has one value on the whole grid.
static bool is_decided(const Grid *grid, const Template *template) {
  for (unsigned row = 0; row < grid->size; row++) {
    double change = 0;
    for (unsigned i = 0; i < template->sum.count; i++)
      change += (double)template->sum.addends[i].factor *
                (double)grid_step(grid, row)[template->sum.addends[i].unknown];
    if (change != 0)
      return false;
  }
  return true;
}

static void tell_hull(Teller *teller, Context *context, const Hull *hull) {
  // Bounds are not left to follow from equalities, which a wrap may break.
  Context bounded = *context;
  tell_grid(teller, context, &hull->grid);
  for (unsigned i = 0; i < hull->templates->len; i++) {
    const Template *template = &g_array_index(hull->templates, Template, i);
    double most = hull->bounds[i].most;
    if (!isfinite(most) || !is_telling(teller, context, template, most))
      continue;
    Amount excess = amount_shift(template->sum, -(int64_t)most);
    if (excess.is_lost || constraints_maximum(teller->space, bounded.known, excess) <= 0 ||
        ((!is_basic(teller, template) || is_decided(&hull->grid, template)) &&
         constraints_maximum(teller->space, context->known, excess) <= 0))
      continue;
    const Expr *fact =
        affine_test(watch_affine(teller->arena, teller->watch, excess), EXPR_LESS_EQUAL);
    if (!fact)
      continue;
    learn(teller, context, excess, (Interval){-INFINITY, 0});
    learn(teller, &bounded, excess, (Interval){-INFINITY, 0});
    tell(teller, context, fact);
  }
}

// Of one case, or with NULL of all.
static Hull *gather(const Teller *teller, const LoopCase *only, bool has_first, bool has_later) {
  const LoopWatch *watch = teller->watch;
  Hull *hull = hull_new(teller->arena, watch->terms->len, watch->templates);
  FOR_EACH(const LoopCase, each, watch->cases) {
    if (has_first && (!only || each == only))
      hull_join(hull, each->first);
    if (has_later && (!only || each == only))
      hull_join(hull, each->later);
  }
  return hull;
}

// A test that holds after every iteration and not on entry, or NULL.
static const Expr *find_progress(Teller *teller, const Hull *later) {
  const Shape *shape = teller->guesses->shape;
  FOR_EACH(const Mover, mover, shape->movers)
    for (long sign = -1; sign <= 1; sign += 2) {
      const Expr *start = watch_start(shape, mover);
      Amount progress = amount_scale(
          watch_amount(teller->watch, affine_between(teller->arena, mover->place, start)), sign);
      for (unsigned i = 0; i < later->templates->len && progress.count; i++) {
        Amount rest = amount_add(progress, -1, g_array_index(later->templates, Template, i).sum);
        if (amount_is_constant(rest) && later->bounds[i].most + (double)rest.constant < 0)
          return form_test(teller->arena, EXPR_NOT_EQUAL, mover->place, start);
      }
    }
  return NULL;
}

// `outer` holds anyway. Returns what holds with the premise.
static Context tell_under(Teller *teller, Context outer, const Expr *premise, const Hull *hull) {
  Context context = {form_test(teller->arena, EXPR_AND, outer.premise, premise), outer.known};
  if (context.premise && hull->grid.is_empty)
    guess_add_whole(teller->guesses, form_not(teller->arena, context.premise), PENALTY_OF_CASE);
  else if (context.premise)
    tell_hull(teller, &context, hull);
  return context;
}

static const Expr *premise_of(const Teller *teller, unsigned outcomes) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  const GPtrArray *splits = teller->watch->splits;
  for (unsigned i = 0; i < splits->len; i++)
    list_add(parts,
             outcomes >> i & 1 ? splits->pdata[i] : form_not(teller->arena, splits->pdata[i]));
  return form_all(teller->arena, parts);
}

static void tell_cases(Teller *teller, Context all, const Expr *progress) {
  Arena *arena = teller->arena;
  const Expr *any = expr_boolean(arena, false);
  FOR_EACH(const LoopCase, each, teller->watch->cases) {
    const Expr *premise = premise_of(teller, each->outcomes);
    any = form_test(arena, EXPR_OR, any, premise);
    Context context = tell_under(teller, all, premise, gather(teller, each, true, true));
    if (!each->first->grid.is_empty)
      tell_under(teller, context, progress, each->later);
  }
  guess_add_whole(teller->guesses, any, 0);
}

static void tell_watch(Guesses *guesses, const LoopWatch *watch) {
  if (watch->cases->len == 0)
    return;
  Arena *arena = guesses->arena, *scratch = arena_new();
  Teller teller = {
      guesses, arena, watch, space_new(scratch), arena_list(arena), guesses->tier == TIER_ABSTRACT};
  FOR_EACH(const Expr, term, watch->terms)
    space_unknown(teller.space, term->type->kind == TYPE_INT && !term->type->is_signed
                                    ? (Interval){0, INFINITY}
                                    : ANY_VALUE);
  const Expr *always = expr_boolean(arena, true);
  Context all =
      tell_under(&teller, (Context){always, NULL}, always, gather(&teller, NULL, true, true));
  const Hull *later = gather(&teller, NULL, false, true);
  const Expr *progress = later->grid.is_empty ? NULL : find_progress(&teller, later);
  tell_under(&teller, all, progress, later);
  if (!teller.is_brief)
    tell_under(&teller, all, form_not(arena, progress), gather(&teller, NULL, true, false));
  if (watch->splits->len)
    tell_cases(&teller, all, progress);
  arena_free(scratch);
}

void guess_from_abstraction(Guesses *guesses) {
  if (guesses->shape->watch)
    tell_watch(guesses, guesses->shape->watch);
}

// All that was found of a lone, small loop is still little.
void guess_from_small_abstraction(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  if (list_length(shape->neighbours) == 1 && shape->movers->len <= FEW_MOVERS &&
      shape->arrays->len == 0 && !shape_has_deep_claim(shape))
    guess_from_abstraction(guesses);
}

void guess_from_abstract_cases(Guesses *guesses) {
  if (guesses->shape->split_watch)
    tell_watch(guesses, guesses->shape->split_watch);
}

void shapes_abstract(Arena *arena, const Program *program, const Function *function,
                     const Additions *additions, const GPtrArray *shapes, bool has_cases) {
  GHashTable *watches = arena_pointer_map(arena);
  bool is_wanted = false;
  FOR_EACH(Shape, shape, shapes) {
    const LoopWatch **own = has_cases ? &shape->split_watch : &shape->watch;
    if (!shape->loop || *own)
      continue;
    *own = watch_of_shape(shape, has_cases);
    g_hash_table_insert(watches, (void *)shape->loop, (void *)*own);
    is_wanted |= !has_cases || (*own)->splits->len;
  }
  if (is_wanted)
    abstract_run(arena, program, function, additions, watches);
}
