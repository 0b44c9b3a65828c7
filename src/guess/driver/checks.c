// Goals as statements that fail the test.
#include "driver/writer.h"

const char *check_description(Writer *writer, const Goal *goal) {
  Range range = goal_range(goal);
  if (!range.file)
    range = writer->function->range;
  return WRITE("%s:%u: %s: %s", range.file->path, range_start(range).line,
               goal_kind_name(goal->kind), goal_text(writer->arena, goal));
}

static const char *finish(Writer *writer, Native *native, const Goal *goal, const char *preparation,
                          const char *condition) {
  const char *text = goal_text(writer->arena, goal);
  if (native->obstacle) {
    writer_note(writer, "'%s' cannot be evaluated natively: it involves %s", text,
                native->obstacle);
    writer->is_incomplete |= writer->request->goal != NULL;
    native->obstacle = NULL;
    // They may hold what has no translation.
    native->prototypes = native->definitions = "";
    g_hash_table_remove_all(native->functions);
    return NULL;
  }
  if (native->uses_reals)
    writer_note(writer, "reals in '%s' are approximated by long double", text);
  native->uses_reals = false;
  writer->needs_ghosts |= native->uses_ghosts;
  writer->needs_memory_sanitizer |= native->uses_initialized;
  return WRITE("%spv_check(%s, %s);", preparation, condition,
               native_string(writer->arena, check_description(writer, goal)));
}

const char *check_clause(Writer *writer, Native *native, const Goal *goal) {
  Native before = *native;
  const char *check =
      finish(writer, native, goal, "", native_value(native, goal->clause->predicate, NATIVE_HERE));
  if (check)
    return check;
  native->prototypes = before.prototypes;
  native->definitions = before.definitions;
  return "";
}

static const char *allow(Native *native, const Expr *location, const char *state,
                         const void *data) {
  const char *before = data;
  if (location->kind == EXPR_FIELD && location->field->is_bit_field) {
    const Field *field = location->field;
    return arena_printf(native->arena, "pv_allow(%s, (char *)&%s + %lu, %lu);", before,
                        native_place(native, location->operands[0], state),
                        (unsigned long)field->bit_offset / 8,
                        (unsigned long)(field->bit_offset % 8 + field->type->bits + 7) / 8);
  }
  // \result, and a parameter in a function's contract, name no object.
  if (location->kind == EXPR_VARIABLE && g_hash_table_contains(native->values, location->variable))
    return "";
  const char *place = native_place(native, location, state);
  return arena_printf(native->arena, "pv_allow(%s, &%s, sizeof(%s));", before, place, place);
}

const char *check_frame(Writer *writer, Native *native, const Goal *goal, const GPtrArray *frames,
                        const char *reading, const char *before) {
  const char *allowed = "", *condition = WRITE("pv_unchanged(%s)", before);
  FOR_EACH(const Frame, frame, frames) {
    if (frame->clause != goal->clause)
      continue;
    FOR_EACH(const Expr, location, frame->locations)
      allowed = WRITE("%s%s ", allowed, native_each(native, location, reading, allow, before));
    if (frame->condition)
      condition = WRITE("%s || !%s", condition, native_value(native, frame->condition, reading));
  }
  const char *check = finish(writer, native, goal, allowed, condition);
  return check ? check : "";
}

static const char *name_block(Native *native, const Expr *pointer, const char *state,
                              G_GNUC_UNUSED const void *data) {
  return arena_printf(native->arena, "pv_name_block(%s, %s);", state,
                      native_value(native, pointer, state));
}

// The pointers of `frames` are read in the state `reading`.
static const char *check_blocks(Writer *writer, Native *native, const Goal *goal,
                                const GPtrArray *frames, const char *reading, const char *before) {
  const char *checks = "";
  FOR_EACH(const Frame, frame, frames) {
    const char *named = "";
    FOR_EACH(const Expr, pointers, frame->locations)
      named = WRITE("%s%s ", named, native_each(native, pointers, reading, name_block, NULL));
    const char *condition = WRITE("pv_others_stay(%s, %d)", before, reading != before);
    if (frame->condition)
      condition = WRITE("%s || !%s", condition, native_value(native, frame->condition, before));
    const char *check = finish(writer, native, goal, named, condition);
    checks = WRITE("%s%s", checks, check ? check : "");
  }
  return checks;
}

const char *check_lifetimes(Writer *writer, Native *native, const Goal *goal,
                            const GPtrArray *allocations, const GPtrArray *deallocations,
                            const char *before) {
  const char *made = check_blocks(writer, native, goal, allocations, NATIVE_HERE, before);
  return WRITE("%s%s", made, check_blocks(writer, native, goal, deallocations, before, before));
}

const char *check_store_measure(Native *native, const Measure *measure, const char *state,
                                const char *into) {
  const char *stores = "";
  for (unsigned i = 0; i < measure->components->len; i++) {
    const Expr *component = measure->components->pdata[i];
    if (!type_is_integral(component->type))
      native_refuse(native, "a measure that is not an integer");
    stores = arena_printf(native->arena, "%s%s[%u] = %s; ", stores, into, i,
                          native_value(native, component, state));
  }
  return native->obstacle ? "" : stores;
}

static const Expr *stored_value(Native *native, const char *array) {
  const Variable *variable =
      variable_new(native->arena, "measure", type_integer(), VARIABLE_BOUND, (Range){0});
  g_hash_table_insert(native->values, (void *)variable,
                      arena_printf(native->arena, "%s[0]", array));
  return expr_variable(native->arena, variable);
}

const char *check_measure(Writer *writer, Native *native, const Goal *goal, const Measure *measure,
                          const char *before, const char *after) {
  const char *condition = WRITE("pv_falls(%u, %s, %s)", measure->components->len, before, after);
  if (measure->relation) {
    Expr *test = expr_test(writer->arena, EXPR_APPLY, stored_value(native, before),
                           stored_value(native, after));
    unsigned count = list_length(measure->relation->labels);
    test->logic_function = measure->relation;
    test->labels = ARENA_ARRAY(writer->arena, const Label *, count + 1);
    for (unsigned i = 0; i < count; i++)
      test->labels[i] = label_here();
    condition = native_value(native, test, NATIVE_HERE);
  }
  const char *check = finish(writer, native, goal, "", condition);
  return check ? check : "";
}
