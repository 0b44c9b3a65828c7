// Results that the encoder would otherwise work out again and again.
#pragma once

#include "encode/internal.h"

// Addresses and numbers, of which the first tells whose result it is. The rest may be zero.
typedef struct {
  const void *parts[12];
} MemoKey;

typedef struct {
  MemoKey key;
  Term term;
  unsigned progress;
} Memo;

// It starts out as zeros.
Memo *encoder_memo(Encoder *encoder, MemoKey key);

// Some rules compare each read with all that came before it. Past a limit on `rule_work`, where
// their formulas are beyond any solver, this gives a truth value that nothing decides. Else NULL.
Term undecided_past_limit(Encoder *encoder);
