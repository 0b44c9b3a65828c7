// The proof search on terms, with the cache. Each true claim has a false twin.
#include "base/store.h"
#include "cache/cache.h"
#include "tactic/tactic.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <glib/gstdio.h>

typedef struct {
  Arena *arena;
  Terms *terms;
  Settings settings;
  GPtrArray *facts, *premises;
} Bench;

static int set_up(void **state) {
  Arena *arena = arena_new();
  Bench *bench = ARENA_NEW(arena, Bench);
  *bench = (Bench){arena, terms_new(arena), {.timeout = 0.5}, arena_list(arena), arena_list(arena)};
  *state = bench;
  return 0;
}

static int tear_down(void **state) {
  arena_free(((Bench *)*state)->arena);
  return 0;
}

static Problem problem_of(const Bench *bench) {
  return (Problem){bench->terms, &bench->settings, bench->facts, bench->premises};
}

static Claim attempt(Bench *bench, Term formula) {
  Claim claim = {bench->facts->len, term_bool(bench->terms, true), formula,
                 .is_lemma = bench->facts->len == 0};
  GPtrArray *claims = arena_list(bench->arena);
  list_add(claims, &claim);
  Problem problem = problem_of(bench);
  tactic_prove(&problem, claims, EFFORT_FULL);
  return claim;
}

static bool proves(Bench *bench, Term formula) {
  return attempt(bench, formula).status == CLAIM_PROVED;
}

static Term integer(Bench *bench, const char *name) {
  return term_fresh(name, sort_int(bench->terms));
}

static Term array(Bench *bench, const char *name) {
  return term_fresh(name, sort_array(sort_int(bench->terms)));
}

static Term plus(Term term, long value) {
  return term_add(term, term_small(term_table(term), value));
}

static Term between(Term least, Term value, Term end) {
  return term_and(term_less_equal(least, value), term_less(value, end));
}

static Symbol *function_of(Bench *bench, unsigned arity, const Term *parameters) {
  const Sort *domain[arity];
  for (unsigned i = 0; i < arity; i++)
    domain[i] = parameters[i]->sort;
  Symbol *symbol = symbol_new("f", arity, domain, sort_int(bench->terms));
  symbol->parameters = arena_copy(bench->arena, parameters, arity * sizeof(Term));
  return symbol;
}

// sum(a, n) adds up a[0 .. n).
static Symbol *define_sum(Bench *bench) {
  Term a = array(bench, "a"), n = integer(bench, "n"), zero = term_small(bench->terms, 0);
  Symbol *sum = function_of(bench, 2, (Term[]){a, n});
  Term rest = term_apply(sum, (Term[]){a, plus(n, -1)});
  sum->body = term_ite(term_less_equal(n, zero), zero, term_add(rest, term_select(a, plus(n, -1))));
  return sum;
}

static void quantifiers_match_through_offsets(void **state) {
  Bench *bench = *state;
  Term a = array(bench, "a"), b = array(bench, "b"), i = integer(bench, "i");
  Term p = integer(bench, "p"), q = integer(bench, "q"), n = integer(bench, "n");
  Term zero = term_small(bench->terms, 0);
  Term copied =
      term_equal(term_select(a, term_add(p, term_add(i, i))), term_select(b, term_subtract(q, i)));
  list_add(bench->facts, term_forall(1, &i, term_implies(between(zero, i, n), copied)));
  Term last = plus(n, -1);
  assert_true(
      proves(bench, term_implies(term_less(zero, n), term_substitute(copied, 1, &i, &last))));
  assert_false(proves(bench, term_implies(term_less(zero, n), term_substitute(copied, 1, &i, &n))));
}

static void claims_that_share_instances_do_not_sway_each_other(void **state) {
  Bench *bench = *state;
  bench->settings.takes_only_easy = true;
  Term a = array(bench, "a"), i = integer(bench, "i"), n = integer(bench, "n");
  Term zero = term_small(bench->terms, 0), cell = term_select(a, i);
  Term image = term_apply(function_of(bench, 1, &i), &i);
  Term image_of_cell = term_substitute(image, 1, &i, &cell);
  list_add(bench->facts,
           term_forall(1, &i, term_implies(between(zero, i, n), term_less(zero, cell))));
  Premise grows = {"grows", term_forall(1, &i, term_less(i, image)), NULL};
  list_add(bench->premises, &grows);
  Term holds = term_forall(
      1, &i, term_implies(between(zero, i, n), term_less(plus(zero, 1), image_of_cell)));
  Term too_strong = term_forall(
      1, &i, term_implies(between(zero, i, n), term_less(plus(zero, 2), image_of_cell)));
  // Each open one would follow from the denial of the claim before it.
  const struct {
    Term formula;
    ClaimStatus status;
    unsigned premises;
  } rows[] = {{term_implies(term_less(zero, n), term_less(i, term_add(i, n))), CLAIM_PROVED, 0},
              {holds, CLAIM_PROVED, 1},
              {too_strong, CLAIM_OPEN, 0},
              {term_not(too_strong), CLAIM_OPEN, 0},
              {holds, CLAIM_PROVED, 1}};
  Claim each[G_N_ELEMENTS(rows)];
  GPtrArray *claims = arena_list(bench->arena);
  for (size_t k = 0; k < G_N_ELEMENTS(rows); k++) {
    each[k] = (Claim){1, term_bool(bench->terms, true), .formula = rows[k].formula};
    list_add(claims, &each[k]);
  }
  Problem problem = problem_of(bench);
  tactic_prove(&problem, claims, EFFORT_LEAST);
  for (size_t k = 0; k < G_N_ELEMENTS(rows); k++) {
    assert_int_equal(each[k].status, rows[k].status);
    assert_int_equal(list_length(each[k].used), rows[k].premises);
  }
}

static void induction_proves_only_what_has_a_base(void **state) {
  Bench *bench = *state;
  Term a = array(bench, "a"), n = integer(bench, "n"), k = integer(bench, "k");
  Term zero = term_small(bench->terms, 0), total = term_apply(define_sum(bench), (Term[]){a, n});
  Term positive =
      term_forall(1, &k, term_implies(between(zero, k, n), term_less(zero, term_select(a, k))));
  assert_true(proves(
      bench, term_forall(2, (Term[]){a, n}, term_implies(positive, term_less_equal(n, total)))));
  assert_false(
      proves(bench, term_forall(2, (Term[]){a, n}, term_implies(positive, term_less(n, total)))));
}

static void a_function_depends_only_on_the_cells_it_reads(void **state) {
  Bench *bench = *state;
  const Symbol *sum = define_sum(bench);
  Term a = array(bench, "a"), n = integer(bench, "n"), value = integer(bench, "v");
  list_add(bench->facts, term_less(term_small(bench->terms, 0), n));
  Term before = term_apply(sum, (Term[]){a, n});
  Term outside = term_apply(sum, (Term[]){term_store(a, n, value), n});
  Term inside = term_apply(sum, (Term[]){term_store(a, term_small(bench->terms, 0), value), n});
  assert_true(proves(bench, term_equal(before, outside)));
  assert_false(proves(bench, term_equal(before, inside)));
}

static void only_ending_recursion_is_well_founded(void **state) {
  Bench *bench = *state;
  Term m = integer(bench, "m"), n = integer(bench, "n"), zero = term_small(bench->terms, 0);
  Problem problem = problem_of(bench);
  assert_true(tactic_is_well_founded(&problem, define_sum(bench)));
  for (int floor = 0; floor >= -1; floor--) {
    Symbol *depth = function_of(bench, 1, &n);
    Term half = term_div(n, term_small(bench->terms, 2));
    depth->body =
        term_ite(term_less_equal(n, plus(zero, floor)), zero, plus(term_apply(depth, &half), 1));
    assert_int_equal(tactic_is_well_founded(&problem, depth), floor == 0);
  }
  for (int step = -1; step <= 0; step++) {
    Symbol *ackermann = function_of(bench, 2, (Term[]){m, n});
    Term inner = term_apply(ackermann, (Term[]){m, plus(n, step)});
    ackermann->body = term_ite(term_or(term_less_equal(m, zero), term_less_equal(n, zero)), n,
                               term_apply(ackermann, (Term[]){plus(m, -1), inner}));
    assert_int_equal(tactic_is_well_founded(&problem, ackermann), step < 0);
  }
}

static void a_model_refutes_only_if_no_premise_is_left_out(void **state) {
  Bench *bench = *state;
  Term n = integer(bench, "n"), zero = term_small(bench->terms, 0);
  const Symbol *unknown = function_of(bench, 1, &n);
  Term claim = term_less(zero, term_apply(unknown, &zero));
  list_add(bench->facts, term_less(zero, integer(bench, "m")));
  assert_int_equal(attempt(bench, claim).status, CLAIM_REFUTED);
  Premise axiom = {"positive", term_forall(1, &n, term_less(zero, term_apply(unknown, &n))), NULL};
  list_add(bench->premises, &axiom);
  Claim proved = attempt(bench, claim);
  assert_int_equal(proved.status, CLAIM_PROVED);
  assert_ptr_equal(proved.used->pdata[0], &axiom);
  Problem problem = problem_of(bench);
  assert_false(tactic_is_contradictory(&problem, 1));
  list_add(bench->facts, term_not(claim));
  assert_true(tactic_is_contradictory(&problem, 2));
}

static const char *key_for(Bench *bench, Term term) {
  CacheKey *key = cache_key_new("test");
  cache_key_add_term(key, term);
  return cache_key_finish(key, bench->arena);
}

static void keys_follow_content_and_not_names(void **state) {
  Bench *bench = *state;
  Term x = integer(bench, "x"), y = integer(bench, "y"), zero = term_small(bench->terms, 0);
  Term natural = term_fresh_within("x", x->sort, zero->integer, NULL);
  assert_string_equal(key_for(bench, plus(x, 1)), key_for(bench, plus(y, 1)));
  assert_string_not_equal(key_for(bench, plus(x, 1)), key_for(bench, plus(x, 2)));
  assert_string_not_equal(key_for(bench, plus(x, 1)), key_for(bench, plus(natural, 1)));
  assert_string_not_equal(key_for(bench, term_multiply(x, x)), key_for(bench, term_multiply(x, y)));
  Symbol *function = function_of(bench, 1, &x);
  function->body = x;
  const char *before = key_for(bench, term_apply(function, &y));
  function->body = zero;
  assert_string_not_equal(before, key_for(bench, term_apply(function, &y)));
}

static void remove_tree(const char *path) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *inner = g_build_filename(path, name, NULL);
    remove_tree(inner);
  }
  g_remove(path);
}

static void damaged_entries_are_misses(void **state) {
  Bench *bench = *state;
  g_autofree char *directory = g_dir_make_tmp(NULL, NULL);
  const char *key = key_for(bench, integer(bench, "x"));
  json_auto_t *value = json_pack("[ii]", 0, 0);
  assert_null(store_obstacle(bench->arena, directory));
  assert_null(cache_load(directory, key));
  cache_store(directory, key, value);
  json_auto_t *loaded = cache_load(directory, key);
  assert_true(json_equal(loaded, value));

  const char *path = arena_printf(bench->arena, "%s/goals/%.2s/%s", directory, key, key);
  g_autofree char *text = NULL;
  gsize length = 0;
  assert_true(g_file_get_contents(path, &text, &length, NULL));
  assert_true(g_file_set_contents(path, text, (gssize)length - 1, NULL));
  assert_null(cache_load(directory, key));
  text[length - 2] = '1';
  assert_true(g_file_set_contents(path, text, (gssize)length, NULL));
  assert_null(cache_load(directory, key));
  assert_non_null(store_obstacle(bench->arena, path));
  remove_tree(directory);
}

static void the_cache_stays_bounded(void **state) {
  Bench *bench = *state;
  g_autofree char *directory = g_dir_make_tmp(NULL, NULL);
  unsigned kept = 0, written = 400;
  for (unsigned i = 0; i < written; i++)
    cache_store(directory, arena_printf(bench->arena, "%064x", i), json_true());
  for (unsigned i = 0; i < written; i++)
    kept += cache_load(directory, arena_printf(bench->arena, "%064x", i)) != NULL;
  assert_in_range(kept, 100, 200);
  g_autofree char *long_text = g_strnfill(20000, 'x');
  json_auto_t *large = json_string(long_text);
  for (unsigned i = written; i < 2 * written; i++)
    cache_store(directory, arena_printf(bench->arena, "%064x", i), large);
  kept = 0;
  for (unsigned i = written; i < 2 * written; i++) {
    json_auto_t *found = cache_load(directory, arena_printf(bench->arena, "%064x", i));
    kept += found != NULL;
  }
  assert_in_range(kept, 1, 115);
  remove_tree(directory);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(quantifiers_match_through_offsets),
      TEST(claims_that_share_instances_do_not_sway_each_other),
      TEST(induction_proves_only_what_has_a_base),
      TEST(a_function_depends_only_on_the_cells_it_reads),
      TEST(only_ending_recursion_is_well_founded),
      TEST(a_model_refutes_only_if_no_premise_is_left_out),
      TEST(keys_follow_content_and_not_names),
      TEST(damaged_entries_are_misses),
      TEST(the_cache_stays_bounded),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
