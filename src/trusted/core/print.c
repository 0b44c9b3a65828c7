#include "core/print.h"
#include "base/ieee.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// How tightly an operator binds. The order is ACSL's, and suits the small languages too.
typedef enum {
  BINDER,
  CHOICE,
  IFF,
  IMPLIES,
  OR,
  XOR,
  AND,
  BIT_OR,
  BIT_XOR,
  BIT_AND,
  MEMBER,
  COMPARE,
  REPEAT,
  SHIFT,
  SUM,
  PRODUCT,
  PREFIX,
  POSTFIX,
} Level;

typedef struct {
  Arena *arena;
  GString *out;
  Language language;
  const char *state;   // the name of the innermost \at's label
  GHashTable *renamed; // bound variables that would hide another
} Printer;

typedef struct {
  Level level;
  const char *spellings[LANGUAGE_PVL + 1]; // ACSL's serves where there is no other
} Infix;

static const Infix infixes[] = {
    [EXPR_ADD] = {SUM, {"+"}},
    [EXPR_SUBTRACT] = {SUM, {"-"}},
    [EXPR_MULTIPLY] = {PRODUCT, {"*"}},
    [EXPR_DIVIDE] = {PRODUCT, {"/"}},
    [EXPR_REMAINDER] = {PRODUCT, {"%"}},
    [EXPR_EUCLIDEAN_DIVIDE] = {PRODUCT, {"div", "div", "/", "/"}},
    [EXPR_BIT_AND] = {BIT_AND, {"&"}},
    [EXPR_BIT_OR] = {BIT_OR, {"|"}},
    [EXPR_BIT_XOR] = {BIT_XOR, {"^"}},
    [EXPR_SHIFT_LEFT] = {SHIFT, {"<<"}},
    [EXPR_SHIFT_RIGHT] = {SHIFT, {">>"}},
    [EXPR_EQUAL] = {COMPARE, {"==", "="}},
    [EXPR_NOT_EQUAL] = {COMPARE, {"!="}},
    [EXPR_LESS] = {COMPARE, {"<"}},
    [EXPR_LESS_EQUAL] = {COMPARE, {"<="}},
    [EXPR_GREATER] = {COMPARE, {">"}},
    [EXPR_GREATER_EQUAL] = {COMPARE, {">="}},
    [EXPR_AND] = {AND, {"&&", "and", "&"}},
    [EXPR_OR] = {OR, {"||", "or", "|"}},
    [EXPR_IMPLIES] = {IMPLIES, {"==>", "=>"}},
    [EXPR_IFF] = {IFF, {"<==>", "<=>"}},
    [EXPR_MEMBER] = {MEMBER, {"\\in"}},
    [EXPR_CONCAT] = {BIT_XOR, {"^"}},
    [EXPR_REPEAT] = {REPEAT, {"*^"}},
};

static const char *const function_names[] = {
    [EXPR_ABS] = "\\abs",
    [EXPR_MIN] = "\\min",
    [EXPR_MAX] = "\\max",
    [EXPR_SQRT] = "\\sqrt",
    [EXPR_FLOOR] = "\\floor",
    [EXPR_CEIL] = "\\ceil",
    [EXPR_IS_NAN] = "\\is_NaN",
    [EXPR_IS_FINITE] = "\\is_finite",
    [EXPR_SUM] = "\\sum",
    [EXPR_PRODUCT] = "\\product",
    [EXPR_MINIMUM] = "\\min",
    [EXPR_MAXIMUM] = "\\max",
    [EXPR_UNION] = "\\union",
    [EXPR_INTERSECTION] = "\\inter",
    [EXPR_SUBSET] = "\\subset",
    [EXPR_CONS] = "\\Cons",
    [EXPR_LENGTH] = "\\length",
    [EXPR_NTH] = "\\nth",
    [EXPR_VALID] = "\\valid",
    [EXPR_VALID_READ] = "\\valid_read",
    [EXPR_VALID_FUNCTION] = "\\valid_function",
    [EXPR_INITIALIZED] = "\\initialized",
    [EXPR_SEPARATED] = "\\separated",
    [EXPR_BASE_ADDRESS] = "\\base_addr",
    [EXPR_OFFSET] = "\\offset",
    [EXPR_BLOCK_LENGTH] = "\\block_length",
    [EXPR_FREEABLE] = "\\freeable",
    [EXPR_ALLOCABLE] = "\\allocable",
    [EXPR_HAS_DIED] = "\\has_died",
    [EXPR_ALIGNMENT] = "\\alignment",
    [EXPR_FITS_TYPE] = "\\fits_type",
    [EXPR_HOLDS_VALUE] = "\\holds_value",
    [EXPR_CONFINED] = "\\confined",
    [EXPR_ANYWHERE] = "\\everything",
};

// ACSL's operators compute on reals, so those that round have names of their own.
static const char *const rounding_names[] = {
    [EXPR_ADD] = "add",   [EXPR_SUBTRACT] = "sub", [EXPR_MULTIPLY] = "mul", [EXPR_DIVIDE] = "div",
    [EXPR_SQRT] = "sqrt", [EXPR_FLOOR] = "floor",  [EXPR_CEIL] = "ceil"};

static void print(Printer *printer, const Expr *expr, Level context);

static void put(Printer *printer, const char *text) {
  g_string_append(printer->out, text);
}

static bool is_acsl(const Printer *printer) {
  return printer->language == LANGUAGE_C;
}

static bool keeps_value(const Expr *operand, const Type *type) {
  const Type *from = expr_member_type(operand);
  if (type->kind == TYPE_FLOAT)
    return from->kind == TYPE_FLOAT && from->bits <= type->bits;
  if (type->kind == TYPE_POINTER)
    return from->kind == TYPE_ARRAY || type_equal(from, type) ||
           (from->kind == TYPE_POINTER && type->element->kind == TYPE_VOID);
  if (type->kind != TYPE_INT)
    return type->kind == TYPE_REAL || (type->kind == TYPE_INTEGER && type_is_integral(from));
  if (operand->kind == EXPR_INTEGER)
    return (type->is_signed || mpz_sgn(operand->integer) >= 0) &&
           mpz_sizeinbase(operand->integer, 2) <= type->bits - type->is_signed;
  return from->kind == TYPE_INT && (type->is_signed || !from->is_signed) &&
         from->bits - from->is_signed <= type->bits - type->is_signed;
}

// Rewrites the outermost node until the language has a spelling for it.
static const Expr *spelled(Printer *printer, const Expr *expr) {
  Arena *arena = printer->arena;
  const Expr *first = expr->count ? expr->operands[0] : NULL;
  bool is_small = printer->language == LANGUAGE_GCL || printer->language == LANGUAGE_PVL;
  const Expr *choice[3] = {NULL};
  if (expr->kind == EXPR_CAST && first->type->kind == TYPE_BOOLEAN) {
    if (expr->type->kind == TYPE_BOOLEAN)
      return spelled(printer, first);
    memcpy(choice, (const Expr *[]){first, expr_small(arena, 1), expr_small(arena, 0)},
           sizeof choice);
  } else if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_BOOLEAN) {
    while (first->kind == EXPR_CAST && first->is_implicit &&
           keeps_value(first->operands[0], first->type))
      first = first->operands[0];
    if (first->kind == EXPR_CAST && first->operands[0]->type->kind == TYPE_BOOLEAN)
      return spelled(printer, first->operands[0]);
    return expr_test(arena, EXPR_NOT_EQUAL, first,
                     type_is_integral(first->type) || first->type->kind <= TYPE_FLOAT
                         ? expr_small(arena, 0)
                         : expr_new(arena, EXPR_NULL, first->type, expr->range, 0, NULL));
  } else if (expr->kind == EXPR_CAST && expr->is_implicit &&
             keeps_value(first, expr_member_type(expr)) &&
             (expr->type->kind != TYPE_REAL || first->type->kind == TYPE_FLOAT)) {
    return spelled(printer, first);
  } else if (expr->kind == EXPR_DEREF && first->kind == EXPR_ADD) {
    return expr_binary(arena, EXPR_INDEX, expr->type, first->operands[0], first->operands[1]);
  } else if (expr->kind == EXPR_SAME_BLOCK) {
    return expr_test(arena, EXPR_EQUAL, expr_unary(arena, EXPR_BASE_ADDRESS, first->type, first),
                     expr_unary(arena, EXPR_BASE_ADDRESS, first->type, expr->operands[1]));
  } else if (expr->kind == EXPR_IS_SET) {
    return expr_unary(arena, EXPR_INITIALIZED, expr->type,
                      expr_unary(arena, EXPR_ADDRESS, first->type, first));
  } else if (expr->kind == EXPR_IFF && is_small) {
    return expr_test(arena, EXPR_EQUAL, first, expr->operands[1]);
  } else if (expr->kind == EXPR_EQUAL && first->type->kind == TYPE_BOOLEAN && !is_small) {
    return expr_test(arena, EXPR_IFF, first, expr->operands[1]);
  } else if (expr->kind == EXPR_NOT_EQUAL && first->type->kind == TYPE_BOOLEAN && !is_small) {
    return expr_not(arena, expr_test(arena, EXPR_IFF, first, expr->operands[1]));
  } else if (expr->kind == EXPR_LET && !is_acsl(printer)) {
    GHashTable *replacements = arena_pointer_map(arena);
    g_hash_table_insert(replacements, expr->binders->pdata[0], (void *)first);
    return spelled(printer, expr_substitute(arena, expr->operands[1], replacements));
  } else if ((expr->kind == EXPR_ABS || expr->kind == EXPR_MIN || expr->kind == EXPR_MAX) &&
             is_small) {
    const Expr *other = expr->kind == EXPR_ABS ? expr_unary(arena, EXPR_NEGATE, expr->type, first)
                                               : expr->operands[1];
    ExprKind order = expr->kind == EXPR_MIN ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL;
    memcpy(choice, (const Expr *[]){expr_test(arena, order, first, other), first, other},
           sizeof choice);
  }
  return choice[0] ? expr_new(arena, EXPR_CONDITIONAL, expr->type, expr->range, 3, choice) : expr;
}

static const char *rounding_name(const Expr *expr) {
  bool rounds = expr->type->kind == TYPE_FLOAT && expr->kind < G_N_ELEMENTS(rounding_names);
  return rounds ? rounding_names[expr->kind] : NULL;
}

static const Infix *infix_of(const Expr *expr) {
  bool is_infix = expr->kind < G_N_ELEMENTS(infixes) && infixes[expr->kind].spellings[0];
  return is_infix && !rounding_name(expr) ? &infixes[expr->kind] : NULL;
}

static Level level_of(const Printer *printer, const Expr *expr) {
  if (infix_of(expr))
    return infix_of(expr)->level;
  switch (expr->kind) {
  case EXPR_INTEGER: return mpz_sgn(expr->integer) < 0 ? PREFIX : POSTFIX;
  case EXPR_REAL: return mpq_sgn(expr->rational) < 0 ? PREFIX : POSTFIX;
  case EXPR_NOT: return printer->language == LANGUAGE_IMP ? MEMBER : PREFIX;
  case EXPR_DEREF:
  case EXPR_ADDRESS:
  case EXPR_FUNCTION:
  case EXPR_NEGATE:
  case EXPR_BIT_NOT:
  case EXPR_CAST: return PREFIX;
  case EXPR_CONDITIONAL: return CHOICE;
  case EXPR_LET:
  case EXPR_FORALL:
  case EXPR_EXISTS: return printer->language == LANGUAGE_PVL ? POSTFIX : BINDER;
  default: return POSTFIX;
  }
}

static void print_integer(Printer *printer, mpz_srcptr value) {
  put(printer, mpz_get_str(arena_alloc(printer->arena, mpz_sizeinbase(value, 10) + 2), 10, value));
}

// The fewest digits that round to the same float.
static void print_float(Printer *printer, const Expr *expr) {
  Real rounded = ieee_round(expr->rational, expr->type->bits, 0);
  if (isinf(rounded)) {
    put(printer, rounded < 0 ? "\\minus_infinity" : "\\plus_infinity");
    return;
  }
  put(printer, ieee_print(printer->arena, rounded, expr->type->bits));
  put(printer, expr->type->bits == 32 ? "f" : expr->type->bits == 64 ? "d" : "L");
}

static void print_real(Printer *printer, const Expr *expr) {
  enum { MOST_PLACES = 30, SHORT_FLOAT_BITS = 20 };
  mpz_srcptr denominator = mpq_denref(expr->rational);
  mpz_ptr scaled = arena_integer(printer->arena);
  mpz_abs(scaled, mpq_numref(expr->rational));
  bool is_short = mpz_popcount(denominator) == 1 && mpz_sizeinbase(scaled, 2) < SHORT_FLOAT_BITS &&
                  mpz_sizeinbase(denominator, 2) < SHORT_FLOAT_BITS;
  if (expr->type->kind == TYPE_FLOAT && !is_short) {
    print_float(printer, expr);
    return;
  }
  for (int places = 1; places <= MOST_PLACES; places++) {
    mpz_mul_ui(scaled, scaled, 10);
    if (!mpz_divisible_p(scaled, denominator))
      continue;
    mpz_divexact(scaled, scaled, denominator);
    put(printer, mpq_sgn(expr->rational) < 0 ? "-" : "");
    size_t start = printer->out->len;
    print_integer(printer, scaled);
    while (printer->out->len - start <= (size_t)places)
      g_string_insert_c(printer->out, (gssize)start, '0');
    g_string_insert_c(printer->out, (gssize)printer->out->len - places, '.');
    return;
  }
  put(printer, "(");
  print_integer(printer, mpq_numref(expr->rational));
  put(printer, ".0 / ");
  print_integer(printer, denominator);
  put(printer, ".0)");
}

static const char *name_of(const Printer *printer, const Variable *variable) {
  const char *renamed = g_hash_table_lookup(printer->renamed, variable);
  if (variable->kind == VARIABLE_RESULT && variable->name[0] != '\\')
    return "\\result";
  return renamed ? renamed : variable->name;
}

typedef struct {
  const Printer *printer;
  const Variable *binder;
  GHashTable *inner; // variables bound further in, which get their own turn
  bool clashes;
} Clash;

static bool find_clash(const Expr *expr, void *data) {
  Clash *clash = data;
  if (expr_has_binders(expr))
    FOR_EACH(Variable, variable, expr->binders)
      g_hash_table_add(clash->inner, variable);
  if (expr->kind == EXPR_VARIABLE && expr->variable != clash->binder &&
      !g_hash_table_contains(clash->inner, expr->variable))
    clash->clashes |= g_str_equal(name_of(clash->printer, expr->variable),
                                  name_of(clash->printer, clash->binder));
  return !clash->clashes;
}

// Renames the binders of `expr` that would capture another variable of their name.
static void choose_names(Printer *printer, const Expr *expr) {
  FOR_EACH(Variable, binder, expr->binders)
    for (unsigned suffix = 1;; suffix++) {
      g_autoptr(GHashTable) inner = g_hash_table_new(NULL, NULL);
      Clash clash = {printer, binder, inner, false};
      for (unsigned i = expr->kind == EXPR_COMPREHENSION ? 0 : expr->count - 1; i < expr->count;
           i++)
        expr_walk(expr->operands[i], find_clash, &clash);
      if (!clash.clashes)
        break;
      g_hash_table_insert(printer->renamed, binder,
                          arena_printf(printer->arena, "%s_%u", binder->name, suffix));
    }
}

static void print_binders(Printer *printer, const GPtrArray *binders) {
  const Type *before = NULL;
  FOR_EACH(const Variable, variable, binders) {
    const char *name = name_of(printer, variable);
    bool shares_type = before && type_equal(before, variable->type) && !before->element;
    put(printer, before ? ", " : "");
    put(printer, shares_type ? name : type_declare(printer->arena, variable->type, name));
    before = variable->type;
  }
}

static void print_quantifier(Printer *printer, const Expr *expr) {
  const char *word = expr->kind == EXPR_FORALL ? "forall" : "exists";
  Language language = printer->language;
  if (language != LANGUAGE_GCL)
    g_string_append_printf(printer->out, "%s%s ",
                           language == LANGUAGE_PVL ? "(\\"
                           : is_acsl(printer)       ? "\\"
                                                    : "",
                           word);
  if (is_acsl(printer))
    print_binders(printer, expr->binders);
  for (unsigned i = 0; !is_acsl(printer) && i < expr->binders->len; i++) {
    const Variable *variable = expr->binders->pdata[i];
    const char *name = name_of(printer, variable);
    bool is_boolean = variable->type->kind == TYPE_BOOLEAN;
    if (language == LANGUAGE_GCL)
      g_string_append_printf(printer->out, "%s %s %s, ", word, is_boolean ? "bool" : "int", name);
    else
      g_string_append_printf(printer->out, "%s%s%s", i ? ", " : "",
                             language == LANGUAGE_IMP ? ""
                             : is_boolean             ? "boolean "
                                                      : "int ",
                             name);
  }
  put(printer, language == LANGUAGE_IMP ? ". " : language == LANGUAGE_GCL ? "" : "; ");
  print(printer, expr->operands[0], BINDER);
  put(printer, language == LANGUAGE_PVL ? ")" : "");
}

static void print_list(Printer *printer, const char *open, const Expr *expr, const char *close) {
  put(printer, open);
  for (unsigned i = 0; i < expr->count; i++) {
    put(printer, i ? ", " : "");
    print(printer, expr->operands[i], BINDER);
  }
  put(printer, close);
}

static void print_bounds(Printer *printer, const Expr *range) {
  if (range->operands[0])
    print(printer, range->operands[0], SHIFT);
  put(printer, range->operands[0] ? " .." : "..");
  put(printer, range->operands[1] ? " " : "");
  if (range->operands[1])
    print(printer, range->operands[1], SHIFT);
}

static int direction_of(const Expr *expr) {
  bool rises = expr->kind == EXPR_LESS || expr->kind == EXPR_LESS_EQUAL;
  return rises - (expr->kind == EXPR_GREATER || expr->kind == EXPR_GREATER_EQUAL);
}

static const Expr *last_conjunct(const Expr *expr) {
  return expr->kind == EXPR_AND ? last_conjunct(expr->operands[1]) : expr;
}

// Whether `next` can go on from `before`, as in 0 <= i < n.
static bool continues_chain(const Printer *printer, const Expr *before, const Expr *next) {
  return printer->language <= LANGUAGE_IMP && direction_of(next) &&
         direction_of(before) == direction_of(next) &&
         expr_equal(before->operands[1], next->operands[0]);
}

static void print_infix(Printer *printer, const Expr *expr, Level context) {
  const Infix *infix = infix_of(expr);
  const Expr *left = expr->operands[0], *right = expr->operands[1];
  Level level = infix->level, left_level = level, right_level = level + 1;
  if (level == IMPLIES && printer->language != LANGUAGE_GCL)
    right_level = right->kind == EXPR_IMPLIES                               ? IMPLIES
                  : context == BINDER && level_of(printer, right) == BINDER ? BINDER
                                                                            : OR;
  if (level == IMPLIES || level == IFF || level == COMPARE || level == MEMBER)
    left_level = level + 1;
  if ((level == AND || level == OR) && right->kind == expr->kind)
    right_level = level;
  print(printer, left, left_level);
  if (level == AND && continues_chain(printer, last_conjunct(left), right)) {
    infix = infix_of(right);
    right = right->operands[1];
    right_level = SHIFT;
  }
  const char *spelling = infix->spellings[printer->language];
  g_string_append_printf(printer->out, " %s ", spelling ? spelling : infix->spellings[LANGUAGE_C]);
  print(printer, right, right_level);
}

static void print_field(Printer *printer, const Expr *expr) {
  const Expr *base = expr->operands[0];
  while (base->kind == EXPR_FIELD && !base->field->name)
    base = base->operands[0];
  bool is_arrow = base->kind == EXPR_DEREF && base->operands[0]->kind != EXPR_ADD;
  print(printer, is_arrow ? base->operands[0] : base, POSTFIX);
  put(printer, is_arrow ? "->" : ".");
  put(printer, expr->field->name ? expr->field->name : "<anonymous>");
}

static void print_at(Printer *printer, const Expr *expr) {
  const char *outer = printer->state;
  bool is_old = !is_acsl(printer) && expr->label == label_pre();
  put(printer, !is_old ? "\\at(" : printer->language == LANGUAGE_PVL ? "\\old(" : "old(");
  printer->state = expr->label->name;
  print(printer, expr->operands[0], BINDER);
  printer->state = outer;
  g_string_append_printf(printer->out, "%s%s)", is_old ? "" : ", ",
                         is_old ? "" : expr->label->name);
}

static void print_application(Printer *printer, const Expr *expr) {
  unsigned count = is_acsl(printer) ? list_length(expr->logic_function->labels) : 0;
  put(printer, expr->logic_function->name);
  if (count > 1 || (count == 1 && !g_str_equal(expr->labels[0]->name, printer->state))) {
    for (unsigned i = 0; i < count; i++)
      g_string_append_printf(printer->out, "%s%s", i ? ", " : "{", expr->labels[i]->name);
    put(printer, "}");
  }
  if (expr->count || !is_acsl(printer))
    print_list(printer, "(", expr, ")");
}

static void print_aggregate(Printer *printer, const Expr *expr) {
  put(printer, expr->count ? "{" : "{0");
  for (unsigned i = 0; i < expr->count; i++) {
    int64_t position = expr->positions[i];
    const char *name =
        expr->type->kind == TYPE_STRUCT ? type_field(expr->type, (unsigned)position)->name : NULL;
    put(printer, i ? ", " : "");
    if (name)
      g_string_append_printf(printer->out, ".%s = ", name);
    else if (position != (i ? expr->positions[i - 1] + 1 : 0))
      g_string_append_printf(printer->out, "[%" G_GINT64_FORMAT "] = ", position);
    print(printer, expr->operands[i], CHOICE);
  }
  put(printer, "}");
}

static void print_update(Printer *printer, const Expr *expr) {
  put(printer, is_acsl(printer) ? "{" : "");
  print(printer, expr->operands[0], POSTFIX);
  put(printer, is_acsl(printer) ? " \\with " : "");
  if (expr->kind == EXPR_WITH_FIELD) {
    g_string_append_printf(printer->out,
                           ".%s = ", expr->field->name ? expr->field->name : "<anonymous>");
  } else {
    put(printer, "[");
    print(printer, expr->operands[1], CHOICE);
    put(printer, is_acsl(printer) ? "] = " : " := ");
  }
  print(printer, expr->operands[expr->count - 1], CHOICE);
  put(printer, is_acsl(printer) ? "}" : "]");
}

static void print_fold(Printer *printer, const Expr *expr) {
  g_string_append_printf(printer->out, "%s(", function_names[expr->kind]);
  for (unsigned i = 0; i < 2; i++) {
    print(printer, expr->operands[i], CHOICE);
    put(printer, ", ");
  }
  put(printer, "\\lambda ");
  print_binders(printer, expr->binders);
  put(printer, "; ");
  print(printer, expr->operands[2], BINDER);
  put(printer, ")");
}

static void print_union(Printer *printer, const Expr *expr) {
  bool is_explicit = true;
  for (unsigned i = 0; i < expr->count; i++)
    is_explicit &= expr->operands[i]->type->kind != TYPE_SET;
  if (expr->count)
    print_list(printer, is_explicit ? "{" : "\\union(", expr, is_explicit ? "}" : ")");
  else
    put(printer, "\\empty");
}

static void print_prefix(Printer *printer, const char *symbol, const Expr *expr) {
  const Expr *operand = spelled(printer, expr->operands[0]);
  put(printer, symbol);
  // Two minus signs must not meet, and `!` binds loosely in Hoare triples.
  bool is_doubled = expr->kind == EXPR_NEGATE && operand->kind != EXPR_DEREF;
  bool is_loose = expr->kind == EXPR_NOT && printer->language == LANGUAGE_IMP;
  print(printer, operand, is_doubled || is_loose ? POSTFIX : PREFIX);
}

static void print_call(Printer *printer, const Expr *expr) {
  if (rounding_name(expr))
    g_string_append_printf(printer->out, "\\%s_%s", rounding_name(expr),
                           expr->type->bits > 64 ? "long_double" : ieee_c_name(expr->type->bits));
  else
    put(printer, function_names[expr->kind] + (printer->language == LANGUAGE_IMP));
  if (expr->count)
    print_list(printer, "(", expr, ")");
}

static void print_node(Printer *printer, const Expr *expr) {
  static const char *const truths[][2] = {
      {"\\false", "\\true"}, {"False", "True"}, {"false", "true"}, {"false", "true"}};
  const Expr *const *operands = expr->operands;
  switch (expr->kind) {
  case EXPR_INTEGER: print_integer(printer, expr->integer); break;
  case EXPR_BOOLEAN: put(printer, truths[printer->language][mpz_sgn(expr->integer) != 0]); break;
  case EXPR_REAL: print_real(printer, expr); break;
  case EXPR_INFINITY: put(printer, "\\plus_infinity"); break;
  case EXPR_NAN: put(printer, "\\NaN"); break;
  case EXPR_NULL: put(printer, "\\null"); break;
  case EXPR_FUNCTION: g_string_append_printf(printer->out, "&%s", expr->function->name); break;
  case EXPR_VARIABLE: put(printer, name_of(printer, expr->variable)); break;
  case EXPR_DEREF: print_prefix(printer, "*", expr); break;
  case EXPR_ADDRESS: print_prefix(printer, "&", expr); break;
  case EXPR_NEGATE: print_prefix(printer, "-", expr); break;
  case EXPR_BIT_NOT: print_prefix(printer, "~", expr); break;
  case EXPR_NOT: print_prefix(printer, "!", expr); break;
  case EXPR_CAST:
    g_string_append_printf(printer->out, "(%s)",
                           type_declare(printer->arena, expr_member_type(expr), ""));
    print(printer, operands[0], PREFIX);
    break;
  case EXPR_FIELD: print_field(printer, expr); break;
  case EXPR_INDEX:
    print(printer, operands[0], POSTFIX);
    put(printer, "[");
    if (operands[1]->kind == EXPR_RANGE)
      print_bounds(printer, operands[1]);
    else
      print(printer, operands[1], BINDER);
    put(printer, "]");
    break;
  case EXPR_CONDITIONAL:
    print(printer, operands[0], OR);
    put(printer, " ? ");
    print(printer, operands[1], OR);
    put(printer, " : ");
    print(printer, operands[2], operands[2]->kind == EXPR_CONDITIONAL ? CHOICE : OR);
    break;
  case EXPR_AGGREGATE: print_aggregate(printer, expr); break;
  case EXPR_WITH_FIELD:
  case EXPR_WITH_INDEX: print_update(printer, expr); break;
  case EXPR_AT: print_at(printer, expr); break;
  case EXPR_LET:
    g_string_append_printf(printer->out, "\\let %s = ", name_of(printer, expr->binders->pdata[0]));
    print(printer, operands[0], CHOICE);
    put(printer, "; ");
    print(printer, operands[1], BINDER);
    break;
  case EXPR_FORALL:
  case EXPR_EXISTS: print_quantifier(printer, expr); break;
  case EXPR_APPLY: print_application(printer, expr); break;
  case EXPR_SUM:
  case EXPR_PRODUCT:
  case EXPR_MINIMUM:
  case EXPR_MAXIMUM: print_fold(printer, expr); break;
  case EXPR_RANGE:
    put(printer, "(");
    print_bounds(printer, expr);
    put(printer, ")");
    break;
  case EXPR_UNION: print_union(printer, expr); break;
  case EXPR_COMPREHENSION:
    put(printer, "{");
    print(printer, operands[0], SHIFT);
    put(printer, " | ");
    print_binders(printer, expr->binders);
    put(printer, "; ");
    print(printer, operands[1], BINDER);
    put(printer, "}");
    break;
  case EXPR_LIST: print_list(printer, "[| ", expr, expr->count ? " |]" : "|]"); break;
  default: print_call(printer, expr); break;
  }
}

static void print(Printer *printer, const Expr *expr, Level context) {
  expr = spelled(printer, expr);
  bool is_enclosed = level_of(printer, expr) < context;
  if (expr_has_binders(expr))
    choose_names(printer, expr);
  put(printer, is_enclosed ? "(" : "");
  if (infix_of(expr))
    print_infix(printer, expr, is_enclosed ? BINDER : context);
  else
    print_node(printer, expr);
  put(printer, is_enclosed ? ")" : "");
}

const char *expr_print_in(Arena *arena, const Expr *expr, Language language) {
  Arena *scratch = arena_new();
  g_autoptr(GString) out = g_string_new(NULL);
  print(&(Printer){scratch, out, language, label_here()->name, arena_pointer_map(scratch)}, expr,
        BINDER);
  arena_free(scratch);
  return arena_strdup(arena, out->str);
}

const char *expr_print(Arena *arena, const Expr *expr) {
  return expr_print_in(arena, expr, LANGUAGE_C);
}
