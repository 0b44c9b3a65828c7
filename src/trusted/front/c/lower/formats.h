#pragma once

#include "front/c/lower/lowering.h"

void check_format(Lowering *lowering, const Node *call, const char *name, GPtrArray *arguments);
