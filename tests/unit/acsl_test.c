// The ACSL reader and the printer, each checked through the other.
#include "acsl_world.h"
#include "core/print.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
  const char *input, *output;
} Pair;

static const char prelude[] = "logic integer twice(integer v) = 2 * v;"
                              "logic integer twice(int *a) = 2 * *a;"
                              "predicate small(char c) = c < 9;"
                              "predicate same{K, L}(int *a) = \\at(*a, K) == \\at(*a, L);"
                              "logic integer limit = 7;";

static World *read_all(const char *first, const char *second) {
  World *world = world_new();
  acsl_set_library(world->acsl, "share");
  world_read(world, first, strlen(first), NULL);
  if (second)
    world_read(world, second, strlen(second), NULL);
  return world;
}

static const char *first_error(const World *world) {
  FOR_EACH(const Diagnostic, diagnostic, world->diagnostics->items)
    if (diagnostic->severity == SEVERITY_ERROR)
      return arena_printf(world->arena, "%u: %s", range_start(diagnostic->range).column,
                          diagnostic->message);
  return world->unsupported.what
             ? arena_printf(world->arena, "unsupported: %s", world->unsupported.what)
             : NULL;
}

static void assert_holds(const char *whole, const char *part) {
  if (!whole || !strstr(whole, part))
    fail_msg("expected \"%s\" in \"%s\"", part, whole ? whole : "(no error)");
}

// The disjunction keeps the predicate whole, where a clause would split it.
static char *reprint(const char *predicate) {
  g_autofree char *text = g_strdup_printf("assert \\true || (%s);", predicate);
  World *world = read_all(prelude, text);
  if (first_error(world))
    fail_msg("%s: %s", predicate, first_error(world));
  const Stmt *assertion = world->statements->pdata[1];
  char *printed = g_strdup(expr_print(world->arena, assertion->clause->predicate->operands[1]));
  arena_free(world->arena);
  return printed;
}

static void terms_print_as_they_read(G_GNUC_UNUSED void **state) {
  static const Pair pairs[] = {
      {"0 <= x < n", NULL},
      {"x < y == n", "x < y && y == n"},
      {"(x - (y - 1)) * 2 == -(-x)", NULL},
      {"x > 0 ==> y > 0 ==> n > 0", NULL},
      {"(x > 0 ==> y > 0) ==> n > 0", NULL},
      {"x > 0 <==> y > 0 || n > 0 && p == \\null", NULL},
      {"x > 0 ^^ y > 0", "!(x > 0 <==> y > 0)"},
      {"(x & 1) == (y | 2 ^ n << 3)", NULL},
      {"(x --> y) == 0", "(~x | y) == 0"},
      {"x && p", "x != 0 && p != \\null"},
      {"x == (y < 3)", "x != 0 <==> y < 3"},
      {"name: x > 0 ==> \"quoted\": y > 0", "x > 0 ==> y > 0"},
      {"(x > 0 ? y : x > 1 ? 2 : 3) == 0", NULL},
      {"\\forall integer i, j, int *a, char c; a[i] < c + j", NULL},
      {"(\\exists integer i; i > x) && x > 0", NULL},
      {"\\let x = x + 1; x > 0", NULL},
      {"∀ ℤ i; i ≥ 0 ∧ ¬(i ≡ x) ⇒ i ∈ {1, 2}",
       "\\forall integer i; i >= 0 && !(i == x) ==> i \\in {1, 2}"},
      {"*(p + 1) == 2[p]", "p[1] == p[2]"},
      {"(*node).next->key == head.count + node->name[1]",
       "node->next->key == head.count + node->name[1]"},
      {"\\valid(p+(0..n-1)) && \\valid_read(&table[..])",
       "\\valid(p + (0 .. n - 1)) && \\valid_read(&table[0 .. 7])"},
      {"\\separated(p, q, s)", "\\separated(p, q) && \\separated(p, s) && \\separated(q, s)"},
      {"\\valid(\\union(p, s))", "\\valid(p) && \\valid(s)"},
      {"\\valid{Pre}(node->next)", "\\at(\\valid(\\at(node->next, Here)), Pre)"},
      {"\\subset({p + k | integer k; 0 <= k < n}, p + (0 ..))", NULL},
      {"0x1F + 010 + 0b11 + 'a' + '\\n' + '\\377' + 5UL == RED",
       "31 + 8 + 3 + 97 + 10 + -1 + 5 == 2"},
      {"sizeof(long) + sizeof table + sizeof(\"ab\") == 0", "8 + 32 + 3 == 0"},
      {"(unsigned char)x == (size_t)-1", "(unsigned char)x == (unsigned long)-1"},
      {"p == (void *)0 && q != 0", "p == \\null && q != \\null"},
      {"d + 1 < 1.5e-2 * 0x1p4", "d + 1.0 < 0.015 * 16.0"},
      {"0 <= d <= 0.5 && \\is_finite(r)", "0.0 <= d <= 0.5 && \\is_finite(r)"},
      {"d <= 0.1 && d < 0.1", "d <= 0.09999999999999999d && d < 0.1d"},
      {"\\add_double(d, d) == d", NULL},
      {"\\max(d, 0) == d", "(d >= 0.0 ? d : 0.0) == d"},
      {"\\abs(x) == \\max(x, \\min(y, 3))", NULL},
      {"\\numof(0, n, \\lambda integer k; p[k] > 0) == 1",
       "\\sum(0, n, \\lambda integer k; p[k] > 0 ? 1 : 0) == 1"},
      {"\\max(0, n, twice) == limit", "\\max(0, n, \\lambda integer k; twice(k)) == limit"},
      {"\\length([| 1, x |] ^ [| 2 |] *^ 2) == \\nth(\\Cons(x, [| |]), 0)", NULL},
      {"{head \\with .name[1] = 'a'} == head",
       "{head \\with .name = {head.name \\with [1] = 97}} == head"},
      {"\\at(twice(p), Pre) == twice{Pre}(p) + twice(x)", NULL},
      {"same{Pre, done}(table) && small(3)", NULL},
      {"valid_read_string(s) && strlen(s) > 0", NULL},
      {"x > 0 // why\n @ && y > 0", "x > 0 && y > 0"},
  };
  for (unsigned i = 0; i < G_N_ELEMENTS(pairs); i++) {
    g_autofree char *once = reprint(pairs[i].input), *again = reprint(once);
    assert_string_equal(once, pairs[i].output ? pairs[i].output : pairs[i].input);
    assert_string_equal(again, once);
  }
}

static void errors_give_place_and_cause(G_GNUC_UNUSED void **state) {
  static const Pair pairs[] = {
      {"requirse x > 0;",
       "1: expected an ACSL keyword, found 'requirse'; did you mean 'requires'?"},
      {"requires x > 0; ensure x > 0;", "did you mean 'ensures'?"},
      {"loop invarient x > 0;", "6: expected 'invariant', 'assigns' or 'variant'"},
      {"ensures \\reslt > 0;", "9: unknown built-in '\\reslt'; did you mean '\\result'?"},
      {"ensures result > 0;", "did you mean '\\result'?"},
      {"assert tabel[0] > 0;", "8: unknown name 'tabel'; did you mean 'table'?"},
      {"assert node->kye > 0;", "has no member 'kye'; did you mean 'key'?"},
      {"assert node.key > 0;", "did you mean '->'?"},
      {"assert x = 0;", "10: expected ';', found '='; did you mean '=='?"},
      {"assert x > 0", "expected ';' before the end"},
      {"requires x > 0\nensures x > 0;", "14: expected ';' after this"},
      {"assert (x > 0;", "8: this '(' is never closed"},
      {"assert x\u00a0> 0;", "9: unexpected character U+00A0"},
      {"assert \\forall i; i > 0;", "did you mean 'integer i'?"},
      {"requires \\result > 0;", "only in the ensures"},
      {"assert \\old(x) > 0;", "write \\at(..., Pre)"},
      {"assert \\at(x, later) > 0;", "no label 'later'"},
      {"assert \\at(x, LoopEntry) > 0;", "only in a loop"},
      {"assert \\at(p[local], Pre) > 0;", "'local' does not exist at Pre"},
      {"assert x < y > n;", "must go one way"},
      {"assert x != y != n;", "cannot hold '!='"},
      {"assert x & 1 == 0;", "are parentheses"},
      {"assert p == x;", "cannot compare 'int *' and 'int'"},
      {"assert \\valid(x);", "is a '&' missing?"},
      {"assert f(x) > 0;", "'f' is a C function"},
      {"assert small(x);", "write a cast"},
      {"assert small(300);", "write a cast"},
      {"assert twice(s) > 0;", "no overload of 'twice' takes (char *)"},
      {"assert same(p);", "takes 2 labels, not 0"},
      {"assert 09 > 0;", "'09' is not a number"},
      {"assert 1e99999 > 0;", "exponent"},
      {"assigns p + 1;", "not a location"},
      {"assumes x > 0;", "did you mean 'requires'?"},
      {"behavior low: assumes x < 0; complete behaviors lwo;", "did you mean 'low'?"},
      {"loop variant x; loop variant y;", "one variant"},
      {"loop variant d;", "expected type 'integer'"},
      {"predicate small(char other) = \\true;", "already declared"},
      {"predicate two{K, L}(int *a) = *a == 0;", "several labels"},
      {"inductive odd(integer v) { case flip: \\forall integer v; !odd(v) ==> odd(v); }",
       "not positive"},
      {"inductive odd(integer v) { case down: \\forall integer v; odd(v) ==> v > 0; }",
       "must conclude"},
      {"type shape = Dot | Line(integer); logic integer size(shape v) = \\match v { case Dot: 0 };",
       "no case for 'Line'"},
      {"assert \\exact(d) < 2;", "unsupported: \\exact"},
  };
  for (unsigned i = 0; i < G_N_ELEMENTS(pairs); i++) {
    World *world = read_all(prelude, pairs[i].input);
    assert_holds(first_error(world), pairs[i].output);
    arena_free(world->arena);
  }
}

static void annotations_become_core_clauses(G_GNUC_UNUSED void **state) {
  static const Pair pairs[] = {
      {"requires x > 0 && y > 0;", "requires x > 0;\n  requires y > 0;"},
      {"behavior b: assumes \\at(*p, Here) > twice(p); ensures *p == 0;",
       "ensures \\at(\\at(*p, Pre) > twice(p), Pre) ==> *p == 0;"},
      {"behavior b: assumes x > 0; requires y > 0; assigns *p;", "assigns *p if x > 0;"},
      {"behavior a: assumes x > 0; behavior b: assumes x < 0; complete behaviors;",
       "complete x > 0 || x < 0;"},
      {"behavior a: assumes x > 0; behavior b: assumes x < 0; disjoint behaviors a, b;",
       "disjoint !(x > 0 && x < 0);"},
      {"assigns *p; assigns \\union(*s, head.key), \\result \\from x, indirect: y;",
       "assigns *p, *s, head.key;"},
      {"check requires x > 0; admit ensures x > 0;", "admit ensures x > 0;"},
      {"decreases (x, y);", "decreases x, y;"},
      {"exits \\exit_status == 1;", "exits \\exit_status == 1;"},
      {"loop assigns x; loop assigns y;", "loop assigns x, y;"},
      {"logic integer a(int *v) = b(v); logic integer b(int *v) = *v;", "a{Here}(int *v)"},
      {"logic int *next(int *v) = &v[1];", "next(int *v)"},
      {"lemma l: \\forall int *v; twice(v) % 2 == 0;", "lemma l{Here}:"},
      {"axiomatic A { logic real g(real v); axiom a: \\forall real v; g(v) == \\exact(v); }",
       "g(real v);\n  unsupported: \\exact"},
      {"logic A first<A>(\\list<A> v) = \\nth(v, 0); lemma l: first([| 1 |]) == 1;",
       "first(\\list<integer> v)"},
      {"global invariant near: \\exact(1.0) > 0;", "unsupported: \\exact"},
      {"type shape = Dot | Line(integer);"
       "logic integer size(shape v) = \\match v { case Line(l): l case _: 0 };",
       "\\let value = v; shape_tag(value) == 1 ? (\\let l = Line_1(value); l) : 0"},
  };
  for (unsigned i = 0; i < G_N_ELEMENTS(pairs); i++) {
    World *world = read_all(prelude, pairs[i].input);
    if (first_error(world))
      fail_msg("%s: %s", pairs[i].input, first_error(world));
    assert_holds(program_print(world->arena, world->program), pairs[i].output);
    arena_free(world->arena);
  }
}

static void conjuncts_keep_their_place_through_macros(G_GNUC_UNUSED void **state) {
  const char *text = "assert x < LIMIT + 1 && BOTH(x, y) && \\valid(p);";
  const char *expected[] = {"x < LIMIT + 1", "BOTH(x, y)", "BOTH(x, y)", "\\valid(p)"};
  World *world = world_new();
  world_read(world, text, strlen(text),
             "$$assert x < 2 + 3 + 1 && (x > 0 && y > 0) && $valid ( p ) ;");
  assert_int_equal(world->statements->len, 1 + G_N_ELEMENTS(expected));
  for (unsigned i = 0; i < G_N_ELEMENTS(expected); i++) {
    const Stmt *assertion = world->statements->pdata[i + 1];
    assert_string_equal(range_text(world->arena, assertion->clause->range), expected[i]);
  }
  arena_free(world->arena);
}

static void a_users_definition_hides_the_librarys(G_GNUC_UNUSED void **state) {
  World *world = read_all("logic integer strlen(int *v) = 3;", "assert strlen(p) == 3;");
  assert_null(first_error(world));
  assert_int_equal(world->program->logic_functions->len, 1);
  arena_free(world->arena);
}

static void deep_and_explosive_terms_are_refused(G_GNUC_UNUSED void **state) {
  static const Pair wrappers[] = {{"(", ")"}, {"x + ", ""}, {"-", ""}, {"(0 < ", " < 2 ? 1 : 0)"}};
  for (unsigned i = 0; i < G_N_ELEMENTS(wrappers); i++) {
    g_autoptr(GString) text = g_string_new("assert 0 == ");
    unsigned depth = i + 1 < G_N_ELEMENTS(wrappers) ? 5000 : 60;
    for (unsigned level = 0; level <= 2 * depth; level++)
      g_string_append(text, level < depth    ? wrappers[i].input
                            : level == depth ? "x"
                                             : wrappers[i].output);
    World *world = read_all(g_string_append(text, ";")->str, NULL);
    assert_holds(first_error(world), "more than");
    arena_free(world->arena);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(terms_print_as_they_read),
      cmocka_unit_test(errors_give_place_and_cause),
      cmocka_unit_test(annotations_become_core_clauses),
      cmocka_unit_test(conjuncts_keep_their_place_through_macros),
      cmocka_unit_test(a_users_definition_hides_the_librarys),
      cmocka_unit_test(deep_and_explosive_terms_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
