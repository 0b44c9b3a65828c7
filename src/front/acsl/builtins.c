// The terms that start with a backslash.
#include "front/acsl/parser.h"

#include <string.h>

typedef struct Builtin Builtin;

typedef struct {
  const Builtin *builtin;
  const GPtrArray *labels; // NULL if none are written
  const GPtrArray *all;    // the arguments
  const Expr *first, *second;
  Range range;
} Call;

enum { BY_HAND = -2, ONE_OR_MORE = -1 };

struct Builtin {
  const char *name;
  const Expr *(*build)(Parser *parser, const Call *call);
  ExprKind kind;
  int arity; // with BY_HAND, `build` reads whatever follows the name
  unsigned labels;
};

static const Expr *build_truth(Parser *parser, const Call *call) {
  return expr_boolean(parser->arena, strcmp(call->builtin->name, "\\true") == 0);
}

static const Expr *build_null(Parser *parser, const Call *call) {
  return make(parser, EXPR_NULL, pointer_to(parser, type_void()), call->range, NULL, NULL);
}

static const Expr *build_result(Parser *parser, const Call *call) {
  const Function *function = parser->scope->function;
  if (!parser->has_result)
    parser_fail(parser, "name", call->range,
                "\\result has a value only in the ensures of a function's contract");
  if (!function->result)
    parser_fail(parser, "name", call->range, "'%s' returns no value, so it has no \\result",
                function->name);
  if (function->result->type->kind == TYPE_OPAQUE)
    parser_unsupported(parser, call->range, function->result->type->name);
  return expr_variable(parser->arena, function->result);
}

static const Expr *build_exit_status(Parser *parser, const Call *call) {
  if (!parser->has_exit_status)
    parser_fail(parser, "name", call->range, "\\exit_status has a value only in an exits clause");
  return expr_variable(parser->arena, parser->acsl->program->exit_status);
}

// For the library's frames: errno, or nothing in a program that never names it. Such a program
// cannot tell the difference, and its own frames then need not list it.
static const Expr *build_errno(Parser *parser, const Call *call) {
  FOR_EACH(const Variable, global, parser->acsl->program->globals)
    if (strcmp(global->name, "errno") == 0)
      return expr_variable(parser->arena, global);
  return make_collection(parser, EXPR_UNION, call->all, call->range);
}

static const Expr *parse_in_state(Parser *parser, const Label *label) {
  const Label *outer = parser->state;
  parser->state = label;
  const Expr *operand = parse_enclosed(parser);
  parser->state = outer;
  return expr_at(parser->arena, operand, label);
}

static const Expr *build_old(Parser *parser, const Call *call) {
  if (!parser->old)
    parser_fail(parser, "name", call->range,
                "\\old has a meaning only in ensures and assigns; write \\at(..., Pre)");
  parser_expect(parser, "(");
  const Expr *expr = parse_in_state(parser, parser->old);
  parser_expect(parser, ")");
  return expr;
}

// The label is read first, as applications inside the term take it for their own.
static const Expr *build_at(Parser *parser, const Call *call) {
  parser_expect(parser, "(");
  Token *operand = parser->token, *comma = NULL;
  int depth = 0;
  for (Token *token = operand; token->kind != TOKEN_END && depth >= 0; token++) {
    comma = depth == 0 && token_is(token, ",") ? token : comma;
    depth += token_nesting(token);
  }
  if (!comma)
    parser_fail(parser, "syntax", call->range, "\\at takes a term and a label, as in \\at(x, Pre)");
  parser->token = comma + 1;
  const Label *label = parse_label(parser);
  parser->token = operand;
  const Expr *expr = parse_in_state(parser, label);
  parser_expect(parser, ",");
  parse_label(parser);
  parser_expect(parser, ")");
  return expr;
}

static const Expr *pointers(Parser *parser, const Call *call, const Expr *argument) {
  argument = decay(parser, argument);
  if (expr_member_type(argument)->kind != TYPE_POINTER)
    parser_fail(parser, "type", argument->range, "%s takes a pointer, but this has type '%s'%s",
                call->builtin->name, parser_type_text(parser, argument->type),
                is_lvalue(argument) ? "; is a '&' missing?" : "");
  return argument;
}

static const Expr *one_pointer(Parser *parser, const Call *call) {
  if (is_set(call->first))
    parser_fail(parser, "type", call->first->range, "%s takes one pointer, not a set",
                call->builtin->name);
  return pointers(parser, call, call->first);
}

// Asks about `pointer` in the state `label`. The pointer itself is still computed in the current.
static const Expr *ask_at(Parser *parser, ExprKind kind, const Type *type, const Expr *pointer,
                          const Label *label, Range range) {
  if (!label)
    return make(parser, kind, type, range, pointer, NULL);
  if (find_state_read(pointer, false))
    pointer = expr_at(parser->arena, pointer, current_label(parser));
  return expr_at(parser->arena, make(parser, kind, type, range, pointer, NULL), label);
}

static const Label *written_label(const Call *call, unsigned index) {
  return call->labels ? call->labels->pdata[index] : NULL;
}

static const Expr *or_true(Parser *parser, const Expr *predicate) {
  return predicate ? predicate : expr_boolean(parser->arena, true);
}

static const Expr *build_validity(Parser *parser, const Call *call) {
  GPtrArray *parts = arena_list(parser->scratch);
  FOR_EACH(const Expr, argument, call->all)
    flatten_union(argument, parts);
  const Expr *all = NULL;
  FOR_EACH(const Expr, part, parts) {
    parser_descend(parser);
    all = conjoin(parser, all,
                  ask_at(parser, call->builtin->kind, type_boolean(), pointers(parser, call, part),
                         written_label(call, 0), parts->len > 1 ? part->range : call->range));
  }
  return or_true(parser, all);
}

// A balanced tree, since the pairs of n pointers would make a chain of depth n * n.
static const Expr *conjoin_all(Parser *parser, const Expr **parts, unsigned count) {
  if (count <= 1)
    return count ? parts[0] : NULL;
  return conjoin(parser, conjoin_all(parser, parts, count / 2),
                 conjoin_all(parser, parts + count / 2, count - count / 2));
}

static const Expr *build_separated(Parser *parser, const Call *call) {
  GPtrArray *earlier = arena_list(parser->scratch), *pairs = arena_list(parser->scratch);
  FOR_EACH(const Expr, argument, call->all) {
    unsigned count = earlier->len;
    flatten_union(argument, earlier);
    for (unsigned j = count; j < earlier->len; j++) {
      earlier->pdata[j] = (void *)pointers(parser, call, earlier->pdata[j]);
      for (unsigned i = 0; i < count; i++)
        list_add(pairs, make(parser, EXPR_SEPARATED, type_boolean(), call->range,
                             parser_repeat(parser, earlier->pdata[i]),
                             parser_repeat(parser, earlier->pdata[j])));
    }
  }
  return or_true(parser, conjoin_all(parser, (const Expr **)pairs->pdata, pairs->len));
}

static const Expr *build_block_query(Parser *parser, const Call *call) {
  ExprKind kind = call->builtin->kind;
  const Type *type = kind == EXPR_BASE_ADDRESS ? pointer_to(parser, basic_type(parser, "char"))
                     : kind == EXPR_OFFSET || kind == EXPR_BLOCK_LENGTH ? type_integer()
                                                                        : type_boolean();
  return ask_at(parser, kind, type, one_pointer(parser, call), written_label(call, 0), call->range);
}

static const Expr *build_dangling(Parser *parser, const Call *call) {
  const Expr *cell = one_pointer(parser, call);
  if (cell->type->element->kind != TYPE_POINTER)
    parser_unsupported(parser, call->range, "\\dangling of something other than one pointer");
  const Label *label = written_label(call, 0);
  const Expr *held = ask_at(parser, EXPR_DEREF, cell->type->element, cell, label, call->range);
  return ask_at(parser, EXPR_ALLOCABLE, type_boolean(), held, label, call->range);
}

static const Expr *build_fresh(Parser *parser, const Call *call) {
  const Label *before = call->labels ? written_label(call, 0) : parser->old;
  const Label *after = written_label(call, 1);
  if (!before)
    parser_fail(parser, "name", call->range, "outside an ensures, write \\fresh{Pre, Here}(...)");
  const Expr *pointer = parser_repeat(parser, parser_repeat(parser, one_pointer(parser, call)));
  Range range = call->range;
  const Expr *length = ask_at(parser, EXPR_BLOCK_LENGTH, type_integer(), pointer, after, range);
  const Expr *is_new =
      conjoin(parser, ask_at(parser, EXPR_ALLOCABLE, type_boolean(), pointer, before, range),
              ask_at(parser, EXPR_FREEABLE, type_boolean(), pointer, after, range));
  return conjoin(
      parser, is_new,
      make_comparison(parser, EXPR_EQUAL, length, convert(parser, call->second, type_integer())));
}

static const Expr *number(Parser *parser, const Expr *argument) {
  return type_is_integral(argument->type) ? argument : convert(parser, argument, type_real());
}

// A float's absolute value is exact, so it stays a float.
static const Expr *build_abs(Parser *parser, const Call *call) {
  const Expr *operand =
      call->first->type->kind == TYPE_FLOAT ? call->first : number(parser, call->first);
  const Type *type = type_is_integral(operand->type) ? type_integer() : operand->type;
  return make(parser, EXPR_ABS, type, call->range, operand, NULL);
}

static const Expr *build_real_function(Parser *parser, const Call *call) {
  ExprKind kind = call->builtin->kind;
  return make(parser, kind, kind == EXPR_SQRT ? type_real() : type_integer(), call->range,
              convert(parser, call->first, type_real()), NULL);
}

// `\lambda integer k; t`, or the name of a logic function of one integer.
static const Expr *parse_lambda(Parser *parser, GPtrArray **binders) {
  const Token *start = parser->token;
  if (parser_accept(parser, "(")) {
    parser_descend(parser);
    const Expr *body = parse_lambda(parser, binders);
    parser_expect(parser, ")");
    return body;
  }
  const Expr *body = NULL;
  if (start->kind == TOKEN_NAME && symbols_find(parser, SYMBOL_FUNCTION, start->text)) {
    parser_next(parser);
    *binders = arena_list(parser->arena);
    list_add(*binders, bind_variable(parser, "k", type_integer(), start->range));
    GPtrArray *arguments = arena_list(parser->scratch);
    list_add(arguments, expr_variable(parser->arena, (*binders)->pdata[0]));
    body = apply_named(parser, start->text, parse_labels(parser), arguments, start->range);
  } else {
    parser_expect(parser, "\\lambda");
    *binders = parse_binders(parser);
    const Variable *counter = (*binders)->pdata[0];
    if ((*binders)->len != 1 || counter->type->kind != TYPE_INTEGER)
      parser_fail(parser, "type", counter->range, "this \\lambda must take one 'integer'");
    parser_expect(parser, ";");
    body = parse_enclosed(parser);
  }
  unbind(parser, 1);
  return body;
}

static const Expr *smaller_or_larger(Parser *parser, ExprKind kind, const Expr *left,
                                     const Expr *right) {
  // One of two floats is a float, which solvers handle far better than its real value.
  if (left->type->kind == TYPE_FLOAT || right->type->kind == TYPE_FLOAT) {
    ExprKind order = kind == EXPR_MINIMUM ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL;
    const Expr *first =
        make_comparison(parser, order, parser_repeat(parser, left), parser_repeat(parser, right));
    return make_conditional(parser, first, left, right);
  }
  left = number(parser, left);
  right = number(parser, right);
  const Type *type = unify(parser, &left, &right, "cannot compare");
  return expr_binary(parser->arena, kind == EXPR_MINIMUM ? EXPR_MIN : EXPR_MAX,
                     type_is_integral(type) ? type_integer() : type, left, right);
}

static const Expr *build_fold(Parser *parser, const Call *call) {
  ExprKind kind = call->builtin->kind;
  bool is_extremum = kind == EXPR_MINIMUM || kind == EXPR_MAXIMUM;
  parser_expect(parser, "(");
  const Expr *low = parse_enclosed(parser);
  if (is_extremum && is_set(low))
    parser_unsupported(parser, call->range, "\\min or \\max of a set");
  parser_expect(parser, ",");
  const Expr *high = parse_enclosed(parser);
  if (is_extremum && parser_accept(parser, ")"))
    return smaller_or_larger(parser, kind, low, high);
  parser_expect(parser, ",");
  GPtrArray *binders = NULL;
  const Expr *body = parse_lambda(parser, &binders);
  parser_expect(parser, ")");
  if (strcmp(call->builtin->name, "\\numof") == 0)
    body = make_conditional(parser, body, make_integer(parser, 1, body->range),
                            make_integer(parser, 0, body->range));
  body = number(parser, body);
  low = convert(parser, low, type_integer());
  Expr *fold =
      expr_new(parser->arena, kind, type_is_integral(body->type) ? type_integer() : type_real(),
               call->range, 3, (const Expr *[]){low, convert(parser, high, type_integer()), body});
  fold->binders = binders;
  return fold;
}

static const Expr *build_collection(Parser *parser, const Call *call) {
  return make_collection(parser, call->builtin->kind, call->all, call->range);
}

static const Expr *build_subset(Parser *parser, const Call *call) {
  const Expr *left = call->first, *right = call->second;
  if (!is_set(left))
    return make_binary(parser, "\\in", left, right);
  unify(parser, &left, &right, "\\subset cannot relate");
  return expr_test(parser->arena, EXPR_SUBSET, left, right);
}

static const Expr *a_list(Parser *parser, const Call *call, const Expr *argument) {
  if (argument->type->kind != TYPE_LIST)
    parser_fail(parser, "type", argument->range, "%s takes a list, but this has type '%s'",
                call->builtin->name, parser_type_text(parser, argument->type));
  return argument;
}

static const Expr *build_cons(Parser *parser, const Call *call) {
  GPtrArray *members = arena_list(parser->scratch);
  list_add(members, call->first);
  const Expr *head = make_collection(parser, EXPR_LIST, members, call->first->range);
  const Expr *tail = a_list(parser, call, call->second);
  bool fits = tail->type->element->kind != TYPE_VOID &&
              conversion_cost(call->first, tail->type->element) >= 0;
  const Type *type = fits ? tail->type : unify(parser, &head, &tail, "cannot concatenate");
  return expr_binary(parser->arena, EXPR_CONS, type, convert(parser, call->first, type->element),
                     tail);
}

static const Expr *build_concat(Parser *parser, const Call *call) {
  const Expr *all = NULL;
  FOR_EACH(const Expr, part, call->all) {
    parser_descend(parser);
    all = all ? make_binary(parser, "^", all, part) : a_list(parser, call, part);
  }
  return all;
}

static const Expr *build_list_query(Parser *parser, const Call *call) {
  const Expr *list = a_list(parser, call, call->first);
  if (list->type->element->kind == TYPE_VOID)
    list = convert(parser, list, type_container(parser->arena, TYPE_LIST, type_integer()));
  switch (call->builtin->kind) {
  case EXPR_LENGTH: return make(parser, EXPR_LENGTH, type_integer(), call->range, list, NULL);
  case EXPR_NTH: return make_index(parser, list, call->second, call->range);
  default: return make_binary(parser, "*^", list, call->second);
  }
}

static const Expr *a_float(Parser *parser, const Expr *argument) {
  return argument->type->kind == TYPE_FLOAT
             ? argument
             : convert(parser, argument, basic_type(parser, "double"));
}

static const Expr *build_float_test(Parser *parser, const Call *call) {
  return make(parser, call->builtin->kind, type_boolean(), call->range,
              a_float(parser, call->first), NULL);
}

static const Expr *special_float(Parser *parser, const Call *call, const Type *type) {
  ExprKind kind = call->builtin->kind;
  const Expr *value = make(parser, kind, type, call->range, NULL, NULL);
  return strstr(call->builtin->name, "minus") ? make_unary(parser, "-", value, call->range) : value;
}

static const Expr *build_special_float(Parser *parser, const Call *call) {
  return special_float(parser, call, basic_type(parser, "float"));
}

static const Expr *build_is_infinity(Parser *parser, const Call *call) {
  const Expr *value = a_float(parser, call->first);
  if (strcmp(call->builtin->name, "\\is_infinite") == 0)
    value = expr_unary(parser->arena, EXPR_ABS, value->type, value);
  return expr_test(parser->arena, EXPR_EQUAL, value, special_float(parser, call, value->type));
}

// The type that the name ends with, as in \eq_double.
static const Type *named_float(Parser *parser, const Call *call) {
  return basic_type(parser, strrchr(call->builtin->name, '_') + 1);
}

static const Expr *build_ieee(Parser *parser, const Call *call) {
  const Type *type = named_float(parser, call);
  ExprKind kind = call->builtin->kind;
  bool is_test = kind >= EXPR_EQUAL && kind <= EXPR_GREATER_EQUAL;
  const Expr *left = convert(parser, call->first, type);
  return make(parser, kind, is_test ? type_boolean() : type, call->range, left,
              call->second ? convert(parser, call->second, type) : NULL);
}

static const Expr *build_round(Parser *parser, const Call *call) {
  parser_expect(parser, "(");
  if (!parser_accept(parser, "\\NearestEven"))
    parser_unsupported(parser, call->range, "a rounding mode other than \\NearestEven");
  parser_expect(parser, ",");
  const Expr *value = convert(parser, parse_enclosed(parser), type_real());
  parser_expect(parser, ")");
  return make_cast(parser, value, named_float(parser, call), call->range);
}

static const Expr *build_truncate(Parser *parser, const Call *call) {
  return make_cast(parser, number(parser, call->first), type_integer(), call->range);
}

static const Expr *build_match(Parser *parser, G_GNUC_UNUSED const Call *call) {
  return parse_match(parser);
}

static const Builtin builtins[] = {
    {"\\true", build_truth, EXPR_BOOLEAN, 0, 0},
    {"\\false", build_truth, EXPR_BOOLEAN, 0, 0},
    {"\\null", build_null, EXPR_NULL, 0, 0},
    {"\\result", build_result, EXPR_VARIABLE, 0, 0},
    {"\\exit_status", build_exit_status, EXPR_VARIABLE, 0, 0},
    {"\\errno", build_errno, EXPR_VARIABLE, 0, 0},
    {"\\old", build_old, EXPR_AT, BY_HAND, 0},
    {"\\at", build_at, EXPR_AT, BY_HAND, 0},
    {"\\match", build_match, EXPR_CONDITIONAL, BY_HAND, 0},
    {"\\valid", build_validity, EXPR_VALID, ONE_OR_MORE, 1},
    {"\\valid_read", build_validity, EXPR_VALID_READ, ONE_OR_MORE, 1},
    {"\\valid_function", build_validity, EXPR_VALID_FUNCTION, ONE_OR_MORE, 0},
    {"\\initialized", build_validity, EXPR_INITIALIZED, ONE_OR_MORE, 1},
    {"\\separated", build_separated, EXPR_SEPARATED, ONE_OR_MORE, 0},
    {"\\base_addr", build_block_query, EXPR_BASE_ADDRESS, 1, 1},
    {"\\offset", build_block_query, EXPR_OFFSET, 1, 1},
    {"\\block_length", build_block_query, EXPR_BLOCK_LENGTH, 1, 1},
    {"\\freeable", build_block_query, EXPR_FREEABLE, 1, 1},
    {"\\allocable", build_block_query, EXPR_ALLOCABLE, 1, 1},
    {"\\dangling", build_dangling, EXPR_ALLOCABLE, 1, 1},
    {"\\fresh", build_fresh, EXPR_AND, 2, 2},
    {"\\abs", build_abs, EXPR_ABS, 1, 0},
    {"\\sqrt", build_real_function, EXPR_SQRT, 1, 0},
    {"\\floor", build_real_function, EXPR_FLOOR, 1, 0},
    {"\\ceil", build_real_function, EXPR_CEIL, 1, 0},
    {"\\truncate", build_truncate, EXPR_CAST, 1, 0},
    {"\\min", build_fold, EXPR_MINIMUM, BY_HAND, 0},
    {"\\max", build_fold, EXPR_MAXIMUM, BY_HAND, 0},
    {"\\sum", build_fold, EXPR_SUM, BY_HAND, 0},
    {"\\numof", build_fold, EXPR_SUM, BY_HAND, 0},
    {"\\product", build_fold, EXPR_PRODUCT, BY_HAND, 0},
    {"\\nothing", build_collection, EXPR_UNION, 0, 0},
    {"\\empty", build_collection, EXPR_UNION, 0, 0},
    {"\\union", build_collection, EXPR_UNION, ONE_OR_MORE, 0},
    {"\\inter", build_collection, EXPR_INTERSECTION, ONE_OR_MORE, 0},
    {"\\subset", build_subset, EXPR_SUBSET, 2, 0},
    {"\\Nil", build_collection, EXPR_LIST, 0, 0},
    {"\\Cons", build_cons, EXPR_CONS, 2, 0},
    {"\\concat", build_concat, EXPR_CONCAT, ONE_OR_MORE, 0},
    {"\\length", build_list_query, EXPR_LENGTH, 1, 0},
    {"\\nth", build_list_query, EXPR_NTH, 2, 0},
    {"\\repeat", build_list_query, EXPR_REPEAT, 2, 0},
    {"\\is_finite", build_float_test, EXPR_IS_FINITE, 1, 0},
    {"\\is_NaN", build_float_test, EXPR_IS_NAN, 1, 0},
    {"\\is_infinite", build_is_infinity, EXPR_INFINITY, 1, 0},
    {"\\is_plus_infinity", build_is_infinity, EXPR_INFINITY, 1, 0},
    {"\\is_minus_infinity", build_is_infinity, EXPR_INFINITY, 1, 0},
    {"\\plus_infinity", build_special_float, EXPR_INFINITY, 0, 0},
    {"\\minus_infinity", build_special_float, EXPR_INFINITY, 0, 0},
    {"\\NaN", build_special_float, EXPR_NAN, 0, 0},
};

// Each has a version for float and one for double, as \eq_float and \eq_double.
static const Builtin float_builtins[] = {
    {"\\eq", build_ieee, EXPR_EQUAL, 2, 0},          {"\\ne", build_ieee, EXPR_NOT_EQUAL, 2, 0},
    {"\\lt", build_ieee, EXPR_LESS, 2, 0},           {"\\le", build_ieee, EXPR_LESS_EQUAL, 2, 0},
    {"\\gt", build_ieee, EXPR_GREATER, 2, 0},        {"\\ge", build_ieee, EXPR_GREATER_EQUAL, 2, 0},
    {"\\add", build_ieee, EXPR_ADD, 2, 0},           {"\\sub", build_ieee, EXPR_SUBTRACT, 2, 0},
    {"\\mul", build_ieee, EXPR_MULTIPLY, 2, 0},      {"\\div", build_ieee, EXPR_DIVIDE, 2, 0},
    {"\\neg", build_ieee, EXPR_NEGATE, 1, 0},        {"\\sqrt", build_ieee, EXPR_SQRT, 1, 0},
    {"\\floor", build_ieee, EXPR_FLOOR, 1, 0},       {"\\ceil", build_ieee, EXPR_CEIL, 1, 0},
    {"\\round", build_round, EXPR_CAST, BY_HAND, 0},
};

static const char *const unmodelled[] = {"\\lambda",
                                         "\\allocation",
                                         "\\object_pointer",
                                         "\\pointer_comparable",
                                         "\\aligned",
                                         "\\typeof",
                                         "\\type",
                                         "\\pi",
                                         "\\e",
                                         "\\exp",
                                         "\\log",
                                         "\\log10",
                                         "\\pow",
                                         "\\sin",
                                         "\\cos",
                                         "\\tan",
                                         "\\asin",
                                         "\\acos",
                                         "\\atan",
                                         "\\atan2",
                                         "\\sinh",
                                         "\\cosh",
                                         "\\tanh",
                                         "\\hypot",
                                         "\\fmod",
                                         "\\sign",
                                         "\\exact",
                                         "\\model",
                                         "\\round_error",
                                         "\\total_error",
                                         "\\relative_error",
                                         "\\valid_index",
                                         "\\valid_range",
                                         "\\static",
                                         "\\register",
                                         "\\automatic",
                                         "\\dynamic",
                                         "\\unallocated",
                                         "\\Positive",
                                         "\\Negative",
                                         NULL};

static Builtin find_builtin(Parser *parser, const Token *token) {
  for (unsigned i = 0; i < G_N_ELEMENTS(builtins); i++)
    if (token_is(token, builtins[i].name))
      return builtins[i];
  GPtrArray *names = arena_list(parser->scratch);
  for (unsigned i = 0; i < 2 * G_N_ELEMENTS(float_builtins); i++) {
    Builtin builtin = float_builtins[i / 2];
    builtin.name = arena_printf(parser->scratch, "%s_%s", builtin.name, i % 2 ? "float" : "double");
    if (token_is(token, builtin.name))
      return builtin;
    list_add(names, builtin.name);
  }
  if (token_is_one_of(token, unmodelled))
    parser_unsupported(parser, token->range,
                       token_is(token, "\\lambda") ? "\\lambda outside \\sum and its kin"
                                                   : token->text);
  static const char *const keywords[] = {"\\forall", "\\exists", "\\let",  "\\lambda",
                                         "\\from",   "\\in",     "\\with", NULL};
  if (token_is_one_of(token, keywords))
    parser_expected(parser, "a term");
  for (const char *const *keyword = keywords; *keyword; keyword++)
    list_add(names, *keyword);
  for (unsigned i = 0; i < G_N_ELEMENTS(builtins); i++)
    list_add(names, builtins[i].name);
  parser_fail(parser, "name", token->range, "unknown built-in '%s'%s", token->text,
              parser_suggest(parser, token->text, names));
}

const Expr *parse_builtin(Parser *parser) {
  const Token *token = parser->token;
  Builtin builtin = find_builtin(parser, token);
  parser_next(parser);
  Call call = {.builtin = &builtin, .labels = builtin.labels ? parse_labels(parser) : NULL};
  bool has_arguments = builtin.arity != 0 && builtin.arity != BY_HAND;
  call.all = has_arguments ? parse_arguments(parser) : arena_list(parser->scratch);
  call.range = parser_since(parser, token);
  if (call.labels && call.labels->len != builtin.labels)
    parser_fail(parser, "type", call.range, "%s takes %u label%s", builtin.name, builtin.labels,
                builtin.labels == 1 ? "" : "s");
  if (builtin.arity == ONE_OR_MORE && call.all->len == 0)
    parser_fail(parser, "type", call.range, "%s takes at least one argument", builtin.name);
  if (builtin.arity > 0 && call.all->len != (unsigned)builtin.arity)
    parser_fail(parser, "type", call.range, "%s takes %d argument%s, not %u", builtin.name,
                builtin.arity, builtin.arity == 1 ? "" : "s", call.all->len);
  call.first = call.all->len > 0 ? call.all->pdata[0] : NULL;
  call.second = call.all->len > 1 ? call.all->pdata[1] : NULL;
  const Expr *expr = builtin.build(parser, &call);
  return with_range(parser, expr, parser_since(parser, token));
}
