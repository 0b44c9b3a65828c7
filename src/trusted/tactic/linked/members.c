// What is said of each element of a list, or of some, is said of its members, with no index. A list
// of pointers is two lists, so in general `member(lists, elements)` means that some index, which
// lies inside all the lists, gives those elements.
#include "logic/definition.h"
#include "logic/opening.h"
#include "tactic/linked/linked.h"

static const char MEMBER[] = "member";

bool list_is_member(Term term) {
  return term->kind == TERM_APPLY && term->symbol->origin == MEMBER;
}

Term list_member(Linked *linked, unsigned width, const Term *lists, const Term *elements) {
  Term arguments[2 * MOST_WIDTH];
  const Sort *domain[2 * MOST_WIDTH];
  g_autoptr(GString) name = g_string_new(MEMBER);
  for (unsigned i = 0; i < 2 * width; i++) {
    arguments[i] = i < width ? lists[i] : elements[i - width];
    domain[i] = arguments[i]->sort;
    g_string_append_printf(name, " %p", (const void *)domain[i]);
  }
  Symbol *symbol = g_hash_table_lookup(linked->names, name->str);
  if (!symbol) {
    symbol = symbol_new(MEMBER, 2 * width, domain, sort_bool(linked->terms));
    symbol->origin = MEMBER;
    g_hash_table_insert(linked->names, arena_strdup(linked->arena, name->str), symbol);
    linked->member_widths |= 1U << width;
  }
  return term_apply(symbol, arguments);
}

Term lists_are_as_long(unsigned width, const Term *lists) {
  return term_equal(list_size(lists[0]), list_size(lists[width - 1]));
}

static Term lies_inside(unsigned width, const Term *lists, Term index) {
  Term inside = term_less_equal(term_small(term_table(index), 0), index);
  for (unsigned i = 0; i < width; i++)
    inside = term_and(inside, term_less(index, list_size(lists[i])));
  return inside;
}

// --- Quantifiers ---

typedef struct {
  Term index;
  GPtrArray *reads;
} ReadSearch;

static bool collect_read(Term term, void *data) {
  const ReadSearch *search = data;
  if (term->kind == TERM_LIST_NTH && term->arguments[1] == search->index && term->open_depth == 0 &&
      !term_contains(term->arguments[0], search->index))
    list_add(search->reads, term);
  return true;
}

static int by_list(const void *a, const void *b) {
  return (int)(*(const Term *)a)->arguments[0]->id - (int)(*(const Term *)b)->arguments[0]->id;
}

// That `body` holds at some `index`, said of new `constants` and their membership; NULL if the
// index has any other use. It is the same where what is added to `*condition` holds.
static Term without_index(Linked *linked, Term body, Term index, GPtrArray *constants,
                          Term *condition) {
  g_autoptr(GPtrArray) reads = g_ptr_array_new(), conjuncts = g_ptr_array_new();
  term_walk(body, NULL, collect_read, &(ReadSearch){index, reads});
  g_ptr_array_sort(reads, by_list);
  unsigned width = reads->len, bounds = 0;
  if (width == 0 || width > MOST_WIDTH)
    return NULL;
  Term lists[MOST_WIDTH], elements[MOST_WIDTH];
  for (unsigned i = 0; i < width; i++) {
    lists[i] = terms_in(reads)[i]->arguments[0];
    elements[i] = term_fresh("e", lists[i]->sort->element);
  }
  Term rest = list_member(linked, width, lists, elements);
  term_conjuncts(term_substitute(body, width, terms_in(reads), elements), conjuncts);
  FOR_EACH(TermNode, conjunct, conjuncts) {
    if (conjunct == term_less_equal(term_small(linked->terms, 0), index))
      bounds |= 1;
    else if (conjunct == term_less(index, list_size(lists[0])) ||
             conjunct == term_less(index, list_size(lists[width - 1])))
      bounds |= 2;
    else
      rest = term_and(rest, conjunct);
  }
  Term same = lists_are_as_long(width, lists);
  FOR_EACH(TermNode, constant, constants)
    bounds = term_contains(same, constant) ? 0 : bounds;
  if (bounds != 3 || term_contains(rest, index))
    return NULL;
  g_ptr_array_remove(constants, (void *)index);
  for (unsigned i = 0; i < width; i++)
    list_add(constants, elements[i]);
  *condition = term_and(*condition, same);
  return rest;
}

bool members_restate(Linked *linked, Term quantifier) {
  Term condition = g_hash_table_lookup(linked->restated, quantifier);
  if (condition)
    return linked_holds(linked, condition);
  bool is_universal = quantifier->kind == TERM_FORALL, has_changed = false;
  g_autoptr(GPtrArray) indexes = g_ptr_array_new(), constants = g_ptr_array_new();
  Term body = binder_open(quantifier, indexes);
  body = is_universal ? term_not(body) : body;
  g_ptr_array_extend(constants, indexes, NULL, NULL);
  condition = term_bool(linked->terms, true);
  FOR_EACH(TermNode, index, indexes) {
    Term simpler = without_index(linked, body, index, constants, &condition);
    has_changed |= simpler != NULL;
    body = simpler ? simpler : body;
  }
  g_hash_table_insert(linked->restated, (void *)quantifier,
                      (void *)(has_changed ? condition : term_bool(linked->terms, false)));
  if (!has_changed)
    return false;
  Term some = term_exists_solved(constants, body);
  linked_add(linked,
             term_implies(condition, term_equal(quantifier, is_universal ? term_not(some) : some)),
             quantifier, linked_age(linked, quantifier));
  return true;
}

// --- Laws ---

static Term front_of(Term list) {
  return list->kind == TERM_LIST_CONCAT ? list->arguments[0] : list;
}

bool lists_split(unsigned width, const Term *lists, Term *fronts, Term *backs) {
  bool is_parallel = true;
  for (unsigned i = 0; i < width; i++) {
    fronts[i] = front_of(lists[i]);
    backs[i] = fronts[i] == lists[i] ? term_make(TERM_LIST_EMPTY, lists[i]->sort, 0, NULL)
                                     : lists[i]->arguments[1];
    is_parallel &= (fronts[i] != lists[i] || fronts[i]->kind == TERM_LIST_UNIT) &&
                   (fronts[i]->kind == TERM_LIST_UNIT) == (fronts[0]->kind == TERM_LIST_UNIT);
  }
  return is_parallel;
}

// The membership, by the parts of the lists. It is the same where `*condition` then holds.
static Term expanded(Linked *linked, unsigned width, const Term *lists, const Term *elements,
                     Term *condition) {
  Term fronts[MOST_WIDTH], backs[MOST_WIDTH], is_first = term_bool(linked->terms, true);
  if (lists[0]->kind == TERM_LIST_EMPTY)
    return term_bool(linked->terms, false);
  if (!lists_split(width, lists, fronts, backs))
    return list_member(linked, width, lists, elements);
  for (unsigned i = 0; i < width && fronts[0]->kind == TERM_LIST_UNIT; i++)
    is_first = term_and(is_first, term_equal(fronts[i]->arguments[0], elements[i]));
  *condition = term_and(*condition, lists_are_as_long(width, fronts));
  return term_or(fronts[0]->kind == TERM_LIST_UNIT ? is_first
                                                   : list_member(linked, width, fronts, elements),
                 expanded(linked, width, backs, elements, condition));
}

static void add_spelling(Linked *linked, Term list, Term spelled, GPtrArray *spellings) {
  bool is_new = (spelled->kind == TERM_LIST_CONCAT || spelled->kind == TERM_LIST_UNIT) &&
                lists_are_alike(linked, list, spelled);
  FOR_EACH(TermNode, other, is_new ? spellings : NULL)
    is_new &= front_of(other)->kind != front_of(spelled)->kind ||
              (front_of(other)->kind != TERM_LIST_UNIT &&
               !lists_are_alike(linked, front_of(other), front_of(spelled)));
  if (is_new)
    list_add(spellings, spelled);
}

void lists_each_spelling(Linked *linked, unsigned width, const Term *lists,
                         void (*visit)(const Term *spelled, void *data), void *data) {
  g_autoptr(GPtrArray) firsts = g_ptr_array_new(), lasts = g_ptr_array_new();
  for (unsigned i = 0; i < 2; i++) {
    Term list = lists[i ? width - 1 : 0];
    add_spelling(linked, list, list, i ? lasts : firsts);
    FOR_EACH(TermNode, other, linked_peers(linked, list))
      add_spelling(linked, list, other, i ? lasts : firsts);
  }
  Term fronts[MOST_WIDTH], backs[MOST_WIDTH];
  FOR_EACH(TermNode, first, firsts) {
    FOR_EACH(TermNode, last, lasts) {
      Term spelled[MOST_WIDTH] = {first, last};
      if ((width > 1 || first == last) && lists_split(width, spelled, fronts, backs))
        visit(spelled, data);
    }
  }
}

Term member_twin(Linked *linked, Term member) {
  FOR_EACH(TermNode, other, linked_peers(linked, member)) {
    bool is_same = other->kind == TERM_APPLY && other->symbol == member->symbol;
    for (unsigned i = 0; is_same && i < member->count; i++)
      is_same = 2 * i < member->count
                    ? lists_are_alike(linked, member->arguments[i], other->arguments[i])
                    : linked_agree(linked, member->arguments[i], other->arguments[i]);
    if (is_same)
      return other;
  }
  return NULL;
}

typedef struct {
  Linked *linked;
  Term member;
} Expansion;

static void expand_member(const Term *spelled, void *data) {
  const Expansion *expansion = data;
  Linked *linked = expansion->linked;
  Term member = expansion->member, condition = term_bool(linked->terms, true);
  unsigned width = member->count / 2;
  Term parts = expanded(linked, width, spelled, member->arguments + width, &condition);
  if (!linked_holds(linked, condition) ||
      linked_is_settled(linked, parts, linked_holds(linked, member)))
    return;
  for (unsigned i = 0; i < width; i++)
    condition = term_and(condition, list_equation(linked, member->arguments[i], spelled[i]));
  linked_add(linked, term_implies(condition, term_equal(member, parts)), member,
             linked_age(linked, member));
}

// That the index shows the membership.
static Term is_at(Term member, Term index) {
  unsigned width = member->count / 2;
  Term is = lies_inside(width, member->arguments, index);
  for (unsigned i = 0; i < width; i++)
    is = term_and(is,
                  term_equal(list_at(member->arguments[i], index), member->arguments[width + i]));
  return is;
}

void member_explain(Linked *linked, Term member) {
  unsigned width = member->count / 2;
  Age age = linked_age(linked, member);
  Term first = member->arguments[width];
  bool is_first = member_twin(linked, member) == member;
  if (g_hash_table_add(linked->explained, (void *)member)) {
    Term law =
        term_implies(member, lies_inside(width, member->arguments, term_small(linked->terms, 0)));
    if (first->kind == TERM_LIST_NTH)
      law = term_and(law, term_implies(is_at(member, first->arguments[1]), member));
    linked_add(linked, law, member, age);
  }
  if (!is_first)
    return;
  lists_each_spelling(linked, width, member->arguments, expand_member,
                      &(Expansion){linked, member});
  if (linked->has_quantified_elements && linked->generation > 1 && first->kind != TERM_LIST_NTH &&
      linked_holds(linked, member) && g_hash_table_add(linked->opened, (void *)member))
    linked_add(linked,
               term_implies(member, is_at(member, term_fresh("i", sort_int(linked->terms)))),
               member, age);
}
