#include "front/c/tree/oracle.h"

#include "base/bytes.h"
#include "front/c/tree/background.h"
#include "front/c/tree/libclang.h"

#include <string.h>

// What a handle stands for. Unused bytes are zero, so that it can be compared whole.
typedef struct {
  uintptr_t sort, parts[4];
} Identity;

enum { SORT_CURSOR = 1, SORT_TYPE, SORT_LOCATION, SORT_FILE };

// Of an open-addressed table. A GHashTable took a third of the time of all answers.
typedef struct {
  uint32_t hash, number; // 0 if it is free
} Slot;

enum { FEWEST_SLOTS = 256 };

struct Oracle {
  Arena *arena;
  CXIndex index; // its own, since threads may not share one
  CXTranslationUnit unit;
  Transcript *transcript;
  Identity *originals; // by number; there is room for half as many as there are slots
  Slot *slots;
  uint32_t next_number, slot_count;
  GString *words;         // uint32_t
  Background *background; // made on demand
};

static uint32_t hash_identity(const Identity *identity) {
  uint64_t hash = identity->sort;
  for (size_t i = 0; i < G_N_ELEMENTS(identity->parts); i++)
    hash = (hash ^ hash >> 29 ^ identity->parts[i]) * UINT64_C(0x9E3779B97F4A7C15);
  return hash >> 32;
}

// The one that has `identity`, which may be NULL, or else the free one where it belongs.
static Slot *slot_of(const Oracle *oracle, uint32_t hash, const Identity *identity) {
  for (uint32_t place = hash;; place++) {
    Slot *slot = &oracle->slots[place & (oracle->slot_count - 1)];
    if (!slot->number ||
        (slot->hash == hash && identity &&
         memcmp(&oracle->originals[slot->number], identity, sizeof *identity) == 0))
      return slot;
  }
}

static void grow(Oracle *oracle) {
  g_autofree Slot *outgrown = oracle->slots;
  uint32_t count = oracle->slot_count;
  oracle->slot_count = MAX(2 * count, FEWEST_SLOTS);
  oracle->slots = g_new0(Slot, oracle->slot_count);
  oracle->originals = g_renew(Identity, oracle->originals, oracle->slot_count / 2);
  for (uint32_t i = 0; i < count; i++)
    if (outgrown[i].number)
      *slot_of(oracle, outgrown[i].hash, NULL) = outgrown[i];
}

Oracle *oracle_open(const ParseRequest *request, Transcript *transcript) {
  Arena *arena = arena_new();
  Oracle *oracle = ARENA_NEW(arena, Oracle);
  *oracle = (Oracle){.arena = arena,
                     .index = clang_createIndex(0, 0),
                     .transcript = transcript,
                     .next_number = UNIT_NUMBER + 1,
                     .words = g_string_new(NULL)};
  if (clang_parseTranslationUnit2(
          oracle->index, request->files[0].Filename, (const char *const *)request->arguments->pdata,
          (int)request->arguments->len, request->files, request->file_count,
          CXTranslationUnit_VisitImplicitAttributes, &oracle->unit) == CXError_Success)
    return oracle;
  oracle_close(oracle);
  return NULL;
}

void oracle_close(Oracle *oracle) {
  clang_disposeTranslationUnit(oracle->unit);
  clang_disposeIndex(oracle->index);
  g_free(oracle->originals);
  g_free(oracle->slots);
  g_string_free(oracle->words, TRUE);
  arena_free(oracle->arena);
}

typedef struct {
  CXTranslationUnit unit;
  bool (*accepts)(const char *text, size_t length, void *data);
  void *data;
  bool holds;
} ContentsCheck;

static void check_contents(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                           G_GNUC_UNUSED unsigned depth, void *data) {
  ContentsCheck *check = data;
  size_t length = 0;
  const char *text = clang_getFileContents(check->unit, file, &length);
  check->holds = check->holds && text && check->accepts(text, length, check->data);
}

bool oracle_check_contents(const Oracle *oracle,
                           bool (*accepts)(const char *text, size_t length, void *data),
                           void *data) {
  ContentsCheck check = {oracle->unit, accepts, data, true};
  clang_getInclusions(oracle->unit, check_contents, &check);
  return check.holds;
}

// --- From handles to clang's values ---

static const uintptr_t *parts_of(const Oracle *oracle, const Handle *handle) {
  return oracle->originals[handle->number].parts;
}

static CXCursor get_Cursor(const Oracle *oracle, const Handle *handle) {
  const uintptr_t *parts = parts_of(oracle, handle);
  return (CXCursor){(enum CXCursorKind)(parts[0] & UINT16_MAX),
                    (int)(parts[0] >> 16),
                    {(void *)parts[1], (void *)parts[2], (void *)parts[3]}};
}

static CXType get_ClangType(const Oracle *oracle, const Handle *handle) {
  const uintptr_t *parts = parts_of(oracle, handle);
  return (CXType){(enum CXTypeKind)parts[0], {(void *)parts[1], (void *)parts[2]}};
}

static CXSourceLocation get_Location(const Oracle *oracle, const Handle *handle) {
  const uintptr_t *parts = parts_of(oracle, handle);
  return (CXSourceLocation){{(void *)parts[1], (void *)parts[2]}, (unsigned)parts[0]};
}

static CXFile get_ClangFile(const Oracle *oracle, const Handle *handle) {
  return (CXFile)parts_of(oracle, handle)[0];
}

// --- From clang's values to words, as tree.c reads them ---

static void put_int(Oracle *oracle, uint32_t word) {
  bytes_add(oracle->words, &word, sizeof word);
}

#define put_Choice put_int

static void put_bool(Oracle *oracle, bool holds) {
  put_int(oracle, holds);
}

static void put_Amount(Oracle *oracle, uint64_t amount) {
  put_int(oracle, (uint32_t)amount);
  put_int(oracle, amount >> 32);
}

static void put_identity(Oracle *oracle, Identity identity) {
  if (oracle->next_number >= oracle->slot_count / 2)
    grow(oracle);
  uint32_t hash = hash_identity(&identity);
  Slot *slot = slot_of(oracle, hash, &identity);
  if (!slot->number) {
    *slot = (Slot){hash, oracle->next_number++};
    oracle->originals[slot->number] = identity;
  }
  put_int(oracle, slot->number);
}

static void put_Cursor(Oracle *oracle, CXCursor cursor) {
  put_int(oracle, cursor.kind);
  put_identity(oracle,
               (Identity){SORT_CURSOR,
                          {cursor.kind | (uintptr_t)cursor.xdata << 16, (uintptr_t)cursor.data[0],
                           (uintptr_t)cursor.data[1], (uintptr_t)cursor.data[2]}});
}

static void put_ClangType(Oracle *oracle, CXType type) {
  put_int(oracle, type.kind);
  put_identity(
      oracle, (Identity){SORT_TYPE, {type.kind, (uintptr_t)type.data[0], (uintptr_t)type.data[1]}});
}

static void put_Location(Oracle *oracle, CXSourceLocation location) {
  put_identity(oracle, (Identity){SORT_LOCATION,
                                  {location.int_data, (uintptr_t)location.ptr_data[0],
                                   (uintptr_t)location.ptr_data[1]}});
}

static void put_Span(Oracle *oracle, CXSourceRange range) {
  put_Location(oracle, clang_getRangeStart(range));
  put_Location(oracle, clang_getRangeEnd(range));
}

static void put_file(Oracle *oracle, CXFile file) {
  if (file)
    put_identity(oracle, (Identity){SORT_FILE, {(uintptr_t)file}});
  else
    put_int(oracle, 0);
}

static void put_text(Oracle *oracle, const char *text) {
  put_int(oracle, text ? transcript_intern(oracle->transcript, text)->number : 0);
}

static void put_Spelling(Oracle *oracle, CXString string) {
  const char *text = clang_getCString(string);
  put_text(oracle, text ? text : "");
  clang_disposeString(string);
}

// --- Questions that take more than one call ---

static CXString print_whole(CXCursor declaration) {
  return clang_getCursorPrettyPrinted(declaration, NULL);
}

static CXString print_head(CXCursor declaration) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, true);
  CXString text = clang_getCursorPrettyPrinted(declaration, policy);
  clang_PrintingPolicy_dispose(policy);
  return text;
}

static CXString target_triple(CXCursor any) {
  CXTargetInfo target = clang_getTranslationUnitTargetInfo(clang_Cursor_getTranslationUnit(any));
  CXString triple = clang_TargetInfo_getTriple(target);
  clang_TargetInfo_dispose(target);
  return triple;
}

// The other part of a cursor tells how it was reached.
static void put_bare_cursor(Oracle *oracle, CXCursor cursor) {
  cursor.data[kind_is_declaration(cursor.kind) ? 1 : 0] = NULL;
  put_Cursor(oracle, cursor);
}

static void put_arguments(Oracle *oracle, CXCursor cursor) {
  for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
    put_Cursor(oracle, clang_Cursor_getArgument(cursor, i));
}

static void put_argument_types(Oracle *oracle, CXType type) {
  for (int i = 0; i < clang_getNumArgTypes(type); i++)
    put_ClangType(oracle, clang_getArgType(type, i));
}

static enum CXChildVisitResult put_child(CXCursor child, G_GNUC_UNUSED CXCursor parent,
                                         void *oracle) {
  put_Cursor(oracle, child);
  return CXChildVisit_Continue;
}

static enum CXVisitorResult put_field(CXCursor field, void *oracle) {
  put_Cursor(oracle, field);
  return CXVisit_Continue;
}

// Libclang cuts a wider value to 64 bits.
static void put_integer(Oracle *oracle, CXCursor expression) {
  CXEvalResult result = clang_Cursor_Evaluate(expression);
  if (!result)
    return;
  if (clang_EvalResult_getKind(result) == CXEval_Int &&
      clang_Type_getSizeOf(clang_getCursorType(expression)) <= 8) {
    bool is_unsigned = clang_EvalResult_isUnsignedInt(result);
    put_bool(oracle, is_unsigned);
    put_Amount(oracle, is_unsigned ? clang_EvalResult_getAsUnsigned(result)
                                   : (uint64_t)clang_EvalResult_getAsLongLong(result));
  }
  clang_EvalResult_dispose(result);
}

static void put_float(Oracle *oracle, CXCursor literal) {
  CXEvalResult result = clang_Cursor_Evaluate(literal);
  double value = clang_EvalResult_getAsDouble(result);
  clang_EvalResult_dispose(result);
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  put_Amount(oracle, bits);
}

typedef void Locator(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);

static void put_place(Oracle *oracle, Locator *locator, CXSourceLocation location) {
  CXFile file;
  unsigned offset;
  locator(location, &file, NULL, NULL, &offset);
  put_file(oracle, file);
  put_int(oracle, offset);
}

static void put_token(Oracle *oracle, CXSourceLocation location) {
  CXToken *tokens;
  unsigned count;
  clang_tokenize(oracle->unit, clang_getRange(location, location), &tokens, &count);
  if (count)
    put_Spelling(oracle, clang_getTokenSpelling(oracle->unit, tokens[0]));
  else
    put_text(oracle, NULL);
  clang_disposeTokens(oracle->unit, tokens, count);
}

static void put_spelled_text(Oracle *oracle, CXSourceLocation location) {
  const char *text = text_spelled_at(oracle->unit, location);
  size_t length = text ? strcspn(text, ")") : 0;
  g_autofree char *part = text ? g_strndup(text, length + strcspn(text + length, "\r\n")) : NULL;
  put_text(oracle, part);
}

static void put_holder(Oracle *oracle, CXSourceLocation location) {
  CXFile file;
  unsigned offset;
  clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
  put_Cursor(oracle,
             clang_getCursor(oracle->unit, clang_getLocationForOffset(oracle->unit, file, offset)));
}

static void put_diagnostics(Oracle *oracle) {
  CXDiagnosticSet all = clang_getDiagnosticSetFromTU(oracle->unit);
  for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
    CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
    put_bool(oracle, clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error);
    put_Location(oracle, clang_getDiagnosticLocation(diagnostic));
    put_Spelling(oracle, clang_getDiagnosticSpelling(diagnostic));
    put_Spelling(oracle, clang_getDiagnosticOption(diagnostic, NULL));
  }
}

static void put_inclusion(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack, unsigned depth,
                          void *data) {
  Oracle *oracle = data;
  put_file(oracle, file);
  put_bool(oracle, depth && clang_Location_isInSystemHeader(
                                clang_getLocationForOffset(oracle->unit, file, 0)));
}

static Background *background_of(Oracle *oracle) {
  if (!oracle->background)
    oracle->background = background_new(oracle->arena, oracle->unit);
  return oracle->background;
}

static void put_declarations(Oracle *oracle, const GPtrArray *declarations) {
  FOR_EACH(const Listed, listed, declarations) {
    put_Cursor(oracle, listed->cursor);
    put_int(oracle, listed->position);
  }
}

Words oracle_answer(Oracle *oracle, const Handle *subject, Question question) {
  bytes_end_at(oracle->words, oracle->words->str);
  switch (question) {
#define ANSWER(Result, name, Subject, source)                                                      \
  case ASK_##name: put_##Result(oracle, source(get_##Subject(oracle, subject))); break;
    PLAIN_QUESTIONS(ANSWER)
#undef ANSWER
  case ASK_IDENTITY: put_bare_cursor(oracle, get_Cursor(oracle, subject)); break;
  case ASK_ARGUMENTS: put_arguments(oracle, get_Cursor(oracle, subject)); break;
  case ASK_CHILDREN: clang_visitChildren(get_Cursor(oracle, subject), put_child, oracle); break;
  case ASK_INTEGER: put_integer(oracle, get_Cursor(oracle, subject)); break;
  case ASK_FLOAT: put_float(oracle, get_Cursor(oracle, subject)); break;
  case ASK_ARGUMENT_TYPES: put_argument_types(oracle, get_ClangType(oracle, subject)); break;
  case ASK_FIELDS: clang_Type_visitFields(get_ClangType(oracle, subject), put_field, oracle); break;
  case ASK_IN_FILE: put_place(oracle, clang_getFileLocation, get_Location(oracle, subject)); break;
  case ASK_EXPANSION:
    put_place(oracle, clang_getExpansionLocation, get_Location(oracle, subject));
    break;
  case ASK_SPELLING:
    put_place(oracle, clang_getSpellingLocation, get_Location(oracle, subject));
    break;
  case ASK_TOKEN: put_token(oracle, get_Location(oracle, subject)); break;
  case ASK_SPELLED_TEXT: put_spelled_text(oracle, get_Location(oracle, subject)); break;
  case ASK_HOLDER: put_holder(oracle, get_Location(oracle, subject)); break;
  case ASK_FILE_TEXT:
    put_text(oracle, clang_getFileContents(oracle->unit, get_ClangFile(oracle, subject), NULL));
    break;
  case ASK_DIAGNOSTICS: put_diagnostics(oracle); break;
  case ASK_INCLUSIONS: clang_getInclusions(oracle->unit, put_inclusion, oracle); break;
  case ASK_DECLARATIONS: put_declarations(oracle, background_of(oracle)->all); break;
  case ASK_FOREGROUND: put_declarations(oracle, background_of(oracle)->foreground); break;
  case ASK_BACKGROUND:
    put_declarations(oracle, background_find(background_of(oracle),
                                             transcript_text(oracle->transcript, subject->number)));
    break;
  case ASK_BACKGROUND_NAMES:
    FOR_EACH(const char, name, background_names(background_of(oracle)))
      put_text(oracle, name);
    break;
  }
  return (Words){(const uint32_t *)oracle->words->str, oracle->words->len / sizeof(uint32_t)};
}

static bool ask_again(const Handle *subject, Question question, Reply reply, void *oracle) {
  Words words = oracle_answer(oracle, subject, question);
  bool is_same = words.count == reply.end - reply.at;
  for (unsigned i = 0; is_same && i < words.count; i++)
    is_same = words.data[i] == reply_word(&reply);
  return is_same;
}

bool oracle_catch_up(Oracle *oracle) {
  return transcript_walk(oracle->transcript, ask_again, oracle);
}
