// The addresses in the initialiser of a global. No function computes them, so if one is misaligned
// or lies outside its object, each function that names the global makes the checks.
#pragma once

#include "front/c/lower/lowering.h"

// `lowering` has just lowered the initialiser, and holds its checks.
void note_faulty_addresses(Lowering *lowering, const Variable *global);
void check_initial_addresses(Lowering *lowering, const Variable *global, Range range);
