// Model fields and `volatile` clauses. A model field is a function of the value that has it, so a
// frame that lists it lets that whole value change. One that no invariant defines would need state
// of its own, and is not modelled.
#include "front/acsl/parser.h"

static void add_model_field(Parser *parser, const Type *owner, const Variable *field) {
  FOR_EACH(const Field, real, owner->fields)
    if (g_strcmp0(real->name, field->name) == 0)
      parser_fail(parser, "name", field->range, "'%s' already has a member '%s'", owner->name,
                  field->name);
  LogicFunction *function = ARENA_NEW(parser->arena, LogicFunction);
  *function = (LogicFunction){.name = field->name,
                              .range = field->range,
                              .labels = arena_list(parser->arena),
                              .parameters = arena_list(parser->arena),
                              .type = field->type};
  list_add(function->parameters,
           variable_new(parser->arena, "value", owner, VARIABLE_BOUND, field->range));
  list_add(parser->acsl->model_fields, function);
  list_add(parser->acsl->program->logic_functions, function);
}

const Token *parse_model(Parser *parser) {
  const Type *owner = parse_result_type(parser);
  if (!parser_accept(parser, "{")) {
    parser_name(parser, "'{' or a variable's name");
    return parser->token - 1;
  }
  do {
    const GPtrArray *fields = parse_binders(parser);
    unbind(parser, fields->len);
    FOR_EACH(const Variable, field, fields)
      add_model_field(parser, owner, field);
  } while (parser_accept(parser, ";") && !parser_at(parser, "}"));
  parser_expect(parser, "}");
  parser_accept(parser, ";");
  return NULL;
}

static bool is_in_type_invariant(const Parser *parser) {
  static const char *const starts[] = {"invariant", "predicate", "logic", "lemma",
                                       "axiom",     "inductive", NULL};
  const Token *token = parser->token - 1;
  while (token > parser->first && !token_is_one_of(token, starts))
    token--;
  return token > parser->first && token_is(token, "invariant") && token_is(token - 1, "type");
}

const Expr *model_field(Parser *parser, const Expr *base, const char *name, Range range) {
  FOR_EACH(const LogicFunction, field, parser->acsl->model_fields) {
    const Variable *owner = field->parameters->pdata[0];
    if (!g_str_equal(field->name, name) || !type_equal(owner->type, expr_member_type(base)))
      continue;
    if (is_set(base))
      parser_unsupported(parser, range, "a model field of a set");
    if (!field->body && !is_in_type_invariant(parser))
      parser_unsupported(parser, range, "a model field that no earlier type invariant defines");
    Expr *call = make(parser, EXPR_APPLY, field->type, range, base, NULL);
    call->logic_function = field;
    return call;
  }
  return NULL;
}

bool is_model_field(const Parser *parser, const Expr *expr) {
  return expr->kind == EXPR_APPLY &&
         g_ptr_array_find(parser->acsl->model_fields, expr->logic_function, NULL);
}

static bool find_open_function(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_APPLY && !expr->logic_function->body;
  if (expr->kind == EXPR_APPLY && !*(bool *)found)
    *(bool *)found = expr_contains(expr->logic_function->body, EXPR_APPLY);
  return true;
}

// Only by a term that cannot lead back to the field, and that depends on the value alone.
static void define_by(Parser *parser, const Variable *subject, const Expr *field,
                      const Expr *value) {
  if (!is_model_field(parser, field) || field->logic_function->body ||
      field->operands[0]->kind != EXPR_VARIABLE || field->operands[0]->variable != subject ||
      find_state_read(value, true) || conversion_cost(value, field->type) < 0)
    return;
  bool is_open = false;
  expr_walk(value, find_open_function, &is_open);
  if (is_open)
    return;
  LogicFunction *function = (LogicFunction *)field->logic_function;
  function->parameters->pdata[0] = (void *)subject;
  function->body = convert(parser, value, field->type);
}

void define_model_fields(Parser *parser, const LogicFunction *invariant) {
  GPtrArray *conjuncts = arena_list(parser->scratch);
  expr_split(parser->arena, invariant->body, conjuncts);
  FOR_EACH(const Expr, conjunct, conjuncts)
    for (unsigned i = 0; i < 2 && (conjunct->kind == EXPR_EQUAL || conjunct->kind == EXPR_IFF); i++)
      define_by(parser, invariant->parameters->pdata[0], conjunct->operands[i],
                conjunct->operands[1 - i]);
}

static const Function *parse_accessor(Parser *parser, const GPtrArray *locations, unsigned count) {
  Range range = parser->token->range;
  const char *name = parser_name(parser, "a function's name");
  const Function *function = parser->scope->find_name(parser->scope->data, name).function;
  if (!function || !function->type)
    parser_fail(parser, "name", range, "unknown function '%s'", name);
  parser->uses_static |= function->is_static;
  const GPtrArray *parameters = function->type->parameters;
  FOR_EACH(const Expr, location, locations) {
    const Type *type = expr_member_type(location);
    if (list_length(parameters) != count || !type_equal(function->type->element, type) ||
        !type_equal(parameters->pdata[0], pointer_to(parser, type)) ||
        (count > 1 && !type_equal(parameters->pdata[1], type)))
      parser_fail(parser, "type", range, "'%s' must take a pointer to '%s'%s, and return one", name,
                  parser_type_text(parser, type), count > 1 ? " and such a value" : "");
  }
  return function;
}

// The address of its first cell or, with `end` 1, of its last. NULL if they lie in no row.
static const Expr *end_of(Parser *parser, const Expr *location, unsigned end) {
  if (is_set(location)) {
    const Expr *range = location->kind == EXPR_INDEX ? location->operands[1] : NULL;
    if (!range || range->kind != EXPR_RANGE || is_set(location->operands[0]) ||
        !range->operands[end])
      return NULL;
    location = make_index(parser, location->operands[0], range->operands[end], location->range);
  }
  return is_lvalue(location) ? make_unary(parser, "&", location, location->range) : NULL;
}

GPtrArray *parse_volatile(Parser *parser) {
  GPtrArray *locations = parse_locations(parser);
  Volatile model = {0};
  for (unsigned i = 0; i < 2; i++)
    if (!model.reads && parser_accept(parser, "reads"))
      model.reads = parse_accessor(parser, locations, 1);
    else if (!model.writes && parser_accept(parser, "writes"))
      model.writes = parse_accessor(parser, locations, 2);
  parser_expect(parser, ";");
  FOR_EACH(const Expr, location, locations) {
    model.location = location;
    model.first = end_of(parser, location, 0);
    model.last = is_set(location) ? end_of(parser, location, 1) : model.first;
    list_add(parser->acsl->volatiles, arena_copy(parser->arena, &model, sizeof model));
  }
  return locations;
}

const GPtrArray *acsl_volatiles(const Acsl *acsl) {
  return acsl->volatiles;
}
