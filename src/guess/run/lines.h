// Integers that move evenly with the turns of some nested loops, for leaps.c.
//
// A line stands for base + step[0] * t0 + step[1] * t1 ..., where each t counts the turns of one
// loop from 0 and stays below that loop's `turns`. Where an operator is not even over all those
// turns, it cuts them down until it is. So every result is exact.
#pragma once

#include "run/concrete.h"

enum { MOST_NESTED_LEAPS = 3 };

typedef struct {
  Wide base, step[MOST_NESTED_LEAPS];
} Line;

typedef struct {
  Arena *arena;
  Wide turns[MOST_NESTED_LEAPS];
} Stretch;

// Whether it is not zero, which is then so over the whole stretch.
bool line_test(Stretch *stretch, Line line);
// An arithmetic operator, comparison or cast. `b` repeats `a` if there is one operand. False if the
// result is no line.
bool line_operate(Stretch *stretch, const Expr *expr, Line a, Line b, Line *result);
bool line_steps_equal(Line a, Line b);
