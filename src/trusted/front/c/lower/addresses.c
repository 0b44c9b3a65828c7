#include "front/c/lower/addresses.h"

#include "front/c/lower/emit.h"

// The variable that a pointer leads into or an lvalue lies in, or NULL. Adds how far to `offset`.
static const Variable *locate(const Expr *expr, bool is_lvalue, mpz_ptr offset) {
  const Expr *base = expr->count > 0 ? expr->operands[0] : NULL;
  if (!base)
    return is_lvalue && expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  const Expr *step = expr->count > 1 ? expr->operands[1] : NULL;
  bool is_array = base->type->kind == TYPE_ARRAY;
  if (expr->kind == EXPR_FIELD && is_lvalue) {
    mpz_add_ui(offset, offset, expr->field->offset);
    return locate(base, true, offset);
  }
  if (expr->kind == EXPR_ADDRESS)
    return locate(base, true, offset);
  if ((!is_array && base->type->kind != TYPE_POINTER) || (step && step->kind != EXPR_INTEGER) ||
      is_lvalue != (expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREF))
    return NULL;
  if (step)
    (expr->kind == EXPR_SUBTRACT ? mpz_submul_ui : mpz_addmul_ui)(offset, step->integer,
                                                                  base->type->element->size);
  return locate(base, is_array, offset);
}

static bool is_faulty(const Loader *loader, const Expr *pointer) {
  mpz_ptr offset = arena_integer(loader->arena);
  const Variable *object = locate(pointer, false, offset);
  if (!object)
    return false;
  uint64_t align = pointer->type->element->align;
  return !mpz_divisible_ui_p(offset, align) ||
         MAX(object->alignment, object->type->align) < align || mpz_sgn(offset) < 0 ||
         mpz_cmp_ui(offset, object->type->size) > 0;
}

static bool holds_fault(const Loader *loader, const Expr *expr) {
  for (unsigned i = 0; i < expr->count; i++)
    if (holds_fault(loader, expr->operands[i]))
      return true;
  // Lowering does not fold the check on such a conversion.
  bool truncates = expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT &&
                   expr->operands[0]->type->kind == TYPE_FLOAT;
  return truncates ||
         (expr->kind == EXPR_VARIABLE &&
          g_hash_table_contains(loader->faulty_globals, expr->variable)) ||
         (expr->type->kind == TYPE_POINTER && is_faulty(loader, expr));
}

void note_faulty_addresses(Lowering *lowering, const Variable *global) {
  if (lowering->out->len > 0 && holds_fault(lowering->loader, global->initializer))
    g_hash_table_insert(lowering->loader->faulty_globals, (void *)global, lowering->out);
}

void check_initial_addresses(Lowering *lowering, const Variable *global, Range range) {
  FOR_EACH(const Stmt, check,
           (const GPtrArray *)g_hash_table_lookup(lowering->loader->faulty_globals, global)) {
    if (!check->clause)
      continue;
    Clause *clause = arena_copy(lowering->arena, check->clause, sizeof *clause);
    clause->range = range;
    clause->text =
        arena_printf(lowering->arena, "in the initialiser of %s, %s", global->name, clause->text);
    c_emit(lowering, STMT_ASSERT, range)->clause = clause;
  }
}
