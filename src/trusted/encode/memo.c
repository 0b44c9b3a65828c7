#include "encode/memo.h"

#include <string.h>

static guint hash_key(const void *data) {
  const MemoKey *key = data;
  guint hash = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(key->parts); i++)
    hash = (hash * 1000003) ^ g_direct_hash(key->parts[i]);
  return hash;
}

static gboolean is_same_key(const void *a, const void *b) {
  return memcmp(a, b, sizeof(MemoKey)) == 0;
}

Memo *encoder_memo(Encoder *encoder, MemoKey key) {
  if (!encoder->memos)
    encoder->memos = arena_own(encoder->arena, g_hash_table_new(hash_key, is_same_key),
                               (GDestroyNotify)g_hash_table_unref);
  Memo *memo = g_hash_table_lookup(encoder->memos, &key);
  if (!memo) {
    memo = arena_copy(encoder->arena, &(Memo){.key = key}, sizeof *memo);
    g_hash_table_add(encoder->memos, memo);
  }
  return memo;
}

enum { MOST_RULE_WORK = 250000 };

void encoder_sketch(Encoder *encoder) {
  encoder->rule_work += MOST_RULE_WORK - (MOST_RULE_WORK / 10);
}

Term undecided_past_limit(Encoder *encoder) {
  return encoder->rule_work > MOST_RULE_WORK && encoder->binder_depth == 0
             ? term_fresh("undecided", sort_bool(encoder->terms))
             : NULL;
}
