// Sum types and \match. A sum type is an abstract type whose constructors, selectors and tag are
// declared functions, bound by axioms that any term algebra meets.
#include "front/acsl/parser.h"

typedef struct {
  LogicFunction *function;
  GPtrArray *selectors; // LogicFunction, one for each parameter
} Constructor;

typedef struct {
  const Type *type;
  LogicFunction *tag;      // the index of a value's constructor
  GPtrArray *constructors; // Constructor
  GPtrArray *axioms;
} Datatype;

bool at_constructors(Parser *parser) {
  return !starts_type(parser, parser->token);
}

static GPtrArray *one_variable(Parser *parser, const Type *type, Range range) {
  GPtrArray *variables = arena_list(parser->arena);
  list_add(variables, variable_new(parser->arena, "value", type, VARIABLE_BOUND, range));
  return variables;
}

static LogicFunction *new_function(Parser *parser, const Datatype *datatype, const char *name,
                                   const Type *result, GPtrArray *parameters, Range range) {
  LogicFunction *function = ARENA_NEW(parser->arena, LogicFunction);
  *function = (LogicFunction){.name = name,
                              .range = range,
                              .labels = arena_list(parser->arena),
                              .parameters = parameters,
                              .type = result,
                              .axioms = datatype->axioms};
  list_add(parser->acsl->program->logic_functions, function);
  return function;
}

static Expr *apply(Parser *parser, const LogicFunction *function, const Expr *const *arguments) {
  Expr *call = expr_new(parser->arena, EXPR_APPLY, function->type, function->range,
                        function->parameters->len, arguments);
  call->logic_function = function;
  return call;
}

static const Expr *has_tag(Parser *parser, const Datatype *datatype, const Expr *value,
                           unsigned index) {
  return expr_test(parser->arena, EXPR_EQUAL, apply(parser, datatype->tag, &value),
                   expr_small(parser->arena, index));
}

static void add_axiom(Parser *parser, const Datatype *datatype, const LogicFunction *about,
                      const GPtrArray *binders, const Expr *body) {
  Lemma *axiom = ARENA_NEW(parser->arena, Lemma);
  const Expr *all =
      binders->len ? expr_quantifier(parser->arena, EXPR_FORALL, binders, body) : body;
  *axiom = (Lemma){.name = about->name,
                   .range = about->range,
                   .labels = arena_list(parser->arena),
                   .clause = clause_new(parser->arena, GOAL_LEMMA, all, about->range),
                   .is_axiom = true,
                   .is_library = true};
  list_add(datatype->axioms, axiom);
  list_add(parser->acsl->program->lemmas, axiom);
}

// What a constructor builds has its tag, and gives its arguments back.
static void describe_constructor(Parser *parser, const Datatype *datatype, unsigned index) {
  const Constructor *constructor = datatype->constructors->pdata[index];
  const GPtrArray *parameters = constructor->function->parameters;
  const Expr **arguments = ARENA_ARRAY(parser->scratch, const Expr *, parameters->len + 1);
  for (unsigned i = 0; i < parameters->len; i++)
    arguments[i] = expr_variable(parser->arena, parameters->pdata[i]);
  const Expr *built = apply(parser, constructor->function, arguments);
  const Expr *facts = has_tag(parser, datatype, built, index);
  for (unsigned i = 0; i < parameters->len; i++)
    facts =
        conjoin(parser, facts,
                expr_test(parser->arena, EXPR_EQUAL,
                          apply(parser, constructor->selectors->pdata[i], &built), arguments[i]));
  add_axiom(parser, datatype, constructor->function, parameters, facts);
}

// Every value is built by some constructor.
static void describe_values(Parser *parser, const Datatype *datatype) {
  const GPtrArray *binders = one_variable(parser, datatype->type, datatype->tag->range);
  const Expr *value = expr_variable(parser->arena, binders->pdata[0]), *any = NULL;
  FOR_EACH(const Constructor, constructor, datatype->constructors) {
    GPtrArray *parts = arena_list(parser->scratch);
    FOR_EACH(const LogicFunction, selector, constructor->selectors)
      list_add(parts, apply(parser, selector, &value));
    const Expr *built =
        expr_test(parser->arena, EXPR_EQUAL, value,
                  apply(parser, constructor->function, (const Expr **)parts->pdata));
    any = any ? expr_test(parser->arena, EXPR_OR, any, built) : built;
  }
  add_axiom(parser, datatype, datatype->tag, binders, any);
}

// Equality on floats is not identity, so axioms that take a float apart again would contradict.
static bool holds_float(const Type *type) {
  FOR_EACH(const Field, field, type->fields)
    if (holds_float(field->type))
      return true;
  return type->kind == TYPE_FLOAT ||
         (type->kind != TYPE_POINTER && type->element && holds_float(type->element));
}

static void parse_constructor(Parser *parser, const Datatype *datatype, GPtrArray *symbols) {
  Arena *arena = parser->arena;
  Range range = parser->token->range;
  const char *name = parser_name(parser, "a type or a constructor");
  Constructor *constructor = ARENA_NEW(arena, Constructor);
  constructor->selectors = arena_list(arena);
  GPtrArray *parameters = arena_list(arena);
  for (bool more = parser_accept(parser, "("); more; more = parser_accept(parser, ",")) {
    parser_descend(parser);
    const Type *type = parse_result_type(parser);
    if (holds_float(type) || type->kind == TYPE_SET)
      parser_unsupported(parser, range, "a constructor that holds a float or a set");
    const char *part = arena_printf(arena, "%s_%u", name, parameters->len + 1);
    list_add(parameters, variable_new(arena, part, type, VARIABLE_BOUND, range));
    list_add(constructor->selectors,
             new_function(parser, datatype, part, type, one_variable(parser, datatype->type, range),
                          range));
  }
  if (parameters->len)
    parser_expect(parser, ")");
  constructor->function = new_function(parser, datatype, name, datatype->type, parameters, range);
  Symbol *symbol = ARENA_NEW(arena, Symbol);
  *symbol = (Symbol){
      .kind = SYMBOL_FUNCTION, .name = name, .range = range, .function = constructor->function};
  symbols_declare(parser, symbol);
  list_add(symbols, symbol);
  list_add(datatype->constructors, constructor);
}

void parse_constructors(Parser *parser, const Type *type, GPtrArray *symbols) {
  Arena *arena = parser->arena;
  Range range = parser->token->range;
  unsigned depth = parser->depth;
  Datatype *datatype = ARENA_NEW(arena, Datatype);
  *datatype = (Datatype){type, NULL, arena_list(arena), arena_list(arena)};
  datatype->tag = new_function(parser, datatype, arena_printf(arena, "%s_tag", type->name),
                               type_integer(), one_variable(parser, type, range), range);
  parser_accept(parser, "|");
  do {
    parser_descend(parser);
    parse_constructor(parser, datatype, symbols);
  } while (parser_accept(parser, "|"));
  for (unsigned i = 0; i < datatype->constructors->len; i++)
    describe_constructor(parser, datatype, i);
  describe_values(parser, datatype);
  g_hash_table_insert(parser->acsl->datatypes, (void *)type, datatype);
  parser->depth = depth;
}

typedef struct {
  const Datatype *datatype;
  const Expr *value;
  bool *is_covered; // by constructor
} Match;

// -1 if `token` names none.
static int find_constructor(const Datatype *datatype, const Token *token) {
  for (unsigned i = 0; i < datatype->constructors->len; i++)
    if (token_is(token, ((const Constructor *)datatype->constructors->pdata[i])->function->name))
      return (int)i;
  return -1;
}

// Appends to `lets` an EXPR_LET that still lacks its body.
static void bind_pattern_name(Parser *parser, const Expr *value, GPtrArray *lets) {
  const Token *token = parser->token;
  const Datatype *inner = g_hash_table_lookup(parser->acsl->datatypes, value->type);
  if (token->kind != TOKEN_NAME || (inner && find_constructor(inner, token) >= 0))
    parser_unsupported(parser, token->range, "a nested or literal pattern");
  parser_next(parser);
  if (token_is(token, "_"))
    return;
  GPtrArray *binders = arena_list(parser->arena);
  list_add(binders, bind_variable(parser, token->text, value->type, token->range));
  Expr *let = make(parser, EXPR_LET, value->type, token->range, value, value);
  let->binders = binders;
  list_add(lets, let);
}

// The condition under which the pattern matches; NULL if it always does.
static const Expr *parse_pattern(Parser *parser, const Match *match, GPtrArray *lets) {
  int index = find_constructor(match->datatype, parser->token);
  if (index < 0) {
    bind_pattern_name(parser, match->value, lets);
    for (unsigned i = 0; i < match->datatype->constructors->len; i++)
      match->is_covered[i] = true;
    return NULL;
  }
  parser_next(parser);
  const Constructor *constructor = match->datatype->constructors->pdata[index];
  for (unsigned i = 0; i < constructor->selectors->len; i++) {
    parser_expect(parser, i ? "," : "(");
    bind_pattern_name(parser, apply(parser, constructor->selectors->pdata[i], &match->value), lets);
  }
  if (constructor->selectors->len)
    parser_expect(parser, ")");
  match->is_covered[index] = true;
  return has_tag(parser, match->datatype, match->value, (unsigned)index);
}

static const Expr *parse_cases(Parser *parser, const Match *match) {
  parser_descend(parser);
  parser_expect(parser, "case");
  GPtrArray *lets = arena_list(parser->scratch);
  const Expr *condition = parse_pattern(parser, match, lets);
  if (parser_at(parser, "|") || parser_at(parser, "as"))
    parser_unsupported(parser, parser->token->range, "a pattern with '|' or 'as'");
  parser_expect(parser, ":");
  const Expr *result = parse_enclosed(parser);
  unbind(parser, lets->len);
  FOR_EACH(Expr, let, lets) {
    let->operands[1] = result;
    let->type = result->type;
    result = let;
  }
  parser_accept(parser, ";");
  if (parser_at(parser, "}"))
    return result;
  const Expr *rest = parse_cases(parser, match);
  return condition ? make_conditional(parser, condition, result, rest) : result;
}

const Expr *parse_match(Parser *parser) {
  const Token *start = parser->token - 1;
  const Expr *subject = parse_enclosed(parser);
  const Datatype *datatype = g_hash_table_lookup(parser->acsl->datatypes, subject->type);
  if (!datatype)
    parser_unsupported(parser, start->range, "\\match on a value that is not of a sum type");
  GPtrArray *binders = one_variable(parser, subject->type, subject->range);
  Match match = {datatype, expr_variable(parser->arena, binders->pdata[0]),
                 ARENA_ARRAY(parser->scratch, bool, datatype->constructors->len)};
  parser_expect(parser, "{");
  const Expr *body = parse_cases(parser, &match);
  parser_expect(parser, "}");
  for (unsigned i = 0; i < datatype->constructors->len; i++)
    if (!match.is_covered[i])
      parser_fail(parser, "type", start->range, "this \\match has no case for '%s'",
                  ((const Constructor *)datatype->constructors->pdata[i])->function->name);
  Expr *let = make(parser, EXPR_LET, body->type, start->range, subject, body);
  let->binders = binders;
  return let;
}
