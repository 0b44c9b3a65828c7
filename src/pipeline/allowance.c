#include "pipeline/allowance.h"

#include "base/limit.h"
#include "pipeline/budget.h"

#include <math.h>

enum { PROCESSORS = 2 };

Allowance *allowance_of(const Program *program, const Settings *settings) {
  static const char memo_key;
  GHashTable *memo = program_memo(program, &memo_key);
  if (!g_hash_table_contains(memo, program)) {
    bool applies = settings->automatic && !isfinite(limit_seconds_left());
    Allowance allowance = {applies ? SHARES_OF_AUTOMATIC_RUN * goal_budget(settings) : INFINITY,
                           SHARES_KEPT_FOR_FUNCTIONS * goal_budget(settings),
                           LEAST_SHARE_OF_A_FUNCTION * MAX(settings->timeout, 4),
                           MOST_SHARES_OF_A_FUNCTION * goal_budget(settings)};
    g_hash_table_insert(memo, (void *)program,
                        arena_copy(program->arena, &allowance, sizeof allowance));
  }
  return g_hash_table_lookup(memo, program);
}

double allowance_fair_share(const Allowance *allowance, double part, size_t count) {
  double left = allowance->left - (part < 1 ? allowance->kept : 0);
  return MAX(left, 0) * part * PROCESSORS / (double)MAX(count, PROCESSORS);
}

double allowance_share(const Allowance *allowance, double part, size_t count) {
  double share = allowance_fair_share(allowance, part, count);
  return isfinite(share) ? CLAMP(share, allowance->least_share, allowance->most_share) : 0;
}

void allowance_charge(Allowance *allowance, double in_all, double longest) {
  allowance->left -= MAX(in_all / PROCESSORS, longest);
}
