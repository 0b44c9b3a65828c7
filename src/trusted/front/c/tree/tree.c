// Puts each question to the forest, and reads the words of its answer as oracle.c writes them.
#include "front/c/tree/forest.h"

#include <string.h>

static Handle *handle_of_Cursor(Cursor cursor) {
  return cursor.handle;
}

static Handle *handle_of_ClangType(ClangType type) {
  return type.handle;
}

#define handle_of_Location(location) (location)
#define handle_of_ClangFile(file) (file)

static bool has_more(const Reply *reply) {
  return reply->at < reply->end;
}

static int take_int(Reply *reply) {
  return (int)reply_word(reply);
}

static bool take_bool(Reply *reply) {
  return reply_word(reply);
}

static Amount take_Amount(Reply *reply) {
  uint64_t low = reply_word(reply);
  return (Amount)(low | (uint64_t)reply_word(reply) << 32);
}

static inline Handle *take_handle(Reply *reply) {
  return transcript_handle(reply->transcript, reply_word(reply));
}

#define take_Location take_handle
#define take_Choice reply_word

enum { WORDS_WITH_KIND = 2 };

static inline Cursor take_Cursor(Reply *reply) {
  enum CXCursorKind kind = reply_word(reply);
  return (Cursor){kind, take_handle(reply)};
}

static ClangType take_ClangType(Reply *reply) {
  enum CXTypeKind kind = reply_word(reply);
  return (ClangType){kind, take_handle(reply)};
}

static Span take_Span(Reply *reply) {
  Location start = take_handle(reply);
  return (Span){start, take_handle(reply)};
}

static Spelling take_Spelling(Reply *reply) {
  return transcript_text(reply->transcript, reply_word(reply));
}

#define DEFINE_QUESTION(Result, name, Subject, source)                                             \
  Result name(Subject subject) {                                                                   \
    Reply reply = forest_ask(handle_of_##Subject(subject), ASK_##name);                            \
    return take_##Result(&reply);                                                                  \
  }
PLAIN_QUESTIONS(DEFINE_QUESTION)

static Cursor ask_cursor(Handle *subject, Question question) {
  Reply reply = forest_ask(subject, question);
  return take_Cursor(&reply);
}

static const char *ask_text(Handle *subject, Question question) {
  Reply reply = forest_ask(subject, question);
  return take_Spelling(&reply);
}

static GArray *ask_cursors(Handle *subject, Question question) {
  Reply reply = forest_ask(subject, question);
  unsigned count = (reply.end - reply.at) / WORDS_WITH_KIND;
  GArray *cursors = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(Cursor)), count);
  for (unsigned i = 0; i < count; i++)
    g_array_index(cursors, Cursor, i) = take_Cursor(&reply);
  return cursors;
}

// --- Cursors ---

bool kind_is_declaration(enum CXCursorKind kind) {
  return (kind >= CXCursor_FirstDecl && kind <= CXCursor_LastDecl) ||
         (kind >= CXCursor_FirstExtraDecl && kind <= CXCursor_LastExtraDecl);
}

bool kind_is_expression(enum CXCursorKind kind) {
  return kind >= CXCursor_FirstExpr && kind <= CXCursor_LastExpr;
}

bool kind_is_statement(enum CXCursorKind kind) {
  return kind >= CXCursor_FirstStmt && kind <= CXCursor_LastStmt;
}

bool kind_is_attribute(enum CXCursorKind kind) {
  return kind >= CXCursor_FirstAttr && kind <= CXCursor_LastAttr;
}

bool kind_is_unexposed(enum CXCursorKind kind) {
  return kind == CXCursor_UnexposedDecl || kind == CXCursor_UnexposedExpr ||
         kind == CXCursor_UnexposedStmt || kind == CXCursor_UnexposedAttr;
}

bool kind_is_tag(enum CXCursorKind kind) {
  return kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl || kind == CXCursor_EnumDecl;
}

Cursor cursor_null(void) {
  return (Cursor){CXCursor_InvalidFile, NULL};
}

bool cursor_is_null(Cursor cursor) {
  return cursor.kind == CXCursor_InvalidFile;
}

void *cursor_key(Cursor cursor) {
  return ask_cursor(cursor.handle, ASK_IDENTITY).handle;
}

bool cursor_equal(Cursor a, Cursor b) {
  return a.kind == b.kind && (a.handle == b.handle || cursor_is_null(a) ||
                              (kind_is_declaration(a.kind) && cursor_key(a) == cursor_key(b)));
}

static Reply known_reply(Handle *subject, Question question) {
  return transcript_find(forest_transcript(subject->tree), subject, question);
}

Cursor cursor_known_contents(Cursor declaration) {
  bool is_function = declaration.kind == CXCursor_FunctionDecl;
  Reply reply =
      known_reply(declaration.handle, is_function ? ASK_CHILDREN : ASK_cursor_initializer);
  while (has_more(&reply)) {
    Cursor part = take_Cursor(&reply);
    if ((is_function ? part.kind == CXCursor_CompoundStmt : kind_is_expression(part.kind)) &&
        known_reply(part.handle, ASK_cursor_extent).at)
      return part;
  }
  return cursor_null();
}

Tree *cursor_tree(Cursor cursor) {
  return cursor.handle->tree;
}

Cursor cursor_argument(Cursor cursor, unsigned index) {
  Reply reply = forest_ask(cursor.handle, ASK_ARGUMENTS);
  reply.at += WORDS_WITH_KIND * index;
  return take_Cursor(&reply);
}

GArray *cursor_children(Cursor cursor) {
  return ask_cursors(cursor.handle, ASK_CHILDREN);
}

bool cursor_visit(Cursor parent, CursorVisitor *visitor, void *data) {
  for (Reply reply = forest_ask(parent.handle, ASK_CHILDREN); has_more(&reply);) {
    Cursor child = take_Cursor(&reply);
    enum CXChildVisitResult result = visitor(child, parent, data);
    if (result == CXChildVisit_Break ||
        (result == CXChildVisit_Recurse && cursor_visit(child, visitor, data)))
      return true;
  }
  return false;
}

bool cursor_integer(Cursor expression, mpz_ptr value) {
  Reply reply = forest_ask(expression.handle, ASK_INTEGER);
  if (!has_more(&reply))
    return false;
  if (take_bool(&reply))
    mpz_set_ui(value, (uint64_t)take_Amount(&reply));
  else
    mpz_set_si(value, take_Amount(&reply));
  return true;
}

double cursor_float(Cursor literal) {
  Reply reply = forest_ask(literal.handle, ASK_FLOAT);
  Amount bits = take_Amount(&reply);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// --- Types ---

bool ctype_equal(ClangType a, ClangType b) {
  return a.handle == b.handle;
}

ClangType ctype_argument(ClangType function, unsigned index) {
  Reply reply = forest_ask(function.handle, ASK_ARGUMENT_TYPES);
  reply.at += WORDS_WITH_KIND * index;
  return take_ClangType(&reply);
}

GArray *ctype_fields(ClangType record) {
  return ask_cursors(record.handle, ASK_FIELDS);
}

// --- Locations ---

bool span_equal(Span a, Span b) {
  return a.start == b.start && a.end == b.end;
}

static FilePlace ask_place(Location location, Question question) {
  Reply reply = forest_ask(location, question);
  ClangFile file = take_handle(&reply);
  return (FilePlace){file, reply_word(&reply)};
}

FilePlace location_in_file(Location location) {
  return ask_place(location, ASK_IN_FILE);
}

FilePlace location_of_expansion(Location location) {
  return ask_place(location, ASK_EXPANSION);
}

FilePlace location_of_spelling(Location location) {
  return ask_place(location, ASK_SPELLING);
}

const char *spelled_token(Location location) {
  return ask_text(location, ASK_TOKEN);
}

const char *spelled_text(Location location) {
  return ask_text(location, ASK_SPELLED_TEXT);
}

Cursor location_holder(Location location) {
  return ask_cursor(location, ASK_HOLDER);
}

const char *cfile_text(ClangFile file) {
  return ask_text(file, ASK_FILE_TEXT);
}

// --- The unit ---

static Reply ask_unit(Tree *tree, Question question) {
  return forest_ask(transcript_handle(forest_transcript(tree), UNIT_NUMBER), question);
}

GArray *tree_diagnostics(Tree *tree) {
  GArray *all = g_array_new(FALSE, FALSE, sizeof(ClangDiagnostic));
  for (Reply reply = ask_unit(tree, ASK_DIAGNOSTICS); has_more(&reply);) {
    ClangDiagnostic diagnostic = {.is_error = take_bool(&reply)};
    diagnostic.location = take_Location(&reply);
    diagnostic.message = take_Spelling(&reply);
    diagnostic.option = take_Spelling(&reply);
    g_array_append_val(all, diagnostic);
  }
  return all;
}

GArray *tree_inclusions(Tree *tree) {
  GArray *all = g_array_new(FALSE, FALSE, sizeof(Inclusion));
  for (Reply reply = ask_unit(tree, ASK_INCLUSIONS); has_more(&reply);) {
    Inclusion inclusion = {.file = take_handle(&reply)};
    inclusion.is_system = take_bool(&reply);
    g_array_append_val(all, inclusion);
  }
  return all;
}

static GArray *take_declarations(Reply reply) {
  GArray *all = g_array_new(FALSE, FALSE, sizeof(Declaration));
  while (has_more(&reply)) {
    Declaration declaration = {.cursor = take_Cursor(&reply)};
    declaration.position = reply_word(&reply);
    g_array_append_val(all, declaration);
  }
  return all;
}

GArray *tree_declarations(Tree *tree) {
  return take_declarations(ask_unit(tree, ASK_DECLARATIONS));
}

bool tree_knows_foreground(Tree *tree) {
  return known_reply(transcript_handle(forest_transcript(tree), UNIT_NUMBER), ASK_FOREGROUND).at;
}

GArray *tree_foreground(Tree *tree) {
  return take_declarations(ask_unit(tree, ASK_FOREGROUND));
}

GArray *tree_background(Tree *tree, const char *name) {
  return take_declarations(
      forest_ask(transcript_intern(forest_transcript(tree), name), ASK_BACKGROUND));
}

void tree_list_background(Tree *tree, GPtrArray *names) {
  for (Reply reply = ask_unit(tree, ASK_BACKGROUND_NAMES); has_more(&reply);)
    list_add(names, take_Spelling(&reply));
}
