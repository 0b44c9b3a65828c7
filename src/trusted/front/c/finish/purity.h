#pragma once

#include "front/c/link/loader.h"

// A function with no body that is declared `pure` or `const` gets `assigns \nothing`, on trust.
void trust_purity(Loader *loader);
// Marks each function whose effects may break what its attributes promise.
void check_purity(Loader *loader);
