// What a pass has worked out about the terms of one table. Most passes meet a few dozen terms, so
// making and growing a GHashTable for each took a fifth of the time of a proof.
#pragma once

#include "logic/term.h"

typedef struct {
  uint64_t key; // 0 if it is free
  const void *value;
} MemoSlot;

enum { MEMO_FEW_SLOTS = 64 };

// It starts out zeroed, and needs the heap only once it outgrows `few`.
typedef struct {
  MemoSlot *many;
  size_t many_count, used;
  MemoSlot few[MEMO_FEW_SLOTS];
} TermMemo;

void term_memo_clear(TermMemo *memo);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TermMemo, term_memo_clear)

// One that lives as long as the arena.
TermMemo *term_memo_new(Arena *arena);

// A term may have several entries, told apart by `aspect`.
static inline uint64_t term_key(Term term, unsigned aspect) {
  return ((uint64_t)aspect << 32) + term->id + 1;
}

// The slot that has the key, or else the free one where it belongs.
static inline MemoSlot *term_memo_slot(TermMemo *memo, uint64_t key) {
  MemoSlot *slots = memo->many ? memo->many : memo->few;
  size_t mask = (memo->many ? memo->many_count : MEMO_FEW_SLOTS) - 1;
  size_t place = (key * 0x9E3779B97F4A7C15U) >> 32 & mask;
  while (slots[place].key && slots[place].key != key)
    place = (place + 1) & mask;
  return &slots[place];
}

// NULL if there is none.
static inline const void *term_memo_get(TermMemo *memo, uint64_t key) {
  return term_memo_slot(memo, key)->value;
}

// The key is not 0. Returns whether it is new.
bool term_memo_set(TermMemo *memo, uint64_t key, const void *value);
