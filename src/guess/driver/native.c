#include "driver/native.h"

#include "base/ieee.h"
#include "core/streams.h"
#include "core/traits.h"

#include <math.h>
#include <string.h>

#define TEXT(...) arena_printf(native->arena, __VA_ARGS__)

Native *native_new(Arena *arena, unsigned *name_count) {
  Native *native = ARENA_NEW(arena, Native);
  *native = (Native){.arena = arena,
                     .values = arena_pointer_map(arena),
                     .aliases = arena_pointer_map(arena),
                     .states = arena_list(arena),
                     .functions = arena_pointer_map(arena),
                     .prototypes = "",
                     .definitions = ""};
  native->name_count = name_count;
  return native;
}

const char *native_fresh_name(Native *native, const char *hint) {
  char *name = TEXT("pv_%s_%u", hint, ++*native->name_count);
  return g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
}

const char *native_refuse(Native *native, const char *obstacle) {
  if (!native->obstacle)
    native->obstacle = obstacle;
  return "0";
}

const char *native_state(Native *native, const Label *label) {
  const char *alias = g_hash_table_lookup(native->aliases, label);
  if (alias || label == label_here())
    return alias ? alias : NATIVE_HERE;
  FOR_EACH(const NativeState, state, native->states)
    if (state->label == label)
      return state->name;
  NativeState *state = ARENA_NEW(native->arena, NativeState);
  *state = (NativeState){label, native_fresh_name(native, label->name), arena_list(native->arena)};
  list_add(native->states, state);
  return state->name;
}

static const char *basic_name(const Type *type) {
  static const char *const names[2][4] = {
      {"unsigned char", "unsigned short", "unsigned", "unsigned long"},
      {"signed char", "short", "int", "long"}};
  switch (type->kind) {
  case TYPE_VOID: return "void";
  case TYPE_BOOLEAN: return "int";
  case TYPE_INTEGER: return "pv_int";
  case TYPE_REAL: return "pv_real";
  case TYPE_FLOAT: return ieee_c_name(type->bits);
  case TYPE_INT:
    if (type->bits == 1 && !type->is_signed)
      return "_Bool";
    if (type->bits > 64)
      return type->is_signed ? "__int128" : "unsigned __int128";
    return names[type->is_signed][(type->bits > 8) + (type->bits > 16) + (type->bits > 32)];
  default: return NULL;
  }
}

const char *native_declare(Native *native, const Type *type, const char *name) {
  const char *space = name[0] ? " " : "";
  if (basic_name(type))
    return TEXT("%s%s%s", basic_name(type), space, name);
  const char *inner = name[0] == '*' ? TEXT("(%s)", name) : name;
  switch (type->kind) {
  case TYPE_POINTER: return native_declare(native, type->element, TEXT("*%s", name));
  case TYPE_ARRAY:
    return native_declare(native, type->element,
                          type->length < 0 ? TEXT("%s[]", inner)
                                           : TEXT("%s[%ld]", inner, (long)type->length));
  case TYPE_FUNCTION: return native_declare(native, type->element, TEXT("%s()", inner));
  case TYPE_STRUCT:
    if (type->name && !strpbrk(type->name, "(<"))
      return TEXT("%s%s%s", type->name, space, name);
    return native_refuse(native, "a struct that has no name");
  default: return native_refuse(native, TEXT("the type %s", type_declare(native->arena, type, "")));
  }
}

const char *native_integer(Native *native, mpz_srcptr value) {
  if (mpz_sizeinbase(value, 2) < 64)
    return TEXT(mpz_sgn(value) < 0 ? "(%ld)" : "%ld", mpz_get_si(value));
  if (mpz_sizeinbase(value, 2) > 126)
    return native_refuse(native, "an integer of more than 126 bits");
  mpz_ptr high = arena_integer(native->arena), low = arena_integer(native->arena);
  mpz_fdiv_q_2exp(high, value, 63);
  mpz_fdiv_r_2exp(low, value, 63);
  return TEXT("((pv_int)%ld * ((pv_int)1 << 63) + %ld)", mpz_get_si(high), mpz_get_si(low));
}

const char *native_string(Arena *arena, const char *text) {
  g_autofree char *escaped = g_strescape(text, NULL);
  g_autoptr(GString) literal = g_string_new(escaped);
  g_string_replace(literal, "??", "?\\?", 0); // not a trigraph
  return arena_printf(arena, "\"%s\"", literal->str);
}

static const Type *operand_type(const Expr *expr, unsigned index) {
  return expr_member_type(expr->operands[index]);
}

static const char *operand(Native *native, const Expr *expr, unsigned index, const char *state) {
  return native_value(native, expr->operands[index], state);
}

static const char *cast(Native *native, const Type *type, const char *value) {
  return TEXT("((%s)%s)", native_declare(native, type, ""), value);
}

// Whether it names an object, as opposed to a part of a mere value.
static bool is_stored(const Native *native, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_VARIABLE: return !g_hash_table_contains(native->values, expr->variable);
  case EXPR_DEREF: return true;
  case EXPR_FIELD: return is_stored(native, expr->operands[0]);
  case EXPR_INDEX:
    return operand_type(expr, 0)->kind == TYPE_POINTER || is_stored(native, expr->operands[0]);
  default: return false;
  }
}

static const char *variable_place(Native *native, const Variable *variable, const char *state) {
  const char *value = g_hash_table_lookup(native->values, variable);
  if (value)
    return value;
  if (variable_is_streams_mark(variable))
    return "(char){1}";
  if (variable->is_string_literal)
    return variable->range.file ? range_text(native->arena, variable->range)
                                : native_refuse(native, "a string literal");
  if (variable->kind != VARIABLE_GLOBAL && variable->kind != VARIABLE_PARAMETER &&
      variable->kind != VARIABLE_LOCAL)
    return native_refuse(native, "a value that has no name in C");
  native->uses_ghosts |= variable->is_ghost;
  if (variable->kind != VARIABLE_GLOBAL || variable->owner)
    FOR_EACH(const NativeState, taken, native->states)
      if (strcmp(taken->name, state) == 0 && !g_ptr_array_find(taken->kept, variable, NULL))
        list_add(taken->kept, variable);
  return variable->name;
}

static const char *member(Native *native, const char *base, const Field *field) {
  return field->name ? TEXT("%s.%s", base, field->name) : base;
}

const char *native_place(Native *native, const Expr *expr, const char *state) {
  switch (expr->kind) {
  case EXPR_VARIABLE: return variable_place(native, expr->variable, state);
  case EXPR_DEREF: return TEXT("(*%s)", operand(native, expr, 0, state));
  case EXPR_FIELD:
    return member(native, native_place(native, expr->operands[0], state), expr->field);
  case EXPR_INDEX: {
    TypeKind kind = operand_type(expr, 0)->kind;
    if (kind == TYPE_MAP)
      return native_refuse(native, "a logic array");
    const char *base = kind == TYPE_POINTER ? operand(native, expr, 0, state)
                                            : native_place(native, expr->operands[0], state);
    return TEXT("(*PV_SHIFT(%s, %s))", base, operand(native, expr, 1, state));
  }
  case EXPR_AT: return native_place(native, expr->operands[0], native_state(native, expr->label));
  default: return native_value(native, expr, state);
  }
}

static const char *read_place(Native *native, const Expr *expr, const char *state) {
  if (expr->kind == EXPR_FIELD && (expr->field->is_bit_field || !is_stored(native, expr)))
    return member(native, operand(native, expr, 0, state), expr->field);
  if (expr->kind == EXPR_INDEX && !is_stored(native, expr))
    return TEXT("%s[%s]", operand(native, expr, 0, state), operand(native, expr, 1, state));
  const char *place = native_place(native, expr, state);
  if (expr->kind == EXPR_VARIABLE &&
      (!is_stored(native, expr) || expr->variable->read_only || strcmp(state, NATIVE_HERE) == 0))
    return place;
  return TEXT("PV_AT(%s, %s)", state, place);
}

const char *native_operator(ExprKind kind) {
  switch (kind) {
  case EXPR_ADD: return "add";
  case EXPR_SUBTRACT: return "subtract";
  case EXPR_MULTIPLY: return "multiply";
  case EXPR_DIVIDE: return "divide";
  case EXPR_REMAINDER: return "remainder";
  case EXPR_SHIFT_LEFT: return "shift_left";
  case EXPR_SHIFT_RIGHT: return "shift_right";
  case EXPR_MIN: return "min";
  case EXPR_MAX: return "max";
  default: return NULL;
  }
}

static const char *integer_operation(Native *native, const Expr *expr, const char *a,
                                     const char *b) {
  switch (expr->kind) {
  case EXPR_NEGATE: return TEXT("pv_subtract(0, %s)", a);
  case EXPR_ABS: return TEXT("pv_abs(%s)", a);
  case EXPR_BIT_NOT: return TEXT("(~(pv_int)%s)", a);
  case EXPR_BIT_AND: return TEXT("((pv_int)%s & %s)", a, b);
  case EXPR_BIT_OR: return TEXT("((pv_int)%s | %s)", a, b);
  case EXPR_BIT_XOR: return TEXT("((pv_int)%s ^ %s)", a, b);
  default:
    return native_operator(expr->kind) ? TEXT("pv_%s(%s, %s)", native_operator(expr->kind), a, b)
                                       : native_refuse(native, "an operator that C lacks");
  }
}

static const char *real_operation(Native *native, const Expr *expr, const char *a, const char *b) {
  const Type *type = operand_type(expr, 0);
  const char *suffix = type->kind == TYPE_REAL || type->bits > 64 ? "l"
                       : type->bits == 32                         ? "f"
                                                                  : "";
  native->uses_reals |= type->kind == TYPE_REAL;
  switch (expr->kind) {
  case EXPR_NEGATE: return TEXT("(-%s)", a);
  case EXPR_ADD: return TEXT("(%s + %s)", a, b);
  case EXPR_SUBTRACT: return TEXT("(%s - %s)", a, b);
  case EXPR_MULTIPLY: return TEXT("(%s * %s)", a, b);
  case EXPR_DIVIDE: return TEXT("(%s / %s)", a, b);
  case EXPR_ABS: return TEXT("__builtin_fabs%s(%s)", suffix, a);
  case EXPR_SQRT: return TEXT("__builtin_sqrt%s(%s)", suffix, a);
  case EXPR_MIN: return TEXT("__builtin_fmin%s(%s, %s)", suffix, a, b);
  case EXPR_MAX: return TEXT("__builtin_fmax%s(%s, %s)", suffix, a, b);
  case EXPR_FLOOR:
  case EXPR_CEIL:
    return TEXT("%s(__builtin_%s%s(%s))", type->kind == TYPE_REAL ? "pv_truncate" : "",
                expr->kind == EXPR_FLOOR ? "floor" : "ceil", suffix, a);
  default: return native_refuse(native, "an operator that C lacks");
  }
}

static const char *arithmetic(Native *native, const Expr *expr, const char *state) {
  const Type *type = operand_type(expr, 0);
  const char *a = operand(native, expr, 0, state);
  const char *b = expr->count > 1 ? operand(native, expr, 1, state) : "";
  if (type->kind == TYPE_FLOAT || type->kind == TYPE_REAL)
    return real_operation(native, expr, a, b);
  if (type->kind != TYPE_POINTER)
    return integer_operation(native, expr, a, b);
  if (operand_type(expr, 1)->kind == TYPE_POINTER)
    return TEXT("(((pv_int)(pv_address)%s - (pv_address)%s) / %lu)", a, b,
                (unsigned long)MAX(type->element->size, 1));
  return TEXT("PV_SHIFT(%s, %s%s)", a, expr->kind == EXPR_ADD ? "" : "-(pv_int)", b);
}

static const char *equality(Native *native, const Type *type, const char *a, const char *b) {
  switch (type->kind) {
  case TYPE_BOOLEAN: return TEXT("(!%s == !%s)", a, b);
  case TYPE_INT:
  case TYPE_INTEGER: return TEXT("((pv_int)%s == %s)", a, b);
  case TYPE_FLOAT:
  case TYPE_REAL: return TEXT("(%s == %s)", a, b);
  case TYPE_POINTER: return TEXT("((pv_address)%s == (pv_address)%s)", a, b);
  case TYPE_ARRAY: {
    const char *i = native_fresh_name(native, "i"), *same = native_fresh_name(native, "same");
    return TEXT("({ int %s = 1; for (long %s = 0; %s < %ld; %s++) %s &= %s; %s; })", same, i, i,
                (long)type->length, i, same,
                equality(native, type->element, TEXT("%s[%s]", a, i), TEXT("%s[%s]", b, i)), same);
  }
  case TYPE_STRUCT: {
    const char *all = "1";
    FOR_EACH(const Field, field, type->fields)
      if (field->name || !field->is_bit_field)
        all =
            TEXT("%s && %s", all,
                 equality(native, field->type, member(native, a, field), member(native, b, field)));
    return TEXT("(%s)", all);
  }
  default: return native_refuse(native, "a comparison of logic values");
  }
}

static const char *order(Native *native, const Expr *expr, const char *state) {
  static const char *const signs[] = {[EXPR_LESS] = "<",
                                      [EXPR_LESS_EQUAL] = "<=",
                                      [EXPR_GREATER] = ">",
                                      [EXPR_GREATER_EQUAL] = ">="};
  const char *sign = signs[expr->kind];
  const char *a = operand(native, expr, 0, state), *b = operand(native, expr, 1, state);
  if (operand_type(expr, 0)->kind == TYPE_POINTER)
    return TEXT("(pv_ordered(%s, %s) && (pv_address)%s %s (pv_address)%s)", a, b, a, sign, b);
  return TEXT("(%s%s %s %s)", type_is_integral(operand_type(expr, 0)) ? "(pv_int)" : "", a, sign,
              b);
}

static const char *conversion(Native *native, const Expr *expr, const char *state) {
  const Type *from = operand_type(expr, 0), *to = expr_member_type(expr);
  if (from->kind == TYPE_ARRAY) {
    const char *first = TEXT("(%s + 0)", native_place(native, expr->operands[0], state));
    return to->kind == TYPE_POINTER && !type_equal(from->element, to->element)
               ? cast(native, to, first)
               : first;
  }
  const char *value = operand(native, expr, 0, state);
  if (to->kind == TYPE_BOOLEAN)
    return TEXT("(%s != 0)", value);
  if (type_equal(from, to))
    return value;
  if (from->kind == TYPE_POINTER || to->kind == TYPE_POINTER)
    value = TEXT("(pv_address)%s", value);
  else if (type_is_integral(to) && (from->kind == TYPE_FLOAT || from->kind == TYPE_REAL))
    value = TEXT("pv_truncate(%s)", value);
  if (to->kind != TYPE_INT || (to->bits >= 8 && (to->bits & (to->bits - 1)) == 0))
    return cast(native, to, value);
  // No C type has this width.
  unsigned spare = 128 - to->bits;
  return TEXT("((pv_int)((%s)((unsigned __int128)%s << %u) >> %u))",
              to->is_signed ? "pv_int" : "unsigned __int128", value, spare, spare);
}

static const char *define_function(Native *native, const LogicFunction *function) {
  const char *name = g_hash_table_lookup(native->functions, function);
  if (name)
    return name;
  if (!function->body)
    return native_refuse(native, TEXT("%s, which has no direct definition", function->name));
  name = native_fresh_name(native, function->name);
  g_hash_table_insert(native->functions, (void *)function, (void *)name);

  // Its labels may be those that the clause itself uses, so they are bound only within the body.
  GHashTable *outer_aliases = native->aliases;
  native->aliases = arena_pointer_map(native->arena);
  const char *parameters = "", *first_state = NULL;
  FOR_EACH(const Label, label, function->labels) {
    const char *state = native_fresh_name(native, label->name);
    g_hash_table_insert(native->aliases, (void *)label, (void *)state);
    parameters = TEXT("%s, const pv_state *%s", parameters, state);
    first_state = first_state ? first_state : state;
  }
  FOR_EACH(const Variable, parameter, function->parameters) {
    const char *value = native_fresh_name(native, parameter->name);
    g_hash_table_insert(native->values, (void *)parameter, (void *)value);
    parameters = TEXT("%s, %s", parameters, native_declare(native, parameter->type, value));
  }
  const char *head = native_declare(native, function->type,
                                    TEXT("%s(%s)", name, parameters[0] ? parameters + 2 : "void"));
  const char *body = native_value(native, function->body, first_state ? first_state : NATIVE_HERE);
  native->aliases = outer_aliases;
  native->prototypes = TEXT("%sstatic %s;\n", native->prototypes, head);
  native->definitions = TEXT("%sstatic %s {\n  return %s;\n}\n", native->definitions, head, body);
  return name;
}

static const char *application(Native *native, const Expr *expr, const char *state) {
  const char *arguments = "";
  for (unsigned i = 0; i < list_length(expr->logic_function->labels); i++)
    arguments = TEXT("%s, %s", arguments, native_state(native, expr->labels[i]));
  for (unsigned i = 0; i < expr->count; i++)
    arguments = TEXT("%s, %s", arguments, operand(native, expr, i, state));
  return TEXT("%s(%s)", define_function(native, expr->logic_function),
              arguments[0] ? arguments + 2 : "");
}

static const char *binding(Native *native, const Expr *expr, const char *state) {
  const Variable *binder = expr->binders->pdata[0];
  if (binder->type->kind == TYPE_SET)
    return native_refuse(native, "a \\let of a set");
  const char *value = operand(native, expr, 0, state);
  const char *name = native_fresh_name(native, binder->name);
  g_hash_table_insert(native->values, (void *)binder, (void *)name);
  return TEXT("({ __auto_type %s = %s; %s; })", name, value, operand(native, expr, 1, state));
}

static const char *real_literal(Native *native, const Expr *expr) {
  Real wide = expr->type->bits > 64 ? ieee_round(expr->rational, expr->type->bits, 0) : NAN;
  if (isfinite(wide))
    return TEXT("(%sL)", ieee_print(native->arena, wide, expr->type->bits));
  g_autofree char *numerator = mpz_get_str(NULL, 10, mpq_numref(expr->rational));
  g_autofree char *denominator = mpz_get_str(NULL, 10, mpq_denref(expr->rational));
  return cast(native, expr->type, TEXT("(%s.0L / %s.0L)", numerator, denominator));
}

static const char *block_query(Native *native, const Expr *expr, const char *state) {
  const char *at = operand(native, expr, 0, state);
  switch (expr->kind) {
  case EXPR_BASE_ADDRESS: return TEXT("pv_base_address(%s, %s)", state, at);
  case EXPR_OFFSET:
    return TEXT("((pv_int)(pv_address)%s - (pv_address)pv_base_address(%s, %s))", at, state, at);
  case EXPR_BLOCK_LENGTH: return TEXT("pv_block_length(%s, %s)", state, at);
  case EXPR_FREEABLE: return TEXT("pv_freeable(%s, %s)", state, at);
  case EXPR_HAS_DIED:
  case EXPR_ALLOCABLE: return TEXT("pv_allocable(%s, %s)", state, at);
  case EXPR_SAME_BLOCK: return TEXT("pv_ordered(%s, %s)", at, operand(native, expr, 1, state));
  default: return TEXT("(%s != 0)", at);
  }
}

static const char *connective(Native *native, const Expr *expr, const char *state) {
  const char *a = operand(native, expr, 0, state);
  const char *b = expr->count > 1 ? operand(native, expr, 1, state) : "";
  switch (expr->kind) {
  case EXPR_NOT: return TEXT("(!%s)", a);
  case EXPR_AND: return TEXT("(%s && %s)", a, b);
  case EXPR_OR: return TEXT("(%s || %s)", a, b);
  case EXPR_IMPLIES: return TEXT("(!%s || %s)", a, b);
  case EXPR_IFF: return TEXT("(!%s == !%s)", a, b);
  default:
    return TEXT("(%s ? %s%s : %s)", a, type_is_integral(expr->type) ? "(pv_int)" : "", b,
                operand(native, expr, 2, state));
  }
}

static const char *update(Native *native, const Expr *expr, const char *state) {
  const char *copy = native_fresh_name(native, "copy");
  const char *whole = operand(native, expr, 0, state);
  return TEXT("({ %s = %s; %s = %s; %s; })", native_declare(native, expr->type, copy), whole,
              member(native, copy, expr->field), operand(native, expr, 1, state), copy);
}

static const char *family_value(Native *native, const Expr *expr, const char *state) {
  if (expr_is(expr, TRAIT_LVALUE))
    return read_place(native, expr, state);
  if (expr_is(expr, TRAIT_ARITHMETIC))
    return arithmetic(native, expr, state);
  if (expr_is(expr, TRAIT_ORDER))
    return order(native, expr, state);
  if (expr_is(expr, TRAIT_CONNECTIVE))
    return connective(native, expr, state);
  if (expr_is(expr, TRAIT_FOLD | TRAIT_SET_TEST | TRAIT_POINTERS_TEST))
    return native_aggregate(native, expr, state);
  if (expr_is(expr, TRAIT_BLOCK_QUERY) &&
      (!expr_is(expr, TRAIT_OBJECT_RULE) || expr->kind == EXPR_HAS_DIED))
    return block_query(native, expr, state);
  return native_refuse(native, expr_is(expr, TRAIT_LIST)
                                   ? "a \\list"
                                   : "a set, array or struct that is built in the logic");
}

const char *native_value(Native *native, const Expr *expr, const char *state) {
  switch (expr->kind) {
  case EXPR_INTEGER:
  case EXPR_BOOLEAN: return native_integer(native, expr->integer);
  case EXPR_REAL: return real_literal(native, expr);
  case EXPR_INFINITY: return "__builtin_inff()";
  case EXPR_NAN: return "__builtin_nanf(\"\")";
  case EXPR_NULL: return "((void *)0)";
  case EXPR_FUNCTION: return TEXT("(&%s)", expr->function->name);
  case EXPR_ADDRESS: return TEXT("(&%s)", native_place(native, expr->operands[0], state));
  case EXPR_IS_NAN: return TEXT("__builtin_isnan(%s)", operand(native, expr, 0, state));
  case EXPR_IS_FINITE: return TEXT("__builtin_isfinite(%s)", operand(native, expr, 0, state));
  case EXPR_EQUAL:
  case EXPR_NOT_EQUAL: {
    const char *a = operand(native, expr, 0, state), *b = operand(native, expr, 1, state);
    return TEXT("%s%s", expr->kind == EXPR_EQUAL ? "" : "!",
                equality(native, expr->operands[0]->type, a, b));
  }
  case EXPR_CAST: return conversion(native, expr, state);
  case EXPR_WITH_FIELD: return update(native, expr, state);
  case EXPR_AT: return operand(native, expr, 0, native_state(native, expr->label));
  case EXPR_LET: return binding(native, expr, state);
  case EXPR_APPLY: return application(native, expr, state);
  case EXPR_FORALL:
  case EXPR_EXISTS: return native_aggregate(native, expr, state);
  case EXPR_VALID_FUNCTION: return block_query(native, expr, state);
  default: return family_value(native, expr, state);
  }
}
