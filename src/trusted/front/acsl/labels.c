// The states that an annotation can name, and what depends on them.
#include "front/acsl/parser.h"

static const Label *require_label(Parser *parser, const Token *token, const Label *label,
                                  const char *where) {
  if (!label)
    parser_fail(parser, "name", token->range, "the label %s has a meaning only %s", token->text,
                where);
  return label;
}

static const Label *find_code_label(Parser *parser, const Token *token) {
  const AcslScope *scope = parser->scope;
  const Loop *loop = scope->loop;
  if (token_is(token, "Pre"))
    return label_pre();
  if (token_is(token, "Old"))
    return require_label(parser, token, parser->old, "in ensures and assigns; use Pre");
  if (token_is(token, "Post"))
    return require_label(parser, token, parser->post, "in ensures and assigns");
  if (token_is(token, "LoopEntry"))
    return require_label(parser, token, loop ? loop->entry : NULL, "in a loop");
  if (token_is(token, "LoopCurrent"))
    return require_label(parser, token, loop ? loop->current : NULL, "in a loop");
  return scope->find_label ? scope->find_label(scope->data, token->text) : NULL;
}

const Label *parse_label(Parser *parser) {
  static const char *const builtin[] = {"Here", "Pre",       "Old",        "Post",
                                        "Init", "LoopEntry", "LoopCurrent"};
  const Token *token = parser->token;
  parser_name(parser, "a label");
  GPtrArray *names = arena_list(parser->scratch);
  FOR_EACH(const Label, label, parser->labels) {
    if (token_is(token, label->name))
      return label;
    list_add(names, label->name);
  }
  if (token_is(token, "Here") && list_length(parser->labels) <= 1)
    return parser->here;
  if (token_is(token, "Init"))
    return label_init();
  if (parser->labels)
    parser_fail(parser, "name", token->range,
                "this definition has no label '%s'; declare it in braces after the name%s",
                token->text, parser_suggest(parser, token->text, names));
  const Label *label = find_code_label(parser, token);
  if (label)
    return label;
  for (unsigned i = 0; i < G_N_ELEMENTS(builtin); i++)
    list_add(names, builtin[i]);
  parser_fail(parser, "name", token->range, "no label '%s' comes before this annotation%s",
              token->text, parser_suggest(parser, token->text, names));
}

bool at_label_list(const Parser *parser) {
  const Token *after = parser_peek(parser, 2);
  return parser_at(parser, "{") && parser_peek(parser, 1)->kind == TOKEN_NAME &&
         (token_is(after, ",") || token_is(after, "}"));
}

GPtrArray *parse_labels(Parser *parser) {
  if (!at_label_list(parser))
    return NULL;
  GPtrArray *labels = arena_list(parser->scratch);
  parser_next(parser);
  do
    list_add(labels, parse_label(parser));
  while (parser_accept(parser, ","));
  parser_expect(parser, "}");
  return labels;
}

const Label *current_label(const Parser *parser) {
  return parser->state ? parser->state : parser->here;
}

// What computing the address of an lvalue reads.
static const Expr *find_address_read(const Expr *lvalue, bool through_at) {
  if (lvalue->kind == EXPR_VARIABLE)
    return NULL;
  const Expr *base = lvalue->operands[0];
  const Expr *read = expr_member_type(base)->kind == TYPE_POINTER
                         ? find_state_read(base, through_at)
                         : find_address_read(base, through_at);
  return read || lvalue->kind != EXPR_INDEX ? read
                                            : find_state_read(lvalue->operands[1], through_at);
}

const Expr *find_state_read(const Expr *expr, bool through_at) {
  if (!expr)
    return NULL;
  if (is_lvalue(expr))
    return expr;
  switch (expr->kind) {
  case EXPR_AT: return through_at ? expr : NULL;
  case EXPR_ADDRESS: return find_address_read(expr->operands[0], through_at);
  case EXPR_CAST:
    if (expr_member_type(expr->operands[0])->kind == TYPE_ARRAY)
      return find_address_read(expr->operands[0], through_at);
    break;
  case EXPR_APPLY:
    if (through_at && expr->logic_function->labels->len)
      return expr;
    break;
  case EXPR_VALID:
  case EXPR_VALID_READ:
  case EXPR_INITIALIZED:
  case EXPR_BLOCK_LENGTH:
  case EXPR_FREEABLE:
  case EXPR_ALLOCABLE: return expr;
  default: break;
  }
  const Expr *read = NULL;
  for (unsigned i = 0; i < expr->count && !read; i++)
    read = find_state_read(expr->operands[i], through_at);
  return read;
}
