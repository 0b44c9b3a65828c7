// Reading tokens, and saying what is wrong with them.
#include "front/acsl/parser.h"

#include <string.h>

enum {
  DEEPEST_TERM = 1000,
  MOST_REPEATED_NODES = 1000000,
  LONGEST_SUGGESTION = 64,
};

static bool is_same_text(const Annotation *a, const Annotation *b) {
  return a->text.file == b->text.file && a->text.start == b->text.start &&
         a->text.end == b->text.end && a->is_c == b->is_c &&
         g_strcmp0(a->expanded, b->expanded) == 0;
}

static Lexed take_tokens(Acsl *acsl, const Annotation *annotation) {
  Lexed lexed = acsl->classified;
  acsl->classified = (Lexed){0};
  if (lexed.tokens && is_same_text(&lexed.annotation, annotation))
    return lexed;
  arena_free(lexed.arena);
  lexed = (Lexed){*annotation, arena_new(), NULL};
  lexed.annotation.expanded = arena_strdup(lexed.arena, annotation->expanded);
  lexed.tokens = lex_annotation(lexed.arena, annotation, acsl->diagnostics);
  return lexed;
}

bool parser_open(Parser *parser, Acsl *acsl, const AcslScope *scope, const Annotation *annotation) {
  Arena *scratch = arena_new();
  Lexed lexed = take_tokens(acsl, annotation);
  *parser = (Parser){.acsl = acsl,
                     .arena = acsl->program->arena,
                     .scratch = scratch,
                     .scope = scope,
                     .lexed = lexed,
                     .token = lexed.tokens,
                     .first = lexed.tokens,
                     .is_library = annotation->text.file->is_library,
                     .bound = arena_list(scratch),
                     .here = label_here()};
  return lexed.tokens != NULL;
}

void parser_close(Parser *parser) {
  arena_free(parser->scratch);
  arena_free(parser->lexed.arena);
}

bool parser_attempt(Parser *parser, void (*read)(Parser *, void *), void *data) {
  jmp_buf escape;
  jmp_buf *outer = parser->escape;
  parser->escape = &escape;
  parser->unsupported = (Unsupported){0};
  if (setjmp(escape)) {
    parser->escape = outer;
    parser->depth = 0;
    parser->state = NULL;
    parser->in_then = false;
    g_ptr_array_set_size(parser->bound, 0);
    return false;
  }
  read(parser, data);
  parser->escape = outer;
  return true;
}

void parser_fail(Parser *parser, const char *code, Range range, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_own(parser->scratch, g_strdup_vprintf(format, arguments), g_free);
  va_end(arguments);
  diagnostics_add(parser->acsl->diagnostics, SEVERITY_ERROR, code, range, "%s", message);
  parser->unsupported = (Unsupported){0};
  longjmp(*parser->escape, 1);
}

void parser_unsupported(Parser *parser, Range range, const char *what) {
  parser->unsupported = (Unsupported){arena_strdup(parser->arena, what), range};
  longjmp(*parser->escape, 1);
}

static _Noreturn void fail_expecting(Parser *parser, const char *what, const char *hint) {
  const Token *token = parser->token;
  if (token->kind != TOKEN_END)
    parser_fail(parser, "syntax", token->range, "expected %s, found '%s'%s", what, token->text,
                hint);
  parser_fail(parser, "syntax", token == parser->first ? token->range : token[-1].range,
              "expected %s before the end of the annotation", what);
}

void parser_expected(Parser *parser, const char *what) {
  const char *hint = "";
  if (parser_at(parser, "="))
    hint = token_is(parser_peek(parser, 1), ">") ? "; did you mean '==>'?" : "; did you mean '=='?";
  fail_expecting(parser, what, hint);
}

void parser_expected_keyword(Parser *parser, const char *what, const char *const *keywords) {
  GPtrArray *names = arena_list(parser->scratch);
  while (*keywords)
    list_add(names, *keywords++);
  fail_expecting(parser, what, parser_suggest(parser, parser->token->text, names));
}

// Insertions, deletions, substitutions and swaps of neighbours, case aside.
static unsigned edit_distance(const char *a, const char *b) {
  size_t rows = strlen(a), columns = strlen(b);
  if (rows > LONGEST_SUGGESTION || columns > LONGEST_SUGGESTION)
    return UINT_MAX;
  unsigned cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
  for (unsigned i = 0; i <= rows; i++)
    for (unsigned j = 0; j <= columns; j++) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
      cost[i][j] = MIN(cost[i - 1][j - 1] + differ, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[rows][columns];
}

const char *parser_suggest(Parser *parser, const char *name, const GPtrArray *names) {
  const char *best = NULL;
  unsigned least = (unsigned)(strlen(name) + 1) / 3;
  FOR_EACH(const char, candidate, names) {
    unsigned distance = strcmp(name, candidate) ? edit_distance(name, candidate) : UINT_MAX;
    if (distance < least || (distance == least && (!best || strcmp(candidate, best) < 0))) {
      best = candidate;
      least = distance;
    }
  }
  return best ? arena_printf(parser->scratch, "; did you mean '%s'?", best) : "";
}

void parser_descend(Parser *parser) {
  if (++parser->depth > DEEPEST_TERM)
    parser_fail(parser, "limit", parser->token->range,
                "this annotation nests more than %d operators or brackets", DEEPEST_TERM);
}

static bool count_node(G_GNUC_UNUSED const Expr *expr, void *count) {
  return ++*(size_t *)count <= MOST_REPEATED_NODES;
}

const Expr *parser_repeat(Parser *parser, const Expr *expr) {
  expr_walk(expr, count_node, &parser->repeated);
  if (parser->repeated > MOST_REPEATED_NODES)
    parser_fail(parser, "limit", parser->token->range,
                "this annotation stands for a formula of more than %d operators",
                MOST_REPEATED_NODES);
  return expr;
}

const Token *parser_peek(const Parser *parser, unsigned distance) {
  const Token *token = parser->token;
  for (; distance && token->kind != TOKEN_END; distance--)
    token++;
  return token;
}

const Token *parser_next(Parser *parser) {
  return parser->token->kind == TOKEN_END ? parser->token : parser->token++;
}

bool parser_at(const Parser *parser, const char *text) {
  return token_is(parser->token, text);
}

bool parser_accept(Parser *parser, const char *text) {
  return parser_at(parser, text) && parser_next(parser);
}

void parser_expect(Parser *parser, const char *text) {
  if (parser_accept(parser, text))
    return;
  const Token *token = parser->token;
  // A forgotten semicolon is missed on the line before the token that shows it.
  if (strcmp(text, ";") == 0 && token != parser->first && token->kind != TOKEN_END &&
      range_start(token->range).line > range_end(token[-1].range).line)
    parser_fail(parser, "syntax", token[-1].range, "expected ';' after this, before '%s'",
                token->text);
  const char *quoted = arena_printf(parser->scratch, "'%s'", text);
  if (g_ascii_isalpha(text[0]))
    parser_expected_keyword(parser, quoted, (const char *[]){text, NULL});
  parser_expected(parser, quoted);
}

const char *parser_name(Parser *parser, const char *what) {
  if (!is_name(parser->token))
    parser_expected(parser, what);
  return arena_strdup(parser->arena, parser_next(parser)->text);
}

bool at_qualified_name(const Parser *parser) {
  return token_is(parser_peek(parser, 1), ":") && token_is(parser_peek(parser, 2), ":");
}

Range parser_since(const Parser *parser, const Token *start) {
  return parser->token > start ? range_join(start->range, parser->token[-1].range) : start->range;
}

void parser_skip_term(Parser *parser) {
  static const char *const binders[] = {"\\forall", "\\exists", "\\let", "\\lambda", NULL};
  int depth = 0;
  for (unsigned owed = 0; parser->token->kind != TOKEN_END; parser->token++) {
    depth += token_nesting(parser->token);
    if (depth < 0 || (depth == 0 && parser_at(parser, ";") && owed-- == 0))
      return;
    owed += depth == 0 && token_is_one_of(parser->token, binders);
  }
}

const char *parser_type_text(Parser *parser, const Type *type) {
  return type_declare(parser->scratch, type, "");
}

const char *annotation_key(Arena *arena, const Annotation *annotation, const void *owner) {
  return arena_printf(arena, "%p %s:%u %s", owner, annotation->text.file->path,
                      annotation->text.start, annotation->expanded ? annotation->expanded : "");
}
