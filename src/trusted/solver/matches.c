// Following a rule's plans over the occurrences of a model. The search works on values alone; only
// a match that is chosen becomes a term.
#include "logic/definition.h"
#include "solver/engine.h"

enum { MOST_TRIES = 20000, LAST_RESORT_COST = 4, MOST_NOVELTY = 6 };
// A rule costs one more for each so many instances, so that no rule crowds out the others.
enum { FATIGUE = 4 };

typedef struct {
  Engine *engine;
  Quantifier *quantifier;
  const Plan *plan;
  Term matched[MOST_MATCHED];
  const Occurrence *occurrences[MOST_MATCHED];
  GHashTable *found; // a digest of the variables' values, to 1 + the place of its match, or -1
  unsigned tries;
} Search;

// What a match costs so far.
typedef struct {
  unsigned generation, penalty;
} Cost;

static void bind(Search *search, Term variable, Number value) {
  engine_node(search->engine, variable)->value = value;
  search->engine->binding++;
}

// An instance that the model breaks is cheap; one that brings new terms is dear.
static void consider(Search *search, Cost cost) {
  Engine *engine = search->engine;
  const Rule *rule = search->quantifier->rule;
  uint64_t digest = 0;
  FOR_EACH(TermNode, variable, rule->variables)
    digest = digest_add(digest, engine_node(engine, variable)->value);
  Number value = valuation_of(engine, rule->body);
  if (value == 1)
    return;
  unsigned novelty = MIN(engine_node(engine, rule->body)->unknowns, MOST_NOVELTY);
  Match match = {search->quantifier, search->plan, .order = engine->matches->len};
  match.cost = cost.generation + search->plan->cost +
               (search->quantifier->instances->len / FATIGUE) +
               (value == 0 ? 1 : rule->weight + cost.penalty + novelty);
  match.generation = cost.generation + search->plan->cost + rule->weight;
  memcpy(match.matched, search->matched, sizeof match.matched);
  unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(search->found, GSIZE_TO_POINTER(digest)));
  if (!place) {
    g_array_append_val(engine->matches, match);
    g_hash_table_insert(search->found, GSIZE_TO_POINTER(digest),
                        GUINT_TO_POINTER(engine->matches->len));
  } else if (match.cost < g_array_index(engine->matches, Match, place - 1).cost) {
    g_array_index(engine->matches, Match, place - 1) = match;
  }
}

// Returns whether the match can go on.
static bool take_argument(Search *search, const Step *step, Cost *cost) {
  Engine *engine = search->engine;
  const Occurrence *occurrence = search->occurrences[step->slot];
  Number wanted = occurrence->arguments[step->argument];
  Number value = step->term ? valuation_of(engine, step->term) : UNKNOWN;
  switch (step->kind) {
  case STEP_CHECK: return value == wanted;
  case STEP_FAMILY: return valuation_family(engine, value) == occurrence->family;
  case STEP_PREFER: cost->penalty |= value != wanted; return true;
  default:
    if (step->term &&
        (value == UNKNOWN ||
         (step->leaves_remainder ? wanted < value : (wanted - value) % step->factor != 0)))
      return false;
    bind(search, step->variable, step->term ? (wanted - value) / step->factor : wanted);
    return true;
  }
}

static void follow(Search *search, unsigned place, Cost cost);

static void choose(Search *search, unsigned place, Cost cost) {
  Engine *engine = search->engine;
  const Step *step = search->plan->steps->pdata[place];
  FOR_EACH(TermNode, boundary, step->choices) {
    Number value = valuation_of(engine, boundary);
    if (value == UNKNOWN)
      continue;
    search->matched[step->slot] = boundary;
    bind(search, step->variable, value);
    follow(search, place + 1, (Cost){MAX(cost.generation, GENERATION_HYPOTHESIS), cost.penalty});
  }
  FOR_EACH(const Node, constant, search->plan->is_last_resort ? NULL : engine->constants) {
    search->matched[step->slot] = constant->term;
    bind(search, step->variable, constant->value);
    follow(search, place + 1, (Cost){MAX(cost.generation, constant->generation), cost.penalty});
  }
}

static void follow(Search *search, unsigned place, Cost cost) {
  const GPtrArray *steps = search->plan->steps;
  if (++search->tries > MOST_TRIES)
    return;
  for (; place < steps->len && ((const Step *)steps->pdata[place])->kind > STEP_CHOOSE; place++)
    if (!take_argument(search, steps->pdata[place], &cost))
      return;
  if (place == steps->len) {
    consider(search, cost);
    return;
  }
  const Step *step = steps->pdata[place];
  if (step->kind == STEP_CHOOSE) {
    choose(search, place, cost);
    return;
  }
  FOR_EACH(const Occurrence, occurrence, valuation_occurrences(search->engine, step->term)) {
    search->occurrences[step->slot] = occurrence;
    search->matched[step->slot] = occurrence->node->term;
    follow(search, place + 1,
           (Cost){MAX(cost.generation, occurrence->node->generation), cost.penalty});
  }
}

static void prepare(Engine *engine, Quantifier *quantifier) {
  Solver *solver = engine->solver;
  if (!quantifier->rule) {
    quantifier->rule = rule_of_universal(solver, quantifier->premise, false);
    quantifier->rule->weight += quantifier->is_lemma;
  }
  quantifier->plans = plans_make(solver, quantifier->rule, quantifier->is_lemma);
  bool has_no_plan = quantifier->plans->len == 0;
  const Plan *first = has_no_plan ? NULL : quantifier->plans->pdata[0];
  if (!quantifier->premise ||
      (first && (first->cost == 0 || !quantifier->rule->body->has_quantifier)))
    return;
  Rule *flat = rule_of_universal(solver, quantifier->premise, true);
  flat->weight += quantifier->is_lemma;
  GPtrArray *plans = plans_make(solver, flat, quantifier->is_lemma);
  if (has_no_plan || (plans->len > 0 && ((const Plan *)plans->pdata[0])->splits)) {
    quantifier->rule = flat;
    quantifier->plans = plans;
  }
}

void matches_find(Engine *engine, Quantifier *quantifier) {
  if (!quantifier->plans)
    prepare(engine, quantifier);
  g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
  unsigned generation = quantifier->generation - MIN(quantifier->generation, GENERATION_HYPOTHESIS);
  FOR_EACH(const Plan, plan, quantifier->plans) {
    Search search = {engine, quantifier, plan, .found = found};
    engine->binding++;
    follow(&search, 0, (Cost){generation, plan->is_last_resort ? LAST_RESORT_COST : 0});
    engine->evaluations += search.tries;
  }
}

Term match_instance(const Match *match) {
  Term variables[MOST_RULE_VARIABLES], values[MOST_RULE_VARIABLES];
  unsigned count = 0;
  FOR_EACH(const Step, step, match->plan->steps) {
    if (step->kind != STEP_SOLVE && step->kind != STEP_CHOOSE)
      continue;
    Term matched = match->matched[step->slot];
    Term value = step->kind == STEP_CHOOSE ? term_substitute(matched, count, variables, values)
                                           : matched->arguments[step->argument];
    if (step->term) {
      Term rest = term_subtract(value, term_substitute(step->term, count, variables, values));
      Term size = term_small(term_table(rest), ABS(step->factor));
      value = term_div(step->factor < 0 ? term_negate(rest) : rest, size);
    }
    variables[count] = step->variable;
    values[count++] = value;
  }
  return term_substitute(match->quantifier->rule->body, count, variables, values);
}
