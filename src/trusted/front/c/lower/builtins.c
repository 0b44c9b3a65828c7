// Functions that the core language has a statement or an operator for: assertions, the conventions
// of verification benchmarks, and the compiler's built-ins.
#include "front/c/lower/builtins.h"

#include "front/c/link/types.h"
#include "front/c/lower/atomics.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/exits.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/intrinsics.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/placeholders.h"
#include "front/c/lower/places.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"
#include "front/c/lower/variadic.h"

#include <math.h>
#include <string.h>

typedef const Expr *(*Handler)(Lowering *lowering, const Node *call, ExprKind kind);

static const Expr *argument(Lowering *lowering, const Node *call) {
  return lower_value(lowering, call->children[1]);
}

// For the functions that return nothing, but may be declared to return int.
static const Expr *no_result(Lowering *lowering, const Node *call) {
  return c_zero_of(lowering, c_type_of(lowering, call), call->range);
}

static const Expr *tested(Lowering *lowering, const Node *call) {
  return lower_condition(lowering, call->children[1]);
}

static const Expr *lower_assert(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  const Node *operand = node_without_conversions(call->children[1]);
  emit_assertion(lowering, tested(lowering, call), operand->range, NULL);
  return no_result(lowering, call);
}

static const Expr *lower_assume(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  const Expr *condition = tested(lowering, call);
  c_emit(lowering, STMT_ASSUME, call->range)->value = condition;
  if (lowering->is_ghost)
    ghost_error(lowering->loader, call->range, "ghost code cannot assume; use `admit`");
  return no_result(lowering, call);
}

// The compiler does not evaluate what it is told to assume.
static const Expr *lower_hint(Lowering *lowering, const Node *call, ExprKind kind) {
  return call->children[1]->has_effects
             ? unsupported_value(lowering, call, "an assumption with a call or an effect")
             : lower_assert(lowering, call, kind);
}

static const Expr *lower_removed(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  static const char text[] = "NDEBUG removes the assertions of this file, so they are not checked";
  Program *program = lowering->loader->program;
  bool is_said = !call->range.file || call->range.file->is_library;
  FOR_EACH(const Assumption, assumption, program->assumptions)
    is_said |= assumption->range.file == call->range.file && g_str_equal(assumption->text, text);
  if (!is_said)
    program_assume(program, NULL, call->range, text);
  return no_result(lowering, call);
}

static const Expr *lower_unreachable(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  emit_assertion(lowering, expr_boolean(lowering->arena, false), call->range,
                 "this point is never reached");
  return no_result(lowering, call);
}

static const Expr *lower_exit(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  enum { ABORTED = 134 }; // as a shell reports it
  const Expr *status =
      call->count > 1 ? argument(lowering, call) : c_small_at(lowering, ABORTED, call->range);
  c_emit(lowering, STMT_EXIT, call->range)->value = status;
  return no_result(lowering, call);
}

static const Expr *lower_first(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  const Expr *first = lower_arguments(lowering, call)->pdata[0];
  return c_convert(lowering, first, c_type_of(lowering, call), call->range);
}

// Whether the optimiser sees a constant is up to the compiler.
static const Expr *lower_constant_p(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  mpz_ptr value = arena_integer(lowering->arena);
  if (!node_reads_const_object(call) && cursor_integer(call->cursor, value) &&
      (mpz_sgn(value) || !lowering->function))
    return c_integer_at(lowering, value, call->range);
  return emit_input(lowering, c_basic_type(lowering->loader, "_Bool"), "__builtin_constant_p",
                    call->range);
}

static const Expr *lower_overflow(Lowering *lowering, const Node *call, ExprKind kind) {
  const Expr **values = (const Expr **)lower_arguments(lowering, call)->pdata;
  const Expr *place = c_dereference(lowering, values[2], call->children[3]->range);
  if (place->type->kind != TYPE_INT || !type_is_integral(values[0]->type) ||
      !type_is_integral(values[1]->type))
    return unsupported_value(lowering, call, "this built-in operation");
  const Expr *result = c_exact(lowering, kind, values[0], values[1], call->range);
  const Expr *overflows = c_snapshot(
      lowering, c_negation(lowering, c_fits(lowering, result, place->type)), type_boolean());
  write_place(lowering, place, c_wrap(lowering, result, place->type, call->range),
              call->children[3], call->range);
  return c_as_number(lowering, overflows);
}

static const Expr *lower_float_function(Lowering *lowering, const Node *call, ExprKind kind) {
  const Expr *value = argument(lowering, call);
  if (value->type->kind != TYPE_FLOAT)
    return unsupported_value(lowering, call, "this floating-point function");
  if (kind == EXPR_SQRT && lowering->function)
    value = emit_root_errno(lowering, value, call->range);
  if (kind != EXPR_IS_NAN && kind != EXPR_IS_FINITE && kind != EXPR_INFINITY)
    return c_make(lowering, kind, value->type, call->range, value, NULL);
  if (kind != EXPR_INFINITY)
    return c_as_number(lowering, c_make(lowering, kind, type_boolean(), call->range, value, NULL));
  const Expr *size = c_make(lowering, EXPR_ABS, value->type, call->range, value, NULL);
  return c_as_number(lowering, c_compare(lowering, EXPR_EQUAL, size,
                                         c_float_at(lowering, INFINITY, value->type, call->range)));
}

static const Expr *lower_infinite_sign(Lowering *lowering, const Node *call, ExprKind kind) {
  const Expr *value = argument(lowering, call);
  if (value->type->kind != TYPE_FLOAT)
    return unsupported_value(lowering, call, "this floating-point function");
  const Expr *infinity = c_float_at(lowering, INFINITY, value->type, call->range);
  const Expr *opposite = c_make(lowering, kind, value->type, call->range, infinity, NULL);
  return c_exact(lowering, EXPR_SUBTRACT,
                 c_as_number(lowering, c_compare(lowering, EXPR_EQUAL, value, infinity)),
                 c_as_number(lowering, c_compare(lowering, EXPR_EQUAL, value, opposite)),
                 call->range);
}

// The last argument is classified. fpclassify has the code of each class before it.
static const Expr *lower_classification(Lowering *lowering, const Node *call, ExprKind kind) {
  enum { IS_NAN, INFINITE, NORMAL, SUBNORMAL, ZERO, CLASSES };
  const Expr **values = (const Expr **)lower_arguments(lowering, call)->pdata;
  const Expr *value = values[call->count - 2];
  Range range = call->range;
  if (value->type->kind != TYPE_FLOAT)
    return unsupported_value(lowering, call, "this floating-point function");
  const Expr *size = c_make(lowering, EXPR_ABS, value->type, range, value, NULL);
  const Real least[] = {[INFINITE] = INFINITY,
                        [NORMAL] = ieee_least_normal(value->type->bits),
                        [SUBNORMAL] = ieee_least(value->type->bits),
                        [ZERO] = 0};
  const Expr *result = NULL;
  for (int class = CLASSES; class > IS_NAN; class --) {
    int own = class % CLASSES;
    const Expr *code =
        kind == EXPR_CONDITIONAL ? values[own] : c_small_at(lowering, own == NORMAL, range);
    result = !result ? code
                     : c_choice(lowering,
                                c_compare(lowering, EXPR_GREATER_EQUAL, size,
                                          c_float_at(lowering, least[own], value->type, range)),
                                code, result, range);
  }
  return result;
}

static const Expr *lower_float_constant(Lowering *lowering, const Node *call, ExprKind kind) {
  return c_make(lowering, kind, c_type_of(lowering, call), call->range, NULL, NULL);
}

static const Expr *lower_start(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  return lower_va_start(lowering, call);
}

static const Expr *lower_copy(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  return lower_va_copy(lowering, call);
}

static const Expr *lower_end(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  return lower_va_end(lowering, call);
}

static const Expr *lower_stack_block(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  return lower_alloca(lowering, call);
}

static const Expr *lower_nonlocal(Lowering *lowering, const Node *call, ExprKind kind) {
  (void)kind;
  refuse_function(lowering, call->range, "a jump between functions");
  return no_result(lowering, call);
}

// The comparisons that raise no exception, which is all that sets them apart.
static const Expr *lower_quiet_comparison(Lowering *lowering, const Node *call, ExprKind kind) {
  const Expr **values = (const Expr **)lower_arguments(lowering, call)->pdata;
  if (values[0]->type->kind != TYPE_FLOAT || !type_equal(values[0]->type, values[1]->type))
    return unsupported_value(lowering, call, "this floating-point function");
  if (kind == EXPR_NOT_EQUAL)
    return c_as_number(lowering,
                       c_either(lowering, c_compare(lowering, EXPR_LESS, values[0], values[1]),
                                c_compare(lowering, EXPR_GREATER, values[0], values[1])));
  if (kind != EXPR_IS_NAN)
    return c_as_number(lowering, c_relate(lowering, kind, values[0], values[1], call->range));
  return c_as_number(
      lowering,
      c_either(lowering, c_make(lowering, kind, type_boolean(), call->range, values[0], NULL),
               c_make(lowering, kind, type_boolean(), call->range, values[1], NULL)));
}

enum { ANY_COUNT = -1 };

// A built-in that is not here, nor in heap.c or the library, is unsupported.
static const struct {
  const char *names; // each between spaces
  int arguments;
  ExprKind kind;
  Handler handler;
} builtins[] = {
    // Modelled, as goals, assumptions and ends of the program.
    {" __proviso_assert assert __VERIFIER_assert ", 1, 0, lower_assert},
    {" __CPROVER_assert ", 2, 0, lower_assert},
    {" __VERIFIER_assume __CPROVER_assume ", 1, 0, lower_assume},
    {" __builtin_assume ", 1, 0, lower_hint},
    {" __proviso_removed_assert ", 0, 0, lower_removed},
    {" __VERIFIER_error reach_error __assert_fail __assert_func __builtin_unreachable ", ANY_COUNT,
     0, lower_unreachable},
    {" exit _Exit _exit quick_exit __builtin_exit ", 1, 0, lower_exit},
    {" abort __builtin_abort __builtin_trap Frama_C_abort ", 0, 0, lower_exit},
    // Harmless: they guide the optimiser, and promise it nothing.
    {" __builtin_expect __builtin_expect_with_probability __builtin_unpredictable "
     "__builtin_prefetch ",
     ANY_COUNT, 0, lower_first},
    // Modelled, as GCC's manual and IEEE 754 define them.
    {" __builtin_constant_p ", 1, 0, lower_constant_p},
    {" __builtin_add_overflow __builtin_sadd_overflow __builtin_saddl_overflow "
     "__builtin_saddll_overflow __builtin_uadd_overflow __builtin_uaddl_overflow "
     "__builtin_uaddll_overflow ",
     3, EXPR_ADD, lower_overflow},
    {" __builtin_sub_overflow __builtin_ssub_overflow __builtin_ssubl_overflow "
     "__builtin_ssubll_overflow __builtin_usub_overflow __builtin_usubl_overflow "
     "__builtin_usubll_overflow ",
     3, EXPR_SUBTRACT, lower_overflow},
    {" __builtin_mul_overflow __builtin_smul_overflow __builtin_smull_overflow "
     "__builtin_smulll_overflow __builtin_umul_overflow __builtin_umull_overflow "
     "__builtin_umulll_overflow ",
     3, EXPR_MULTIPLY, lower_overflow},
    {" fabs fabsf fabsl __builtin_fabs __builtin_fabsf __builtin_fabsl ", 1, EXPR_ABS,
     lower_float_function},
    {" sqrt sqrtf sqrtl __builtin_sqrt __builtin_sqrtf __builtin_sqrtl ", 1, EXPR_SQRT,
     lower_float_function},
    {" floor floorf floorl __builtin_floor __builtin_floorf __builtin_floorl ", 1, EXPR_FLOOR,
     lower_float_function},
    {" ceil ceilf ceill __builtin_ceil __builtin_ceilf __builtin_ceill ", 1, EXPR_CEIL,
     lower_float_function},
    {" __builtin_isless ", 2, EXPR_LESS, lower_quiet_comparison},
    {" __builtin_islessequal ", 2, EXPR_LESS_EQUAL, lower_quiet_comparison},
    {" __builtin_isgreater ", 2, EXPR_GREATER, lower_quiet_comparison},
    {" __builtin_isgreaterequal ", 2, EXPR_GREATER_EQUAL, lower_quiet_comparison},
    {" __builtin_islessgreater ", 2, EXPR_NOT_EQUAL, lower_quiet_comparison},
    {" __builtin_isunordered ", 2, EXPR_IS_NAN, lower_quiet_comparison},
    {" __builtin_isnan ", 1, EXPR_IS_NAN, lower_float_function},
    {" __builtin_isfinite ", 1, EXPR_IS_FINITE, lower_float_function},
    {" __builtin_isinf ", 1, EXPR_INFINITY, lower_float_function},
    {" __builtin_fpclassify ", 6, EXPR_CONDITIONAL, lower_classification},
    {" __builtin_isnormal ", 1, 0, lower_classification},
    {" __builtin_isinf_sign ", 1, EXPR_NEGATE, lower_infinite_sign},
    {" __builtin_inf __builtin_inff __builtin_infl __builtin_huge_val __builtin_huge_valf "
     "__builtin_huge_vall ",
     0, EXPR_INFINITY, lower_float_constant},
    {" __builtin_nan __builtin_nanf __builtin_nanl ", 1, EXPR_NAN, lower_float_constant},
    {" __builtin_va_start ", 2, 0, lower_start},
    {" __builtin_va_copy ", 2, 0, lower_copy},
    {" __builtin_va_end ", 1, 0, lower_end},
    {" alloca __builtin_alloca ", 1, 0, lower_stack_block},
    // Not modelled, and refused with a better reason than that they are unknown.
    {" setjmp _setjmp __sigsetjmp sigsetjmp longjmp _longjmp siglongjmp vfork ", ANY_COUNT, 0,
     lower_nonlocal},
};

bool lower_builtin(Lowering *lowering, const Node *call, const char *name, const Expr **result) {
  const Type *type = c_type_of(lowering, call);
  if (g_str_has_prefix(name, "__VERIFIER_nondet_") && call->count == 1 && type->kind != TYPE_VOID &&
      !type_is_aggregate(type)) {
    *result = emit_input(lowering, type, arena_printf(lowering->arena, "%s()", name), call->range);
    return true;
  }
  // These only print what Frama-C knows of their arguments.
  if (g_str_has_prefix(name, "Frama_C_show_each") || g_str_has_prefix(name, "Frama_C_dump_each")) {
    for (unsigned i = 1; i < call->count; i++)
      lower_effects(lowering, call->children[i]);
    *result = type->kind == TYPE_VOID ? no_result(lowering, call)
                                      : emit_input(lowering, type, name, call->range);
    return true;
  }
  g_autofree char *word = g_strdup_printf(" %s ", name);
  for (unsigned i = 0; i < G_N_ELEMENTS(builtins); i++)
    if (strstr(builtins[i].names, word) &&
        (builtins[i].arguments == ANY_COUNT || builtins[i].arguments == (int)call->count - 1)) {
      *result = builtins[i].handler(lowering, call, builtins[i].kind);
      return true;
    }
  return lower_atomic(lowering, call, name, result);
}
