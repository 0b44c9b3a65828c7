#include "infer/vetting.h"

#include "base/pool.h"
#include "core/traits.h"
#include "infer/checker.h"

enum { MOST_BRANCHES = 300 };
static const double seconds_a_check = 0.02, seconds_of_checks = 0.25, seconds_in_all = 3;

typedef enum { FORM_WHOLE, FORM_NARROWER, FORM_NONE } Form;

typedef struct {
  const Prover *prover;
  const Function *function;
  const GPtrArray *needs;
  GPtrArray *branches; // Term: that the run takes one
  const Conditions *conditions;
  Solver *solver;
  Form *forms; // one for each need
} Vetting;

static const Expr *predicate_in(const Need *need, Form form) {
  return form == FORM_WHOLE ? need->predicate : form == FORM_NARROWER ? need->narrower : NULL;
}

// With this callback a guard is given whole, and not by a name that a fact defines.
static Branch follow_both(G_GNUC_UNUSED const Conditions *so_far,
                          G_GNUC_UNUSED const Stmt *statement, G_GNUC_UNUSED Term guard,
                          G_GNUC_UNUSED Term condition, G_GNUC_UNUSED void *data) {
  return BRANCH_BOTH;
}

// Lowering has tests of its own, on where a pointer lies.
static bool is_test(const Expr *expr) {
  return expr->type->kind == TYPE_BOOLEAN && expr->range.file &&
         !expr_has_trait(expr, TRAIT_BLOCK_QUERY);
}

// Each outcome of each test counts, also inside an expression.
static bool note_branches(const Conditions *so_far, const Stmt *statement, Term guard,
                          const State *state, void *data) {
  const Vetting *vetting = data;
  Range own = vetting->function->extent, range = statement->range;
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  if (range.file == own.file && own.start <= range.start && range.end <= own.end &&
      !statement->is_synthetic && statement->kind != STMT_ASSUME &&
      vetting->branches->len < MOST_BRANCHES) {
    forms_collect(statement->value, is_test, tests);
    FOR_EACH(const Expr, argument, statement->arguments)
      forms_collect(argument, is_test, tests);
  }
  FOR_EACH(const Expr, test, tests) {
    Term holds = encode_predicate(so_far->encoder, state, test);
    list_add(vetting->branches, term_and(guard, holds));
    list_add(vetting->branches, term_and(guard, term_not(holds)));
  }
  return true;
}

// Whether the first `count` needs keep every run from the branch. The checks on the way to it are
// not assumed, since one of them may be the very fault.
static bool is_dead(const Vetting *vetting, Term branch, unsigned count) {
  g_autoptr(GPtrArray) assumed = g_ptr_array_new();
  list_add(assumed, branch);
  for (unsigned i = 0; i < count; i++) {
    const Expr *predicate = predicate_in(vetting->needs->pdata[i], vetting->forms[i]);
    if (predicate && !form_is_deep(predicate))
      list_add(assumed, encode_predicate(vetting->conditions->encoder, vetting->conditions->entry,
                                         predicate));
  }
  return solver_check(vetting->solver, seconds_a_check, assumed->len,
                      (const Term *)assumed->pdata) == ANSWER_UNSAT;
}

static void keep_alive(const Vetting *vetting, Term branch) {
  unsigned count = vetting->needs->len;
  if (!is_dead(vetting, branch, count) || is_dead(vetting, branch, 0))
    return;
  for (unsigned i = 0; i < count; i++)
    while (vetting->forms[i] != FORM_NONE && is_dead(vetting, branch, i + 1))
      vetting->forms[i]++;
}

static json_t *vet(G_GNUC_UNUSED size_t index, void *data) {
  Vetting *vetting = data;
  Arena *arena = arena_new();
  Terms *terms = terms_new(arena);
  vetting->branches = arena_list(arena);
  list_add(vetting->branches, term_bool(terms, true));
  vetting->forms = ARENA_ARRAY(arena, Form, vetting->needs->len);
  ConditionOptions options = {.settings = vetting->prover->settings,
                              .is_sketch = true,
                              .choose = follow_both,
                              .observe = note_branches,
                              .data = vetting};
  const Conditions *conditions = vetting->conditions =
      conditions_generate(terms, vetting->prover->program, vetting->function, &options);
  solver_share_context();
  vetting->solver = solver_new_encoded(terms, checker_plain_encoding());
  for (unsigned i = 0; i < conditions->entry_facts; i++)
    if (!((Term)conditions->facts->pdata[i])->has_quantifier)
      solver_assert(vetting->solver, conditions->facts->pdata[i]);
  FOR_EACH(const struct TermNode, branch, vetting->branches)
    if (solver_spent(vetting->solver) < seconds_of_checks)
      keep_alive(vetting, branch);
  json_t *forms = json_array();
  for (unsigned i = 0; i < vetting->needs->len; i++)
    json_array_append_new(forms, json_integer(vetting->forms[i]));
  solver_free(vetting->solver);
  arena_free(arena);
  return forms;
}

void needs_vet(const Prover *prover, const Function *function, const GPtrArray *needs) {
  solver_warm_up();
  json_auto_t *forms = pool_isolate(
      vet, &(Vetting){.prover = prover, .function = function, .needs = needs}, seconds_in_all);
  for (unsigned i = 0; i < needs->len; i++) {
    Need *need = needs->pdata[i];
    need->predicate =
        predicate_in(need, forms ? json_integer_value(json_array_get(forms, i)) : FORM_NONE);
  }
}
