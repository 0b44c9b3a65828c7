// Telling the input languages by name.
#pragma once

#include "core/program.h"

// Each is false if it names none.
bool language_named(const char *name, Language *language);
bool language_of_path(const char *path, Language *language);
