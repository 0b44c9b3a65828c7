// C's expressions, by the kind of their node.
#include "front/c/lower/expressions.h"

#include "core/derivation.h"
#include "front/c/link/linkage.h"
#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/arrays.h"
#include "front/c/lower/atomics.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/casts.h"
#include "front/c/lower/cbmc.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/generic.h"
#include "front/c/lower/objects.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/order.h"
#include "front/c/lower/places.h"
#include "front/c/lower/schedule.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/sequence.h"
#include "front/c/lower/spellings.h"
#include "front/c/lower/statements.h"
#include "front/c/lower/values.h"
#include "front/c/lower/variadic.h"
#include "front/c/lower/widths.h"

#include <string.h>

const Type *c_type_of(Lowering *lowering, const Node *node) {
  return lower_value_type(lowering->loader, cursor_type(node->cursor));
}

// What a void expression yields.
static const Expr *nothing(Lowering *lowering, const Node *node) {
  return c_small_at(lowering, 0, node->range);
}

// EXPR_INTEGER for the operators that have none of their own.
static ExprKind core_operator(const Node *node) {
  static const ExprKind kinds[] = {
      [CXBinaryOperator_Mul] = EXPR_MULTIPLY,
      [CXBinaryOperator_Div] = EXPR_DIVIDE,
      [CXBinaryOperator_Rem] = EXPR_REMAINDER,
      [CXBinaryOperator_Add] = EXPR_ADD,
      [CXBinaryOperator_Sub] = EXPR_SUBTRACT,
      [CXBinaryOperator_Shl] = EXPR_SHIFT_LEFT,
      [CXBinaryOperator_Shr] = EXPR_SHIFT_RIGHT,
      [CXBinaryOperator_LT] = EXPR_LESS,
      [CXBinaryOperator_GT] = EXPR_GREATER,
      [CXBinaryOperator_LE] = EXPR_LESS_EQUAL,
      [CXBinaryOperator_GE] = EXPR_GREATER_EQUAL,
      [CXBinaryOperator_EQ] = EXPR_EQUAL,
      [CXBinaryOperator_NE] = EXPR_NOT_EQUAL,
      [CXBinaryOperator_And] = EXPR_BIT_AND,
      [CXBinaryOperator_Xor] = EXPR_BIT_XOR,
      [CXBinaryOperator_Or] = EXPR_BIT_OR,
      [CXBinaryOperator_MulAssign] = EXPR_MULTIPLY,
      [CXBinaryOperator_DivAssign] = EXPR_DIVIDE,
      [CXBinaryOperator_RemAssign] = EXPR_REMAINDER,
      [CXBinaryOperator_AddAssign] = EXPR_ADD,
      [CXBinaryOperator_SubAssign] = EXPR_SUBTRACT,
      [CXBinaryOperator_ShlAssign] = EXPR_SHIFT_LEFT,
      [CXBinaryOperator_ShrAssign] = EXPR_SHIFT_RIGHT,
      [CXBinaryOperator_AndAssign] = EXPR_BIT_AND,
      [CXBinaryOperator_XorAssign] = EXPR_BIT_XOR,
      [CXBinaryOperator_OrAssign] = EXPR_BIT_OR,
      [CXBinaryOperator_Comma] = EXPR_INTEGER,
  };
  return kinds[cursor_binary_operator(node->cursor)];
}

static bool is_arithmetic(const Node *node) {
  return node->kind == CXCursor_BinaryOperator && core_operator(node) != EXPR_INTEGER;
}

static const Expr *lower_constant(Lowering *lowering, const Node *node, const char *otherwise) {
  mpz_ptr value = arena_integer(lowering->arena);
  const Type *type = c_type_of(lowering, node);
  if (type->kind != TYPE_INT || type->bits > 64 || !cursor_integer(node->cursor, value))
    return unsupported_value(lowering, node, otherwise);
  return c_integer_at(lowering, value, node->range);
}

// libclang would round it to a double.
static const Expr *lower_wide_float(Lowering *lowering, const Node *node, const Type *type) {
  const char *text = spelled_token(cursor_location(node->cursor));
  mpq_ptr exact = arena_rational(lowering->arena);
  if (!text || !ieee_parse(text, exact))
    return unsupported_value(lowering, node, "this floating-point constant");
  return c_float_at(lowering, ieee_round(exact, type->bits, 0), type, node->range);
}

static const Expr *lower_float(Lowering *lowering, const Node *node) {
  const Type *type = c_type_of(lowering, node);
  if (type->kind != TYPE_FLOAT)
    return unsupported_value(lowering, node,
                             arena_printf(lowering->arena, "the type %s", type->name));
  if (type->bits > 64)
    return lower_wide_float(lowering, node, type);
  return c_float_at(lowering, cursor_float(node->cursor), type, node->range);
}

static const Expr *lower_sizeof(Lowering *lowering, const Node *node) {
  const Node *operand = node->count == 1 ? node->children[0] : NULL;
  const Expr *size = operand && node_type(operand).kind == CXType_VariableArray &&
                             !cursor_integer(node->cursor, arena_integer(lowering->arena))
                         ? variable_size(lowering, node_type(operand), node->range)
                         : NULL;
  if (size) {
    lower_place(lowering, operand, true); // it is evaluated
    return c_wrap(lowering, size, c_type_of(lowering, node), node->range);
  }
  return lower_constant(lowering, node, "the size of a variable-length type");
}

static const Expr *lower_reference(Lowering *lowering, const Node *node) {
  Cursor declaration = cursor_referenced(node->cursor);
  if (declaration.kind == CXCursor_EnumConstantDecl) {
    const Expr *value = enumerator_value(lowering->loader, declaration);
    return value ? c_integer_at(lowering, value->integer, node->range)
                 : unsupported_value(lowering, node, WIDE_ENUMERATOR);
  }
  if (declaration.kind != CXCursor_FunctionDecl)
    return unsupported_value(lowering, node, "this kind of name");
  const Function *function = function_mentioned(lowering->loader, declaration);
  if (function->is_ghost && !node->is_ghost)
    ghost_error(lowering->loader, node->range, "real code uses a ghost function");
  if (!function->is_static && !lowering->loader->unit->build->no_builtins)
    note_namesake(lowering, function->name, declaration);
  const char *unmodelled;
  function = function_addressed(lowering->loader, declaration, &unmodelled);
  const Variable *is_linked =
      unmodelled && lowering->function ? presence_of_weak(lowering->loader, declaration) : NULL;
  if (unmodelled && !is_linked)
    c_mark_unsupported(lowering, node->range, unmodelled);
  Expr *address =
      c_make(lowering, EXPR_FUNCTION, c_type_of(lowering, node), node->range, NULL, NULL);
  address->function = function;
  if (!is_linked)
    return address;
  return c_choice(lowering, c_as_condition(lowering, expr_variable(lowering->arena, is_linked)),
                  address, c_zero_of(lowering, address->type, node->range), node->range);
}

// Stores `value`, and returns what the assignment yields.
static const Expr *assign(Lowering *lowering, const Node *node, const Expr *place,
                          const Expr *value, bool is_used) {
  value = c_convert(lowering, value, place->type, node->range);
  bool can_read_back =
      place->kind == EXPR_VARIABLE && !place->variable->is_volatile && value->kind != EXPR_INTEGER;
  if (is_used && !can_read_back)
    value = c_snapshot(lowering, value, place->type);
  write_place(lowering, place, value, node->children[0], node->range);
  return can_read_back ? place : value;
}

const Type *c_promoted(Lowering *lowering, const Type *type) {
  const Type *plain = c_basic_type(lowering->loader, "int");
  if (type->kind != TYPE_INT)
    return type;
  if (type->bits < plain->bits)
    return plain;
  if (type->bits == plain->bits)
    return type->is_signed ? plain : c_basic_type(lowering->loader, "unsigned int");
  return type_int(lowering->arena, type->name, 8 * type->size, type->is_signed);
}

// The order of the two sides is open, but the read and the write of the target come after both.
static const Expr *lower_assignment(Lowering *lowering, const Node *node, bool is_used) {
  Operand operands[] = {{.node = node->children[0], .is_place = true}, {.node = node->children[1]}};
  unsigned start = lowering->out->len;
  lower_operands(lowering, node, operands, 2);
  check_single_assignment(lowering, &operands[0], &operands[1], start);
  const Expr *place = operands[0].result, *value = operands[1].result;
  if (node->kind == CXCursor_CompoundAssignOperator) {
    ExprKind kind = core_operator(node);
    bool keeps_type =
        kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT || place->type->kind == TYPE_POINTER;
    const Type *type =
        keeps_type ? c_promoted(lowering, place->type) : c_type_of(lowering, node->children[1]);
    const Expr *old = read_place(lowering, place, node->children[0]);
    value = apply_operator(lowering, node, kind, type, c_convert(lowering, old, type, node->range),
                           value);
    value = check_move(lowering, node, value);
  }
  check_overlap(lowering, place, value, node->range);
  return assign(lowering, node, place, value, is_used);
}

static const Expr *lower_step(Lowering *lowering, const Node *node, ExprKind kind, bool is_postfix,
                              bool is_used) {
  const Expr *place = lower_place(lowering, node->children[0], false);
  const Expr *old = read_place(lowering, place, node->children[0]);
  if (is_used && is_postfix)
    old = c_snapshot(lowering, old, place->type);
  const Type *type = c_promoted(lowering, place->type);
  const Expr *one = type->kind == TYPE_FLOAT ? c_float_at(lowering, 1, type, node->range)
                                             : c_small_at(lowering, 1, node->range);
  const Expr *next =
      check_move(lowering, node, apply_operator(lowering, node, kind, type, old, one));
  const Expr *value = assign(lowering, node, place, next, is_used && !is_postfix);
  return is_postfix ? old : value;
}

static const Expr *lower_unary(Lowering *lowering, const Node *node, bool is_used) {
  const Node *operand = node->children[0];
  switch (cursor_unary_operator(node->cursor)) {
  case CXUnaryOperator_PostInc: return lower_step(lowering, node, EXPR_ADD, true, is_used);
  case CXUnaryOperator_PostDec: return lower_step(lowering, node, EXPR_SUBTRACT, true, is_used);
  case CXUnaryOperator_PreInc: return lower_step(lowering, node, EXPR_ADD, false, is_used);
  case CXUnaryOperator_PreDec: return lower_step(lowering, node, EXPR_SUBTRACT, false, is_used);
  case CXUnaryOperator_AddrOf:
    if (c_is_place(operand))
      return c_address_of(lowering, lower_place(lowering, operand, true), node);
    if (lower_type(lowering->loader, node_type(operand))->kind != TYPE_FUNCTION)
      return unsupported_value(lowering, node, "the address of this expression");
    G_GNUC_FALLTHROUGH;
  case CXUnaryOperator_Extension:
  case CXUnaryOperator_Plus: return lower_value(lowering, operand);
  case CXUnaryOperator_Minus:
    return apply_operator(lowering, node, EXPR_NEGATE, c_type_of(lowering, node),
                          lower_value(lowering, operand), NULL);
  case CXUnaryOperator_Not:
    return apply_operator(lowering, node, EXPR_BIT_NOT, c_type_of(lowering, node),
                          lower_value(lowering, operand), NULL);
  case CXUnaryOperator_LNot: {
    Expr *opposite = arena_copy(
        lowering->arena, c_negation(lowering, lower_condition(lowering, operand)), sizeof(Expr));
    opposite->range = node->range;
    return c_as_number(lowering, keep_small(lowering, opposite, type_boolean()));
  }
  default: return unsupported_value(lowering, node, "a complex number");
  }
}

// Also CBMC's implication, which has three children.
static const Expr *lower_logical(Lowering *lowering, const Node *node, bool is_and) {
  const Expr *left = lower_condition(lowering, node->children[0]), *premise = left;
  left = node->count == 3 ? c_negation(lowering, left) : left;
  GPtrArray *outer = begin_capture(lowering);
  const Expr *right = lower_condition(lowering, node->children[node->count - 1]);
  if (only_checks(lowering->out)) {
    emit_guarded(lowering, is_and ? left : c_negation(lowering, left),
                 end_capture(lowering, outer));
    const Expr *result = is_and ? c_both(lowering, left, right) : c_either(lowering, left, right);
    if (node->count == 3 && result != left && result != right)
      result = expr_test(lowering->arena, EXPR_IMPLIES, premise, right);
    return c_as_number(lowering, keep_small(lowering, result, type_boolean()));
  }
  const Expr *result = c_temporary(lowering, type_boolean(), node->range);
  emit_assign(lowering, result, right, node->range);
  GPtrArray *evaluated = end_capture(lowering, outer);
  begin_capture(lowering);
  emit_assign(lowering, result, expr_boolean(lowering->arena, !is_and), node->range);
  GPtrArray *skipped = end_capture(lowering, outer);
  emit_if(lowering, left, is_and ? evaluated : skipped, is_and ? skipped : evaluated,
          node->children[0]->range);
  return c_as_number(lowering, result);
}

// The operands of nested operators may be evaluated in any order among them all.
static void collect_leaves(const Node *node, GArray *leaves) {
  bool is_cast = node->kind == NODE_CONVERSION || node->kind == CXCursor_CStyleCastExpr;
  const Node *inner = is_cast ? node->children[0] : node;
  if (is_cast && is_arithmetic(inner)) {
    collect_leaves(inner, leaves);
  } else if (is_arithmetic(node)) {
    collect_leaves(node->children[0], leaves);
    collect_leaves(node->children[1], leaves);
  } else {
    g_array_append_val(leaves, (Operand){.node = node});
  }
}

// Whether an operator further out has lowered the leaves of this one.
static bool has_leaves(const Lowering *lowering, const Node *node) {
  while (!g_hash_table_contains(lowering->values, node) && node->count && node->children[0])
    node = node->children[0];
  return g_hash_table_contains(lowering->values, node);
}

static const Expr *lower_arithmetic(Lowering *lowering, const Node *node) {
  g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(Operand));
  if ((node->has_effects || is_scheduling(lowering)) && lowering->values &&
      !has_leaves(lowering, node)) {
    for (unsigned i = 0; i < 2; i++) {
      if (node->is_split)
        g_array_append_val(leaves, (Operand){.node = node->children[i]});
      else
        collect_leaves(node->children[i], leaves);
    }
    Operand *operands = (Operand *)leaves->data;
    lower_operands(lowering, node, operands, leaves->len);
    for (unsigned i = 0; i < leaves->len; i++)
      g_hash_table_insert(lowering->values, (void *)operands[i].node, (void *)operands[i].result);
  }
  const Expr *left = lower_value(lowering, node->children[0]);
  const Expr *right = lower_value(lowering, node->children[1]);
  for (unsigned i = 0; i < leaves->len; i++)
    g_hash_table_remove(lowering->values, g_array_index(leaves, Operand, i).node);
  return check_move(
      lowering, node,
      apply_operator(lowering, node, core_operator(node), c_type_of(lowering, node), left, right));
}

static const Expr *lower_expression(Lowering *lowering, const Node *node, bool is_used);

static const Expr *lower_binary(Lowering *lowering, const Node *node, bool is_used) {
  switch (cursor_binary_operator(node->cursor)) {
  case CXBinaryOperator_LAnd: return lower_logical(lowering, node, true);
  case CXBinaryOperator_LOr: return lower_logical(lowering, node, false);
  case CXBinaryOperator_Assign: return lower_assignment(lowering, node, is_used);
  case CXBinaryOperator_Comma:
    lower_effects(lowering, node->children[0]);
    return lower_expression(lowering, node->children[1], is_used);
  default: return lower_arithmetic(lowering, node);
  }
}

// Also `a ?: b`, which has two children.
static const Expr *lower_conditional(Lowering *lowering, const Node *node, bool is_used) {
  const Type *type = c_type_of(lowering, node);
  is_used &= type->kind != TYPE_VOID;
  const Expr *tested = lower_value(lowering, node->children[0]), *values[2];
  const Expr *condition =
      c_as_condition(lowering, check_alive(lowering, tested, node->children[0]->range));
  GPtrArray *arms[2];
  for (unsigned i = 0; i < 2; i++) {
    GPtrArray *outer = begin_capture(lowering);
    values[i] = node->count == 2 && i == 0
                    ? tested
                    : lower_expression(lowering, node->children[node->count - 2 + i], is_used);
    if (is_used)
      values[i] = c_convert(lowering, values[i], type, node->range);
    if (is_used && narrow_type(lowering, node)) // GCC converts to that type
      values[i] = apply_operator(lowering, node, EXPR_BIT_OR, type, values[i],
                                 c_small_at(lowering, 0, node->range));
    arms[i] = end_capture(lowering, outer);
  }
  if (only_checks(arms[0]) && only_checks(arms[1]) && !(is_used && type_is_aggregate(type))) {
    emit_guarded(lowering, condition, arms[0]);
    emit_guarded(lowering, c_negation(lowering, condition), arms[1]);
    return is_used
               ? keep_small(lowering,
                            c_choice(lowering, condition, values[0], values[1], node->range), type)
               : nothing(lowering, node);
  }
  const Expr *result = is_used ? c_temporary(lowering, type, node->range) : nothing(lowering, node);
  for (unsigned i = 0; i < 2 && is_used; i++) {
    GPtrArray *outer = lowering->out;
    lowering->out = arms[i];
    emit_assign(lowering, result, values[i], node->range);
    lowering->out = outer;
  }
  emit_if(lowering, condition, arms[0], arms[1], node->children[0]->range);
  return result;
}

static const Expr *lower_cast(Lowering *lowering, const Node *node, bool is_used) {
  const Type *type = c_type_of(lowering, node);
  const Node *operand = node->children[0];
  if (type->kind == TYPE_VOID) {
    // `(void)x` only silences a warning.
    const Node *named = node_without_conversions(operand);
    if (named->kind != CXCursor_DeclRefExpr || ctype_is_volatile(node_type(named)))
      lower_effects(lowering, operand);
    return nothing(lowering, node);
  }
  const Expr *value = lower_expression(lowering, operand, true);
  refuse_odd_cast(lowering, node, value);
  if (node->kind == NODE_CONVERSION)
    check_converted_rows(lowering, node);
  bool may_overflow = value->type->kind == TYPE_FLOAT && type->kind == TYPE_INT;
  const Expr *converted =
      is_used || may_overflow ? c_convert(lowering, value, type, node->range) : value;
  if (node->kind == CXCursor_CStyleCastExpr && converted != value && converted->kind == EXPR_CAST &&
      converted->operands[0] == value) {
    ((Expr *)converted)->is_implicit = false;
    ((Expr *)converted)->range = node->range;
  }
  return converted;
}

// GCC sees through a block that only yields a pointer. For one to a member, this emits the block's
// checks and returns the pointer. Else NULL.
static const Expr *take_member_pointer(Lowering *lowering, const Stmt *block, const Expr *result) {
  unsigned count = list_length(block->statements);
  const Stmt *last = count ? block->statements->pdata[count - 1] : NULL;
  if (!last || list_length(block->locals) > 0 || last->kind != STMT_ASSIGN ||
      last->target != result || result->type->kind != TYPE_POINTER ||
      (!pointer_derivation(last->value).array &&
       !spelled_member(lowering, last->value, NULL).place))
    return NULL;
  g_autoptr(GPtrArray) checks = g_ptr_array_new();
  for (unsigned i = 0; i + 1 < count; i++)
    g_ptr_array_add(checks, block->statements->pdata[i]);
  if (!only_checks(checks))
    return NULL;
  g_ptr_array_extend(lowering->out, checks, NULL, NULL);
  return last->value;
}

static const Expr *lower_statement_expression(Lowering *lowering, const Node *node, bool is_used) {
  const Type *type = c_type_of(lowering, node);
  if (!lowering->function)
    return unsupported_value(lowering, node, "a statement in a global's initialiser");
  const Expr *result =
      is_used && type->kind != TYPE_VOID ? c_temporary(lowering, type, node->range) : NULL;
  Stmt *block = lower_compound(lowering, node->children[0], (Entry){0}, result);
  const Expr *plain = result ? take_member_pointer(lowering, block, result) : NULL;
  if (plain)
    return plain;
  list_add(lowering->out, block);
  return result ? result : nothing(lowering, node);
}

static const Expr *lower_generic(Lowering *lowering, const Node *node, bool is_used) {
  const Node *arm = selected_arm(lowering, node);
  return arm ? lower_expression(lowering, arm, is_used)
             : unsupported_value(lowering, node, "a _Generic on types that cannot be told apart");
}

// Compilers disagree on `__builtin_constant_p` of a const object. That is the one call that a
// constant expression can make on one.
static bool asks_if_variable_is_constant(const Node *condition) {
  return condition->has_effects && node_reads_const_object(condition);
}

static const Expr *lower_unexposed(Lowering *lowering, const Node *node, bool is_used) {
  if (node->name)
    return lower_conditional(lowering, node, is_used);
  mpz_ptr value = arena_integer(lowering->arena);
  if (node->count == 3 && cursor_is_at_word(node->cursor, "__builtin_choose_expr") &&
      !asks_if_variable_is_constant(node->children[0]) &&
      cursor_integer(node->children[0]->cursor, value))
    return lower_expression(lowering, node->children[mpz_sgn(value) ? 1 : 2], is_used);
  if (cursor_is_at_word(node->cursor, "__builtin_va_arg"))
    return lower_va_arg(lowering, node);
  const char *word = spelled_token(cursor_location(node->cursor));
  const Expr *result = NULL;
  if (word && lower_atomic(lowering, node, word, &result))
    return result;
  if (node->has_effects)
    return unsupported_value(lowering, node, "this built-in operation");
  return lower_constant(lowering, node, "this built-in operation");
}

static const Expr *lower_by_kind(Lowering *lowering, const Node *node, bool is_used) {
  if (c_is_place(node))
    return read_place(lowering, lower_place(lowering, node, is_array_type(node_type(node))), node);
  switch (node->kind) {
  case CXCursor_IntegerLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXBoolLiteralExpr: return lower_constant(lowering, node, "this constant");
  case CXCursor_CXXNullPtrLiteralExpr:
    return c_zero_of(lowering, c_type_of(lowering, node), node->range);
  case CXCursor_FloatingLiteral: return lower_float(lowering, node);
  case CXCursor_UnaryExpr: return lower_sizeof(lowering, node);
  case CXCursor_DeclRefExpr: return lower_reference(lowering, node);
  case NODE_CONVERSION:
  case CXCursor_CStyleCastExpr: return lower_cast(lowering, node, is_used);
  case CXCursor_UnaryOperator: return lower_unary(lowering, node, is_used);
  case CXCursor_BinaryOperator: return lower_binary(lowering, node, is_used);
  case CXCursor_CompoundAssignOperator: return lower_assignment(lowering, node, is_used);
  case CXCursor_ConditionalOperator:
    return cbmc_is_implication(lowering, node) ? lower_logical(lowering, node, false)
                                               : lower_conditional(lowering, node, is_used);
  case CXCursor_CallExpr: {
    const Expr *result = lower_call(lowering, node, is_used);
    return result ? result : nothing(lowering, node);
  }
  case CXCursor_StmtExpr: return lower_statement_expression(lowering, node, is_used);
  case CXCursor_GenericSelectionExpr: return lower_generic(lowering, node, is_used);
  case CXCursor_UnexposedExpr: return lower_unexposed(lowering, node, is_used);
  case CXCursor_AddrLabelExpr: return unsupported_value(lowering, node, "the address of a label");
  default: return unsupported_value(lowering, node, "this kind of expression");
  }
}

static const Expr *lower_expression(Lowering *lowering, const Node *node, bool is_used) {
  const Expr *value = lowering->values ? g_hash_table_lookup(lowering->values, node) : NULL;
  if (value)
    return value;
  value = lower_by_kind(lowering, node, is_used);
  return is_scheduling(lowering) ? schedule_value(lowering, node, value) : value;
}

const Expr *lower_value(Lowering *lowering, const Node *node) {
  return lower_expression(lowering, node, true);
}

const Expr *lower_condition(Lowering *lowering, const Node *node) {
  return c_as_condition(lowering, check_alive(lowering, lower_value(lowering, node), node->range));
}

void lower_effects(Lowering *lowering, const Node *node) {
  lower_expression(lowering, node, false);
}
