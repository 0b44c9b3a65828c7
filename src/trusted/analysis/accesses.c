#include "analysis/accesses.h"

#include "core/traits.h"

const Expr *place_root(const Expr *place) {
  while (place->kind == EXPR_FIELD ||
         (place->kind == EXPR_INDEX && expr_member_type(place->operands[0])->kind != TYPE_POINTER))
    place = place->operands[0];
  return place;
}

const Variable *place_variable(const Expr *place) {
  place = place_root(place);
  return place->kind == EXPR_VARIABLE ? place->variable : NULL;
}

const Expr *place_without_indexes(const Expr *place) {
  while (place->kind == EXPR_INDEX && place->operands[0]->type->kind == TYPE_ARRAY)
    place = place->operands[0];
  return place;
}

bool place_lies_in_union(const Expr *place) {
  place = place_without_indexes(place);
  return place->kind == EXPR_FIELD &&
         (place->operands[0]->type->is_union || place_lies_in_union(place->operands[0]));
}

bool places_are_other_members(const Expr *a, const Expr *b) {
  a = place_without_indexes(a);
  b = place_without_indexes(b);
  return a->kind == EXPR_FIELD && b->kind == EXPR_FIELD && a->field != b->field &&
         a->operands[0]->type == b->operands[0]->type && !a->operands[0]->type->is_union &&
         (expr_equal(a->operands[0], b->operands[0]) ||
          (!place_lies_in_union(a) && !place_lies_in_union(b)));
}

const Expr *place_addressed(const Expr *expr) {
  bool decays = expr->kind == EXPR_CAST && expr_member_type(expr)->kind == TYPE_POINTER &&
                expr_member_type(expr->operands[0])->kind == TYPE_ARRAY;
  return decays || expr->kind == EXPR_ADDRESS ? expr->operands[0] : NULL;
}

void accesses_of_location(const Expr *place, const AccessVisitor *visitor) {
  const Expr *root = place_root(place);
  for (; place != root; place = place->operands[0])
    if (place->kind == EXPR_INDEX)
      accesses_of_value(place->operands[1], visitor);
  for (unsigned i = 0; i < root->count; i++)
    accesses_of_value(root->operands[i], visitor);
}

static void access_place(AccessKind kind, const Expr *place, const AccessVisitor *visitor) {
  accesses_of_location(place, visitor);
  if (expr_is(place_root(place), TRAIT_LVALUE))
    visitor->visit(kind, place, visitor->data);
}

void accesses_of_value(const Expr *value, const AccessVisitor *visitor) {
  if (!value)
    return;
  if (place_addressed(value))
    access_place(ACCESS_ADDRESS, value->operands[0], visitor);
  else if (expr_is(value, TRAIT_LVALUE))
    access_place(ACCESS_READ, value, visitor);
  else
    for (unsigned i = 0; i < value->count; i++)
      accesses_of_value(value->operands[i], visitor);
}

// An address that goes straight into a copy or a fill is not kept.
static void access_bytes(AccessKind kind, const Expr *pointer, const AccessVisitor *visitor) {
  for (; pointer->kind == EXPR_ADD; pointer = pointer->operands[0])
    accesses_of_value(pointer->operands[1], visitor);
  const Expr *place = place_addressed(pointer);
  if (!place) {
    accesses_of_value(pointer, visitor);
    visitor->visit(kind, NULL, visitor->data);
    return;
  }
  // The bytes may run on into the rest of the object.
  accesses_of_location(place, visitor);
  visitor->visit(kind, place_variable(place) ? place_root(place) : NULL, visitor->data);
}

void accesses_of_statement(const Stmt *stmt, const AccessVisitor *visitor) {
  bool is_bulk = stmt->kind == STMT_COPY || stmt->kind == STMT_FILL;
  accesses_of_value(stmt->value, visitor);
  for (unsigned i = 0; i < list_length(stmt->arguments); i++) {
    const Expr *argument = stmt->arguments->pdata[i];
    if (is_bulk && i == 0)
      access_bytes(ACCESS_WRITE, argument, visitor);
    else if (stmt->kind == STMT_COPY && i == 1)
      access_bytes(ACCESS_READ, argument, visitor);
    else
      accesses_of_value(argument, visitor);
  }
  if (stmt->target)
    access_place(ACCESS_WRITE, stmt->target, visitor);
  if (stmt->kind == STMT_FREE)
    visitor->visit(ACCESS_WRITE, NULL, visitor->data);
}

const Expr *location_without_condition(const Expr *location) {
  return location->kind == EXPR_COMPREHENSION && location->binders->len == 0 ? location->operands[0]
                                                                             : location;
}
