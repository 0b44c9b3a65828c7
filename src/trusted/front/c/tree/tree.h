// Clang's tree of one unit, as the rest of the front end sees it. Each question is put to libclang
// once, and its answer is kept in the unit's transcript. So clang's own tree need not be in memory
// (forest.h), and the texts that these functions return last as long as the forest.
#pragma once

#include "base/arena.h"
#include "front/c/tree/questions.h"

#include <clang-c/Index.h> // for its enumerations

typedef struct Tree Tree;
typedef struct Handle Handle;

typedef struct {
  enum CXCursorKind kind;
  Handle *handle;
} Cursor;

// Equal types have one handle.
typedef struct {
  enum CXTypeKind kind;
  Handle *handle;
} ClangType;

// Both are compared with ==. NULL stands for no file.
typedef Handle *Location;
typedef Handle *ClangFile;

typedef struct {
  Location start, end;
} Span;

typedef const char *Spelling;
typedef long long Amount;
typedef unsigned Choice; // of one of libclang's enumerations

#define DECLARE_QUESTION(Result, name, Subject, source) Result name(Subject subject);
PLAIN_QUESTIONS(DECLARE_QUESTION)
#undef DECLARE_QUESTION

// --- Cursors ---

bool kind_is_declaration(enum CXCursorKind kind);
bool kind_is_expression(enum CXCursorKind kind);
bool kind_is_statement(enum CXCursorKind kind);
bool kind_is_attribute(enum CXCursorKind kind);
bool kind_is_unexposed(enum CXCursorKind kind);
bool kind_is_tag(enum CXCursorKind kind); // a struct, union or enum

// Nothing can be asked of this one.
Cursor cursor_null(void);
bool cursor_is_null(Cursor cursor);
bool cursor_equal(Cursor a, Cursor b);
// An address that stands for this declaration or statement, however it was reached.
void *cursor_key(Cursor cursor);
// The body of a function or the initialiser of a variable, if the transcript shows that it has been
// read into nodes. Else a null cursor. This never asks clang.
Cursor cursor_known_contents(Cursor declaration);
Tree *cursor_tree(Cursor cursor);
Cursor cursor_argument(Cursor cursor, unsigned index);
// Cursor, to be freed by the caller.
GArray *cursor_children(Cursor cursor);
// As clang_visitChildren does. True if the visitor broke off.
typedef enum CXChildVisitResult CursorVisitor(Cursor cursor, Cursor parent, void *data);
bool cursor_visit(Cursor parent, CursorVisitor *visitor, void *data);
// False if clang cannot fold it to an integer of at most 64 bits.
bool cursor_integer(Cursor expression, mpz_ptr value);
double cursor_float(Cursor literal);

// --- Types ---

bool ctype_equal(ClangType a, ClangType b);
ClangType ctype_argument(ClangType function, unsigned index);
// Cursor, with the unnamed ones, to be freed by the caller.
GArray *ctype_fields(ClangType record);

// --- Locations ---

bool span_equal(Span a, Span b);

typedef struct {
  ClangFile file;
  unsigned offset;
} FilePlace;

// These differ inside a macro: the place of the argument or else of the macro's use, that of the
// use, and that of the token.
FilePlace location_in_file(Location location);
FilePlace location_of_expansion(Location location);
FilePlace location_of_spelling(Location location);
// The token as it is written, inside a macro too. NULL if there is none.
const char *spelled_token(Location location);
// The text from that token on, to the end of the line that has the next `)`. NULL if the
// preprocessor made it.
const char *spelled_text(Location location);
// What holds the place of expansion.
Cursor location_holder(Location location);
const char *cfile_text(ClangFile file);

// --- The unit ---

typedef struct {
  bool is_error;
  Location location;
  const char *message, *option;
} ClangDiagnostic;

typedef struct {
  ClangFile file;
  bool is_system;
} Inclusion;

// `position` counts the declarations at file scope.
typedef struct {
  Cursor cursor;
  unsigned position;
} Declaration;

// Each returns an array of the type above, to be freed by the caller.
GArray *tree_diagnostics(Tree *tree);
GArray *tree_inclusions(Tree *tree);
GArray *tree_declarations(Tree *tree);
// Most of a unit is *background*: the types and prototypes of the system's headers, which matter
// only where something names them. This gives the other declarations.
GArray *tree_foreground(Tree *tree);
// Whether the transcript has that.
bool tree_knows_foreground(Tree *tree);
// Those of this name in the background, nested tags and enumerators too.
GArray *tree_background(Tree *tree, const char *name);
// Adds the names that the background declares, but for tags.
void tree_list_background(Tree *tree, GPtrArray *names);
