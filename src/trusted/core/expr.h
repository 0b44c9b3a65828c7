// Expressions of the core language, for code and annotations alike. They are typed, immutable,
// total and free of side effects.
//
// - Arithmetic on integers is mathematical, whatever the operands' types, and has TYPE_INTEGER (or
//   a TYPE_INT that the value is known to fit). Only EXPR_CAST wraps. A value that is assigned or
//   passed fits its destination: a cast or an earlier check has seen to it.
// - Otherwise both operands have one type. Floats round to nearest and compare as IEEE 754 says.
// - Conditions have TYPE_BOOLEAN, and nothing converts to or from it but EXPR_CAST.
// - An lvalue (VARIABLE, DEREF, FIELD, INDEX) used as an operand is read. Arrays do not decay
//   unasked: that is an EXPR_CAST from the array to a pointer.
// - Only a frame indexes a pointer to void: that names bytes, whatever types they hold.
// - A division by zero or an invalid read has some value of its type that nobody may rely on.
#pragma once

#include "core/type.h"

typedef struct Expr Expr;
typedef struct Function Function;
typedef struct LogicFunction LogicFunction;

typedef enum {
  VARIABLE_GLOBAL, // static storage: also static locals and string literals
  VARIABLE_PARAMETER,
  VARIABLE_LOCAL,
  VARIABLE_TEMPORARY, // a local that lowering made up; never shown to users
  VARIABLE_RESULT,
  VARIABLE_BOUND, // by a quantifier, \let, \lambda or logic definition
} VariableKind;

typedef struct {
  const char *name;
  const Type *type;
  VariableKind kind;
  Range range;
  // Has an address. True of C's aggregates (temporaries, results and bound variables need not),
  // of whatever has its address taken, even in an annotation, and of globals with external linkage.
  // Any other variable is plain: it holds a value, and is assigned only as a whole.
  bool in_memory;
  bool read_only; // writing it is an error; such a global always holds its initialiser
  bool is_ghost, is_volatile, is_static, is_string_literal;
  bool is_const_literal; // a compound one, which may share its bytes as a string literal may
  bool is_restrict, points_to_const;
  uint64_t alignment;       // where it exceeds that of the type; ANY_ALIGNMENT if unreadable
  uint64_t declared_length; // of a parameter that is written as an array of constant size
  const Function *owner;    // of a static local
  const Expr *initializer;  // of a global, constant; NULL if it is defined elsewhere

  // Filled by the analysis:
  bool is_assigned;  // by some code of the program
  bool escapes;      // code lets a pointer hold its address
  bool is_converted; // a pointer to another type may point into it
  bool may_be_unset; // a local in memory may, or a parameter may lead to a cell that does
} Variable;

enum { ANY_ALIGNMENT = 1 << 30 };

// A state that \at can name. Compared by address.
typedef struct {
  const char *name;
  bool is_written; // in the code, so that a jump may pass it by
} Label;

const Label *label_here(void); // where the annotation stands; in a postcondition, the exit
const Label *label_pre(void);  // the function's entry; its contract's Old
const Label *label_post(void); // the exit, named from an `assigns` clause
const Label *label_init(void); // globals hold their initial values

typedef enum {
  EXPR_INTEGER, // `integer`
  EXPR_BOOLEAN, // `integer` is 0 or 1
  EXPR_REAL,    // `rational`; with a TYPE_FLOAT, rounded to it
  EXPR_INFINITY,
  EXPR_NAN,
  EXPR_NULL,
  EXPR_FUNCTION, // the address of `function`

  EXPR_VARIABLE,
  EXPR_DEREF,
  EXPR_FIELD, // of a struct lvalue or value; p->f is FIELD(DEREF(p))
  EXPR_INDEX, // of a pointer, array or map
  EXPR_ADDRESS,

  EXPR_NEGATE,
  EXPR_ADD,      // also pointer + integer, in that order
  EXPR_SUBTRACT, // also pointer - integer and pointer - pointer
  EXPR_MULTIPLY,
  EXPR_DIVIDE,    // of integers: towards zero
  EXPR_REMAINDER, // with the sign of the dividend
  EXPR_EUCLIDEAN_DIVIDE,
  EXPR_BIT_NOT, // bit operations see unbounded two's complement
  EXPR_BIT_AND,
  EXPR_BIT_OR,
  EXPR_BIT_XOR,
  EXPR_SHIFT_LEFT,  // times a power of two
  EXPR_SHIFT_RIGHT, // rounds down
  EXPR_ABS,
  EXPR_MIN,
  EXPR_MAX,
  EXPR_SQRT,
  EXPR_FLOOR, // real to integer, or float to float; so is CEIL
  EXPR_CEIL,
  EXPR_IS_NAN,
  EXPR_IS_FINITE,

  EXPR_EQUAL, // of any two values of one type: aggregates by member, sets by extension
  EXPR_NOT_EQUAL,
  EXPR_LESS, // pointers into different objects are unordered: all four are false
  EXPR_LESS_EQUAL,
  EXPR_GREATER,
  EXPR_GREATER_EQUAL,

  EXPR_NOT,
  EXPR_AND,
  EXPR_OR,
  EXPR_IMPLIES,
  EXPR_IFF,
  EXPR_CONDITIONAL,

  // To a TYPE_INT it wraps, floats and reals being truncated first (C's conversion to _Bool goes
  // through TYPE_BOOLEAN). To TYPE_BOOLEAN it is "not zero". Also pointer to pointer, pointer to
  // and from integer, and array lvalue to pointer.
  EXPR_CAST,
  // Operand i is the field or element `positions[i]`, ascending; the rest is zero.
  EXPR_AGGREGATE,
  EXPR_WITH_FIELD, // (struct, value), with `field`
  EXPR_WITH_INDEX, // (array or map, index, value)

  EXPR_AT,  // (operand), with `label`
  EXPR_LET, // (value, body), with one binder
  EXPR_FORALL,
  EXPR_EXISTS,
  EXPR_APPLY, // `logic_function`, with one of `labels` for each of its own
  EXPR_SUM,   // (low, high, body) with one binder, bounds included; \numof is a sum of 0 and 1
  EXPR_PRODUCT,
  EXPR_MINIMUM,
  EXPR_MAXIMUM,

  // Sets. FIELD, INDEX, DEREF, ADDRESS, CAST, AT and arithmetic lift: with a TYPE_SET operand they
  // have a TYPE_SET themselves, as in a[0 .. n-1] and p + (0 .. n-1).
  EXPR_RANGE, // (low, high); either may be NULL, for no bound
  EXPR_UNION, // of any number of sets and single values
  EXPR_INTERSECTION,
  EXPR_COMPREHENSION, // (element, condition), with binders
  EXPR_MEMBER,        // (value, set)
  EXPR_SUBSET,

  EXPR_LIST, // of its operands
  EXPR_CONS,
  EXPR_CONCAT,
  EXPR_REPEAT, // (list, count)
  EXPR_LENGTH,
  EXPR_NTH,

  // Of a pointer or a set of pointers. Validity includes alignment.
  EXPR_VALID,
  EXPR_VALID_READ,
  EXPR_VALID_FUNCTION,
  EXPR_INITIALIZED,
  EXPR_SEPARATED, // two operands
  // Of one pointer.
  EXPR_BASE_ADDRESS,
  EXPR_OFFSET,       // in bytes
  EXPR_BLOCK_LENGTH, // in bytes
  EXPR_FREEABLE,     // the start of a live block from STMT_ALLOCATE
  EXPR_ALLOCABLE,    // not null, and in no live block
  EXPR_SAME_BLOCK,   // of two pointers

  // What only run-time checks ask, of one pointer.
  EXPR_HAS_DIED,  // the life of its object has ended since the verified function was entered
  EXPR_ALIGNMENT, // of the start of its block; ANY_ALIGNMENT if nothing known limits it
  EXPR_FITS_TYPE, // the object may be accessed with the type that it points to
  // The bytes that it points to are a value of their type: 0 or 1, or a pointer that is aligned.
  EXPR_HOLDS_VALUE,
  // (predicate). If it holds, it also does where a pointer is valid only inside the inner array
  // that it comes from.
  EXPR_CONFINED,

  // The check before a read: the scalar lvalue has been given a value. Memory that the function
  // received counts as set.
  EXPR_IS_SET,
  // Only as a location of a computed frame: every object of this type that a pointer can reach,
  // or every such object at all if the type is void.
  EXPR_ANYWHERE,
} ExprKind;

struct Expr {
  ExprKind kind;
  const Type *type;
  Range range;
  const Expr **operands;
  unsigned count;
  bool is_implicit; // a cast, or the types of a polymorphic application, that nothing written fixes
  // Of an equality of pointers: the machine decides it, by their addresses. Of a validity or an
  // EXPR_FITS_TYPE: it is the check before an access. Of an EXPR_SEPARATED in a check: it only
  // marks that the second struct is assigned to the first, until the checks are placed.
  bool is_in_code;
  // Of an EXPR_FITS_TYPE or EXPR_ALIGNMENT: the pointer may lead to any variable that is converted.
  // Of an EXPR_SEPARATED in a check: it can fail only if the pointers are two views of one object.
  // Of an EXPR_SAME_BLOCK in a check: the pointers are subtracted.
  // Of an EXPR_SUBTRACT: an annotation subtracts two pointers, which ties them as an order does.
  bool is_converted;
  // Of an assignment's target: memory with no declared type takes its type. Of an EXPR_FITS_TYPE:
  // it comes before a read, which must suit that type.
  bool is_typed;
  // Of a place that code reads, of the validity before that, and of an EXPR_FITS_TYPE: it is about
  // characters that are read by way of a struct or union.
  bool is_of_characters;
  // Of an assignment's target and of such an EXPR_FITS_TYPE: a compiler sees which bytes of which
  // variable it is, and so does not go by types.
  bool is_in_sight;
  // Of the address of a scalar member: it counts as an array of one. Of a move: see
  // row_confined.
  bool is_confining;
  bool is_fresh; // of a validity: CBMC's is_fresh, until its contract is put together
  union {
    mpz_srcptr integer;
    mpq_srcptr rational;
    const Variable *variable;
    const Function *function;
    const Field *field;
    const Label *label;
    const GPtrArray *binders; // Variable
    const int64_t *positions;
    struct {
      const LogicFunction *logic_function;
      const Label **labels;
    };
  };
};

Variable *variable_new(Arena *arena, const char *name, const Type *type, VariableKind kind,
                       Range range);

// Copies `operands`. The constructors below give the range that spans their operands.
Expr *expr_new(Arena *arena, ExprKind kind, const Type *type, Range range, unsigned count,
               const Expr *const *operands);
Expr *expr_unary(Arena *arena, ExprKind kind, const Type *type, const Expr *operand);
Expr *expr_binary(Arena *arena, ExprKind kind, const Type *type, const Expr *left,
                  const Expr *right);
Expr *expr_integer(Arena *arena, mpz_srcptr value);
Expr *expr_small(Arena *arena, long value);
Expr *expr_boolean(Arena *arena, bool value);
Expr *expr_variable(Arena *arena, const Variable *variable);
Expr *expr_field(Arena *arena, const Expr *base, const Field *field);
Expr *expr_at(Arena *arena, const Expr *operand, const Label *label);
Expr *expr_not(Arena *arena, const Expr *operand);
// A comparison or a connective.
Expr *expr_test(Arena *arena, ExprKind kind, const Expr *left, const Expr *right);
Expr *expr_quantifier(Arena *arena, ExprKind kind, const GPtrArray *binders, const Expr *body);

// For a frame: the bytes `low` to `high` from `pointer`, of any type. Either may be NULL.
Expr *expr_slice(Arena *arena, const Target *target, const Expr *pointer, const Expr *low,
                 const Expr *high);

bool expr_has_binders(const Expr *expr);
// The type of one member, if `expr` is a set; else its own.
const Type *expr_member_type(const Expr *expr);
// The same tree, ranges aside.
bool expr_equal(const Expr *a, const Expr *b);

// Parents first; a visit that returns false skips that node's operands.
typedef bool (*ExprVisit)(const Expr *expr, void *data);
void expr_walk(const Expr *expr, ExprVisit visit, void *data);
bool expr_mentions(const Expr *expr, const Variable *variable);
bool expr_contains(const Expr *expr, ExprKind kind);
bool expr_contains_pointer(const Expr *expr);

// Parents first; a rewrite that returns NULL keeps that node and goes on into its operands.
typedef const Expr *(*ExprRewrite)(const Expr *expr, void *data);
const Expr *expr_rewrite(Arena *arena, const Expr *expr, ExprRewrite rewrite, void *data);
// `replacements` maps Variable to Expr. It takes no account of \at.
const Expr *expr_substitute(Arena *arena, const Expr *expr, GHashTable *replacements);

// Adds the conjuncts of `predicate` to `conjuncts`, looking through ==>, \forall, \let and \at.
// Each has the range of the conjunct alone.
void expr_split(Arena *arena, const Expr *predicate, GPtrArray *conjuncts);
