// Contexts, scopes, checks and models.
#include "base/pages.h"
#include "base/threads.h"
#include "logic/definition.h"
#include "solver/session.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEMORY_LIMIT_MB "900"
// A goal about the entries of a table takes a case for each, on top of any budget.
#define SECONDS_PER_RELEASED_FACT 0.0002
enum { DEFAULT_DEPTH = 8, CONTEXT_BYTES = 19 << 20 };

typedef struct {
  unsigned trail, arrays, ranges, constants, reads, deferred;
} Scope;

struct Model {
  Solver *solver;
  Z3_model model;
  GHashTable *memo; // takes the place of the solver's, for terms that only the model was asked
};

// A worker that stops here costs one goal, and is never taken for an answer.
static void on_solver_error(Z3_context z3, Z3_error_code code) {
  if (code != Z3_EXCEPTION && code != Z3_MEMOUT_FAIL)
    fprintf(stderr, "proviso: Z3 refused a term: %s\n", Z3_get_error_msg(z3, code));
  _Exit(3);
}

static Z3_context context_new(void) {
  Z3_global_param_set("memory_max_size", MEMORY_LIMIT_MB);
  Z3_global_param_set("model.compact", "false");
  Z3_toggle_warning_messages(false);
  pages_reserve(CONTEXT_BYTES);
  Z3_config config = Z3_mk_config();
  Z3_context z3 = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(z3, on_solver_error);
  return z3;
}

// A new context clears 16 MB, which costs a forked worker ten times what a small proof does. One
// that the worker inherits costs only the pages it touches.
static struct { Z3_context unused, shared; } contexts;

static Aside warming;

static void *warm_up(G_GNUC_UNUSED void *unused) {
  contexts.unused = context_new();
  return NULL;
}

void solver_warm_up_aside(void) {
  aside_wait(&warming);
  if (!contexts.unused)
    aside_start(&warming, warm_up, NULL);
}

void solver_warm_up(void) {
  aside_wait(&warming);
  if (!contexts.unused)
    contexts.unused = context_new();
}

static Z3_context take_context(void) {
  aside_wait(&warming);
  return contexts.unused ? g_steal_pointer(&contexts.unused) : context_new();
}

void solver_share_context(void) {
  if (!contexts.shared)
    contexts.shared = take_context();
}

const char *solver_version(void) {
  return Z3_get_full_version();
}

static void configure(Solver *solver) {
  Z3_context z3 = solver->z3;
  const Encoding *encoding = &solver->encoding;
  unsigned depth = encoding->depth ? encoding->depth : DEFAULT_DEPTH;
  Z3_params params = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, params);
  Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "auto_config"), false);
  Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
  Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "mbqi"), encoding->models_quantifiers);
  if (encoding->model_rounds > 0)
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "mbqi.max_iterations"),
                       encoding->model_rounds);

  Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "random_seed"), encoding->seed);
  Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "arith.solver"),
                     encoding->arithmetic == ARITHMETIC_SIMPLEX ? 2 : 6);
  Z3_params_set_double(z3, params, Z3_mk_string_symbol(z3, "qi.eager_threshold"), depth);
  Z3_params_set_double(z3, params, Z3_mk_string_symbol(z3, "qi.lazy_threshold"), depth);
  Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "qi.max_multi_patterns"), 1000);
  Z3_solver_set_params(z3, solver->solver, params);
  Z3_params_dec_ref(z3, params);
}

Solver *solver_new_encoded(Terms *terms, Encoding encoding) {
  Arena *arena = arena_new();
  Solver *solver = ARENA_NEW(arena, Solver);
  *solver = (Solver){
      .terms = terms,
      .encoding = encoding,
      .arena = arena,
      .z3 = contexts.shared ? contexts.shared : take_context(),
      .owns_context = !contexts.shared,
      .sorts = arena_pointer_map(arena),
      .functions = arena_pointer_map(arena),
      .first_uses = arena_pointer_map(arena),
      .variables = term_memo_new(arena),
      .bases = arena_pointer_map(arena),
      .memo = arena_pointer_map(arena),
      .trail = g_array_new(FALSE, FALSE, sizeof(void *)),
      .scopes = g_array_new(FALSE, FALSE, sizeof(Scope)),
      .arrays = arena_list(arena),
      .ranges = arena_list(arena),
      .constants = arena_list(arena),
      .marker = symbol_new("occurs", 1, (const Sort *[]){sort_int(terms)}, sort_bool(terms)),
      .pending = arena_list(arena),
      .assumed = arena_list(arena),
      .reads = arena_list(arena),
      .deferred = arena_list(arena),
      .released = arena_list(arena),
      .answer = ANSWER_UNKNOWN,
  };
  Z3_context z3 = solver->z3;
  const char *tactic = NULL;
  if (encoding.bits == BITS_ONLY)
    tactic = "qffpbv";
  else if (encoding.arithmetic == ARITHMETIC_POLYNOMIAL)
    tactic = "qfnra-nlsat";
  solver->solver =
      tactic ? Z3_mk_solver_from_tactic(z3, Z3_mk_tactic(z3, tactic)) : Z3_mk_simple_solver(z3);
  Z3_solver_inc_ref(z3, solver->solver);
  if (!tactic)
    configure(solver);
  if (encoding.follows_models) {
    solver->engine = engine_new(solver);
    solver->encoding.keeps_predicates = solver->is_approximate = true;
  }
  if (!solver->owns_context)
    solver->spent_before = solver_spent(solver);
  return solver;
}

Solver *solver_new(Terms *terms, SolverMode mode) {
  Encoding search = {
      .arithmetic = ARITHMETIC_NONLINEAR, .models_quantifiers = true, .shuns_tables = true};
  return solver_new_encoded(terms, mode == SOLVER_SEARCH ? search : (Encoding){0});
}

static void forget_core(Solver *solver) {
  if (solver->core)
    Z3_ast_vector_dec_ref(solver->z3, solver->core);
  solver->core = NULL;
}

void solver_free(Solver *solver) {
  if (!solver)
    return;
  forget_core(solver);
  Z3_context z3 = solver->z3;
  Z3_solver_dec_ref(z3, solver->solver);
  g_array_unref(solver->trail);
  g_array_unref(solver->scopes);
  bool owns_context = solver->owns_context;
  arena_free(solver->arena);
  if (owns_context)
    Z3_del_context(z3);
}

void solver_push(Solver *solver) {
  if (solver->engine)
    engine_push(solver->engine);
  Scope scope = {solver->trail->len,     solver->arrays->len, solver->ranges->len,
                 solver->constants->len, solver->reads->len,  solver->deferred->len};
  g_array_append_val(solver->scopes, scope);
  Z3_solver_push(solver->z3, solver->solver);
}

void solver_pop(Solver *solver) {
  Scope scope = g_array_index(solver->scopes, Scope, solver->scopes->len - 1);
  g_array_set_size(solver->scopes, solver->scopes->len - 1);
  for (unsigned i = scope.trail; i < solver->trail->len; i++)
    g_hash_table_remove(solver->memo, g_array_index(solver->trail, void *, i));
  g_array_set_size(solver->trail, scope.trail);
  g_ptr_array_set_size(solver->arrays, (int)scope.arrays);
  g_ptr_array_set_size(solver->ranges, (int)scope.ranges);
  g_ptr_array_set_size(solver->constants, (int)scope.constants);
  g_ptr_array_set_size(solver->reads, (int)scope.reads);
  if (solver->engine)
    engine_pop(solver->engine);
  Z3_solver_pop(solver->z3, solver->solver, 1);
  deferral_after_pop(solver, scope.deferred);
}

static Z3_ast prepare(Solver *solver, Term formula) {
  Z3_ast translation = translate_formula(
      solver, term_unfold(formula, solver->encoding.keeps_predicates), POLARITY_POSITIVE);
  solver->in_premise = false;
  axioms_flush(solver);
  return translation;
}

static void assert_at(Solver *solver, Term formula, unsigned generation) {
  if (!solver->engine) {
    Z3_solver_assert(solver->z3, solver->solver, prepare(solver, formula));
    return;
  }
  engine_assert(solver->engine, formula, generation);
  solver->in_premise = false;
  axioms_flush(solver);
}

void solver_assert(Solver *solver, Term formula) {
  if (solver->in_premise || !deferral_takes(solver, formula))
    assert_at(solver, formula, GENERATION_HYPOTHESIS);
}

void solver_assert_denial(Solver *solver, Term formula) {
  assert_at(solver, formula, GENERATION_GOAL);
}

void solver_assert_premise(Solver *solver, Term formula) {
  solver->in_premise = true;
  solver_assert(solver, formula);
}

// Z3 takes only constants and their negations as assumptions.
static Z3_ast assumption_literal(Solver *solver, Term formula) {
  Term atom = formula->kind == TERM_NOT ? formula->arguments[0] : formula;
  if (term_is_constant(atom) && !atom->symbol->body)
    return prepare(solver, formula);
  Z3_ast literal = session_recall(solver, formula, MEMO_ASSUMPTION);
  if (literal)
    return literal;
  literal = session_fresh(solver, Z3_mk_bool_sort(solver->z3));
  session_side_fact(solver, Z3_mk_implies(solver->z3, literal, prepare(solver, formula)));
  return session_remember(solver, formula, MEMO_ASSUMPTION, literal);
}

static Answer check_once(Solver *solver, double seconds) {
  char steps[24];
  g_snprintf(steps, sizeof steps, "%.0f", CLAMP(seconds * STEPS_PER_SECOND, 1, 4e9));
  Z3_update_param_value(solver->z3, "rlimit", steps);
  // Running out of steps inside a tactic is reported as an error.
  Z3_set_error_handler(solver->z3, NULL);
  Z3_lbool result = Z3_solver_check_assumptions(solver->z3, solver->solver, solver->assumed->len,
                                                (const Z3_ast *)solver->assumed->pdata);
  bool has_failed = Z3_get_error_code(solver->z3) != Z3_OK;
  Z3_set_error_handler(solver->z3, on_solver_error);
  if (has_failed || result == Z3_L_UNDEF)
    solver->answer = ANSWER_UNKNOWN;
  else
    solver->answer = result == Z3_L_TRUE ? ANSWER_SAT : ANSWER_UNSAT;
  return solver->answer;
}

// NULL if there is none. The caller releases it.
static Z3_model take_model(Solver *solver) {
  Z3_set_error_handler(solver->z3, NULL);
  Z3_model model = Z3_solver_get_model(solver->z3, solver->solver);
  Z3_set_error_handler(solver->z3, on_solver_error);
  if (model)
    Z3_model_inc_ref(solver->z3, model);
  return model;
}

static Answer check_in_rounds(Solver *solver, double seconds) {
  enum { THRIFTY_RELEASES = 2 };
  double end = solver_spent(solver) + seconds;
  for (unsigned releases = 0; check_once(solver, seconds) != ANSWER_UNSAT;) {
    Z3_model model = solver_spent(solver) < end ? take_model(solver) : NULL;
    bool has_grown = model && solver->engine && engine_refine(solver->engine, model);
    unsigned before = solver->released_count;
    if (model && deferral_release(solver, model, releases >= THRIFTY_RELEASES)) {
      has_grown = true;
      releases++;
      end += (solver->released_count - before) * SECONDS_PER_RELEASED_FACT;
    }
    if (model)
      Z3_model_dec_ref(solver->z3, model);
    if (model && !has_grown && !solver->engine)
      return solver->answer;
    seconds = end - solver_spent(solver);
    if (!has_grown || seconds <= 0)
      return solver->answer = ANSWER_UNKNOWN;
  }
  return ANSWER_UNSAT;
}

// Whether that settles the check: with a model, or with a proof that has no use for the detour.
static bool check_on_detour(Solver *solver, double seconds, Term detour) {
  unsigned count = solver->assumed->len;
  list_add(solver->assumed, assumption_literal(solver, detour));
  bool is_settled =
      check_in_rounds(solver, seconds) != ANSWER_UNSAT || !solver_needed(solver, count);
  forget_core(solver);
  g_ptr_array_set_size(solver->assumed, (int)count);
  return is_settled;
}

Answer solver_check(Solver *solver, double seconds, unsigned count, const Term *assumptions) {
  forget_core(solver);
  g_ptr_array_set_size(solver->assumed, 0);
  for (unsigned i = 0; i < count; i++)
    list_add(solver->assumed, assumption_literal(solver, assumptions[i]));
  deferral_release(solver, NULL, false);
  seconds += solver->released_count * SECONDS_PER_RELEASED_FACT;
  Term detour = solver->encoding.shuns_tables ? deferral_detour(solver) : NULL;
  if (detour && check_on_detour(solver, seconds, detour))
    return solver->answer;
  return (solver->engine || deferral_waits(solver) ? check_in_rounds : check_once)(solver, seconds);
}

bool solver_needed(Solver *solver, unsigned index) {
  g_assert(solver->answer == ANSWER_UNSAT && index < solver->assumed->len);
  if (!solver->core) {
    solver->core = Z3_solver_get_unsat_core(solver->z3, solver->solver);
    Z3_ast_vector_inc_ref(solver->z3, solver->core);
  }
  for (unsigned i = Z3_ast_vector_size(solver->z3, solver->core); i-- > 0;)
    if (Z3_ast_vector_get(solver->z3, solver->core, i) == solver->assumed->pdata[index])
      return true;
  return false;
}

double solver_spent(const Solver *solver) {
  Z3_context z3 = solver->z3;
  Z3_stats statistics = Z3_solver_get_statistics(z3, solver->solver);
  Z3_stats_inc_ref(z3, statistics);
  double steps = 0;
  for (unsigned i = 0; i < Z3_stats_size(z3, statistics); i++)
    if (strcmp(Z3_stats_get_key(z3, statistics, i), "rlimit count") == 0)
      steps = Z3_stats_is_uint(z3, statistics, i) ? Z3_stats_get_uint_value(z3, statistics, i)
                                                  : Z3_stats_get_double_value(z3, statistics, i);
  Z3_stats_dec_ref(z3, statistics);
  return ((steps + solver->own_steps) / STEPS_PER_SECOND) - solver->spent_before;
}

bool solver_meets_instances(const Solver *solver) {
  return strstr(Z3_solver_get_reason_unknown(solver->z3, solver->solver), "incomplete quantifiers");
}

bool solver_is_exact(const Solver *solver) {
  return !solver->is_approximate && solver->encoding.bits != BITS_ONLY;
}

static void model_release(void *data) {
  Model *model = data;
  if (!model->model)
    return;
  Z3_model_dec_ref(model->solver->z3, model->model);
  g_hash_table_unref(model->memo);
  model->model = NULL;
}

Model *solver_model(Solver *solver) {
  if (solver->answer == ANSWER_UNSAT)
    return NULL;
  Z3_model found = take_model(solver);
  if (!found)
    return NULL;
  Model *model = ARENA_NEW(solver->arena, Model);
  *model = (Model){solver, found, g_hash_table_new(NULL, NULL)};
  return arena_own(solver->arena, model, model_release);
}

void model_free(Model *model) {
  if (model)
    model_release(model);
}

static Term read_float(Solver *solver, Z3_ast value, const Sort *sort) {
  Z3_context z3 = solver->z3;
  if (!Z3_is_numeral_ast(z3, value) ||
      Z3_get_sort_kind(z3, Z3_get_sort(z3, value)) != Z3_FLOATING_POINT_SORT)
    return NULL;
  if (Z3_fpa_is_numeral_nan(z3, value))
    return term_float(sort, NAN);
  Z3_ast pattern = Z3_simplify(z3, Z3_mk_fpa_to_ieee_bv(z3, value));
  mpz_t bits;
  mpz_init_set_str(bits, Z3_get_numeral_string(z3, pattern), 10);
  Term literal = term_integer(solver->terms, bits);
  mpz_clear(bits);
  return term_make(TERM_FLOAT_FROM_BITS, sort, 1, &literal);
}

static Term read_literal(Solver *solver, Z3_ast value, const Sort *sort) {
  Z3_context z3 = solver->z3;
  if (sort->kind == SORT_BOOL) {
    Z3_lbool truth = Z3_get_bool_value(z3, value);
    return truth == Z3_L_UNDEF ? NULL : term_bool(solver->terms, truth == Z3_L_TRUE);
  }
  if (sort->kind == SORT_FLOAT)
    return read_float(solver, value, sort);
  if ((sort->kind != SORT_INT && sort->kind != SORT_REAL) || !Z3_is_numeral_ast(z3, value))
    return NULL;
  mpq_t number;
  mpq_init(number);
  mpq_set_str(number, Z3_get_numeral_string(z3, value), 10);
  Term literal = sort->kind == SORT_INT ? term_integer(solver->terms, mpq_numref(number))
                                        : term_real(solver->terms, number);
  mpq_clear(number);
  return literal;
}

Term session_value(Solver *solver, Z3_model model, Z3_ast translation, const Sort *sort) {
  Z3_ast value = NULL;
  Z3_set_error_handler(solver->z3, NULL);
  bool has_value = Z3_model_eval(solver->z3, model, translation, true, &value);
  Z3_set_error_handler(solver->z3, on_solver_error);
  return has_value && value ? read_literal(solver, value, sort) : NULL;
}

Term model_value(Model *model, Term term) {
  if (term_is_literal(term))
    return term;
  Solver *solver = model->solver;
  GHashTable *memo = solver->memo;
  solver->memo = model->memo;
  solver->is_evaluating = true;
  Z3_ast translation = translate(solver, term_unfold(term, false));
  solver->is_evaluating = false;
  solver->memo = memo;
  return session_value(solver, model->model, translation, term->sort);
}
