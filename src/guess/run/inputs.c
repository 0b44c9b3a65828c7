#include "run/supplier.h"

#include <math.h>

Inputs *inputs_new(Arena *arena, const Function *function) {
  Inputs *inputs = ARENA_NEW(arena, Inputs);
  *inputs = (Inputs){function, arena_list(arena), arena_list(arena), input_block_new(arena),
                     .choices = arena_list(arena)};
  inputs->absolute->is_dead = true;
  return inputs;
}

InputBlock *input_block_new(Arena *arena) {
  InputBlock *block = ARENA_NEW(arena, InputBlock);
  block->cells = arena_list(arena);
  return block;
}

InputBlock *inputs_global_block(Arena *arena, const Inputs *inputs, const Variable *global) {
  FOR_EACH(InputBlock, block, inputs->blocks) {
    if (block->variable == global)
      return block;
  }
  if (!arena)
    return NULL;
  InputBlock *block = input_block_new(arena);
  block->variable = global;
  block->element = global->type;
  block->size = global->type->size;
  block->read_only = global->read_only;
  list_add(inputs->blocks, block);
  return block;
}

Datum *datum_new(Arena *arena, const Type *type) {
  Datum *datum = ARENA_NEW(arena, Datum);
  datum->type = type;
  if (type_is_integral(type) || type->kind == TYPE_BOOLEAN)
    datum->integer = arena_integer(arena);
  if (type->kind == TYPE_REAL)
    datum->rational = arena_rational(arena);
  if (type_is_aggregate(type) || type->kind == TYPE_MAP || type->kind == TYPE_LIST)
    datum->members = arena_list(arena);
  if (type->kind == TYPE_MAP)
    datum->keys = arena_list(arena);
  return datum;
}

Datum *datum_small(Arena *arena, const Type *type, long value) {
  mpz_ptr integer = arena_integer(arena);
  mpz_set_si(integer, value);
  Datum *datum = ARENA_NEW(arena, Datum);
  *datum = (Datum){.type = type, .integer = integer};
  return datum;
}

bool datum_is_zero(const Datum *datum) {
  if (datum->type->kind == TYPE_POINTER)
    return !datum->block && !datum->function && !datum->offset;
  if (datum->type->kind == TYPE_FLOAT)
    return datum->real == 0 && !signbit(datum->real);
  return datum->integer && mpz_sgn(datum->integer) == 0;
}

bool type_is_character(const Type *type) {
  return type->kind == TYPE_INT && g_strcmp0(type->name, "char") == 0;
}

bool choice_is_contract(const Choice *choice) {
  StmtKind kind = choice->statement->kind;
  return kind == STMT_LOOP || kind == STMT_CALL || kind == STMT_CONTRACT;
}

static bool walk_elements(const Type *element, int64_t count, int64_t offset, CellVisit visit,
                          void *data) {
  for (int64_t i = 0; i < count && element->size > 0; i++)
    if (!type_walk_cells(element, offset + i * (int64_t)element->size, visit, data))
      return false;
  return true;
}

bool type_walk_cells(const Type *type, int64_t offset, CellVisit visit, void *data) {
  if (type->kind == TYPE_ARRAY)
    return walk_elements(type->element, type->length, offset, visit, data);
  if (type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER)
    return visit(&(InputCell){.offset = offset}, type, data);
  if (type->kind != TYPE_STRUCT || type->is_union)
    return walk_elements(type_byte(), (int64_t)type->size, offset, visit, data);
  FOR_EACH(const Field, field, type->fields) {
    if (field->is_bit_field && (!field->name || field->type->bits == 0))
      continue;
    bool goes_on =
        field->is_bit_field
            ? visit(&(InputCell){.offset = offset, .bit_field = field}, field->type, data)
            : type_walk_cells(field->type, offset + (int64_t)field->offset, visit, data);
    if (!goes_on)
      return false;
  }
  return true;
}

bool statement_is_nondet(const Stmt *statement) {
  return statement->kind == STMT_INPUT && statement->target->type->kind == TYPE_INT &&
         statement->text && g_str_has_prefix(statement->text, "__VERIFIER_nondet");
}

bool statement_chooses_order(const Stmt *statement) {
  return statement->kind == STMT_INPUT && statement->text &&
         g_str_has_suffix(statement->text, " is evaluated later");
}
