// Conjectures that follow what holds at a node down to where the code acts.
#include "tactic/linked/conjecture.h"

static bool has_pointer_variable(const Conjecture *conjecture, Term term) {
  FOR_EACH(const Slot, slot, conjecture->slots) {
    if (recursion_is_pointer(slot->recursion, slot->place) && term_contains(term, slot->variable))
      return true;
  }
  return false;
}

// Whether it hands something down that is no count or bound, such as the node before.
static bool looks_back(const Recursion *recursion) {
  return recursion->moving & ~(recursion->blocks | recursion->blocks << 1 | recursion->outputs |
                               recursion->rising | recursion->falling);
}

typedef enum { DENY_NOTHING, DENY_GOAL, DENY_ATOM } Denial;

typedef struct {
  unsigned level, generation; // of the atoms that it starts from
  Denial denial;
  bool stops_short;
  unsigned after; // the generation of instances that come first
} Descending;

static bool has_listed_member(const Conjecture *conjecture) {
  FOR_EACH(TermNode, said, conjecture->linked->triggers)
    FOR_EACH(const Slot, slot, list_is_member(said) ? conjecture->slots : NULL)
      if (said->arguments[0] == slot->start && linked_holds(conjecture->linked, said) &&
          linked_age(conjecture->linked, said).generation == 0)
        return true;
  return false;
}

// Whether its atoms say more than that a structure is there.
static bool leads_somewhere(const Conjecture *conjecture) {
  bool does = false;
  FOR_EACH(const Slot, slot, conjecture->slots)
    does |= slot->is_prefix;
  FOR_EACH(TermNode, atom, conjecture->atoms) {
    const Recursion *recursion = recursion_of(conjecture->linked, atom);
    for (unsigned i = 0; i < atom->count; i++)
      does |= !has_place(recursion->moving, i) && atom->arguments[i]->sort->kind == SORT_INT &&
              !term_is_literal(atom->arguments[i]);
  }
  return does;
}

// What holds at the atom's node, with the denial of the goal or of the atom if the way says so.
static void add_descent(Linked *linked, Term atom, Descending way) {
  Conjecture *conjecture = conjecture_new(linked, way.level + 1);
  conjecture->stops_short = way.stops_short;
  conjecture->denies_goal = way.denial == DENY_GOAL;
  conjecture->may_split = true;
  conjecture->ties_by_value = false;
  conjecture_add_atoms(conjecture, recursion_root(linked, atom),
                       way.denial == DENY_NOTHING && !way.stops_short);
  bool has_aim = leads_somewhere(conjecture);
  bool is_worth_it = has_aim ||
                     (conjecture->atoms->len > 1 && linked->generation >= LAST_GENERATION) ||
                     has_listed_member(conjecture) ||
                     (way.generation + way.level == 0 && linked->generation >= LAST_GENERATION);
  if (way.denial == DENY_GOAL) {
    conjecture->essence = conjecture_generalise_reason(conjecture, linked->goal, false);
    // Where no walk leads to a certain node, a frame is more likely to do.
    is_worth_it = has_pointer_variable(conjecture, conjecture->essence) &&
                  (has_aim || linked->generation >= LAST_GENERATION);
  } else if (way.denial == DENY_ATOM) {
    conjecture->essence = term_not(conjecture_generalise(conjecture, atom));
    is_worth_it = true;
  }
  conjecture->is_wanted =
      way.denial == DENY_GOAL || (way.denial == DENY_ATOM && linked_is_wanted(linked, atom));
  if (is_worth_it)
    conjecture_assume_once(conjecture);
}

static bool starts_descent(Linked *linked, Term atom, Descending way) {
  const Recursion *recursion = recursion_of(linked, atom);
  Age age = linked_age(linked, atom);
  bool is_last_resort = linked->generation > LAST_GENERATION;
  if (age.level != way.level || age.generation != way.generation || !recursion->blocks ||
      (way.stops_short && !looks_back(recursion)) ||
      (recursion->members && way.denial != DENY_GOAL))
    return false;
  if (way.denial != DENY_ATOM)
    return recursion->descent && linked_holds(linked, atom) && atom_goes_on(linked, atom);
  return atom->sort->kind == SORT_BOOL && !linked_holds(linked, atom) &&
         (is_last_resort || (linked_is_wanted(linked, atom) && !term_contains(linked->goal, atom)));
}

static void add_descents(Linked *linked, Descending way) {
  g_autoptr(GPtrArray) done = g_ptr_array_new();
  FOR_EACH(TermNode, atom, linked->news == 0 ? linked->atoms : NULL) {
    bool is_new =
        (way.denial != DENY_GOAL || linked->news == 0) && starts_descent(linked, atom, way);
    FOR_EACH(TermNode, other, is_new && way.denial != DENY_ATOM ? done : NULL)
      is_new &=
          !linked_same_pointer(linked, recursion_root(linked, atom), recursion_root(linked, other));
    if (is_new) {
      list_add(done, atom);
      add_descent(linked, atom, way);
    }
  }
}

// Whether it holds for the sake of one that is being pushed down already.
static bool is_called_for(Linked *linked, Term atom) {
  uint64_t members = recursion_of(linked, atom)->members;
  FOR_EACH(const Conjecture, conjecture, linked->inductions) {
    Term other = conjecture->essence;
    bool is_same = conjecture->is_about_member && other->symbol == atom->symbol &&
                   conjecture_is_in_play(conjecture) && linked_age(linked, atom).generation > 0;
    for (unsigned i = 0; is_same && i < atom->count; i++)
      is_same = (!has_place(members, i) && atom->arguments[i]->sort->kind != SORT_ARRAY) ||
                atom->arguments[i] == other->arguments[i];
    if (is_same)
      return true;
  }
  return false;
}

// Whether the set's member is a node of which some predicate holds.
static bool is_known_node(Linked *linked, Term atom) {
  uint64_t members = recursion_of(linked, atom)->members;
  const Term *member = atom->arguments + __builtin_ctzll(members);
  FOR_EACH(TermNode, other, __builtin_popcountll(members) == 2 ? linked->atoms : NULL) {
    const Recursion *recursion = recursion_of(linked, other);
    if (recursion->descent && !recursion->members && linked_holds(linked, other) &&
        atoms_have_same_links(linked, atom, other) &&
        linked_same_pointer(linked, member, recursion_root(linked, other)))
      return true;
  }
  return false;
}

// What a set holds lies somewhere in the structure, so what is said of each node holds there.
static void place_members(Linked *linked, bool takes_known) {
  FOR_EACH(TermNode, atom, linked->atoms) {
    Age age = linked_age(linked, atom);
    uint64_t members = recursion_of(linked, atom)->members;
    if (!members || age.level > LEVEL_OF_FRAME || !linked_holds(linked, atom) || linked->news > 0 ||
        !atom_goes_on(linked, atom) || is_called_for(linked, atom))
      continue;
    Term member = atom->arguments[__builtin_ctzll(members)];
    if (is_known_node(linked, atom) && (!takes_known || linked_age(linked, member).level > 0 ||
                                        linked_age(linked, member).generation > 0))
      continue;
    Conjecture *conjecture = conjecture_new(linked, LEVEL_OF_FRAME);
    conjecture->is_about_member = true;
    conjecture->essence = conjecture_generalise(conjecture, atom);
    conjecture_add_atoms(conjecture, NULL, false);
    conjecture->level = age.level + 1;
    // What the goal says of a set after a change is for a frame to explain first.
    if (takes_known ||
        (conjecture->guide &&
         (!linked_is_wanted(linked, atom) ||
          atoms_have_same_links(linked, atom, conjecture->guide) || age.generation == 0)))
      conjecture_assume_once(conjecture);
  }
}

// A denial has been pushed down to a node above the place that the code changed. The rest of the
// way shows how that place lies to the node.
static void go_on_from(const Conjecture *first, bool stops_short) {
  Linked *linked = first->linked;
  bool is_denial = first->essence->kind != TERM_TRUE && !first->is_about_member;
  bool is_due = (first->is_wanted && !first->is_frame) || linked->generation > LAST_GENERATION;
  if (!is_denial || !is_due || first->is_superseded || first->level > LEVEL_OF_FRAME ||
      !conjecture_is_in_play(first) ||
      (stops_short && !looks_back(recursion_of(linked, first->guide))))
    return;
  FOR_EACH(const Term, step, first->steps) {
    Conjecture *rest = conjecture_new(linked, LEVEL_OF_FRAME);
    rest->ties_by_value = false;
    rest->may_split = true;
    rest->stops_short = stops_short;
    FOR_EACH(TermNode, atom, first->atoms) {
      if (g_ptr_array_find(first->premises, atom, NULL) && recursion_of(linked, atom)->blocks &&
          linked_holds(linked, conjecture_at_end(first, step, atom)))
        conjecture_add_atom(rest, conjecture_at_end(first, step, atom));
    }
    bool has_aim = rest->atoms->len > 1;
    FOR_EACH(const Slot, slot, rest->slots)
      has_aim |= slot->is_prefix;
    if (has_aim)
      conjecture_assume_once(rest);
  }
}

void conjectures_deny_goal(Linked *linked) {
  add_descents(linked, (Descending){.denial = DENY_GOAL, .stops_short = true});
  add_descents(linked, (Descending){.denial = DENY_GOAL});
}

void conjectures_add(Linked *linked) {
  static const Descending ways[] = {
      {0, 0, DENY_NOTHING, false, 2}, {0, 0, DENY_GOAL, true, 2},    {0, 0, DENY_GOAL, false, 2},
      {0, 0, DENY_NOTHING, true, 2},  {0, 0, DENY_GOAL, false, 3},   {0, 0, DENY_NOTHING, false, 3},
      {0, 0, DENY_ATOM, true, 2},     {0, 0, DENY_ATOM, false, 2},   {0, 1, DENY_NOTHING, false, 4},
      {0, 1, DENY_ATOM, false, 4},    {1, 1, DENY_NOTHING, false, 4}};
  if (linked->generation >= 2)
    place_members(linked, linked->generation >= LAST_GENERATION);
  for (unsigned i = 0; i < G_N_ELEMENTS(ways); i++) {
    if (ways[i].after == linked->generation)
      add_descents(linked, ways[i]);
  }
  unsigned count = linked->inductions->len;
  for (unsigned i = 2 * count; i-- > 0 && linked->news == 0 && linked->generation >= 2;)
    go_on_from(linked->inductions->pdata[i / 2], i % 2);
  for (unsigned i = count; i-- > 0 && linked->news == 0 && linked->generation >= LAST_GENERATION;)
    conjecture_weaken(linked->inductions->pdata[i]);
}
