// The laws of lists, for those that a model rests on.
#include "tactic/linked/linked.h"

static bool is_built(Term list) {
  return list->kind >= TERM_LIST_EMPTY && list->kind <= TERM_LIST_CONCAT;
}

static Term empty_like(Term list) {
  return term_make(TERM_LIST_EMPTY, list->sort, 0, NULL);
}

// --- Equal lists. A model makes many equal by chance, so only its equations count. ---

static Term class_of(const Linked *linked, Term list) {
  for (Term next = list; next; next = g_hash_table_lookup(linked->classes, list))
    list = next;
  return list;
}

static bool have_equal_parts(Linked *linked, Term a, Term b) {
  bool is_same = a->kind == b->kind && a->count == b->count && a->kind != TERM_ITE &&
                 (a->kind != TERM_APPLY || a->symbol == b->symbol);
  for (unsigned i = 0; is_same && i < a->count; i++)
    is_same = a->arguments[i]->sort->kind == SORT_LIST
                  ? class_of(linked, a->arguments[i]) == class_of(linked, b->arguments[i])
                  : linked_agree(linked, a->arguments[i], b->arguments[i]);
  return is_same;
}

static bool is_tail_of(Linked *linked, Term tail, Term whole) {
  return list_is_tail(tail) && whole->kind == TERM_LIST_CONCAT &&
         whole->arguments[0]->kind == TERM_LIST_UNIT &&
         class_of(linked, tail->arguments[0]) == class_of(linked, whole);
}

static bool unite(Linked *linked, Term a, Term b) {
  a = class_of(linked, a);
  b = class_of(linked, b);
  if (a != b)
    g_hash_table_insert(linked->classes, (void *)a, (void *)b);
  return a != b;
}

const GPtrArray *linked_peers(Linked *linked, Term term) {
  return g_hash_table_lookup(linked->peers, linked_fingerprint(linked, term));
}

static void add_peer(Linked *linked, Term like, Term term) {
  Term key = linked_fingerprint(linked, like);
  if (!g_hash_table_contains(linked->peers, key))
    g_hash_table_insert(linked->peers, (void *)key, g_ptr_array_new());
  list_add(g_hash_table_lookup(linked->peers, key), term);
}

void lists_classify(Linked *linked) {
  g_hash_table_remove_all(linked->classes);
  g_hash_table_remove_all(linked->peers);
  FOR_EACH(TermNode, list, linked->lists)
    add_peer(linked, list, list);
  FOR_EACH(TermNode, trigger, linked->triggers) {
    if (list_is_member(trigger))
      add_peer(linked, trigger, trigger);
  }
  FOR_EACH(TermNode, equation, linked->equations) {
    if (equation->arguments[0]->sort->kind != SORT_LIST || !linked_holds(linked, equation))
      continue;
    unite(linked, equation->arguments[0], equation->arguments[1]);
    add_peer(linked, equation->arguments[0], equation);
  }
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH(TermNode, a, linked->lists) {
      if (a->kind == TERM_ITE)
        has_grown |= unite(linked, a, a->arguments[linked_holds(linked, a->arguments[0]) ? 1 : 2]);
      FOR_EACH(TermNode, b, a->count > 0 ? linked_peers(linked, a) : NULL) {
        if (a->sort == b->sort && a->id < b->id && have_equal_parts(linked, a, b))
          has_grown |= unite(linked, a, b);
      }
      FOR_EACH(TermNode, b, list_is_tail(a) ? linked_peers(linked, a->arguments[0]) : NULL) {
        if (is_tail_of(linked, a, b))
          has_grown |= unite(linked, a, b->arguments[1]);
      }
    }
  }
  FOR_EACH(TermNode, list, linked->lists) {
    if (class_of(linked, list) != list)
      g_hash_table_insert(linked->classes, (void *)list, (void *)class_of(linked, list));
  }
}

bool lists_are_alike(Linked *linked, Term a, Term b) {
  return class_of(linked, a) == class_of(linked, b) ||
         (a->count > 0 && a->sort == b->sort && have_equal_parts(linked, a, b));
}

Term list_written(Linked *linked, Term list) {
  for (unsigned i = 0; i <= linked->lists->len; i++) {
    Term other = i == 0 ? list : linked->lists->pdata[i - 1];
    Term first = other->kind == TERM_LIST_CONCAT ? other->arguments[0] : other;
    if (first->kind == TERM_LIST_UNIT && class_of(linked, other) == class_of(linked, list))
      return other;
  }
  bool is_late = linked->generation >= LAST_GENERATION;
  return is_late && linked_holds(linked, term_less(term_small(linked->terms, 0), list_size(list)))
             ? list
             : NULL;
}

// --- Laws ---

// The simplifier would make these true, so they go straight to the unknown functions.
static void tie_to_parts(Linked *linked, Term list) {
  const Sort *integers = sort_int(linked->terms);
  Term zero = term_small(linked->terms, 0);
  Term first = list->kind == TERM_LIST_CONCAT ? list->arguments[0] : list;
  Term law = term_equal(linked_unknown(linked, TERM_LIST_LENGTH, NULL, integers, 1, &list),
                        linked_abstract(linked, list_size(list)));
  if (first->kind == TERM_LIST_UNIT) {
    Term rest = first == list ? empty_like(list) : list->arguments[1];
    const Symbol *tail = list_tail(linked, empty_like(list))->symbol;
    Term head =
        linked_unknown(linked, TERM_LIST_NTH, NULL, list->sort->element, 2, (Term[]){list, zero});
    law = term_and(law, term_equal(head, linked_abstract(linked, first->arguments[0])));
    law = term_and(law, term_equal(linked_unknown(linked, TERM_APPLY, tail, list->sort, 1, &list),
                                   linked_abstract(linked, rest)));
  }
  list_add(linked->laws, law);
  linked->news++;
}

static void explain_alone(Linked *linked, Term list) {
  Age age = linked_age(linked, list);
  Term zero = term_small(linked->terms, 0), size = list_size(list);
  if (is_built(list))
    tie_to_parts(linked, list);
  if (!is_built(list) ||
      (list->kind == TERM_LIST_CONCAT && list->arguments[0]->kind != TERM_LIST_UNIT))
    linked_add(linked, term_equal(term_less_equal(size, zero), term_equal(list, empty_like(list))),
               list, age);
  if (!is_built(list))
    list_add(linked->laws, term_less_equal(zero, linked_abstract(linked, size)));
}

// Unless an equation says so already, a list is its first element and its tail.
static void split(Linked *linked, Term tail) {
  Term whole = tail->arguments[0], zero = term_small(linked->terms, 0);
  FOR_EACH(TermNode, other, linked_peers(linked, whole)) {
    if (is_tail_of(linked, tail, other))
      return;
  }
  Term first = term_make(TERM_LIST_UNIT, tail->sort, 1, (Term[]){list_at(whole, zero)});
  if (linked_holds(linked, term_less(zero, list_size(whole))))
    linked_add(linked,
               term_implies(term_less(zero, list_size(whole)),
                            term_equal(whole, list_joined(first, tail))),
               tail, linked_age(linked, tail));
}

Term list_equation(Linked *linked, Term a, Term b) {
  Term equation = term_equal(a, b);
  if (!g_hash_table_contains(linked->ages, equation))
    g_hash_table_add(linked->explained, (void *)equation);
  return equation;
}

// Whether the model's equations already write the list in that way.
static bool is_written_as(Linked *linked, Term list, Term written) {
  FOR_EACH(TermNode, other, written->kind == TERM_LIST_CONCAT ? linked_peers(linked, list) : NULL) {
    if (other->kind == TERM_LIST_CONCAT && class_of(linked, other) == class_of(linked, list) &&
        lists_are_alike(linked, other->arguments[0], written->arguments[0]) &&
        is_written_as(linked, other->arguments[1], written->arguments[1]))
      return true;
  }
  return lists_are_alike(linked, list, written);
}

static void rewrite(Linked *linked, Term whole, Term part, Term written, Term result, Age age) {
  if (!is_written_as(linked, whole, result))
    linked_add(
        linked,
        term_implies(list_equation(linked, part, written), list_equation(linked, whole, result)),
        whole, age);
}

// An equation may write out a part of `whole`.
static void regroup(Linked *linked, Term whole, Term equation) {
  Term front = whole->arguments[0], back = whole->arguments[1];
  Age age = linked_age(linked, whole);
  age.generation = MAX(age.generation + 1, linked_age(linked, equation).generation);
  if (age.generation > MIN(linked->generation + 1, LAST_GENERATION))
    return;
  for (unsigned i = 0; i < 2; i++) {
    Term named = equation->arguments[i], written = equation->arguments[1 - i];
    if (is_built(named) || !is_built(written) ||
        (written->kind == TERM_LIST_CONCAT &&
         (lists_are_alike(linked, named, written->arguments[0]) ||
          lists_are_alike(linked, named, written->arguments[1]))))
      continue;
    if (!is_built(front) && lists_are_alike(linked, front, named))
      rewrite(linked, whole, front, written, list_joined(written, back), age);
    if (written->kind == TERM_LIST_EMPTY && lists_are_alike(linked, back, named))
      rewrite(linked, whole, back, written, front, age);
  }
}

// An element of `whole`, or of its back part, is also one of the other.
static void relate_elements(Linked *linked, Term element, Term whole) {
  Term list = element->arguments[0], index = element->arguments[1];
  Term front = whole->arguments[0], back = whole->arguments[1], skipped = list_size(front);
  Term zero = term_small(linked->terms, 0);
  Age age = linked_age(linked, element);
  if (++age.generation > MIN(linked->generation, LAST_GENERATION))
    return;
  Term is_inside = term_and(term_less_equal(zero, index), term_less(index, list_size(list)));
  if (lists_are_alike(linked, list, whole) && !(index == zero && front->kind == TERM_LIST_UNIT)) {
    Term early = front->kind == TERM_LIST_UNIT ? front->arguments[0] : list_at(front, index);
    Term value =
        term_ite(term_less(index, skipped), early, list_at(back, term_subtract(index, skipped)));
    linked_add(
        linked,
        term_implies(term_and(is_inside, term_equal(list, whole)), term_equal(element, value)),
        element, age);
  }
  if (linked->has_quantified_elements && front->kind == TERM_LIST_UNIT &&
      lists_are_alike(linked, list, back))
    linked_add(linked,
               term_implies(term_and(is_inside, term_equal(list, back)),
                            term_equal(element, list_at(whole, term_add(index, skipped)))),
               element, age);
}

void lists_explain(Linked *linked) {
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  FOR_EACH(TermNode, trigger, linked->triggers) {
    if (trigger->kind == TERM_LIST_NTH)
      list_add(elements, trigger);
    if (list_is_member(trigger))
      member_explain(linked, trigger);
  }
  FOR_EACH(TermNode, list, linked->lists) {
    if (g_hash_table_add(linked->explained, (void *)list))
      explain_alone(linked, list);
    if (list_is_tail(list))
      split(linked, list);
    for (unsigned i = 0; list->kind == TERM_LIST_CONCAT && i < 2; i++) {
      FOR_EACH(TermNode, equation, linked_peers(linked, list->arguments[i])) {
        if (equation->kind == TERM_EQUAL && equation->arguments[0]->sort == list->sort &&
            !g_hash_table_contains(linked->explained, equation))
          regroup(linked, list, equation);
      }
    }
    FOR_EACH(TermNode, element, list->kind == TERM_LIST_CONCAT ? elements : NULL) {
      if (element->arguments[0]->sort == list->sort)
        relate_elements(linked, element, list);
    }
  }
}
