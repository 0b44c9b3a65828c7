// The interpreter alone: what it says of clauses whose truth is known, and how runs end.
#include "front/front.h"
#include "run/random_inputs.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

#include <cmocka.h>

static const Program *load(Arena *arena, const char *text, const char *flag) {
  g_autofree char *path = NULL;
  close(g_file_open_tmp("interpreter-XXXXXX.c", &path, NULL));
  assert_true(g_file_set_contents(path, text, -1, NULL));
  Diagnostics *diagnostics = diagnostics_new(arena);
  FrontOptions options = {.paths = (char *[]){path, NULL},
                          .compiler_flags = (char *[]){(char *)flag, NULL},
                          .share_directory = "share"};
  const Program *program = front_load(arena, &options, diagnostics);
  g_remove(path);
  FOR_EACH(const Diagnostic, diagnostic, diagnostics->items) {
    if (diagnostic->severity == SEVERITY_ERROR)
      fail_msg("line %u: %s", range_start(diagnostic->range).line, diagnostic->message);
  }
  return program;
}

static Inputs *inputs_of(Arena *arena, const Program *program, long argument) {
  const Function *function = program_find_function(program, "f");
  assert_null(function->unsupported.what);
  Inputs *inputs = inputs_new(arena, function);
  FOR_EACH(const Variable, parameter, function->parameters) {
    InputVariable input = {parameter, datum_small(arena, parameter->type, argument), 0};
    list_add(inputs->variables, arena_copy(arena, &input, sizeof input));
  }
  return inputs;
}

static const Run *run_text(Arena *arena, const char *text, long argument) {
  const Program *program = load(arena, text, NULL);
  return run_function(arena, program, inputs_of(arena, program, argument), NULL);
}

static const char *const definitions =
    "struct pair { char tag; int value; };\n"
    "/*@ logic integer fib(integer n) = n < 2 ? n : fib(n - 1) + fib(n - 2);\n"
    "    logic integer count{L}(int *t, integer n, integer v) =\n"
    "      n <= 0 ? 0 : count(t, n - 1, v) + (t[n - 1] == v ? 1 : 0);\n"
    "    predicate within(integer k, integer n) = 0 <= k < n;\n"
    "    inductive even(integer n) {\n"
    "      case zero: even(0);\n"
    "      case more: \\forall integer n; n >= 0 && even(n) ==> even(n + 2);\n"
    "    }\n"
    "    inductive reaches{L}(struct link *from, struct link *to) {\n"
    "      case here{L}: \\forall struct link *p; reaches(p, p);\n"
    "      case on{L}: \\forall struct link *p, *q; reaches(p, q) && q != \\null ==>\n"
    "        reaches(p, q->next);\n"
    "    }\n"
    "    axiomatic Steps {\n"
    "      logic integer steps(integer n);\n"
    "      logic integer anything(integer n);\n"
    "      axiom none: steps(0) == 0;\n"
    "      axiom next: \\forall integer n; n >= 0 ==> steps(n + 1) == steps(n) + 3;\n"
    "    }\n"
    "*/\n";

static const struct {
  const char *predicate;
  Truth truth;
} clauses[] = {
    {"-7 / 2 == -3 && -7 % 2 == -1 && (-7 >> 1) == -4", TRUTH_TRUE},
    {"(1 << 200) / (1 << 198) == 4 && (unsigned char)((1 << 130) + 257) == 1", TRUTH_TRUE},
    {"(float)0.1 != 0.1 && (float)16777217 == 16777216 && (double)0.5 == 0.5", TRUTH_TRUE},
    {"\\forall integer i, j; 0 <= i < j < 4 ==> \\at(t[i], Before) != \\at(t[j], Before)",
     TRUTH_TRUE},
    {"\\forall integer i; 0 <= i < 3 ==> t[i] <= t[i + 1]", TRUTH_FALSE},
    {"\\forall integer i; within(i, 4) ==> t[i] > 0", TRUTH_TRUE},
    {"\\exists integer i; 0 < 2 * i + 1 < 8 && t[i] == 4", TRUTH_TRUE},
    {"\\forall integer i; i \\in (3 .. 2) ==> \\false", TRUTH_TRUE},
    {"\\forall integer i; i * i >= 0", TRUTH_UNKNOWN},
    {"\\forall integer i; i * i > 0", TRUTH_FALSE},
    {"\\forall integer v; count(&t[0], 4, v) == count{Before}(&t[0], 4, v)", TRUTH_TRUE},
    {"\\forall integer v; count(&t[0], 3, v) == count{Before}(&t[0], 2, v)", TRUTH_FALSE},
    {"fib(80) == 23416728348467685", TRUTH_TRUE},
    {"even(10) && !even(7) && !even(-2)", TRUTH_TRUE},
    {"reaches(&first, &second) && reaches(&first, \\null)", TRUTH_TRUE},
    {"reaches(&second, &first)", TRUTH_FALSE},
    {"\\forall struct link *p; reaches(&first, p) && p != \\null ==> \\valid(p)", TRUTH_TRUE},
    {"steps(4) == 12", TRUTH_TRUE},
    {"anything(4) == 12", TRUTH_UNKNOWN},
    {"anything(4) == 12 || \\true", TRUTH_TRUE},
    {"1 / (t[0] - t[0]) == 0", TRUTH_UNKNOWN},
    {"unset == 0", TRUTH_UNKNOWN},
    {"*(&t[0] + 4) == 0", TRUTH_UNKNOWN},
    {"\\sum(0, 3, \\lambda integer i; t[i]) == 10", TRUTH_TRUE},
    {"\\valid(&t[0] + (0 .. 3)) && !\\valid(&t[0] + (0 .. 4)) && \\valid(&t[0] + (9 .. 8))",
     TRUTH_TRUE},
    {"\\separated(&t[0] + (0 .. 1), &t[0] + (2 .. 3))", TRUTH_TRUE},
    {"\\separated(&t[0] + (0 .. 2), (char *)&t[2] + 3)", TRUTH_FALSE},
    {"\\initialized(&p.tag) && !\\initialized(&p)", TRUTH_TRUE},
    {"\\subset(t[0 .. 1], \\union(2, 1)) && !(3 \\in t[0 .. 1])", TRUTH_TRUE},
    {"\\length([| 1, 2 |] ^ [| 3 |]) == 3 && \\nth([| 1, 2 |] *^ 2, 3) == 2", TRUTH_TRUE},
};

static void clauses_have_their_truth(void **state) {
  (void)state;
  Arena *arena = arena_new();
  g_autoptr(GString) text = g_string_new("struct link { struct link *next; };\n");
  g_string_append(text, definitions);
  g_string_append(text, "void f(void) {\n int t[4] = {1, 2, 3, 4}, unset; struct pair p;\n"
                        " struct link second = {0}, first = {&second};\n p.tag = 1;\n"
                        " Before: t[0] = 2; t[1] = 1;\n");
  unsigned first_line = 1;
  for (size_t i = 0; i < text->len; i++)
    first_line += text->str[i] == '\n';
  for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++)
    g_string_append_printf(text, "//@ check %s;\n", clauses[i].predicate);
  g_string_append(text, "}\n");
  const Run *run = run_text(arena, text->str, 0);
  assert_int_equal(run->status, RUN_RETURNED);

  Truth found[G_N_ELEMENTS(clauses)];
  for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++)
    found[i] = TRUTH_TRUE;
  FOR_EACH(const Breach, breach, run->undecided)
    found[range_start(breach->goal.clause->range).line - first_line] = TRUTH_UNKNOWN;
  FOR_EACH(const Breach, breach, run->failed_checks)
    found[range_start(breach->goal.clause->range).line - first_line] = TRUTH_FALSE;
  for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++)
    if (found[i] != clauses[i].truth)
      fail_msg("%s: %d, not %d", clauses[i].predicate, found[i], clauses[i].truth);
  arena_free(arena);
}

static void bytes_follow_the_target(void **state) {
  (void)state;
  const char *text = "int f(void) {\n"
                     "  union { struct { unsigned low : 4, high : 12; } bits;\n"
                     "          unsigned char bytes[2]; } u;\n"
                     "  u.bits.low = 0xa; u.bits.high = 0x123;\n"
                     "  return u.bytes[0] * 256 + u.bytes[1]; }\n";
  static const struct {
    const char *flag;
    long result;
  } targets[] = {{"--target=x86_64-linux-gnu", 0x3a12}, {"--target=powerpc-none-eabi", 0xa123}};
  for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
    Arena *arena = arena_new();
    const Program *program = load(arena, text, targets[i].flag);
    const Run *run = run_function(arena, program, inputs_of(arena, program, 0), NULL);
    assert_int_equal(mpz_get_si(run->result->integer), targets[i].result);
    arena_free(arena);
  }
}

static void runs_end_as_they_should(void **state) {
  (void)state;
  static const struct {
    const char *text;
    RunStatus status;
    const char *because;
  } programs[] = {
      {"void f(unsigned n) { while (n != 0) n = (n + 2) % 8; }", RUN_REPEATS, NULL},
      {"void f(unsigned n) { while (n != 0) n += 2; }", RUN_REPEATS, NULL},
      {"void f(unsigned n) { while (n != 0) n = n * 69069 + 1; }", RUN_STOPPED, NULL},
      {"int f(int n) { return f(1 - n); }", RUN_REPEATS, NULL},
      {"int left; void f(int n) { if (left++ < 5) f(n); }", RUN_RETURNED, NULL},
      {"//@ requires n > 3;\nvoid f(int n) {}", RUN_EXCLUDED, NULL},
      {"int t[4];\n//@ assigns t[0 .. n - 1];\nvoid f(int n) { t[n] = 5; }", RUN_BROKEN,
       "t[3] changes from 0 to 5"},
      {"int t[4];\n//@ assigns t[0 .. n - 1];\nvoid f(int n) { t[n]++; t[n]--; }", RUN_RETURNED,
       NULL},
      {"void f(int n) {\n//@ loop variant n, 7;\nwhile (n) {} }", RUN_BROKEN,
       "the measure goes from (3, 7) to (3, 7), and must fall"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
    Arena *arena = arena_new();
    const Run *run = run_text(arena, programs[i].text, 3);
    if (run->status != programs[i].status)
      fail_msg("%s: status %d", programs[i].text, run->status);
    if (programs[i].because)
      assert_string_equal(run->breach.because, programs[i].because);
    arena_free(arena);
  }
}

static bool find_call(const Stmt *stmt, void *found) {
  if (stmt->kind == STMT_CALL)
    *(const Stmt **)found = stmt;
  return true;
}

static void an_outcome_must_meet_the_contract(void **state) {
  (void)state;
  Arena *arena = arena_new();
  const Program *program = load(arena,
                                "//@ assigns \\nothing; ensures \\result >= x;\n"
                                "int same(int x) { return x; }\n"
                                "//@ ensures \\result == n;\n"
                                "int f(int n) { return same(n); }\n",
                                NULL);
  static const RunStatus expected[] = {RUN_EXCLUDED, RUN_RETURNED, RUN_BROKEN};
  for (long result = 2; result <= 4; result++) {
    Inputs *inputs = inputs_of(arena, program, 3);
    Choice choice = {.value = datum_small(arena, inputs->function->result->type, result)};
    stmt_walk(inputs->function->body, find_call, (void *)&choice.statement);
    list_add(inputs->choices, &choice);
    assert_int_equal(run_function(arena, program, inputs, NULL)->status, expected[result - 2]);
  }
  arena_free(arena);
}

static void random_inputs_meet_the_precondition_and_repeat(void **state) {
  (void)state;
  Arena *arena = arena_new();
  const Program *program =
      load(arena,
           "/*@ requires 2 <= n <= 50 && \\valid(t + (0 .. n - 1));\n"
           "    requires \\forall integer i; 0 < i < n ==> t[i-1] <= t[i]; */\n"
           "int f(int *t, int n) { return t[n - 1] >= t[0]; }\n",
           NULL);
  const Function *function = program_find_function(program, "f");
  for (uint32_t seed = 0; seed < 20; seed++) {
    Inputs *inputs = inputs_random(arena, program, function, seed, 6);
    assert_non_null(inputs);
    assert_int_equal(mpz_get_si(run_function(arena, program, inputs, NULL)->result->integer), 1);
    assert_string_equal(inputs_print(arena, inputs),
                        inputs_print(arena, inputs_random(arena, program, function, seed, 6)));
  }
  arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(clauses_have_their_truth),
      cmocka_unit_test(bytes_follow_the_target),
      cmocka_unit_test(runs_end_as_they_should),
      cmocka_unit_test(an_outcome_must_meet_the_contract),
      cmocka_unit_test(random_inputs_meet_the_precondition_and_repeat),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
