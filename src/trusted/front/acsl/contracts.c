// The syntax of the contracts of functions and statements.
#include "front/acsl/parser.h"

#include <string.h>

// What outlasts one annotation of a function.
typedef struct {
  GPtrArray *behaviors; // Condition
  Range comment;        // of the last contract that was read
  GPtrArray *frames;    // those of it, and of the comments in a row before it
} Declared;

typedef struct {
  Contract *contract;
  bool of_function;
  const Label *old;
  const Expr *premise;  // of a statement contract's `for`
  GPtrArray *behaviors; // Condition: of this annotation
  Condition *behavior;  // the one being read, if any
  bool past_assumes;
  GPtrArray *frames; // those that later ones add to
  Abrupt abrupt;
} Reading;

static const char *const keywords[] = {
    "requires",  "ensures",    "assigns", "assumes",   "behavior", "complete",  "disjoint",
    "decreases", "terminates", "exits",   "allocates", "frees",    "typically", "breaks",
    "continues", "returns",    "check",   "admit",     NULL};

static Declared *declared_of(Parser *parser) {
  Function *function = parser->scope->function;
  Declared *declared = g_hash_table_lookup(parser->acsl->functions, function);
  if (!declared) {
    declared = ARENA_NEW(parser->arena, Declared);
    declared->behaviors = arena_list(parser->arena);
    g_hash_table_insert(parser->acsl->functions, function, declared);
  }
  return declared;
}

static const Condition *find_behavior(const GPtrArray *behaviors, const char *name) {
  FOR_EACH(const Condition, behavior, behaviors)
    if (strcmp(behavior->behavior, name) == 0)
      return behavior;
  return NULL;
}

// Looks in `scopes` (BehaviorScope) from the last one back.
static const Condition *parse_behavior_name(Parser *parser, const GPtrArray *scopes,
                                            const Label **entry) {
  Range range = parser->token->range;
  const char *name = parser_name(parser, "a behavior's name");
  GPtrArray *names = arena_list(parser->scratch);
  for (unsigned i = scopes->len; i-- > 0;) {
    const BehaviorScope *scope = scopes->pdata[i];
    const Condition *found = find_behavior(scope->behaviors, name);
    FOR_EACH(const Condition, other, scope->behaviors) {
      list_add(names, other->behavior);
      if (found && strcmp(other->behavior, name) == 0 && !expr_equal(found->holds, other->holds))
        parser_unsupported(parser, range, "a behavior that two contracts define differently");
    }
    *entry = scope->entry;
    if (found)
      return found;
  }
  parser_fail(parser, "name", range, "unknown behavior '%s'%s", name,
              parser_suggest(parser, name, names));
}

Condition parse_for(Parser *parser) {
  const Token *start = parser->token;
  if (!parser_accept(parser, "for"))
    return ALWAYS;
  const Function *function = parser->scope->function;
  if (function && (function->unsupported_contract.what || function->unsupported.what))
    parser_unsupported(parser, start->range, "'for' a behavior of a contract that is unsupported");
  GPtrArray *scopes = arena_list(parser->scratch), *chosen = arena_list(parser->scratch);
  BehaviorScope own = {declared_of(parser)->behaviors, .entry = label_pre()};
  list_add(scopes, &own);
  g_ptr_array_extend(scopes, parser->acsl->enclosing, NULL, NULL);
  Condition when;
  do {
    const Label *entry = NULL;
    when = parser_repeat_condition(parser, *parse_behavior_name(parser, scopes, &entry));
    when.holds = expr_read_at(parser->arena, when.holds, entry);
    list_add(chosen, arena_copy(parser->scratch, &when, sizeof when));
  } while (parser_accept(parser, ","));
  parser_expect(parser, ":");
  return (Condition){conditions_any(parser->arena, chosen),
                     chosen->len == 1 ? when.behavior : NULL};
}

static Condition condition_of(Parser *parser, const Reading *reading) {
  return parser_repeat_condition(parser, reading->behavior ? *reading->behavior
                                                           : (Condition){reading->premise, NULL});
}

static void read_predicate(Parser *parser, const Reading *reading, const Token *start, Slot slot,
                           ClauseRole role) {
  bool is_postcondition = slot == SLOT_ENSURES || slot == SLOT_EXITS;
  if (is_postcondition) {
    parser->old = reading->old;
    parser->post = label_here();
    parser->has_result = reading->of_function && slot == SLOT_ENSURES;
    parser->has_exit_status = slot == SLOT_EXITS;
  }
  GoalKind kind = is_postcondition          ? GOAL_ENSURES
                  : slot == SLOT_TERMINATES ? GOAL_TERMINATES
                                            : GOAL_REQUIRES;
  const Clause *clause = parse_clause(parser, start, kind, role);
  contract_add(parser->arena, reading->contract, slot, clause, condition_of(parser, reading));
}

static void read_abrupt(Parser *parser, const Reading *reading, const Token *start,
                        ClauseRole role) {
  const Token *keyword = parser->token - 1;
  parser->old = reading->old;
  parser->post = label_here();
  parser->has_result = token_is(keyword, "returns");
  const Clause *clause = parse_clause(parser, start, GOAL_ENSURES, role);
  Condition when = condition_of(parser, reading);
  when.holds = expr_read_at(parser->arena, when.holds, reading->old);
  statements_add_clause(parser->arena,
                        token_is(keyword, "returns")  ? reading->abrupt.returns
                        : token_is(keyword, "breaks") ? reading->abrupt.breaks
                                                      : reading->abrupt.continues,
                        clause, when);
}

static void read_frame(Parser *parser, const Reading *reading, const Token *start, FrameSlot slot) {
  parser->old = reading->old;
  parser->post = slot == FRAME_ALLOCATES ? label_here() : label_post();
  parser->has_result = reading->of_function && slot != FRAME_FREES;
  parser->has_exit_status = reading->of_function && slot == FRAME_ASSIGNS;
  const Frame *frame = slot == FRAME_ASSIGNS ? parse_frame(parser, start, GOAL_ASSIGNS)
                                             : parse_allocation(parser, start);
  contract_add_frame(parser->arena, reading->contract, slot, frame, condition_of(parser, reading),
                     reading->frames);
}

static void read_decreases(Parser *parser, Contract *contract, const Token *start) {
  const Measure *measure = parse_measure(parser, start, GOAL_DECREASES);
  if (!contract_set_measure(contract, measure))
    parser_fail(parser, "syntax", measure->clause->range,
                "a function has one measure; write a tuple as 'decreases a, b;'");
}

static void begin_behavior(Parser *parser, Reading *reading) {
  Range range = parser->token->range;
  const char *name = parser_name(parser, "the behavior's name");
  if (find_behavior(reading->behaviors, name))
    parser_fail(parser, "name", range, "this contract already has a behavior '%s'", name);
  parser_expect(parser, ":");
  parser_descend(parser);
  reading->behavior =
      arena_copy(parser->arena, &(Condition){reading->premise, name}, sizeof(Condition));
  reading->past_assumes = false;
  list_add(reading->behaviors, reading->behavior);
  if (reading->of_function)
    list_add(declared_of(parser)->behaviors, reading->behavior);
}

static void read_assumes(Parser *parser, const Reading *reading, const Token *start) {
  if (!reading->behavior || reading->past_assumes)
    parser_fail(parser, "syntax", start->range, "'assumes' must come first in a behavior%s",
                reading->behavior ? "" : "; did you mean 'requires'?");
  const Clause *clause = parse_clause(parser, start, GOAL_REQUIRES, CLAUSE_ASSERT);
  parser_descend(parser);
  reading->behavior->holds = conjoin(parser, reading->behavior->holds, clause->predicate);
}

static const GPtrArray *parse_covered(Parser *parser, GPtrArray *known) {
  if (parser_at(parser, ";"))
    return known;
  GPtrArray *scopes = arena_list(parser->scratch), *chosen = arena_list(parser->scratch);
  BehaviorScope own = {.behaviors = known};
  list_add(scopes, &own);
  do {
    const Condition *behavior = parse_behavior_name(parser, scopes, &own.entry);
    if (!g_ptr_array_find(chosen, behavior, NULL))
      list_add(chosen, behavior);
  } while (parser_accept(parser, ","));
  return chosen;
}

static void read_coverage(Parser *parser, Reading *reading, const Token *start) {
  parser_expect(parser, "behaviors");
  const GPtrArray *chosen = parse_covered(
      parser, reading->of_function && (reading->behaviors->len == 0 || !parser_at(parser, ";"))
                  ? declared_of(parser)->behaviors
                  : reading->behaviors);
  Range range = parser_since(parser, start);
  parser_expect(parser, ";");
  reading->behavior = NULL;
  bool is_complete = token_is(start, "complete");
  FOR_EACH(const Condition, behavior, chosen)
    for (unsigned uses = is_complete ? 1 : chosen->len - 1; uses > 0; uses--)
      parser_repeat_condition(parser, *behavior);
  (is_complete ? contract_add_complete : contract_add_disjoint)(
      parser->arena, reading->contract, chosen, range, condition_of(parser, reading));
}

// The place of the token's text among `words`, which end with NULL; -1 if it is not there.
static int place_among(const Token *token, const char *const *words) {
  for (int i = 0; words[i]; i++)
    if (token_is(token, words[i]))
      return i;
  return -1;
}

static void read_clause(Parser *parser, Reading *reading) {
  static const char *const with_roles[] = {"requires",  "ensures", "exits", "breaks",
                                           "continues", "returns", NULL};
  static const char *const abrupt[] = {"breaks", "continues", "returns", NULL};
  static const char *const predicates[] = {
      [SLOT_REQUIRES] = "requires", [SLOT_TYPICALLY] = "typically",   [SLOT_ENSURES] = "ensures",
      [SLOT_EXITS] = "exits",       [SLOT_TERMINATES] = "terminates", NULL};
  static const char *const frames[] = {
      [FRAME_ASSIGNS] = "assigns", [FRAME_ALLOCATES] = "allocates", [FRAME_FREES] = "frees", NULL};
  const Token *start = parser->token;
  ClauseRole role = parse_role(parser);
  const Token *keyword = parser->token;
  if (!token_is_one_of(keyword, role == CLAUSE_ASSERT ? keywords : with_roles))
    parser_expected_keyword(parser, "a clause of a contract", keywords);
  parser_next(parser);
  parser->old = parser->post = NULL;
  parser->has_result = parser->has_exit_status = false;
  bool is_measure = token_is(keyword, "terminates") || token_is(keyword, "decreases");
  if (is_measure && (!reading->of_function || reading->behavior))
    parser_fail(parser, "syntax", keyword->range,
                "'%s' belongs in a function's contract, before any behavior", keyword->text);
  if (token_is_one_of(keyword, abrupt) && reading->of_function)
    parser_fail(parser, "syntax", keyword->range, "'%s' belongs in a statement's contract%s",
                keyword->text, token_is(keyword, "returns") ? "; did you mean 'ensures'?" : "");
  reading->past_assumes |= !token_is(keyword, "assumes");

  int slot = place_among(keyword, predicates), frame_slot = place_among(keyword, frames);
  if (slot >= 0)
    read_predicate(parser, reading, start, (Slot)slot, role);
  else if (frame_slot >= 0)
    read_frame(parser, reading, start, (FrameSlot)frame_slot);
  else if (token_is(keyword, "decreases"))
    read_decreases(parser, reading->contract, start);
  else if (token_is(keyword, "behavior"))
    begin_behavior(parser, reading);
  else if (token_is(keyword, "assumes"))
    read_assumes(parser, reading, start);
  else if (token_is(keyword, "complete") || token_is(keyword, "disjoint"))
    read_coverage(parser, reading, start);
  else
    read_abrupt(parser, reading, start, role);
}

static void read_clauses(Parser *parser, Reading *reading) {
  while (parser->token->kind != TOKEN_END)
    if (at_hint(parser))
      skip_hint(parser, parser->token);
    else
      read_clause(parser, reading);
}

static bool are_adjacent(Range first, Range second) {
  return first.file == second.file && first.end <= second.start &&
         first.end + strspn(first.file->text + first.end, " \t\r\n") >= second.start;
}

void parse_function_contract(Parser *parser, void *annotation) {
  Function *function = parser->scope->function;
  Range comment = ((const Annotation *)annotation)->comment;
  if (!function->contract)
    function->contract = contract_new(parser->arena, comment);
  // Comments in a row are one contract, whose frames add up. Those of two declarations both hold.
  Declared *declared = declared_of(parser);
  if (declared->comment.file && are_adjacent(declared->comment, comment))
    function->contract->range = range_join(function->contract->range, comment);
  else
    declared->frames = arena_list(parser->arena);
  declared->comment = comment;
  parser->in_function_contract = true;
  read_clauses(parser, &(Reading){.contract = function->contract,
                                  .of_function = true,
                                  .old = label_pre(),
                                  .behaviors = arena_list(parser->scratch),
                                  .frames = declared->frames});
}

void parse_statement_contract(Parser *parser, void *contract) {
  const GPtrArray *enclosing = parser->acsl->enclosing;
  const BehaviorScope *own = enclosing->pdata[enclosing->len - 1];
  read_clauses(parser, &(Reading){.contract = contract,
                                  .old = own->entry,
                                  .premise = parse_for(parser).holds,
                                  .behaviors = own->behaviors,
                                  .abrupt = own->abrupt,
                                  .frames = arena_list(parser->scratch)});
}
