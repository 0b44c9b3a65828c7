#include "report/report.h"

#include <limits.h>
#include <string.h>

void report_add_diagnostics(json_t *report, const Diagnostics *diagnostics) {
  json_t *all = json_array();
  FOR_EACH(const Diagnostic, diagnostic, diagnostics->items)
    json_array_append_new(all, json_diagnostic(diagnostic));
  json_array_extend(all, json_object_get(report, "diagnostics"));
  json_object_set_new(report, "diagnostics", all);
}

unsigned report_number(const json_t *object, const char *key) {
  json_int_t number = json_integer_value(json_object_get(object, key));
  return number >= 0 && number <= INT_MAX ? (unsigned)number : 0;
}

char *report_unit_key(Arena *arena, const json_t *unit) {
  return arena_printf(arena, "%s:%u:%s", json_get_text(unit, "file"), report_number(unit, "line"),
                      json_get_text(unit, "name"));
}

GPtrArray *report_units(Arena *arena, const json_t *report) {
  GPtrArray *units = arena_list(arena);
  FOR_EACH_JSON(function, report, "functions")
    list_add(units, function);
  FOR_EACH_JSON(lemma, report, "lemmas")
    list_add(units, lemma);
  return units;
}

static void add_finding(Arena *arena, GPtrArray *findings, Finding finding) {
  list_add(findings, arena_copy(arena, &finding, sizeof finding));
}

void findings_of_diagnostics(Arena *arena, const json_t *report, GPtrArray *findings) {
  FOR_EACH_JSON(item, report, "diagnostics")
    add_finding(arena, findings,
                (Finding){json_get_text(item, "severity"), json_get_text(item, "code"),
                          json_get_text(item, "message"), item, NULL});
}

static bool is_accepted(const json_t *item) {
  return json_is_true(json_object_get(item, "accepted"));
}

bool finding_is_accepted(const Finding *finding) {
  return is_accepted(finding->item);
}

// A new finding does not hide behind an accepted one.
static bool is_explained(const json_t *unit, const json_t *goal) {
  const json_t *first =
      json_array_get(json_object_get(unit, "goals"), report_number(goal, "follows"));
  return json_object_get(goal, "follows") && (is_accepted(goal) || !is_accepted(first));
}

// Another function shows the same bug. Against a baseline, each new one counts.
static bool is_echo(const json_t *goal) {
  return json_object_get(goal, "same_as") && !json_is_false(json_object_get(goal, "accepted"));
}

static bool has_echo(const json_t *unit) {
  FOR_EACH_JSON(goal, unit, "goals")
    if (is_echo(goal))
      return true;
  return false;
}

static void add_failed_goals(Arena *arena, const json_t *unit, bool bugs, bool followers,
                             GPtrArray *findings) {
  FOR_EACH_JSON(goal, unit, "goals") {
    // The construct itself is the one finding for those that are unsupported.
    if (report_is(goal, "proved") || report_is(goal, "unsupported") ||
        report_is(goal, "bug") != bugs || json_object_get(goal, "cut_off") ||
        (!followers && (is_explained(unit, goal) || is_echo(goal))))
      continue;
    const char *kind = json_get_text(goal, "kind"), *message = json_get_text(goal, "message");
    if (!*message)
      message = arena_printf(arena, "this goal (%s) is not proved", kind);
    add_finding(arena, findings,
                (Finding){json_get_text(goal, "verdict"), kind, message, goal, unit});
  }
}

static void add_unit(Arena *arena, const json_t *unit, bool followers, GPtrArray *findings) {
  if (report_is(unit, "proved"))
    return;
  unsigned before = findings->len;
  const char *name = json_get_text(unit, "name");
  const json_t *construct = json_object_get(unit, "unsupported");
  if (construct) {
    const char *message = arena_printf(arena, "'%s' uses what is not modelled: %s", name,
                                       json_get_text(construct, "text"));
    add_finding(arena, findings, (Finding){"unsupported", "unsupported", message, construct, unit});
  }
  add_failed_goals(arena, unit, true, followers, findings);
  add_failed_goals(arena, unit, false, followers, findings);
  const char *message = json_get_text(unit, "message"), *verdict = json_get_text(unit, "verdict");
  if (json_object_get(unit, "cut_off"))
    add_finding(arena, findings, (Finding){"unknown", "cut-off", message, unit, unit});
  else if (*message || (findings->len == before && !has_echo(unit)))
    add_finding(arena, findings,
                (Finding){verdict, verdict,
                          *message ? message : arena_printf(arena, "'%s' is not proved", name),
                          unit, unit});
}

void findings_of_unit(Arena *arena, const json_t *unit, GPtrArray *findings) {
  add_unit(arena, unit, false, findings);
}

void findings_with_followers(Arena *arena, const json_t *unit, GPtrArray *findings) {
  add_unit(arena, unit, true, findings);
}

GPtrArray *findings_of_report(Arena *arena, const json_t *report) {
  GPtrArray *findings = arena_list(arena), *units = report_units(arena, report);
  findings_of_diagnostics(arena, report, findings);
  FOR_EACH(const json_t, unit, units)
    findings_of_unit(arena, unit, findings);
  return findings;
}

const char *report_join(Arena *arena, const json_t *object, const char *key,
                        const char *separator) {
  g_autoptr(GString) text = g_string_new(NULL);
  FOR_EACH_JSON(item, object, key)
    if (json_is_string(item))
      g_string_append_printf(text, "%s%s", text->len ? separator : "", json_string_value(item));
  return arena_strdup(arena, text->str);
}

const char *finding_text(Arena *arena, const Finding *finding) {
  const char *details = report_join(arena, finding->item, "details", "\n");
  return *details ? arena_printf(arena, "%s\n%s", finding->message, details) : finding->message;
}

const char *report_blame_text(Arena *arena, const json_t *blame) {
  if (strcmp(json_get_text(blame, "kind"), "call") == 0)
    return arena_printf(arena, "the contract of '%s' is too weak for this call",
                        json_get_text(blame, "name"));
  return "the contract of this loop is too weak";
}

static void tally_units(GString *text, const json_t *report, const char *key, const char *noun) {
  size_t total = json_array_size(json_object_get(report, key));
  g_string_append_printf(text, "%zu %s%s", total, noun, total == 1 ? "" : "s");
  for (size_t i = G_N_ELEMENTS(report_verdicts) - 1; total && i-- > 0;) {
    unsigned count = 0;
    FOR_EACH_JSON(unit, report, key)
      count += report_is(unit, report_verdicts[i]);
    bool is_first = !report_verdicts[i + 1];
    if (count || is_first)
      g_string_append_printf(text, "%s %u %s", is_first ? ":" : ",", count, report_verdicts[i]);
  }
}

const char *report_tally(Arena *arena, const json_t *report) {
  g_autoptr(GString) text = g_string_new(NULL);
  bool has_lemmas = json_array_size(json_object_get(report, "lemmas"));
  if (!has_lemmas || json_array_size(json_object_get(report, "functions")))
    tally_units(text, report, "functions", "function");
  if (has_lemmas)
    tally_units(g_string_append(text, text->len ? "; " : ""), report, "lemmas", "lemma");
  return arena_strdup(arena, text->str);
}

const char *report_baseline_tally(Arena *arena, const json_t *baseline) {
  size_t gone = json_array_size(json_object_get(baseline, "gone"));
  return arena_printf(arena, "baseline %s: %u new, %u accepted%s", json_get_text(baseline, "file"),
                      report_number(baseline, "new"), report_number(baseline, "accepted"),
                      gone ? arena_printf(arena, ", %zu gone", gone) : "");
}

void report_count_goals(const json_t *unit, unsigned *proved, unsigned *total) {
  FOR_EACH_JSON(goal, unit, "goals") {
    *proved += report_is(goal, "proved");
    ++*total;
  }
}
