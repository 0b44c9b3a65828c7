#include "explore/describe.h"

#include "base/json.h"
#include "core/print.h"
#include "diagnose/from_model.h"

#include <string.h>

static Arena *arena_of(const Trail *trail) {
  return terms_arena(term_table(trail->guard));
}

static bool is_at_check(const Trail *trail) {
  return trail->goal.clause || trail->goal.statement;
}

Range describe_range(const Explorer *explorer, const Trail *trail) {
  const Stmt *statement = trail->statement;
  Range range = statement ? statement->range : (Range){0};
  if (is_at_check(trail))
    range = goal_range(&trail->goal);
  else if (trail->end == END_FORK && trail->fork.source && trail->fork.source->range.file)
    range = trail->fork.source->range;
  if (!range.file || range.file->is_library)
    range = trail->user_range;
  return range.file ? range : explorer->function->range;
}

static const char *label(const Explorer *explorer, const Trail *trail, bool holds) {
  Arena *arena = arena_of(trail);
  const Test *test = &trail->fork;
  if (is_at_check(trail))
    return arena_printf(arena, "%s check %s: %s", goal_kind_name(trail->goal.kind),
                        holds ? "passes" : "fails", goal_text(arena, &trail->goal));
  if (test->first)
    return arena_printf(arena, "%s %s %s", test->first->name, holds ? "is" : "is not",
                        test->second->name);
  Range range = test->source->range;
  const char *text = range.file && !range.file->is_library
                         ? range_text(arena, range)
                         : expr_print_in(arena, test->source, explorer->program->language);
  const Stmt *input = trail->last_input;
  if (input && input->text && input->range.start == range.start && input->range.end == range.end)
    text = input->text;
  return arena_printf(arena, "%s%s is %s", trail->is_at_assumption ? "the assumption " : "", text,
                      holds ? "true" : "false");
}

json_t *describe_side(const Explorer *explorer, const Trail *trail, bool holds) {
  json_t *node =
      json_pack("{so so ss}", "label", json_text(label(explorer, trail, holds)), "constraint",
                json_text(display_test(trail->display, &trail->fork, holds)), "feasibility",
                trail->answers[holds] == ANSWER_SAT ? "satisfiable" : "unknown");
  return json_set_range(node, describe_range(explorer, trail));
}

json_t *describe_precondition(const Explorer *explorer) {
  const Contract *contract = explorer->function->contract;
  const GPtrArray *clauses = contract ? contract->requires : NULL;
  json_t *list = json_array();
  FOR_EACH(const Clause, clause, clauses)
    json_array_append_new(list,
                          json_text(expr_print_in(terms_arena(explorer->terms), clause->predicate,
                                                  explorer->program->language)));
  return list;
}

json_t *describe_path_condition(const Trail *trail) {
  json_t *list = json_array();
  FOR_EACH(const Constraint, constraint, trail->constraints)
    json_array_append_new(list, json_text(constraint->text));
  return list;
}

static bool is_unset(Value value) {
  return value.set && value.count && value.set[0]->kind == TERM_FALSE;
}

const char *describe_value(const Trail *trail, Value value) {
  return is_unset(value) ? "(unset)" : display_value(trail->display, value);
}

static void put(json_t *state, const Trail *trail, const char *name, Value value) {
  g_autofree char *key = g_utf8_make_valid(name, -1);
  json_object_set_new(state, key, json_text(describe_value(trail, value)));
}

json_t *describe_state(const Trail *trail, bool has_locals) {
  Encoder *encoder = trail->conditions->encoder;
  const GPtrArray *variables = state_variables(encoder, trail->state);
  json_t *state = json_object();
  FOR_EACH(const Variable, variable, variables) {
    bool is_global = variable->kind == VARIABLE_GLOBAL;
    bool is_local = variable->kind == VARIABLE_PARAMETER || variable->kind == VARIABLE_LOCAL;
    if (is_global ? variable->in_memory : !(is_local && has_locals))
      continue;
    Value value = state_variable(encoder, trail->state, variable);
    if (is_global && !has_locals &&
        memcmp(value.parts, state_variable(encoder, trail->conditions->entry, variable).parts,
               value.count * sizeof(Term)) == 0)
      continue;
    put(state, trail, variable->name, value);
  }
  const GPtrArray *cells = display_cells(trail->display);
  FOR_EACH(const Cell, cell, cells)
    if (cell->is_written && !cell->is_local)
      put(state, trail, cell->name, state_load(encoder, trail->state, cell->address, cell->type));
  return state;
}

static const char *reason_for_cut(const Explorer *explorer, const Trail *trail) {
  Arena *arena = arena_of(trail);
  unsigned line = range_start(describe_range(explorer, trail)).line;
  if (trail->end == END_FORK)
    return arena_printf(arena, "the tree has %u leaves (--max-leaves)", explorer->most_leaves);
  if (trail->step > TRAIL_MOST_STEPS)
    return arena_printf(arena, "the path is longer than %d statements", TRAIL_MOST_STEPS);
  return arena_printf(arena, "the %s at line %u goes on (--unroll %u)",
                      trail->statement->kind == STMT_LOOP ? "loop" : "recursion", line,
                      explorer->unroll);
}

json_t *describe_leaf(const Explorer *explorer, const Trail *trail) {
  Arena *arena = arena_of(trail);
  json_t *leaf = json_pack("{so}", "path_condition", describe_path_condition(trail));
  const char *outcome = "cut", *message = NULL;
  if (trail->end == END_RETURN || trail->end == END_EXIT) {
    bool has_result = trail->result.count && !is_unset(trail->result);
    const char *result = has_result ? display_value(trail->display, trail->result) : "";
    outcome = trail->end == END_RETURN ? "return" : "exit";
    message = arena_printf(arena, "%ss%s%s", outcome, has_result ? " " : "", result);
    if (has_result)
      json_object_set_new(leaf, "result", json_text(result));
    json_object_set_new(leaf, "state", describe_state(trail, false));
  } else if (trail->end == END_ERROR) {
    const char *kind = goal_kind_name(trail->goal.kind), *text = goal_text(arena, &trail->goal);
    Range range = describe_range(explorer, trail);
    outcome = "error";
    message = arena_printf(arena, "error: %s at line %u: %s", kind, range_start(range).line, text);
    json_object_set_new(
        leaf, "goal",
        json_set_range(json_pack("{ss so}", "kind", kind, "text", json_text(text)), range));
  } else if (trail->end == END_BLOCKED) {
    outcome = "blocked";
    message = "blocked: an assumption is false, or a callee does not return";
  } else {
    message = arena_printf(arena, "cut: %s", reason_for_cut(explorer, trail));
  }
  json_object_set_new(leaf, "outcome", json_string(outcome));
  json_object_set_new(leaf, "message", json_text(message));
  return leaf;
}

typedef struct {
  const Explorer *explorer;
  Inputs *inputs;
} Sampling;

static void take_inputs(const Trail *trail, Model *model, void *data) {
  Sampling *sampling = data;
  const Explorer *explorer = sampling->explorer;
  sampling->inputs = inputs_from_model(arena_of(trail), explorer->program, explorer->function,
                                       trail->conditions, model);
}

Inputs *describe_sample(const Explorer *explorer, const Trail *trail) {
  Sampling sampling = {explorer, NULL};
  trail_sample(explorer, trail, take_inputs, &sampling);
  return sampling.inputs;
}
