// What may settle a function with no invariant at all: a bug that runs or a short search show,
// or a search of every path.
#pragma once

#include "diagnose/diagnose.h"
#include "infer/infer.h"

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Proof *attempted; // with no additions

  bool is_taken;
  GPtrArray *bugs;    // Failure: those of `attempted` that have a finding, which the arena owns
  Proof *search;      // complete; may be NULL
  GPtrArray *entries; // Proof: a complete search of each entry of its recursion; may be NULL
} Shortcuts;

// What is worth trying before any inference. Returns whether it found a bug.
bool shortcuts_glance(Shortcuts *shortcuts);
// For a Shortcut, whose data are Shortcuts.
ShortcutResult shortcuts_take(void *data);
