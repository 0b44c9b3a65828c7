// Source files to a core program.
#pragma once

#include "front/common/loaders.h"

// A linked program, or NULL after adding an error to `diagnostics`.
Program *front_load(Arena *arena, const FrontOptions *options, Diagnostics *diagnostics);
