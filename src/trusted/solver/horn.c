#include "solver/horn.h"

#include "solver/session.h"

// Bounds with more bits than this come of wide signed types, and only distract.
enum { TELLING_BITS = 30 };
// Spacer's steps are this many times shorter than the solver's.
enum { SPACER_PACE = 8 };

typedef struct {
  Z3_context z3;
  const GPtrArray *relations;
  GPtrArray *declarations; // Z3_func_decl, for each relation
  // Of the clause at hand:
  GHashTable *memo;
  GPtrArray *variables, *bounds; // Z3_ast
} Horn;

static Z3_sort sort_of(const Horn *horn, const Sort *sort) {
  return sort->kind == SORT_BOOL ? Z3_mk_bool_sort(horn->z3) : Z3_mk_int_sort(horn->z3);
}

static Z3_ast numeral(const Horn *horn, mpz_srcptr value) {
  g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 10) + 2);
  return Z3_mk_numeral(horn->z3, mpz_get_str(digits, 10, value), Z3_mk_int_sort(horn->z3));
}

static Z3_ast unknown(const Horn *horn, Term term) {
  Z3_context z3 = horn->z3;
  Z3_ast variable = Z3_mk_fresh_const(z3, "x", sort_of(horn, term->sort));
  list_add(horn->variables, variable);
  if (term->least && term->greatest && mpz_sizeinbase(term->least, 2) <= TELLING_BITS) {
    list_add(horn->bounds, Z3_mk_le(z3, numeral(horn, term->least), variable));
    list_add(horn->bounds, Z3_mk_le(z3, variable, numeral(horn, term->greatest)));
  }
  return variable;
}

static bool is_linear(Term term) {
  for (unsigned i = 0; i < term->count; i++)
    if (term->arguments[i]->sort->kind > SORT_INT)
      return false;
  if (term->kind == TERM_MULTIPLY)
    return term->arguments[0]->kind == TERM_INTEGER;
  if (term->kind == TERM_DIV || term->kind == TERM_MOD)
    return term->arguments[1]->kind == TERM_INTEGER && mpz_sgn(term->arguments[1]->integer) > 0;
  return !term_is_binder(term);
}

static Z3_ast convert(const Horn *horn, Term term);

// Spacer is better at cases than at remainders.
static Z3_ast convert_wrap(const Horn *horn, Term wrap) {
  Term value = wrap->arguments[0];
  Terms *terms = term_table(wrap);
  Term least = term_integer(terms, wrap->least), greatest = term_integer(terms, wrap->greatest);
  Term size = term_add(term_subtract(greatest, least), term_small(terms, 1));
  Term is_near = term_and(term_less_equal(term_subtract(least, size), value),
                          term_less_equal(value, term_add(greatest, size)));
  if (is_near->kind != TERM_TRUE)
    return convert(horn, term_add(term_mod(term_subtract(value, least), size), least));
  return convert(horn, term_ite(term_less(greatest, value), term_subtract(value, size),
                                term_ite(term_less(value, least), term_add(value, size), value)));
}

// A remainder by an unknown is still less than that.
static Z3_ast convert_remainder(const Horn *horn, Term remainder) {
  Z3_ast result = unknown(horn, remainder);
  g_hash_table_insert(horn->memo, (void *)remainder, result);
  Term divisor = remainder->arguments[1], zero = term_small(term_table(remainder), 0);
  Term is_small =
      term_or(term_less(remainder, divisor), term_less(remainder, term_negate(divisor)));
  list_add(horn->bounds,
           convert(horn, term_or(term_equal(divisor, zero),
                                 term_and(term_less_equal(zero, remainder), is_small))));
  return result;
}

static Z3_ast convert_operation(const Horn *horn, Term term) {
  Z3_context z3 = horn->z3;
  unsigned relation = 0;
  bool is_relation = term->kind == TERM_APPLY &&
                     g_ptr_array_find((GPtrArray *)horn->relations, term->symbol, &relation);
  if (term->kind == TERM_MOD && !is_linear(term))
    return convert_remainder(horn, term);
  if (!is_relation && (term->kind == TERM_APPLY || term->kind > TERM_WRAP || !is_linear(term)))
    return unknown(horn, term);
  if (term->kind == TERM_WRAP)
    return convert_wrap(horn, term);
  g_autofree Z3_ast *parts = g_new0(Z3_ast, term->count + 3);
  for (unsigned i = 0; i < term->count; i++)
    parts[i] = convert(horn, term->arguments[i]);
  switch (term->kind) {
  case TERM_TRUE: return Z3_mk_true(z3);
  case TERM_FALSE: return Z3_mk_false(z3);
  case TERM_INTEGER: return numeral(horn, term->integer);
  case TERM_APPLY: return Z3_mk_app(z3, horn->declarations->pdata[relation], term->count, parts);
  case TERM_NOT: return Z3_mk_not(z3, parts[0]);
  case TERM_AND: return Z3_mk_and(z3, term->count, parts);
  case TERM_OR: return Z3_mk_or(z3, term->count, parts);
  case TERM_ITE: return Z3_mk_ite(z3, parts[0], parts[1], parts[2]);
  case TERM_EQUAL: return Z3_mk_eq(z3, parts[0], parts[1]);
  case TERM_LESS_EQUAL: return Z3_mk_le(z3, parts[0], parts[1]);
  case TERM_ADD: return Z3_mk_add(z3, term->count, parts);
  case TERM_MULTIPLY: return Z3_mk_mul(z3, term->count, parts);
  case TERM_DIV: return Z3_mk_div(z3, parts[0], parts[1]);
  case TERM_MOD: return Z3_mk_mod(z3, parts[0], parts[1]);
  default: return unknown(horn, term);
  }
}

static Z3_ast convert(const Horn *horn, Term term) {
  Z3_ast result = g_hash_table_lookup(horn->memo, term);
  if (!result) {
    result = convert_operation(horn, term);
    g_hash_table_insert(horn->memo, (void *)term, result);
  }
  return result;
}

static Z3_ast convert_clause(Horn *horn, const HornClause *clause) {
  Z3_context z3 = horn->z3;
  g_autoptr(GHashTable) memo = g_hash_table_new(NULL, NULL);
  horn->memo = memo;
  g_autoptr(GPtrArray) variables = horn->variables = g_ptr_array_new();
  g_autoptr(GPtrArray) body = horn->bounds = g_ptr_array_new();
  FOR_EACH(TermNode, premise, clause->premises)
    list_add(body, convert(horn, premise));
  list_add(body, convert(horn, clause->condition));
  Z3_ast head = clause->conclusion ? convert(horn, clause->conclusion) : Z3_mk_false(z3);
  Z3_ast rule = Z3_mk_implies(z3, Z3_mk_and(z3, body->len, (const Z3_ast *)body->pdata), head);
  return variables->len ? Z3_mk_forall_const(z3, 0, variables->len,
                                             (const Z3_app *)variables->pdata, 0, NULL, rule)
                        : rule;
}

// NULL if it holds anything else than the header lists.
static json_t *describe(Z3_context z3, Z3_ast formula) {
  static const struct {
    const char *name;
    Z3_decl_kind kind;
    bool is_reversed;
  } operators[] = {
      {"and", Z3_OP_AND, false}, {"or", Z3_OP_OR, false},    {"not", Z3_OP_NOT, false},
      {"ite", Z3_OP_ITE, false}, {"=", Z3_OP_EQ, false},     {"=", Z3_OP_IFF, false},
      {"<=", Z3_OP_LE, false},   {"<=", Z3_OP_GE, true},     {"<", Z3_OP_LT, false},
      {"<", Z3_OP_GT, true},     {"+", Z3_OP_ADD, false},    {"-", Z3_OP_SUB, false},
      {"*", Z3_OP_MUL, false},   {"div", Z3_OP_IDIV, false}, {"mod", Z3_OP_MOD, false}};
  int64_t number = 0;
  if (Z3_get_ast_kind(z3, formula) == Z3_VAR_AST)
    return json_pack("{si}", "argument", Z3_get_index_value(z3, formula));
  if (Z3_get_ast_kind(z3, formula) == Z3_NUMERAL_AST)
    return Z3_get_numeral_int64(z3, formula, &number) ? json_integer(number) : NULL;
  if (!Z3_is_app(z3, formula))
    return NULL;
  Z3_app application = Z3_to_app(z3, formula);
  Z3_decl_kind kind = Z3_get_decl_kind(z3, Z3_get_app_decl(z3, application));
  if (kind == Z3_OP_TRUE || kind == Z3_OP_FALSE)
    return json_boolean(kind == Z3_OP_TRUE);
  for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
    if (operators[i].kind != kind)
      continue;
    json_t *list = json_pack("[s]", operators[i].name);
    for (unsigned k = 0; k < Z3_get_app_num_args(z3, application); k++) {
      json_t *operand = describe(z3, Z3_get_app_arg(z3, application, k));
      json_array_insert_new(list, operators[i].is_reversed ? 1 : k + 1,
                            operand ? operand : json_null());
    }
    return list;
  }
  return NULL;
}

static json_t *describe_solution(const Horn *horn, Z3_model model) {
  Z3_context z3 = horn->z3;
  json_t *formulas = json_array();
  FOR_EACH(struct _Z3_func_decl, declaration, horn->declarations) {
    Z3_func_interp meaning =
        Z3_model_has_interp(z3, model, declaration) && Z3_get_arity(z3, declaration) > 0
            ? Z3_model_get_func_interp(z3, model, declaration)
            : NULL;
    Z3_ast body = meaning ? Z3_func_interp_get_else(z3, meaning) : NULL;
    json_t *formula = body ? describe(z3, body) : NULL;
    json_array_append_new(formulas, formula ? formula : json_true());
  }
  return formulas;
}

static void configure(Z3_context z3, Z3_solver solver, double seconds) {
  // With these on, relations vanish, and their meanings come back with quantifiers.
  static const char *const transformations[] = {"fp.xform.inline_linear", "fp.xform.inline_eager",
                                                "fp.xform.slice"};
  Z3_params params = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, params);
  for (size_t i = 0; i < G_N_ELEMENTS(transformations); i++)
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, transformations[i]), false);
  Z3_params_set_symbol(z3, params, Z3_mk_string_symbol(z3, "fp.engine"),
                       Z3_mk_string_symbol(z3, "spacer"));
  Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"),
                     (unsigned)CLAMP(seconds * STEPS_PER_SECOND * SPACER_PACE, 1, 4e9));
  Z3_solver_set_params(z3, solver, params);
  Z3_params_dec_ref(z3, params);
}

json_t *horn_solve(const GPtrArray *relations, const GPtrArray *clauses, double seconds) {
  Z3_context z3 = Z3_mk_context(NULL);
  Z3_set_error_handler(z3, NULL);
  g_autoptr(GPtrArray) declarations = g_ptr_array_new();
  Horn horn = {.z3 = z3, .relations = relations, .declarations = declarations};
  FOR_EACH(const Symbol, relation, relations) {
    g_autofree Z3_sort *domain = g_new(Z3_sort, relation->arity + 1);
    for (unsigned i = 0; i < relation->arity; i++)
      domain[i] = sort_of(&horn, relation->domain[i]);
    list_add(declarations,
             Z3_mk_fresh_func_decl(z3, "holds", relation->arity, domain, Z3_mk_bool_sort(z3)));
  }
  Z3_solver solver = Z3_mk_solver_for_logic(z3, Z3_mk_string_symbol(z3, "HORN"));
  Z3_solver_inc_ref(z3, solver);
  configure(z3, solver, seconds);
  FOR_EACH(const HornClause, clause, clauses)
    Z3_solver_assert(z3, solver, convert_clause(&horn, clause));
  Z3_model model =
      Z3_solver_check(z3, solver) == Z3_L_TRUE ? Z3_solver_get_model(z3, solver) : NULL;
  json_t *solution = NULL;
  if (model) {
    Z3_model_inc_ref(z3, model);
    solution = describe_solution(&horn, model);
    Z3_model_dec_ref(z3, model);
  }
  Z3_solver_dec_ref(z3, solver);
  Z3_del_context(z3);
  return solution;
}
