// A recursion that ends within the bounds of its arguments is plain arithmetic: a count of the bits
// of a word is a sum of them, which bit-vectors can compare with the code.
#include "logic/definition.h"
#include "tactic/search.h"

enum { MOST_UNFOLDINGS = 140 };

typedef struct {
  GHashTable *known; // Term to what it becomes
  unsigned left;     // unfoldings, for the outermost application
  bool is_inside, has_unfolded;
} Unfolding;

static Term unfold(Term term, void *data);

static Term unfold_application(Unfolding *unfolding, Term application) {
  if (unfolding->left == 0)
    return application;
  unfolding->left--;
  return unfold(term_at_call(term_unfold(application->symbol->body, false), application),
                unfolding);
}

static Term unfold(Term term, void *data) {
  Unfolding *unfolding = data;
  Term result = term->count ? g_hash_table_lookup(unfolding->known, term) : term;
  if (result)
    return result;
  result = term_map(term, unfold, data);
  if (result->kind == TERM_APPLY && result->open_depth == 0 &&
      symbol_is_recursive(result->symbol)) {
    if (unfolding->is_inside) {
      result = unfold_application(unfolding, result);
    } else {
      g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
      Unfolding inner = {known, MOST_UNFOLDINGS, true, false};
      Term value = unfold_application(&inner, result);
      unfolding->has_unfolded |= inner.left > 0;
      result = inner.left > 0 ? value : result;
    }
  }
  g_hash_table_insert(unfolding->known, (void *)term, (void *)result);
  return result;
}

GPtrArray *restate_recursions(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses) {
  unsigned features = features_of(formulas->len, terms_in(formulas));
  if (!(features & (FEATURE_BITS | FEATURE_WRAPS)))
    return NULL;
  Arena *arena = terms_arena(terms);
  Unfolding unfolding = {.known = arena_pointer_map(arena)};
  GPtrArray *plain = arena_list(arena);
  FOR_EACH(TermNode, formula, formulas)
    list_add(plain, unfold(formula, &unfolding));
  return unfolding.has_unfolded ? formulas_ground(terms, plain, witnesses) : NULL;
}
