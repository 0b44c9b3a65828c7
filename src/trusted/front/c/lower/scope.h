#pragma once

#include "front/c/lower/lowering.h"

Lowering lowering_new(Loader *loader, Function *function, Unsupported *unsupported);
void c_scope_enter(Lowering *lowering, const Node *node, Stmt *block);
void c_scope_leave(Lowering *lowering);
// In the innermost scope, or at file scope if there is none.
void c_scope_declare(Lowering *lowering, Cursor declaration, const char *name);
const Cursor *scope_find(const Lowering *lowering, const char *name);
void scope_add_label(Lowering *lowering, const Label *label);
// The parameters and locals that can be named here.
GPtrArray *scope_variables(Lowering *lowering);
// At a function's end: makes the globals that it or its callees mention visible to its loops.
void scope_add_globals(Lowering *lowering);
AcslScope scope_for_annotations(Lowering *lowering);
Annotation annotation_of(const Node *node);
// Reports what is wrong with it, if anything is.
AnnotationKind classify_annotation(Loader *loader, const Node *node);
void ghost_error(Loader *loader, Range range, const char *message);
