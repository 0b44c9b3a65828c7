// What the abstract interpreter is to find out about a loop: only what an annotation can say.
#pragma once

#include "abstract/abstract.h"
#include "infer/shape.h"

// With `has_cases`, it tells apart the outcomes of the first few tests in the body.
LoopWatch *watch_of_shape(const Shape *shape, bool has_cases);
// A sum of the watch's coordinates, as one of its terms.
Affine watch_affine(Arena *arena, const LoopWatch *watch, Amount sum);
// The reverse. Lost if `sum` is NULL, or holds anything else.
Amount watch_amount(const LoopWatch *watch, Affine sum);
// The mover's value on entry, as the watch has it.
const Expr *watch_start(const Shape *shape, const Mover *mover);
