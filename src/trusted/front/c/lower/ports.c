#include "front/c/lower/ports.h"

#include "core/derivation.h"
#include "front/c/link/types.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/places.h"
#include "front/c/lower/values.h"

typedef struct {
  const Expr *place, *result; // `result` is NULL for a write
  const Expr *value;
  const Node *node;
} Access;

static const Function *model_of(const Volatile *port, const Access *access) {
  return access->result ? port->reads : port->writes;
}

static bool may_be(const Lowering *lowering, const Volatile *port, const Access *access) {
  const Expr *place = access->place;
  if (!model_of(port, access) || lowering->function == port->reads ||
      lowering->function == port->writes ||
      !type_equal(expr_member_type(port->location), place->type) ||
      (place->kind == EXPR_FIELD && place->field->is_bit_field))
    return false;
  const Variable *named = port->first ? place_variable(port->first->operands[0]) : NULL;
  return !named || !place_variable(place) || named == place_variable(place);
}

// The place of the first from `first` on that it may be; past the last if there is none.
static unsigned next_port(const Lowering *lowering, const Access *access, unsigned first) {
  const GPtrArray *ports = acsl_volatiles(lowering->loader->acsl);
  while (first < ports->len && !may_be(lowering, ports->pdata[first], access))
    first++;
  return first;
}

static const Expr *lies_in(Lowering *lowering, const Expr *address, const Volatile *port) {
  if (!port->first || !port->last) {
    c_mark_unsupported(lowering, port->location->range, "a volatile clause for a set of this form");
    return expr_boolean(lowering->arena, false);
  }
  if (port->first != port->last)
    return c_both(lowering, expr_test(lowering->arena, EXPR_LESS_EQUAL, port->first, address),
                  expr_test(lowering->arena, EXPR_LESS_EQUAL, address, port->last));
  return expr_equal(address, port->first)
             ? expr_boolean(lowering->arena, true)
             : expr_test(lowering->arena, EXPR_EQUAL, address, port->first);
}

static const Expr *any_value(Lowering *lowering, const Access *access) {
  Range range = access->node->range;
  return emit_input(lowering, access->place->type, range_text(lowering->arena, range), range);
}

static void emit_access(Lowering *lowering, const Access *access, unsigned first) {
  const GPtrArray *ports = acsl_volatiles(lowering->loader->acsl);
  Range range = access->node->range;
  first = next_port(lowering, access, first);
  if (first == ports->len) {
    if (access->result)
      emit_assign(lowering, access->result, any_value(lowering, access), range);
    return;
  }
  const Volatile *port = ports->pdata[first];
  const Function *model = model_of(port, access);
  program_assume(lowering->loader->program, lowering->function, port->location->range,
                 arena_printf(lowering->arena, "%s models each %s of %s", model->name,
                              access->result ? "read" : "write",
                              range_text(lowering->arena, port->location->range)));
  const Variable *variable = place_variable(access->place);
  if (variable)
    ((Variable *)variable)->in_memory = true;
  GPtrArray *arguments = arena_list(lowering->arena);
  const Expr *address =
      access->place->kind == EXPR_DEREF
          ? access->place->operands[0]
          : c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, access->place->type),
                   range, access->place, NULL);
  list_add(arguments, address);
  if (access->value)
    list_add(arguments, access->value);
  GPtrArray *outer = begin_capture(lowering);
  const Expr *result = emit_call(lowering, model, arguments,
                                 access->result ? access->place->type : type_void(), range);
  if (result)
    emit_assign(lowering, access->result, result, range);
  GPtrArray *modelled = end_capture(lowering, outer);
  const Expr *is_port = lies_in(lowering, address, port);
  begin_capture(lowering);
  if (!c_is_constant(is_port, true))
    emit_access(lowering, access, first + 1);
  emit_if(lowering, is_port, modelled, end_capture(lowering, outer), range);
}

const Expr *read_port(Lowering *lowering, const Expr *place, const Node *node) {
  Access access = {place, place, NULL, node};
  if (next_port(lowering, &access, 0) == acsl_volatiles(lowering->loader->acsl)->len)
    return any_value(lowering, &access);
  access.result = c_temporary(lowering, place->type, node->range);
  emit_access(lowering, &access, 0);
  return access.result;
}

void write_port(Lowering *lowering, const Expr *place, const Expr *value, const Node *node) {
  if (acsl_volatiles(lowering->loader->acsl)->len && ctype_is_volatile(node_type(node)))
    emit_access(lowering, &(Access){place, NULL, value, node}, 0);
}
