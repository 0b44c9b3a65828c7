// The locations of `assigns` and `reads`. Those that are computed become plain sets of lvalues.
#include "front/acsl/parser.h"

static bool is_location(const Expr *expr) {
  if (expr->kind == EXPR_AT || expr->kind == EXPR_COMPREHENSION)
    return is_location(expr->operands[0]);
  return is_lvalue(expr);
}

static bool is_part_of_result(const Expr *expr) {
  if (expr->kind == EXPR_FIELD ||
      (expr->kind == EXPR_INDEX && expr_member_type(expr->operands[0])->kind == TYPE_ARRAY))
    return is_part_of_result(expr->operands[0]);
  return expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_RESULT;
}

static const Expr *pointers_to(Parser *parser, const Expr *location) {
  if (!is_lvalue(location) || (location->kind == EXPR_FIELD && location->field->is_bit_field))
    parser_unsupported(parser, location->range, "a choice among locations of this form");
  return make_unary(parser, "&", location, location->range);
}

// `location` if `condition` holds, and else nothing. A variable gets an address for it, since a
// frame either lists one that has none or does not.
static const Expr *only_if(Parser *parser, const Expr *condition, const Expr *location) {
  if (location->kind == EXPR_VARIABLE)
    pointers_to(parser, location);
  Arena *arena = parser->arena;
  GPtrArray *binders = arena_list(arena);
  list_add(binders, variable_new(arena, "once", type_integer(), VARIABLE_BOUND, location->range));
  const Expr *once = expr_variable(arena, binders->pdata[0]), *zero = expr_small(arena, 0);
  const Expr *is_once = conjoin(parser, expr_test(arena, EXPR_LESS_EQUAL, zero, once),
                                expr_test(arena, EXPR_LESS_EQUAL, once, zero));
  Expr *set =
      make(parser, EXPR_COMPREHENSION, type_container(arena, TYPE_SET, expr_member_type(location)),
           location->range, location, conjoin(parser, is_once, parser_repeat(parser, condition)));
  set->binders = binders;
  return set;
}

static bool find_other_state(const Expr *expr, void *found) {
  *(bool *)found |=
      expr->kind == EXPR_AT || (expr->kind == EXPR_APPLY && expr->logic_function->labels->len > 0);
  return true;
}

// `body` with the first operands of `whole` for the `variables`.
static const Expr *unfolded(Parser *parser, const Expr *whole, const GPtrArray *variables,
                            const Expr *body) {
  bool has_other_state = false;
  expr_walk(body, find_other_state, &has_other_state);
  if (has_other_state)
    parser_unsupported(parser, whole->range, "a computed location that names a state");
  GHashTable *values = arena_pointer_map(parser->scratch);
  for (unsigned i = 0; i < variables->len; i++)
    g_hash_table_insert(values, variables->pdata[i], (void *)whole->operands[i]);
  return parser_repeat(parser, expr_substitute(parser->arena, body, values));
}

static bool add_locations(Parser *parser, const Expr *expr, GPtrArray *locations);

static bool add_choice(Parser *parser, const Expr *choice, GPtrArray *locations) {
  for (unsigned i = 1; i < 3; i++) {
    GPtrArray *branch = arena_list(parser->scratch);
    const Expr *arm = choice->operands[i];
    while (arm->kind == EXPR_CAST && arm->is_implicit)
      arm = arm->operands[0];
    if (!add_locations(parser, arm, branch))
      return false;
    const Expr *condition =
        i == 1 ? choice->operands[0] : expr_not(parser->arena, choice->operands[0]);
    FOR_EACH(const Expr, location, branch)
      list_add(locations, only_if(parser, condition, location));
  }
  return true;
}

// The places that all the operands name.
static const Expr *common_places(Parser *parser, const Expr *intersection) {
  GPtrArray *addresses = arena_list(parser->scratch);
  for (unsigned i = 0; i < intersection->count; i++) {
    GPtrArray *parts = arena_list(parser->scratch);
    flatten_union(intersection->operands[i], parts);
    for (unsigned k = 0; k < parts->len; k++)
      parts->pdata[k] = (void *)pointers_to(parser, parts->pdata[k]);
    list_add(addresses, make_collection(parser, EXPR_UNION, parts, intersection->range));
  }
  return make_unary(parser, "*",
                    make_collection(parser, EXPR_INTERSECTION, addresses, intersection->range),
                    intersection->range);
}

static bool add_applied(Parser *parser, const Expr *call, GPtrArray *locations) {
  const LogicFunction *function = call->logic_function;
  if (is_model_field(parser, call))
    return add_locations(parser, call->operands[0], locations);
  if (!function->body || (function->labels->len && call->labels[0] != parser->here)) {
    if (is_set(call))
      parser_unsupported(parser, call->range, "a set of locations that has no plain definition");
    return false;
  }
  if (parser->depth > 100)
    parser_unsupported(parser, call->range, "a set of locations that is defined by recursion");
  return add_locations(parser, unfolded(parser, call, function->parameters, function->body),
                       locations);
}

static bool add_part(Parser *parser, const Expr *part, GPtrArray *locations) {
  if (is_location(part)) {
    list_add(locations, part);
    return true;
  }
  switch (part->kind) {
  case EXPR_CONDITIONAL: return add_choice(parser, part, locations);
  case EXPR_LET:
    return add_locations(parser, unfolded(parser, part, part->binders, part->operands[1]),
                         locations);
  case EXPR_APPLY: return add_applied(parser, part, locations);
  case EXPR_INTERSECTION: return add_part(parser, common_places(parser, part), locations);
  case EXPR_AT:
  case EXPR_COMPREHENSION:
    if (is_set(part->operands[0]))
      parser_unsupported(parser, part->range, "a computed set of locations of this form");
    return false;
  default: return is_part_of_result(part);
  }
}

// False if some part of it is a mere value.
static bool add_locations(Parser *parser, const Expr *expr, GPtrArray *locations) {
  GPtrArray *parts = arena_list(parser->scratch);
  flatten_union(expr, parts);
  unsigned depth = parser->depth;
  parser_descend(parser);
  bool are_locations = true;
  FOR_EACH(const Expr, part, parts)
    are_locations = are_locations && add_part(parser, part, locations);
  parser->depth = depth;
  return are_locations;
}

// The state that Frama-C's library keeps of the heap, the streams and the like has no twin here.
static bool skip_library_state(Parser *parser) {
  const Token *token = parser->token;
  if (!g_str_has_prefix(token->text, "__fc_") ||
      parser->scope->find_name(parser->scope->data, token->text).variable ||
      !token_is_one_of(token + 1, (const char *[]){",", ";", "\\from", NULL}) ||
      token_is(token, "__fc_errno"))
    return false;
  return parser_next(parser);
}

static GPtrArray *parse_parts(Parser *parser) {
  GPtrArray *parts = arena_list(parser->scratch);
  do
    if (!skip_library_state(parser))
      flatten_union(parse_term(parser), parts);
  while (parser_accept(parser, ","));
  return parts;
}

GPtrArray *parse_locations(Parser *parser) {
  GPtrArray *locations = arena_list(parser->arena);
  const GPtrArray *parts = parse_parts(parser);
  FOR_EACH(const Expr, part, parts)
    if (!add_locations(parser, part, locations))
      parser_fail(parser, "type", part->range, "this is a value, not a location in memory%s",
                  expr_member_type(part)->kind == TYPE_POINTER ? "; is a '*' missing?" : "");
  return locations;
}

GPtrArray *parse_reads(Parser *parser) {
  GPtrArray *locations = arena_list(parser->arena);
  const GPtrArray *parts = parse_parts(parser);
  FOR_EACH(const Expr, part, parts) {
    const Type *type = expr_member_type(part);
    if (add_locations(parser, part, locations))
      continue;
    // Whoever lists pointers means the cells that they point to.
    if (type->kind == TYPE_POINTER && type->element->kind != TYPE_VOID &&
        type->element->kind != TYPE_FUNCTION)
      list_add(locations, make_unary(parser, "*", part, part->range));
    else if (find_state_read(part, true) || type->kind == TYPE_POINTER)
      parser_unsupported(parser, part->range, "a value in a reads clause");
  }
  return locations;
}
