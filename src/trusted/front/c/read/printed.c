// What libclang's tree leaves out and its printer does not: which parts a `for` lacks, the types of
// a _Generic, the text of assembly, and the arguments of attributes. The k-th such node is the k-th
// such keyword in the printed function.
#include "front/c/read/attributes.h"
#include "front/c/read/node.h"

#include <string.h>

static const char *skip_token(const char *at) {
  char first = *at++;
  if (first == '"' || first == '\'') {
    while (*at && *at != first)
      at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
  }
  while ((g_ascii_isalnum(first) || first == '_') && (g_ascii_isalnum(*at) || *at == '_'))
    at++;
  return at;
}

// The parts between `separator`s, up to the parenthesis that closes the one before `at`.
static GPtrArray *split(Arena *arena, const char *at, char separator) {
  GPtrArray *parts = arena_list(arena);
  const char *start = at;
  for (int depth = 0; *at && depth >= 0; at = skip_token(at)) {
    depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    if (depth < 0 || (depth == 0 && *at == separator)) {
      list_add(parts, g_strstrip(arena_printf(arena, "%.*s", (int)(at - start), start)));
      start = at + 1;
    }
  }
  return parts;
}

// For each of `count` uses of `opening`, its parts. NULL if the text has another number of them.
static GPtrArray *find_all(Arena *arena, Cursor declaration, const char *opening, char separator,
                           unsigned count) {
  GPtrArray *found = arena_list(arena);
  const char *text = cursor_printed(declaration);
  for (const char *at = text; *at; at = skip_token(at))
    if (strncmp(at, opening, strlen(opening)) == 0)
      list_add(found, split(arena, at + strcspn(at, "(") + 1, separator));
  return found->len == count ? found : NULL;
}

static void complete_for_loop(Arena *arena, Node *loop, const GPtrArray *header) {
  Node *parts[4] = {0};
  unsigned used = 0;
  for (unsigned i = 0; i < 4; i++) {
    bool is_there =
        i == 3 || loop->count == 4 || (i < list_length(header) && *(const char *)header->pdata[i]);
    if (is_there && used++ < loop->count)
      parts[i] = loop->children[used - 1];
  }
  if (used == loop->count) {
    node_adopt(arena, loop, parts, 4);
  } else {
    loop->kind = NODE_UNREADABLE;
    loop->name = "a for loop whose missing parts cannot be told apart";
  }
}

void node_complete_for_loops(Arena *arena, const GPtrArray *loops, Cursor declaration) {
  bool is_unclear = false;
  FOR_EACH(const Node, loop, loops)
    is_unclear |= loop->count == 2 || loop->count == 3;
  const GPtrArray *headers =
      is_unclear ? find_all(arena, declaration, "for (", ';', loops->len) : NULL;
  for (unsigned i = 0; i < loops->len; i++)
    complete_for_loop(arena, loops->pdata[i], headers ? headers->pdata[i] : NULL);
}

void node_complete_selections(Arena *arena, const GPtrArray *selections, Cursor declaration) {
  const GPtrArray *all =
      selections->len ? find_all(arena, declaration, "_Generic(", ',', selections->len) : NULL;
  for (unsigned i = 0; i < list_length(all); i++) {
    const Node *selection = selections->pdata[i];
    const GPtrArray *parts = all->pdata[i];
    for (unsigned k = 1; parts->len == selection->count && k < parts->len; k++) {
      const char *association = parts->pdata[k];
      selection->children[k]->selected_by =
          arena_printf(arena, "%.*s", (int)strcspn(association, ":"), association);
    }
  }
}

// `sections` are the template, the outputs, the inputs and so on.
static void complete_assembly(Arena *arena, Node *statement, const GPtrArray *sections) {
  statement->has_no_labels = sections->len <= 4;
  if (!statement->has_no_labels)
    return;
  unsigned count = 0;
  for (unsigned i = 1; i < MIN(sections->len, 3); i++) {
    FOR_EACH(const char, operand,
             split(arena, arena_printf(arena, "%s)", (char *)sections->pdata[i]), ',')) {
      const char *quote = strchr(operand, '"');
      if (quote && (count == statement->count || quote[1] == '['))
        return;
      if (quote)
        statement->children[count++]->constraint =
            arena_printf(arena, "%.*s", (int)strcspn(quote + 1, "\""), quote + 1);
    }
  }
  statement->is_barrier = count == statement->count &&
                          g_regex_match_simple("^\"( |\\\\[nt])*\"$", sections->pdata[0], 0, 0);
}

void node_complete_assembly(Arena *arena, const GPtrArray *statements, Cursor declaration) {
  const GPtrArray *all =
      statements->len ? find_all(arena, declaration, "asm ", ':', statements->len) : NULL;
  for (unsigned i = 0; i < list_length(all); i++)
    complete_assembly(arena, statements->pdata[i], all->pdata[i]);
}

// Quotes within the string of an attribute are printed bare.
static const char *arguments_end(const char *at) {
  for (int depth = 0; *at && (depth += (*at == '(') - (*at == ')')) > 0; at++)
    if (*at == '"')
      do
        at++;
      while (at[0] && at[1] && !(at[0] == '"' && at[-1] != '\\' && strchr(",)", at[1])));
  return at;
}

GPtrArray *printed_attributes(Arena *arena, Cursor declaration, bool with_body) {
  static const char gnu[] = "__attribute__((";
  const char *at = with_body ? cursor_printed(declaration) : cursor_printed_head(declaration);
  GPtrArray *found = arena_list(arena);
  const char *previous = NULL;
  while (*at) {
    if (strncmp(at, gnu, strlen(gnu)) != 0 && strncmp(at, "[[", 2) != 0) {
      at = skip_token(at);
      continue;
    }
    bool is_adjacent = previous && previous + strspn(previous, ") \n") == at;
    const char *name = at + (*at == '[' ? 2 : strlen(gnu));
    if (*skip_token(name) == ':')
      name = skip_token(name) + strlen("::");
    const char *open = skip_token(name);
    at = *open == '(' ? arguments_end(open) : open;
    Attribute *attribute = ARENA_NEW(arena, Attribute);
    attribute->name = attribute_name(arena, name);
    attribute->is_adjacent = is_adjacent;
    previous = at;
    attribute->arguments =
        at > open ? arena_printf(arena, "%.*s", (int)(at - open - 1), open + 1) : "";
    list_add(found, attribute);
  }
  return found;
}
