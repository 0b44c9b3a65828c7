// Type names, declarators and binders.
#include "front/acsl/parser.h"

#include <string.h>

static const char *const qualifiers[] = {"const",      "volatile", "restrict",
                                         "__restrict", "\\ghost",  NULL};
static const char *const tags[] = {"struct", "union", "enum", NULL};
static const char *const logic_words[] = {"integer", "real", "boolean", NULL};

typedef enum {
  WORD_VOID,
  WORD_BOOL,
  WORD_CHAR,
  WORD_SHORT,
  WORD_INT,
  WORD_LONG,
  WORD_SIGNED,
  WORD_UNSIGNED,
  WORD_FLOAT,
  WORD_DOUBLE,
  WORD_INT128,
  WORD_COUNT
} Word;

static const char *const c_words[] = {"void",   "_Bool",    "char",  "short",  "int",      "long",
                                      "signed", "unsigned", "float", "double", "__int128", NULL};

const Type *basic_type(Parser *parser, const char *spelling) {
  return parser->scope->find_basic_type(parser->scope->data, spelling);
}

const Type *pointer_to(Parser *parser, const Type *pointee) {
  return type_pointer(parser->arena, &parser->acsl->program->target, pointee);
}

bool is_bound(const Parser *parser, const char *name) {
  FOR_EACH(const Variable, variable, parser->bound)
    if (strcmp(variable->name, name) == 0)
      return true;
  return false;
}

static const Type *find_type_variable(Parser *parser, const char *name) {
  unsigned place = 0;
  return parser->type_variables &&
                 g_ptr_array_find_with_equal_func(parser->type_variables, name, g_str_equal, &place)
             ? type_variables(parser->acsl, place + 1)->pdata[place]
             : NULL;
}

bool starts_type(Parser *parser, const Token *token) {
  if (token_is(token, "\\list") || token_is(token, "\\set") || token_is_one_of(token, qualifiers))
    return true;
  if (token->kind != TOKEN_NAME || is_bound(parser, token->text))
    return false;
  if (find_type_variable(parser, token->text))
    return true;
  if (token_is_one_of(token, c_words) || token_is_one_of(token, tags))
    return true;
  CName name = parser->scope->find_name(parser->scope->data, token->text);
  if (name.type || name.variable || name.constant)
    return name.type != NULL;
  return token_is_one_of(token, logic_words) || symbols_find(parser, SYMBOL_TYPE, token->text) ||
         (token_is(token, "set") && token_is(token + 1, "<"));
}

static void skip_qualifiers(Parser *parser) {
  while (token_is_one_of(parser->token, qualifiers))
    parser_next(parser);
}

static const char *integer_spelling(const unsigned *count) {
  if (count[WORD_CHAR])
    return count[WORD_SIGNED] ? "signed char" : "char";
  if (count[WORD_SHORT])
    return "short";
  return count[WORD_LONG] == 2 ? "long long" : count[WORD_LONG] ? "long" : "int";
}

static const Type *parse_c_words(Parser *parser) {
  const Token *start = parser->token;
  unsigned count[WORD_COUNT] = {0}, total = 0;
  for (; token_is_one_of(parser->token, c_words); parser_next(parser), skip_qualifiers(parser))
    for (unsigned word = 0; word < WORD_COUNT; word++)
      if (parser_at(parser, c_words[word])) {
        count[word]++;
        total++;
      }
  Range range = parser_since(parser, start);
  if (total == 2 && count[WORD_DOUBLE] && count[WORD_LONG])
    return basic_type(parser, "long double");
  if (total == 1 && count[WORD_VOID])
    return type_void();
  if (total == 1 && (count[WORD_BOOL] || count[WORD_FLOAT] || count[WORD_DOUBLE]))
    return basic_type(parser, start->text);
  unsigned signs = count[WORD_SIGNED] + count[WORD_UNSIGNED];
  unsigned sizes = count[WORD_CHAR] + count[WORD_SHORT] + count[WORD_INT128];
  if (signs > 1 || sizes + (count[WORD_LONG] > 0) > 1 || count[WORD_LONG] > 2 ||
      count[WORD_INT] + count[WORD_CHAR] > 1 ||
      signs + sizes + count[WORD_LONG] + count[WORD_INT] != total)
    parser_fail(parser, "type", range, "these words do not make a type");
  const char *sign = count[WORD_UNSIGNED] ? "unsigned " : "";
  if (count[WORD_INT128])
    return type_int(parser->arena, arena_printf(parser->scratch, "%s__int128", sign), 128, !*sign);
  return basic_type(parser, arena_printf(parser->scratch, "%s%s", sign, integer_spelling(count)));
}

static void close_arguments(Parser *parser) {
  if (parser_at(parser, ">>"))
    parser->token->text = ">";
  else
    parser_expect(parser, ">");
}

static GPtrArray *parse_types(Parser *parser) {
  GPtrArray *types = arena_list(parser->arena);
  do {
    const Token *start = parser->token;
    const Type *type = parse_result_type(parser);
    if (!type_has_identity(type))
      parser_unsupported(parser, parser_since(parser, start),
                         "a float or a set in a tuple or a polymorphic type");
    list_add(types, type);
  } while (parser_accept(parser, ","));
  return types;
}

static const Type *parse_type_arguments(Parser *parser, const Symbol *symbol) {
  const Token *start = parser->token - 1;
  parser_expect(parser, "<");
  const GPtrArray *arguments = parse_types(parser);
  close_arguments(parser);
  if (arguments->len != symbol->type_variables)
    parser_fail(parser, "type", parser_since(parser, start), "'%s' takes %u type%s, not %u",
                symbol->name, symbol->type_variables, symbol->type_variables == 1 ? "" : "s",
                arguments->len);
  return type_at(parser->acsl, symbol->type, arguments);
}

static const Type *parse_tuple_type(Parser *parser) {
  const Token *start = parser->token - 1;
  GPtrArray *parts = parse_types(parser);
  parser_expect(parser, ")");
  if (parser_at(parser, "->"))
    parser_unsupported(parser, parser->token->range, "a function type");
  return parts->len == 1 ? parts->pdata[0] : tuple_type(parser, parts, parser_since(parser, start));
}

static const Type *parse_container(Parser *parser, TypeKind kind) {
  parser_expect(parser, "<");
  const Type *element = parse_type(parser);
  close_arguments(parser);
  if (element->kind == TYPE_SET || element->kind == TYPE_VOID)
    parser_unsupported(parser, parser->token[-1].range, "a collection of sets or of void");
  return type_container(parser->arena, kind, element);
}

static const Type *parse_named_type(Parser *parser) {
  const AcslScope *scope = parser->scope;
  const Token *token = parser->token;
  if (at_qualified_name(parser))
    parser_unsupported(parser, token->range, "a type from a module");
  const char *name = parser_name(parser, "a type");
  if (find_type_variable(parser, name))
    return find_type_variable(parser, name);
  if (token_is_one_of(token, tags)) {
    const char *tag = parser_name(parser, "a tag");
    const Type *type = scope->find_tag(scope->data, tag);
    if (!type)
      parser_fail(parser, "name", parser_since(parser, token), "unknown type '%s %s'", name, tag);
    return type;
  }
  if (token_is(token, "set") && parser_at(parser, "<"))
    return parse_container(parser, TYPE_SET);
  const GPtrArray *symbols = symbols_find(parser, SYMBOL_TYPE, name);
  if (symbols) {
    const Symbol *symbol = symbols->pdata[0];
    symbols_use(parser, symbol, token->range);
    return symbol->type_variables ? parse_type_arguments(parser, symbol) : symbol->type;
  }
  CName defined = scope->find_name(scope->data, name);
  if (defined.type) {
    skip_qualifiers(parser);
    return defined.pointee && parser_at(parser, "*") ? defined.pointee : defined.type;
  }
  if (token_is_one_of(token, logic_words))
    return *name == 'i' ? type_integer() : *name == 'r' ? type_real() : type_boolean();
  GPtrArray *names = arena_list(parser->scratch);
  scope->list_names(scope->data, names);
  symbols_list(parser, SYMBOL_TYPE, names);
  for (const char *const *word = logic_words; *word; word++)
    list_add(names, *word);
  for (const char *const *word = c_words; *word; word++)
    list_add(names, *word);
  bool lacks_type = parser_at(parser, ";") || parser_at(parser, ",");
  parser_fail(parser, "name", token->range, "unknown type '%s'%s", name,
              lacks_type ? arena_printf(parser->scratch, "; did you mean 'integer %s'?", name)
                         : parser_suggest(parser, name, names));
}

static const Type *parse_specifiers(Parser *parser) {
  unsigned depth = parser->depth;
  parser_descend(parser);
  skip_qualifiers(parser);
  const Type *type = token_is_one_of(parser->token, c_words) ? parse_c_words(parser)
                     : parser_accept(parser, "(")            ? parse_tuple_type(parser)
                     : parser_accept(parser, "\\list")       ? parse_container(parser, TYPE_LIST)
                     : parser_accept(parser, "\\set")        ? parse_container(parser, TYPE_SET)
                                                             : parse_named_type(parser);
  skip_qualifiers(parser);
  parser->depth = depth;
  return type;
}

static bool has_layout(const Type *type) {
  switch (type->kind) {
  case TYPE_ARRAY: return has_layout(type->element);
  case TYPE_BOOLEAN:
  case TYPE_INTEGER:
  case TYPE_REAL:
  case TYPE_MAP:
  case TYPE_ABSTRACT:
  case TYPE_LIST:
  case TYPE_SET: return false;
  default: return true;
  }
}

static const Type *parse_stars(Parser *parser, const Type *type) {
  while (parser_at(parser, "*")) {
    if (!has_layout(type))
      parser_fail(parser, "type", parser->token->range,
                  "nothing can point to '%s', which is not a C type",
                  parser_type_text(parser, type));
    parser_next(parser);
    parser_descend(parser);
    skip_qualifiers(parser);
    type = pointer_to(parser, type);
  }
  return type;
}

static const Type *parse_declarator(Parser *parser, const Type *type, const Token **name);

static const Type *parse_function_suffix(Parser *parser, const Type *result) {
  Type *function = type_container(parser->arena, TYPE_FUNCTION, result);
  function->parameters = arena_list(parser->arena);
  while (!parser_at(parser, ")") && !parser_accept(parser, "...")) {
    const Token *ignored = NULL;
    const Type *type = parse_declarator(parser, parse_specifiers(parser), &ignored);
    if (type->kind != TYPE_VOID)
      list_add(function->parameters,
               type->kind == TYPE_ARRAY ? pointer_to(parser, type->element) : type);
    if (!parser_accept(parser, ","))
      break;
  }
  parser_expect(parser, ")");
  return function;
}

static const Type *parse_suffixes(Parser *parser, const Type *type, bool may_be_function) {
  if (may_be_function && parser_accept(parser, "("))
    return parse_function_suffix(parser, type);
  if (!parser_accept(parser, "["))
    return type;
  parser_descend(parser);
  int64_t length = -1;
  if (!parser_at(parser, "]")) {
    const Expr *size = (parser->read_length ? parser->read_length : parse_enclosed)(parser);
    mpz_ptr value = arena_integer(parser->scratch);
    if (size->kind == EXPR_APPLY && !constant_integer(size, value))
      parser_unsupported(parser, size->range, "an array whose length is a logic constant");
    if (!constant_integer(size, value) || mpz_sgn(value) < 0 || !mpz_fits_sint_p(value))
      parser_fail(parser, "type", size->range, "an array's length must be a constant, 0 to %d",
                  INT_MAX);
    length = mpz_get_si(value);
  }
  parser_expect(parser, "]");
  const Type *element = parse_suffixes(parser, type, false);
  return has_layout(element) ? type_array(parser->arena, element, length)
                             : type_container(parser->arena, TYPE_MAP, element);
}

// `name` is NULL where none may be declared.
static const Type *parse_declarator(Parser *parser, const Type *type, const Token **name) {
  unsigned depth = parser->depth;
  parser_descend(parser);
  type = parse_stars(parser, type);
  if (parser_at(parser, "(") && token_is(parser_peek(parser, 1), "*")) {
    // What follows the parentheses applies first.
    Token *inner = parser->token + 1;
    int open = 0;
    do
      open += token_nesting(parser_next(parser));
    while (open > 0 && parser->token->kind != TOKEN_END);
    type = parse_suffixes(parser, type, true);
    Token *end = parser->token;
    parser->token = inner;
    type = parse_declarator(parser, type, name);
    parser_expect(parser, ")");
    parser->token = end;
  } else {
    type = parse_suffixes(parser, type, false);
    if (name && is_name(parser->token)) {
      *name = parser_next(parser);
      type = parse_suffixes(parser, type, false);
    }
  }
  parser->depth = depth;
  return type;
}

const Type *parse_type(Parser *parser) {
  return parse_declarator(parser, parse_specifiers(parser), NULL);
}

static void require_values(Parser *parser, const Type *type, Range range) {
  if (type->kind == TYPE_OPAQUE)
    parser_unsupported(parser, range, type->name);
  if (type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION ||
      (type->kind == TYPE_STRUCT && !type->fields))
    parser_fail(parser, "type", range, "the type '%s' has no values to name",
                parser_type_text(parser, type));
}

const Type *parse_result_type(Parser *parser) {
  const Token *start = parser->token;
  const Type *type = parse_type(parser);
  require_values(parser, type, parser_since(parser, start));
  return type;
}

Variable *bind_variable(Parser *parser, const char *name, const Type *type, Range range) {
  Variable *variable = variable_new(parser->arena, name, type, VARIABLE_BOUND, range);
  list_add(parser->bound, variable);
  return variable;
}

void unbind(Parser *parser, unsigned count) {
  g_ptr_array_set_size(parser->bound, (int)(parser->bound->len - count));
}

static void parse_binder(Parser *parser, const Type *base, GPtrArray *variables) {
  const Token *name = NULL;
  const Type *type = parse_declarator(parser, base, &name);
  if (!name)
    parser_expected(parser, "a variable's name");
  require_values(parser, type, name->range);
  FOR_EACH(const Variable, earlier, variables)
    if (token_is(name, earlier->name))
      parser_fail(parser, "name", name->range, "'%s' is declared twice", name->text);
  parser_descend(parser);
  list_add(variables, bind_variable(parser, name->text, type, name->range));
}

// After a comma: is this `integer n`, or only another name?
static bool at_new_binder_type(Parser *parser) {
  const Token *after = parser_peek(parser, 1);
  if (parser->token->kind == TOKEN_NAME && (after->kind == TOKEN_NAME || token_is(after, "*")))
    return true;
  if (parser_at(parser, "(") && !token_is(after, "*"))
    return true;
  return starts_type(parser, parser->token) && !token_is(after, ",") && !token_is(after, ";");
}

GPtrArray *parse_binders(Parser *parser) {
  GPtrArray *variables = arena_list(parser->arena);
  unsigned depth = parser->depth;
  const Type *base = NULL;
  do {
    if (!base || at_new_binder_type(parser))
      base = parse_specifiers(parser);
    parse_binder(parser, base, variables);
  } while (parser_accept(parser, ","));
  parser->depth = depth;
  return variables;
}

GPtrArray *parse_parameters(Parser *parser) {
  GPtrArray *variables = arena_list(parser->arena);
  unsigned depth = parser->depth;
  if (!parser_accept(parser, "("))
    return variables;
  if (parser_at(parser, "void") && token_is(parser_peek(parser, 1), ")"))
    parser_next(parser);
  if (!parser_at(parser, ")"))
    do
      parse_binder(parser, parse_specifiers(parser), variables);
    while (parser_accept(parser, ","));
  parser_expect(parser, ")");
  parser->depth = depth;
  return variables;
}
