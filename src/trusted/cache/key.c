#include "cache/cache.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/store.h"
#include "cache/numbering.h"
#include "solver/solver.h"

#include <string.h>

struct CacheKey {
  GString *bytes;
  TermMemo numbers; // of each Term, Symbol and Sort
};

void cache_key_add_bytes(CacheKey *key, const void *data, size_t size) {
  bytes_add(key->bytes, data, size);
}

static void add_word(CacheKey *key, unsigned word) {
  bytes_add_number(key->bytes, word);
}

void cache_key_add_text(CacheKey *key, const char *text) {
  cache_key_add_bytes(key, text, strlen(text) + 1);
}

static void add_integer(CacheKey *key, mpz_srcptr value) {
  add_word(key, value ? (unsigned)(mpz_sgn(value) + 2) : 0);
  if (!value)
    return;
  add_word(key, (unsigned)mpz_size(value));
  cache_key_add_bytes(key, mpz_limbs_read(value), mpz_size(value) * sizeof(mp_limb_t));
}

// Writes the item's number, or 0 and true if it is new and must be spelled out.
static bool introduce(CacheKey *key, const void *item) {
  unsigned number = numbering_meet(&key->numbers, item);
  add_word(key, number);
  return !number;
}

static void add_sort(CacheKey *key, const Sort *sort) {
  if (!introduce(key, sort))
    return;
  add_word(key, sort->kind);
  add_word(key, sort->bits);
  if (sort->element)
    add_sort(key, sort->element);
}

static void add_formulas(CacheKey *key, const GPtrArray *formulas) {
  add_word(key, formulas ? formulas->len + 1 : 0);
  FOR_EACH(TermNode, formula, formulas)
    cache_key_add_term(key, formula);
}

static void add_symbol(CacheKey *key, const Symbol *symbol) {
  if (!introduce(key, symbol))
    return;
  add_integer(key, symbol->least);
  add_integer(key, symbol->greatest);
  add_word(key, symbol->body != NULL);
  if (symbol->body) {
    add_word(key, symbol->arity);
    for (unsigned i = 0; i < symbol->arity; i++)
      cache_key_add_term(key, symbol->parameters[i]);
    cache_key_add_term(key, symbol->body);
  }
  add_formulas(key, symbol->cases);
  add_formulas(key, symbol->axioms);
}

static void add_payload(CacheKey *key, Term term) {
  if (term_is_binder(term)) {
    add_word(key, term->binders->count);
    for (unsigned i = 0; i < term->binders->count; i++)
      add_sort(key, term->binders->sorts[i]);
  }
  switch (term->kind) {
  case TERM_INTEGER:
  case TERM_FLOAT: add_integer(key, term->integer); break;
  case TERM_REAL:
    add_integer(key, mpq_numref(term->rational));
    add_integer(key, mpq_denref(term->rational));
    break;
  case TERM_APPLY: add_symbol(key, term->symbol); break;
  case TERM_BOUND: add_word(key, term->index); break;
  case TERM_WRAP: add_word(key, (2 * term->bits) + term->is_signed); break;
  default: break;
  }
}

void cache_key_add_term(CacheKey *key, Term term) {
  if (!introduce(key, term))
    return;
  add_word(key, term->kind);
  add_word(key, term->count);
  add_sort(key, term->sort);
  add_payload(key, term);
  for (unsigned i = 0; i < term->count; i++)
    cache_key_add_term(key, term->arguments[i]);
}

void cache_key_add_number(CacheKey *key, double number) {
  add_word(key, UINT_MAX);
  cache_key_add_bytes(key, &number, sizeof number);
}

CacheKey *cache_key_new(const char *question) {
  CacheKey *key = g_new0(CacheKey, 1);
  key->bytes = g_string_new(NULL);
  cache_key_add_text(key, PROVISO_VERSION);
  cache_key_add_text(key, solver_version());
  cache_key_add_text(key, question);
  cache_key_add_text(key, sources_digest);
  return key;
}

const char *cache_key_finish(CacheKey *key, Arena *arena) {
  Hash hash = hash_of(key->bytes->str, key->bytes->len);
  g_string_free(key->bytes, TRUE);
  term_memo_clear(&key->numbers);
  g_free(key);
  return arena_strdup(arena, hash.text);
}
