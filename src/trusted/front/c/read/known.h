// The attributes and pragmas whose meaning is known. Any other makes what it bears on unsupported.
#pragma once

#include <stdbool.h>

typedef enum {
  UNKNOWN,
  UNKNOWN_ONWARDS, // a pragma that lasts beyond the function in which it stands
  HARMLESS,        // the program means the same without it
  MODELLED,
  PROMISE, // modelled on the declaration of a function, but not on a pointer to one
} Treatment;

// `name` has no namespace, and no underscores round it. `arguments` is NULL if they are not known.
Treatment attribute_treatment(const char *name, const char *arguments);
Treatment pragma_treatment(const char *name, const char *arguments);
// Whether the treatment depends on them.
bool attribute_needs_arguments(const char *name);
