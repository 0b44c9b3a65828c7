// The input is annotations with `#` between them, unless that starts a line. In one that holds a
// backquote, what follows it stands for the text after macro expansion. One that starts with a
// brace is a statement's contract.
#include "../tests/unit/acsl_world.h"
#include "core/print.h"
#include "target.h"

// What was asserted must print as ACSL that is accepted again.
static void check_printing(World *world) {
  unsigned count = world->statements->len;
  for (unsigned i = 1; i < count; i++) {
    const Stmt *assertion = world->statements->pdata[i];
    const char *text = arena_printf(world->arena, "assert %s;",
                                    expr_print(world->arena, assertion->clause->predicate));
    world_read(world, text, strlen(text), NULL);
    FOR_EACH(const Diagnostic, diagnostic, world->diagnostics->items)
      if (diagnostic->severity == SEVERITY_ERROR && strcmp(diagnostic->code, "limit") != 0)
        g_error("%s: %s", text, diagnostic->message);
  }
}

static void read_statement_contract(World *world, const char *text, size_t length) {
  Range all = {source_new(world->arena, "statement.c", text, length), 0, (uint32_t)length};
  if (acsl_read_statement_contract(world->acsl, &world->scope, &(Annotation){all, .text = all}))
    acsl_leave_statement_contract(world->acsl);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  World *world = world_new();
  const char *text = (const char *)data, *end = text + size;
  while (text < end) {
    const char *stop = text;
    while (stop < end && (*stop != '#' || (stop > text && stop[-1] == '\n')))
      stop++;
    const char *quote = memchr(text, '`', (size_t)(stop - text));
    g_autofree char *expanded = quote ? g_strndup(quote + 1, (size_t)(stop - quote - 1)) : NULL;
    if (*text == '{')
      read_statement_contract(world, text + 1, (size_t)(stop - text - 1));
    else
      world_read(world, text, (size_t)((quote ? quote : stop) - text), expanded);
    text = stop + (stop < end);
  }
  if (world->diagnostics->error_count == 0)
    acsl_finish(world->acsl);
  check_diagnostics(world->diagnostics);
  program_print(world->arena, world->program);
  if (world->diagnostics->error_count == 0 && world->program->lemmas->len == 0)
    check_printing(world);
  arena_free(world->arena);
  return 0;
}
