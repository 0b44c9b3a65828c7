#pragma once

#include "front/c/link/loader.h"

// What this very declaration says. It does not inherit from earlier ones.
bool c_has_attribute(Loader *loader, CXCursor declaration, const char *name_pattern);
bool c_is_noreturn(Loader *loader, CXCursor declaration);
bool c_is_weak(Loader *loader, CXCursor declaration, const char *name);
bool c_is_alias_by_pragma(CXCursor declaration);
// NULL if it is no alias.
const char *c_alias_target(Loader *loader, CXCursor declaration);
// A bit for each parameter. The last stands for all later ones too.
enum { LAST_PARAMETER_BIT = 63 };
uint64_t c_nonnull_parameters(Loader *loader, CXCursor declaration);
