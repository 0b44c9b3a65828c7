// The regions of expressions. One that is not recognised may give any pointer that it is given.
#include "analysis/accesses.h"
#include "analysis/tracer.h"
#include "core/derivation.h"
#include "core/traits.h"

// What a set, list or map is made of.
static const Type *carried(const Type *type) {
  while (type->kind == TYPE_SET || type->kind == TYPE_LIST || type->kind == TYPE_MAP)
    type = type->element;
  return type;
}

static bool is_pointer(const Expr *expr) {
  return carried(expr->type)->kind == TYPE_POINTER;
}

static bool is_pointer_cast(const Expr *expr) {
  return expr->kind == EXPR_CAST && is_pointer(expr) && is_pointer(expr->operands[0]);
}

static bool is_pointer_move(const Expr *expr) {
  return (expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) && is_pointer(expr);
}

static bool is_zero(const Expr *expr) {
  return expr->kind == EXPR_INTEGER && mpz_sgn(expr->integer) == 0;
}

static bool is_wide_scalar(const Type *type) {
  return !type_is_aggregate(type) && type->size > 1;
}

// --- Accesses ---

static const Variable *place_root_variable(const Expr *place) {
  const Expr *root = place_root(place);
  if (root->kind == EXPR_VARIABLE)
    return root->variable->type->kind == TYPE_POINTER ? NULL : root->variable;
  return root->kind == EXPR_DEREF || root->kind == EXPR_INDEX ? pointer_root(root->operands[0])
                                                              : NULL;
}

const Variable *pointer_root(const Expr *pointer) {
  while (is_pointer_cast(pointer) || is_pointer_move(pointer))
    pointer = pointer->operands[0];
  if (place_addressed(pointer))
    return place_root_variable(pointer->operands[0]);
  const Variable *variable = pointer->kind == EXPR_VARIABLE ? pointer->variable : NULL;
  return variable && variable->kind == VARIABLE_PARAMETER && !variable->in_memory &&
                 !variable->is_assigned
             ? variable
             : NULL;
}

static void add_touch(const Tracer *tracer, Touch touch) {
  list_add(tracer->usage->touches, arena_copy(tracer->regions->arena, &touch, sizeof touch));
}

void trace_query(const Tracer *tracer, Query query) {
  list_add(tracer->usage->queries, arena_copy(tracer->regions->arena, &query, sizeof query));
}

static void use_type(const Tracer *tracer, const Type *type) {
  leaves_add_all(tracer->program, tracer->usage->leaves, type);
  if (type->kind == TYPE_INT) {
    void *key = GUINT_TO_POINTER(leaf_key((Leaf){type, false}));
    int excess = GPOINTER_TO_INT(g_hash_table_lookup(tracer->signs, key));
    g_hash_table_insert(tracer->signs, key, GINT_TO_POINTER(excess + (type->is_signed ? 1 : -1)));
  }
  if (type_holds_packed(tracer->program, type) ||
      (!type_is_aggregate(type) && type->align < MIN(type->size, 4)))
    tracer->usage->bytes |= type_heaps(tracer->program, type);
}

void trace_touch(Tracer *tracer, Region *region, const Type *type, const Variable *root) {
  use_type(tracer, type);
  add_touch(tracer, (Touch){region, type_heaps(tracer->program, type), root});
}

void trace_held_value(Tracer *tracer, const Type *type) {
  if (type_holds_union(carried(type)))
    tracer->usage->bytes |= type_heaps(tracer->program, carried(type));
}

static void touch_member(Tracer *tracer, Region *region, const Field *field, const Variable *root) {
  if (!field->is_bit_field) {
    trace_touch(tracer, region, field->type, root);
    return;
  }
  Leaf leaf = {field->type, true};
  leaves_add(tracer->program->arena, tracer->usage->leaves, leaf);
  add_touch(tracer, (Touch){region, leaf_heaps(leaf), root});
}

static Region *trace_asked(Tracer *tracer, const Expr *pointer);

// A frame's bytes of any type are seen at none.
static bool is_slice(const Expr *place) {
  return place->kind == EXPR_INDEX && carried(place->type)->kind == TYPE_VOID;
}

Region *trace_access(Tracer *tracer, const Expr *place) {
  if (is_slice(place))
    return trace_place(tracer, place);
  Region *region = trace_place(tracer, place);
  const Variable *variable = place_variable(place);
  if (variable && !variable->in_memory)
    trace_held_value(tracer, variable->type);
  else if (place->kind == EXPR_FIELD)
    touch_member(tracer, region, place->field, place_root_variable(place));
  else
    trace_touch(tracer, region, carried(place->type), place_root_variable(place));
  return region;
}

// --- Places ---

static Region *declare(const Tracer *tracer, const Variable *variable, unsigned flags) {
  Region *region = region_see(tracer->regions, NULL, carried(variable->type));
  region_mark(tracer->regions, region, REGION_DECLARED | flags);
  return region;
}

static Region *region_of(Tracer *tracer, const Variable *variable) {
  bool is_global = variable->kind == VARIABLE_GLOBAL;
  // Nothing flows through such a constant, so its users need not share a region.
  if (is_global && variable->read_only && !type_holds_pointer(tracer->program, variable->type))
    return declare(tracer, variable, 0);
  if (!is_global && !variable->in_memory &&
      !type_holds_pointer(tracer->program, carried(variable->type)))
    return NULL;
  GHashTable *cells = is_global ? tracer->flows->globals : tracer->procedure->cells;
  Region *region = g_hash_table_lookup(cells, variable);
  if (!region) {
    unsigned flags = variable->kind == VARIABLE_BOUND ? REGION_OPEN : 0;
    if (is_global)
      flags = REGION_GLOBAL | (variable->is_static ? 0 : REGION_OPEN | REGION_EXPOSED);
    else if (variable->kind == VARIABLE_LOCAL && variable->may_be_unset)
      flags = REGION_MAY_BE_UNSET;
    region = declare(tracer, variable, flags);
    g_hash_table_insert(cells, (void *)variable, region);
  }
  return region;
}

Region *trace_variable(Tracer *tracer, const Variable *variable) {
  Region *region = region_of(tracer, variable);
  if (variable->is_restrict && region)
    region_mark(tracer->regions, region_target(tracer->regions, region), REGION_RESTRICTED);
  if (variable->in_memory && variable->kind != VARIABLE_GLOBAL)
    region_mark(tracer->regions, region, REGION_OWN_LOCAL);
  if (variable->in_memory) {
    use_type(tracer, variable->type);
    Touch mention = {region, type_heaps(tracer->program, variable->type), variable};
    list_add(tracer->usage->mentions, arena_copy(tracer->regions->arena, &mention, sizeof mention));
  }
  return region;
}

static Region *move(Tracer *tracer, const Expr *pointer, const Expr *distance) {
  Region *region = trace_value(tracer, pointer);
  trace_value(tracer, distance);
  if (is_zero(distance))
    return region;
  const Type *element = carried(pointer->type)->element;
  region = region_see(tracer->regions, region, type_is_blind(element) ? type_byte() : element);
  region_mark(tracer->regions, region,
              REGION_INDEXED | (is_wide_scalar(element) ? REGION_STEPPED : 0));
  return region;
}

Region *trace_place(Tracer *tracer, const Expr *place) {
  Regions *regions = tracer->regions;
  const Expr *base = place->count > 0 ? place->operands[0] : NULL;
  const Type *type = carried(place->type);
  if (place->kind == EXPR_VARIABLE)
    return trace_variable(tracer, place->variable);
  if (!base || (place->kind != EXPR_AT && !expr_is(place, TRAIT_LVALUE)))
    return trace_value(tracer, place);
  if (is_slice(place)) {
    trace_value(tracer, place->operands[1]);
    return trace_asked(tracer, base);
  }
  if (place->kind == EXPR_DEREF)
    return region_see(regions, trace_value(tracer, base),
                      type->kind == TYPE_VOID ? type_byte() : type);
  if (place->kind == EXPR_INDEX && expr_member_type(base)->kind == TYPE_POINTER)
    return region_see(regions, move(tracer, base, place->operands[1]), type);
  Region *whole = trace_place(tracer, base);
  if (place->kind == EXPR_INDEX)
    trace_value(tracer, place->operands[1]);
  if (place->kind != EXPR_FIELD)
    return whole;
  const Type *record = carried(base->type);
  if (type_holds_packed(tracer->program, record))
    use_type(tracer, record);
  Region *member = region_member(regions, whole, record, place->field);
  if (place->field->is_restrict)
    region_mark(regions, region_target(regions, member), REGION_RESTRICTED);
  return member;
}

// --- Stores ---

void trace_copy(Tracer *tracer, Region *to, Region *from, const Type *type) {
  Regions *regions = tracer->regions;
  type = type_without_arrays(carried(type));
  if (!to || !from || !type_holds_pointer(tracer->program, type))
    return;
  if (type->kind == TYPE_POINTER)
    region_merge(regions, region_target(regions, to), region_target(regions, from));
  FOR_EACH(const Field, field, type->fields) {
    if (type_holds_pointer(tracer->program, field->type))
      trace_copy(tracer, region_member(regions, to, type, field),
                 region_member(regions, from, type, field), field->type);
  }
}

static void store_members(Tracer *tracer, Region *cell, const Expr *aggregate) {
  const Type *type = aggregate->type;
  for (unsigned i = 0; i < aggregate->count; i++) {
    const Expr *operand = aggregate->operands[i];
    if (type->kind != TYPE_STRUCT) {
      trace_store(tracer, cell, type->element, operand);
      continue;
    }
    const Field *field = type_field(type, (unsigned)aggregate->positions[i]);
    Region *member = region_member(tracer->regions, cell, type, field);
    if (type->is_union && !is_zero(operand))
      touch_member(tracer, member, field, NULL);
    trace_store(tracer, member, field->type, operand);
  }
}

void trace_store(Tracer *tracer, Region *cell, const Type *type, const Expr *value) {
  if (value->kind == EXPR_AGGREGATE) {
    store_members(tracer, region_see(tracer->regions, cell, type), value);
  } else if (carried(type)->kind == TYPE_POINTER) {
    Region *target = trace_value(tracer, value);
    // Whoever reads the pointer back, perhaps by another route, sees the object at this type.
    if (target)
      region_merge(tracer->regions, region_target(tracer->regions, cell),
                   region_see(tracer->regions, target, carried(type)->element));
  } else {
    // An aggregate goes from place to place without ever being a value.
    trace_copy(tracer, cell,
               expr_is(value, TRAIT_LVALUE) ? trace_access(tracer, value)
                                            : trace_value(tracer, value),
               type);
  }
}

// --- Conversions ---

static void choose_layout(const Tracer *tracer, const Type *base, const Type *record) {
  Choice choice = {base, record, type_heaps(tracer->program, record)};
  list_add(tracer->usage->choices, arena_copy(tracer->regions->arena, &choice, sizeof choice));
}

// The first member of `whole`, if that is `part` or starts with it.
static const Field *leading_member(const Type *whole, const Type *part) {
  const Field *first = list_length(whole->fields) > 0 ? type_field(whole, 0) : NULL;
  return first && !whole->is_union && part->kind == TYPE_STRUCT &&
                 (first->type == part || leading_member(first->type, part))
             ? first
             : NULL;
}

static Region *descend(Tracer *tracer, Region *region, const Type *whole, const Type *part) {
  for (const Field *first; (first = leading_member(whole, part)); whole = first->type)
    region = region_member(tracer->regions, region, whole, first);
  return region;
}

static Region *climb(Tracer *tracer, Region *region, const Type *whole, const Type *part) {
  const Field *first = leading_member(whole, part);
  if (!first)
    return region;
  choose_layout(tracer, first->type, whole);
  return region_container(tracer->regions, climb(tracer, region, first->type, part), whole, first);
}

// container_of: a member's address, moved back by a constant number of bytes. Else NULL.
static Region *trace_container(Tracer *tracer, const Expr *cast) {
  const Expr *moved = cast->operands[0];
  while (is_pointer_cast(moved))
    moved = moved->operands[0];
  if (moved->kind != EXPR_SUBTRACT || moved->operands[1]->kind != EXPR_INTEGER ||
      !is_pointer_cast(moved->operands[0]) || carried(moved->type)->element->size != 1)
    return NULL;
  const Expr *member = moved->operands[0]->operands[0];
  const Type *record = carried(cast->type)->element;
  FOR_EACH(const Field, field, record->fields) {
    if (mpz_cmp_ui(moved->operands[1]->integer, field->offset) == 0 && !field->is_bit_field &&
        type_equal(field->type, carried(member->type)->element)) {
      choose_layout(tracer, field->type, record);
      Region *region = trace_value(tracer, member);
      region_mark(tracer->regions, region, REGION_RECAST);
      return region_container(tracer->regions, region, record, field);
    }
  }
  return NULL;
}

static Region *trace_cast(Tracer *tracer, const Expr *cast) {
  Regions *regions = tracer->regions;
  const Expr *operand = cast->operands[0];
  const Type *to = carried(cast->type), *from = carried(operand->type);
  Region *region = is_pointer_cast(cast) ? trace_container(tracer, cast) : NULL;
  if (region)
    return region;
  region = trace_value(tracer, operand);
  if (from->kind == TYPE_POINTER && is_wide_scalar(from->element) &&
      (operand->kind != EXPR_ADDRESS || to->kind != TYPE_POINTER) && to->kind != TYPE_BOOLEAN)
    region_mark(regions, region, REGION_RECAST);
  if (from->kind != TYPE_POINTER && to->kind == TYPE_POINTER && operand->kind != EXPR_INTEGER) {
    region = region_new(regions);
    region_mark(regions, region, REGION_FROM_NUMBER | REGION_OPEN | REGION_EXPOSED);
  }
  if (from->kind != TYPE_POINTER || !region)
    return region;
  region = region_see(regions, region, from->element);
  if (type_is_integral(to))
    region_mark(regions, region, REGION_LOST | REGION_OPEN | REGION_EXPOSED | REGION_DISGUISED);
  if (to->kind != TYPE_POINTER)
    return NULL;
  return leading_member(from->element, to->element)
             ? descend(tracer, region, from->element, to->element)
             : climb(tracer, region, to->element, from->element);
}

// --- Values ---

// Asking where a pointer points sees no memory, so its casts and moves do not count.
static Region *trace_asked(Tracer *tracer, const Expr *pointer) {
  if (pointer && pointer->kind == EXPR_UNION) {
    for (unsigned i = 0; i < pointer->count; i++)
      region_mark(tracer->regions, trace_asked(tracer, pointer->operands[i]), REGION_WRITTEN);
    return NULL;
  }
  for (;
       pointer && (is_pointer_cast(pointer) || is_pointer_move(pointer)) && !pointer->is_confining;
       pointer = pointer->operands[0])
    if (pointer->count > 1)
      trace_value(tracer, pointer->operands[1]);
  return trace_value(tracer, pointer);
}

// A difference counts elements, so it takes the object for an array of them.
static void trace_subtracted(Tracer *tracer, Region *region, const Type *element) {
  if (is_wide_scalar(element))
    region_mark(tracer->regions, region, REGION_STEPPED);
  if (element->size > element->align)
    region_see(tracer->regions, region, element);
}

static Region *trace_question(Tracer *tracer, const Expr *expr) {
  Region *region = NULL;
  for (unsigned i = 0; i < expr->count; i++) {
    region = trace_asked(tracer, expr->operands[i]);
    if (region && expr->kind == EXPR_SAME_BLOCK && expr->is_converted)
      trace_subtracted(tracer, region, expr->operands[i]->type->element);
    if (region && (expr->count == 1 || expr->is_converted))
      trace_query(tracer, (Query){expr->operands[i], region,
                                  expr->kind == EXPR_HOLDS_VALUE &&
                                      expr->operands[0]->type->element->kind == TYPE_POINTER});
  }
  // A constant is not \valid, so what is asked to be must stay a variable.
  if (expr->kind == EXPR_VALID)
    region_mark(tracer->regions, region, REGION_WRITTEN);
  return is_pointer(expr) ? region : NULL;
}

static void trace_initialized(Tracer *tracer, const Expr *pointers) {
  if (pointers->kind == EXPR_UNION) {
    for (unsigned i = 0; i < pointers->count; i++)
      trace_initialized(tracer, pointers->operands[i]);
    return;
  }
  const Type *type = carried(pointers->type)->element;
  type = type_is_blind(type) ? type_byte() : type;
  Region *region = region_see(tracer->regions, trace_value(tracer, pointers), type);
  trace_touch(tracer, region, type, pointer_root(pointers));
  trace_query(tracer, (Query){pointers, .region = region});
}

static Region *load(Tracer *tracer, Region *cell, const Type *type) {
  if (carried(type)->kind == TYPE_POINTER)
    return region_target(tracer->regions, cell);
  trace_held_value(tracer, type);
  return type_holds_pointer(tracer->program, carried(type)) ? cell : NULL;
}

static Region *trace_read(Tracer *tracer, const Expr *place) {
  Region *region = load(tracer, trace_access(tracer, place), place->type);
  const Variable *variable = place_variable(place);
  if (is_pointer(place) && type_is_blind(carried(place->type)->element) &&
      (!variable || variable->in_memory))
    region_mark(tracer->regions, region, REGION_VIA_BLIND);
  return region;
}

static void trace_compared(const Tracer *tracer, const Expr *side, Region *region) {
  if (region && tracer->is_annotation && side->type->kind == TYPE_POINTER)
    trace_query(tracer, (Query){side, .region = region});
}

static Region *trace_operands(Tracer *tracer, const Expr *expr) {
  const Type *type = carried(expr->type);
  // Equal pointers are as good as one. An annotation's `!=` only rules that out.
  bool merges = expr->kind == EXPR_EQUAL || expr_is(expr, TRAIT_SET_TEST) ||
                (expr->kind == EXPR_NOT_EQUAL && !tracer->is_annotation);
  Region *all = NULL;
  for (unsigned i = 0; i < expr->count; i++) {
    Region *region = trace_value(tracer, expr->operands[i]);
    if (merges || expr->kind == EXPR_SUBTRACT || expr->kind == EXPR_NOT_EQUAL)
      trace_compared(tracer, expr->operands[i], region);
    if (region && (merges || carried(expr->operands[i]->type)->kind == type->kind))
      all = region_merge(tracer->regions, all, region);
  }
  return merges ? NULL : all;
}

static Region *trace_update(Tracer *tracer, const Expr *expr) {
  Region *whole =
      region_see(tracer->regions, trace_value(tracer, expr->operands[0]), carried(expr->type));
  const Expr *value = expr->operands[expr->count - 1];
  if (expr->kind == EXPR_WITH_INDEX)
    trace_value(tracer, expr->operands[1]);
  trace_store(tracer,
              expr->kind == EXPR_WITH_INDEX
                  ? whole
                  : region_member(tracer->regions, whole, expr->type, expr->field),
              value->type, value);
  return whole;
}

static Region *trace_address(Tracer *tracer, const Expr *address) {
  const Expr *place = address->operands[0];
  Region *region = trace_place(tracer, place);
  if (pointer_derivation(address).array)
    region_mark(tracer->regions, region, REGION_INNER_ARRAY);
  if (region && !tracer->is_annotation && place->kind == EXPR_FIELD &&
      is_wide_scalar(place->type) && !place->operands[0]->type->is_union &&
      !unaligned_content(place->operands[0]->type)) {
    region_mark(tracer->regions, region, REGION_LENT);
    list_add(tracer->usage->loans, arena_copy(tracer->regions->arena,
                                              &(Query){address, .region = region}, sizeof(Query)));
  }
  return region;
}

// A pointer that is placed between two others comes from where they do.
static Region *trace_order(Tracer *tracer, const Expr *order) {
  Region *sides[] = {trace_value(tracer, order->operands[0]),
                     trace_value(tracer, order->operands[1])};
  for (unsigned i = 0; i < G_N_ELEMENTS(sides); i++) {
    trace_compared(tracer, order->operands[i], sides[i]);
    if (sides[i])
      region_mark(tracer->regions, sides[1 - i], region_find(sides[i])->flags & REGION_INNER_ARRAY);
  }
  return NULL;
}

Region *trace_value(Tracer *tracer, const Expr *expr) {
  if (!expr || expr_is(expr, TRAIT_CONSTANT))
    return NULL;
  if (place_addressed(expr))
    return trace_address(tracer, expr);
  if ((expr_is(expr, TRAIT_ORDER) && is_pointer(expr->operands[0])) ||
      (expr->kind == EXPR_SUBTRACT && expr_ties_pointers(expr)))
    return trace_order(tracer, expr);
  if (expr_is(expr, TRAIT_LVALUE))
    return trace_read(tracer, expr);
  Region *region = NULL;
  if (is_pointer_move(expr)) {
    region = move(tracer, expr->operands[0], expr->operands[1]);
    if (expr->is_confining)
      region_mark(tracer->regions, region, REGION_INNER_ARRAY);
    return region;
  }
  switch (expr->kind) {
  case EXPR_CAST: return trace_cast(tracer, expr);
  case EXPR_APPLY: return load(tracer, trace_application(tracer, expr), expr->type);
  case EXPR_INITIALIZED: trace_initialized(tracer, expr->operands[0]); return NULL;
  case EXPR_IS_SET: trace_access(tracer, expr->operands[0]); return NULL;
  case EXPR_WITH_FIELD:
  case EXPR_WITH_INDEX: return trace_update(tracer, expr);
  case EXPR_AGGREGATE:
    region = region_new(tracer->regions);
    trace_store(tracer, region, expr->type, expr);
    return load(tracer, region, expr->type);
  case EXPR_LET: {
    const Variable *binder = expr->binders->pdata[0];
    trace_store(tracer, trace_variable(tracer, binder), binder->type, expr->operands[0]);
    return trace_value(tracer, expr->operands[1]);
  }
  default:
    return expr_is(expr, TRAIT_POINTERS_TEST | TRAIT_BLOCK_QUERY | TRAIT_OBJECT_RULE)
               ? trace_question(tracer, expr)
               : trace_operands(tracer, expr);
  }
}
