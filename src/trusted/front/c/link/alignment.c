#include "front/c/link/alignment.h"

#include "front/c/link/types.h"

#include <string.h>

enum { UNREAD = -1, LONGEST_SHIFT = 30 };

// Values lie from 0 to ANY_ALIGNMENT, where C's arithmetic is exact. All else is UNREAD.
typedef struct {
  Loader *loader;
  Cursor declaration;
  const char *at; // in the declaration as clang prints it, so with no macros
} Argument;

typedef struct {
  const char *name;
  bool is_tag, is_ambiguous;
  Cursor found;
} Search;

static enum CXChildVisitResult find_named(Cursor cursor, G_GNUC_UNUSED Cursor parent, void *data) {
  Search *search = data;
  if (kind_is_declaration(cursor.kind) && cursor.kind != CXCursor_FieldDecl &&
      kind_is_tag(cursor.kind) == search->is_tag &&
      strcmp(cursor_spelling(cursor), search->name) == 0) {
    search->is_ambiguous |=
        !cursor_is_null(search->found) &&
        !cursor_equal(cursor_canonical(search->found), cursor_canonical(cursor));
    search->found = cursor;
  }
  return CXChildVisit_Recurse;
}

// Null unless the file and the function around the declaration give the name one meaning.
static Cursor meaning_of(const Argument *argument, const char *name, bool is_tag) {
  Search search = {name, is_tag, false, cursor_null()};
  Tree *tree = cursor_tree(argument->declaration);
  Cursor function = cursor_semantic_parent(argument->declaration);
  g_autoptr(GArray) all = tree_foreground(tree);
  g_autoptr(GArray) background = tree_background(tree, name);
  g_array_append_vals(all, background->data, background->len);
  for (unsigned i = 0; i < all->len; i++) {
    Cursor each = g_array_index(all, Declaration, i).cursor;
    find_named(each, each, &search);
    if (kind_is_tag(each.kind))
      cursor_visit(each, find_named, &search);
  }
  if (function.kind == CXCursor_FunctionDecl)
    cursor_visit(function, find_named, &search);
  return search.is_ambiguous ? cursor_null() : search.found;
}

static bool skip(Argument *argument, const char *token) {
  argument->at += strspn(argument->at, " ");
  bool is_there = g_str_has_prefix(argument->at, token);
  argument->at += is_there ? strlen(token) : 0;
  return is_there;
}

// Of a type or a variable that is named up to the next `)`. It reads on only if it is one.
static int64_t measure(Argument *argument, bool is_size) {
  size_t length = strcspn(argument->at, "()");
  g_autofree char *name = g_strndup(argument->at, length);
  const Type *basic = g_str_has_suffix(name, "*") ? c_pointer_to(argument->loader, type_void())
                                                  : c_basic_type(argument->loader, name);
  const char *space = strchr(name, ' ');
  bool is_tag = g_regex_match_simple("^(struct|union|enum) ", name, G_REGEX_RAW, 0);
  Cursor named = basic ? cursor_null() : meaning_of(argument, is_tag ? space + 1 : name, is_tag);
  int64_t amount = basic ? (int64_t)(is_size ? basic->size : basic->align) : UNREAD;
  if (!cursor_is_null(named) &&
      (is_tag || named.kind == CXCursor_TypedefDecl || (is_size && named.kind == CXCursor_VarDecl)))
    amount = is_size ? ctype_size(cursor_type(named)) : ctype_alignment(cursor_type(named));
  if (amount < 0 || argument->at[length] != ')')
    return UNREAD;
  argument->at += length;
  return amount;
}

static int64_t read_choice(Argument *argument);

static int64_t read_primary(Argument *argument) {
  if (skip(argument, "(")) {
    int64_t inner = read_choice(argument);
    return skip(argument, ")") ? inner : UNREAD;
  }
  size_t length = strspn(argument->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
  g_autofree char *word = g_strndup(argument->at, length);
  argument->at += length;
  if (g_ascii_isdigit(word[0]))
    return *argument->at == '.' ? UNREAD : g_ascii_strtoll(word, NULL, 10);
  if (g_regex_match_simple("^(sizeof|_*[aA]lignof_*)$", word, G_REGEX_RAW, 0)) {
    int64_t amount = skip(argument, "(") ? measure(argument, word[0] == 's') : UNREAD;
    return skip(argument, ")") ? amount : UNREAD;
  }
  Cursor named = meaning_of(argument, word, false);
  return named.kind == CXCursor_EnumConstantDecl ? cursor_enum_value(named) : UNREAD;
}

static bool is_read(int64_t value) {
  return value >= 0 && value < ANY_ALIGNMENT;
}

static int64_t operate(const char *symbol, int64_t left, int64_t right) {
  bool is_shift = symbol[0] == symbol[1];
  if (!is_read(left) || !is_read(right) || (is_shift && right > LONGEST_SHIFT))
    return UNREAD;
  switch (symbol[0]) {
  case '*': return left * right;
  case '/': return right ? left / right : UNREAD;
  case '+': return left + right;
  case '-': return left - right;
  case '<': return is_shift ? left << right : left < right;
  default: return is_shift ? left >> right : left > right;
  }
}

static int64_t read_operation(Argument *argument, unsigned level) {
  static const char *const levels[][2] = {{"< ", "> "}, {"<<", ">>"}, {"+", "-"}, {"*", "/"}};
  if (level == G_N_ELEMENTS(levels))
    return read_primary(argument);
  int64_t value = read_operation(argument, level + 1);
  for (unsigned i = 0; i < 2;) {
    bool is_next = skip(argument, levels[level][i]);
    if (is_next)
      value = operate(levels[level][i], value, read_operation(argument, level + 1));
    i = is_next ? 0 : i + 1;
  }
  return value;
}

static int64_t read_choice(Argument *argument) {
  int64_t test = read_operation(argument, 0);
  if (!skip(argument, "?"))
    return test;
  int64_t then = read_choice(argument);
  int64_t otherwise = skip(argument, ":") ? read_choice(argument) : UNREAD;
  return !is_read(test) ? UNREAD : test ? then : otherwise;
}

uint64_t written_alignment(Loader *loader, Cursor declaration) {
  g_autoptr(GArray) children = cursor_children(declaration);
  unsigned count = 0;
  for (unsigned i = 0; i < children->len; i++)
    count += g_array_index(children, Cursor, i).kind == CXCursor_AlignedAttr;
  if (count == 0)
    return 0;
  g_autoptr(GRegex) regex = g_regex_new(
      "(?:__attribute__\\(\\(|gnu::)aligned\\b|\\b(?:_Alignas|alignas)\\b", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  const char *text = cursor_printed(declaration);
  uint64_t greatest = 0;
  for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL), count--) {
    int end = 0;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    Argument argument = {loader, declaration, text + end};
    int64_t asked = 2 * (int64_t)loader->program->target.pointer_size; // with no argument
    if (skip(&argument, "(")) {
      asked = measure(&argument, false);
      asked = asked == UNREAD ? read_choice(&argument) : asked;
    }
    greatest = MAX(greatest,
                   is_read(asked) && strchr(")]", *argument.at) ? (uint64_t)asked : ANY_ALIGNMENT);
  }
  return count == 0 ? greatest : ANY_ALIGNMENT;
}
