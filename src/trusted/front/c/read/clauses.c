#include "front/c/read/clauses.h"

#include "front/c/read/attributes.h"

#include <string.h>

#define CLAUSE(name)                                                                               \
  "#define __CPROVER_" name "(...) __PROVISO_CLAUSE((__CPROVER_" name " __LINE__ __VA_ARGS__))\n"
#define QUANTIFIER(name)                                                                           \
  "#define __CPROVER_" name "(...) __CPROVER_" name QUANTIFIER_OPENING                             \
  "__VA_ARGS__" QUANTIFIER_CLOSING "\n"
// As calls, they are unsupported where they are used, and no error.
#define VARIABLE(name) "#define __CPROVER_" name " __CPROVER_" name "()\n"

// Clang prints the attribute's string bare, so it brings the quotes that make literals of it.
// clang-format off
const char cbmc_prelude[] =
    "#define __PROVISO_TAGGED(...) __PROVISO_QUOTE(__PROVISO_TEXT(__VA_ARGS__))\n"
    "#define __PROVISO_ATTRIBUTE(text) __attribute__((__suppress__(\"\\\"\" text \"\\\"\")))\n"
    "#define __PROVISO_CLAUSE(text) __PROVISO_ATTRIBUTE(__PROVISO_TAGGED text)\n"
    CLAUSE("requires") CLAUSE("ensures") CLAUSE("assigns") CLAUSE("frees")
    CLAUSE("loop_invariant") CLAUSE("decreases")
    "enum { __proviso_implies, __proviso_quantified };\n"
    "typedef _Bool __CPROVER_bool;\n"
    "typedef __SIZE_TYPE__ __CPROVER_size_t;\n"
    "typedef __PTRDIFF_TYPE__ __CPROVER_ssize_t;\n"
    "_Bool __CPROVER_forall(_Bool, int), __CPROVER_exists(_Bool, int),"
    " __CPROVER_is_fresh(const volatile void *, __SIZE_TYPE__),"
    " __CPROVER_r_ok(const volatile void *, ...), __CPROVER_w_ok(const volatile void *, ...),"
    " __CPROVER_rw_ok(const volatile void *, ...),"
    " __CPROVER_same_object(const volatile void *, const volatile void *),"
    " __CPROVER_pointer_in_range_dfcc(const volatile void *, const volatile void *,"
    " const volatile void *);\n"
    "__SIZE_TYPE__ __CPROVER_POINTER_OFFSET(const volatile void *),"
    " __CPROVER_OBJECT_SIZE(const volatile void *);\n"
    "#if __STDC_VERSION__ > 201710L\n"
    "void __CPROVER_assume(...), __CPROVER_assert(...);\n"
    "#else\n"
    "void __CPROVER_assume(), __CPROVER_assert();\n"
    "#endif\n"
    QUANTIFIER("forall") QUANTIFIER("exists")
    VARIABLE("max_malloc_size") VARIABLE("constant_infinity_uint");
// clang-format on

static const char opening[] = "\"\"\"__CPROVER_";

static bool is_clause(const Attribute *attribute) {
  return g_str_equal(attribute->name, "suppress") &&
         g_str_has_prefix(attribute->arguments, opening);
}

// --- Where a clause is written. That decides ranges only, never meaning. ---

static bool is_word_byte(char c) {
  return g_ascii_isalnum(c) || c == '_';
}

// Past the comment, literal, word or single character at `at`.
static const char *skip_item(const char *at) {
  if (at[0] == '/' && at[1] == '/')
    return at + strcspn(at, "\r\n");
  const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
  if (close)
    return close + 2;
  char first = *at++;
  if (first == '"' || first == '\'') {
    while (*at && *at != first && *at != '\n')
      at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == first);
  }
  while (is_word_byte(first) && is_word_byte(*at))
    at++;
  return at;
}

// The first name from `from` on that ends at `line`, with its arguments if it has any.
static bool find_use(Range from, unsigned line, Annotation *use) {
  const SourceFile *file = from.file;
  const char *text = file->text;
  for (const char *at = text + from.start; *at && !strchr("{;", *at); at = skip_item(at)) {
    if (!is_word_byte(*at))
      continue;
    if (source_position(file, at - text).line > line)
      break;
    const char *end = skip_item(at), *open = end + strspn(end, " \t\r\n");
    bool has_arguments = *open == '(';
    end = has_arguments ? open : end;
    for (int depth = 0; has_arguments && *end && (end == open || depth > 0); end = skip_item(end))
      depth += (*end == '(') - (*end == ')');
    if (source_position(file, end - text).line != line)
      continue;
    use->comment = use->text = (Range){file, at - text, end - text};
    if (has_arguments && *end)
      use->text = (Range){file, open + 1 - text, end - 1 - text};
    return true;
  }
  return false;
}

// `attributes` are written from `start` on.
static GPtrArray *clauses_from(Arena *arena, const GPtrArray *attributes, Range start) {
  GPtrArray *clauses = arena_list(arena);
  Annotation place = {start, start, .is_c = true};
  FOR_EACH(const Attribute, attribute, attributes) {
    const char *keyword = attribute->arguments + strlen(opening);
    int length = (int)strcspn(keyword, " ");
    char *text = NULL;
    unsigned line = g_ascii_strtoull(keyword + length, &text, 10);
    if (start.file && find_use(start, line, &place))
      start.start = place.comment.end;
    CbmcClause clause = {arena_printf(arena, "%.*s", length, keyword), place};
    clause.annotation.expanded =
        arena_printf(arena, "\"%.*s", MAX((int)strlen(text) - (int)strlen("\"\""), 0), text);
    list_add(clauses, arena_copy(arena, &clause, sizeof clause));
  }
  return clauses;
}

// --- Declarations and statements ---

static GPtrArray *printed_clauses(Arena *arena, Cursor declaration, bool with_body) {
  GPtrArray *clauses = arena_list(arena);
  FOR_EACH(const Attribute, attribute, printed_attributes(arena, declaration, with_body)) {
    if (is_clause(attribute))
      list_add(clauses, attribute);
  }
  return clauses;
}

GPtrArray *cbmc_clauses_of(Reader *reader, Cursor declaration, Diagnostics *diagnostics) {
  Arena *arena = reader_arena(reader);
  Range name = {0}, start = {0};
  FOR_EACH(const Attribute, attribute, attributes_of(arena, declaration)) {
    if (!g_str_equal(attribute->name, "suppress"))
      continue;
    name = name.file ? name : reader_name_range(reader, declaration);
    Range own = reader_name_range(reader, attribute->cursor);
    if (own.file == name.file && own.start >= name.start &&
        (!start.file || own.start < start.start))
      start = own;
  }
  const GPtrArray *found = name.file ? printed_clauses(arena, declaration, false) : NULL;
  if (!list_length(found))
    return NULL;
  if (declaration.kind == CXCursor_FunctionDecl)
    return clauses_from(arena, found, start.file ? start : name);
  diagnostics_add(diagnostics, SEVERITY_ERROR, "syntax", name,
                  "only a function or a loop can have a contract");
  return NULL;
}

bool cbmc_has_clauses(Cursor statement) {
  const char *text = statement.kind == CXCursor_UnexposedStmt
                         ? spelled_text(cursor_extent(statement).start)
                         : NULL;
  return text && g_str_has_prefix(text, "__attribute__((__suppress__(\"\\\"\" text");
}

void cbmc_complete_clauses(Reader *reader, const GPtrArray *nodes, Cursor definition,
                           Diagnostics *diagnostics) {
  Arena *arena = reader_arena(reader);
  const GPtrArray *all = printed_clauses(arena, definition, true);
  unsigned next = printed_clauses(arena, definition, false)->len;
  FOR_EACH(Node, node, nodes) {
    GPtrArray *own = arena_list(arena);
    while (next < all->len && (!own->len || ((const Attribute *)all->pdata[next])->is_adjacent))
      list_add(own, all->pdata[next++]);
    next += !own->len;
    node->clauses = clauses_from(arena, own, node->range);
  }
  if (next != all->len)
    diagnostics_add(diagnostics, SEVERITY_ERROR, "syntax", reader_name_range(reader, definition),
                    "a clause in this function stands neither after its parameters nor between "
                    "the head and the body of a loop");
}
