// Lemmas that were guessed. Each is proved before the proof of a function may use it.
#pragma once

#include "prove/proof.h"

// Proves what it can of the `guesses` (Lemma) and tries the open goals with those. Returns the ones
// that some goal may now rest on.
GPtrArray *proof_try_lemmas(Proof *proof, const GPtrArray *guesses);
