#include "front/c/finish/flags.h"

typedef struct {
  bool (*is_affected)(const Expr *expr);
  const char *what;
  Function *function;
} Hazard;

static bool is_float(const Expr *expr) {
  return expr && expr->type->kind == TYPE_FLOAT;
}

// GCC turns x + x and x / 2 into products, and fuses across statements.
static bool is_float_arithmetic(const Expr *expr) {
  return is_float(expr) && (expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT ||
                            expr->kind == EXPR_MULTIPLY || expr->kind == EXPR_DIVIDE);
}

// All but copying, and constants that every format holds exactly.
static bool computes_with_floats(const Expr *expr) {
  if (expr->kind == EXPR_REAL)
    return is_float(expr) && (mpz_sizeinbase(mpq_numref(expr->rational), 2) > 16 ||
                              mpz_popcount(mpq_denref(expr->rational)) != 1);
  if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_IS_SET || expr->kind == EXPR_AGGREGATE ||
      expr->kind == EXPR_CONDITIONAL)
    return false;
  return (expr->kind == EXPR_CAST && is_float(expr)) ||
         (expr->count && is_float(expr->operands[0]));
}

// The x87's own format has no excess precision.
static bool computes_with_narrow_floats(const Expr *expr) {
  bool is_narrow = is_float(expr) && expr->type->bits <= 64;
  for (unsigned i = 0; i < expr->count; i++)
    is_narrow |= is_float(expr->operands[i]) && expr->operands[i]->type->bits <= 64;
  return is_narrow && computes_with_floats(expr);
}

static Hazard hazard_of(Arena *arena, const Unit *unit) {
  const Build *build = unit->build;
  bool asks_for_sse = g_str_equal(build->float_unit, "-mfpmath=sse");
  if (build->fast_math)
    return (Hazard){is_float, arena_printf(arena, "floating point under %s", build->fast_math),
                    NULL};
  if (unit->floats.is_wide ||
      (!asks_for_sse && (unit->floats.is_wide_in_gcc || build->float_unit[0])))
    return (Hazard){computes_with_narrow_floats,
                    "floating point with excess precision (-msse2 -mfpmath=sse has none)", NULL};
  if (build->fuses == FUSES_ALWAYS || (build->fuses == FUSES_IF_ABLE && unit->floats.can_fuse))
    return (Hazard){is_float_arithmetic,
                    "floating-point arithmetic that may be fused (-ffp-contract=off forbids that)",
                    NULL};
  return (Hazard){0};
}

static bool find_hazard(const Expr *expr, void *data) {
  const Hazard *hazard = data;
  Function *function = hazard->function;
  if (!function->unsupported.what && hazard->is_affected(expr))
    function->unsupported =
        (Unsupported){hazard->what, expr->range.file ? expr->range : function->range};
  return !function->unsupported.what;
}

static void refuse_hazard(Loader *loader, Hazard hazard, unsigned first) {
  for (unsigned i = first; hazard.what && i < loader->defined->len; i++) {
    hazard.function = loader->defined->pdata[i];
    if (hazard.function->body)
      stmt_walk_exprs(hazard.function->body, find_hazard, &hazard);
  }
}

void refuse_inexact_floats(Loader *loader, const Unit *unit, unsigned first) {
  refuse_hazard(loader, hazard_of(loader->arena, unit), first);
}

void refuse_float_computation(Loader *loader, const char *what) {
  refuse_hazard(loader, (Hazard){computes_with_floats, what, NULL}, 0);
}

void refuse_unmodelled_flags(Loader *loader, const GPtrArray *units) {
  FOR_EACH(const Unit, unit, units) {
    if (!unit->build->unmodelled)
      continue;
    const char *what = arena_printf(loader->arena, "%s, with which %s is built (see --ignore-flag)",
                                    unit->build->unmodelled, unit->source->path);
    FOR_EACH(Function, function, loader->defined)
      if (!function->is_library)
        function->unsupported = (Unsupported){what, function->range};
    FOR_EACH(Lemma, lemma, loader->program->lemmas)
      if (!lemma->is_library && !lemma->is_axiom)
        lemma->unsupported = (Unsupported){what, lemma->range};
    return;
  }
}
