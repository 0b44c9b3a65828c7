// Inputs as C: statements that build the memory and the variables, and that carry out choices.
#include "driver/writer.h"

#include <math.h>
#include <string.h>

#define MOST_BLOCKS 4096 // PV_BLOCK_LIMIT

bool values_is_local(const Variable *variable) {
  return variable->kind != VARIABLE_GLOBAL || variable->owner;
}

// What an allocation or sqrt leaves there is usually 0, which needs no arranging.
static bool is_about_errno(const Stmt *input) {
  return g_str_has_suffix(input->text, " in errno");
}

// The driver is built with -fno-builtin, so there the program's own function runs.
static bool is_about_builtin(const Stmt *input) {
  return g_str_has_prefix(input->text, "the compiler uses its own ");
}

bool values_is_supplied(const Stmt *input) {
  return input->range.file && !input->range.file->is_library &&
         !g_str_has_suffix(input->text, " fails") &&
         !g_str_has_suffix(input->text, " after the assembly") && !statement_chooses_order(input) &&
         !is_about_errno(input) && !is_about_builtin(input) &&
         !g_str_has_prefix(input->text, "__builtin");
}

static bool is_in_other_unit(const Writer *writer, Range range) {
  unsigned index = 0;
  return g_ptr_array_find(writer->units, range.file, &index) && index > 0;
}

// NULL if the variable does not exist natively, or the driver cannot reach it.
static const char *variable_name(Writer *writer, const Variable *variable) {
  if (variable->kind == VARIABLE_TEMPORARY || variable->kind == VARIABLE_RESULT ||
      (variable->is_ghost && !writer->with_ghosts) || !variable->range.file ||
      variable->range.file->is_library)
    return NULL;
  if (variable->is_string_literal)
    return range_text(writer->arena, variable->range);
  if (values_is_local(variable) || !is_in_other_unit(writer, variable->range))
    return variable->name;
  return NULL;
}

// Of a global that another file defines, and that this one may not declare.
static const char *foreign_address(Writer *writer, const Variable *variable) {
  if (values_is_local(variable) || !is_in_other_unit(writer, variable->range))
    return NULL;
  if (variable->is_static) {
    writer_note(writer, "%s is static in another file, so it keeps its initial value",
                variable->name);
    return NULL;
  }
  return WRITE("({ extern char pv_%s[] __asm__(\"%s\"); pv_%s + 0; })", variable->name,
               variable->name, variable->name);
}

// A `char *`, or NULL.
static const char *block_address(Writer *writer, const InputBlock *block) {
  if (block->variable) {
    const char *name = variable_name(writer, block->variable);
    return name ? WRITE("(char *)&%s", name) : foreign_address(writer, block->variable);
  }
  if (block->allocation)
    return WRITE("pv_allocation(%u)", block->allocation);
  unsigned index = writer->blocks->len;
  if (!g_ptr_array_find(writer->blocks, block, &index) && index < MOST_BLOCKS)
    list_add(writer->blocks, block);
  return index < MOST_BLOCKS ? WRITE("pv_block[%u]", index) : NULL;
}

static const char *scalar(Writer *writer, const Datum *datum) {
  if (datum->type->kind == TYPE_FLOAT) {
    if (isfinite(datum->real))
      return datum->type->bits > 64
                 ? WRITE("%sL", ieee_print(writer->arena, datum->real, datum->type->bits))
                 : WRITE("%a", (double)datum->real);
    return isnan(datum->real) ? "__builtin_nan(\"\")"
                              : WRITE("%s__builtin_inf()", datum->real < 0 ? "-" : "");
  }
  if (datum->type->kind != TYPE_POINTER)
    return datum->integer ? native_integer(writer->native, datum->integer) : "0";
  if (datum->function)
    return WRITE("(void *)%s", datum->function->name);
  if (datum->block && block_is_function(datum->block))
    return WRITE("(void *)%s", callback_name(writer, datum->block->element));
  const char *base = datum->block ? block_address(writer, datum->block) : NULL;
  if (!base)
    return WRITE("(void *)%ld", (long)datum->offset);
  return datum->offset ? WRITE("(void *)((pv_address)%s + %ld)", base, (long)datum->offset)
                       : WRITE("(void *)%s", base);
}

// Each scalar of `datum` beside its part of `place`, with `sign` between and `end` after them.
static const char *pair_up(Writer *writer, const char *place, const Datum *datum, const char *sign,
                           const char *end) {
  const Type *type = datum->type;
  if (!type_is_aggregate(type))
    return WRITE("%s %s %s%s", place, sign, scalar(writer, datum), end);
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < list_length(datum->members); i++) {
    const char *part = WRITE(type->is_union ? "((unsigned char *)&%s)[%u]" : "%s[%u]", place, i);
    if (type->kind == TYPE_STRUCT && !type->is_union) {
      const Field *field = type_field(type, i);
      if (field->name)
        part = WRITE("%s.%s", place, field->name);
      else if (field->type->is_union)
        part = WRITE("*((char *)&%s + %lu)", place, (unsigned long)field->offset);
      else if (field->is_bit_field)
        continue;
      else
        part = place;
    }
    g_string_append(text, pair_up(writer, part, datum->members->pdata[i], sign, end));
  }
  return arena_own(writer->arena, g_string_free(text, FALSE), g_free);
}

const char *values_assign(Writer *writer, const char *place, const Datum *datum) {
  const char *zero = type_is_aggregate(datum->type)
                         ? WRITE("__builtin_memset(&%s, 0, sizeof %s); ", place, place)
                         : "";
  return WRITE("%s%s", zero, pair_up(writer, place, datum, "=", "; "));
}

const char *values_compare(Writer *writer, const char *place, const Datum *datum) {
  if (datum->type->kind == TYPE_FLOAT && isnan(datum->real))
    return WRITE("%s != %s", place, place);
  // What the function allocates has no address that could be foretold.
  if (datum->block && (datum->block->allocation || datum->block->is_fresh ||
                       (datum->block->variable && (values_is_local(datum->block->variable) ||
                                                   datum->block->variable->is_string_literal))))
    return WRITE("%s != 0", place);
  return WRITE("%s1", pair_up(writer, place, datum, "==", " && "));
}

// The path from an object of `type` to a cell that lies `offset` bytes into it, or NULL.
static const char *path_to(Writer *writer, const Type *type, int64_t offset,
                           const InputCell *cell) {
  if (type->kind == TYPE_ARRAY) {
    int64_t size = (int64_t)MAX(type->element->size, 1);
    const char *rest = path_to(writer, type->element, offset % size, cell);
    return rest ? WRITE("[%ld]%s", (long)(offset / size), rest) : NULL;
  }
  if (type->kind != TYPE_STRUCT)
    return offset == 0 && !cell->bit_field && type_equal(type, cell->value->type) ? "" : NULL;
  FOR_EACH(const Field, field, type->fields) {
    if (field == cell->bit_field && offset == 0 && field->name)
      return WRITE(".%s", field->name);
    int64_t within = offset - (int64_t)field->offset;
    const char *rest = !field->is_bit_field && within >= 0 && within < (int64_t)field->type->size
                           ? path_to(writer, field->type, within, cell)
                           : NULL;
    if (rest)
      return field->name ? WRITE(".%s%s", field->name, rest) : rest;
  }
  return NULL;
}

// The cell in the program's own terms, or NULL.
static const char *cell_name(Writer *writer, const InputBlock *block, const InputCell *cell) {
  if (block->variable) {
    const char *name = variable_name(writer, block->variable);
    const char *path = path_to(writer, block->variable->type, cell->offset, cell);
    return name && path ? WRITE("%s%s", name, path) : NULL;
  }
  const Type *element = block->element ? block->element : cell->value->type;
  Native *scratch = native_new(writer->arena, &writer->name_count);
  const char *pointer = native_declare(scratch, element, "*");
  const char *path = path_to(writer, type_array(writer->arena, element, -1), cell->offset, cell);
  return path && !scratch->obstacle
             ? WRITE("((%s)%s)%s", pointer, block_address(writer, block), path)
             : NULL;
}

static const char *store(Writer *writer, const InputBlock *block, const InputCell *cell) {
  const char *address = block ? block_address(writer, block) : NULL;
  const Type *type = cell->value->type;
  uint64_t size = cell->bit_field ? 1 : type->size;
  if (!address || cell->offset < 0 || (block->variable && block->variable->read_only) ||
      (!block->variable && !block->allocation && (uint64_t)cell->offset + size > block->size))
    return "";
  const char *value = scalar(writer, cell->value), *name = cell_name(writer, block, cell);
  if (name)
    return WRITE("%s = %s; ", name, value);
  if (cell->bit_field)
    return WRITE("pv_set_bits(%s + %ld, %lu, %u, %s); ", address, (long)cell->offset,
                 (unsigned long)cell->bit_field->bit_offset, cell->bit_field->type->bits, value);
  return WRITE("PV_SET(%s + %ld, %s, %s); ", address, (long)cell->offset,
               type->kind == TYPE_POINTER ? "void *" : native_declare(writer->native, type, ""),
               value);
}

static const char *set_variable(Writer *writer, const InputVariable *input) {
  const char *name = variable_name(writer, input->variable);
  if (name)
    return input->variable->read_only ? "" : values_assign(writer, name, input->value);
  foreign_address(writer, input->variable);
  return "";
}

static const char *outcome(Writer *writer, const Choice *choice, const char *result) {
  GString *text = g_string_new(NULL);
  FOR_EACH(const InputVariable, input, choice->variables)
    g_string_append(text, set_variable(writer, input));
  FOR_EACH(const InputWrite, write, choice->writes)
    g_string_append(text, store(writer, write->block, &write->cell));
  FOR_EACH(const InputBlock, block, choice->freed)
    g_string_append_printf(text, "pv_free(%s); ", block_address(writer, block));
  if (result && choice->value)
    g_string_append(text, values_assign(writer, result, choice->value));
  return arena_own(writer->arena, g_string_free(text, FALSE), g_free);
}

const char *values_choose(Writer *writer, const GPtrArray *choices, const char *result,
                          const char *and_then) {
  const char *cases = "", *turn = native_fresh_name(writer->native, "turn");
  for (unsigned i = 0; i < choices->len; i++)
    cases = WRITE("%s  case %u: %s%sbreak;\n", cases, i, outcome(writer, choices->pdata[i], result),
                  and_then);
  return WRITE("{ static int %s; switch (%s++) {\n%s} }", turn, turn, cases);
}

static void add_line(GString *text, const char *statements) {
  if (statements[0])
    g_string_append_printf(text, "  %.*s\n", (int)strlen(statements) - 1, statements);
}

static void add_inputs(Writer *writer, GString *text) {
  FOR_EACH(const Choice, choice, writer->request->inputs->choices) {
    const Stmt *statement = choice->statement;
    if (statement->kind != STMT_INPUT)
      continue;
    const char *value = choice->value ? scalar(writer, choice->value) : "0";
    bool is_allocation = g_str_has_suffix(statement->text, "alloc fails");
    if ((is_about_errno(statement) || is_about_builtin(statement)) &&
        (!choice->value || mpz_sgn(choice->value->integer) == 0))
      continue;
    if (values_is_supplied(statement) || (g_ptr_array_find(writer->model_inputs, statement, NULL) &&
                                          !is_allocation && !is_about_errno(statement)))
      add_line(text,
               WRITE("pv_add_input(%s%s); ",
                     statement->target->type->kind == TYPE_POINTER ? "(pv_address)" : "", value));
    else if (is_allocation)
      add_line(text, WRITE("pv_add_allocation(%s); ", value));
    else
      writer_note(writer, "the run needs '%s' to be %s, which the driver cannot arrange",
                  statement->text, value);
  }
  const GPtrArray *cycle = writer->request->inputs->cycle;
  FOR_EACH(const Datum, datum, cycle)
    add_line(text, WRITE("pv_add_input(%s); ", scalar(writer, datum)));
  if (cycle)
    add_line(text, WRITE("pv_repeat_inputs(%u); ", cycle->len));
}

const char *values_set_up(Writer *writer) {
  const Inputs *inputs = writer->request->inputs;
  g_autoptr(GString) text = g_string_new(NULL);
  FOR_EACH(const InputVariable, input, inputs->variables) {
    const char *argument = g_hash_table_lookup(writer->native->values, input->variable);
    if (argument)
      add_line(text, values_assign(writer, argument, input->value));
    else if (!writer->function->is_main && !values_is_local(input->variable))
      add_line(text, set_variable(writer, input));
  }
  FOR_EACH(const InputBlock, block, inputs->blocks)
    if (!block->variable || !(writer->function->is_main || values_is_local(block->variable)))
      FOR_EACH(const InputCell, cell, block->cells)
        add_line(text, store(writer, block, cell));
  add_inputs(writer, text);
  if (inputs->absolute && list_length(inputs->absolute->cells))
    writer_note(writer, "memory at fixed addresses does not exist natively");

  g_autoptr(GString) head = g_string_new(NULL);
  for (unsigned i = 0; i < writer->blocks->len; i++) {
    const InputBlock *block = writer->blocks->pdata[i];
    const char *kind = block->is_dead                           ? "PV_DEAD"
                       : block->is_allocated || block->is_fresh ? "PV_ALLOCATED"
                       : block->read_only                       ? "PV_READ_ONLY"
                                                                : "PV_PLAIN";
    add_line(head, WRITE("pv_new_block(%u, %lu, %s); ", i, (unsigned long)block->size, kind));
  }
  FOR_EACH(const Variable, global, writer->globals) {
    const char *name =
        global->owner || global->is_string_literal ? NULL : variable_name(writer, global);
    if (name && global->type->size)
      add_line(head, WRITE("pv_watch(&%s, %lu, %d); ", name, (unsigned long)global->type->size,
                           global->read_only));
  }
  return WRITE("%s%s", head->str, text->str);
}
