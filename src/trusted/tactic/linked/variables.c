// The arguments that move down a structure become variables.
#include "tactic/linked/conjecture.h"

Conjecture *conjecture_new(Linked *linked, unsigned level) {
  Arena *arena = linked->arena;
  Conjecture conjecture = {linked,
                           arena_list(arena),
                           arena_list(arena),
                           level == LEVEL_OF_FRAME,
                           .movers = arena_list(arena),
                           .essence = term_bool(linked->terms, true),
                           .limit = term_bool(linked->terms, true),
                           .premises = arena_list(arena),
                           .level = level};
  return arena_copy(arena, &conjecture, sizeof conjecture);
}

bool recursion_is_pointer(const Recursion *recursion, unsigned place) {
  return has_place(recursion->blocks | recursion->blocks << 1, place);
}

bool recursion_moves(const Recursion *recursion, unsigned place) {
  return (has_place(recursion->moving, place) || recursion_is_pointer(recursion, place)) &&
         recursion->symbol->domain[place]->kind != SORT_ARRAY;
}

bool linked_same_pointer(Linked *linked, const Term *a, const Term *b) {
  return linked_agree(linked, a[0], b[0]) && linked_agree(linked, a[1], b[1]);
}

Term recursion_stride(const Recursion *recursion, unsigned place) {
  Term parameter = recursion->parameters[place], stride = NULL;
  FOR_EACH(TermNode, call, parameter->sort->kind == SORT_INT ? recursion->calls : NULL) {
    Term step = term_subtract(call->arguments[place], parameter);
    if (step->kind != TERM_INTEGER || (stride && stride != step))
      return NULL;
    stride = step;
  }
  return stride;
}

static Slot *add_slot_for(Conjecture *conjecture, Term atom, unsigned place, Term start) {
  Slot slot = {term_fresh("v", start->sort), start, recursion_of(conjecture->linked, atom), place,
               .is_prefix = start != atom->arguments[place]};
  list_add(conjecture->slots, arena_copy(conjecture->linked->arena, &slot, sizeof slot));
  return conjecture->slots->pdata[conjecture->slots->len - 1];
}

static Term add_slot(Conjecture *conjecture, Term atom, unsigned place) {
  return add_slot_for(conjecture, atom, place, atom->arguments[place])->variable;
}

Slot *const *conjecture_find_pointer(const Conjecture *conjecture, const Term *pointer) {
  Slot *const *slots = (Slot *const *)conjecture->slots->pdata;
  for (unsigned i = 0; i + 1 < conjecture->slots->len; i++)
    if (has_place(slots[i]->recursion->blocks, slots[i]->place) &&
        linked_same_pointer(conjecture->linked, (Term[]){slots[i]->start, slots[i + 1]->start},
                            pointer))
      return slots + i;
  return NULL;
}

Term conjecture_find_other(const Conjecture *conjecture, Term atom, unsigned place) {
  Linked *linked = conjecture->linked;
  const Recursion *recursion = recursion_of(linked, atom);
  Term start = atom->arguments[place], stride = recursion_stride(recursion, place);
  FOR_EACH(const Slot, slot, conjecture->slots) {
    bool moves_alike = (slot->recursion == recursion && slot->place == place) ||
                       (stride && stride == recursion_stride(slot->recursion, slot->place));
    if (moves_alike && (slot->start == start ||
                        (conjecture->ties_by_value && linked_agree(linked, slot->start, start))))
      return slot->variable;
  }
  return NULL;
}

// A count that moves like another keeps its distance from it. NULL if there is no such other.
static Term at_distance(const Conjecture *conjecture, Term atom, unsigned place) {
  Term stride = recursion_stride(recursion_of(conjecture->linked, atom), place);
  FOR_EACH(const Slot, slot, stride ? conjecture->slots : NULL) {
    if (stride == recursion_stride(slot->recursion, slot->place))
      return term_add(slot->variable, term_subtract(atom->arguments[place], slot->start));
  }
  return NULL;
}

// The variable for the first part of a list that is joined from two; NULL if it moves as a whole.
static Term prefix_of(Conjecture *conjecture, Term atom, unsigned place) {
  Term list = atom->arguments[place];
  if (list->kind != TERM_LIST_CONCAT || list->arguments[0]->kind == TERM_LIST_UNIT)
    return NULL;
  FOR_EACH(const Slot, slot, conjecture->slots) {
    if (slot->start == list->arguments[0])
      return slot->variable;
  }
  return conjecture->may_split ? add_slot_for(conjecture, atom, place, list->arguments[0])->variable
                               : NULL;
}

Term conjecture_generalise(Conjecture *conjecture, Term atom) {
  const Recursion *recursion = recursion_of(conjecture->linked, atom);
  g_autofree Term *bare = g_memdup2(atom->arguments, atom->count * sizeof(Term));
  uint64_t prefixes = 0;
  for (unsigned i = 0; i < atom->count; i++) {
    if (has_place(recursion->blocks, i)) {
      Slot *const *slots = conjecture_find_pointer(conjecture, atom->arguments + i);
      Term block = slots ? slots[0]->variable : NULL, offset = slots ? slots[1]->variable : NULL;
      bare[i] = block ? block : add_slot(conjecture, atom, i);
      bare[i + 1] = offset ? offset : add_slot(conjecture, atom, i + 1);
      i++;
    } else if (recursion_moves(recursion, i) &&
               !(bare[i] = conjecture_find_other(conjecture, atom, i))) {
      Term prefix = prefix_of(conjecture, atom, i), sum = at_distance(conjecture, atom, i);
      Slot *slot = prefix ? NULL : add_slot_for(conjecture, atom, i, atom->arguments[i]);
      if (slot && sum)
        *slot = (Slot){sum, slot->start, recursion, i, .is_alias = true};
      bare[i] = slot ? slot->variable : prefix;
      prefixes |= (uint64_t)(prefix != NULL) << i;
    }
  }
  list_add(conjecture->movers, term_apply(atom->symbol, bare));
  for (unsigned i = 0; i < atom->count; i++)
    if (has_place(prefixes, i))
      bare[i] = list_joined(bare[i], atom->arguments[i]->arguments[1]);
  list_add(conjecture->atoms, term_apply(atom->symbol, bare));
  return term_apply(atom->symbol, bare);
}

Term conjecture_generalise_goal(Term term, void *data) {
  const Conjecture *conjecture = data;
  if (term->sort->kind == SORT_ARRAY || term_is_literal(term))
    return term;
  FOR_EACH(const Slot, slot, conjecture->slots) {
    if (slot->start == term && !recursion_is_pointer(slot->recursion, slot->place) &&
        (term->kind == TERM_APPLY || term->kind == TERM_SELECT) &&
        !recursion_of(conjecture->linked, term))
      return slot->variable;
  }
  const Recursion *recursion = recursion_of(conjecture->linked, term);
  if (!recursion)
    return term_map(term, conjecture_generalise_goal, data);
  const Term *root = recursion_root(conjecture->linked, term);
  if (root && root[0]->open_depth + root[1]->open_depth == 0 &&
      !conjecture_find_pointer(conjecture, root))
    return term;
  g_autofree Term *arguments = g_new(Term, term->count);
  for (unsigned i = 0; i < term->count; i++) {
    Slot *const *slots = has_place(recursion->blocks, i)
                             ? conjecture_find_pointer(conjecture, term->arguments + i)
                             : NULL;
    Term literal = recursion_moves(recursion, i) && term_is_literal(term->arguments[i])
                       ? conjecture_find_other(conjecture, term, i)
                       : NULL;
    arguments[i] = slots     ? slots[0]->variable
                   : literal ? literal
                             : conjecture_generalise_goal(term->arguments[i], data);
    if (slots)
      arguments[++i] = slots[1]->variable;
  }
  for (unsigned i = 0; root && conjecture_find_pointer(conjecture, root) && i < term->count; i++)
    if (arguments[i] == term->arguments[i] && !recursion_is_pointer(recursion, i) &&
        recursion_moves(recursion, i) && term->arguments[i]->open_depth == 0 &&
        at_distance(conjecture, term, i))
      arguments[i] = at_distance(conjecture, term, i);
  return term_apply(term->symbol, arguments);
}

Term conjecture_at_start(const Conjecture *conjecture, Term term) {
  g_autoptr(GPtrArray) variables = g_ptr_array_new(), starts = g_ptr_array_new();
  FOR_EACH(const Slot, slot, conjecture->slots) {
    if (slot->is_alias)
      continue;
    list_add(variables, slot->variable);
    list_add(starts, slot->start);
  }
  return term_substitute(term, variables->len, terms_in(variables), terms_in(starts));
}

Term conjecture_at_end(const Conjecture *conjecture, const Term *step, Term term) {
  const GPtrArray *variables = conjecture->variables;
  term = step ? term_substitute(term, variables->len, terms_in(variables), step) : term;
  return lists_reduce(
      term_substitute(term, variables->len, terms_in(variables), terms_in(conjecture->constants)));
}

typedef struct {
  Linked *linked;
  unsigned count;
} AtomCount;

static bool count_predicate(Term term, void *data) {
  AtomCount *atoms = data;
  atoms->count += term->sort->kind == SORT_BOOL && recursion_follows_links(atoms->linked, term);
  return true;
}

Term conjecture_generalise_reason(Conjecture *conjecture, Term formula, bool truth) {
  Linked *linked = conjecture->linked;
  if (formula->kind == TERM_NOT)
    return conjecture_generalise_reason(conjecture, formula->arguments[0], !truth);
  Term reason = term_bool(linked->terms, true);
  if (formula->kind != TERM_AND && formula->kind != TERM_OR) {
    AtomCount atoms = {linked, 0};
    term_walk(formula->kind == TERM_EXISTS ? formula : reason, NULL, count_predicate, &atoms);
    // A witness that two predicates share would have to move in both, and a list is built at once.
    bool stays = atoms.count > 1 ||
                 (formula->kind == TERM_EXISTS && formula->binders->sorts[0]->kind == SORT_LIST);
    Term general = stays ? formula : conjecture_generalise_goal(formula, conjecture);
    if (general == formula || (truth && g_ptr_array_find(conjecture->premises, general, NULL)))
      return reason;
    return truth ? general : term_not(general);
  }
  for (unsigned i = 0; i < formula->count; i++) {
    Term part = formula->arguments[i];
    if (!g_hash_table_contains(linked->counting, part) || linked_holds(linked, part) != truth)
      continue;
    reason = term_and(reason, conjecture_generalise_reason(conjecture, part, truth));
    if ((formula->kind == TERM_OR) == truth)
      break;
  }
  return reason;
}
