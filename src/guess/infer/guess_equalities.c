// Equalities by linear algebra: sums that every way round conserves, and polynomials that fit the
// samples.
#include "infer/guesses.h"

#include "run/interpreter.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 64, MOST_ROWS = 160, MOST_FACTORS = 7, HIGHEST_DEGREE = 4 };

// Arithmetic is modulo this prime, and small fractions are recovered afterwards.
static const long prime = 2147483647;

typedef struct {
  unsigned rows, columns;
  long cells[MOST_ROWS][MOST_COLUMNS];
} Matrix;

static long residue(long value) {
  return ((value % prime) + prime) % prime;
}

static long inverse(long value) {
  long result = 1;
  for (long power = prime - 2; power; power /= 2, value = value * value % prime)
    if (power % 2)
      result = result * value % prime;
  return result;
}

// The least multiple of `vector` whose entries are all small. False if there is none.
static bool make_integral(long *vector, unsigned count) {
  const long small = 1 << 14;
  for (long scale = 1; scale <= 720; scale++) {
    unsigned i = 0;
    while (i < count && (vector[i] * scale + small) % prime <= 2 * small)
      i++;
    if (i < count)
      continue;
    for (i = 0; i < count; i++)
      vector[i] = (vector[i] * scale + small) % prime - small;
    return true;
  }
  return false;
}

// A vector of the null space for each column that depends on those before it; else NULL.
static long **dependencies(Arena *arena, Matrix *matrix) {
  long **vectors = ARENA_ARRAY(arena, long *, matrix->columns + 1);
  unsigned rank = 0, pivots[MOST_COLUMNS];
  for (unsigned column = 0; column < matrix->columns; column++) {
    unsigned row = rank;
    while (row < matrix->rows && matrix->cells[row][column] == 0)
      row++;
    if (row == matrix->rows) {
      long *vector = ARENA_ARRAY(arena, long, matrix->columns);
      vector[column] = 1;
      for (unsigned i = 0; i < rank; i++)
        vector[pivots[i]] = residue(-matrix->cells[i][column]);
      vectors[column] = make_integral(vector, matrix->columns) ? vector : NULL;
      continue;
    }
    long scale = inverse(matrix->cells[row][column]), *pivot = matrix->cells[rank];
    for (unsigned i = 0; i < matrix->columns; i++) {
      long cell = matrix->cells[row][i];
      matrix->cells[row][i] = pivot[i];
      pivot[i] = cell * scale % prime;
    }
    for (row = 0; row < matrix->rows; row++) {
      long factor = row == rank ? 0 : matrix->cells[row][column];
      for (unsigned i = column; i < matrix->columns && factor; i++)
        matrix->cells[row][i] = residue(matrix->cells[row][i] - factor * pivot[i]);
    }
    pivots[rank++] = column;
  }
  return vectors;
}

static Affine weighted_sum(Arena *arena, const long *vector, const GPtrArray *columns) {
  Affine sum = affine_constant(arena, 0);
  for (unsigned i = columns->len; i-- > 0;)
    sum = affine_add(sum, vector[i], affine_of(arena, columns->pdata[i]));
  return sum;
}

static void add_equation(Guesses *guesses, const long *vector, const GPtrArray *columns) {
  guess_add(guesses, affine_test(weighted_sum(guesses->arena, vector, columns), EXPR_EQUAL), 0);
}

Affine guess_dependency(Arena *arena, const GPtrArray *columns, const GPtrArray *samples) {
  g_autofree Matrix *matrix = g_new0(Matrix, 1);
  matrix->columns = MIN(columns->len, MOST_COLUMNS);
  FOR_EACH(const Snapshot, sample, samples) {
    bool is_known = matrix->rows < MOST_ROWS;
    for (unsigned i = 0; i < matrix->columns && is_known; i++) {
      long value = 0;
      is_known = snapshot_integer(sample, columns->pdata[i], &value) && labs(value) < prime / 2;
      matrix->cells[matrix->rows][i] = residue(value);
    }
    matrix->rows += is_known;
  }
  const long *vector = matrix->rows > 0 && matrix->columns == columns->len
                           ? dependencies(arena, matrix)[columns->len - 1]
                           : NULL;
  return vector ? weighted_sum(arena, vector, columns) : NULL;
}

// A row for each path and each atom of what it adds.
static void fill_advances(Matrix *matrix, const Shape *shape, const GPtrArray *movers) {
  FOR_EACH(const Path, path, shape->paths) {
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    FOR_EACH(const Mover, mover, movers) {
      Affine advance = shape_advance(path, mover);
      for (unsigned i = 0; i < affine_count(advance); i++)
        forms_add(atoms, affine_atom(advance, i));
    }
    for (unsigned i = 0; i <= atoms->len && matrix->rows < MOST_ROWS; i++, matrix->rows++)
      for (unsigned column = 0; column < movers->len; column++) {
        Affine advance = shape_advance(path, movers->pdata[column]);
        matrix->cells[matrix->rows][column] = residue(
            i < atoms->len ? affine_factor(advance, atoms->pdata[i]) : affine_offset(advance));
      }
  }
}

// A mover that gains a fixed amount whenever a counter steps is that amount times the count.
static void guess_multiples(Guesses *guesses, const Mover *mover, const Mover *counter) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  FOR_EACH(const Path, path, shape->paths) {
    Affine step = shape_advance(path, counter), gain = shape_advance(path, mover);
    const Expr *amount = affine_expr(gain);
    if (!affine_is_constant(step) || labs(affine_offset(step)) != 1 || !amount ||
        affine_count(gain) == 0 || shape_changes(shape, amount))
      continue;
    long sign = affine_factor_at(gain, 0) < 0 ? -1 : 1;
    const Expr *turns = affine_expr(affine_scale(mover_progress(counter), affine_offset(step)));
    Affine total =
        affine_of(arena, form_product(arena, turns, affine_expr(affine_scale(gain, sign))));
    guess_add(guesses, affine_test(affine_add(mover_progress(mover), -sign, total), EXPR_EQUAL), 0);
  }
}

void guess_conserved_sums(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  GPtrArray *movers = arena_list(arena), *columns = arena_list(arena);
  FOR_EACH(const Mover, mover, shape->movers) {
    const Expr *progress = affine_expr(mover_progress(mover));
    if (progress && movers->len < MOST_COLUMNS) {
      // The others are expressed by the steady counters, which so come first.
      int at = labs(mover->step) == 1 ? 0 : -1;
      g_ptr_array_insert(movers, at, (void *)mover);
      g_ptr_array_insert(columns, at, (void *)progress);
    }
  }
  g_autofree Matrix *matrix = g_new0(Matrix, 1);
  matrix->columns = movers->len;
  fill_advances(matrix, shape, movers);
  long **vectors = dependencies(arena, matrix);
  for (unsigned i = 0; i < movers->len; i++)
    if (vectors[i])
      add_equation(guesses, vectors[i], columns);
  FOR_EACH(const Mover, mover, movers)
    FOR_EACH(const Mover, counter, movers)
      guess_multiples(guesses, mover, counter);
}

typedef struct {
  unsigned degree;
  unsigned factors[HIGHEST_DEGREE]; // ascending indexes of terms
} PowerProduct;

static bool divides(const PowerProduct *small, const PowerProduct *large) {
  unsigned matched = 0;
  for (unsigned i = 0; i < large->degree && matched < small->degree; i++)
    matched += large->factors[i] == small->factors[matched];
  return matched == small->degree;
}

// All up to `degree`, lowest first. Returns how many, or 0 if they are too many.
static unsigned list_monomials(PowerProduct *monomials, unsigned terms, unsigned degree) {
  unsigned count = 1;
  monomials[0] = (PowerProduct){0};
  for (unsigned i = 0; i < count && monomials[i].degree < degree; i++)
    for (unsigned term = i ? monomials[i].factors[monomials[i].degree - 1] : 0; term < terms;
         term++) {
      if (count == MOST_COLUMNS)
        return 0;
      monomials[count] = monomials[i];
      monomials[count].factors[monomials[count].degree++] = term;
      count++;
    }
  return count;
}

static void fill_samples(Matrix *matrix, const Shape *shape, const GPtrArray *terms,
                         const PowerProduct *monomials) {
  const Expr *annotations[MOST_COLUMNS];
  for (unsigned i = 0; i < terms->len; i++)
    annotations[i] = shape_annotation(shape, terms->pdata[i]);
  FOR_EACH(const Snapshot, sample, shape->samples) {
    long values[MOST_COLUMNS] = {0};
    bool is_known = matrix->rows < MOST_ROWS;
    for (unsigned i = 0; i < terms->len && is_known; i++)
      is_known = snapshot_integer(sample, annotations[i], &values[i]);
    for (unsigned column = 0; column < matrix->columns && is_known; column++) {
      long product = 1;
      for (unsigned i = 0; i < monomials[column].degree; i++)
        product = product * residue(values[monomials[column].factors[i]]) % prime;
      matrix->cells[matrix->rows][column] = product;
    }
    for (unsigned row = 0; row < matrix->rows && is_known; row++)
      is_known =
          memcmp(matrix->cells[row], matrix->cells[matrix->rows], sizeof matrix->cells[0]) != 0;
    matrix->rows += is_known;
  }
}

// Adds the equalities of that degree among `terms`. Returns the terms that no linear one decides.
static GPtrArray *fit(Guesses *guesses, GPtrArray *terms, unsigned degree) {
  Arena *arena = guesses->arena;
  PowerProduct monomials[MOST_COLUMNS];
  g_autofree Matrix *matrix = g_new0(Matrix, 1);
  matrix->columns = list_monomials(monomials, terms->len, degree);
  if (matrix->columns == 0)
    return terms;
  fill_samples(matrix, guesses->shape, terms, monomials);
  long **vectors = dependencies(arena, matrix);
  GPtrArray *columns = arena_list(arena), *free_terms = arena_list(arena);
  for (unsigned column = 0; column < matrix->columns; column++) {
    const Expr *product = NULL;
    for (unsigned i = 0; i < monomials[column].degree; i++) {
      const Expr *term = terms->pdata[monomials[column].factors[i]];
      product = product ? form_product(arena, product, term) : term;
    }
    list_add(columns, product ? product : expr_small(arena, 1));
    if (monomials[column].degree == 1 && !vectors[column])
      list_add(free_terms, product);
  }
  // Some polynomial passes through any few points.
  for (unsigned column = 0, rank = 0;
       column < matrix->columns && rank + (rank / 4) + 3 <= matrix->rows; column++) {
    bool is_new = vectors[column] != NULL;
    rank += !is_new;
    for (unsigned earlier = 0; earlier < column && is_new; earlier++)
      is_new = !vectors[earlier] || !divides(&monomials[earlier], &monomials[column]);
    if (is_new)
      add_equation(guesses, vectors[column], columns);
  }
  return free_terms;
}

static bool is_arithmetic(const Shape *shape, const Mover *mover) {
  FOR_EACH(const Path, path, shape->paths)
    if (expr_contains(path_lookup(path, mover->place), EXPR_INDEX))
      return false;
  return mover->value != NULL;
}

GPtrArray *guess_arithmetic_terms(const Shape *shape, unsigned most) {
  GPtrArray *terms = arena_list(shape->arena), *moving = arena_list(shape->arena);
  FOR_EACH(const Mover, mover, shape->movers)
    if (is_arithmetic(shape, mover) && moving->len < most)
      g_ptr_array_insert(moving, labs(mover->step) == 1 ? 0 : -1, (void *)mover->value);
  FOR_EACH(const Expr, term, shape->fixed)
    if (moving->len && terms->len + moving->len < most)
      list_add(terms, term);
  g_ptr_array_extend(terms, moving, NULL, NULL);
  return terms;
}

// Constant steps give only linear equalities.
static bool has_varying_step(const Shape *shape) {
  FOR_EACH(const Mover, mover, shape->movers)
    FOR_EACH(const Path, path, shape->paths)
      if (is_arithmetic(shape, mover) && !affine_is_constant(shape_advance(path, mover)))
        return true;
  return shape->outer && has_varying_step(shape->outer);
}

void guess_polynomials(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  if (!has_varying_step(shape) || shape->samples->len == 0)
    return;
  GPtrArray *terms = fit(guesses, guess_arithmetic_terms(shape, 2 * MOST_FACTORS), 1);
  // The fixed terms come first, and the last of them tell least.
  for (unsigned degree = 2; degree <= HIGHEST_DEGREE; degree++) {
    PowerProduct monomials[MOST_COLUMNS];
    for (unsigned i = terms->len; i-- > 0 && !list_monomials(monomials, terms->len, degree);)
      if (!shape_moves(shape, terms->pdata[i]))
        g_ptr_array_remove_index(terms, i);
    fit(guesses, terms, degree);
  }
}
