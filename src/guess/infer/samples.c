#include "infer/samples.h"

#include "run/interpreter.h"
#include "run/random_inputs.h"

enum {
  RUNS = 48,
  SHORT_RUNS = 12, // those that hardly go round a loop
  TRIES = 300,     // some miss the precondition
  STEPS_PER_RUN = 6000,
  STEPS_PER_LONG_RUN = 60000, // one may take these, if others stop short of a loop
  STEPS_IN_ALL = 120000,
  MOST_SAMPLES = 240, // of one loop
  MOST_PER_RUN = 12,
  MOST_EXITS_PER_RUN = 6,
};

// What one run has seen of one loop.
typedef struct {
  GPtrArray *states, *exits; // Snapshot
  const Snapshot *latest;    // if it was not taken
} Sighting;

typedef struct {
  const GPtrArray *shapes;
  Sighting *sightings; // one for each shape
} Sampler;

// The last state at a loop's top is the one that breaks a bound that is off by one.
static void take_exit(Sighting *sighting) {
  if (sighting->exits->len == MOST_EXITS_PER_RUN)
    g_ptr_array_remove_index(sighting->exits, MOST_EXITS_PER_RUN / 2);
  if (sighting->latest)
    list_add(sighting->exits, g_steal_pointer(&sighting->latest));
}

static bool take_sample(const Stmt *loop, const Stmt *site, unsigned iteration, const Snapshot *now,
                        void *data) {
  (void)site;
  const Sampler *sampler = data;
  for (unsigned i = 0; i < sampler->shapes->len; i++) {
    Sighting *sighting = &sampler->sightings[i];
    if (((const Shape *)sampler->shapes->pdata[i])->loop != loop)
      continue;
    if (iteration == 0)
      take_exit(sighting);
    sighting->latest = now;
    if (sighting->states->len < MOST_PER_RUN && (iteration < 8 || iteration % 7 == 0))
      list_add(sighting->states, g_steal_pointer(&sighting->latest));
  }
  return true;
}

static void keep_samples(const Sampler *sampler) {
  for (unsigned i = 0; i < sampler->shapes->len; i++) {
    GPtrArray *samples = ((const Shape *)sampler->shapes->pdata[i])->samples;
    take_exit(&sampler->sightings[i]);
    if (samples->len < MOST_SAMPLES) {
      g_ptr_array_extend(samples, sampler->sightings[i].states, NULL, NULL);
      g_ptr_array_extend(samples, sampler->sightings[i].exits, NULL, NULL);
    }
  }
}

static unsigned fewest_samples(const GPtrArray *shapes) {
  unsigned fewest = MOST_SAMPLES;
  FOR_EACH(const Shape, shape, shapes)
    fewest = MIN(fewest, shape->samples->len);
  return fewest;
}

// `broken` gets the goals that some run breaks; if it is NULL, the runs check no annotation.
// Returns how many were stopped.
static unsigned take_runs(Arena *arena, const Program *program, const Function *function,
                          const GPtrArray *shapes, GPtrArray *broken) {
  const Hints *hints = hints_new(arena, function, NULL);
  unsigned long steps = 0;
  unsigned runs = 0, short_runs = 0, stopped = 0;
  for (unsigned seed = 0;
       seed < TRIES && runs < RUNS && steps < STEPS_IN_ALL && fewest_samples(shapes) < MOST_SAMPLES;
       seed++) {
    Inputs *inputs = inputs_new(arena, function);
    Sampler sampler = {shapes, ARENA_ARRAY(arena, Sighting, shapes->len + 1)};
    for (unsigned i = 0; i < shapes->len; i++)
      sampler.sightings[i] = (Sighting){arena_list(arena), arena_list(arena), NULL};
    bool is_long = stopped == 3 && stopped == runs;
    RunOptions options = {.step_limit = is_long ? STEPS_PER_LONG_RUN : STEPS_PER_RUN,
                          .supplier = random_supplier(arena, hints, inputs, seed, 3 + seed % 4 * 2),
                          .ignores_annotations = !broken,
                          .skips_assertions = !broken,
                          .data = &sampler,
                          .on_loop_top = take_sample};
    const Run *run = run_function(arena, program, inputs, &options);
    steps += run->steps_taken;
    if (run->status == RUN_EXCLUDED || run->is_uncertain)
      continue;
    if (run->status == RUN_BROKEN && broken)
      list_add(broken, &run->breach.goal);
    if (run->longest_loop > 1 || short_runs++ < SHORT_RUNS) {
      keep_samples(&sampler);
      runs++;
      stopped += run->status == RUN_STOPPED;
    }
  }
  return stopped;
}

static bool has_deep_claim(const GPtrArray *shapes) {
  FOR_EACH(const Shape, shape, shapes)
    if (shape_has_deep_claim(shape))
      return true;
  return false;
}

GPtrArray *samples_collect(Arena *arena, const Program *program, const Function *function,
                           const GPtrArray *shapes) {
  GPtrArray *broken = arena_list(arena);
  // Quantified annotations can use up the steps of just those runs that change anything.
  if (take_runs(arena, program, function, shapes, broken) > 0 && has_deep_claim(shapes)) {
    FOR_EACH(const Shape, shape, shapes)
      g_ptr_array_set_size(shape->samples, MIN(shape->samples->len, MOST_SAMPLES / 8));
    take_runs(arena, program, function, shapes, NULL);
  }
  return broken;
}
