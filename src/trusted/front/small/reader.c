#include "front/small/reader.h"

#include "analysis/analysis.h"

#include <string.h>

enum { NESTING_LIMIT = 256 };

Program *small_load(Arena *arena, Language language, const GPtrArray *inputs,
                    const FrontOptions *options, Diagnostics *diagnostics,
                    void (*read)(SmallReader *reader)) {
  Program *program = program_new(arena, language);
  bool has_error = false;
  FOR_EACH(const SourceFile, file, inputs) {
    list_add(program->files, file);
    SmallReader reader = {.arena = arena,
                          .program = program,
                          .options = options,
                          .diagnostics = diagnostics,
                          .file = file,
                          .tokens = small_tokenize(arena, file, language, diagnostics),
                          .scope = arena_list(arena),
                          .globals = arena_string_map(arena),
                          .sizes = arena_pointer_map(arena),
                          .names = arena_string_map(arena)};
    FOR_EACH(const SmallToken, token, reader.tokens)
      g_hash_table_insert(reader.names, (void *)token->text, NULL);
    if (reader.tokens)
      read(&reader);
    has_error |= !reader.tokens || reader.has_error;
  }
  if (has_error)
    return NULL;
  program_analyse(program);
  return program;
}

bool small_stopped(const SmallReader *reader) {
  return reader->has_error || reader->unsupported.what;
}

void small_error(SmallReader *reader, const char *code, Range range, const char *format, ...) {
  if (small_stopped(reader))
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diagnostics_add(reader->diagnostics, SEVERITY_ERROR, code, range, "%s", message);
  reader->has_error = true;
}

void small_expected(SmallReader *reader, const char *what) {
  Range range = small_peek(reader, 0)->range;
  if (small_at_end(reader))
    small_error(reader, "syntax", range, "expected %s, found the end of the file", what);
  else
    small_error(reader, "syntax", range, "expected %s, found '%s'", what,
                range_text(reader->arena, range));
}

void small_unsupported(SmallReader *reader, Range range, const char *what) {
  if (!small_stopped(reader))
    reader->unsupported = (Unsupported){what, range};
}

const SmallToken *small_peek(const SmallReader *reader, unsigned ahead) {
  unsigned last = reader->tokens->len - 1;
  return reader->tokens->pdata[small_stopped(reader) ? last : MIN(reader->position + ahead, last)];
}

const SmallToken *small_next(SmallReader *reader) {
  const SmallToken *token = small_peek(reader, 0);
  reader->position += token->kind != SMALL_END;
  return token;
}

bool small_token_is(const SmallToken *token, const char *text) {
  return (token->kind == SMALL_KEYWORD || token->kind == SMALL_SYMBOL) &&
         strcmp(token->text, text) == 0;
}

bool small_at(const SmallReader *reader, const char *text) {
  return small_token_is(small_peek(reader, 0), text);
}

bool small_at_name(const SmallReader *reader, const char *name) {
  const SmallToken *token = small_peek(reader, 0);
  return token->kind == SMALL_NAME && strcmp(token->text, name) == 0;
}

bool small_at_end(const SmallReader *reader) {
  return small_peek(reader, 0)->kind == SMALL_END;
}

bool small_accept(SmallReader *reader, const char *text) {
  bool found = small_at(reader, text);
  reader->position += found;
  return found;
}

void small_expect(SmallReader *reader, const char *text) {
  if (!small_accept(reader, text))
    small_expected(reader, arena_printf(reader->arena, "'%s'", text));
}

const SmallToken *small_expect_name(SmallReader *reader, const char *what) {
  if (small_peek(reader, 0)->kind != SMALL_NAME)
    small_expected(reader, what);
  return small_next(reader);
}

Range small_range_from(const SmallReader *reader, Range start) {
  const SmallToken *last = reader->tokens->pdata[reader->position ? reader->position - 1 : 0];
  return range_join(start, last->range);
}

void small_enter(SmallReader *reader) {
  if (++reader->depth > NESTING_LIMIT)
    small_error(reader, "limit", small_peek(reader, 0)->range,
                "this is nested more than %d levels deep", NESTING_LIMIT);
}

void small_leave(SmallReader *reader) {
  reader->depth--;
}

const Variable *small_lookup(const SmallReader *reader, const char *name) {
  for (unsigned i = reader->scope->len; i-- > 0;) {
    const Variable *variable = reader->scope->pdata[i];
    if (strcmp(variable->name, name) == 0)
      return variable;
  }
  return g_hash_table_lookup(reader->globals, name);
}

Variable *small_declare_global(SmallReader *reader, const SmallToken *name, const Type *type) {
  Variable *variable = variable_new(reader->arena, name->text, type, VARIABLE_GLOBAL, name->range);
  g_hash_table_insert(reader->globals, (void *)variable->name, variable);
  list_add(reader->program->globals, variable);
  return variable;
}

const Type *small_scalar_type(SmallReader *reader) {
  if (small_accept(reader, "int"))
    return type_integer();
  return small_accept(reader, "boolean") ? type_boolean() : NULL;
}
