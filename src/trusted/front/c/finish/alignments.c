#include "front/c/finish/alignments.h"

#include "front/c/lower/heap.h"

typedef struct {
  Loader *loader;
  const Function *function;
  GHashTable *seen;       // Stmt: orders of evaluation share statements
  uint64_t greatest;      // that the program asks for; 0 until it is needed
  bool has_cbmc_contract; // anywhere in the program
  bool sees_addresses;    // likewise, as numbers; known along with `greatest`
} Aligning;

static bool note_demand(const Expr *expr, void *data) {
  Aligning *aligning = data;
  uint64_t *greatest = &aligning->greatest;
  aligning->sees_addresses |= expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT &&
                              expr->operands[0]->type->kind == TYPE_POINTER;
  if (expr->type->kind == TYPE_POINTER)
    *greatest = MAX(*greatest, expr->type->element->align);
  // A typedef may ask for more than its type.
  if (expr->kind == EXPR_LESS_EQUAL && expr->operands[1]->kind == EXPR_ALIGNMENT &&
      expr->operands[0]->kind == EXPR_INTEGER)
    *greatest = MAX(*greatest, mpz_get_ui(expr->operands[0]->integer));
  return true;
}

static uint64_t greatest_demand(Aligning *aligning) {
  if (aligning->greatest)
    return aligning->greatest;
  aligning->greatest = 1;
  FOR_EACH(const Function, function, aligning->loader->program->functions) {
    stmt_walk_exprs(function->body, note_demand, aligning);
    if (!function->unsupported_contract.what)
      contract_walk_exprs(function->contract, note_demand, aligning);
  }
  return aligning->greatest;
}

static bool align_allocation(const Stmt *stmt, void *data) {
  Aligning *aligning = data;
  if (stmt->kind != STMT_ALLOCATE || !g_hash_table_add(aligning->seen, (void *)stmt))
    return true;
  Arena *arena = aligning->loader->arena;
  const Variable *array = stmt_declared_array(stmt);
  const Expr *asked = stmt->arguments ? stmt->arguments->pdata[0] : NULL;
  uint64_t least = array ? MAX(array->alignment, array->type->element->align)
                         : fundamental_alignment(aligning->loader);
  ((Stmt *)stmt)->arguments = NULL;
  bool is_special = asked || least > fundamental_alignment(aligning->loader);
  if (least >= greatest_demand(aligning) && !(is_special && aligning->sees_addresses))
    return true;
  // CBMC's malloc suits any type, and its users let it stand for their own aligned allocators.
  if (aligning->has_cbmc_contract && !array && !aligning->function->is_library) {
    program_assume(aligning->loader->program, aligning->function, stmt->range,
                   "as in CBMC, this block is aligned for its type");
    return true;
  }
  const Expr *alignment = expr_small(arena, (long)least);
  list_add(((Stmt *)stmt)->arguments = arena_list(arena),
           asked ? expr_binary(arena, EXPR_MAX, type_integer(), alignment, asked) : alignment);
  return true;
}

void align_allocations(Loader *loader) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Aligning aligning = {.loader = loader, .seen = seen};
  FOR_EACH(const Function, function, loader->program->functions)
    aligning.has_cbmc_contract |= function->speaks_cbmc;
  FOR_EACH(const Function, function, loader->defined) {
    aligning.function = function;
    stmt_walk(function->body, align_allocation, &aligning);
  }
}
