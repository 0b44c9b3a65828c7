#include "front/c/read/node.h"

#include "front/c/read/clauses.h"
#include "front/c/read/placement.h"
#include "front/c/read/reader_state.h"

#include <string.h>

typedef struct {
  Reader *reader;
  Arena *arena;
  Diagnostics *diagnostics;
  unsigned depth;
  bool failed, in_ghost, has_attributes;
  GPtrArray *for_loops, *selections, *assembly, *clauses; // Node, in the order of their keywords
} Builder;

static Node *read_node(Builder *builder, Cursor cursor);

// The declarations that start a `for` are gathered in a compound too.
static bool is_block(const Node *node) {
  return node->kind == CXCursor_CompoundStmt &&
         !(node->count && node->cursor.kind == CXCursor_VarDecl);
}

void node_adopt(Arena *arena, Node *node, Node *const *children, unsigned count) {
  node->children = count ? arena_copy(arena, children, count * sizeof(Node *)) : NULL;
  node->count = count;
  for (unsigned i = 0; i < count; i++)
    if (children[i]) {
      children[i]->parent = node;
      children[i]->index = i;
      node->has_effects |= children[i]->has_effects;
      node->has_wide_field |= children[i]->has_wide_field;
      node->has_literal |= children[i]->has_literal && !is_block(children[i]);
    }
}

Node *c_node_new(Arena *arena, int kind, const Node *like, Node *const *children, unsigned count) {
  Node *node = ARENA_NEW(arena, Node);
  *node = (Node){
      .kind = kind, .cursor = like->cursor, .range = like->range, .is_ghost = like->is_ghost};
  node_adopt(arena, node, children, count);
  return node;
}

ClangType node_type(const Node *node) {
  return ctype_canonical(cursor_type(node->cursor));
}

const Node *node_without_conversions(const Node *node) {
  while (node->kind == NODE_CONVERSION)
    node = node->children[0];
  return node;
}

bool node_is_zero_literal(const Node *node) {
  mpz_t value;
  mpz_init(value);
  bool is_zero = node_without_conversions(node)->count == 0 &&
                 cursor_integer(node->cursor, value) && mpz_sgn(value) == 0;
  mpz_clear(value);
  return is_zero;
}

Node *node_item_holding(const Node *compound, Node *node) {
  while (node && node->parent != compound)
    node = node->parent;
  return node;
}

static uint32_t read_digits(const char **at, int base, unsigned most) {
  uint32_t value = 0;
  for (; most && g_ascii_isxdigit(**at) && g_ascii_xdigit_value(**at) < base; most--)
    value = value * base + g_ascii_xdigit_value(*(*at)++);
  return value;
}

static uint32_t read_escape(const char **at) {
  static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
  if (g_ascii_isdigit(**at))
    return read_digits(at, 8, 3);
  char letter = *(*at)++;
  if (letter == 'x' || letter == 'u' || letter == 'U')
    return read_digits(at, 16, letter == 'u' ? 4 : 8);
  return strchr(letters, letter) ? meanings[strchr(letters, letter) - letters] : letter;
}

// Clang spells a literal anew from its value, in ASCII.
GArray *string_literal_units(Cursor literal) {
  const char *at = cursor_spelling(literal);
  // No unit is spelled with less than a character.
  GArray *units = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(uint32_t)), strlen(at));
  unsigned count = 0;
  bool is_utf16 = g_str_has_prefix(at, "u\"");
  for (at = strchr(at, '"'); *at;) {
    uint32_t unit = (unsigned char)*at++;
    if (unit == '"')
      continue;
    if (unit == '\\')
      unit = read_escape(&at);
    if (is_utf16 && unit > 0xFFFF) {
      g_array_index(units, uint32_t, count++) = 0xD800 + ((unit - 0x10000) >> 10);
      unit = 0xDC00 + (unit & 0x3FF);
    }
    g_array_index(units, uint32_t, count++) = unit;
  }
  return g_array_set_size(units, count);
}

static enum CXChildVisitResult find_literal(Cursor cursor, Cursor parent, void *found) {
  (void)parent;
  *(Cursor *)found = cursor;
  return cursor.kind == CXCursor_StringLiteral ? CXChildVisit_Break : CXChildVisit_Recurse;
}

Node *node_read_annotation(Reader *reader, Cursor declaration, const char *name) {
  const Marker *marker = declaration.kind == CXCursor_VarDecl ? reader_marker(reader, name) : NULL;
  Cursor literal;
  if (!marker || !cursor_visit(declaration, find_literal, &literal))
    return NULL;
  g_autoptr(GArray) units = string_literal_units(literal);
  char *text = arena_alloc(reader_arena(reader), units->len + 1);
  for (unsigned i = 0; i < units->len; i++)
    text[i] = (char)g_array_index(units, uint32_t, i);
  Node *node = ARENA_NEW(reader_arena(reader), Node);
  *node = (Node){.kind = NODE_ANNOTATION,
                 .cursor = declaration,
                 .range = marker->annotation.comment,
                 .name = text,
                 .marker = marker};
  return node;
}

static void fail(Builder *builder, const char *code, Range range, const char *message) {
  if (!builder->failed)
    diagnostics_add(builder->diagnostics, SEVERITY_ERROR, code, range, "%s", message);
  builder->failed = true;
}

static Node *leaf(Builder *builder, Cursor cursor) {
  Span extent = cursor_extent(cursor);
  Location start = extent.start;
  Node *node = ARENA_NEW(builder->arena, Node);
  *node = (Node){.kind = cursor.kind,
                 .cursor = cursor,
                 .range = reader_range(builder->reader, extent),
                 // Ghost code in a macro's body may use the macro's arguments.
                 .is_ghost = reader_is_ghost(builder->reader, start) ||
                             (builder->in_ghost && location_is_in_macro(start))};
  return node;
}

static Cursor child_at(const GArray *children, unsigned index) {
  return g_array_index(children, Cursor, index);
}

static enum CXChildVisitResult find_prefix(Cursor cursor, Cursor parent, void *found) {
  (void)parent;
  *(Cursor *)found = cursor;
  return cursor.kind == CXCursor_DeclStmt ? CXChildVisit_Recurse : CXChildVisit_Break;
}

// The annotation of `if (0) { marker } else statement`.
static Node *read_prefix(Builder *builder, const GArray *parts) {
  Cursor first = cursor_null();
  if (parts->len != 3 || child_at(parts, 0).kind != CXCursor_IntegerLiteral)
    return NULL;
  cursor_visit(child_at(parts, 1), find_prefix, &first);
  const char *name = cursor_spelling(first);
  return g_str_has_prefix(name, PREFIX_MARKER_NAME)
             ? node_read_annotation(builder->reader, first, name)
             : NULL;
}

static Node *read_case(Builder *builder, Cursor cursor, const GArray *parts) {
  // The extent of a case covers all those that follow it at once, so only its start is asked for.
  Node *node = ARENA_NEW(builder->arena, Node);
  *node = (Node){.kind = cursor.kind,
                 .cursor = cursor,
                 .range = reader_name_range(builder->reader, cursor),
                 .is_ghost = reader_is_ghost(builder->reader, cursor_location(cursor))};
  Node *bounds[2];
  unsigned count = MIN(parts->len - 1, 2);
  for (unsigned i = 0; i < count; i++)
    bounds[i] = leaf(builder, child_at(parts, i));
  node_adopt(builder->arena, node, bounds, count);
  if (cursor.kind == CXCursor_LabelStmt)
    node->name = cursor_spelling(cursor);
  return node;
}

static void read_declarations(Builder *builder, const GArray *declarations, GPtrArray *items) {
  for (unsigned i = 0; i < declarations->len; i++) {
    Cursor cursor = child_at(declarations, i);
    const char *name = cursor_spelling(cursor);
    builder->has_attributes |= cursor_has_attributes(cursor);
    Node *node = node_read_annotation(builder->reader, cursor, name);
    if (!node) {
      node = cursor.kind == CXCursor_VarDecl ? read_node(builder, cursor) : leaf(builder, cursor);
      node->name = name;
    }
    list_add(items, node);
  }
}

static void read_items(Builder *builder, Cursor cursor, GPtrArray *items) {
  for (;;) {
    bool is_label = cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_CaseStmt ||
                    cursor.kind == CXCursor_DefaultStmt;
    if (!is_label && cursor.kind != CXCursor_IfStmt && cursor.kind != CXCursor_DeclStmt &&
        cursor.kind != CXCursor_UnexposedStmt)
      break;
    g_autoptr(GArray) parts = cursor_children(cursor);
    if (cursor.kind == CXCursor_DeclStmt) {
      read_declarations(builder, parts, items);
      return;
    }
    if (is_label) {
      list_add(items, read_case(builder, cursor, parts));
    } else if (cursor.kind == CXCursor_IfStmt) {
      Node *annotation = read_prefix(builder, parts);
      if (!annotation)
        break;
      list_add(items, annotation);
    } else if (parts->len != 1) { // with one, it is a statement with attributes
      break;
    } else if (cbmc_has_clauses(cursor)) {
      Node *clauses = leaf(builder, cursor);
      clauses->kind = NODE_CLAUSES;
      list_add(builder->clauses, clauses);
      list_add(items, clauses);
    } else {
      builder->has_attributes = true;
    }
    cursor = child_at(parts, parts->len - 1);
  }
  list_add(items, read_node(builder, cursor));
}

static Node *read_body(Builder *builder, Cursor cursor) {
  if (cursor.kind == CXCursor_CompoundStmt)
    return read_node(builder, cursor);
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  read_items(builder, cursor, items);
  const Node *last = items->len ? items->pdata[items->len - 1] : leaf(builder, cursor);
  if (last->kind == NODE_ANNOTATION)
    fail(builder, "syntax", last->range,
         "put braces round this annotation and the statement that follows it");
  return c_node_new(builder->arena, CXCursor_CompoundStmt, last, (Node **)items->pdata, items->len);
}

static bool is_body(Cursor statement, unsigned index, unsigned count) {
  switch (statement.kind) {
  case CXCursor_IfStmt: return index > 0;
  case CXCursor_DoStmt: return index == 0;
  case CXCursor_WhileStmt:
  case CXCursor_SwitchStmt:
  case CXCursor_ForStmt: return index == count - 1;
  default: return false;
  }
}

// Children that only spell a type are left out.
static bool is_operand(Cursor parent, Cursor child, bool is_last) {
  switch (parent.kind) {
  case CXCursor_CStyleCastExpr:
  case CXCursor_CompoundLiteralExpr: return is_last;
  case CXCursor_VarDecl: return kind_is_expression(child.kind);
  default:
    return kind_is_expression(child.kind) || kind_is_statement(child.kind) ||
           child.kind == CXCursor_MemberRef;
  }
}

static bool is_effect(Cursor cursor) {
  switch (cursor.kind) {
  case CXCursor_BinaryOperator: return cursor_binary_operator(cursor) == CXBinaryOperator_Assign;
  case CXCursor_UnaryOperator: return cursor_unary_operator(cursor) <= CXUnaryOperator_PreDec;
  case CXCursor_CompoundAssignOperator:
  case CXCursor_CallExpr:
  case CXCursor_StmtExpr: return true;
  default: return false;
  }
}

static bool is_builtin_effect(Cursor cursor) {
  const char *word = spelled_token(cursor_location(cursor));
  return word && (g_str_equal(word, "__builtin_va_arg") || g_str_has_prefix(word, "__atomic_") ||
                  g_str_has_prefix(word, "__c11_atomic_"));
}

static bool is_wide_field(Cursor cursor) {
  if (cursor.kind != CXCursor_MemberRefExpr)
    return false;
  Cursor field = cursor_referenced(cursor);
  int width = cursor_bit_width(field);
  ClangType type = ctype_canonical(cursor_type(field));
  return width > 16 && type.kind != CXType_Int && type.kind != CXType_UInt &&
         width < 8 * ctype_size(type);
}

// Ghost code consists of whole statements, trailing arguments and else branches.
static void check_ghost_boundary(Builder *builder, const Node *node) {
  for (unsigned i = 0; i < node->count; i++) {
    const Node *child = node->children[i];
    if (child->is_ghost == node->is_ghost || child->kind == NODE_ANNOTATION)
      continue;
    if (node->is_ghost)
      fail(builder, "ghost", child->range, "ghost code must not enclose real code");
    else if (node->kind == CXCursor_CaseStmt || child->kind == CXCursor_CaseStmt ||
             child->kind == CXCursor_DefaultStmt)
      fail(builder, "ghost", child->range, "a ghost case would change the flow of real code");
    else if (node->kind != CXCursor_CompoundStmt && !(node->kind == CXCursor_CallExpr && i > 0) &&
             !(node->kind == CXCursor_IfStmt && i == 2))
      fail(builder, "ghost", child->range,
           "this ghost code would change the real code round it; add braces or move it");
  }
  if (!node->is_ghost && node->kind == CXCursor_UnaryOperator &&
      reader_is_ghost(builder->reader, cursor_extent(node->cursor).end))
    fail(builder, "ghost", node->range, "ghost code cannot stand inside an expression");
}

static void read_children(Builder *builder, Node *node, const GArray *parts) {
  if (parts->len == 0)
    return;
  g_autoptr(GPtrArray) children = g_ptr_array_new();
  for (unsigned i = 0; i < parts->len; i++) {
    Cursor part = child_at(parts, i);
    // In `a ?: b` the first operand stands three times.
    bool is_repeat = node->kind == CXCursor_UnexposedExpr && parts->len == 4 && i > 0 && i < 3 &&
                     cursor_equal(child_at(parts, 0), child_at(parts, 1));
    if (is_repeat)
      node->name = "?:";
    else if (node->kind == CXCursor_CompoundStmt)
      read_items(builder, part, children);
    else if (is_body(node->cursor, i, parts->len) || part.kind == CXCursor_DeclStmt)
      list_add(children, read_body(builder, part));
    else if (is_operand(node->cursor, part, i + 1 == parts->len))
      list_add(children, read_node(builder, part));
  }
  node_adopt(builder->arena, node, (Node **)children->pdata, children->len);
}

static Node *read_node(Builder *builder, Cursor cursor) {
  if (builder->depth >= NESTING_LIMIT || builder->failed) {
    Node *node = ARENA_NEW(builder->arena, Node);
    fail(builder, "limit", reader_name_range(builder->reader, cursor),
         arena_printf(builder->arena, "this is nested past the limit of %d levels", NESTING_LIMIT));
    return node;
  }
  g_autoptr(GArray) parts = cursor_children(cursor);
  if (cursor.kind == CXCursor_ParenExpr)
    return read_node(builder, child_at(parts, 0));
  Node *node = leaf(builder, cursor);
  if (cursor.kind == CXCursor_ForStmt)
    list_add(builder->for_loops, node);
  if (cursor.kind == CXCursor_GCCAsmStmt)
    list_add(builder->assembly, node);
  if (cursor.kind == CXCursor_GenericSelectionExpr)
    list_add(builder->selections, node);
  if (cursor.kind == CXCursor_UnexposedExpr && parts->len == 1 &&
      span_equal(cursor_extent(cursor), cursor_extent(child_at(parts, 0))))
    node->kind = NODE_CONVERSION;
  node->has_effects =
      is_effect(cursor) || (node->kind == CXCursor_UnexposedExpr && is_builtin_effect(cursor));
  node->has_wide_field = is_wide_field(cursor);
  node->has_literal = cursor.kind == CXCursor_CompoundLiteralExpr;
  bool was_in_ghost = builder->in_ghost;
  builder->in_ghost = node->is_ghost;
  builder->depth++;
  read_children(builder, node, parts);
  builder->depth--;
  builder->in_ghost = was_in_ghost;
  check_ghost_boundary(builder, node);
  return node;
}

static Node *read_tree(Reader *reader, Cursor root, Cursor printed, Diagnostics *diagnostics) {
  void *early = NULL;
  if (g_hash_table_steal_extended(reader->read_ahead, root.handle, NULL, &early))
    return early;
  g_autoptr(GPtrArray) for_loops = g_ptr_array_new();
  g_autoptr(GPtrArray) selections = g_ptr_array_new();
  g_autoptr(GPtrArray) assembly = g_ptr_array_new();
  g_autoptr(GPtrArray) clauses = g_ptr_array_new();
  Builder builder = {.reader = reader,
                     .clauses = clauses,
                     .assembly = assembly,
                     .arena = reader_arena(reader),
                     .diagnostics = diagnostics,
                     .for_loops = for_loops,
                     .selections = selections};
  Node *node = read_node(&builder, root);
  if (builder.failed)
    return NULL;
  node_complete_for_loops(builder.arena, for_loops, printed);
  node_complete_selections(builder.arena, selections, printed);
  node_complete_assembly(builder.arena, assembly, printed);
  if (clauses->len || builder.has_attributes)
    cbmc_complete_clauses(reader, clauses, printed, diagnostics);
  placement_place_nodes(reader, printed, node, diagnostics);
  node_resolve_jumps(builder.arena, node);
  return node;
}

Node *node_read_function(Reader *reader, Cursor definition, Diagnostics *diagnostics) {
  g_autoptr(GArray) parts = cursor_children(definition);
  for (unsigned i = 0; i < parts->len; i++)
    if (child_at(parts, i).kind == CXCursor_CompoundStmt)
      return read_tree(reader, child_at(parts, i), definition, diagnostics);
  return NULL;
}

Node *node_read_initializer(Reader *reader, Cursor variable, Diagnostics *diagnostics) {
  return read_tree(reader, cursor_initializer(variable), variable, diagnostics);
}

void node_read_ahead(Reader *reader, Tree *tree) {
  g_autoptr(GArray) declarations = tree_knows_foreground(tree) ? tree_foreground(tree) : NULL;
  Diagnostics *quiet = diagnostics_new(reader->own);
  for (unsigned i = 0; declarations && i < declarations->len && !quiet->items->len; i++) {
    Cursor declaration = g_array_index(declarations, Declaration, i).cursor;
    Cursor root = cursor_known_contents(declaration);
    Node *node = cursor_is_null(root) ? NULL : read_tree(reader, root, declaration, quiet);
    if (node && !quiet->items->len)
      g_hash_table_insert(reader->read_ahead, root.handle, node);
  }
}

GPtrArray *node_read_lengths(Reader *reader, Cursor parameter, Diagnostics *diagnostics) {
  GPtrArray *lengths = arena_list(reader_arena(reader));
  g_autoptr(GArray) parts = cursor_children(parameter);
  for (unsigned i = 0; i < parts->len; i++) {
    Node *length = kind_is_expression(child_at(parts, i).kind)
                       ? read_tree(reader, child_at(parts, i), parameter, diagnostics)
                       : NULL;
    if (length)
      list_add(lengths, length);
  }
  return lengths;
}

bool node_reads_const_object(const Node *node) {
  bool reads = node->kind == CXCursor_DeclRefExpr &&
               cursor_referenced(node->cursor).kind == CXCursor_VarDecl &&
               ctype_is_const(node_type(node));
  for (unsigned i = 0; i < node->count && node->kind != CXCursor_UnaryExpr; i++)
    reads |= node->children[i] && node_reads_const_object(node->children[i]);
  return reads;
}
