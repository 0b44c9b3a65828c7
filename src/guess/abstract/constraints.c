#include "abstract/constraints.h"

enum { CACHED_PROBLEMS = 4, WORK_PER_QUESTION = 100 };
static const double rounding = 1e-3;

// One list as a linear program. Unknowns that it ties to no other stay out of the simplex.
typedef struct {
  const Constraint *known;
  unsigned long last_use; // 0 while it is vacant
  unsigned stamp;
  bool is_feasible;
  Simplex simplex;
  Amount directions[MOST_ROWS]; // of the rows
} Problem;

typedef struct {
  unsigned stamp; // the rest counts only if this is the problem's
  int column;     // or -1
  Interval range;
} Role;

typedef struct {
  Interval range;
  Role roles[CACHED_PROBLEMS];
} Unknown;

struct Space {
  Arena *arena;
  GArray *unknowns; // Unknown
  Problem problems[CACHED_PROBLEMS];
  unsigned long work, clock;
  unsigned stamps;
};

Space *space_new(Arena *arena) {
  Space *space = ARENA_NEW(arena, Space);
  space->arena = arena;
  space->unknowns =
      arena_own(arena, g_array_new(false, false, sizeof(Unknown)), (GDestroyNotify)g_array_unref);
  return space;
}

Arena *space_arena(const Space *space) {
  return space->arena;
}

Amount space_unknown(Space *space, Interval range) {
  Unknown unknown = {.range = range};
  g_array_append_val(space->unknowns, unknown);
  return amount_unknown(space->unknowns->len - 1);
}

unsigned long space_work(const Space *space) {
  unsigned long work = space->work;
  for (unsigned i = 0; i < CACHED_PROBLEMS; i++)
    work += space->problems[i].simplex.work;
  return work;
}

void space_charge(Space *space, unsigned long work) {
  space->work += work;
}

static Role *role_in(Space *space, const Problem *problem, unsigned number) {
  Unknown *unknown = &g_array_index(space->unknowns, Unknown, number);
  Role *role = &unknown->roles[problem - space->problems];
  if (role->stamp != problem->stamp)
    *role = (Role){problem->stamp, -1, unknown->range};
  return role;
}

static Interval intersect(Interval a, Interval b) {
  return (Interval){MAX(a.low, b.low), MIN(a.high, b.high)};
}

// Where there is no room, the oldest constraints are left out.
static void add_row(Space *space, Problem *problem, const Constraint *constraint) {
  Simplex *simplex = &problem->simplex;
  Amount sum = constraint->direction;
  for (unsigned row = 0; row < simplex->rows; row++)
    if (amount_equal(&problem->directions[row], &sum)) {
      Interval *limits = &simplex->limits[MOST_COLUMNS + row];
      *limits = intersect(*limits, constraint->range);
      return;
    }
  if (simplex->rows == MOST_ROWS || simplex->columns + sum.count > MOST_COLUMNS)
    return;
  problem->directions[simplex->rows] = sum;
  for (unsigned i = 0; i < sum.count; i++) {
    Role *role = role_in(space, problem, sum.addends[i].unknown);
    if (role->column < 0)
      role->column = (int)simplex_add_column(simplex, role->range);
    sum.addends[i].unknown = (unsigned)role->column;
  }
  simplex_add_row(simplex, sum, constraint->range);
}

static void pose(Space *space, Problem *problem, const Constraint *known) {
  problem->known = known;
  problem->stamp = ++space->stamps;
  problem->simplex.columns = problem->simplex.rows = 0;
  for (const Constraint *each = known; each; each = each->next) {
    space->work += WORK_PER_QUESTION;
    if (each->is_hole || each->direction.count > 1)
      continue;
    Role *role = role_in(space, problem, each->direction.addends[0].unknown);
    role->range = intersect(role->range, each->range);
  }
  for (const Constraint *each = known; each; each = each->next)
    if (!each->is_hole && each->direction.count > 1)
      add_row(space, problem, each);
  problem->is_feasible = simplex_start(&problem->simplex);
}

static Problem *problem_of(Space *space, const Constraint *known) {
  Problem *oldest = space->problems;
  for (Problem *problem = oldest; problem < space->problems + CACHED_PROBLEMS; problem++) {
    if (problem->last_use && problem->known == known) {
      problem->last_use = ++space->clock;
      return problem;
    }
    oldest = problem->last_use < oldest->last_use ? problem : oldest;
  }
  pose(space, oldest, known);
  oldest->last_use = ++space->clock;
  return oldest;
}

double constraints_maximum(Space *space, const Constraint *known, Amount amount) {
  if (amount.count == 0)
    return amount.is_lost ? INFINITY : (double)amount.constant;
  Problem *problem = problem_of(space, known);
  if (!problem->is_feasible)
    return -INFINITY;
  space->work += WORK_PER_QUESTION;
  int64_t scale = 1;
  Amount direction = amount_direction(amount, &scale), tied = amount_constant(0);
  double most = 0;
  for (unsigned i = 0; i < direction.count; i++) {
    const Role *role = role_in(space, problem, direction.addends[i].unknown);
    int factor = scale > 0 ? direction.addends[i].factor : -direction.addends[i].factor;
    if (role->column >= 0)
      tied.addends[tied.count++] = (Addend){(unsigned)role->column, factor};
    else
      most += factor * (factor > 0 ? role->range.high : role->range.low);
  }
  if (tied.count && !isinf(most))
    most += simplex_maximum(&problem->simplex, tied);
  most = (floor(most + rounding) * fabs((double)scale)) + (double)amount.constant;
  return fabs(most) > LARGEST_CONSTANT ? INFINITY : most;
}

Interval constraints_range(Space *space, const Constraint *known, Amount amount) {
  return (Interval){-constraints_maximum(space, known, amount_scale(amount, -1)),
                    constraints_maximum(space, known, amount)};
}

// The values of the amount's direction that put the amount in `range`.
static Constraint normalize(Amount amount, Interval range) {
  int64_t scale = 1;
  Amount direction = amount_direction(amount, &scale);
  double low = (range.low - (double)amount.constant) / (double)scale;
  double high = (range.high - (double)amount.constant) / (double)scale;
  return (Constraint){.direction = direction,
                      .range = {ceil(scale > 0 ? low : high), floor(scale > 0 ? high : low)}};
}

static bool has_hole(const Constraint *known, const Amount *direction, double value) {
  for (; known; known = known->next)
    if (known->is_hole && known->range.low == value && amount_equal(&known->direction, direction))
      return true;
  return false;
}

static void prepend(Space *space, const Constraint **known, Constraint constraint) {
  constraint.next = *known;
  *known = arena_copy(space->arena, &constraint, sizeof constraint);
}

bool constraints_confine(Space *space, const Constraint **known, Amount amount, Interval range) {
  if (amount.count == 0)
    return amount.is_lost ||
           (range.low <= (double)amount.constant && (double)amount.constant <= range.high);
  Constraint wanted = normalize(amount, range);
  Interval now = constraints_range(space, *known, wanted.direction);
  Interval met = intersect(now, wanted.range);
  while (has_hole(*known, &wanted.direction, met.low))
    met.low++;
  while (has_hole(*known, &wanted.direction, met.high))
    met.high--;
  if (met.low > met.high)
    return false;
  if (met.low == now.low && met.high == now.high)
    return true;
  // An equality is kept as one, for the grids.
  wanted.range = met.low == met.high ? met
                                     : (Interval){met.low > now.low ? met.low : -INFINITY,
                                                  met.high < now.high ? met.high : INFINITY};
  prepend(space, known, wanted);
  return true;
}

bool constraints_allow(Space *space, const Constraint *known, Amount amount, int64_t value) {
  return constraints_confine(space, &known, amount, (Interval){(double)value, (double)value});
}

bool constraints_exclude(Space *space, const Constraint **known, Amount amount, int64_t value) {
  if (amount.count == 0)
    return amount.is_lost || amount.constant != value;
  Constraint hole = normalize(amount, (Interval){(double)value, (double)value});
  double point = hole.range.low;
  if (point != hole.range.high || has_hole(*known, &hole.direction, point))
    return true;
  Interval now = constraints_range(space, *known, hole.direction);
  if (now.low == point)
    return constraints_confine(space, known, hole.direction, (Interval){point + 1, INFINITY});
  if (now.high == point)
    return constraints_confine(space, known, hole.direction, (Interval){-INFINITY, point - 1});
  hole.is_hole = true;
  if (now.low < point && point < now.high)
    prepend(space, known, hole);
  return true;
}

static bool has_bounds(const Constraint *known, const Amount *direction) {
  for (; known; known = known->next)
    if (!known->is_hole && amount_equal(&known->direction, direction))
      return true;
  return false;
}

static void add_common(Space *space, const Constraint **common, const Constraint *own,
                       const Constraint *constraint, const Constraint *other) {
  Amount direction = constraint->direction;
  if (constraint->is_hole) {
    double point = constraint->range.low;
    if (!has_hole(*common, &direction, point) &&
        !constraints_allow(space, other, direction, (int64_t)point))
      prepend(space, common, *constraint);
    return;
  }
  if (has_bounds(*common, &direction))
    return;
  Interval here = constraints_range(space, own, direction);
  Interval there = constraints_range(space, other, direction);
  Interval both = {MIN(here.low, there.low), MAX(here.high, there.high)};
  if (isfinite(both.low) || isfinite(both.high))
    prepend(space, common, (Constraint){.direction = direction, .range = both});
}

const Constraint *constraints_common(Space *space, const Constraint *one, const Constraint *two,
                                     DirectionTest wanted, void *data) {
  const Constraint *common = NULL, *sides[] = {one, two};
  for (unsigned side = 0; side < 2; side++) {
    // The newest are to stay in front.
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (const Constraint *each = sides[side]; each; each = each->next)
      if (wanted(&each->direction, data))
        list_add(list, each);
    for (unsigned i = list->len; i-- > 0;)
      add_common(space, &common, sides[side], list->pdata[i], sides[1 - side]);
  }
  return common;
}
