#include "infer/samples.h"

#include "run/interpreter.h"
#include "run/random_inputs.h"

enum {
  RUNS = 48,
  SHORT_RUNS = 12, // those that hardly go round a loop
  TRIES = 300,     // some miss the precondition
  STEPS_PER_RUN = 6000,
  STEPS_IN_ALL = 100000,
  MOST_SAMPLES = 200, // of one loop
  MOST_PER_RUN = 12,
};

typedef struct {
  const GPtrArray *shapes;
  unsigned *taken; // in this run, for each shape
} Sampler;

static bool take_sample(const Stmt *loop, const Stmt *site, unsigned iteration, const Snapshot *now,
                        void *data) {
  (void)site;
  const Sampler *sampler = data;
  bool wants_more = false;
  for (unsigned i = 0; i < sampler->shapes->len; i++) {
    Shape *shape = sampler->shapes->pdata[i];
    bool has_room = sampler->taken[i] < MOST_PER_RUN && shape->samples->len < MOST_SAMPLES;
    wants_more |= has_room;
    if (shape->loop == loop && has_room && (iteration < 8 || iteration % 7 == 0)) {
      list_add(shape->samples, now);
      sampler->taken[i]++;
    }
  }
  return wants_more;
}

GPtrArray *samples_collect(Arena *arena, const Program *program, const Function *function,
                           const GPtrArray *shapes) {
  GPtrArray *broken = arena_list(arena);
  const Hints *hints = hints_new(arena, function, NULL);
  unsigned long steps = 0;
  unsigned short_runs = 0;
  for (unsigned seed = 0, runs = 0; seed < TRIES && runs < RUNS && steps < STEPS_IN_ALL; seed++) {
    Inputs *inputs = inputs_new(arena, function);
    Sampler sampler = {shapes, ARENA_ARRAY(arena, unsigned, shapes->len + 1)};
    RunOptions options = {.step_limit = STEPS_PER_RUN,
                          .supplier = random_supplier(arena, hints, inputs, seed, 3 + seed % 4 * 2),
                          .data = &sampler,
                          .on_loop_top = take_sample};
    const Run *run = run_function(arena, program, inputs, &options);
    steps += run->steps_taken;
    if (run->status == RUN_BROKEN && !run->is_uncertain)
      list_add(broken, &run->breach.goal);
    bool is_kept = run->status != RUN_EXCLUDED && !run->is_uncertain &&
                   (run->longest_loop > 1 || short_runs++ < SHORT_RUNS);
    runs += is_kept;
    for (unsigned i = 0; i < shapes->len && !is_kept; i++) {
      GPtrArray *samples = ((const Shape *)shapes->pdata[i])->samples;
      g_ptr_array_set_size(samples, (int)(samples->len - sampler.taken[i]));
    }
  }
  return broken;
}
