// \match, and \let of a tuple. Both become tests of tags, and a \let for each name.
#include "front/acsl/datatypes.h"

enum { MOST_COVERAGE_STEPS = 100000 };

// Which values a pattern matches.
typedef struct Shape Shape;
struct Shape {
  enum { SHAPE_ANY, SHAPE_LITERAL, SHAPE_BUILT, SHAPE_EITHER } kind;
  const Datatype *datatype;
  unsigned constructor;
  GPtrArray *parts; // Shape: its arguments, or the alternatives
};

typedef struct {
  const Expr *condition; // NULL if it always matches
  const Shape *shape;
} Pattern;

static const Shape any_shape = {.kind = SHAPE_ANY};

// -1 if `token` names none.
static int find_constructor(const Datatype *datatype, const Token *token) {
  for (unsigned i = 0; datatype && i < datatype->constructors->len; i++)
    if (token_is(token, ((const Constructor *)datatype->constructors->pdata[i])->function->name))
      return (int)i;
  return -1;
}

// An EXPR_LET that still lacks its body.
static Expr *open_let(Parser *parser, Variable *variable, const Expr *value) {
  GPtrArray *binders = arena_list(parser->arena);
  list_add(binders, variable);
  Expr *let = make(parser, EXPR_LET, value->type, variable->range, value, value);
  let->binders = binders;
  return let;
}

static const Expr *close_let(Expr *let, const Expr *body) {
  let->operands[1] = body;
  let->type = body->type;
  return let;
}

static void parse_pattern_name(Parser *parser, const Expr *value, GPtrArray *lets) {
  const Token *token = parser->token;
  const char *name = parser_name(parser, "a pattern");
  if (parser_at(parser, "("))
    parser_fail(parser, "name", token->range, "'%s' is no constructor of '%s'", name,
                parser_type_text(parser, value->type));
  parser_descend(parser);
  if (!token_is(token, "_"))
    list_add(lets, open_let(parser, bind_variable(parser, name, value->type, token->range), value));
}

static Pattern parse_pattern(Parser *parser, const Expr *value, GPtrArray *lets);

static Pattern parse_built(Parser *parser, const Datatype *datatype, unsigned index,
                           const Expr *value, GPtrArray *lets) {
  const Constructor *constructor = datatype->constructors->pdata[index];
  Shape shape = {SHAPE_BUILT, datatype, index, arena_list(parser->scratch)};
  const Expr *condition =
      datatype->constructors->len > 1 ? datatype_has_tag(parser, datatype, value, index) : NULL;
  FOR_EACH(const LogicFunction, selector, constructor->selectors) {
    parser_expect(parser, shape.parts->len ? "," : "(");
    Pattern part = parse_pattern(parser, datatype_part(parser, selector, value), lets);
    condition = conjoin(parser, condition, part.condition);
    list_add(shape.parts, part.shape);
  }
  if (shape.parts->len)
    parser_expect(parser, ")");
  return (Pattern){condition, arena_copy(parser->scratch, &shape, sizeof shape)};
}

static Pattern parse_simple_pattern(Parser *parser, const Expr *value, GPtrArray *lets) {
  static const Shape literal_shape = {.kind = SHAPE_LITERAL};
  const Token *start = parser->token;
  const Datatype *datatype = datatype_of(parser, value->type);
  if (datatype && datatype->is_tuple && parser_at(parser, "("))
    return parse_built(parser, datatype, 0, value, lets);
  int index = find_constructor(datatype, start);
  if (index >= 0 && parser_next(parser))
    return parse_built(parser, datatype, (unsigned)index, value, lets);
  if (parser_accept(parser, "(")) {
    Pattern inner = parse_pattern(parser, value, lets);
    parser_expect(parser, ")");
    return inner;
  }
  if (start->kind == TOKEN_NAME) {
    parse_pattern_name(parser, value, lets);
    return (Pattern){NULL, &any_shape};
  }
  bool is_negative = parser_accept(parser, "-");
  if (parser->token->kind != TOKEN_NUMBER && parser->token->kind != TOKEN_CHARACTER)
    parser_unsupported(parser, start->range, "a pattern of this form");
  const Expr *literal = parse_literal(parser);
  literal = is_negative ? make_unary(parser, "-", literal, literal->range) : literal;
  return (Pattern){make_comparison(parser, EXPR_EQUAL, value, literal), &literal_shape};
}

// Appends an open_let to `lets` for each name that it binds.
static Pattern parse_pattern(Parser *parser, const Expr *value, GPtrArray *lets) {
  parser_descend(parser);
  unsigned named = lets->len;
  Pattern pattern = parse_simple_pattern(parser, value, lets);
  while (parser_accept(parser, "|")) {
    parser_descend(parser);
    Pattern other = parse_simple_pattern(parser, value, lets);
    if (lets->len > named)
      parser_unsupported(parser, parser->token[-1].range, "a name in a pattern with '|'");
    Shape either = {SHAPE_EITHER, .parts = arena_list(parser->scratch)};
    list_add(either.parts, pattern.shape);
    list_add(either.parts, other.shape);
    pattern = (Pattern){pattern.condition && other.condition
                            ? expr_test(parser->arena, EXPR_OR, pattern.condition, other.condition)
                            : NULL,
                        arena_copy(parser->scratch, &either, sizeof either)};
  }
  if (parser_accept(parser, "as"))
    parse_pattern_name(parser, value, lets);
  return pattern;
}

// --- Whether the cases leave a value out ---

// What is left to match of one case.
typedef struct Row {
  const Shape *shape;
  const struct Row *rest;
} Row;

static const Row *row_new(Parser *parser, const Shape *shape, const Row *rest) {
  return arena_copy(parser->scratch, &(Row){shape, rest}, sizeof(Row));
}

static void add_row(Parser *parser, GPtrArray *rows, const Row *row) {
  if (!row || row->shape->kind != SHAPE_EITHER) {
    list_add(rows, row);
    return;
  }
  FOR_EACH(const Shape, choice, row->shape->parts)
    add_row(parser, rows, row_new(parser, choice, row->rest));
}

// The rows that match a first value which `datatype`'s constructor builds, with its arguments in
// its place. Without a datatype, those that match any first value.
static GPtrArray *narrowed(Parser *parser, const GPtrArray *rows, const Datatype *datatype,
                           unsigned index) {
  GPtrArray *kept = arena_list(parser->scratch);
  unsigned count =
      datatype ? ((const Constructor *)datatype->constructors->pdata[index])->selectors->len : 0;
  FOR_EACH(const Row, row, rows) {
    const Shape *shape = row->shape;
    if (shape->kind != SHAPE_ANY && (shape->kind != SHAPE_BUILT || shape->constructor != index))
      continue;
    const Row *rest = row->rest;
    for (unsigned i = count; i-- > 0;)
      rest = row_new(parser, shape->kind == SHAPE_ANY ? shape : shape->parts->pdata[i], rest);
    add_row(parser, kept, rest);
  }
  return kept;
}

// Names a kind of value that no row matches; NULL if there is none.
static const char *find_gap(Parser *parser, const GPtrArray *rows, unsigned *steps) {
  if (rows->len == 0)
    return "some values";
  if (!rows->pdata[0])
    return NULL;
  if ((*steps += rows->len) > MOST_COVERAGE_STEPS)
    parser_unsupported(parser, parser->token[-1].range, "a \\match with this many patterns");
  const Datatype *datatype = NULL;
  FOR_EACH(const Row, row, rows)
    datatype = datatype ? datatype : row->shape->datatype;
  if (!datatype)
    return find_gap(parser, narrowed(parser, rows, NULL, 0), steps);
  for (unsigned i = 0; i < datatype->constructors->len; i++) {
    const GPtrArray *kept = narrowed(parser, rows, datatype, i);
    const char *name = ((const Constructor *)datatype->constructors->pdata[i])->function->name;
    const char *gap =
        kept->len ? find_gap(parser, kept, steps) : arena_printf(parser->scratch, "'%s'", name);
    if (gap)
      return gap;
  }
  return NULL;
}

static void require_all_values(Parser *parser, const GPtrArray *rows, const Token *start) {
  unsigned steps = 0;
  const char *gap = find_gap(parser, rows, &steps);
  if (gap)
    parser_fail(parser, "type", start->range, "this %s has no case for %s", start->text, gap);
}

// --- The constructs ---

static const Expr *within_lets(Parser *parser, const GPtrArray *lets, const Expr *body) {
  unbind(parser, lets->len);
  FOR_EACH(Expr, let, lets)
    body = close_let(let, body);
  return body;
}

static const Expr *parse_cases(Parser *parser, const Expr *value, GPtrArray *rows) {
  parser_expect(parser, "case");
  GPtrArray *lets = arena_list(parser->scratch);
  Pattern pattern = parse_pattern(parser, value, lets);
  add_row(parser, rows, row_new(parser, pattern.shape, NULL));
  parser_expect(parser, ":");
  const Expr *result = within_lets(parser, lets, parse_enclosed(parser));
  parser_accept(parser, ";");
  if (parser_at(parser, "}"))
    return result;
  const Expr *rest = parse_cases(parser, value, rows);
  return pattern.condition ? make_conditional(parser, pattern.condition, result, rest) : result;
}

static Expr *name_subject(Parser *parser, const Expr *subject) {
  if (is_set(subject))
    parser_unsupported(parser, subject->range, "a pattern for a set");
  return open_let(
      parser, variable_new(parser->arena, "value", subject->type, VARIABLE_BOUND, subject->range),
      subject);
}

static const Expr *subject_of(Parser *parser, const Expr *let) {
  return expr_variable(parser->arena, let->binders->pdata[0]);
}

const Expr *parse_match(Parser *parser) {
  const Token *start = parser->token - 1;
  Expr *let = name_subject(parser, parse_enclosed(parser));
  GPtrArray *rows = arena_list(parser->scratch);
  parser_expect(parser, "{");
  const Expr *body = parse_cases(parser, subject_of(parser, let), rows);
  parser_expect(parser, "}");
  require_all_values(parser, rows, start);
  return close_let(let, body);
}

// The value is read first, since its type says what the pattern means.
const Expr *parse_let_pattern(Parser *parser) {
  Token *pattern = parser->token;
  int depth = 0;
  do
    depth += token_nesting(parser_next(parser));
  while (depth > 0 && parser->token->kind != TOKEN_END);
  parser_expect(parser, "=");
  Expr *let = name_subject(parser, parse_enclosed(parser));
  parser_expect(parser, ";");
  Token *body = parser->token;
  parser->token = pattern;
  GPtrArray *lets = arena_list(parser->scratch), *rows = arena_list(parser->scratch);
  add_row(parser, rows,
          row_new(parser, parse_pattern(parser, subject_of(parser, let), lets).shape, NULL));
  parser_expect(parser, "=");
  require_all_values(parser, rows, pattern - 1);
  parser->token = body;
  close_let(let, within_lets(parser, lets, parse_term(parser)));
  return with_range(parser, let, parser_since(parser, pattern - 1));
}
