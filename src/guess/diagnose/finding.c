#include "diagnose/finding.h"

#include "analysis/implicit.h"
#include "base/json.h"
#include "core/print.h"
#include "driver/driver.h"
#include "run/chains.h"
#include "run/faults.h"

enum { MOST_BRANCHES_SHOWN = 8 };

static const char *goal_noun(const Goal *goal) {
  static const char *const nouns[] = {
      [GOAL_ENSURES] = "this postcondition",
      [GOAL_REQUIRES] = "this precondition",
      [GOAL_ASSERT] = "this assertion",
      [GOAL_ASSIGNS] = "this assigns clause",
      [GOAL_INVARIANT_INIT] = "that this invariant holds on entry",
      [GOAL_INVARIANT_STEP] = "that this invariant is preserved",
      [GOAL_LOOP_ASSIGNS] = "this loop assigns clause",
      [GOAL_VARIANT] = "that this variant falls",
      [GOAL_DECREASES] = "that the measure falls",
      [GOAL_TERMINATES] = "termination",
      [GOAL_COMPLETE] = "that the behaviors are complete",
      [GOAL_DISJOINT] = "that the behaviors are disjoint",
      [GOAL_LEMMA] = "this lemma",
      [GOAL_OVERFLOW] = "that this does not overflow",
      [GOAL_DIVISION] = "that the divisor is not zero",
      [GOAL_SHIFT] = "that this shift is valid",
      [GOAL_MEMORY] = "that this access is valid",
      [GOAL_INITIALIZED] = "that this is initialized",
      [GOAL_RETURN] = "that a value is returned",
      [GOAL_LEAK] = "that no block is lost",
  };
  static const char *const checks[] = {
      [CHECK_POINTER_ARITHMETIC] = "that this pointer stays in its object",
      [CHECK_DANGLING] = "that this pointer is not dangling",
      [CHECK_SUBOBJECT] = "that this stays in its array",
      [CHECK_ALIASING] = "that this keeps the rules on aliasing",
      [CHECK_NULL_EMPTY] = "that this pointer is not null",
  };
  return goal->clause && goal->clause->check ? checks[goal->clause->check] : nouns[goal->kind];
}

static const char *bug_message(Arena *arena, const Goal *goal, Fault fault) {
  static const char *const messages[] = {
      [GOAL_ENSURES] = "this postcondition can be false",
      [GOAL_REQUIRES] = "this precondition can be false",
      [GOAL_ASSERT] = "this assertion can be false",
      [GOAL_ASSIGNS] = "the code changes something that this clause does not list",
      [GOAL_INVARIANT_INIT] = "this invariant can be false when the loop is reached",
      [GOAL_INVARIANT_STEP] = "an iteration can break this invariant",
      [GOAL_LOOP_ASSIGNS] = "the loop changes something that this clause does not list",
      [GOAL_VARIANT] = "this variant can fail to count down",
      [GOAL_DECREASES] = "the measure can fail to count down at this call",
      [GOAL_TERMINATES] = "this can run for ever",
      [GOAL_COMPLETE] = "some input falls under none of these behaviors",
      [GOAL_DISJOINT] = "some input falls under two of these behaviors",
      [GOAL_LEMMA] = "this lemma is false",
      [GOAL_OVERFLOW] = "this can overflow",
      [GOAL_DIVISION] = "the divisor can be zero",
      [GOAL_SHIFT] = "this shift can be invalid",
      [GOAL_MEMORY] = "this can break a rule on memory",
      [GOAL_INITIALIZED] = "this can read a value that was never set",
      [GOAL_RETURN] = "the function can end without the value that is used",
      [GOAL_LEAK] = "this can leak memory",
  };
  static const char *const checks[] = {
      [CHECK_POINTER_ARITHMETIC] = "this pointer can leave its object",
      [CHECK_DANGLING] = "this can use a pointer to a dead object",
      [CHECK_SUBOBJECT] = "this can go outside its array",
      [CHECK_ALIASING] = "this can break the rules on aliasing",
      [CHECK_NULL_EMPTY] = "this can pass a null pointer",
  };
  Check check = goal->clause ? goal->clause->check : CHECK_NONE;
  const char *message = check ? checks[check] : messages[goal->kind];
  const Function *callee = goal->statement ? goal->statement->callee : NULL;
  // Users do not have the library's contracts before them.
  if (goal->kind == GOAL_REQUIRES && callee && !check)
    return arena_printf(arena, "this call can break a precondition of %s%s%s", callee->name,
                        callee->is_library ? ": " : "",
                        callee->is_library ? goal_text(arena, goal) : "");
  if (clause_is_about_lifetimes(goal->clause))
    message = "the code allocates or frees something that its contract does not list";
  else if (fault.deed)
    message = arena_printf(arena, "this can %s", fault.deed);
  else if (goal->kind == GOAL_MEMORY && !check && goal->clause && goal->clause->text)
    message = arena_printf(arena, "it can be false that %s", goal->clause->text);
  return check ? arena_printf(arena, "%s [%s]", message, check_name(check)) : message;
}

static Fault fault_of_breach(const Breach *breach) {
  const Goal *goal = &breach->goal;
  bool is_about_memory = goal->kind == GOAL_MEMORY || goal->kind == GOAL_REQUIRES;
  return is_about_memory && goal->clause && goal->clause->predicate
             ? snapshot_fault(breach->at, goal->clause)
             : (Fault){0};
}

static json_t *finding_new(const char *verdict, const char *message) {
  return json_pack("{s:s, s:o, s:[]}", "verdict", verdict, "message", json_text(message),
                   "details");
}

void finding_add_detail(json_t *finding, const char *line) {
  if (line && line[0])
    json_array_append_new(json_object_get(finding, "details"), json_text(line));
}

static json_t *json_values(const GPtrArray *values) {
  json_t *object = json_object();
  FOR_EACH(const NamedValue, item, values) {
    g_autofree char *name = g_utf8_make_valid(item->name, -1);
    json_object_set_new(object, name, json_text(item->value));
  }
  return object;
}

static json_t *json_drawing(const Drawing *drawing) {
  json_t *links = json_object();
  FOR_EACH(const DrawnLink, link, drawing->links)
    json_object_set_new(links, link->member,
                        link->node ? json_drawing(link->node) : json_text(link->value));
  return json_pack("{so so so}", "name", json_text(drawing->name), "values",
                   json_values(drawing->values), "links", links);
}

static void add_structures(Arena *arena, json_t *finding, const Inputs *inputs) {
  const GPtrArray *drawings = inputs_drawings(arena, inputs);
  json_t *structures = drawings->len > 0 ? json_array() : NULL;
  FOR_EACH(const Drawing, drawing, drawings)
    json_array_append_new(structures, json_drawing(drawing));
  if (structures)
    json_object_set_new(finding, "structures", structures);
}

static json_t *json_trace(const Run *run) {
  json_t *steps = json_array();
  FOR_EACH(const Step, step, run->steps) {
    json_t *entry = json_pack("{s:o, s:o, s:o}", "function", json_text(step->function->name),
                              "text", json_text(step->text), "values", json_values(step->values));
    json_array_append_new(steps, json_set_range(entry, step->range));
  }
  return steps;
}

// How the last tests went: "line 7 true, 9 false".
static const char *path_text(Arena *arena, const Run *run) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  FOR_EACH(const Step, step, run->steps) {
    if (step->is_branch)
      list_add(parts, arena_printf(arena, "%u %s", range_start(step->range).line,
                                   g_str_has_suffix(step->text, "true") ? "true" : "false"));
  }
  if (parts->len == 0)
    return NULL;
  g_autoptr(GString) text = g_string_new("path: ");
  unsigned skipped = parts->len > MOST_BRANCHES_SHOWN ? parts->len - MOST_BRANCHES_SHOWN : 0;
  g_string_append(text, skipped ? "..., line " : "line ");
  for (unsigned i = skipped; i < parts->len; i++)
    g_string_append_printf(text, "%s%s", i > skipped ? ", " : "", (const char *)parts->pdata[i]);
  return arena_strdup(arena, text->str);
}

static const char *with_inputs(Arena *arena, const Inputs *inputs) {
  const char *text = inputs_print(arena, inputs);
  return text[0] ? arena_printf(arena, "with %s", text) : "on any input";
}

static const char *result_text(Arena *arena, const Inputs *inputs, const Run *run) {
  return run->result ? datum_print(arena, inputs, run->result) : NULL;
}

static GPtrArray *breach_values(Arena *arena, const Breach *breach) {
  const Clause *clause = breach->goal.clause;
  bool is_read_here = clause && clause->predicate && breach->goal.kind != GOAL_TERMINATES;
  return is_read_here ? snapshot_explain(breach->at, clause->predicate) : arena_list(arena);
}

// Why the goal is broken there, without the values that `inputs` show already.
static const char *breach_text(Arena *arena, const Breach *breach, const GPtrArray *values,
                               const GPtrArray *inputs) {
  g_autoptr(GPtrArray) news = g_ptr_array_new();
  FOR_EACH(const NamedValue, value, values) {
    // The fault's own words say where a pointer lies.
    bool is_known = g_str_equal(value->name, "\\result") ||
                    (breach->goal.kind == GOAL_MEMORY &&
                     (g_str_has_prefix(value->name, "\\valid") ||
                      strstr(value->name, "\\offset(") || strstr(value->name, "\\block_length(")));
    FOR_EACH(const NamedValue, input, inputs)
      is_known |= g_str_equal(input->name, value->name) && g_str_equal(input->value, value->value);
    if (!is_known)
      list_add(news, value);
  }
  const char *text = named_values_print(arena, news);
  if (breach->because)
    return text[0] ? arena_printf(arena, "%s, and %s", text, breach->because) : breach->because;
  return text;
}

static const char *where_text(Arena *arena, const Breach *breach) {
  GoalKind kind = breach->goal.kind;
  if (kind == GOAL_INVARIANT_STEP || kind == GOAL_LOOP_ASSIGNS || kind == GOAL_VARIANT)
    return arena_printf(arena, "%s iteration %u", kind == GOAL_VARIANT ? "in" : "after",
                        breach->iteration);
  return kind == GOAL_TERMINATES ? "then" : "here";
}

static void add_driver(json_t *finding, const Witness *witness, const Settings *settings,
                       bool is_weak) {
  if (settings->tests_directory && !witness->lemma)
    json_object_set_new(finding, "test",
                        driver_write(&(DriverRequest){.program = witness->program,
                                                      .settings = settings,
                                                      .inputs = witness->inputs,
                                                      .goal = &witness->goal,
                                                      .is_weak = is_weak}));
}

const char *finding_undefined(Arena *arena, const Witness *witness) {
  const Breach *breach = witness_breach(arena, witness, witness_run(arena, witness, NULL));
  return breach && breach->is_undefined
             ? arena_printf(arena, "%s, %s", with_inputs(arena, witness->inputs), breach->because)
             : NULL;
}

json_t *finding_bug(Arena *arena, const Witness *witness, const Settings *settings) {
  const Run *run = witness_run(arena, witness, &(RunOptions){.traces = true});
  const Breach *breach = witness_breach(arena, witness, run);
  if (!breach || breach->is_undefined)
    return NULL;
  // Inputs are shown, and replayed natively, in the order of the calls, so none may be left out.
  const Run *spelled = run->reads_cycle && !witness->inputs->cycle
                           ? witness_run(arena, witness, &(RunOptions){.records_zeros = true})
                           : NULL;
  if (spelled && witness_breach(arena, witness, spelled))
    witness->inputs->choices = spelled->choices;
  if (run->reads_cycle && !witness->inputs->cycle) {
    witness->inputs->cycle = arena_list(arena);
    list_add(witness->inputs->cycle, datum_new(arena, type_integer()));
  }
  Fault fault = fault_of_breach(breach);
  json_t *finding = finding_new("bug", bug_message(arena, &witness->goal, fault));
  const GPtrArray *inputs = inputs_list(arena, witness->inputs);
  const GPtrArray *values = breach_values(arena, breach);
  const char *input = with_inputs(arena, witness->inputs);
  const char *result = result_text(arena, witness->inputs, run);
  bool shows_result = result && witness->goal.kind == GOAL_ENSURES;
  finding_add_detail(finding, shows_result
                                  ? arena_printf(arena, "%s the code %s %s", input,
                                                 run->statement ? "exits with" : "returns", result)
                                  : input);
  const char *why = breach_text(arena, breach, values, inputs);
  if (why[0])
    finding_add_detail(finding, arena_printf(arena, "%s %s", where_text(arena, breach), why));
  if (fault.deed && witness->goal.kind == GOAL_REQUIRES)
    finding_add_detail(finding, arena_printf(arena, "so it may %s", fault.deed));
  finding_add_detail(finding, fault.detail);
  finding_add_detail(finding, path_text(arena, run));
  json_object_set_new(finding, "inputs", json_values(inputs));
  add_structures(arena, finding, witness->inputs);
  json_object_set_new(finding, "values", json_values(values));
  json_object_set_new(finding, "trace", json_trace(run));
  if (witness->trap)
    json_object_set_new(finding, "recurrent_set",
                        json_text(expr_print_in(arena, witness->trap, witness->program->language)));
  add_driver(finding, witness, settings, false);
  return finding;
}

// One in the library is shown at the call that leads there.
static Range place_range(const Place *place) {
  return goal_range(&(Goal){.statement = place->statement, .site = place->site});
}

static const char *place_text(Arena *arena, const Place *place) {
  const Stmt *statement = place->statement;
  unsigned line = range_start(place_range(place)).line;
  if (statement->callee)
    return arena_printf(arena, "%s, called at line %u,", statement->callee->name, line);
  return arena_printf(arena, "the %s at line %u",
                      statement->kind == STMT_LOOP ? "loop" : "statement", line);
}

static const char *weak_message(Arena *arena, const Goal *goal, const GPtrArray *blamed) {
  const Stmt *first = ((const Place *)blamed->pdata[0])->statement;
  const char *subject =
      first->kind == STMT_LOOP ? "the loop's contract is" : "the statement's contract is";
  if (blamed->len == 1 && first == goal->statement && goal_asks_for_end(goal))
    return first->callee
               ? arena_printf(arena, "the contract of %s does not promise that this call ends",
                              first->callee->name)
               : "the loop has no variant to show that it ends";
  if (blamed->len > 1)
    subject = arena_printf(arena, "%u contracts together are", blamed->len);
  else if (first->callee)
    subject = arena_printf(arena, "the contract of %s is", first->callee->name);
  if (goal->kind == GOAL_REQUIRES && goal->statement && goal->statement->callee)
    return arena_printf(arena, "%s too weak to prove this precondition of %s", subject,
                        goal->statement->callee->name);
  return arena_printf(arena, "%s too weak to prove %s", subject, goal_noun(goal));
}

static const char *outcome_text(Arena *arena, const Witness *witness, const Choice *choice) {
  const Inputs *inputs = witness->inputs;
  const Goal *goal = &witness->goal;
  const char *changes = named_values_print(arena, choice_list(arena, inputs, choice));
  if (choice->statement->kind == STMT_LOOP)
    return changes[0] ? arena_printf(arena, "the state %s at its top", changes)
                      : "the state at its entry";
  if (goal_asks_for_end(goal) && goal->statement == choice->statement)
    return "never returning";
  if (!choice->value)
    return changes[0] ? arena_printf(arena, "leaving %s", changes) : "changing nothing";
  return arena_printf(arena, "returning %s%s%s", datum_print(arena, inputs, choice->value),
                      changes[0] ? " and leaving " : "", changes);
}

static const char *real_text(Arena *arena, const Witness *real, const Run *run) {
  const char *result = result_text(arena, real->inputs, run);
  if (run_uses_contracts(run) || run->status == RUN_EXCLUDED)
    return "";
  if (run->status == RUN_BROKEN || run->failed_checks->len > 0) {
    const Breach *first = run->failed_checks->len ? run->failed_checks->pdata[0] : &run->breach;
    return arena_printf(arena, " the code breaks another goal, at line %u",
                        range_start(goal_range(&first->goal)).line);
  }
  if (run->status == RUN_REPEATS)
    return " the code runs for ever without breaking it";
  if (run->status == RUN_STOPPED)
    return arena_printf(arena, " the code keeps it as far as it was run (%s)", run->reason);
  FOR_EACH(const Breach, undecided, run->undecided) {
    if (goal_equal(&undecided->goal, &real->goal))
      return " it could not be evaluated on the real run";
  }
  return result && run->status == RUN_RETURNED
             ? arena_printf(arena, " the code returns %s, which is right", result)
             : " the code is right";
}

static const char *reach_text(const Inquiry *inquiry) {
  Arena *arena = inquiry->arena;
  const Reach *reach = &inquiry->reach;
  const Contract *contract = inquiry->function->contract;
  const char *among =
      contract && list_length(contract->typically) ? " among the typical inputs" : "";
  if (reach->is_complete)
    return arena_printf(arena, "no bug was found%s, on any path", among);
  const char *tests = arena_printf(arena, "in %u tests", reach->tests);
  const char *bound = arena_printf(arena, "within %u iterations and elements", reach->bound);
  if (!reach->bound && !reach->tests)
    return "the search for a bug got nowhere, so the code may still be wrong";
  return arena_printf(arena, "no bug was found%s %s%s%s; the code may still be wrong beyond that",
                      among, reach->bound ? bound : "",
                      reach->bound && reach->tests ? ", nor " : "", reach->tests ? tests : "");
}

static json_t *json_blame(const GPtrArray *blamed) {
  json_t *list = json_array();
  FOR_EACH(const Place, place, blamed) {
    const Stmt *statement = place->statement;
    json_t *entry = json_pack("{s:s}", "kind",
                              statement->kind == STMT_LOOP ? "loop"
                              : statement->callee          ? "call"
                                                           : "statement");
    if (statement->callee)
      json_object_set_new(entry, "name", json_text(statement->callee->name));
    json_array_append_new(list, json_set_range(entry, place_range(place)));
  }
  return list;
}

static void add_outcomes(Arena *arena, json_t *finding, const Witness *witness, const Run *run,
                         const GPtrArray *blamed) {
  const char *joint = "but";
  FOR_EACH(const Place, place, blamed) {
    const Choice *last = NULL;
    FOR_EACH(const Choice, choice, run->choices)
      last = choice->statement == place->statement && choice->site == place->site ? choice : last;
    if (last)
      finding_add_detail(finding, arena_printf(arena, "%s the contract of %s allows %s,", joint,
                                               place_text(arena, place),
                                               outcome_text(arena, witness, last)));
    joint = "and";
  }
}

json_t *finding_weak(const Inquiry *inquiry, const Witness *witness, const GPtrArray *blamed) {
  Arena *arena = inquiry->arena;
  const Run *run = witness_run(arena, witness, &(RunOptions){.traces = true});
  const Breach *breach = witness_breach(arena, witness, run);
  if (!breach)
    return NULL;
  Witness real = *witness;
  real.inputs = inputs_for_real(arena, witness->inputs);
  real.is_from_model = false;
  const Run *real_run = witness_run(arena, &real, &(RunOptions){.traces = true});

  json_t *finding = finding_new("weak", weak_message(arena, &witness->goal, blamed));
  const char *input = with_inputs(arena, witness->inputs);
  const char *really = real_text(arena, &real, real_run);
  finding_add_detail(
      finding, really[0] ? arena_printf(arena, "%s%s,", input, really)
                         : arena_printf(arena, "%s the code depends on a callee's choice,", input));
  add_outcomes(arena, finding, witness, run, blamed);
  const GPtrArray *inputs = inputs_list(arena, witness->inputs);
  const GPtrArray *values = breach_values(arena, breach);
  const char *why = breach_text(arena, breach, values, inputs);
  const char *result =
      witness->goal.kind == GOAL_ENSURES ? result_text(arena, real.inputs, run) : NULL;
  if (result)
    why = arena_printf(arena, "the result is %s%s%s", result, why[0] ? ", where " : "", why);
  else if (!breach->because)
    why = arena_printf(arena, "it is false%s%s", why[0] ? ", with " : "", why);
  finding_add_detail(
      finding,
      arena_printf(arena, goal_asks_for_end(&witness->goal) ? "as %s" : "and then %s", why));
  finding_add_detail(finding, reach_text(inquiry));

  json_object_set_new(finding, "inputs", json_values(inputs));
  add_structures(arena, finding, witness->inputs);
  json_object_set_new(finding, "values", json_values(values));
  json_object_set_new(finding, "blame", json_blame(blamed));
  json_object_set_new(finding, "trace", json_trace(real_run));
  json_object_set_new(finding, "contract_trace", json_trace(run));
  add_driver(finding, witness, inquiry->prover->settings, true);
  return finding;
}

json_t *finding_unknown(const Inquiry *inquiry, const Case *which) {
  Arena *arena = inquiry->arena;
  const Goal *goal = &which->failure->goal;
  bool lacks_measure = !goal->clause && goal->kind != GOAL_INITIALIZED && goal->statement;
  const char *message = arena_printf(arena, "could neither prove nor refute %s", goal_noun(goal));
  if (lacks_measure && goal->statement->kind == STMT_LOOP)
    message = "this loop has no variant, so its termination is not proved";
  else if (lacks_measure && goal->statement->callee)
    message = arena_printf(arena, "nothing shows that this call to %s terminates",
                           goal->statement->callee->name);
  json_t *finding = finding_new("unknown", message);
  finding_add_detail(finding, lacks_measure ? "no run was found that comes back to the same state"
                                            : reach_text(inquiry));
  if (which->undefined)
    finding_add_detail(finding, which->undefined);
  else if (which->is_undecided)
    finding_add_detail(
        finding,
        "on some runs it, or what it rests on, could not be evaluated, so they count for nothing");
  else if (!lacks_measure)
    finding_add_detail(finding, "nor was a run found that the contracts allow and that breaks it");
  return finding;
}

json_t *finding_set_aside(const Goal *cause) {
  g_autofree char *message =
      g_strdup_printf("this was not pursued, as the same loop breaks the clause at line %u",
                      range_start(goal_range(cause)).line);
  return finding_new("unknown", message);
}

json_t *finding_unreached(const json_t *bug, const Function *function) {
  Arena *arena = arena_new();
  json_t *finding = finding_new(
      "unknown",
      arena_printf(arena, "%s, but only on inputs that no caller of %s was found to pass",
                   json_get_text(bug, "message"), function->name));
  json_array_append(json_object_get(finding, "details"),
                    json_array_get(json_object_get(bug, "details"), 0));
  const char *clauses = json_get_text(bug, "precondition");
  finding_add_detail(finding, clauses[0] ? arena_printf(arena, "if none does, say so: %s", clauses)
                                         : "if none does, a `requires` can say so");
  arena_free(arena);
  return finding;
}

json_t *finding_postponed(const Goal *bug) {
  g_autofree char *message = g_strdup_printf("this was not pursued, as there is a bug at line %u",
                                             range_start(goal_range(bug)).line);
  return finding_new("unknown", message);
}
