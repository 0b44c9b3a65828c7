// Instances of quantified formulas, for the terms that a model rests on. Any instance is true.
#include "logic/definition.h"
#include "logic/opening.h"
#include "tactic/linked/linked.h"

#include <string.h>

enum { MOST_VARIABLES = 12, MOST_MATCHES = 400 };

typedef struct {
  GPtrArray *variables;
  Term body;
  GPtrArray *patterns;  // the best first
  unsigned starts;      // how many are of the best class; the rest only complete a match
  GPtrArray *instances; // Match
} Opened;

typedef struct {
  Term values[MOST_VARIABLES]; // NULL where open
  Age age;
} Match;

typedef struct {
  Linked *linked;
  Term quantifier;
  const Opened *opened;
  unsigned count; // of matches
} Matching;

static bool is_open(const Opened *opened, const Match *match, Term term) {
  for (unsigned i = 0; i < opened->variables->len; i++)
    if (!(match && match->values[i]) && term_contains(term, opened->variables->pdata[i]))
      return true;
  return false;
}

static bool collect_pattern(Term term, void *data) {
  Opened *opened = data;
  if ((term->kind == TERM_APPLY || term->kind == TERM_SELECT || term->kind == TERM_LIST_NTH) &&
      term->count > 0 && term->open_depth == 0 && is_open(opened, NULL, term))
    list_add(opened->patterns, term);
  return true;
}

// The cell that the body says everything about, as in the axiom of a new state; NULL if none.
static Term defined_cell(Linked *linked, Opened *opened) {
  Term body = opened->body;
  if (body->kind != TERM_EQUAL)
    return NULL;
  if (body->arguments[0]->sort->kind == SORT_ARRAY) {
    Term index = term_fresh("j", sort_int(linked->terms));
    list_add(opened->variables, index);
    opened->body =
        term_equal(term_select(body->arguments[0], index), term_select(body->arguments[1], index));
    return defined_cell(linked, opened);
  }
  for (unsigned i = 0; i < 2; i++)
    if (body->arguments[i]->kind == TERM_SELECT && body->arguments[1 - i]->kind == TERM_ITE)
      return body->arguments[i];
  return NULL;
}

typedef enum {
  CLASS_MEMBER,
  CLASS_LINKED,
  CLASS_DEFINED,
  CLASS_ELEMENT,
  CLASS_CELL,
  CLASS_ROW
} PatternClass;

static PatternClass class_of(Linked *linked, Term pattern) {
  const Recursion *recursion = recursion_of(linked, pattern);
  if (list_is_member(pattern))
    return CLASS_MEMBER;
  if (recursion || (pattern->kind == TERM_APPLY && pattern->sort->kind == SORT_LIST))
    return recursion && recursion->blocks ? CLASS_LINKED : CLASS_DEFINED;
  if (pattern->kind == TERM_LIST_NTH)
    return CLASS_ELEMENT;
  return pattern->sort->kind == SORT_ARRAY ? CLASS_ROW : CLASS_CELL;
}

static const Opened *opened_of(Linked *linked, Term quantifier) {
  Opened *opened = g_hash_table_lookup(linked->bodies, quantifier);
  if (opened)
    return opened;
  opened = ARENA_NEW(linked->arena, Opened);
  *opened = (Opened){arena_list(linked->arena), .patterns = arena_list(linked->arena),
                     .instances = arena_list(linked->arena)};
  opened->body = binder_open(quantifier, opened->variables);
  Term cell = quantifier->kind == TERM_FORALL ? defined_cell(linked, opened) : NULL;
  if (cell)
    list_add(opened->patterns, cell);
  else
    term_walk(opened->body, NULL, collect_pattern, opened);
  FOR_EACH(TermNode, pattern, linked_age(linked, quantifier).level == 0 ? opened->patterns : NULL) {
    if (recursion_of(linked, pattern))
      ((Recursion *)recursion_of(linked, pattern))->is_quantified = true;
  }
  GPtrArray *best = arena_list(linked->arena);
  for (PatternClass class = 0; class < CLASS_ROW; class ++) {
    FOR_EACH(TermNode, pattern, opened->patterns) {
      if (class_of(linked, pattern) == class)
        list_add(best, pattern);
    }
    linked->has_quantified_elements |= class == CLASS_ELEMENT && best->len > 0 && !opened->starts;
    opened->starts = opened->starts ? opened->starts : best->len;
  }
  opened->patterns = best;
  g_hash_table_insert(linked->bodies, (void *)quantifier, opened);
  return opened;
}

static Term filled(const Opened *opened, const Match *match, Term term) {
  Term values[MOST_VARIABLES];
  for (unsigned i = 0; i < opened->variables->len; i++)
    values[i] = match->values[i] ? match->values[i] : opened->variables->pdata[i];
  return term_substitute(term, opened->variables->len, terms_in(opened->variables), values);
}

// Whether the two arrays are made from one.
static bool are_akin(Linked *linked, Term a, Term b) {
  for (unsigned side = 0; side < 2; side++) {
    Term one = side ? b : a, other = side ? a : b;
    if (one->kind == TERM_STORE)
      return are_akin(linked, one->arguments[0], other);
    if (one->kind == TERM_ITE)
      return are_akin(linked, one->arguments[1], other) ||
             are_akin(linked, one->arguments[2], other);
  }
  return a == b || (a->kind == TERM_SELECT && b->kind == TERM_SELECT &&
                    are_akin(linked, a->arguments[0], b->arguments[0]) &&
                    linked_agree(linked, a->arguments[1], b->arguments[1]));
}

static bool match_parts(const Matching *matching, Match *match, Term pattern, Term term);

static bool match_term(const Matching *matching, Match *match, Term pattern, Term term) {
  Linked *linked = matching->linked;
  const Opened *opened = matching->opened;
  if (pattern->sort != term->sort)
    return false;
  if (!is_open(opened, match, pattern))
    return pattern->sort->kind == SORT_ARRAY
               ? are_akin(linked, filled(opened, match, pattern), term)
           : pattern->sort->kind == SORT_LIST
               ? lists_are_alike(linked, filled(opened, match, pattern), term)
               : linked_agree(linked, filled(opened, match, pattern), term);
  for (unsigned i = 0; i < opened->variables->len; i++) {
    Term variable = opened->variables->pdata[i], value = pattern == variable ? term : NULL;
    if (!value && !match->values[i] && pattern->kind == TERM_ADD &&
        term_contains(pattern, variable))
      value = term_solve(term_equal(filled(opened, match, pattern), term), variable);
    if (value && !is_open(opened, NULL, value)) {
      match->values[i] = value;
      return true;
    }
  }
  if (pattern->kind == TERM_LIST_CONCAT && pattern->arguments[0]->kind == TERM_LIST_UNIT) {
    Term written = list_written(linked, term);
    return written &&
           match_term(matching, match, pattern->arguments[0]->arguments[0],
                      list_at(written, term_small(linked->terms, 0))) &&
           match_term(matching, match, pattern->arguments[1], list_tail(linked, written));
  }
  return match_parts(matching, match, pattern, term);
}

// A definition matches in any state, since it may turn out to be the same there.
static bool match_parts(const Matching *matching, Match *match, Term pattern, Term term) {
  if (pattern->kind != term->kind || pattern->count != term->count || term_is_binder(pattern) ||
      (pattern->kind == TERM_APPLY && pattern->symbol != term->symbol))
    return false;
  for (unsigned i = 0; i < pattern->count; i++) {
    Term part = pattern->arguments[i];
    bool is_state = pattern->kind == TERM_APPLY && part->sort->kind == SORT_ARRAY &&
                    !is_open(matching->opened, NULL, part);
    if (!is_state && !match_term(matching, match, part, term->arguments[i]))
      return false;
  }
  return true;
}

// --- Applications that a model does not have yet ---

typedef struct {
  Term parameter;
  GPtrArray *forms;
} FormSearch;

static bool collect_form(Term term, void *data) {
  const FormSearch *search = data;
  for (unsigned i = 0; term->kind == TERM_EQUAL && i < 2; i++)
    if (term->arguments[i] == search->parameter)
      list_add(search->forms, term->arguments[1 - i]);
  return term->sort->kind == SORT_BOOL && !term_is_binder(term);
}

// What the argument at `place` is, if `call` is `below` or, with no `below`, if there is no call.
static Term argument_above(Linked *linked, const Recursion *recursion, unsigned place, Term call,
                           Term below) {
  Term parameter = recursion->parameters[place];
  if (parameter->sort->kind == SORT_INT) {
    Term step = below ? term_subtract(parameter, call->arguments[place]) : NULL;
    return !below                       ? term_small(linked->terms, 0)
           : step->kind == TERM_INTEGER ? term_add(below->arguments[place], step)
                                        : NULL;
  }
  g_autoptr(GPtrArray) forms = g_ptr_array_new();
  term_walk(recursion->body, NULL, collect_form, &(FormSearch){parameter, forms});
  FOR_EACH(TermNode, form, forms) {
    if (term_contains(form, parameter) == (below != NULL))
      return below ? term_substitute(form, 1, &call->arguments[place], &below->arguments[place])
                   : form;
  }
  return NULL;
}

// `pattern`, with its open arguments as they are one step above `below`; NULL if that is not known.
static Term atom_above(const Matching *matching, Term pattern, Term call, Term below) {
  Linked *linked = matching->linked;
  const Recursion *recursion = recursion_of(linked, pattern);
  g_autofree Term *arguments = g_memdup2(pattern->arguments, pattern->count * sizeof(Term));
  for (unsigned i = 0; i < pattern->count; i++) {
    bool is_pointer = has_place(recursion->blocks | recursion->blocks << 1, i);
    if (!is_open(matching->opened, NULL, arguments[i])) {
      if (below &&
          (is_pointer ||
           (!has_place(recursion->moving, i) && arguments[i]->sort->kind != SORT_ARRAY)) &&
          !linked_agree(linked, recursion_at(recursion, call->arguments[i], pattern),
                        below->arguments[i]))
        return NULL;
      continue;
    }
    Term value = is_pointer || !has_place(recursion->moving, i)
                     ? NULL
                     : argument_above(linked, recursion, i, call, below);
    value = value ? recursion_at(recursion, value, pattern) : NULL;
    if (!value || is_open(matching->opened, NULL, value))
      return NULL;
    arguments[i] = value;
  }
  return term_apply(pattern->symbol, arguments);
}

// `pattern`, with a pointer that it only passes on set to `node`.
static Term atom_about(const Matching *matching, Term pattern, const Term *node) {
  const Recursion *recursion = recursion_of(matching->linked, pattern);
  g_autofree Term *arguments = g_memdup2(pattern->arguments, pattern->count * sizeof(Term));
  unsigned taken = 0;
  for (unsigned i = 0; node && i < pattern->count; i++) {
    if (!is_open(matching->opened, NULL, arguments[i]))
      continue;
    if (has_place(recursion->moving, i) || taken == 2 || arguments[i]->sort->kind != SORT_INT)
      return NULL;
    arguments[i] = node[taken++];
  }
  return taken == 2 ? term_apply(pattern->symbol, arguments) : NULL;
}

// The pointer in `other` that is worth asking the pattern about, or NULL. A set is asked about its
// own first node, the nodes that the code uses, and the members of other sets.
static const Term *node_to_ask(const Matching *matching, Term pattern, Term other) {
  Linked *linked = matching->linked;
  const Recursion *recursion = recursion_of(linked, other);
  const Term *root = recursion_root(linked, other), *own = recursion_root(linked, pattern);
  if (!root || !recursion_of(linked, pattern)->members || is_open(matching->opened, NULL, own[0]))
    return root;
  if (recursion->members)
    return __builtin_popcountll(recursion->members) == 2 && linked_holds(linked, other)
               ? other->arguments + __builtin_ctzll(recursion->members)
               : NULL;
  return linked_agree(linked, root[0], own[0]) || linked_is_accessed(linked, root[0]) ? root : NULL;
}

// --- Instances ---

static void complete(Matching *matching, const Match *match);

static void try_term(Matching *matching, const Match *so_far, Term pattern, Term term, Age age) {
  Match match = *so_far;
  match.age =
      (Age){MAX(match.age.generation, age.generation), MAX(match.age.level, age.level), true};
  if (term && match.age.generation <= matching->linked->generation &&
      match_parts(matching, &match, pattern, term) &&
      memcmp(match.values, so_far->values, sizeof match.values) != 0)
    complete(matching, &match);
}

// The atom, if the model lets it hold with no call; else NULL.
static Term if_base(Linked *linked, Term atom) {
  const Recursion *recursion = atom ? recursion_of(linked, atom) : NULL;
  if (!recursion)
    return NULL;
  Term body = recursion->body, never = term_bool(linked->terms, false);
  FOR_EACH(TermNode, call, recursion->calls)
    body = term_substitute(body, 1, &call, &never);
  return linked_holds(linked, recursion_at(recursion, body, atom)) ? atom : NULL;
}

// For a predicate that is to be shown of something: what it holds of at once, or after one step.
static void try_short_atoms(Matching *matching, const Match *match, Term pattern, Term known) {
  Linked *linked = matching->linked;
  const Recursion *recursion = recursion_of(linked, pattern);
  Term base = atom_above(matching, known, NULL, NULL);
  try_term(matching, match, pattern, if_base(linked, base), match->age);
  FOR_EACH(TermNode, call, base ? recursion->calls : NULL) {
    g_autofree Term *arguments = g_new(Term, base->count);
    for (unsigned i = 0; i < base->count; i++)
      arguments[i] = base->arguments[i] == known->arguments[i]
                         ? recursion_at(recursion, call->arguments[i], base)
                         : base->arguments[i];
    Term below = if_base(linked, term_apply(base->symbol, arguments));
    if (below)
      try_term(matching, match, pattern, atom_above(matching, known, call, below), match->age);
  }
}

// `pattern`, as the path `other` and one step more.
static Term atom_extending(const Matching *matching, Term pattern, Term call, Term other) {
  Linked *linked = matching->linked;
  const Recursion *recursion = recursion_of(linked, pattern);
  unsigned root = (unsigned)__builtin_ctzll(recursion->blocks), end = 0;
  while (end + 1 < pattern->count &&
         (has_place(recursion->moving, end) || pattern->arguments[end]->sort->kind != SORT_INT))
    end++;
  g_autofree Term *last = g_memdup2(other->arguments, other->count * sizeof(Term));
  g_autofree Term *whole = g_memdup2(pattern->arguments, other->count * sizeof(Term));
  for (unsigned i = 0; i < 2; i++) {
    if (end + 1 >= pattern->count || other->arguments[end + i]->sort->kind != SORT_INT ||
        is_open(matching->opened, NULL, pattern->arguments[root + i]) ||
        !linked_agree(linked, pattern->arguments[root + i], other->arguments[root + i]))
      return NULL;
    last[root + i] = other->arguments[end + i];
  }
  Term step = term_apply(other->symbol, last);
  for (unsigned i = 0; i < pattern->count; i++) {
    if (!is_open(matching->opened, NULL, whole[i])) {
      if ((i == end || i == end + 1) &&
          !linked_agree(linked, whole[i],
                        recursion_at(recursion, call->arguments[root + i - end], step)))
        return NULL;
      continue;
    }
    bool is_list = whole[i]->sort->kind == SORT_LIST;
    last[i] = is_list ? term_make(TERM_LIST_EMPTY, whole[i]->sort, 0, NULL) : last[i];
    Term more = argument_above(linked, recursion, i, call, term_apply(other->symbol, last));
    if (!more || !has_place(recursion->moving, i))
      return NULL;
    more = recursion_at(recursion, more, step);
    whole[i] = is_list ? list_joined(other->arguments[i], more) : more;
  }
  return term_apply(pattern->symbol, whole);
}

static bool is_sought(const Matching *matching, Term pattern) {
  return matching->quantifier->kind == TERM_EXISTS && pattern->sort->kind == SORT_BOOL &&
         matching->opened->body->kind != TERM_NOT &&
         term_substitute(matching->opened->body, 1, &pattern,
                         (Term[]){term_bool(matching->linked->terms, false)})
                 ->kind == TERM_FALSE;
}

static void try_new_atoms(Matching *matching, const Match *match, Term pattern) {
  Linked *linked = matching->linked;
  Term known = filled(matching->opened, match, pattern);
  bool makes_up = is_sought(matching, pattern);
  if (makes_up)
    try_short_atoms(matching, match, pattern, known);
  FOR_EACH(TermNode, other, linked->atoms) {
    Age age = linked_age(linked, other);
    if (age.generation < 2 + (unsigned)(recursion_of(linked, other)->members != 0))
      try_term(matching, match, pattern,
               atom_about(matching, known, node_to_ask(matching, known, other)), age);
    bool is_below = makes_up && other->symbol == pattern->symbol && linked_holds(linked, other);
    FOR_EACH(TermNode, call, is_below ? recursion_of(linked, pattern)->calls : NULL) {
      try_term(matching, match, pattern, atom_above(matching, known, call, other), age);
      if (!age.is_instance)
        try_term(matching, match, pattern, atom_extending(matching, known, call, other), age);
    }
  }
}

static bool is_in_same_state(const Opened *opened, Term pattern, Term term) {
  for (unsigned i = 0; pattern->kind == TERM_APPLY && i < pattern->count; i++) {
    Term part = pattern->arguments[i];
    if (part->sort->kind == SORT_ARRAY && part != term->arguments[i] &&
        !is_open(opened, NULL, part))
      return false;
  }
  return true;
}

static bool follows_variable(const Matching *matching, Term pattern) {
  const Recursion *recursion = recursion_of(matching->linked, pattern);
  for (unsigned i = 0; recursion && i < pattern->count; i++)
    if (has_place(recursion->moving, i) && is_open(matching->opened, NULL, pattern->arguments[i]))
      return true;
  return false;
}

typedef struct {
  Matching *matching;
  const Match *match;
  Term pattern;
} MemberSearch;

static void try_elements(const MemberSearch *search, const Term *elements, Age age) {
  Term pattern = search->pattern;
  try_term(search->matching, search->match, pattern,
           list_member(search->matching->linked, pattern->count / 2, pattern->arguments, elements),
           age);
}

static void try_written_elements(const Term *spelled, void *data) {
  const MemberSearch *search = data;
  unsigned width = search->pattern->count / 2;
  Term fronts[MOST_WIDTH], backs[MOST_WIDTH];
  if (!lists_split(width, spelled, fronts, backs))
    return;
  if (fronts[0]->kind == TERM_LIST_UNIT)
    try_elements(search, (Term[]){fronts[0]->arguments[0], fronts[width - 1]->arguments[0]},
                 linked_age(search->matching->linked, spelled[0]));
  try_written_elements(backs, data);
}

// The elements that the lists are written with, and those that are asked of any list.
static void try_members(Matching *matching, const Match *match, Term pattern) {
  Linked *linked = matching->linked;
  MemberSearch search = {matching, match, pattern};
  unsigned width = pattern->count / 2;
  const Term *lists = pattern->arguments;
  if (is_open(matching->opened, NULL, lists[0]) ||
      is_open(matching->opened, NULL, lists[width - 1]))
    return;
  lists_each_spelling(linked, width, lists, try_written_elements, &search);
  FOR_EACH(TermNode, atom,
           width == 2 && lists[0]->sort->element->kind == SORT_INT &&
                   lists[0]->sort == lists[1]->sort
               ? linked->atoms
               : NULL) {
    if (recursion_root(linked, atom) && linked_holds(linked, atom))
      try_elements(&search, recursion_root(linked, atom), linked_age(linked, atom));
  }
  FOR_EACH(TermNode, term, linked->triggers) {
    if (term->kind == TERM_APPLY && term->symbol == pattern->symbol && linked_holds(linked, term))
      try_elements(&search, term->arguments + width, linked_age(linked, term));
    if (term->kind == TERM_LIST_NTH && !term_is_literal(term->arguments[1]) &&
        lists_are_alike(linked, term->arguments[0], lists[0]))
      try_elements(&search,
                   (Term[]){list_at(lists[0], term->arguments[1]),
                            list_at(lists[width - 1], term->arguments[1])},
                   linked_age(linked, term));
  }
}

static void try_pattern(Matching *matching, const Match *match, Term pattern) {
  Linked *linked = matching->linked;
  if (list_is_member(pattern)) {
    try_members(matching, match, pattern);
    return;
  }
  bool must_hold = is_sought(matching, pattern) && recursion_of(linked, pattern);
  FOR_EACH(TermNode, term, linked->triggers) {
    if (term->kind != pattern->kind ||
        (term->kind == TERM_APPLY && term->symbol != pattern->symbol) ||
        (must_hold && !linked_holds(linked, term)))
      continue;
    Age age = linked_age(linked, term);
    // A member that the goal has found is put to each assumption about that set.
    if (recursion_of(linked, term) && recursion_of(linked, term)->members &&
        !follows_variable(matching, pattern) && linked_is_wanted(linked, term) &&
        linked_holds(linked, term) && !is_in_same_state(matching->opened, pattern, term)) {
      try_term(matching, match, pattern, term, (Age){MIN(age.generation, 1), age.level, true});
      continue;
    }
    // An assumption could otherwise feed on its own instances for ever.
    if (age.is_instance && matching->quantifier->kind == TERM_FORALL &&
        class_of(linked, pattern) == CLASS_LINKED)
      age.generation += matching->opened->body->has_quantifier ? LAST_GENERATION + 1 : 2;
    // What is assumed of one state is seldom wanted of another.
    if (matching->quantifier->kind == TERM_FORALL &&
        !is_in_same_state(matching->opened, pattern, term))
      age.generation = MAX(age.generation, follows_variable(matching, pattern) ? UINT_MAX : 2);
    try_term(matching, match, pattern, term, age);
  }
  if (class_of(linked, pattern) == CLASS_LINKED)
    try_new_atoms(matching, match, pattern);
}

static bool is_repeat(const Matching *matching, const Match *match) {
  FOR_EACH(const Match, earlier, matching->opened->instances) {
    bool is_same = true;
    for (unsigned i = 0; is_same && i < matching->opened->variables->len; i++)
      is_same = earlier->values[i] == match->values[i] ||
                (earlier->values[i] && match->values[i] &&
                 linked_agree(matching->linked, earlier->values[i], match->values[i]));
    if (is_same)
      return true;
  }
  return false;
}

static void complete(Matching *matching, const Match *match) {
  const Opened *opened = matching->opened;
  for (unsigned i = 0; i < opened->patterns->len; i++) {
    if (is_open(opened, match, opened->patterns->pdata[i])) {
      try_pattern(matching, match, opened->patterns->pdata[i]);
      return;
    }
  }
  if (is_open(opened, match, opened->body) || matching->count++ >= MOST_MATCHES ||
      is_repeat(matching, match))
    return;
  Linked *linked = matching->linked;
  Term quantifier = matching->quantifier, body = filled(opened, match, opened->body);
  if (linked_is_settled(linked, body, quantifier->kind == TERM_FORALL))
    return;
  list_add(opened->instances, arena_copy(linked->arena, match, sizeof *match));
  Age age = match->age;
  age.generation += ((Term)opened->patterns->pdata[0])->kind != TERM_SELECT &&
                    !list_is_member(opened->patterns->pdata[0]) &&
                    !recursion_of(linked, opened->patterns->pdata[0]);
  linked_add(linked,
             quantifier->kind == TERM_FORALL ? term_implies(quantifier, body)
                                             : term_implies(body, quantifier),
             quantifier, age);
}

void quantifier_instantiate(Linked *linked, Term quantifier) {
  bool is_universal = quantifier->kind == TERM_FORALL;
  Age age = linked_age(linked, quantifier);
  if (members_restate(linked, quantifier))
    return;
  if (linked_holds(linked, quantifier) != is_universal) {
    if (!g_hash_table_add(linked->opened, (void *)quantifier))
      return;
    Term body = binder_open(quantifier, arena_list(linked->arena));
    linked_add(linked,
               is_universal ? term_implies(body, quantifier) : term_implies(quantifier, body),
               quantifier, age);
    return;
  }
  const Opened *opened = opened_of(linked, quantifier);
  Matching matching = {linked, quantifier, opened, 0};
  for (unsigned i = 0; i < opened->starts && opened->variables->len <= MOST_VARIABLES; i++)
    try_pattern(&matching, &(Match){.age = age}, opened->patterns->pdata[i]);
}

void quantifier_add_sets(Linked *linked, Term quantifier, GPtrArray *sets) {
  const Opened *opened = g_hash_table_lookup(linked->bodies, quantifier);
  FOR_EACH(TermNode, pattern, opened ? opened->patterns : NULL) {
    const Recursion *recursion = recursion_of(linked, pattern);
    bool is_set = recursion && recursion->members;
    for (unsigned i = 0; is_set && i < pattern->count; i++)
      is_set = has_place(recursion->members, i) || !is_open(opened, NULL, pattern->arguments[i]);
    if (is_set)
      list_add(sets, pattern);
  }
}
