// Writes checks, and the outcomes that replace loops and calls, into copies of the user's files.
#include "analysis/implicit.h"
#include "core/traits.h"
#include "driver/writer.h"

#include <string.h>

// A function that is being edited.
typedef struct {
  Writer *writer;
  const Function *function;
  const Goal *goal; // if it lies in this function
  Native *native;
  Copy *copy;
  const char *locals; // declared at its start
} Host;

bool goal_is_outside(const Goal *goal) {
  return !goal->statement;
}

static bool is_goal(const Host *host, const Stmt *statement) {
  return host->goal && host->goal->statement == statement;
}

static bool is_editable(const Host *host, Range range) {
  return range.file == host->copy->file;
}

static void give_up(Host *host, const Stmt *statement, const char *what) {
  writer_note(host->writer, "the %s at line %u is hidden in a macro, so it cannot be instrumented",
              what, range_start(statement->range).line);
  host->writer->is_incomplete = true;
}

static const char *add_local(Host *host, const char *hint, const char *type, const char *suffix) {
  const char *name = native_fresh_name(host->native, hint);
  host->locals =
      arena_printf(host->native->arena, "%s %s %s%s = {0};", host->locals, type, name, suffix);
  return name;
}

// Statements as one that can stand before any other without a block around the two.
static const char *prefix(Writer *writer, const char *statements) {
  return WRITE("if (({ %s 0; })) {} else ", statements);
}

static void insert_before(Host *host, uint32_t offset, const char *statements) {
  Writer *writer = host->writer;
  char previous = copy_previous(host->copy, offset);
  bool is_body = previous == ')' || g_ascii_isalpha(previous);
  copy_insert(host->copy, offset,
              is_body ? prefix(writer, statements) : WRITE("{ %s } ", statements));
}

static GPtrArray *choices_at(Writer *writer, const Stmt *statement) {
  GPtrArray *choices = arena_list(writer->arena);
  FOR_EACH(const Choice, choice, writer->request->inputs->choices)
    if (choice->statement == statement)
      list_add(choices, choice);
  return choices;
}

// Takes the label's snapshot, if a clause reads it. `also` holds more variables to keep.
static const char *snapshot(Host *host, const Label *label, const GPtrArray *also) {
  Writer *writer = host->writer;
  FOR_EACH(NativeState, state, host->native->states) {
    if (state->label != label)
      continue;
    FOR_EACH(const Variable, variable, also)
      if (values_is_local(variable) && variable->kind != VARIABLE_TEMPORARY &&
          (!variable->is_ghost || writer->with_ghosts) &&
          !g_ptr_array_find(state->kept, variable, NULL))
        list_add(state->kept, variable);
    const char *text = WRITE("%s = pv_snapshot(); ", state->name);
    FOR_EACH(const Variable, variable, state->kept)
      text = WRITE("%sPV_KEEP(%s, %s); ", text, state->name, variable->name);
    return text;
  }
  return "";
}

// The checks come first, for only then is it known which snapshots they need.
typedef struct {
  const char *before;   // an assertion; a loop's entry; a call's or statement's precondition
  const char *after;    // a loop's return to its top; a statement's postcondition
  const char *always;   // at each top of a loop
  GPtrArray *arguments; // char: the names under which a call's checks know them
} Checks;

static Checks loop_checks(Host *host, const Loop *loop) {
  Writer *writer = host->writer;
  Native *native = host->native;
  const Goal *goal = host->goal;
  Checks checks = {"", "", "", NULL};
  if (goal->kind == GOAL_INVARIANT_INIT) {
    checks.before = check_clause(writer, native, goal);
  } else if (goal->kind == GOAL_INVARIANT_STEP) {
    checks.after = check_clause(writer, native, goal);
  } else if (goal->kind == GOAL_LOOP_ASSIGNS && clause_is_about_lifetimes(goal->clause)) {
    checks.after = check_lifetimes(writer, native, goal, loop->contract.allocations,
                                   loop->contract.deallocations, native_state(native, loop->entry));
  } else if (goal->kind == GOAL_LOOP_ASSIGNS) {
    checks.after = check_frame(writer, native, goal, loop->contract.assigns, NATIVE_HERE,
                               native_state(native, loop->entry));
  } else if (goal->kind == GOAL_VARIANT && loop->contract.variant) {
    const Measure *measure = loop->contract.variant;
    const char *size = WRITE("[%u]", measure->components->len);
    const char *old = add_local(host, "old", "pv_int", size);
    const char *now = add_local(host, "now", "pv_int", size);
    checks.always = check_store_measure(native, measure, NATIVE_HERE, old);
    const char *stores = check_store_measure(native, measure, NATIVE_HERE, now);
    checks.after = WRITE("%s%s", stores, check_measure(writer, native, goal, measure, old, now));
  }
  return checks;
}

static Checks call_checks(Host *host, const Stmt *call) {
  Writer *writer = host->writer;
  Native *native = host->native;
  const Goal *goal = host->goal;
  const Function *callee = call->callee;
  Checks checks = {"", "", "", arena_list(writer->arena)};
  const Measure *outer = host->function->contract ? host->function->contract->decreases : NULL;
  const Measure *inner = callee->contract ? callee->contract->decreases : NULL;
  bool is_measured = goal->kind == GOAL_DECREASES && outer && inner;
  const char *size =
      is_measured ? WRITE("[%u]", MAX(outer->components->len, inner->components->len)) : "";
  const char *old = is_measured ? add_local(host, "old", "pv_int", size) : NULL;
  if (is_measured)
    checks.before = check_store_measure(native, outer, native_state(native, label_pre()), old);

  FOR_EACH(const Variable, parameter, callee->parameters) {
    const char *name = native_fresh_name(native, parameter->name ? parameter->name : "argument");
    list_add(checks.arguments, name);
    g_hash_table_insert(native->values, (void *)parameter, WRITE("pv_arguments.%s", name));
  }
  g_hash_table_insert(native->aliases, (void *)label_pre(), NATIVE_HERE);
  if (is_measured) {
    const char *now = add_local(host, "now", "pv_int", size);
    const char *stores = check_store_measure(native, inner, NATIVE_HERE, now);
    checks.before = WRITE("%s%s%s", checks.before, stores,
                          check_measure(writer, native, goal, outer, old, now));
  } else if (goal->kind == GOAL_REQUIRES && goal->clause && goal->clause->predicate) {
    checks.before = check_clause(writer, native, goal);
  }
  g_hash_table_remove(native->aliases, label_pre());
  FOR_EACH(const Variable, parameter, callee->parameters)
    g_hash_table_remove(native->values, parameter);
  return checks;
}

// No sanitizer sees pointers into two objects being compared or subtracted.
static bool is_invisible_error(const Goal *goal) {
  return goal->kind == GOAL_MEMORY && goal->clause->predicate->kind == EXPR_SAME_BLOCK;
}

static bool is_about_va_list(Writer *writer, const Goal *goal) {
  return (goal->kind == GOAL_MEMORY || goal->kind == GOAL_ASSERT) && goal->clause->text &&
         g_regex_match_simple(
             "^(__builtin_)?(va_(start|arg|copy|end)|v\\w*(printf|scanf|syslog))\\b",
             range_text(writer->arena, goal->clause->range), 0, 0);
}

// Nor does any see these, and a native pointer does not say which object it came from.
static bool cannot_be_shown(const Goal *goal) {
  const Clause *clause = goal->clause;
  return goal->kind == GOAL_MEMORY &&
         (clause->check == CHECK_POINTER_ARITHMETIC || clause->check == CHECK_ALIASING ||
          clause->check == CHECK_DANGLING ||
          (expr_has_trait(clause->predicate, TRAIT_OBJECT_RULE) &&
           !g_str_has_suffix(clause->text, "holds 0 or 1")));
}

static Checks goal_checks(Host *host) {
  Writer *writer = host->writer;
  const Goal *goal = host->goal;
  const Stmt *statement = goal->statement;
  Checks checks = {"", "", "", NULL};
  if (statement->kind == STMT_LOOP)
    return loop_checks(host, statement->loop);
  if (statement->kind == STMT_CALL)
    return call_checks(host, statement);
  if (statement->kind == STMT_CONTRACT && goal->kind == GOAL_ASSIGNS) {
    const char *old = native_state(host->native, statement->contract->old);
    const Contract *contract = statement->contract;
    checks.after = clause_is_about_lifetimes(goal->clause)
                       ? check_lifetimes(writer, host->native, goal, contract->allocations,
                                         contract->deallocations, old)
                       : check_frame(writer, host->native, goal, contract->assigns, old, old);
  } else if (statement->kind == STMT_CONTRACT && goal->kind == GOAL_ENSURES) {
    checks.after = check_clause(writer, host->native, goal);
  } else if (statement->kind == STMT_CONTRACT ||
             (goal->kind == GOAL_ASSERT && host->function->speaks_cbmc) ||
             (goal->kind == GOAL_ASSERT && is_editable(host, goal->clause->whole) &&
              copy_comment_at(host->copy, goal->clause->whole.start).file)) {
    // Anything else is C's own assert, or a run-time error.
    checks.before = check_clause(writer, host->native, goal);
  } else if (goal->kind == GOAL_ENSURES) {
    writer_note(writer, "a clause on a jump is not checked here: the driver only runs the input");
    writer->is_incomplete = true;
  } else if (cannot_be_shown(goal) || is_about_va_list(writer, goal)) {
    writer_note(writer, "no sanitizer is sure to show this fault: the driver only runs the input");
    writer->is_incomplete = true;
  } else if (is_invisible_error(goal)) {
    checks.before = check_clause(writer, host->native, goal);
  }
  return checks;
}

// Makes `top` run whenever control is at the top of the loop. False if there is no such place.
static bool insert_at_top(Host *host, const Stmt *loop, const char *top) {
  Writer *writer = host->writer;
  Copy *copy = host->copy;
  uint32_t start = loop->range.start;
  if (loop->loop->is_goto) {
    uint32_t colon = copy_find(copy, start, ':');
    if (colon)
      copy_insert(copy, colon + 1, WRITE(" { %s }", top));
    return colon;
  }
  if (copy_has_word(copy, start, "do")) {
    copy_insert(copy, start + 2, WRITE(" %s", prefix(writer, top)));
    return true;
  }
  bool is_for = copy_has_word(copy, start, "for");
  if (!is_for && !copy_has_word(copy, start, "while"))
    return false;
  uint32_t before = copy_find(copy, start, '(');
  if (is_for && before)
    before = copy_find(copy, before + 1, ';');
  bool is_empty = copy->code[copy_skip_space(copy, before + 1)] == ';';
  if (before)
    copy_insert(copy, before + 1, WRITE("({ %s }), %s", top, is_empty ? "1" : ""));
  return before;
}

static void edit_loop(Host *host, const Stmt *statement, const Checks *checks) {
  Writer *writer = host->writer;
  const Loop *loop = statement->loop;
  const GPtrArray *choices = choices_at(writer, statement);
  const char *entry = snapshot(host, loop->entry, loop->visible);
  const char *current = snapshot(host, loop->current, loop->visible);
  if (!choices->len && !entry[0] && !current[0] && !checks->before[0] && !checks->after[0])
    return;
  const char *is_under_way = add_local(host, "is_under_way", "int", "");
  const char *replaced = choices->len ? values_choose(writer, choices, NULL, "") : "";
  const char *top =
      WRITE("\nif (!%s) { %s%s %s }\nelse { %s }\n%s%s%s = 1;\n", is_under_way, entry,
            checks->before, replaced, checks->after, current, checks->always, is_under_way);
  const char *reset = WRITE("%s = 0;", is_under_way);
  if (!is_editable(host, statement->range) || !insert_at_top(host, statement, top))
    give_up(host, statement, "loop");
  else if (loop->is_goto)
    insert_before(host, statement->range.start, reset);
  else
    copy_insert(host->copy, statement->range.start, prefix(writer, reset));
}

static bool touches_locals(const GPtrArray *choices) {
  FOR_EACH(const Choice, choice, choices) {
    FOR_EACH(const InputVariable, input, choice->variables)
      if (values_is_local(input->variable))
        return true;
    FOR_EACH(const InputWrite, write, choice->writes)
      if (write->block && write->block->variable && values_is_local(write->block->variable))
        return true;
    const InputBlock *block = choice->value ? choice->value->block : NULL;
    if (block && block->variable && values_is_local(block->variable))
      return true;
  }
  return false;
}

static const Function *first_callback(const Writer *writer, const Type *type) {
  FOR_EACH(const Function, function, writer->reachable)
    if (function->is_placeholder && !function_is_gap(function) && type_equal(function->type, type))
      return function;
  return NULL;
}

const char *callback_name(Writer *writer, const Type *type) {
  const Function *first = first_callback(writer, type);
  return first ? WRITE("pv_callback_%u", first->position) : "pv_finish";
}

// The one whose stub runs for it.
static const Function *stand_in(const Writer *writer, const Function *function) {
  return function->is_placeholder && !function_is_gap(function)
             ? first_callback(writer, function->type)
             : function;
}

static bool gets_stub(const Function *function) {
  if (function->is_placeholder)
    return !function_is_gap(function);
  return !function->body && !function->is_library && !function->is_static && !function->is_ghost &&
         !is_system_name(function->name);
}

static GPtrArray *choices_of_callee(Writer *writer, const Function *callee) {
  GPtrArray *choices = arena_list(writer->arena);
  FOR_EACH(const Choice, choice, writer->request->inputs->choices)
    if (choice->statement->kind == STMT_CALL &&
        stand_in(writer, choice->statement->callee) == stand_in(writer, callee))
      list_add(choices, choice);
  return choices;
}

// Whether the driver's definition of a function that is only declared carries out its choices.
static bool stub_chooses(Writer *writer, const Function *callee) {
  return gets_stub(callee) && !touches_locals(choices_of_callee(writer, callee));
}

static bool is_replaced_in_place(Writer *writer, const Stmt *call) {
  bool matters = writer->request->is_weak || call->target || !call->callee->is_library;
  return matters && choices_at(writer, call)->len && !stub_chooses(writer, call->callee);
}

static void define_stub(Writer *writer, const Function *function) {
  Native *native = writer->native;
  const Type *type = function->type->element->kind == TYPE_VOID ? NULL : function->type->element;
  const char *name = function->is_placeholder
                         ? WRITE("%s(void)", callback_name(writer, function->type))
                         : WRITE("pv_stub_%s(void)", function->name);
  const char *head = native_declare(native, type ? type : type_void(), name);
  const char *body = function->is_noreturn ? "pv_exit(0);" : "";
  if (stub_chooses(writer, function) && !function->is_noreturn)
    body = values_choose(writer, choices_of_callee(writer, function), type ? "result" : NULL, "");
  if (type)
    body = WRITE("%s = {0};\n  %s\n  return result;", native_declare(native, type, "result"), body);
  const char *before = function->is_placeholder
                           ? "__attribute__((no_sanitize(\"function\")))"
                           : WRITE("%s __asm__(\"%s\");", head, function->name);
  if (!native->obstacle)
    writer->declarations = WRITE(
        "%s// Stands in for %s, which has no body.\n%s\n%s {\n  %s\n}\n", writer->declarations,
        function->is_placeholder ? "a callback" : function->name, before, head, body);
  native->obstacle = NULL;
}

// Sends a call through a pointer to the model where it holds that function. False if the pointer is
// more than a name and its members.
static bool redirect_call(const Host *host, const Stmt *call, const char *declaration,
                          const char *model) {
  Writer *writer = host->writer;
  const char *code = host->copy->code;
  uint32_t start = call->range.start, end = start;
  while (g_ascii_isalnum(code[end]) || (code[end] && strchr("_.->", code[end])))
    end++;
  if (end == start || code[copy_skip_space(host->copy, end)] != '(')
    return false;
  copy_replace(host->copy, start, start, "({ __auto_type pv_called = ");
  copy_replace(
      host->copy, end, end,
      WRITE("; %s(void *)pv_called == (void *)%s ? (__typeof__(pv_called))%s : pv_called; })",
            declaration, call->callee->name, model));
  return true;
}

// The arguments become the initialiser of a struct, so they are evaluated as they were.
static void edit_call(Host *host, const Stmt *call, const Checks *checks) {
  Writer *writer = host->writer;
  Native *native = host->native;
  Copy *copy = host->copy;
  const Function *callee = call->callee;
  bool is_replaced = is_replaced_in_place(writer, call);
  const char *declaration = "", *model = models_callee(writer, native, callee, &declaration);
  if (!is_replaced && !checks->before[0] && !model)
    return;
  uint32_t start = call->range.start;
  bool is_direct = is_editable(host, call->range) && copy_has_word(copy, start, callee->name);
  uint32_t open = is_direct ? copy_skip_space(copy, start + (uint32_t)strlen(callee->name)) : 0;
  uint32_t close = open && copy->code[open] == '(' ? copy_find(copy, open + 1, ')') : 0;
  bool is_by_pointer =
      !is_direct && is_editable(host, call->range) && call->callee->is_address_taken;
  if (is_by_pointer && model && redirect_call(host, call, declaration, model))
    return;
  if (!close) {
    give_up(host, call, "call");
    return;
  }
  const char *members = "", *arguments = "";
  for (unsigned i = 0; i < list_length(callee->parameters); i++) {
    const Variable *parameter = callee->parameters->pdata[i];
    if (parameter->is_ghost && !writer->with_ghosts)
      continue;
    const char *name = checks->arguments ? checks->arguments->pdata[i] : WRITE("argument_%u", i);
    members = WRITE("%s%s; ", members, native_declare(native, parameter->type, name));
    arguments = WRITE("%s%spv_arguments.%s", arguments, i ? ", " : "", name);
  }
  const char *real = WRITE("%s(%s)", model ? model : callee->name, arguments),
             *rest = WRITE("%s;", real);
  if (is_replaced) {
    const char *result = callee->result ? "pv_result" : NULL;
    rest = WRITE("%s int pv_is_real = 1;\n%s\nif (pv_is_real) %s%s; %s",
                 result ? WRITE("__typeof__(%s) pv_result = {0};", real) : "",
                 values_choose(writer, choices_at(writer, call), result, "pv_is_real = 0; "),
                 result ? "pv_result = " : "", real, result ? "pv_result;" : "(void)0;");
  }
  copy_replace(copy, start, open + 1,
               WRITE("({ %sstruct { %s} pv_arguments = {", declaration, members));
  copy_replace(copy, close, close + 1, WRITE("};\n%s\n%s })", checks->before, rest));
}

// The start of the macro call whose first argument starts at `offset`, or else `offset`.
static uint32_t call_around(const Copy *copy, uint32_t offset) {
  uint32_t at = offset;
  if (copy_previous(copy, at) != '(')
    return offset;
  while (at > 0 && !g_ascii_isalnum(copy->code[at - 1]))
    at--;
  while (at > 0 && (g_ascii_isalnum(copy->code[at - 1]) || copy->code[at - 1] == '_'))
    at--;
  return at;
}

static void edit_assertion(Host *host, const Stmt *statement, const char *check) {
  Writer *writer = host->writer;
  const Clause *clause = statement->clause;
  if (clause->kind == GOAL_ASSERT) {
    Range comment = copy_comment_at(host->copy, clause->whole.start);
    if (comment.file || is_editable(host, statement->range))
      insert_before(host,
                    comment.file ? comment.start : call_around(host->copy, statement->range.start),
                    check);
    else
      give_up(host, statement, "assertion");
  } else if (is_editable(host, clause->range)) {
    copy_insert(host->copy, clause->range.start, WRITE("({ %s ", check));
    copy_insert(host->copy, clause->range.end, "; })");
  }
}

static void edit_contract(Host *host, const Stmt *statement, const Checks *checks) {
  Writer *writer = host->writer;
  const char *old = snapshot(host, statement->contract->old, NULL);
  const GPtrArray *choices = choices_at(writer, statement);
  if (!old[0] && !checks->before[0] && !checks->after[0] && !choices->len)
    return;
  Range range = statement->body ? statement->body->range : statement->range;
  if (!is_editable(host, range) || copy_comment_at(host->copy, range.start).file) {
    give_up(host, statement, "statement");
    return;
  }
  const char *replaced =
      choices->len ? WRITE("%s if (0) ", values_choose(writer, choices, NULL, "")) : "";
  uint32_t next = copy_skip_space(host->copy, range.end);
  copy_insert(host->copy, range.start, WRITE("{ %s%s %s", old, checks->before, replaced));
  copy_insert(host->copy, host->copy->code[next] == ';' ? next + 1 : range.end,
              WRITE(" %s }", checks->after));
}

static void after_declaration(Host *host, const Variable *variable, const char *statements) {
  uint32_t end = 0;
  if (is_editable(host, variable->range))
    end = copy_find(host->copy, variable->range.start, ';');
  if (end)
    copy_insert(host->copy, end + 1, arena_printf(host->native->arena, " %s", statements));
}

// Where initialization is not checked, what an unset local holds is an input.
static void set_unset_locals(Host *host, const Stmt *statement) {
  Writer *writer = host->writer;
  const GPtrArray *choices = choices_at(writer, statement);
  GPtrArray *done = arena_list(writer->arena);
  FOR_EACH(const Choice, choice, choices)
    FOR_EACH(const InputVariable, input, choice->variables) {
      if (g_ptr_array_find(done, input->variable, NULL))
        continue;
      list_add(done, input->variable);
      GPtrArray *own = arena_list(writer->arena);
      FOR_EACH(const Choice, each, choices) {
        Choice *part = ARENA_NEW(writer->arena, Choice);
        part->variables = arena_list(writer->arena);
        FOR_EACH(const InputVariable, other, each->variables)
          if (other->variable == input->variable)
            list_add(part->variables, other);
        list_add(own, part);
      }
      after_declaration(host, input->variable, values_choose(writer, own, NULL, ""));
    }
}

static void set_static_local(Host *host, const Variable *variable, Choice start) {
  GPtrArray *once = arena_list(host->native->arena);
  list_add(once, &start);
  if (variable && variable->owner == host->function && !variable->read_only)
    after_declaration(host, variable, values_choose(host->writer, once, NULL, ""));
}

static void set_static_locals(Host *host) {
  Arena *arena = host->native->arena;
  const Inputs *inputs = host->writer->request->inputs;
  if (inputs->function->is_main)
    return;
  FOR_EACH(const InputVariable, input, inputs->variables) {
    Choice start = {.variables = arena_list(arena)};
    list_add(start.variables, input);
    set_static_local(host, input->variable, start);
  }
  FOR_EACH(const InputBlock, block, inputs->blocks) {
    Choice start = {.writes = arena_list(arena)};
    FOR_EACH(const InputCell, cell, block->cells)
      list_add(start.writes, arena_copy(arena, &(InputWrite){block, *cell}, sizeof(InputWrite)));
    set_static_local(host, block->variable, start);
  }
}

static void edit_input(Host *host, const Stmt *statement) {
  Writer *writer = host->writer;
  Range range = statement->range;
  if (!choices_at(writer, statement)->len || !is_editable(host, range) ||
      !values_is_supplied(statement) || g_str_has_prefix(statement->text, "__VERIFIER_nondet"))
    return;
  // A volatile read.
  const Type *type = statement->target->type;
  copy_replace(host->copy, range.start, range.end,
               WRITE("((%s)%spv_next_input())", native_declare(host->native, type, ""),
                     type->kind == TYPE_POINTER ? "(pv_address)" : ""));
}

typedef struct {
  Host *host;
  Checks checks;
} Editing;

static bool edit_statement(const Stmt *statement, void *data) {
  static const Checks none = {"", "", "", NULL};
  Host *host = ((Editing *)data)->host;
  const Checks *checks = is_goal(host, statement) ? &((Editing *)data)->checks : &none;
  switch (statement->kind) {
  case STMT_LOOP: edit_loop(host, statement, checks); break;
  case STMT_CALL: edit_call(host, statement, checks); break;
  case STMT_CONTRACT: edit_contract(host, statement, checks); break;
  case STMT_INPUT: edit_input(host, statement); break;
  case STMT_BLOCK:
  case STMT_UNSET: set_unset_locals(host, statement); break;
  case STMT_ASSERT:
    if (checks->before[0])
      edit_assertion(host, statement, checks->before);
    break;
  case STMT_MARK: {
    const char *taking = snapshot(host, statement->label, NULL);
    uint32_t colon = taking[0] ? copy_find(host->copy, statement->range.start, ':') : 0;
    if (colon)
      copy_insert(host->copy, colon + 1, arena_printf(host->native->arena, " { %s}", taking));
    break;
  }
  default: break;
  }
  return true;
}

typedef struct {
  const Stmt *wanted;
  bool is_found;
} Lookup;

static bool look_up(const Stmt *statement, void *data) {
  Lookup *lookup = data;
  lookup->is_found |= statement == lookup->wanted;
  return !lookup->is_found;
}

static void edit_function(Writer *writer, const Function *function) {
  const Goal *goal = writer->request->goal;
  Lookup lookup = {goal ? goal->statement : NULL, false};
  stmt_walk(function->body, look_up, &lookup);
  Host host = {writer,
               function,
               lookup.is_found ? goal : NULL,
               native_new(writer->arena, &writer->name_count),
               writer_copy(writer, function->extent.file),
               ""};
  Editing editing = {.host = &host};
  if (host.goal) {
    writer->needs_ghosts |= goal->statement->is_ghost || function->is_ghost;
    editing.checks = goal_checks(&host);
  }
  stmt_walk(function->body, edit_statement, &editing);
  set_static_locals(&host);

  const char *start = snapshot(&host, label_pre(), NULL);
  FOR_EACH(const NativeState, state, host.native->states)
    host.locals = WRITE("%s pv_state *%s = 0;", host.locals, state->name);
  uint32_t brace = copy_find(host.copy, function->range.start, '{');
  if (host.locals[0] && brace)
    copy_insert(host.copy, brace + 1, WRITE("%s %s", host.locals, start));
  if (host.native->definitions[0])
    copy_insert(host.copy, function->extent.start,
                WRITE("%s%s", host.native->prototypes, host.native->definitions));
}

void instrument(Writer *writer) {
  FOR_EACH(const Function, function, writer->reachable)
    if (function->body && !function->is_library && function->extent.file && !function->is_history)
      edit_function(writer, function);
    else if (gets_stub(function) && stand_in(writer, function) == function)
      define_stub(writer, function);
}
