#include "run/faults.h"

#include "core/derivation.h"
#include "core/traits.h"
#include "run/machine.h"
#include "run/names.h"

enum { QUESTION_STEPS = 200000, NULL_PAGE = 4096 };

#define TEXT(scope, ...) arena_printf((scope)->machine->arena, __VA_ARGS__)

static const char *object_name(const Scope *scope, Object *object) {
  Machine *machine = scope->machine;
  const Names *names = names_new(machine->arena, machine->inputs);
  const BlockName *name = object->block ? names_block(names, object->block) : NULL;
  if (object->variable && object->variable->kind != VARIABLE_TEMPORARY)
    return names_variable(names, object->variable);
  if (name)
    return TEXT(scope, "what %s points to", name->pointer);
  return object->is_allocated ? "an allocated block" : "its object";
}

// In elements of `type`, if the object and the distance both come out even.
static const char *amount(const Scope *scope, Wide bytes, Wide other, const Type *type) {
  bool counts_elements = type->size > 1 && bytes % type->size == 0 && other % type->size == 0;
  long count = (long)MIN(counts_elements ? bytes / type->size : bytes, G_MAXLONG);
  return TEXT(scope, "%ld %s%s", count, counts_elements ? "element" : "byte",
              count == 1 ? "" : "s");
}

// Of the bytes from `start` up to `end`. NULL if they lie inside the object.
static const char *excess_text(const Scope *scope, Object *object, Wide start, Wide end,
                               const Type *type) {
  Wide size = object->size, excess = start < 0 ? -start : end - size;
  if (excess <= 0)
    return NULL;
  return TEXT(scope, "it goes %s %s of %s, which has %s", amount(scope, excess, size, type),
              start < 0 ? "before the start" : "past the end", object_name(scope, object),
              amount(scope, size, excess, type));
}

static bool is_null(const Scope *scope, Concrete pointer) {
  return pointer.object == scope->machine->absolute && pointer.number > -NULL_PAGE &&
         pointer.number < NULL_PAGE;
}

// `access` is the pointer as it is written, whose root may be null however far the index leads.
static Fault fault_of_object(const Scope *scope, const char *verb, const Expr *access,
                             Concrete pointer) {
  Object *object = pointer.object;
  if (object == scope->machine->absolute) {
    PointerDerivation derivation = pointer_derivation(access);
    Concrete root = derivation.is_object ? pointer : evaluate(scope, derivation.root);
    bool from_null = is_null(scope, root.kind == CONCRETE_POINTER ? root : pointer);
    return (Fault){from_null ? TEXT(scope, "%s through a null pointer", verb)
                             : TEXT(scope, "%s at an address that is in no object", verb),
                   NULL};
  }
  if (object->function)
    return (Fault){TEXT(scope, "%s through a pointer to a function", verb), NULL};
  if (object_is_alive(object, scope->now->time))
    return (Fault){0};
  if (object->variable)
    return (Fault){TEXT(scope, "%s a variable whose life has ended", verb),
                   TEXT(scope, "it points to %s", object_name(scope, object))};
  return (Fault){TEXT(scope, "%s memory that has been freed", verb), NULL};
}

static Fault fault_of_part(const Scope *scope, const Expr *valid, const Progression *part) {
  const Type *type = expr_member_type(valid->operands[0])->element;
  const char *verb = valid->kind == EXPR_VALID ? "write" : "read";
  Object *object = part->first.object;
  Fault fault = fault_of_object(scope, verb, valid->operands[0], part->first);
  if (fault.deed)
    return fault;
  Wide start = part->first.number;
  Wide end = progression_member(part, part->count - 1).number + type->size;
  const char *excess = excess_text(scope, object, start, end, type);
  if (excess)
    return (Fault){
        TEXT(scope, "%s %s of an object", verb, start < 0 ? "before the start" : "past the end"),
        excess};
  if (valid->kind == EXPR_VALID && object->read_only)
    return (Fault){"write to read-only memory",
                   TEXT(scope, "%s is read-only", object_name(scope, object))};
  if (start % MAX(type->align, 1) != 0 || type->align > object_alignment(object))
    return (Fault){TEXT(scope, "%s through a misaligned pointer", verb),
                   TEXT(scope, "the address must be a multiple of %ld", (long)type->align)};
  if (!pointer_is_confined(scope->machine, part->first, end))
    return (Fault){TEXT(scope, "%s outside the array that the pointer comes from", verb), NULL};
  return fault;
}

static Fault fault_of_access(const Scope *scope, const Expr *valid) {
  const Set *pointers = set_of(scope->machine, evaluate(scope, valid->operands[0]));
  Fault fault = {0};
  for (size_t i = 0; pointers && i < pointers->count && !fault.deed; i++)
    fault = fault_of_part(scope, valid, &pointers->parts[i]);
  return fault;
}

static Fault fault_of_overlap(const Scope *scope, const Expr *separated) {
  Fault fault = {"use memory that overlaps", NULL};
  Wide start = 0, end = UNBOUNDED;
  Object *object = NULL;
  for (unsigned i = 0; i < 2; i++) {
    const Set *side = set_of(scope->machine, evaluate(scope, separated->operands[i]));
    Wide size = expr_member_type(separated->operands[i])->element->size;
    if (!side || side->count != 1 || (side->parts->count > 1 && side->parts->stride != size))
      return fault;
    object = side->parts->first.object;
    start = MAX(start, side->parts->first.number);
    end = MIN(end, side->parts->first.number + side->parts->count * size);
  }
  if (start < end && object != scope->machine->absolute)
    fault.detail = TEXT(scope, "the two share %s of %s", amount(scope, end - start, 0, type_byte()),
                        object_name(scope, object));
  return fault;
}

static Fault fault_of_free(const Scope *scope, Concrete pointer) {
  Object *object = pointer.object;
  if (object == scope->machine->absolute)
    return (Fault){"free an address that is in no object", NULL};
  if (!object->variable && !object_is_alive(object, scope->now->time))
    return (Fault){"free memory that has been freed", NULL};
  if (!object->is_allocated)
    return (Fault){"free memory that was not allocated",
                   TEXT(scope, "%s is not from malloc", object_name(scope, object))};
  return (Fault){
      "free a pointer into the middle of a block",
      TEXT(scope, "it is %s from the start", amount(scope, ABS(pointer.number), 0, type_byte()))};
}

static Fault fault_of_string(const Scope *scope, const Expr *string, Concrete pointer) {
  Fault fault = fault_of_object(scope, "read", string, pointer);
  if (fault.deed)
    return fault;
  return (Fault){"read past the end of an object",
                 TEXT(scope, "%s has no terminating zero", object_name(scope, pointer.object))};
}

// `test` is `0 <= index`, `index < length` or `index <= length`.
static Fault fault_of_index(const Scope *scope, const Expr *test) {
  Concrete left = evaluate(scope, test->operands[0]), right = evaluate(scope, test->operands[1]);
  if (left.kind != CONCRETE_INTEGER || right.kind != CONCRETE_INTEGER)
    return (Fault){0};
  bool is_low = test->operands[0]->kind == EXPR_INTEGER && right.number < 0;
  long excess = (long)MIN(left.number - right.number + (test->kind == EXPR_LESS), G_MAXLONG);
  const char *count = TEXT(scope, "%ld element%s", excess, excess == 1 ? "" : "s");
  if (is_low)
    return (Fault){"index before the start of an array",
                   TEXT(scope, "it goes %s before the start", count)};
  return (Fault){"index past the end of an array",
                 TEXT(scope, "it goes %s past the end of the array, which has %ld", count,
                      (long)right.number)};
}

static Fault fault_of_pointer_test(const Scope *scope, const Expr *test) {
  const Expr *pointer = test->operands[0];
  Concrete value = evaluate(scope, pointer);
  if (value.kind != CONCRETE_POINTER)
    return (Fault){0};
  if (pointer->type->element->kind == TYPE_FUNCTION)
    return (Fault){is_null(scope, value)    ? "call through a null pointer"
                   : value.object->function ? "call a function that is not among its targets"
                                            : "call through a pointer to no function",
                   NULL};
  if (test->kind == EXPR_FREEABLE)
    return fault_of_free(scope, value);
  return (Fault){0};
}

static bool find_offset(const Expr *expr, void *found) {
  if (expr->kind == EXPR_OFFSET)
    *(const Expr **)found = expr->operands[0];
  return true;
}

// Of a comparison with the offset of a pointer: its alignment, or the bounds of its object.
static Fault fault_of_offset(const Scope *scope, const Expr *test, const Expr *pointer) {
  const Expr *left = test->operands[0];
  if (left->kind == EXPR_REMAINDER && left->operands[1]->kind == EXPR_INTEGER)
    return (Fault){"make a misaligned pointer", TEXT(scope, "the address must be a multiple of %ld",
                                                     mpz_get_si(left->operands[1]->integer))};
  Concrete value = evaluate(scope, pointer);
  if (value.kind != CONCRETE_POINTER)
    return (Fault){0};
  if (value.object == scope->machine->absolute)
    return (Fault){"move a null pointer", NULL};
  return (Fault){
      "move a pointer out of its object",
      excess_text(scope, value.object, value.number, value.number, pointer->type->element)};
}

static Fault fault_of(const Scope *scope, const Clause *clause, const Expr *test);

static Fault fault_of_definition(const Scope *scope, const Clause *clause, const Expr *applied) {
  const LogicFunction *function = applied->logic_function;
  if (!function->is_library || !function->body)
    return (Fault){0};
  unsigned count = applied->count + list_length(function->labels);
  Concrete *values = ARENA_ARRAY(scope->machine->arena, Concrete, count + 1);
  for (unsigned i = 0; i < applied->count; i++)
    values[i] = evaluate(scope, applied->operands[i]);
  if (!application_labels(scope, applied, values + applied->count))
    return (Fault){0};
  Scope inner = definition_scope(scope, function, values,
                                 ARENA_ARRAY(scope->machine->arena, Binding, count + 1));
  return fault_of(&inner, clause, function->body);
}

static Fault fault_of_comparison(const Scope *scope, const Clause *clause, const Expr *test) {
  const Expr *offset = NULL, *right = test->operands[1];
  expr_walk(test, find_offset, (void *)&offset);
  if (offset)
    return fault_of_offset(scope, test, offset);
  if (right->kind == EXPR_APPLY && is_library_length(right->logic_function)) {
    Concrete string = evaluate(scope, right->operands[0]);
    return string.kind == CONCRETE_POINTER ? fault_of_string(scope, right->operands[0], string)
                                           : (Fault){0};
  }
  if (test->operands[0]->type->kind == TYPE_POINTER)
    return fault_of_pointer_test(scope, test);
  bool is_index = clause->text && g_str_has_prefix(clause->text, "the index ");
  return is_index ? fault_of_index(scope, test) : (Fault){0};
}

static Fault fault_of(const Scope *scope, const Clause *clause, const Expr *test) {
  Fault fault = {0};
  if (!concrete_is(evaluate(scope, test), false))
    return fault;
  switch (test->kind) {
  case EXPR_AND:
  case EXPR_OR:
    fault = fault_of(scope, clause, test->operands[0]);
    return fault.deed ? fault : fault_of(scope, clause, test->operands[1]);
  case EXPR_IMPLIES: return fault_of(scope, clause, test->operands[1]);
  case EXPR_VALID:
  case EXPR_VALID_READ: return fault_of_access(scope, test);
  case EXPR_SEPARATED: return fault_of_overlap(scope, test);
  case EXPR_SAME_BLOCK: return (Fault){"order or subtract pointers into different objects", NULL};
  case EXPR_APPLY: return fault_of_definition(scope, clause, test);
  case EXPR_VALID_FUNCTION:
  case EXPR_FREEABLE: return fault_of_pointer_test(scope, test);
  case EXPR_CAST:
    return test->operands[0]->type->kind == TYPE_POINTER ? fault_of_pointer_test(scope, test)
                                                         : fault;
  case EXPR_BOOLEAN:
    if (clause->text && g_str_has_suffix(clause->text, " can be written"))
      fault.deed = "write to read-only memory";
    return fault;
  default:
    if (expr_contains(test, EXPR_ALIGNMENT))
      return (Fault){"make a misaligned pointer", "its object may lie at a less aligned address"};
    return expr_is(test, TRAIT_COMPARISON) ? fault_of_comparison(scope, clause, test) : fault;
  }
}

Fault snapshot_fault(const Snapshot *at, const Clause *clause) {
  Machine *machine = at->machine;
  long fuel = machine->fuel;
  machine->fuel = QUESTION_STEPS;
  Scope scope = scope_at(at);
  Fault fault = fault_of(&scope, clause, clause->predicate);
  machine->fuel = fuel;
  return fault;
}
