#pragma once

#include "front/c/link/loader.h"

const Type *lower_type(Loader *loader, ClangType type);
// That of its value: arrays and functions become pointers.
const Type *lower_value_type(Loader *loader, ClangType type);
const Type *c_basic_type(Loader *loader, const char *spelling);
const Type *c_pointer_to(Loader *loader, const Type *pointee);
bool is_array_type(ClangType type);
bool is_variably_modified(ClangType type);
// What a pointer to `type` points to if a typedef gives it this alignment, which may be negative.
const Type *c_pointee_at(Loader *loader, const Type *type, long long align);
// What a typedef says of the alignment of the pointee. Negative if it has none.
long long pointee_alignment(ClangType pointer);
// The fields that lead to the member `name`, through anonymous members, innermost first.
bool c_find_member(Loader *loader, const Type *record, const char *name, GPtrArray *path);
