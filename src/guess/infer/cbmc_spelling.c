#include "infer/cbmc_spelling.h"

#include "analysis/accesses.h"
#include "core/print.h"
#include "core/traits.h"

typedef enum {
  IMPLIES,
  CHOICE,
  OR,
  AND,
  BITS,
  COMPARE,
  SHIFT,
  SUM,
  PRODUCT,
  PREFIX,
  POSTFIX
} Level;

enum { INT_BITS = 32, LONG_BITS = 64, WIDEST = 128 };

// Of an integer: the type that C gives it, and what values it can have.
typedef struct {
  unsigned width, magnitude; // in bits
  bool is_unsigned, may_be_negative;
} Reach;

typedef struct {
  const char *text;
  Level level;
  Reach reach;
} Text;

typedef struct {
  Arena *arena;
  const Function *host; // of the loop
  const Stmt *loop;
  GHashTable *binders; // each bound Variable to one with a C type and a name of its own
  bool is_in_range;    // an index or a measure: its sums cannot wrap where it matters
  bool has_failed;
} Speller;

static const struct {
  const char *symbol;
  Level level;
} infixes[] = {
    [EXPR_ADD] = {"+", SUM},
    [EXPR_SUBTRACT] = {"-", SUM},
    [EXPR_MULTIPLY] = {"*", PRODUCT},
    [EXPR_DIVIDE] = {"/", PRODUCT},
    [EXPR_REMAINDER] = {"%", PRODUCT},
    [EXPR_BIT_AND] = {"&", BITS},
    [EXPR_BIT_OR] = {"|", BITS},
    [EXPR_BIT_XOR] = {"^", BITS},
    [EXPR_SHIFT_RIGHT] = {">>", SHIFT},
    [EXPR_EQUAL] = {"==", COMPARE},
    [EXPR_NOT_EQUAL] = {"!=", COMPARE},
    [EXPR_LESS] = {"<", COMPARE},
    [EXPR_LESS_EQUAL] = {"<=", COMPARE},
    [EXPR_GREATER] = {">", COMPARE},
    [EXPR_GREATER_EQUAL] = {">=", COMPARE},
    [EXPR_AND] = {"&&", AND},
    [EXPR_OR] = {"||", OR},
    [EXPR_IMPLIES] = {"==>", IMPLIES},
    [EXPR_IFF] = {"==", COMPARE},
};

static Text spell(Speller *speller, const Expr *expr);

static Reach reach_of(const Type *type) {
  if (type->kind != TYPE_INT)
    return (Reach){INT_BITS, 1, false, false};
  unsigned width = MAX((unsigned)type->size * CHAR_BIT, INT_BITS);
  return (Reach){width, type->bits - type->is_signed, !type->is_signed && type->bits == width,
                 type->is_signed};
}

static const char *enclosed(const Speller *speller, Text text, Level context) {
  return text.level < context ? arena_printf(speller->arena, "(%s)", text.text) : text.text;
}

static const char *operand(Speller *speller, const Expr *expr, Level context) {
  return enclosed(speller, spell(speller, expr), context);
}

static Text fail(Speller *speller) {
  speller->has_failed = true;
  return (Text){"", POSTFIX, {0}};
}

static Text call(const Speller *speller, const char *name, const char *arguments, Reach reach) {
  return (Text){arena_printf(speller->arena, "__CPROVER_%s(%s)", name, arguments), POSTFIX, reach};
}

// --- Arithmetic ---

static Reach reach_of_result(ExprKind kind, Reach left, Reach right) {
  Reach result = {MAX(left.width, right.width), MAX(left.magnitude, right.magnitude), false,
                  left.may_be_negative || right.may_be_negative || kind == EXPR_SUBTRACT};
  result.is_unsigned = (left.is_unsigned && left.width == result.width) ||
                       (right.is_unsigned && right.width == result.width);
  if (kind == EXPR_MULTIPLY)
    result.magnitude = left.magnitude + right.magnitude;
  result.magnitude += kind == EXPR_ADD ||
                      (kind == EXPR_SUBTRACT && (left.may_be_negative || right.may_be_negative));
  return result;
}

static bool is_exact(Reach reach) {
  return reach.is_unsigned ? !reach.may_be_negative && reach.magnitude <= reach.width
                           : reach.magnitude < reach.width;
}

static Text spell_infix(Speller *speller, const Expr *expr) {
  Level level = infixes[expr->kind].level;
  Text left = spell(speller, expr->operands[0]), right = spell(speller, expr->operands[1]);
  Reach reach = reach_of_result(expr->kind, left.reach, right.reach);
  if (expr->operands[1]->type->kind == TYPE_POINTER)
    reach = (Reach){LONG_BITS, LONG_BITS - 1, false, true};
  if (type_is_integral(expr->operands[0]->type) && !is_exact(reach) && !speller->is_in_range) {
    speller->has_failed |= reach.magnitude >= WIDEST;
    reach.width = MAX(reach.width, reach.magnitude < LONG_BITS ? LONG_BITS : WIDEST);
    reach.is_unsigned = false;
    left = (Text){arena_printf(speller->arena, "(%s)%s",
                               reach.width == LONG_BITS ? "long long" : "__int128",
                               enclosed(speller, left, PREFIX)),
                  PREFIX, reach};
  }
  bool groups_left = level == OR || level == AND || level >= SUM;
  Level inner = level == IMPLIES ? OR : level == BITS ? PREFIX : level + 1;
  if (expr->kind == EXPR_IFF) {
    left =
        (Text){arena_printf(speller->arena, "!%s", enclosed(speller, left, PREFIX)), PREFIX, {0}};
    right =
        (Text){arena_printf(speller->arena, "!%s", enclosed(speller, right, PREFIX)), PREFIX, {0}};
  }
  return (Text){arena_printf(speller->arena, "%s %s %s",
                             enclosed(speller, left, groups_left ? level : inner),
                             infixes[expr->kind].symbol,
                             enclosed(speller, right, level == AND || level == OR ? level : inner)),
                level, type_is_integral(expr->type) ? reach : reach_of(expr->type)};
}

static Text spell_integer(Speller *speller, const Expr *expr) {
  unsigned bits = (unsigned)mpz_sizeinbase(expr->integer, 2);
  bool is_negative = mpz_sgn(expr->integer) < 0, is_huge = bits == LONG_BITS;
  if (bits > LONG_BITS || (is_huge && is_negative))
    return fail(speller);
  return (Text){
      arena_printf(speller->arena, "%s%s", expr_print(speller->arena, expr), is_huge ? "u" : ""),
      is_negative ? PREFIX : POSTFIX,
      {bits < INT_BITS ? INT_BITS : LONG_BITS, bits, is_huge, is_negative}};
}

static Text in_range(Speller *speller, const Expr *expr) {
  bool was = speller->is_in_range;
  speller->is_in_range = true;
  Text text = spell(speller, expr);
  speller->is_in_range = was;
  return text;
}

static Text spell_cast(Speller *speller, const Expr *expr) {
  const Expr *from = expr->operands[0];
  if (expr->type->kind != TYPE_INT && expr->type->kind != TYPE_FLOAT &&
      (expr->type->kind != TYPE_POINTER || expr->is_implicit || from->type->kind == TYPE_ARRAY)) {
    speller->has_failed |= expr->type->kind == TYPE_REAL;
    return spell(speller, from);
  }
  Text text = spell(speller, from);
  Reach reach = reach_of(expr->type);
  if (expr->type->kind == TYPE_INT && !expr_is(from, TRAIT_COMPARISON) &&
      type_is_integral(from->type) && text.reach.magnitude <= reach.magnitude &&
      (reach.may_be_negative || !text.reach.may_be_negative))
    return text;
  return (Text){arena_printf(speller->arena, "(%s)%s", type_declare(speller->arena, expr->type, ""),
                             enclosed(speller, text, PREFIX)),
                PREFIX, reach};
}

// --- Quantifiers ---

typedef struct {
  const Speller *speller;
  const Variable *binder;
  const Type *type;
  const char *name;
  bool clashes;
} Bound;

static bool find_widest(const Expr *expr, void *data) {
  Bound *bound = data;
  if (expr->type->kind == TYPE_INT && expr_is(expr, TRAIT_LVALUE) &&
      (!bound->type || expr->type->bits > bound->type->bits))
    bound->type = expr->type;
  return !expr_is(expr, TRAIT_LVALUE);
}

static bool find_bound(const Expr *expr, void *data) {
  const Bound *bound = data;
  if ((expr->kind == EXPR_LESS || expr->kind == EXPR_LESS_EQUAL) &&
      expr->operands[0]->kind == EXPR_VARIABLE && expr->operands[0]->variable == bound->binder)
    expr_walk(expr->operands[1], find_widest, data);
  return true;
}

static bool find_namesake(const Expr *expr, void *data) {
  Bound *bound = data;
  const Variable *other = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  const Variable *renamed = other ? g_hash_table_lookup(bound->speller->binders, other) : NULL;
  bool is_free = other && other != bound->binder && (renamed || other->kind != VARIABLE_BOUND);
  bound->clashes |= is_free && g_str_equal((renamed ? renamed : other)->name, bound->name);
  return true;
}

// A bound integer gets the type of what bounds it from above.
static void declare(const Speller *speller, const Variable *binder, const Expr *body) {
  static const Type int_type = {TYPE_INT, "int", .size = INT_BITS / CHAR_BIT, .bits = INT_BITS,
                                .is_signed = true};
  bool is_untyped = binder->type->kind == TYPE_INTEGER;
  Bound bound = {speller, binder, is_untyped ? NULL : binder->type, binder->name, true};
  expr_walk(is_untyped ? body : NULL, find_bound, &bound);
  if (is_untyped && (!bound.type || bound.type->bits < INT_BITS))
    bound.type = &int_type;
  for (unsigned suffix = 0; bound.clashes; suffix++) {
    bound.name = suffix ? arena_printf(speller->arena, "%s%u", binder->name, suffix) : binder->name;
    bound.clashes = false;
    expr_walk(body, find_namesake, &bound);
  }
  g_hash_table_insert(
      speller->binders, (void *)binder,
      variable_new(speller->arena, bound.name, bound.type, VARIABLE_BOUND, (Range){0}));
}

static Text spell_quantifier(Speller *speller, const Expr *expr) {
  FOR_EACH(const Variable, binder, expr->binders)
    declare(speller, binder, expr->operands[0]);
  const char *text = spell(speller, expr->operands[0]).text;
  for (unsigned i = expr->binders->len; i-- > 0;) {
    const Variable *binder = g_hash_table_lookup(speller->binders, expr->binders->pdata[i]);
    text = arena_printf(speller->arena, "__CPROVER_%s { %s; %s }",
                        expr->kind == EXPR_FORALL ? "forall" : "exists",
                        type_declare(speller->arena, binder->type, binder->name), text);
  }
  return (Text){text, POSTFIX, reach_of(expr->type)};
}

// --- Memory ---

// The first of some pointers, or of the cells of a location, and how many bytes there are.
static const char *extent(Speller *speller, const Expr *pointer, const Expr *range) {
  Arena *arena = speller->arena;
  const Expr *low = range ? range->operands[0] : NULL, *high = range ? range->operands[1] : NULL;
  if (pointer->type->kind == TYPE_SET || (range && (range->kind != EXPR_RANGE || !low || !high)))
    return fail(speller).text;
  const char *base = operand(speller, pointer, PREFIX);
  if (!range)
    return arena_printf(arena, "%s, sizeof(*%s)", spell(speller, pointer).text,
                        pointer->kind == EXPR_ADD ? operand(speller, pointer->operands[0], PREFIX)
                                                  : base);
  bool ends_before =
      high->kind == EXPR_SUBTRACT && expr_equal(high->operands[1], expr_small(arena, 1));
  const Expr *count =
      ends_before ? high->operands[0]
                  : expr_binary(arena, EXPR_ADD, type_integer(), high, expr_small(arena, 1));
  bool starts_at_zero = low->kind == EXPR_INTEGER && mpz_sgn(low->integer) == 0;
  if (!starts_at_zero)
    count = expr_binary(arena, EXPR_SUBTRACT, type_integer(), count, low);
  const char *bytes = enclosed(speller, in_range(speller, count), PRODUCT);
  return arena_printf(
      arena, "%s%s%s, %s%s", base, starts_at_zero ? "" : " + ",
      starts_at_zero ? "" : enclosed(speller, in_range(speller, low), PRODUCT), bytes,
      pointer->type->element->size > 1 ? arena_printf(arena, " * sizeof(*%s)", base) : "");
}

static Text spell_validity(Speller *speller, const Expr *expr) {
  const Expr *pointers = expr->operands[0];
  bool is_many = pointers->type->kind == TYPE_SET && pointers->kind == EXPR_ADD;
  return call(speller, expr->kind == EXPR_VALID ? "rw_ok" : "r_ok",
              extent(speller, is_many ? pointers->operands[0] : pointers,
                     is_many ? pointers->operands[1] : NULL),
              reach_of(expr->type));
}

typedef struct {
  const Stmt *loop;
  const Expr *earlier;
  bool may_differ;
} Wait;

static bool find_change(const Stmt *stmt, void *data) {
  Wait *wait = data;
  const Variable *target = stmt->target ? place_variable(stmt->target) : NULL;
  // What comes after the loop counts only if another loop brings it round.
  wait->may_differ |= target && expr_mentions(wait->earlier, target) && stmt != wait->loop &&
                      stmt->range.start < wait->loop->range.start;
  wait->may_differ |= stmt->loop && stmt != wait->loop &&
                      stmt->range.start < wait->loop->range.start &&
                      stmt->range.end >= wait->loop->range.end;
  return stmt != wait->loop;
}

// Whether it is a parameter that still has its first value when the loop is entered.
static bool lasts_until_loop(const Speller *speller, const Expr *expr) {
  Wait wait = {speller->loop, expr, expr->kind != EXPR_VARIABLE || expr->variable->in_memory};
  stmt_walk(speller->host->body, find_change, &wait);
  return !wait.may_differ && expr->variable->kind == VARIABLE_PARAMETER;
}

// CBMC has the entry of the function only in its contract, and that of a loop only in the loop's.
static Text spell_earlier(Speller *speller, const Expr *expr) {
  Text text = spell(speller, expr->operands[0]);
  if (expr->label == label_here())
    return text;
  bool is_same_at_entry =
      speller->loop && expr->label == label_pre() && lasts_until_loop(speller, expr->operands[0]);
  if (!is_same_at_entry &&
      expr->label != (speller->loop ? speller->loop->loop->entry : label_pre()))
    return fail(speller);
  return call(speller, speller->loop ? "loop_entry" : "old", text.text, text.reach);
}

static Text spell_variable(const Speller *speller, const Variable *variable) {
  const Variable *declared = g_hash_table_lookup(speller->binders, variable);
  variable = declared ? declared : variable;
  return (Text){variable->kind == VARIABLE_RESULT ? "__CPROVER_return_value" : variable->name,
                POSTFIX, reach_of(variable->type)};
}

static Text spell_prefix(Speller *speller, const char *symbol, const Expr *expr) {
  const Expr *inner = expr->operands[0];
  return (Text){arena_printf(speller->arena, "%s%s", symbol, operand(speller, inner, PREFIX)),
                PREFIX, reach_of(expr->type)};
}

static Text spell_field(Speller *speller, const Expr *expr) {
  const Expr *base = expr->operands[0];
  bool is_arrow = base->kind == EXPR_DEREF;
  if (!expr->field->name)
    return fail(speller);
  return (Text){arena_printf(speller->arena, "%s%s%s",
                             operand(speller, is_arrow ? base->operands[0] : base, POSTFIX),
                             is_arrow ? "->" : ".", expr->field->name),
                POSTFIX, reach_of(expr->type)};
}

static Text spell_choice(Speller *speller, const Expr *expr) {
  Text then = spell(speller, expr->operands[1]), otherwise = spell(speller, expr->operands[2]);
  Reach reach = reach_of_result(expr->kind, then.reach, otherwise.reach);
  speller->has_failed |= !is_exact(reach);
  return (Text){arena_printf(speller->arena, "%s ? %s : %s",
                             operand(speller, expr->operands[0], OR), enclosed(speller, then, OR),
                             enclosed(speller, otherwise, OR)),
                CHOICE, reach};
}

static Text spell(Speller *speller, const Expr *expr) {
  Arena *arena = speller->arena;
  const Expr *const *parts = expr->operands;
  if (expr->type->kind == TYPE_SET || expr->type->kind == TYPE_REAL)
    return fail(speller);
  if (expr->kind < G_N_ELEMENTS(infixes) && infixes[expr->kind].symbol)
    return spell_infix(speller, expr);
  switch (expr->kind) {
  case EXPR_INTEGER: return spell_integer(speller, expr);
  case EXPR_BOOLEAN:
    return (Text){mpz_sgn(expr->integer) ? "1" : "0", POSTFIX, reach_of(expr->type)};
  case EXPR_NULL: return (Text){"0", POSTFIX, reach_of(expr->type)};
  case EXPR_VARIABLE: return spell_variable(speller, expr->variable);
  case EXPR_DEREF: return spell_prefix(speller, "*", expr);
  case EXPR_ADDRESS: return spell_prefix(speller, "&", expr);
  case EXPR_NOT: return spell_prefix(speller, "!", expr);
  case EXPR_NEGATE:
    if (parts[0]->kind == EXPR_SUBTRACT)
      return spell(speller, expr_binary(arena, EXPR_SUBTRACT, expr->type, parts[0]->operands[1],
                                        parts[0]->operands[0]));
    return spell(speller,
                 expr_binary(arena, EXPR_SUBTRACT, expr->type, expr_small(arena, 0), parts[0]));
  case EXPR_FIELD: return spell_field(speller, expr);
  case EXPR_INDEX:
    return (Text){arena_printf(arena, "%s[%s]", operand(speller, parts[0], POSTFIX),
                               in_range(speller, parts[1]).text),
                  POSTFIX, reach_of(expr->type)};
  case EXPR_CAST: return spell_cast(speller, expr);
  case EXPR_CONDITIONAL: return spell_choice(speller, expr);
  case EXPR_AT: return spell_earlier(speller, expr);
  case EXPR_FORALL:
  case EXPR_EXISTS: return spell_quantifier(speller, expr);
  case EXPR_VALID:
  case EXPR_VALID_READ: return spell_validity(speller, expr);
  case EXPR_SAME_BLOCK:
    return call(
        speller, "same_object",
        arena_printf(arena, "%s, %s", spell(speller, parts[0]).text, spell(speller, parts[1]).text),
        reach_of(expr->type));
  case EXPR_OFFSET:
  case EXPR_BLOCK_LENGTH:
    return call(speller, expr->kind == EXPR_OFFSET ? "POINTER_OFFSET" : "OBJECT_SIZE",
                spell(speller, parts[0]).text, (Reach){LONG_BITS, LONG_BITS - 1, true, false});
  default: return fail(speller);
  }
}

static const char *spelled(Arena *arena, const Expr *expr, const Function *host, const Stmt *loop,
                           bool is_in_range) {
  Speller speller = {arena, host, loop, arena_pointer_map(arena), is_in_range, false};
  const char *text = spell(&speller, expr).text;
  return speller.has_failed ? NULL : text;
}

const char *cbmc_predicate(Arena *arena, const Expr *predicate, const Function *host,
                           const Stmt *loop) {
  return spelled(arena, predicate, host, loop, false);
}

const char *cbmc_measure(Arena *arena, const Expr *component, const Function *host,
                         const Stmt *loop) {
  return spelled(arena, component, host, loop, true);
}

const char *cbmc_target(Arena *arena, const Expr *location) {
  if (location->kind != EXPR_INDEX || location->operands[1]->kind != EXPR_RANGE)
    return spelled(arena, location, NULL, NULL, true);
  Speller speller = {arena, NULL, NULL, arena_pointer_map(arena), true, false};
  const char *bytes = extent(&speller, location->operands[0], location->operands[1]);
  return speller.has_failed ? NULL : call(&speller, "object_upto", bytes, (Reach){0}).text;
}
