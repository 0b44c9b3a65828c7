// Initialisers, which libclang gives as written: with designators, and with braces left out.
// This follows the current object of C17 6.7.9.
#include "front/c/lower/initializers.h"

#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/order.h"
#include "front/c/lower/values.h"
#include "front/c/read/dates.h"

enum { RANGE_LIMIT = 1 << 16 };

// What has been said of one object: a whole value, or something of some of its parts.
typedef struct {
  const Type *type;
  const Expr *value;
  GTree *parts; // position to Part
  bool has_effects;
} Part;

typedef struct {
  Part *part;
  int64_t position;
} Level;

typedef struct {
  Lowering *lowering;
  GArray *leaves;    // Operand
  GPtrArray *owners; // for each leaf, its Part and then the placeholder that this was given
} Initializer;

static void fill(Initializer *initializer, Part *part, const Node *node);

static int compare_positions(const void *a, const void *b) {
  return ((intptr_t)a > (intptr_t)b) - ((intptr_t)a < (intptr_t)b);
}

static int64_t part_count(const Type *type) {
  if (type->kind == TYPE_ARRAY)
    return type->length < 0 ? INT64_MAX : type->length;
  return list_length(type->fields);
}

static Part *part_at(Lowering *lowering, Part *whole, int64_t position) {
  void *key = GSIZE_TO_POINTER(position);
  Part *part = whole->parts ? g_tree_lookup(whole->parts, key) : NULL;
  if (part)
    return part;
  if (!whole->parts || whole->type->is_union)
    whole->parts =
        arena_own(lowering->arena, g_tree_new(compare_positions), (GDestroyNotify)g_tree_unref);
  part = ARENA_NEW(lowering->arena, Part);
  part->type = whole->type->kind == TYPE_ARRAY ? whole->type->element
                                               : type_field(whole->type, position)->type;
  g_tree_insert(whole->parts, key, part);
  return part;
}

static const Node *string_for(const Type *type, const Node *node) {
  node = node_without_conversions(node);
  return type->kind == TYPE_ARRAY && type->element->kind == TYPE_INT &&
                 node->kind == CXCursor_StringLiteral
             ? node
             : NULL;
}

static void fill_string(Lowering *lowering, Part *part, const Node *literal) {
  g_autoptr(GArray) units = string_literal_units(literal->cursor);
  g_autofree const Expr **dated = dated_units(lowering->arena, units, literal->range);
  for (unsigned i = 0; i < units->len && i < part_count(part->type); i++)
    part_at(lowering, part, i)->value = c_wrap(
        lowering,
        dated && dated[i] ? dated[i]
                          : c_small_at(lowering, g_array_index(units, uint32_t, i), literal->range),
        part->type->element, literal->range);
}

static Level *innermost(GArray *levels) {
  return &g_array_index(levels, Level, levels->len - 1);
}

static void descend(Lowering *lowering, GArray *levels, Range range) {
  Level next = {part_at(lowering, innermost(levels)->part, innermost(levels)->position), 0};
  if (next.part->value)
    c_mark_unsupported(lowering, range, "an initialiser that overrides part of a struct value");
  g_array_append_val(levels, next);
}

// Gives `node` to the next object that can take it, and moves past that.
static void fill_next(Initializer *initializer, GArray *levels, const Node *node) {
  Lowering *lowering = initializer->lowering;
  for (;;) {
    Level *level = innermost(levels);
    if (level->position >= part_count(level->part->type)) {
      if (levels->len == 1)
        return; // one too many, which clang allows
      g_array_set_size(levels, levels->len - 1);
      level = innermost(levels);
      level->position = level->part->type->is_union ? INT64_MAX : level->position + 1;
      continue;
    }
    Part *part = part_at(lowering, level->part, level->position);
    if (node->kind == CXCursor_InitListExpr || !type_is_aggregate(part->type) ||
        string_for(part->type, node) || c_type_of(lowering, node) == part->type) {
      if (part->type->kind == TYPE_ARRAY && part->type->length < 0)
        c_mark_unsupported(lowering, node->range, "an initialiser for a flexible array member");
      fill(initializer, part, node);
      level->position = level->part->type->is_union ? INT64_MAX : level->position + 1;
      return;
    }
    descend(lowering, levels, node->range);
  }
}

static int64_t index_value(Lowering *lowering, const Node *node) {
  mpz_ptr value = arena_integer(lowering->arena);
  if (!cursor_integer(node->cursor, value))
    c_mark_unsupported(lowering, node->range, "this designator");
  return mpz_get_si(value);
}

// `[1 ... 3]` and `[1][3]` have the same children.
static bool is_range(Lowering *lowering, const Type *array, const Node *first, const Node *second) {
  if (second->kind == CXCursor_MemberRef)
    return false;
  if (array->element->kind != TYPE_ARRAY)
    return true;
  if (!first->range.file || first->range.file != second->range.file ||
      first->range.end >= second->range.start) {
    c_mark_unsupported(lowering, first->range, "nested array designators in a macro");
    return false;
  }
  return g_strstr_len(first->range.file->text + first->range.end,
                      second->range.start - first->range.end, "...") != NULL;
}

// Follows the designators of `entry` from number `next` on, and fills what they lead to.
static void designate(Initializer *initializer, GArray *levels, const Node *entry, unsigned next) {
  Lowering *lowering = initializer->lowering;
  unsigned last = entry->count - 1;
  if (next == last) {
    fill_next(initializer, levels, entry->children[last]);
    return;
  }
  const Node *designator = entry->children[next];
  if (designator->kind == CXCursor_MemberRef) {
    const char *name = cursor_spelling(designator->cursor);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    // Clang adds a designator for each anonymous member on the way; find_member needs none.
    if (c_find_member(lowering->loader, innermost(levels)->part->type, name, path)) {
      for (unsigned i = path->len; i-- > 0;) {
        innermost(levels)->position = ((const Field *)path->pdata[i])->index;
        if (i > 0 || next + 1 < last)
          descend(lowering, levels, entry->range);
      }
    } else if (next + 1 == last) {
      c_mark_unsupported(lowering, entry->range, "this designator");
      return;
    }
    designate(initializer, levels, entry, next + 1);
    return;
  }
  int64_t low = index_value(lowering, designator), high = low;
  const Type *array = innermost(levels)->part->type;
  if (array->kind == TYPE_ARRAY && next + 1 < last &&
      is_range(lowering, array, designator, entry->children[next + 1]))
    high = index_value(lowering, entry->children[++next]);
  if (array->kind != TYPE_ARRAY || high - low > RANGE_LIMIT || (high > low && entry->has_effects)) {
    c_mark_unsupported(lowering, entry->range, "this range of designators");
    return;
  }
  unsigned depth = levels->len;
  for (int64_t position = low; position <= high; position++) {
    g_array_set_size(levels, depth);
    innermost(levels)->position = position;
    if (next + 1 < last)
      descend(lowering, levels, entry->range);
    designate(initializer, levels, entry, next + 1);
  }
}

static void fill(Initializer *initializer, Part *part, const Node *node) {
  Lowering *lowering = initializer->lowering;
  part->value = NULL;
  part->parts = NULL;
  bool is_list = node->kind == CXCursor_InitListExpr;
  const Node *string = string_for(part->type, is_list && node->count ? node->children[0] : node);
  if (string) {
    fill_string(lowering, part, string);
  } else if (!is_list) {
    part->value = c_zero_of(lowering, part->type, node->range); // until the leaf is lowered
    g_array_append_val(initializer->leaves, (Operand){.node = node});
    list_add(initializer->owners, part);
    list_add(initializer->owners, part->value);
  } else if (!type_is_aggregate(part->type)) {
    if (node->count)
      fill(initializer, part, node->children[0]);
  } else {
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
    g_array_append_val(levels, ((Level){part, 0}));
    for (unsigned i = 0; i < node->count; i++) {
      const Node *entry = node->children[i];
      if (entry->kind == CXCursor_UnexposedExpr && node_type(entry).kind == CXType_Void) {
        g_array_set_size(levels, 1);
        designate(initializer, levels, entry, 0);
      } else {
        fill_next(initializer, levels, entry);
      }
    }
  }
}

static const Expr *value_of(Lowering *lowering, const Part *part, Range range) {
  if (part->value || !part->parts)
    return part->value ? part->value : c_zero_of(lowering, part->type, range);
  int64_t *positions = ARENA_ARRAY(lowering->arena, int64_t, g_tree_nnodes(part->parts));
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  for (GTreeNode *at = g_tree_node_first(part->parts); at; at = g_tree_node_next(at)) {
    positions[values->len] = (int64_t)GPOINTER_TO_SIZE(g_tree_node_key(at));
    list_add(values, value_of(lowering, g_tree_node_value(at), range));
  }
  Expr *aggregate = expr_new(lowering->arena, EXPR_AGGREGATE, part->type, range, values->len,
                             (const Expr **)values->pdata);
  aggregate->positions = positions;
  return aggregate;
}

static unsigned effects_kept(const Part *part) {
  unsigned count = part->has_effects;
  for (GTreeNode *at = part->parts ? g_tree_node_first(part->parts) : NULL; at;
       at = g_tree_node_next(at))
    count += effects_kept(g_tree_node_value(at));
  return count;
}

const Expr *lower_initializer(Lowering *lowering, const Node *node, const Type *type) {
  g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(Operand));
  g_autoptr(GPtrArray) owners = g_ptr_array_new();
  Initializer initializer = {lowering, leaves, owners};
  Part whole = {.type = type};
  fill(&initializer, &whole, node);
  Operand *operands = (Operand *)leaves->data;
  lower_operands(lowering, node, operands, leaves->len);
  for (size_t i = 0; i < leaves->len; i++) {
    Part *part = owners->pdata[2 * i];
    if (part->value != owners->pdata[2 * i + 1])
      continue; // a later entry has overridden it
    part->value = c_convert(lowering, operands[i].result, part->type, operands[i].node->range);
    part->has_effects = operands[i].node->has_effects;
  }
  unsigned effects = 0;
  for (size_t i = 0; i < leaves->len; i++)
    effects += operands[i].node->has_effects;
  if (effects && effects != effects_kept(&whole)) // C lets a compiler skip them
    c_mark_unsupported(lowering, node->range, "an initialiser with effects that is overridden");
  return value_of(lowering, &whole, node->range);
}
