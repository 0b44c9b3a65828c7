// Which functions the program itself puts into each variable or member, in no order.
#pragma once

#include "front/c/link/loader.h"

typedef struct Handovers Handovers;

const Handovers *handovers_find(Arena *arena, const Loader *loader);
bool handovers_reach(const Handovers *handovers, const Function *function, const Expr *pointer);
