// The rule for each plain statement.
#include "prove/walk.h"

// Calls are cut off well before this, but for those that pass variable arguments.
enum { MOST_INLINED_STEPS = 500000 };
enum { MOST_SKETCHED_TERMS = 100000, MOST_SKETCHED_GOALS = 3000 };

static const State *end_locals(Walk *walk, const State *state, const Stmt *block,
                               const State *outer) {
  for (unsigned i = list_length(block->locals); i-- > 0;)
    state = state_undeclare(walk->encoder, state, block->locals->pdata[i], outer);
  return state;
}

static void note_unset_locals(Walk *walk, Path path, const Stmt *stmt) {
  if (!walk->program->checks_initialization)
    walk_event(walk, path, (Event){.kind = EVENT_INPUT, .statement = stmt, .after = path.state});
}

static Path walk_block(Walk *walk, Path path, const Stmt *block) {
  const State *outer = path.state;
  unsigned first_exit = walk->exits->len, losses = walk->losses;
  Term guard = path.guard;
  FOR_EACH(const Variable, local, block->locals)
    path.state = state_declare(walk->encoder, path.state, local, false);
  if (list_length(block->locals) > 0)
    note_unset_locals(walk, path, block);
  FOR_EACH(const Stmt, stmt, block->statements) {
    if (path.state && !set_bits_excuse(walk, path, block, stmt))
      path = walk_statement(walk, path, stmt);
  }
  path = walk_gather_exits(walk, first_exit, block, path);
  if (path.state)
    path.state = end_locals(walk, path.state, block, outer);
  for (unsigned i = first_exit; list_length(block->locals) > 0 && i < walk->exits->len; i++) {
    Exit *exit = &g_array_index(walk->exits, Exit, i);
    exit->path.state = end_locals(walk, exit->path.state, block, outer);
  }
  if (path.state && walk->losses == losses)
    path.guard = guard;
  return path;
}

// The one block other than null's that `block` may be, or `known` if there is none, or NULL.
static Term only_block(Term block, Term known, unsigned depth) {
  enum { DEEPEST_CHOICE = 8 };
  Term null = term_small(term_table(block), 0);
  if (block->kind != TERM_ITE)
    return block == null ? known : known == null || known == block ? block : NULL;
  known = depth < DEEPEST_CHOICE ? only_block(block->arguments[1], known, depth + 1) : NULL;
  return known ? only_block(block->arguments[2], known, depth + 1) : NULL;
}

// Once an allocation has been tested, its pointer names its block outright.
static const State *past_null_tests(Encoder *encoder, const State *state, const Expr *test,
                                    bool holds) {
  if (test->kind == EXPR_NOT)
    return past_null_tests(encoder, state, test->operands[0], !holds);
  if (test->kind == (holds ? EXPR_AND : EXPR_OR))
    return past_null_tests(encoder, past_null_tests(encoder, state, test->operands[0], holds),
                           test->operands[1], holds);
  bool excludes_null = test->kind == EXPR_CAST
                           ? holds && test->type->kind == TYPE_BOOLEAN
                           : test->kind == (holds ? EXPR_NOT_EQUAL : EXPR_EQUAL) &&
                                 test->operands[1]->kind == EXPR_NULL;
  const Expr *pointer = excludes_null ? test->operands[0] : NULL;
  while (pointer && pointer->kind == EXPR_CAST && pointer->type->kind == TYPE_POINTER &&
         pointer->operands[0]->type->kind == TYPE_POINTER)
    pointer = pointer->operands[0];
  if (!pointer || pointer->kind != EXPR_VARIABLE || pointer->type->kind != TYPE_POINTER ||
      pointer->variable->in_memory || pointer->variable->is_volatile)
    return state;
  Value value = state_variable(encoder, state, pointer->variable);
  Term zero = term_small(encoder_terms(encoder), 0);
  Term block = value.parts[0]->kind == TERM_ITE && value.parts[1] == zero
                   ? only_block(value.parts[0], zero, 0)
                   : NULL;
  if (!block)
    return state;
  Term *parts =
      arena_copy(terms_arena(encoder_terms(encoder)), value.parts, value.count * sizeof(Term));
  parts[0] = block;
  value.parts = parts;
  return state_with_value(encoder, state, pointer->variable, value);
}

static Path walk_if(Walk *walk, Path path, const Stmt *stmt) {
  Term condition = encode_term(walk->encoder, scope_of(path.state), stmt->value);
  const ConditionOptions *options = walk->options;
  Branch branch = BRANCH_BOTH;
  if (options->choose && condition->kind != TERM_TRUE && condition->kind != TERM_FALSE)
    branch = options->choose(walk->conditions, stmt, path.guard, condition, options->data);
  unsigned losses = walk->losses;
  Path then = path_where(walk, path, condition);
  Path otherwise = path_where(walk, path, term_not(condition));
  if (branch == BRANCH_ELSE || branch == BRANCH_NEITHER)
    then = path_lost(walk);
  if (branch == BRANCH_THEN || branch == BRANCH_NEITHER)
    otherwise = path_lost(walk);
  if (then.state)
    then.state = past_null_tests(walk->encoder, then.state, stmt->value, true);
  if (otherwise.state)
    otherwise.state = past_null_tests(walk->encoder, otherwise.state, stmt->value, false);
  if (then.state && stmt->body)
    then = walk_statement(walk, then, stmt->body);
  if (otherwise.state && stmt->otherwise)
    otherwise = walk_statement(walk, otherwise, stmt->otherwise);
  if (!then.state || !otherwise.state)
    return then.state ? then : otherwise;
  if (walk->losses != losses)
    return path_join(walk, then, otherwise);
  return (Path){path.guard, state_merge(walk->encoder, condition, then.state, otherwise.state)};
}

static Path leave(Walk *walk, Path path, const Stmt *target, Value result) {
  Exit exit = {target, path, result};
  g_array_append_val(walk->exits, exit);
  return path_lost(walk);
}

void walk_exit(Walk *walk, Path path, const Stmt *stmt, Value status) {
  const Stmt *site = walk->site;
  const Activation *running = walk->activation;
  walk_event(walk, path,
             (Event){.kind = EVENT_EXIT, .statement = stmt, .after = path.state, .value = status});
  for (const Activation *each = running; each && !walk->options->ignores_annotations;
       each = each->caller) {
    Scope scope = scope_with_value(walk->encoder, scope_moved(each->scope, path.state),
                                   walk->program->exit_status, status);
    walk->activation = each;
    walk->site = each->caller ? site : NULL;
    FOR_EACH(const Clause, clause, each->contract ? each->contract->exits : NULL)
      walk_clause(walk, path, (Goal){.kind = clause->kind, .clause = clause}, scope);
  }
  walk->activation = running;
  walk->site = site;
}

static Path walk_input(Walk *walk, Path path, const Stmt *stmt) {
  const Variable *target = stmt->target->variable;
  Value value =
      value_fresh(walk->encoder, target->type, stmt->text ? stmt->text : target->name, BOUNDS_ANY);
  const State *before = path.state;
  path.state = state_write(walk->encoder, path.state, target, value);
  walk_event(walk, path, (Event){EVENT_INPUT, stmt, .before = before, .after = path.state, value});
  return path;
}

static Path walk_allocation(Walk *walk, Path path, const Stmt *stmt) {
  const State *before = path.state;
  path.state = state_allocate(walk->encoder, path.state, stmt, false);
  if (stmt->ends_at_return)
    stack_note_block(walk, path, stmt);
  if (walk->ledger)
    ledger_note_allocation(walk->ledger, path.guard, path.state, stmt);
  walk_event(walk, path,
             (Event){EVENT_ALLOCATE, stmt, .before = before, .after = path.state,
                     encode_value(walk->encoder, path.state, stmt->target)});
  return path;
}

// A gap in a loop also comes before what stands above it.
static Path walk_whole_loop(Walk *walk, Path path, const Stmt *loop) {
  Conditions *conditions = walk->conditions;
  unsigned first = conditions->obligations->len;
  path = walk_loop(walk, path, loop);
  if (conditions->first_past_gap != UINT_MAX)
    conditions->first_past_gap = MIN(conditions->first_past_gap, first);
  return path;
}

// Whether the path goes on.
static bool take_step(Walk *walk, Path path, const Stmt *stmt) {
  const ConditionOptions *options = walk->options;
  walk->conditions->is_abridged =
      options->is_sketch && (terms_count(walk->terms) > MOST_SKETCHED_TERMS ||
                             walk->conditions->obligations->len > MOST_SKETCHED_GOALS);
  if (options->step_limit && ++walk->steps > options->step_limit) {
    walk->conditions->is_out_of_steps = true;
    walk_event(walk, path, (Event){.kind = EVENT_CUT, .statement = stmt, .before = path.state});
    if (options->is_exhaustive)
      walk_refuse(walk, (Unsupported){"more paths than a search can cover", stmt->range});
    return false;
  }
  if (!options->step_limit && walk->site && ++walk->steps > MOST_INLINED_STEPS) {
    walk_refuse(walk,
                (Unsupported){
                    "a call that inlines more than 500,000 statements (give the callee a contract)",
                    walk->site->range});
    return false;
  }
  return !options->observe ||
         options->observe(walk->conditions, stmt, path.guard, path.state, options->data);
}

// Under --no-safety, a run that overflows sooner or later is not thereby one that ends.
static bool would_pass_for_an_end(const Walk *walk, const Stmt *assumption) {
  return walk->options->is_exhaustive && assumption->is_synthetic &&
         !walk->program->checks_initialization && walk->must_terminate->kind != TERM_FALSE;
}

Path walk_statement(Walk *walk, Path path, const Stmt *stmt) {
  if (!take_step(walk, path, stmt))
    return path_lost(walk);
  Encoder *encoder = walk->encoder;
  Scope scope = scope_of(path.state);
  walk_focus(walk, path, stmt->range);
  if (walk->ledger)
    ledger_note_statement(walk->ledger, path.guard, path.state, stmt);
  fences_check_statement(walk, path, stmt);
  switch (stmt->kind) {
  case STMT_BLOCK: return walk_block(walk, path, stmt);
  case STMT_IF: return walk_if(walk, path, stmt);
  case STMT_LOOP: return walk_whole_loop(walk, path, stmt);
  case STMT_CALL: return walk_call(walk, path, stmt);
  case STMT_CONTRACT: return walk_statement_contract(walk, path, stmt);
  case STMT_INPUT: return walk_input(walk, path, stmt);
  case STMT_ALLOCATE: return walk_allocation(walk, path, stmt);
  case STMT_LEAVE: return leave(walk, path, stmt->leaves, (Value){0});
  case STMT_RETURN:
    return leave(walk, path, NULL,
                 stmt->value ? encode_copy(encoder, scope, stmt->value) : (Value){0});
  case STMT_EXIT:
    walk_exit(walk, path, stmt,
              stmt->value ? encode_in(encoder, scope, stmt->value)
                          : value_fresh(encoder, type_integer(), "status", BOUNDS_ANY));
    return path_lost(walk);
  case STMT_ASSUME:
    if (!would_pass_for_an_end(walk, stmt))
      walk_assume(walk, path, encode_term(encoder, scope, stmt->value));
    break;
  case STMT_ASSERT:
    walk_clause(walk, path, (Goal){stmt->clause->kind, stmt->clause, stmt, NULL}, scope);
    break;
  case STMT_ASSIGN:
    path.state = state_assign(encoder, path.state, stmt->target, stmt->value);
    break;
  case STMT_UNSET:
    path.state = state_unset(encoder, path.state, stmt->target->variable);
    note_unset_locals(walk, path, stmt);
    break;
  case STMT_MARK: path.state = walk_mark(walk, path.state, stmt->label); break;
  case STMT_FREE: path.state = state_free(encoder, path.state, stmt->value); break;
  case STMT_COPY: path.state = state_copy(encoder, path.state, stmt->arguments); break;
  case STMT_FILL: path.state = state_fill(encoder, path.state, stmt->arguments); break;
  }
  return path;
}
