#include "diagnose/causes.h"

#include "core/document.h"
#include "diagnose/finding.h"

bool failure_is(const Failure *failure, const char *verdict) {
  return report_is(failure->finding, verdict);
}

static bool is_loop(const Stmt *statement) {
  return statement && statement->kind == STMT_LOOP;
}

void inquiry_set_aside(Inquiry *inquiry) {
  for (const Case *cause = inquiry->cases; cause < inquiry->cases + inquiry->count; cause++) {
    const Failure *bug = cause->failure;
    if (!failure_is(bug, "bug") || !is_loop(bug->goal.statement))
      continue;
    for (Case *which = inquiry->cases; which < inquiry->cases + inquiry->count; which++) {
      if (which->failure->finding || which->failure->goal.statement != bug->goal.statement)
        continue;
      which->failure->finding = finding_set_aside(&bug->goal);
      which->failure->follows = bug;
      which->is_open = false;
    }
  }
}

static bool same_statements(const GPtrArray *a, const GPtrArray *b) {
  FOR_EACH(const Stmt, statement, a) {
    if (!g_ptr_array_find((GPtrArray *)b, statement, NULL))
      return false;
  }
  return a->len == b->len;
}

static bool differs_from(const Stmt *statement, void *sought) {
  const Stmt **wanted = sought;
  *wanted = *wanted == statement ? NULL : *wanted;
  return *wanted != NULL;
}

// A loop that runs too far leaves its array, and its invariant too if the array is longer.
static bool is_same_overrun(const Failure *access, const Failure *owed) {
  const Stmt *missing = access->goal.statement;
  if (access->goal.kind != GOAL_MEMORY || !missing || !is_loop(owed->goal.statement))
    return false;
  stmt_walk(owed->goal.statement, differs_from, (void *)&missing);
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(access->finding, "inputs"), name, value) {
    const json_t *other = json_object_get(json_object_get(owed->finding, "inputs"), name);
    if (other && !json_equal(value, other))
      return false;
  }
  return !missing;
}

static bool is_inner_overflow(const Goal *inner, const Goal *outer) {
  Range part = goal_range(inner), whole = goal_range(outer);
  return inner->kind == GOAL_OVERFLOW && outer->kind == GOAL_OVERFLOW && part.file == whole.file &&
         whole.start <= part.start && part.end <= whole.end;
}

// An access that leaves its array may go on to leave the whole object.
static bool is_same_access(const Goal *a, const Goal *b) {
  Range one = goal_range(a), other = goal_range(b);
  bool leaves_array = (a->clause && a->clause->check == CHECK_SUBOBJECT) ||
                      (b->clause && b->clause->check == CHECK_SUBOBJECT);
  return leaves_array && a->site == b->site && one.file == other.file && one.start == other.start &&
         one.end == other.end;
}

static bool has_same_cause(const Failure *earlier, const Failure *later) {
  const Clause *a = earlier->goal.clause, *b = later->goal.clause;
  if (failure_is(later, "weak")) {
    // A wrong invariant is mended before anyone can say whether it is too weak.
    if (failure_is(earlier, "bug"))
      return is_loop(earlier->goal.statement) &&
             g_ptr_array_find(later->blamed, earlier->goal.statement, NULL);
    return failure_is(earlier, "weak") && same_statements(earlier->blamed, later->blamed);
  }
  if (failure_is(later, "unknown"))
    return earlier->finding && !failure_is(earlier, "unknown") && later->goal.statement &&
           later->goal.statement == earlier->goal.statement && later->goal.statement->loop;
  if (!failure_is(earlier, "bug") || !failure_is(later, "bug"))
    return false;
  const char *cause = json_get_text(later->finding, "cause");
  if (cause[0] && g_str_equal(cause, json_get_text(earlier->finding, "cause")))
    return true;
  if (!cause[0] && !json_object_get(earlier->finding, "cause") &&
      is_same_access(&earlier->goal, &later->goal))
    return true;
  if (is_same_overrun(earlier, later) || is_inner_overflow(&earlier->goal, &later->goal))
    return true;
  return a && a == b && earlier->goal.statement == later->goal.statement &&
         earlier->goal.site == later->goal.site;
}

const Failure *failure_root(const Failure *failure) {
  return failure->follows ? failure_root(failure->follows) : failure;
}

void failures_join(const GPtrArray *failures) {
  for (unsigned i = 0; i < failures->len; i++) {
    Failure *later = failures->pdata[i];
    for (unsigned j = 0; j < i && !later->follows; j++)
      if (failure_root(failures->pdata[j]) != later && has_same_cause(failures->pdata[j], later))
        later->follows = failures->pdata[j];
  }
  FOR_EACH(Failure, failure, failures)
    failure->follows = failure->follows ? failure_root(failure) : NULL;
}
