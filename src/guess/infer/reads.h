// Reads of written arrays, spelled out as choices among the values written. The solver then needs
// no quantifier for an array that a loop has changed, and a model gives every read its value.
#pragma once

#include "logic/term.h"

// `memo` maps terms to their results, and may serve many calls.
Term reads_spell_out(GHashTable *memo, Term term);
