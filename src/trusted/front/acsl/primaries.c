// Names, applications and the terms that brackets enclose.
#include "front/acsl/parser.h"

static _Noreturn void fail_name(Parser *parser, const Token *token, bool is_call) {
  static const char *const builtins[] = {
      "result", "old",   "at",      "valid",     "valid_read",  "forall", "exists",
      "true",   "false", "nothing", "null",      "abs",         "min",    "max",
      "let",    "sum",   "numof",   "separated", "initialized", NULL};
  static const char *const of_frama_c[] = {"is_allocable",
                                           "memchr_off",
                                           "wmemchr_off",
                                           "wcslen",
                                           "wcscmp",
                                           "wcsncmp",
                                           "wcschr",
                                           "wmemchr",
                                           "valid_wstring",
                                           "valid_read_wstring",
                                           "valid_read_nwstring",
                                           "valid_wstring_or_null",
                                           "format_length",
                                           NULL};
  const AcslScope *scope = parser->scope;
  if (is_call && !g_strv_contains(of_frama_c, token->text) &&
      scope->find_name(scope->data, token->text).function)
    parser_fail(parser, "name", token->range,
                "'%s' is a C function, which an annotation cannot call; define a logic function",
                token->text);
  if (g_str_has_prefix(token->text, "__fc_") || g_strv_contains(of_frama_c, token->text))
    parser_unsupported(parser, token->range,
                       arena_printf(parser->scratch, "%s, from Frama-C's C library", token->text));
  if (parser->acsl->has_unread_names)
    parser_unsupported(parser, token->range,
                       "a name that an unsupported type or module may declare");
  GPtrArray *names = arena_list(parser->scratch);
  symbols_list(parser, SYMBOL_FUNCTION, names);
  if (!is_call) {
    scope->list_names(scope->data, names);
    FOR_EACH(const Variable, variable, parser->bound)
      list_add(names, variable->name);
  }
  const char *hint = parser_suggest(parser, token->text, names);
  if (token_is_one_of(token, builtins) || token_is(token, "NULL"))
    hint = arena_printf(parser->scratch, "; did you mean '\\%s'?",
                        token_is(token, "NULL") ? "null" : token->text);
  parser_fail(parser, "name", token->range, "unknown %s '%s'%s",
              is_call ? "logic function or predicate" : "name", token->text, hint);
}

static const Expr *use_variable(Parser *parser, const Variable *variable, Range range) {
  if (variable->type->kind == TYPE_OPAQUE)
    parser_unsupported(parser, range, variable->type->name);
  bool is_too_early = (variable->kind == VARIABLE_LOCAL && parser->state == label_pre()) ||
                      ((variable->kind == VARIABLE_LOCAL || variable->kind == VARIABLE_PARAMETER) &&
                       parser->state == label_init());
  if (is_too_early)
    parser_fail(parser, "name", range,
                "'%s' does not exist at %s; write \\at(%s, Here) for its value here",
                variable->name, parser->state->name, variable->name);
  parser->uses_static |= variable->is_static;
  Expr *expr = expr_variable(parser->arena, variable);
  expr->range = range;
  return expr;
}

// Whether the name that was just read is the whole operand of `sizeof` or `&`.
static bool is_taken_whole(const Parser *parser, const Token *name) {
  const Token *before = name - 1, *after = name + 1;
  for (; before > parser->first && token_is(before, "(") && token_is(after, ")"); before--)
    after++;
  return (token_is(before, "sizeof") || token_is(before, "&")) && !token_is(after, "[");
}

static bool is_cast_to_pointer(const Parser *parser, const Token *name) {
  return name - parser->first >= 2 && token_is(name - 1, ")") && token_is(name - 2, "*") &&
         !token_is(name + 1, "[");
}

const Expr *find_value(Parser *parser, const Token *token) {
  for (unsigned i = parser->bound->len; i-- > 0;) {
    const Variable *variable = parser->bound->pdata[i];
    if (token_is(token, variable->name))
      return use_variable(parser, variable, token->range);
  }
  CName name = parser->scope->find_name(parser->scope->data, token->text);
  if (!name.variable && token_is(token, "__fc_errno"))
    name = parser->scope->find_name(parser->scope->data, "errno");
  if (name.unmodelled.what)
    parser_unsupported(parser, name.unmodelled.range, name.unmodelled.what);
  if (name.has_variable_length && is_taken_whole(parser, token))
    parser_unsupported(parser, token->range, "the size or address of a variable-length array");
  if (name.has_variable_rows && !is_cast_to_pointer(parser, token))
    parser_unsupported(parser, token->range,
                       "an array with rows of variable length (cast it to a pointer to its cells)");
  if (name.variable)
    return use_variable(parser, name.variable, token->range);
  if (name.constant)
    return with_range(parser, name.constant, token->range);
  if (!name.function || !name.function->type)
    return NULL;
  parser->uses_static |= name.function->is_static;
  Expr *address = make(parser, EXPR_FUNCTION, pointer_to(parser, name.function->type), token->range,
                       NULL, NULL);
  address->function = name.function;
  return address;
}

static const Expr *parse_name(Parser *parser) {
  const Token *token = parser_next(parser);
  GPtrArray *labels = parse_labels(parser);
  bool is_call = parser_at(parser, "(");
  const Expr *value = labels || is_call ? NULL : find_value(parser, token);
  // A predicate hides a C function of its name, but for its address.
  bool is_hidden = value && value->kind == EXPR_FUNCTION && names_predicate(parser, token->text) &&
                   !parser->names_functions && !token_is(token - 1, "&");
  if (value && !is_hidden)
    return value;
  if (!symbols_find(parser, SYMBOL_FUNCTION, token->text))
    fail_name(parser, token, is_call);
  GPtrArray *arguments = is_call ? parse_arguments(parser) : NULL;
  return apply_named(parser, token->text, labels, arguments, parser_since(parser, token));
}

static const Expr *parse_update(Parser *parser, const Expr *whole);

static const Expr *parse_updates(Parser *parser, const Expr *whole) {
  do
    whole = parse_update(parser, whole);
  while (parser_accept(parser, ","));
  return whole;
}

// After a step of the path: more steps, a value, or `{ \with ... }` for updates of `part` itself.
static const Expr *parse_new_value(Parser *parser, const Expr *part) {
  if (!parser_accept(parser, "="))
    return parse_update(parser, parser_repeat(parser, part));
  if (!parser_at(parser, "{") || !token_is(parser_peek(parser, 1), "\\with"))
    return convert(parser, parse_enclosed(parser), part->type);
  parser->token += 2;
  const Expr *value = parse_updates(parser, parser_repeat(parser, part));
  parser_expect(parser, "}");
  return value;
}

static const Expr *with_element(Parser *parser, const Expr *whole, const Expr *element,
                                const Expr *value) {
  return expr_new(parser->arena, EXPR_WITH_INDEX, whole->type, element->range, 3,
                  (const Expr *[]){whole, element->operands[1], value});
}

// The rest of the update is read once for each of the `elements`.
static const Expr *update_range(Parser *parser, const Expr *whole, const Expr *elements) {
  enum { LONGEST_RANGE = 256 };
  const Expr *range = elements->operands[1];
  mpz_ptr low = arena_integer(parser->scratch), high = arena_integer(parser->scratch);
  if (is_set(whole) || range->kind != EXPR_RANGE || !range->operands[0] || !range->operands[1] ||
      !constant_integer(range->operands[0], low) || !constant_integer(range->operands[1], high) ||
      !mpz_fits_sint_p(low) || !mpz_fits_sint_p(high) || mpz_cmp(low, high) > 0 ||
      mpz_get_si(high) - mpz_get_si(low) >= LONGEST_RANGE)
    parser_unsupported(parser, elements->range,
                       "an update of a range that is long or not constant");
  Token *rest = parser->token;
  unsigned depth = parser->depth;
  const Expr *updated = whole;
  for (long i = mpz_get_si(low); i <= mpz_get_si(high); i++) {
    const Expr *element =
        make_index(parser, whole, make_integer(parser, i, range->range), elements->range);
    parser->token = rest;
    updated = with_element(parser, updated, element,
                           parser_repeat(parser, parse_new_value(parser, element)));
    parser->depth = ++depth;
  }
  return updated;
}

// The path of an update after `\with`, and its value: { s \with .t[i] = v } updates s.t first.
static const Expr *parse_update(Parser *parser, const Expr *whole) {
  const Token *start = parser->token;
  const Expr *part = NULL;
  parser_descend(parser);
  if (parser_accept(parser, ".")) {
    const char *name = parser_name(parser, "a member's name");
    part = make_member(parser, whole, name, parser_since(parser, start));
  } else {
    parser_expect(parser, "[");
    const Expr *index = parse_enclosed(parser);
    parser_expect(parser, "]");
    if (whole->type->kind != TYPE_ARRAY && whole->type->kind != TYPE_MAP)
      parser_fail(parser, "type", whole->range, "only an array can be updated at an index");
    part = make_index(parser, whole, index, parser_since(parser, start));
  }
  if (is_set(part))
    return update_range(parser, whole, part);
  if (whole->type->is_union)
    parser_unsupported(parser, part->range, "an update of a union");
  if (is_model_field(parser, part))
    parser_unsupported(parser, part->range, "an update of a model field");
  const Expr *value = parse_new_value(parser, part);
  if (part->kind == EXPR_APPLY)
    return record_with(parser, part, value);
  if (part->kind == EXPR_INDEX)
    return with_element(parser, whole, part, value);
  // An anonymous member adds steps that the path does not show.
  for (; part != whole; part = part->operands[0]) {
    const Expr *holder = part->operands[0];
    Expr *update = make(parser, EXPR_WITH_FIELD, holder->type, part->range,
                        holder == whole ? holder : parser_repeat(parser, holder), value);
    update->field = part->field;
    value = update;
  }
  return value;
}

// The binders of { t | binders; p } follow the term that uses them. NULL if this is another form.
static Token *find_comprehension_bar(Parser *parser) {
  int depth = 0;
  for (Token *token = parser->token; token->kind != TOKEN_END && depth >= 0; token++) {
    if (depth == 0 && token_is(token, "|") && starts_type(parser, token + 1))
      return token;
    depth += token_nesting(token);
  }
  return NULL;
}

static const Expr *parse_comprehension(Parser *parser, Token *bar) {
  Token *start = parser->token;
  parser->token = bar + 1;
  GPtrArray *binders = parse_binders(parser);
  const Expr *condition = parser_accept(parser, ";")
                              ? convert(parser, parse_enclosed(parser), type_boolean())
                              : expr_boolean(parser->arena, true);
  condition = conjoin(parser, finite_binders(parser, binders), condition);
  Token *end = parser->token;
  parser->token = start;
  const Expr *element = parse_enclosed(parser);
  if (parser->token != bar)
    parser_expected(parser, "'|'");
  parser->token = end;
  unbind(parser, binders->len);
  Expr *set = make(parser, EXPR_COMPREHENSION,
                   type_container(parser->arena, TYPE_SET, expr_member_type(element)), bar->range,
                   element, condition);
  set->binders = binders;
  return set;
}

static GPtrArray *parse_members(Parser *parser, const Expr *first) {
  GPtrArray *members = arena_list(parser->scratch);
  if (first)
    list_add(members, first);
  while (first && parser_accept(parser, ","))
    list_add(members, parse_enclosed(parser));
  return members;
}

static const Expr *parse_braced(Parser *parser) {
  const Token *start = parser->token - 1;
  if (parser_at(parser, "."))
    return parse_record_value(parser);
  if (parser_at(parser, "["))
    parser_unsupported(parser, start->range, "an array literal");
  Token *bar = find_comprehension_bar(parser);
  if (bar)
    return parse_comprehension(parser, bar);
  const Expr *first = parser_at(parser, "}") ? NULL : parse_enclosed(parser);
  if (!first || !parser_accept(parser, "\\with")) {
    GPtrArray *members = parse_members(parser, first);
    return make_collection(parser, EXPR_UNION, members, parser_since(parser, start));
  }
  return parse_updates(parser, first);
}

const Expr *parse_primary(Parser *parser) {
  const Token *start = parser->token;
  if (at_qualified_name(parser))
    parser_unsupported(parser, start->range, "a name from a module or a plug-in");
  switch (start->kind) {
  case TOKEN_NAME:
    return g_str_has_prefix(start->text, "__builtin_") ? parse_compiler_builtin(parser)
                                                       : parse_name(parser);
  case TOKEN_BUILTIN:
    return is_name(start) && (is_bound(parser, start->text) ||
                              symbols_find(parser, SYMBOL_FUNCTION, start->text))
               ? parse_name(parser)
               : parse_builtin(parser);
  case TOKEN_NUMBER:
  case TOKEN_CHARACTER:
  case TOKEN_STRING: return parse_literal(parser);
  default: break;
  }
  const Expr *expr = NULL;
  if (parser_accept(parser, "(")) {
    expr = parse_enclosed(parser);
    if (parser_at(parser, ","))
      expr = make_tuple(parser, parse_members(parser, expr), start->range);
    parser_expect(parser, ")");
  } else if (parser_accept(parser, "{")) {
    expr = parse_braced(parser);
    parser_expect(parser, "}");
  } else if (parser_accept(parser, "[|")) {
    GPtrArray *members =
        parse_members(parser, parser_at(parser, "|]") ? NULL : parse_enclosed(parser));
    parser_expect(parser, "|]");
    expr = make_collection(parser, EXPR_LIST, members, parser_since(parser, start));
  } else {
    parser_expected(parser, "a term");
  }
  return with_range(parser, expr, parser_since(parser, start));
}
