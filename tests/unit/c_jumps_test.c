// Seeded functions full of jumps, in and out of every kind of statement, must take the same path in
// the core language as when the C compiler has built them.
#include "front/front.h"
#include "run/interpreter.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { FUNCTIONS = 120, LABELS = 5, DEPTH = 3 };

typedef struct {
  GRand *random;
  GString *text;
  unsigned labels, cases, steps;
} Writer;

typedef struct {
  bool in_loop, in_switch;
  unsigned depth;
} Place;

static int pick(Writer *writer, int count) {
  return g_rand_int_range(writer->random, 0, count);
}

static void write_statement(Writer *writer, Place place);

static void write_body(Writer *writer, Place place) {
  place.depth++;
  int count = pick(writer, 4);
  g_string_append(writer->text, count == 1 ? "" : "{\n");
  for (int i = 0; i < count; i++)
    write_statement(writer, place);
  g_string_append(writer->text, count == 1 ? "" : "}\n");
}

// Each test leaves its mark in the trail, and all fail once the fuel is spent.
static void write_statement(Writer *writer, Place place) {
  GString *text = writer->text;
  if (writer->labels < LABELS && pick(writer, 5) == 0)
    g_string_append_printf(text, "l%u: ", writer->labels++);
  if (place.in_switch && pick(writer, 2))
    g_string_append_printf(text, "case %u: ", writer->cases++);
  Place loop = {true, place.in_switch, place.depth};
  unsigned step = ++writer->steps;
  switch (pick(writer, place.depth < DEPTH ? 11 : 4)) {
  case 0: g_string_append_printf(text, "if (TEST) goto l%d;\n", pick(writer, LABELS)); break;
  case 1: g_string_append(text, place.in_loop ? "if (TEST) continue;\n" : ";\n"); break;
  case 2: g_string_append(text, place.in_loop || place.in_switch ? "break;\n" : ";\n"); break;
  case 3: g_string_append_printf(text, "STEP(%u);\n", step); break;
  case 4:
  case 5:
    g_string_append(text, "if (TEST) ");
    write_body(writer, place);
    break;
  case 6:
    g_string_append(text, "if (TEST) {\n");
    write_statement(writer, (Place){place.in_loop, place.in_switch, place.depth + 1});
    g_string_append(text, "} else ");
    write_body(writer, place);
    break;
  case 7:
    g_string_append(text, pick(writer, 2) ? "while (TEST) " : "for (STEP(1); TEST; STEP(2)) ");
    write_body(writer, loop);
    break;
  case 8:
    g_string_append(text, "do ");
    write_body(writer, loop);
    g_string_append(text, pick(writer, 2) ? "while (TEST);\n" : "while (0);\n");
    break;
  default:
    g_string_append_printf(text, "switch (%u + STEP(%u) / 7 %% 4) {\n", writer->cases, step);
    for (int i = 0, count = 3, fallback = pick(writer, 5); i < count; i++) {
      g_string_append(text, i == fallback ? "default: " : "");
      write_statement(writer, (Place){place.in_loop, true, place.depth + 1});
    }
    g_string_append(text, "}\n");
  }
}

static GString *write_program(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GString *text = g_string_new("#define STEP(n) (trail = trail * 2654435761u + n)\n"
                               "#define TEST (fuel > 0 && fuel-- && STEP(3) >> 16 & 1)\n");
  for (unsigned i = 0; i < FUNCTIONS; i++) {
    Writer writer = {random, text, 0, 0, 3};
    g_string_append_printf(text, "unsigned f%u(void) {\nunsigned trail = %u, fuel = 60;\n", i, i);
    for (int k = 0; k < 5; k++)
      write_statement(&writer, (Place){0});
    while (writer.labels < LABELS)
      g_string_append_printf(text, "l%u: STEP(4);\n", writer.labels++);
    g_string_append(text, "return trail;\n}\n");
  }
  g_string_append(text, "#ifndef __PROVISO__\n#include <stdio.h>\nint main(void) {\n");
  for (unsigned i = 0; i < FUNCTIONS; i++)
    g_string_append_printf(text, "printf(\"%%u \", f%u());\n", i);
  g_string_append(text, "}\n#endif\n");
  return text;
}

static char *run_command(char **words) {
  char *output = NULL;
  int status = -1;
  assert_true(g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                           &status, NULL));
  assert_int_equal(status, 0);
  return output;
}

static void jumps_agree_with_the_compiler(void **state) {
  (void)state;
  g_autofree char *folder = g_dir_make_tmp("proviso-jumps-XXXXXX", NULL);
  g_autofree char *source = g_build_filename(folder, "jumps.c", NULL);
  g_autofree char *binary = g_build_filename(folder, "jumps", NULL);
  g_autoptr(GString) text = write_program();
  assert_true(g_file_set_contents(source, text->str, -1, NULL));
  g_free(run_command((char *[]){"cc", "-w", source, "-o", binary, NULL}));
  g_autofree char *output = run_command((char *[]){binary, NULL});
  g_auto(GStrv) expected = g_strsplit(output, " ", 0);

  Arena *arena = arena_new();
  FrontOptions options = {.paths = (char *[]){source, NULL}, .share_directory = "share"};
  const Program *program = front_load(arena, &options, diagnostics_new(arena));
  assert_non_null(program);
  for (unsigned i = 0; i < FUNCTIONS; i++) {
    const Function *function = program_find_function(program, arena_printf(arena, "f%u", i));
    assert_non_null(function->body);
    const Run *run = run_function(arena, program, inputs_new(arena, function), NULL);
    if (run->status != RUN_RETURNED ||
        mpz_cmp_ui(run->result->integer, g_ascii_strtoull(expected[i], NULL, 10)) != 0)
      fail_msg("%s in %s takes another path", function->name, source);
  }
  arena_free(arena);
  g_remove(source);
  g_remove(binary);
  g_rmdir(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(jumps_agree_with_the_compiler)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
