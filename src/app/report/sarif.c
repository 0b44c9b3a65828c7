#include "report/sarif.h"

#include "report/report.h"

#include <string.h>

#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

#define MEND_OR_STRENGTHEN                                                                         \
  "For a bug, run the counterexample and mend the code or the clause. For a weak proof, "          \
  "strengthen "                                                                                    \
  "the contract of the loop or callee that it blames."
#define GUARD_OR_REQUIRE                                                                           \
  "Guard the operation, or, if no caller can give the counterexample, say so with a requires "     \
  "clause. For a weak proof, strengthen the contract of the loop or callee that it blames."

// The name, what must hold, and what to do if it does not. The last is for any other name.
static const char *const rule_texts[][3] = {
    {"ensures", "A postcondition holds on return.", MEND_OR_STRENGTHEN},
    {"requires", "A callee's precondition holds at the call.", GUARD_OR_REQUIRE},
    {"assert", "An assertion holds.", MEND_OR_STRENGTHEN},
    {"assigns", "A function writes only what its assigns clause allows.", MEND_OR_STRENGTHEN},
    {"invariant-init", "A loop invariant holds on entry.", MEND_OR_STRENGTHEN},
    {"invariant-step", "A loop invariant is preserved.", MEND_OR_STRENGTHEN},
    {"loop-assigns", "A loop writes only what its loop assigns clause allows.", MEND_OR_STRENGTHEN},
    {"variant", "A loop variant is non-negative and decreases.", MEND_OR_STRENGTHEN},
    {"decreases", "A measure is non-negative and decreases at each recursive call.",
     MEND_OR_STRENGTHEN},
    {"terminates", "A function terminates.",
     "Give each loop a variant and each recursion a measure, or have --infer find them."},
    {"complete", "The behaviors cover every input.",
     "Add a behavior for the counterexample, or rule it out with a requires clause."},
    {"disjoint", "No input meets two behaviors.", "Narrow the assumes clauses of the behaviors."},
    {"lemma", "A lemma holds.",
     "If it is false, mend it. If it is undecided, state a simpler lemma before it."},
    {"overflow", "An integer operation does not overflow.", GUARD_OR_REQUIRE},
    {"division", "A divisor is not zero.", GUARD_OR_REQUIRE},
    {"shift", "A shift has valid operands.", GUARD_OR_REQUIRE},
    {"memory", "A memory access is valid.", GUARD_OR_REQUIRE},
    {"initialized", "A value is written before it is read.",
     "Give it a value on every path that leads here."},
    {"return", "A function whose result is used returns one.", "Return a value on every path."},
    {"unsupported", "The code uses only what the verifier models.",
     "Move the construct into a small function with a contract, so that the rest can be proved."},
    {"unknown", "A proof is complete.",
     "Read what was tried. A larger --timeout, an assertion or a lemma may complete it."},
    {"cut-off", "The run has time for every function.",
     "Run again with the same cache, which goes on from here, or raise --time-limit."},
    {"vacuous", "The axioms and the precondition can be met.",
     "Find the clauses that contradict each other, and mend one."},
    {"", "The input is well formed.", "Mend what the message names, and run proviso again."},
};

// SARIF reads braces as placeholders and brackets as links.
static json_t *message(const char *text) {
  g_autoptr(GString) escaped = g_string_new(text);
  g_string_replace(escaped, "{", "{{", 0);
  g_string_replace(escaped, "}", "}}", 0);
  g_string_replace(escaped, "](", "] (", 0);
  return json_pack("{ss}", "text", escaped->str);
}

// A file under the current directory gets a relative address, as code scanning wants.
static json_t *artifact(const json_t *place) {
  g_autofree char *path = g_canonicalize_filename(json_get_text(place, "file"), NULL);
  g_autofree char *directory = g_get_current_dir(), *root = g_strconcat(directory, "/", NULL);
  bool is_inside = g_str_has_prefix(path, root);
  g_autofree char *uri = is_inside ? g_uri_escape_string(path + strlen(root), "/", FALSE)
                                   : g_filename_to_uri(path, NULL, NULL);
  return json_pack("{ss ss*}", "uri", uri, "uriBaseId", is_inside ? "SRCROOT" : NULL);
}

static json_t *region(const json_t *place) {
  static const char *const names[][2] = {{"line", "startLine"},
                                         {"column", "startColumn"},
                                         {"end_line", "endLine"},
                                         {"end_column", "endColumn"}};
  json_t *object = json_object();
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (report_number(place, names[i][0]))
      json_object_set_new(object, names[i][1], json_integer(report_number(place, names[i][0])));
  return object;
}

static bool has_place(const json_t *place) {
  return *json_get_text(place, "file") && report_number(place, "line");
}

static json_t *location(const json_t *place, const char *text) {
  json_t *physical = has_place(place) ? json_pack("{so so}", "artifactLocation", artifact(place),
                                                  "region", region(place))
                                      : NULL;
  return json_pack("{so* so*}", "physicalLocation", physical, "message",
                   text ? message(text) : NULL);
}

static json_t *state(json_t *values) {
  json_t *object = json_object(), *value = NULL;
  const char *name = NULL;
  json_object_foreach(values, name, value)
    if (json_is_string(value))
      json_object_set_new(object, name, message(json_string_value(value)));
  return object;
}

// The steps of `key`, then the goal itself.
static json_t *code_flow(const Finding *finding, const char *key, const char *title,
                         const char *ending) {
  json_t *steps = json_array();
  FOR_EACH_JSON(step, finding->item, key)
    json_array_append_new(steps, json_pack("{so so}", "location",
                                           location(step, json_get_text(step, "text")), "state",
                                           state(json_object_get(step, "values"))));
  json_array_append_new(steps, json_pack("{so}", "location", location(finding->item, ending)));
  return json_pack("{so s[{so so}]}", "message", message(title), "threadFlows", "initialState",
                   state(json_object_get(finding->item, "inputs")), "locations", steps);
}

static json_t *code_flows(const Finding *finding) {
  if (!json_object_get(finding->item, "inputs"))
    return NULL;
  if (strcmp(finding->level, "weak") != 0)
    return json_pack("[o]", code_flow(finding, "trace", "The run that fails", finding->message));
  return json_pack(
      "[o o]",
      code_flow(finding, "contract_trace", "The run that the contracts allow", finding->message),
      code_flow(finding, "trace", "The real run", "the real run does not break this"));
}

// One change per file, as SARIF requires.
static json_t *fixes(Arena *arena, const json_t *goal) {
  json_t *changes = json_array();
  GHashTable *by_file = arena_string_map(arena);
  FOR_EACH_JSON(insertion, goal, "fix") {
    if (!json_is_string(json_object_get(insertion, "new_text")) || !has_place(insertion))
      continue;
    const char *file = json_get_text(insertion, "file");
    if (!g_hash_table_contains(by_file, file)) {
      json_t *replacements = json_array();
      g_hash_table_insert(by_file, (char *)file, replacements);
      json_array_append_new(changes, json_pack("{so so}", "artifactLocation", artifact(insertion),
                                               "replacements", replacements));
    }
    json_array_append_new(g_hash_table_lookup(by_file, file),
                          json_pack("{so s{ss}}", "deletedRegion", region(insertion),
                                    "insertedContent", "text",
                                    json_get_text(insertion, "new_text")));
  }
  if (!json_array_size(arena_json(arena, changes)))
    return NULL;
  return json_pack("[{so sO}]", "description",
                   message(arena_printf(arena, "Add %s", json_get_text(goal, "suggestion"))),
                   "artifactChanges", changes);
}

static void relate(json_t *related, const json_t *place, const char *text) {
  json_t *entry = location(place, text);
  json_object_set_new(entry, "id", json_integer((json_int_t)json_array_size(related)));
  json_array_append_new(related, entry);
}

static const char *level_of(const Finding *finding) {
  if (strcmp(finding->level, "bug") == 0 || strcmp(finding->level, "error") == 0)
    return "error";
  return strcmp(finding->level, "note") == 0 ? "note" : "warning";
}

static void add_standing(json_t *entry, const Finding *finding) {
  const char *fingerprint = json_get_text(finding->item, "fingerprint");
  if (fingerprint[0])
    json_object_set_new(entry, "partialFingerprints", json_pack("{ss}", "proviso/v1", fingerprint));
  if (json_object_get(finding->item, "accepted"))
    json_object_set_new(entry, "baselineState",
                        json_string(finding_is_accepted(finding) ? "unchanged" : "new"));
  if (finding_is_accepted(finding))
    json_object_set_new(entry, "suppressions",
                        json_pack("[{ss ss}]", "kind", "external", "status", "accepted"));
}

static json_t *result(Arena *arena, const Finding *finding) {
  json_t *related = json_array(), *place = location(finding->item, NULL);
  FOR_EACH_JSON(blame, finding->item, "blame")
    relate(related, blame, report_blame_text(arena, blame));
  if (json_object_get(finding->item, "site"))
    relate(related, json_object_get(finding->item, "site"), "reached through this call");
  const char *text = finding_text(arena, finding);
  if (finding->unit) {
    text = arena_printf(arena, "%s: %s", finding->level, text);
    json_object_set_new(place, "logicalLocations",
                        json_pack("[{ss}]", "name", json_get_text(finding->unit, "name")));
  }
  json_t *entry =
      json_pack("{ss ss so s[o] so so* so* s{ss*}}", "ruleId", finding->rule, "level",
                level_of(finding), "message", message(text), "locations", place, "relatedLocations",
                related, "codeFlows", code_flows(finding), "fixes", fixes(arena, finding->item),
                "properties", "verdict", finding->unit ? finding->level : NULL);
  add_standing(entry, finding);
  return entry;
}

static json_t *rule(const char *name) {
  size_t row = 0;
  while (row + 1 < G_N_ELEMENTS(rule_texts) && strcmp(name, rule_texts[row][0]) != 0)
    row++;
  g_autofree char *full = g_strconcat(
      rule_texts[row][1], " proviso reports each place where it has not shown that.", NULL);
  return json_pack("{ss so so so}", "id", name, "shortDescription", message(rule_texts[row][1]),
                   "fullDescription", message(full), "help", message(rule_texts[row][2]));
}

static json_t *notification(const json_t *place, const char *level, const char *text) {
  return json_pack("{ss so so*}", "level", level, "message", message(text), "locations",
                   has_place(place) ? json_pack("[o]", location(place, NULL)) : NULL);
}

char *sarif_log(const json_t *report) {
  Arena *arena = arena_new();
  json_t *results = json_array(), *rules = json_array(), *notifications = json_array();
  GHashTable *named = arena_string_map(arena);
  const GPtrArray *findings = findings_of_report(arena, report);
  FOR_EACH(const Finding, finding, findings) {
    if (!has_place(finding->item)) {
      json_array_append_new(notifications, notification(NULL, level_of(finding), finding->message));
      continue;
    }
    if (g_hash_table_add(named, (char *)finding->rule))
      json_array_append_new(rules, rule(finding->rule));
    json_array_append_new(results, result(arena, finding));
  }
  FOR_EACH_JSON(assumption, report, "assumptions") {
    const char *text = arena_printf(arena, "assumed: %s", json_get_text(assumption, "text"));
    json_array_append_new(notifications, notification(assumption, "note", text));
  }
  g_autofree char *directory = g_get_current_dir();
  g_autofree char *root = g_filename_to_uri(arena_printf(arena, "%s/", directory), NULL, NULL);
  json_t *run = json_pack("{s{s{ss ss so}} s[{sb so}] s{s{ss}} ss so s{ss}}", "tool", "driver",
                          "name", "proviso", "version", PROVISO_VERSION, "rules", rules,
                          "invocations", "executionSuccessful", !report_is(report, "error"),
                          "toolExecutionNotifications", notifications, "originalUriBaseIds",
                          "SRCROOT", "uri", root, "columnKind", "unicodeCodePoints", "results",
                          results, "properties", "verdict", json_get_text(report, "verdict"));
  json_t *log = json_pack("{ss ss s[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run);
  char *text = json_dumps(arena_json(arena, log), JSON_INDENT(2));
  arena_free(arena);
  return text;
}
