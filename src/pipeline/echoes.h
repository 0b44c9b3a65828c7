// A function that is both verified and inlined fails once in itself and again in each caller.
#pragma once

#include <jansson.h>

// Gives each such bug in a caller the member "same_as", and tells of it at the callee's own.
void echoes_mark(json_t *report);
