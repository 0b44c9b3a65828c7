#include "smtlib/query.h"

Query *query_new(Terms *terms) {
  Arena *arena = terms_arena(terms);
  Query *query = ARENA_NEW(arena, Query);
  *query = (Query){.terms = terms,
                   .comments = arena_list(arena),
                   .hypotheses = arena_list(arena),
                   .eliminated = arena_list(arena)};
  return query;
}

void query_comment(Query *query, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *raw = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  // Users' text must stay on its one line, and some provers read only ASCII.
  g_autofree char *valid = g_utf8_make_valid(raw, -1);
  char *line = g_str_to_ascii(valid, "C");
  for (char *at = line; *at; at++)
    if (!g_ascii_isprint(*at))
      *at = ' ';
  list_add(query->comments, arena_own(terms_arena(query->terms), line, g_free));
}

void query_assume(Query *query, const char *name, Term formula) {
  if (formula->kind == TERM_TRUE)
    return;
  Arena *arena = terms_arena(query->terms);
  Hypothesis *hypothesis = ARENA_NEW(arena, Hypothesis);
  *hypothesis = (Hypothesis){arena_strdup(arena, name), formula};
  list_add(query->hypotheses, hypothesis);
}
