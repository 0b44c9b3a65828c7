// What terms come to in a model, and which of them it needs in order to meet the facts.
#include "solver/engine.h"

#include "logic/definition.h"

enum { LONGEST_CHAIN = 64, WIDEST_NUMBER = 100 };

static void *key_as(TermKind kind, Term term) {
  Number head =
      term->kind == TERM_APPLY ? term->symbol->id : (Number)(uintptr_t)term->arguments[0]->sort;
  return GSIZE_TO_POINTER(digest_add(kind, head << 8));
}

static void *head_key(Term term) {
  return key_as(term->kind, term);
}

static void *table_key(Term term, const Number *arguments) {
  uint64_t digest = GPOINTER_TO_SIZE(head_key(term));
  for (unsigned i = 0; i < term->count; i++)
    digest = digest_add(digest, arguments[i]);
  return GSIZE_TO_POINTER(digest);
}

static const Occurrence *store_of(const Engine *engine, Number array) {
  return g_hash_table_lookup(engine->stores, GSIZE_TO_POINTER(digest_add(0, array)));
}

Number valuation_family(const Engine *engine, Number array) {
  const Occurrence *store = store_of(engine, array);
  for (unsigned i = 0; store && i < LONGEST_CHAIN; i++, store = store_of(engine, array))
    array = store->arguments[0];
  return array;
}

const GPtrArray *valuation_occurrences(const Engine *engine, Term pattern) {
  return g_hash_table_lookup(engine->occurrences, head_key(pattern));
}

// --- Values ---

static Number modest(Number value) {
  Number limit = (Number)1 << WIDEST_NUMBER;
  return value > limit || value < -limit ? UNKNOWN : value;
}

static Number number_of(mpz_srcptr integer) {
  if (mpz_sizeinbase(integer, 2) > WIDEST_NUMBER)
    return UNKNOWN;
  Number size = ((Number)mpz_getlimbn(integer, 1) << GMP_LIMB_BITS) + mpz_getlimbn(integer, 0);
  return mpz_sgn(integer) < 0 ? -size : size;
}

static Number ask_model(Engine *engine, Term term) {
  Z3_context z3 = engine->solver->z3;
  Z3_ast value = NULL;
  if (!Z3_model_eval(z3, engine->model, translate(engine->solver, term), false, &value))
    return UNKNOWN;
  if (term->sort->kind == SORT_BOOL) {
    Z3_lbool truth = Z3_get_bool_value(z3, value);
    return truth == Z3_L_UNDEF ? UNKNOWN : truth == Z3_L_TRUE;
  }
  if (term->sort->kind != SORT_INT)
    return Z3_get_ast_id(z3, value);
  int64_t small = 0;
  uint64_t large = 0;
  if (!Z3_is_numeral_ast(z3, value))
    return UNKNOWN;
  if (Z3_get_numeral_int64(z3, value, &small))
    return small;
  return Z3_get_numeral_uint64(z3, value, &large) ? large : UNKNOWN;
}

static Number argument_value(Engine *engine, Node *node, unsigned place) {
  Term argument = node->term->arguments[place];
  Number value = valuation_of(engine, argument);
  node->unknowns += engine_node(engine, argument)->unknowns;
  return value;
}

static Number connective_value(Engine *engine, Node *node) {
  Number decisive = node->term->kind == TERM_OR, value = !decisive;
  for (unsigned i = 0; i < node->term->count; i++) {
    Number part = argument_value(engine, node, i);
    if (part == decisive)
      return decisive;
    value = part == UNKNOWN ? UNKNOWN : value;
  }
  return value;
}

static Number choice_value(Engine *engine, Node *node) {
  Number condition = argument_value(engine, node, 0);
  if (condition != UNKNOWN)
    return argument_value(engine, node, condition ? 1 : 2);
  Number then = argument_value(engine, node, 1);
  return then == argument_value(engine, node, 2) ? then : UNKNOWN;
}

static Number euclidean_remainder(Number a, Number b) {
  Number rest = a % b;
  return rest < 0 ? rest + (b < 0 ? -b : b) : rest;
}

static Number operation_value(Term term, Number a, Number b) {
  Number result = UNKNOWN;
  switch (term->kind) {
  case TERM_NOT: return !a;
  case TERM_EQUAL: return a == b;
  case TERM_LESS_EQUAL: return a <= b;
  case TERM_ADD: return modest(a + b);
  case TERM_MULTIPLY: return __builtin_mul_overflow(a, b, &result) ? UNKNOWN : modest(result);
  case TERM_DIV: return b ? (a - euclidean_remainder(a, b)) / b : UNKNOWN;
  case TERM_MOD: return b ? euclidean_remainder(a, b) : UNKNOWN;
  default: {
    Number size = (Number)1 << term->bits, low = term->is_signed ? -size / 2 : 0;
    return euclidean_remainder(a - low, size) + low;
  }
  }
}

static bool is_computed(Term term) {
  if (term->kind == TERM_NOT || term->kind == TERM_EQUAL)
    return true;
  bool is_arithmetic = term->kind == TERM_LESS_EQUAL ||
                       (term->kind >= TERM_ADD && term->kind <= TERM_MOD) ||
                       (term->kind == TERM_WRAP && term->bits < WIDEST_NUMBER);
  return is_arithmetic && term->arguments[0]->sort->kind == SORT_INT;
}

static Number computed_value(Engine *engine, Node *node) {
  Term term = node->term;
  Number value = argument_value(engine, node, 0);
  if (term->count == 1)
    return value == UNKNOWN ? UNKNOWN : operation_value(term, value, 0);
  for (unsigned i = 1; i < term->count; i++) {
    Number next = argument_value(engine, node, i);
    value = value == UNKNOWN || next == UNKNOWN ? UNKNOWN : operation_value(term, value, next);
  }
  return value;
}

static Number look_up(const Engine *engine, Term term, Number *arguments) {
  for (unsigned i = 0; i < LONGEST_CHAIN; i++) {
    const Occurrence *known = g_hash_table_lookup(engine->table, table_key(term, arguments));
    if (known)
      return known->node->value;
    const Occurrence *store = term->kind == TERM_SELECT ? store_of(engine, arguments[0]) : NULL;
    if (!store || arguments[1] == UNKNOWN)
      break;
    if (store->arguments[1] == arguments[1])
      return store->arguments[2];
    arguments[0] = store->arguments[0];
  }
  return UNKNOWN;
}

// Of an application, read or store that Z3 has not seen: that of one with equal arguments.
static Number occurrence_value(Engine *engine, Node *node) {
  Term term = node->term;
  Number arguments[term->count];
  for (unsigned i = 0; i < term->count; i++)
    arguments[i] = argument_value(engine, node, i);
  Number value = look_up(engine, term, arguments);
  if (value != UNKNOWN)
    return value;
  if (term->kind == TERM_APPLY && term->symbol->body && !symbol_is_recursive(term->symbol)) {
    if (!node->unfolding)
      node->unfolding = term_at_call(term_unfold(term->symbol->body, true), term);
    value = valuation_of(engine, node->unfolding);
    node->unknowns += MIN(engine_node(engine, node->unfolding)->unknowns, 1);
    return value;
  }
  node->unknowns++;
  return UNKNOWN;
}

static Number find_value(Engine *engine, Node *node) {
  Term term = node->term;
  switch (term->kind) {
  case TERM_TRUE: return 1;
  case TERM_FALSE: return 0;
  case TERM_INTEGER: return number_of(term->integer);
  case TERM_AND:
  case TERM_OR: return connective_value(engine, node);
  case TERM_ITE: return choice_value(engine, node);
  default: break;
  }
  bool is_linear = term->kind < TERM_MULTIPLY || term->kind > TERM_MOD ||
                   term_is_literal(term->arguments[term->kind != TERM_MULTIPLY]);
  if (is_computed(term) && (is_linear || !node->sides)) {
    Number value = computed_value(engine, node);
    if (value != UNKNOWN || !node->sides)
      return value;
  }
  if (node->sides)
    return ask_model(engine, term);
  if (is_occurrence(term))
    return occurrence_value(engine, node);
  // The arrays of C are within the range of their type.
  if (term->kind == TERM_ARRAY_WITHIN)
    return 1;
  node->unknowns += term_is_binder(term) ? 2 : 1;
  return UNKNOWN;
}

Number valuation_of(Engine *engine, Term term) {
  Node *node = engine_node(engine, term);
  uint64_t now = node->is_ground ? engine->round : engine->binding;
  if (node->valued_at == now || (!node->is_ground && term->count == 0))
    return node->value;
  engine->evaluations++;
  node->unknowns = 0;
  node->value = find_value(engine, node);
  node->valued_at = now;
  if (node->value != UNKNOWN)
    node->unknowns = 0;
  return node->value;
}

// --- What the model needs ---

static void file_under(Engine *engine, void *head, Occurrence *occurrence) {
  GPtrArray *list = g_hash_table_lookup(engine->occurrences, head);
  if (!list) {
    list = arena_list(engine->scratch);
    g_hash_table_insert(engine->occurrences, head, list);
  }
  list_add(list, occurrence);
}

static void add_occurrence(Engine *engine, const Node *node) {
  Term term = node->term;
  Occurrence *occurrence =
      arena_alloc(engine->scratch, sizeof(Occurrence) + (term->count * sizeof(Number)));
  occurrence->node = node;
  for (unsigned i = 0; i < term->count; i++) {
    occurrence->arguments[i] = valuation_of(engine, term->arguments[i]);
    if (occurrence->arguments[i] == UNKNOWN)
      return;
  }
  Occurrence *equal = g_hash_table_lookup(engine->table, table_key(term, occurrence->arguments));
  if (equal) {
    equal->node = node->generation < equal->node->generation ? node : equal->node;
    return;
  }
  g_hash_table_insert(engine->table, table_key(term, occurrence->arguments), occurrence);
  file_under(engine, head_key(term), occurrence);
  // A cell that is written matters as one that is read does, if nothing else helps.
  bool is_like_read = term->kind == TERM_STORE && engine->solver->encoding.is_liberal;
  if (is_like_read)
    file_under(engine, key_as(TERM_SELECT, term), occurrence);
  if (is_like_read || term->kind == TERM_SELECT)
    list_add(engine->reads, occurrence);
  if (term->kind == TERM_STORE && node->value != occurrence->arguments[0])
    g_hash_table_insert(engine->stores, GSIZE_TO_POINTER(digest_add(0, node->value)), occurrence);
}

static void need(Engine *engine, Term term);

static bool need_ground_part(Term term, void *data) {
  Engine *engine = data;
  if (term->open_depth > 0 || (term->kind != TERM_APPLY && !is_occurrence(term)) ||
      !engine_node(engine, term)->sides)
    return true;
  list_add(engine->found, term);
  return false;
}

static void activate(Engine *engine, Quantifier *quantifier, Term body) {
  list_add(engine->active, quantifier);
  if (!quantifier->ground_parts) {
    engine->found = quantifier->ground_parts = arena_list(engine->arena);
    term_walk(body, NULL, need_ground_part, engine);
  }
  FOR_EACH(TermNode, part, quantifier->ground_parts)
    need(engine, part);
  FOR_EACH(TermNode, instance, quantifier->instances)
    need(engine, instance);
}

// Of the parts that decide a connective, the one that brings the least with it. NULL if none does.
static Term deciding_part(Engine *engine, Term connective) {
  Term best = NULL;
  unsigned least = UINT_MAX;
  for (unsigned i = 0; i < connective->count; i++) {
    Term part = connective->arguments[i];
    if (valuation_of(engine, part) != (connective->kind == TERM_OR))
      continue;
    const Node *node = engine_node(engine, part->kind == TERM_NOT ? part->arguments[0] : part);
    unsigned burden = node->needed_at == engine->round ? 0 : 1 + node->burden;
    if (burden < least) {
      least = burden;
      best = part;
    }
  }
  return best;
}

static void need_arguments(Engine *engine, Term term) {
  Term decider =
      term->kind == TERM_AND || term->kind == TERM_OR ? deciding_part(engine, term) : NULL;
  if (term->kind == TERM_ITE && valuation_of(engine, term->arguments[0]) != UNKNOWN) {
    need(engine, term->arguments[0]);
    decider = term->arguments[valuation_of(engine, term->arguments[0]) ? 1 : 2];
  }
  if (decider)
    need(engine, decider);
  for (unsigned i = 0; !decider && i < term->count; i++)
    need(engine, term->arguments[i]);
}

static void need(Engine *engine, Term term) {
  Node *node = engine_node(engine, term);
  if (node->needed_at == engine->round)
    return;
  node->needed_at = engine->round;
  Number value = valuation_of(engine, term);
  if (!term_is_binder(term))
    need_arguments(engine, term);
  if (is_occurrence(term))
    add_occurrence(engine, node);
  else if (term_is_constant(term) && term->sort->kind == SORT_INT && value != UNKNOWN)
    list_add(engine->constants, node);
  if (node->meant_sides & (value ? SIDE_TRUE : SIDE_FALSE))
    need(engine, node->meaning);
  else if (node->quantifier && value == (term->kind == TERM_FORALL))
    activate(engine, node->quantifier, term->arguments[0]);
}

void valuation_survey(Engine *engine) {
  Arena *scratch = engine->scratch;
  engine->table = arena_pointer_map(scratch);
  engine->occurrences = arena_pointer_map(scratch);
  engine->stores = arena_pointer_map(scratch);
  engine->constants = arena_list(scratch);
  engine->reads = arena_list(scratch);
  engine->active = arena_list(scratch);
  FOR_EACH(TermNode, fact, engine->facts)
    need(engine, fact);
  FOR_EACH(Quantifier, rule, engine->rules)
    activate(engine, rule, rule->rule->body);
  FOR_EACH(Occurrence, read, engine->reads)
    read->family = valuation_family(engine, read->arguments[0]);
}
