#include "logic/memo.h"

void term_memo_clear(TermMemo *memo) {
  g_free(memo->many);
}

TermMemo *term_memo_new(Arena *arena) {
  return arena_own(arena, ARENA_NEW(arena, TermMemo), (GDestroyNotify)term_memo_clear);
}

static void grow(TermMemo *memo, size_t count) {
  g_autofree MemoSlot *outgrown = memo->many;
  const MemoSlot *slots = outgrown ? outgrown : memo->few;
  memo->many_count = count * (count < (1 << 14) ? 4 : 2);
  memo->many = g_new0(MemoSlot, memo->many_count);
  for (size_t i = 0; i < count; i++)
    if (slots[i].key)
      *term_memo_slot(memo, slots[i].key) = slots[i];
}

bool term_memo_set(TermMemo *memo, uint64_t key, const void *value) {
  MemoSlot *slot = term_memo_slot(memo, key);
  bool is_new = !slot->key;
  *slot = (MemoSlot){key, value};
  size_t count = memo->many ? memo->many_count : MEMO_FEW_SLOTS;
  if (is_new && ++memo->used * 3 > count * 2)
    grow(memo, count);
  return is_new;
}
