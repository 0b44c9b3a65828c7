// Reads any built-in, and defines those on states, sets and lists.
#include "front/acsl/builtins.h"

#include <string.h>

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

static const Expr *build_match(Parser *parser, G_GNUC_UNUSED const Call *call) {
  return parse_match(parser);
}

static const Builtin general_builtins[] = {
    {"\\true", build_truth, EXPR_BOOLEAN, 0, 0},
    {"\\false", build_truth, EXPR_BOOLEAN, 0, 0},
    {"\\null", build_null, EXPR_NULL, 0, 0},
    {"\\result", build_result, EXPR_VARIABLE, 0, 0},
    {"\\exit_status", build_exit_status, EXPR_VARIABLE, 0, 0},
    {"\\old", build_old, EXPR_AT, BY_HAND, 0},
    {"\\at", build_at, EXPR_AT, BY_HAND, 0},
    {"\\match", build_match, EXPR_CONDITIONAL, BY_HAND, 0},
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
    {0},
};

static const char *const unmodelled[] = {"\\lambda",
                                         "\\allocation",
                                         "\\pointer_comparable",
                                         "\\typeof",
                                         "\\type",
                                         "\\sign",
                                         "\\exact",
                                         "\\model",
                                         "\\round_error",
                                         "\\total_error",
                                         "\\relative_error",
                                         "\\static",
                                         "\\register",
                                         "\\automatic",
                                         "\\dynamic",
                                         "\\unallocated",
                                         "\\Positive",
                                         "\\Negative",
                                         "\\Up",
                                         "\\Down",
                                         "\\ToZero",
                                         "\\NearestAway",
                                         "\\NearestEven",
                                         "\\no_overflow_single",
                                         "\\no_overflow_double",
                                         "\\tainted",
                                         "\\warning",
                                         "\\is_allocable",
                                         "\\fmodf",
                                         NULL};
static const char *const keywords[] = {"\\forall", "\\exists", "\\let",  "\\lambda",
                                       "\\from",   "\\in",     "\\with", "\\list",
                                       "\\set",    "\\ghost",  NULL};
static const Builtin *const tables[] = {general_builtins, memory_builtins, number_builtins,
                                        library_builtins};

static const Builtin *find_in_tables(const Token *token) {
  for (unsigned i = 0; i < G_N_ELEMENTS(tables); i++)
    for (const Builtin *builtin = tables[i]; builtin->name; builtin++)
      if (token_is(token, builtin->name))
        return builtin;
  return NULL;
}

bool is_name(const Token *token) {
  return token->kind == TOKEN_NAME ||
         (token->kind == TOKEN_BUILTIN && !find_in_tables(token) &&
          !token_is_one_of(token, keywords) && !token_is_one_of(token, unmodelled));
}

static Builtin find_builtin(Parser *parser, const Token *token) {
  if (find_in_tables(token))
    return *find_in_tables(token);
  GPtrArray *names = arena_list(parser->scratch);
  static const char *const floats[] = {"double", "float", "long_double"};
  for (unsigned i = 0; float_builtins[i / 3].name; i++) {
    Builtin builtin = float_builtins[i / 3];
    builtin.name = arena_printf(parser->scratch, "%s_%s", builtin.name, floats[i % 3]);
    if (token_is(token, builtin.name))
      return builtin;
    list_add(names, builtin.name);
  }
  if (token_is_one_of(token, unmodelled))
    parser_unsupported(parser, token->range,
                       token_is(token, "\\lambda") ? "\\lambda outside \\sum and its kin"
                                                   : token->text);
  if (token_is_one_of(token, keywords))
    parser_expected(parser, "a term");
  for (const char *const *keyword = keywords; *keyword; keyword++)
    list_add(names, *keyword);
  for (unsigned i = 0; i < G_N_ELEMENTS(tables); i++)
    for (const Builtin *builtin = tables[i]; builtin->name; builtin++)
      list_add(names, builtin->name);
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
  if (builtin.arity == ONE_OR_MORE && call.all->len == 0 && builtin.kind != EXPR_UNION)
    parser_fail(parser, "type", call.range, "%s takes at least one argument", builtin.name);
  if (builtin.arity > 0 && call.all->len != (unsigned)builtin.arity)
    parser_fail(parser, "type", call.range, "%s takes %d argument%s, not %u", builtin.name,
                builtin.arity, builtin.arity == 1 ? "" : "s", call.all->len);
  call.first = call.all->len > 0 ? call.all->pdata[0] : NULL;
  call.second = call.all->len > 1 ? call.all->pdata[1] : NULL;
  const Expr *expr = builtin.build(parser, &call);
  return with_range(parser, expr, parser_since(parser, token));
}
