// Sum types, records and tuples, for the files that build and match their values.
#pragma once

#include "front/acsl/parser.h"

// These are polymorphic if the type is.
typedef struct {
  LogicFunction *function;
  GPtrArray *selectors; // LogicFunction, one for each parameter
} Constructor;

typedef struct {
  const Type *type;
  LogicFunction *tag;      // the index of a value's constructor
  GPtrArray *constructors; // Constructor
  GPtrArray *axioms;
  bool is_tuple;
} Datatype;

// NULL for any other type.
const Datatype *datatype_of(Parser *parser, const Type *type);
const Expr *datatype_has_tag(Parser *parser, const Datatype *datatype, const Expr *value,
                             unsigned index);
// The selector, applied.
const Expr *datatype_part(Parser *parser, const LogicFunction *selector, const Expr *value);
