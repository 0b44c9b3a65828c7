#include "infer/edits.h"

#include "base/json.h"
#include "core/print.h"
#include "infer/cbmc_places.h"
#include "infer/cbmc_spelling.h"
#include "infer/forms.h"

#include <string.h>

static json_t *insertion_new(const GPtrArray *clauses, Range place) {
  json_t *texts = json_array();
  FOR_EACH(const char, clause, clauses)
    json_array_append_new(texts, json_text(clause));
  return json_set_range(json_pack("{so}", "clauses", texts), place);
}

static json_t *with_edit(const GPtrArray *clauses, Range place, const char *text) {
  json_t *insertion = insertion_new(clauses, place);
  if (place.file && !place.file->is_library) {
    json_object_set_new(insertion, "new_text", json_text(text));
    json_object_set_new(insertion, "offset", json_integer(place.start));
    json_object_set_new(insertion, "end_offset", json_integer(place.end));
  }
  return insertion;
}

static Range point(const SourceFile *file, uint32_t offset) {
  return (Range){file, offset, offset};
}

// What stands before `at` on its line.
static const char *line_before(Arena *arena, Range at) {
  uint32_t start = g_array_index(at.file->line_starts, uint32_t, range_start(at).line - 1);
  return arena_printf(arena, "%.*s", (int)(at.start - MIN(start, at.start)), at.file->text + start);
}

static const char *line_end(Range at) {
  const char *end = strpbrk(at.file->text + at.start, "\r\n");
  if (!end)
    end = strpbrk(at.file->text, "\r\n");
  return !end || end[0] == '\n' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

static bool is_made_of(const char *text, const char *characters) {
  return text[strspn(text, characters)] == '\0';
}

static const char *joined(Arena *arena, const GPtrArray *texts, const char *separator) {
  const char *all = "";
  for (unsigned i = 0; i < texts->len; i++)
    all = arena_printf(arena, "%s%s%s", all, i ? separator : "", (const char *)texts->pdata[i]);
  return all;
}

// A new comment in front of the code at `at`.
static json_t *new_annotation(Arena *arena, const GPtrArray *clauses, Range at) {
  const char *margin = line_before(arena, at);
  if (!is_made_of(margin, " \t"))
    return with_edit(clauses, at, arena_printf(arena, "/*@ %s */ ", joined(arena, clauses, " ")));
  const char *next = arena_printf(arena, "%s%s", line_end(at), margin);
  return with_edit(clauses, at,
                   arena_printf(arena, "/*@ %s%s*/%s",
                                joined(arena, clauses, arena_printf(arena, "%s    ", next)),
                                clauses->len > 1 ? next : " ", next));
}

// What separates clauses in the comment that holds the one at `at`, so that they line up with it.
static const char *clause_separator(Arena *arena, Range at) {
  char *margin = arena_strdup(arena, line_before(arena, at));
  char *opening = strstr(margin, "/*@");
  if (opening)
    memset(opening, ' ', strlen("/*@"));
  return is_made_of(margin, " \t@") ? arena_printf(arena, "%s%s", line_end(at), margin) : " ";
}

static json_t *before_clause(Arena *arena, const GPtrArray *clauses, Range clause) {
  Range at = point(clause.file, clause.start);
  const char *separator = clause_separator(arena, at);
  return with_edit(clauses, at,
                   arena_printf(arena, "%s%s", joined(arena, clauses, separator), separator));
}

// With its semicolon.
static Range whole_clause(Range clause) {
  const char *text = clause.file->text;
  if (clause.end > 0 && text[clause.end - 1] == ';')
    return clause;
  const char *end = strchr(text + clause.end, ';');
  clause.end = end ? (uint32_t)(end + 1 - text) : clause.end;
  return clause;
}

static json_t *after_clause(Arena *arena, const GPtrArray *clauses, Range clause) {
  const char *separator = clause_separator(arena, point(clause.file, clause.start));
  uint32_t end = whole_clause(clause).end;
  // A remark on the clause stays beside it.
  const char *rest = clause.file->text + end;
  size_t length = strcspn(rest, "\r\n");
  if (strpbrk(separator, "\r\n") && g_str_has_prefix(rest + strspn(rest, " \t"), "//") &&
      !g_strstr_len(rest, (gssize)length, "*/"))
    end += length;
  return with_edit(clauses, point(clause.file, end),
                   arena_printf(arena, "%s%s", separator, joined(arena, clauses, separator)));
}

// The first and the last of some clauses of one annotation.
typedef struct {
  Range first, last;
  bool has_behavior;
} Span;

static void span_add(Span *span, const Clause *clause) {
  if (!clause || !clause->whole.file)
    return;
  span->has_behavior |= clause->behavior != NULL;
  if (!span->first.file || clause->whole.start < span->first.start)
    span->first = clause->whole;
  if (!clause->behavior && (!span->last.file || clause->whole.start > span->last.start))
    span->last = clause->whole;
}

static void span_add_all(Span *span, const GPtrArray *clauses) {
  FOR_EACH(const Clause, clause, clauses)
    span_add(span, clause);
}

// Just inside the comment that holds `at`, where every kind of clause may come first.
static json_t *at_opening(Arena *arena, const GPtrArray *clauses, Range at) {
  const char *text = at.file->text;
  const char *block = g_strrstr_len(text, at.start, "/*@"),
             *line = g_strrstr_len(text, at.start, "//@");
  const char *opening = !block || (line && line > block) ? line : block;
  if (!opening)
    return insertion_new(clauses, at);
  opening += strlen("/*@");
  opening += strspn(opening, " \t\r\n@");
  return before_clause(arena, clauses, point(at.file, (uint32_t)(opening - text)));
}

static json_t *edit_c_loop(Arena *arena, const Stmt *loop, const GPtrArray *clauses,
                           bool has_variant) {
  const LoopContract *contract = &loop->loop->contract;
  Span span = {0};
  span_add_all(&span, contract->invariants);
  // ACSL wants the variant last.
  if (has_variant || !span.last.file)
    FOR_EACH(const Frame, frame, contract->assigns)
      span_add(&span, frame->clause);
  if (span.last.file && (has_variant || list_length(contract->invariants)))
    return after_clause(arena, clauses, span.last);
  if (contract->variant)
    span_add(&span, contract->variant->clause);
  if (span.first.file)
    return at_opening(arena, clauses, span.first);
  return new_annotation(arena, clauses, point(loop->range.file, loop->range.start));
}

static json_t *lines_before(Arena *arena, const GPtrArray *clauses, Range code,
                            const char *prefix) {
  Range at = point(code.file, code.start);
  const char *margin = line_before(arena, at);
  const char *next = is_made_of(margin, " \t") ? arena_printf(arena, "%s%s", line_end(at), margin)
                     : *prefix                 ? line_end(at)
                                               : " ";
  const char *text =
      arena_printf(arena, "%s%s%s", prefix,
                   joined(arena, clauses, arena_printf(arena, "%s%s", next, prefix)), next);
  size_t length = strlen(text);
  bool is_there =
      length <= at.start && memcmp(at.file->text + at.start - length, text, length) == 0;
  return is_there ? insertion_new(clauses, at) : with_edit(clauses, at, text);
}

static bool is_ordering(const Expr *expr) {
  return expr->kind == EXPR_LESS || expr->kind == EXPR_LESS_EQUAL;
}

// The predicates as text, with a <= b and b < c joined as a <= b < c.
static GPtrArray *chained(Arena *arena, Language language, const GPtrArray *predicates) {
  GPtrArray *texts = arena_list(arena), *rest = arena_list(arena);
  FOR_EACH(const Expr, predicate, predicates)
    list_add(rest, predicate);
  while (rest->len) {
    const Expr *first = g_ptr_array_steal_index(rest, 0), *last = first;
    GPtrArray *links = arena_list(arena);
    list_add(links, first);
    for (unsigned i = 0; i < rest->len && is_ordering(first);) {
      const Expr *other = rest->pdata[i++];
      if (!is_ordering(other))
        continue;
      if (expr_equal(last->operands[1], other->operands[0]) &&
          other->operands[0]->kind != EXPR_INTEGER)
        list_add(links, last = other);
      else if (expr_equal(other->operands[1], first->operands[0]) &&
               other->operands[1]->kind != EXPR_INTEGER)
        g_ptr_array_insert(links, 0, (void *)(first = other));
      else
        continue;
      g_ptr_array_remove_index(rest, i - 1);
      i = 0;
    }
    list_add(texts, expr_print_in(arena, form_all(arena, links), language));
  }
  return texts;
}

static const char *measure_text(Arena *arena, Language language, const Measure *measure) {
  GPtrArray *texts = arena_list(arena);
  FOR_EACH(const Expr, component, measure->components)
    list_add(texts, expr_print_in(arena, component, language));
  return joined(arena, texts, ", ");
}

static json_t *with_heading(json_t *insertion, const char *heading) {
  if (heading)
    json_object_set_new(insertion, "heading", json_text(heading));
  return insertion;
}

// --- CBMC's clauses ---

// What CBMC cannot say is shown as a comment, and then nothing is written.
static void add_cbmc_clause(Arena *arena, GPtrArray *clauses, const char *keyword, const char *text,
                            const Expr *meaning) {
  list_add(clauses, text ? arena_printf(arena, "__CPROVER_%s(%s)", keyword, text)
                         : arena_printf(arena, "/* %s, in ACSL: %s */", keyword,
                                        expr_print(arena, meaning)));
}

static json_t *insert_cbmc_clauses(Arena *arena, const GPtrArray *clauses, ClausePlaces places,
                                   uint32_t offset, Range otherwise) {
  bool can_write = places.file && offset > 0;
  FOR_EACH(const char, clause, clauses)
    can_write &= !g_str_has_prefix(clause, "/*");
  if (!can_write)
    return insertion_new(clauses, otherwise);
  Range at = point(places.file, offset);
  const char *margin = line_before(arena, point(places.file, places.owner));
  const char *next =
      arena_printf(arena, "%s%.*s  ", line_end(at), (int)strspn(margin, " \t"), margin);
  const char *rest = places.file->text + offset;
  rest += strspn(rest, " \t");
  bool shares_line = !strchr("\r\n;", *rest);
  at.end = shares_line ? (uint32_t)(rest - places.file->text) : at.end;
  return with_edit(
      clauses, at,
      arena_printf(arena, "%s%s%s", next, joined(arena, clauses, next), shares_line ? next : ""));
}

// CBMC works out a loop's frame by itself.
json_t *edit_cbmc_loop(Arena *arena, const Function *host, const Stmt *loop,
                       const GPtrArray *invariants, const Measure *variant) {
  GPtrArray *clauses = arena_list(arena), *components = arena_list(arena);
  FOR_EACH(const Expr, invariant, invariants)
    add_cbmc_clause(arena, clauses, "loop_invariant", cbmc_predicate(arena, invariant, host, loop),
                    invariant);
  FOR_EACH(const Expr, component, variant ? variant->components : NULL) {
    const char *text = cbmc_measure(arena, component, host, loop);
    if (text)
      list_add(components, text);
    else
      add_cbmc_clause(arena, clauses, "decreases", NULL, component);
  }
  if (components->len > 0)
    add_cbmc_clause(arena, clauses, "decreases", joined(arena, components, ", "), NULL);
  ClausePlaces places = cbmc_places_of_loop(loop);
  return clauses->len ? insert_cbmc_clauses(arena, clauses, places, places.invariants, loop->range)
                      : NULL;
}

static json_t *edit_cbmc_contract(Arena *arena, const Function *function, const char *keyword,
                                  const GPtrArray *predicates) {
  GPtrArray *clauses = arena_list(arena);
  FOR_EACH(const Expr, predicate, predicates)
    add_cbmc_clause(arena, clauses, keyword, cbmc_predicate(arena, predicate, NULL, NULL),
                    predicate);
  ClausePlaces places = cbmc_places_of_function(function);
  return insert_cbmc_clauses(arena, clauses, places, places.end, function->range);
}

static json_t *edit_cbmc_assigns(Arena *arena, const Frame *written, const Frame *frame) {
  GPtrArray *clauses = arena_list(arena), *targets = arena_list(arena);
  FOR_EACH(const Expr, location, frame->locations) {
    const char *text = cbmc_target(arena, location);
    if (text)
      list_add(targets, text);
    else
      add_cbmc_clause(arena, clauses, "assigns", NULL, location);
  }
  add_cbmc_clause(arena, clauses, "assigns", joined(arena, targets, ", "), NULL);
  Range place = written->clause->whole;
  bool is_plain = clauses->len == 1 && place.file &&
                  g_str_has_prefix(place.file->text + place.start, "__CPROVER_assigns");
  return is_plain ? with_edit(clauses, place, clauses->pdata[0]) : insertion_new(clauses, place);
}

// --- Any language ---

json_t *edit_loop(Arena *arena, Language language, const Stmt *loop, const GPtrArray *invariants,
                  const Frame *assigns, const Measure *variant) {
  static const struct {
    const char *invariant, *variant, *end;
  } spellings[] = {[LANGUAGE_C] = {"loop invariant ", "loop variant ", ";"},
                   [LANGUAGE_IMP] = {"[", "[variant ", "]"},
                   [LANGUAGE_GCL] = {"invariant ", "variant ", ""},
                   [LANGUAGE_PVL] = {"loop_invariant ", "decreases ", ";"}};
  const char *end = spellings[language].end;
  GPtrArray *clauses = arena_list(arena);
  FOR_EACH(const char, text, chained(arena, language, invariants))
    list_add(clauses, arena_printf(arena, "%s%s%s", spellings[language].invariant, text, end));
  if (assigns)
    list_add(clauses, arena_printf(arena, "loop assigns %s;", assigns->clause->text));
  if (variant)
    list_add(clauses, arena_printf(arena, "%s%s%s", spellings[language].variant,
                                   measure_text(arena, language, variant), end));
  if (clauses->len == 0)
    return NULL;
  if (!loop->range.file || loop->loop->is_from_macro || loop->is_ghost)
    return with_heading(insertion_new(clauses, loop->range), loop->loop->place);
  switch (language) {
  case LANGUAGE_C:
    return with_heading(edit_c_loop(arena, loop, clauses, variant != NULL), loop->loop->place);
  case LANGUAGE_IMP:
    return with_edit(clauses, point(loop->range.file, loop->range.start + strlen("while")),
                     joined(arena, clauses, ""));
  default: return lines_before(arena, clauses, loop->range, language == LANGUAGE_GCL ? "// " : "");
  }
}

// Whether the declaration that follows the clause calls the parameters as the definition does.
static bool shares_names(const Function *function, Range clause) {
  g_autoptr(GString) pattern = g_string_new(NULL);
  g_autofree char *name = g_regex_escape_string(function->name, -1);
  g_string_printf(pattern, "^(?>.*?\\b%s\\b)", name);
  FOR_EACH(const Variable, parameter, function->parameters) {
    g_autofree char *word = g_regex_escape_string(parameter->name, -1);
    g_string_append_printf(pattern, "[^;{]*?\\b%s\\b", word);
  }
  return g_regex_match_simple(pattern->str, clause.file->text + clause.end,
                              G_REGEX_DOTALL | G_REGEX_RAW, 0);
}

// ACSL orders a contract: requires, terminates, decreases, then the rest, and behaviors last.
static json_t *edit_function(Arena *arena, Language language, const Function *function,
                             const GPtrArray *clauses, GoalKind kind) {
  const Contract *contract = function->contract ? function->contract : &(Contract){0};
  Range extent = function->extent;
  if (language == LANGUAGE_PVL && extent.file)
    return lines_before(arena, clauses, extent, "");
  if (language != LANGUAGE_C || function->is_ghost)
    return insertion_new(clauses, function->range);
  if (contract->range.file && extent.file && !shares_names(function, contract->range))
    return new_annotation(arena, clauses, point(extent.file, extent.start));
  Span earlier = {0};
  span_add_all(&earlier, contract->requires);
  if (kind != GOAL_REQUIRES)
    span_add(&earlier, contract->terminates);
  if (kind == GOAL_ENSURES) {
    span_add_all(&earlier, contract->ensures);
    span_add(&earlier, contract->decreases ? contract->decreases->clause : NULL);
    FOR_EACH(const Frame, frame, contract->assigns)
      span_add(&earlier, frame->clause);
  }
  if (earlier.last.file)
    return after_clause(arena, clauses, earlier.last);
  span_add_all(&earlier, contract->ensures);
  span_add_all(&earlier, contract->coverage);
  span_add(&earlier, contract->terminates);
  span_add(&earlier, contract->decreases ? contract->decreases->clause : NULL);
  FOR_EACH(const Frame, frame, contract->assigns)
    span_add(&earlier, frame->clause);
  if (earlier.first.file)
    return at_opening(arena, clauses, earlier.first);
  if (function->contract || !extent.file)
    return insertion_new(clauses, function->range);
  return new_annotation(arena, clauses, point(extent.file, extent.start));
}

json_t *edit_contract(Arena *arena, Language language, const Function *function,
                      const char *keyword, const GPtrArray *predicates) {
  if (function->speaks_cbmc && function->contract)
    return edit_cbmc_contract(arena, function, keyword, predicates);
  GPtrArray *clauses = arena_list(arena);
  FOR_EACH(const char, text, chained(arena, language, predicates))
    list_add(clauses, arena_printf(arena, "%s %s;", keyword, text));
  return edit_function(arena, language, function, clauses,
                       g_str_equal(keyword, "requires") ? GOAL_REQUIRES : GOAL_ENSURES);
}

static const char *function_heading(Arena *arena, const Function *function) {
  const SourceFile *file = function->is_static ? function->range.file : NULL;
  return arena_printf(arena, "function %s%s%s", function->name, file ? " in " : "",
                      file ? source_base_name(file) : "");
}

json_t *edit_whole_contract(Arena *arena, const Function *function, const GPtrArray *clauses) {
  return with_heading(edit_function(arena, LANGUAGE_C, function, clauses, GOAL_REQUIRES),
                      function_heading(arena, function));
}

static void add_clauses(Arena *arena, GPtrArray *texts, const char *keyword,
                        const GPtrArray *clauses) {
  GPtrArray *predicates = arena_list(arena);
  FOR_EACH(const Clause, clause, clauses)
    list_add(predicates, clause->predicate);
  const GPtrArray *chains = chained(arena, LANGUAGE_C, predicates);
  FOR_EACH(const char, text, chains)
    list_add(texts, arena_printf(arena, "%s %s;", keyword, text));
}

json_t *edit_inferred_contract(Arena *arena, const Function *function) {
  const Contract *contract = function->contract;
  GPtrArray *clauses = arena_list(arena);
  add_clauses(arena, clauses, "requires", contract->requires);
  if (contract->decreases)
    list_add(clauses, arena_printf(arena, "decreases %s;",
                                   measure_text(arena, LANGUAGE_C, contract->decreases)));
  add_clauses(arena, clauses, "ensures", contract->ensures);
  Function bare = *function;
  bare.contract = NULL;
  return with_heading(edit_function(arena, LANGUAGE_C, &bare, clauses, GOAL_REQUIRES),
                      function_heading(arena, function));
}

json_t *edit_decreases(Arena *arena, Language language, const Function *function,
                       const Measure *measure) {
  GPtrArray *clauses = arena_list(arena);
  list_add(clauses, arena_printf(arena, "decreases %s;", measure_text(arena, language, measure)));
  if (function->speaks_cbmc && function->contract) // which has no clause for a recursion
    return insertion_new(clauses, function->range);
  return with_heading(edit_function(arena, language, function, clauses, GOAL_DECREASES),
                      language == LANGUAGE_C ? function_heading(arena, function) : NULL);
}

json_t *edit_assigns(Arena *arena, const Frame *written, const Frame *frame) {
  if (written->is_strict)
    return edit_cbmc_assigns(arena, written, frame);
  GPtrArray *clauses = arena_list(arena);
  list_add(clauses, arena_printf(arena, "%sassigns %s;",
                                 frame->clause->kind == GOAL_LOOP_ASSIGNS ? "loop " : "",
                                 frame->clause->text));
  Range place = written->clause->whole;
  return with_edit(clauses, place.file ? whole_clause(place) : place, clauses->pdata[0]);
}

json_t *edits_as_suggestion(json_t *insertions) {
  g_autoptr(GString) text = g_string_new("");
  for (size_t i = 0; i < json_array_size(insertions); i++) {
    const json_t *clauses = json_object_get(json_array_get(insertions, i), "clauses");
    for (size_t j = 0; j < json_array_size(clauses); j++)
      g_string_append_printf(text, "%s%s", text->len ? "\n" : "",
                             json_string_value(json_array_get(clauses, j)));
  }
  return json_pack("{so so}", "suggestion", json_text(text->str), "fix", insertions);
}
