// Random terms are built beside their values, so that the simplifier, the bounds and every
// encoding for the solver can be checked against plain arithmetic.
#include "logic/copy.h"
#include "solver/solver.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <math.h>

enum { VARIABLE_COUNT = 5, CELL_COUNT = 4 };

typedef struct {
  Arena *arena;
  Terms *terms;
  GRand *random;
  Term variables[VARIABLE_COUNT], values[VARIABLE_COUNT];
} World;

typedef struct {
  Term term;
  mpz_ptr value; // 0 or 1 for a formula
} Sample;

static int pick(World *world, int least, int greatest) {
  return g_rand_int_range(world->random, least, greatest + 1);
}

static World world_new(unsigned seed) {
  static const int RANGES[VARIABLE_COUNT - 1][2] = {{0, 255}, {-128, 127}, {0, 7}, {1, 70000}};
  World world = {.arena = arena_new()};
  world.terms = terms_new(world.arena);
  world.random = arena_own(world.arena, g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free);
  for (unsigned i = 0; i + 1 < VARIABLE_COUNT; i++) {
    int least = RANGES[i][0], greatest = RANGES[i][1];
    world.variables[i] =
        term_fresh_within("v", sort_int(world.terms), term_small(world.terms, least)->integer,
                          term_small(world.terms, greatest)->integer);
    int choices[] = {least, greatest, pick(&world, least, greatest)};
    world.values[i] = term_small(world.terms, choices[pick(&world, 0, 2)]);
  }
  world.variables[VARIABLE_COUNT - 1] = term_fresh("free", sort_int(world.terms));
  world.values[VARIABLE_COUNT - 1] = term_small(world.terms, pick(&world, -300, 300));
  return world;
}

static Sample sample_of(World *world, Term term, long value) {
  Sample sample = {term, arena_integer(world->arena)};
  mpz_set_si(sample.value, value);
  return sample;
}

static Sample variable(World *world, int index) {
  return sample_of(world, world->variables[index], mpz_get_si(world->values[index]->integer));
}

static Sample leaf(World *world) {
  static const long LITERALS[] = {0, 1, -1, 2, 3, 4, -4, 7, 8, 15, 16, 0x55, 0xF0, 255, 256, -16};
  if (pick(world, 0, 2))
    return variable(world, pick(world, 0, VARIABLE_COUNT - 1));
  long value = LITERALS[pick(world, 0, G_N_ELEMENTS(LITERALS) - 1)];
  return sample_of(world, term_small(world->terms, value), value);
}

static Sample number(World *world, int depth);

static Sample formula(World *world, int depth) {
  int choice = pick(world, 0, depth > 1 ? 7 : 2);
  if (choice <= 2) {
    Sample a = number(world, depth - 1), b = number(world, depth - 1);
    int order = mpz_cmp(a.value, b.value);
    if (choice == 0)
      return sample_of(world, term_equal(a.term, b.term), order == 0);
    return choice == 1 ? sample_of(world, term_less(a.term, b.term), order < 0)
                       : sample_of(world, term_less_equal(a.term, b.term), order <= 0);
  }
  Sample a = formula(world, depth - 1), b = formula(world, depth - 1);
  bool x = mpz_sgn(a.value), y = mpz_sgn(b.value);
  switch (choice) {
  case 3: return sample_of(world, term_and(a.term, term_not(b.term)), x && !y);
  case 4: return sample_of(world, term_implies(a.term, b.term), !x || y);
  case 5: return sample_of(world, term_equal(a.term, b.term), x == y);
  case 6: return sample_of(world, term_and(term_or(a.term, b.term), a.term), x);
  default:
    return sample_of(world, term_or(term_and(a.term, b.term), term_and(a.term, term_not(b.term))),
                     x);
  }
}

static Sample quotient(World *world, Sample a, Sample b) {
  if (mpz_sgn(b.value) == 0)
    return a;
  Sample result = sample_of(world, NULL, 0);
  int choice = pick(world, 0, 3);
  if (choice < 2) {
    (choice ? mpz_tdiv_q : mpz_tdiv_r)(result.value, a.value, b.value);
    result.term = (choice ? term_truncated_div : term_truncated_mod)(a.term, b.term);
    return result;
  }
  mpz_mod(result.value, a.value, b.value);
  if (choice == 3) {
    mpz_sub(result.value, a.value, result.value);
    mpz_divexact(result.value, result.value, b.value);
  }
  result.term = (choice == 3 ? term_div : term_mod)(a.term, b.term);
  return result;
}

static Sample wrapped(World *world, Sample a) {
  unsigned bits = 1U << pick(world, 0, 5);
  bool is_signed = pick(world, 0, 1);
  Sample result = sample_of(world, term_wrap(a.term, bits, is_signed), 0);
  mpz_fdiv_r_2exp(result.value, a.value, bits);
  if (is_signed && mpz_tstbit(result.value, bits - 1))
    mpz_cdiv_r_2exp(result.value, result.value, bits);
  return result;
}

static Sample bitwise(World *world, Sample a, Sample b) {
  TermKind kind = (TermKind)pick(world, TERM_BIT_AND, TERM_SHIFT_RIGHT);
  if (kind >= TERM_SHIFT_LEFT)
    b = pick(world, 0, 1) ? variable(world, 2) : sample_of(world, term_small(world->terms, 4), 4);
  Sample result = sample_of(world, term_make(kind, a.term->sort, 2, (Term[]){a.term, b.term}), 0);
  switch (kind) {
  case TERM_BIT_AND: mpz_and(result.value, a.value, b.value); break;
  case TERM_BIT_OR: mpz_ior(result.value, a.value, b.value); break;
  case TERM_BIT_XOR: mpz_xor(result.value, a.value, b.value); break;
  case TERM_SHIFT_LEFT: mpz_mul_2exp(result.value, a.value, mpz_get_ui(b.value)); break;
  default: mpz_fdiv_q_2exp(result.value, a.value, mpz_get_ui(b.value));
  }
  return result;
}

static Sample cell(World *world, Sample filler, int depth) {
  Sample index = leaf(world), result = filler;
  Term array = term_constant_array(filler.term);
  for (unsigned i = 0; i < CELL_COUNT; i++) {
    Sample place = pick(world, 0, 3) ? leaf(world) : index, value = leaf(world);
    Sample condition = formula(world, depth - 1);
    array = term_ite(condition.term, term_store(array, place.term, value.term), array);
    if (mpz_sgn(condition.value) && mpz_cmp(place.value, index.value) == 0)
      result = value;
  }
  return (Sample){term_select(array, index.term), result.value};
}

static Sample number(World *world, int depth) {
  if (depth <= 0)
    return leaf(world);
  Sample a = number(world, depth - 1), b = number(world, pick(world, 0, depth - 1));
  Sample result = sample_of(world, NULL, 0);
  switch (pick(world, 0, 10)) {
  case 0:
    mpz_add(result.value, a.value, b.value);
    result.term = term_add(a.term, b.term);
    break;
  case 1:
    mpz_sub(result.value, a.value, b.value);
    result.term = term_subtract(a.term, b.term);
    break;
  case 2:
    mpz_mul(result.value, a.value, b.value);
    result.term = term_multiply(a.term, b.term);
    break;
  case 3:
  case 4: return quotient(world, a, b);
  case 5:
  case 6: return wrapped(world, a);
  case 7:
  case 8: return bitwise(world, a, b);
  case 9: return cell(world, a, 1);
  default: {
    Sample condition = formula(world, depth - 1);
    return (Sample){term_ite(condition.term, a.term, b.term),
                    mpz_sgn(condition.value) ? a.value : b.value};
  }
  }
  return result;
}

static Term evaluate(const World *world, Term term) {
  return term_substitute(term, VARIABLE_COUNT, world->variables, world->values);
}

static void simplifying_keeps_meaning(G_GNUC_UNUSED void **state) {
  for (unsigned seed = 0; seed < 1500; seed++) {
    World world = world_new(seed);
    for (int depth = 1; depth <= 5; depth++) {
      Sample sample = number(&world, depth), truth = formula(&world, depth);
      Term term = sample.term;
      if (evaluate(&world, term) != term_integer(world.terms, sample.value))
        fail_msg("seed %u: %s", seed, term_print(world.arena, term));
      assert_true(!term->least || mpz_cmp(term->least, sample.value) <= 0);
      assert_true(!term->greatest || mpz_cmp(sample.value, term->greatest) <= 0);
      assert_ptr_equal(evaluate(&world, truth.term), term_bool(world.terms, mpz_sgn(truth.value)));
    }
    arena_free(world.arena);
  }
}

static Answer check(Solver *solver, Term formula) {
  solver_push(solver);
  solver_assert(solver, formula);
  Answer answer = solver_check(solver, 0.05, 0, NULL);
  solver_pop(solver);
  return answer;
}

static void no_encoding_denies_the_truth(G_GNUC_UNUSED void **state) {
  unsigned proved = 0, tried = 0;
  for (unsigned seed = 0; seed < 40; seed++) {
    World world = world_new(seed);
    Solver *solver = solver_new_encoded(world.terms, (Encoding){.bits = (BitEncoding)(seed % 4)});
    for (unsigned i = 0; i < VARIABLE_COUNT; i++)
      solver_assert(solver, term_equal(world.variables[i], world.values[i]));
    for (unsigned i = 0; i < 5; i++, tried++) {
      Sample sample = number(&world, 3);
      Term truth = term_equal(sample.term, term_integer(world.terms, sample.value));
      if (check(solver, truth) == ANSWER_UNSAT)
        fail_msg("seed %u: %s", seed, term_print(world.arena, truth));
      proved += check(solver, term_not(truth)) == ANSWER_UNSAT;
    }
    solver_free(solver);
    arena_free(world.arena);
  }
  assert_true(proved > tried / 2);
}

static Term float_operation(TermKind kind, Term a, Term b) {
  return term_make(kind, a->sort, kind >= TERM_FLOAT_ADD ? 2 : 1, (Term[]){a, b});
}

static void float_encodings_agree_with_the_machine(G_GNUC_UNUSED void **state) {
  static const double VALUES[] = {0,    -0.0,  1,   -1.5,     0.1,       16777217,
                                  3e38, 1e-45, 2.5, INFINITY, -INFINITY, NAN};
  for (unsigned seed = 0; seed < 120; seed++) {
    World world = world_new(seed);
    const Sort *sort = sort_float(world.terms, 32), *real = sort_real(world.terms);
    Term names[2], values[2];
    Solver *solver = solver_new_encoded(world.terms, (Encoding){.rounds_reals = seed % 8 != 0});
    for (unsigned i = 0; i < 2; i++) {
      names[i] = term_fresh("x", sort);
      values[i] = term_float(sort, VALUES[pick(&world, 0, G_N_ELEMENTS(VALUES) - 1)]);
      solver_assert(solver, term_equal(names[i], values[i]));
    }
    Term result = float_operation((TermKind)pick(&world, TERM_FLOAT_NEGATE, TERM_FLOAT_DIVIDE),
                                  names[0], names[1]);
    Term value = term_substitute(result, 2, names, values), truth = term_equal(result, value);
    Term tenth = term_div(term_convert(term_small(world.terms, 1), real),
                          term_convert(term_small(world.terms, 10), real));
    Term claims[] = {term_less(result, names[1]), term_less_equal(names[0], result),
                     term_less_equal(term_convert(names[0], real), tenth)};
    for (unsigned i = 0; i < G_N_ELEMENTS(claims); i++) {
      Term holds = term_substitute(claims[i], 2, names, values);
      if (term_is_literal(holds))
        truth = term_and(truth, term_equal(claims[i], holds));
    }
    if (check(solver, truth) == ANSWER_UNSAT)
      fail_msg("seed %u: %s", seed, term_print(world.arena, truth));
    solver_free(solver);
    arena_free(world.arena);
  }
}

static void rationals_round_to_nearest(G_GNUC_UNUSED void **state) {
  World world = world_new(0);
  const Sort *real = sort_real(world.terms);
  for (unsigned i = 0; i < 500; i++) {
    int a = pick(&world, -1000000, 1000000), b = pick(&world, 1, 1000000);
    Term ratio = term_div(term_convert(term_small(world.terms, a), real),
                          term_convert(term_small(world.terms, b), real));
    const Sort *wide = sort_float(world.terms, 64), *narrow = sort_float(world.terms, 32);
    assert_ptr_equal(term_convert(ratio, wide), term_float(wide, (double)a / b));
    assert_ptr_equal(term_convert(ratio, narrow), term_float(narrow, (float)a / (float)b));
  }
  arena_free(world.arena);
}

static void normal_forms_meet(G_GNUC_UNUSED void **state) {
  World world = world_new(0);
  Term a = term_fresh("a", sort_int(world.terms)), i = term_fresh("i", a->sort);
  Term four = term_small(world.terms, 4), sum = term_add(a, i);
  assert_ptr_equal(term_div(term_add(term_multiply(four, a), term_multiply(i, four)), four), sum);
  assert_ptr_equal(term_multiply(sum, term_subtract(a, i)),
                   term_subtract(term_multiply(a, a), term_multiply(i, i)));
  assert_ptr_equal(term_not(term_less(a, i)), term_less_equal(i, a));
  assert_ptr_equal(term_wrap(world.variables[0], 8, false), world.variables[0]);
  assert_string_equal(term_print(world.arena, term_less(a, sum)), "i > 0");
  assert_string_equal(
      term_print(world.arena, term_multiply(four, term_div(term_subtract(a, i), four))),
      "4 * ((a - i) div 4)");
  arena_free(world.arena);
}

static void binders_do_not_capture(G_GNUC_UNUSED void **state) {
  World world = world_new(0);
  Term x = term_fresh("x", sort_int(world.terms)), y = term_fresh("y", x->sort);
  Term z = term_fresh("x", x->sort), array = term_fresh("a", sort_array(x->sort));
  Term above = term_lambda(x, term_exists(1, &y, term_less(x, term_select(array, y))));
  Term arrays = term_fresh("p", above->sort), formula = term_forall(1, &z, term_select(arrays, z));
  Term expected = term_forall(1, &x, term_exists(1, &z, term_less(x, term_select(array, z))));
  assert_ptr_equal(term_substitute(formula, 1, &arrays, &above), expected);
  assert_string_equal(term_print(world.arena, expected), "\\forall x; \\exists y; x < a[y]");
  Copier copier = copier_new(world.arena);
  assert_string_equal(term_print(world.arena, term_copy(&copier, expected)),
                      term_print(world.arena, expected));
  arena_free(world.arena);
}

static void wide_terms_are_walked_and_rebuilt_whole(G_GNUC_UNUSED void **state) {
  enum { WIDTH = 5000 };
  World world = world_new(0);
  Term x = term_fresh("x", sort_int(world.terms)), y = term_fresh("y", x->sort);
  Term *of_x = ARENA_ARRAY(world.arena, Term, WIDTH), *of_y = ARENA_ARRAY(world.arena, Term, WIDTH);
  for (unsigned i = 0; i < WIDTH; i++) {
    const Symbol *predicate = symbol_new("p", 1, &x->sort, sort_bool(world.terms));
    of_x[i] = term_apply(predicate, &x);
    of_y[i] = term_apply(predicate, &y);
  }
  Term all = term_all(world.terms, WIDTH, of_x);
  assert_ptr_equal(term_substitute(all, 1, &x, &y), term_all(world.terms, WIDTH, of_y));
  assert_true(term_contains(all, of_x[0]) && term_contains(all, of_x[WIDTH - 1]));
  assert_false(term_contains(all, y));
  arena_free(world.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(simplifying_keeps_meaning),
      cmocka_unit_test(no_encoding_denies_the_truth),
      cmocka_unit_test(float_encodings_agree_with_the_machine),
      cmocka_unit_test(rationals_round_to_nearest),
      cmocka_unit_test(normal_forms_meet),
      cmocka_unit_test(binders_do_not_capture),
      cmocka_unit_test(wide_terms_are_walked_and_rebuilt_whole),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
