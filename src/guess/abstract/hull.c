#include "abstract/hull.h"

// After this many rises a bound goes straight to its highest threshold.
enum { PATIENT_RISES = 2 };

GArray *templates_new(Arena *arena) {
  return arena_own(arena, g_array_new(false, false, sizeof(Template)),
                   (GDestroyNotify)g_array_unref);
}

void templates_add(GArray *templates, Amount sum) {
  if (sum.count == 0)
    return;
  int64_t threshold = -sum.constant;
  sum.constant = 0;
  unsigned index = 0;
  while (index < templates->len &&
         !amount_equal(&g_array_index(templates, Template, index).sum, &sum))
    index++;
  if (index == templates->len)
    g_array_append_vals(templates, &(Template){.sum = sum}, 1);
  Template *template = &g_array_index(templates, Template, index);
  for (unsigned i = 0; i < template->threshold_count; i++)
    if (template->thresholds[i] == threshold)
      return;
  int64_t *last = &template->thresholds[MOST_THRESHOLDS - 1];
  if (template->threshold_count < MOST_THRESHOLDS)
    template->thresholds[template->threshold_count++] = threshold;
  else
    *last = MAX(*last, threshold);
}

static const Template *template_at(const Hull *hull, unsigned index) {
  return &g_array_index(hull->templates, Template, index);
}

Hull *hull_new(Arena *arena, unsigned size, const GArray *templates) {
  Hull *hull = ARENA_NEW(arena, Hull);
  *hull = (Hull){templates, ARENA_ARRAY(arena, HullBound, templates->len + 1),
                 grid_new(arena, size), true, false};
  for (unsigned i = 0; i < templates->len; i++)
    hull->bounds[i] = (HullBound){-INFINITY, -INFINITY, -INFINITY, 0};
  return hull;
}

void hull_cover(Hull *hull, Space *space, const Constraint *known, const Amount *values) {
  size_t size = hull->grid.size;
  space_charge(space, size * size * 20);
  hull->has_grown |= grid_cover(&hull->grid, known, values);
  for (unsigned i = 0; i < hull->templates->len; i++) {
    HullBound *bound = &hull->bounds[i];
    if (bound->latest < INFINITY && bound->settled < INFINITY) {
      double most =
          constraints_maximum(space, known, amount_substitute(template_at(hull, i)->sum, values));
      bound->latest = MAX(bound->latest, most);
    }
  }
}

void hull_join(Hull *hull, const Hull *other) {
  grid_join(&hull->grid, &other->grid);
  for (unsigned i = 0; i < hull->templates->len; i++)
    hull->bounds[i].most = MAX(hull->bounds[i].most, other->bounds[i].most);
}

bool hull_is_exceeded(const Hull *hull) {
  for (unsigned i = 0; i < hull->templates->len; i++)
    if (hull->bounds[i].latest > hull->bounds[i].most)
      return true;
  return hull->has_grown;
}

static double next_threshold(const Template *template, const HullBound *bound) {
  double least = INFINITY, greatest = -INFINITY;
  for (unsigned i = 0; i < template->threshold_count; i++) {
    double threshold = (double)template->thresholds[i];
    greatest = MAX(greatest, threshold);
    if (threshold >= bound->latest)
      least = MIN(least, threshold);
  }
  return bound->rises > PATIENT_RISES ? MAX(least, greatest) : least;
}

static bool end_round(Hull *hull, bool widens) {
  bool has_changed = hull_is_exceeded(hull);
  for (unsigned i = 0; i < hull->templates->len; i++) {
    HullBound *bound = &hull->bounds[i];
    if (bound->latest > bound->most) {
      bound->most = widens ? next_threshold(template_at(hull, i), bound) : bound->latest;
      bound->rises += widens;
    }
    bound->latest = -INFINITY;
  }
  hull->is_new = hull->grid.is_empty;
  hull->has_grown = false;
  return has_changed;
}

bool hull_extend(Hull *hull) {
  return end_round(hull, false);
}

bool hull_widen(Hull *hull) {
  return end_round(hull, !hull->is_new);
}

bool hull_narrow(Hull *hull) {
  bool has_changed = false;
  for (unsigned i = 0; i < hull->templates->len; i++) {
    HullBound *bound = &hull->bounds[i];
    double needed = MAX(bound->latest, bound->settled);
    if (needed < bound->most && needed > -INFINITY) {
      bound->most = needed;
      has_changed = true;
    }
    bound->latest = -INFINITY;
  }
  return has_changed;
}

void hull_settle(Hull *hull) {
  for (unsigned i = 0; i < hull->templates->len; i++)
    hull->bounds[i].settled = hull->bounds[i].most;
}

bool hull_impose(const Hull *hull, Space *space, const Constraint **known, Amount *values,
                 unsigned given) {
  if (!grid_impose(&hull->grid, space, known, values, given))
    return false;
  for (unsigned i = 0; i < hull->templates->len; i++) {
    double most = hull->bounds[i].most;
    if (most == INFINITY)
      continue;
    Amount sum = amount_substitute(template_at(hull, i)->sum, values);
    if (constraints_maximum(space, *known, sum) > most &&
        !constraints_confine(space, known, sum, (Interval){-INFINITY, most}))
      return false;
  }
  return true;
}
