#include "prove/grounds.h"

static bool is_same(const Ground *a, const Ground *b) {
  return a->kind == b->kind && a->lemma == b->lemma && a->function == b->function &&
         a->range.file == b->range.file && a->range.start == b->range.start &&
         g_strcmp0(a->text, b->text) == 0;
}

void grounds_add(Arena *arena, GPtrArray *grounds, Ground ground) {
  FOR_EACH(const Ground, known, grounds) {
    if (is_same(known, &ground))
      return;
  }
  list_add(grounds, arena_copy(arena, &ground, sizeof ground));
}

void grounds_assume(Arena *arena, GPtrArray *grounds, Range range, const char *text) {
  // Where the library is installed is of no use to a reader.
  if (range.file && range.file->is_library)
    range = (Range){0};
  grounds_add(arena, grounds, (Ground){GROUND_ASSUMPTION, text, .range = range});
}

void grounds_add_callee(Arena *arena, GPtrArray *grounds, const Function *callee) {
  if (function_is_reported(callee)) {
    grounds_add(arena, grounds, (Ground){GROUND_CALLEE, .function = callee});
    return;
  }
  const char *format =
      callee->is_library && (callee->contract || callee->body) ? "the C library's contract of %s"
      : callee->contract
          ? "the contract of %s, which has no body"
          : "%s, which has neither body nor contract, is safe to call and frees nothing";
  g_autoptr(GString) text = g_string_new(format);
  g_string_replace(text, "%s", callee->name, 1);
  grounds_assume(arena, grounds, callee->range, arena_strdup(arena, text->str));
}
