#include "report/text.h"

#include "report/report.h"

#include <string.h>
#include <unistd.h>

#define SCREEN_WIDTH 120
#define TAB_WIDTH 4
#define MOST_QUOTED_LINES 4
#define MOST_NAME_WIDTH 48
// A longer source line is cut to this many characters around the marked part.
#define MOST_QUOTED_CHARACTERS (SCREEN_WIDTH - 14)

#define PLAIN ""
#define BOLD "1"
#define RED "1;31"
#define GREEN "1;32"
#define YELLOW "1;33"
#define MAGENTA "1;35"
#define CYAN "1;36"

typedef struct {
  Arena *arena;
  FILE *stream;
  Sources *sources;
  bool has_colour;
  json_t *printed; // the key of each early finding, to its advice; may be NULL
} Printer;

bool text_is_terminal(FILE *stream) {
  return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static Printer printer_new(FILE *stream, Sources *sources) {
  const char *no_colour = g_getenv("NO_COLOR");
  return (Printer){arena_new(), stream, sources,
                   text_is_terminal(stream) && !(no_colour && *no_colour), NULL};
}

// Control characters from the user's files must not reach the terminal.
G_GNUC_PRINTF(3, 4)
static void put(const Printer *printer, const char *style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  for (char *at = text; *at; at++)
    if (g_ascii_iscntrl(*at) && *at != '\n')
      *at = *at == '\t' ? ' ' : '?';
    else if (*at == '\xC2' && (at[1] & 0xE0) == 0x80) // U+0080 to U+009F
      at[1] = '\xBF';
  if (printer->has_colour && *style)
    fprintf(printer->stream, "\033[%sm%s\033[0m", style, text);
  else
    fputs(text, printer->stream);
}

static const char *style_of(const char *level) {
  static const char *const styles[][2] = {{"bug", RED},      {"error", RED}, {"weak", YELLOW},
                                          {"proved", GREEN}, {"note", CYAN}, {"inferred", GREEN}};
  for (size_t i = 0; i < G_N_ELEMENTS(styles); i++)
    if (strcmp(level, styles[i][0]) == 0)
      return styles[i][1];
  return MAGENTA;
}

static unsigned width_of(gunichar character) {
  if (character == '\t')
    return TAB_WIDTH;
  return g_unichar_iszerowidth(character) ? 0 : 1 + (g_unichar_iswide(character) != 0);
}

// Marks the columns from `from` up to `to`, or all the text if `from` is 0.
static void quote_line(const Printer *printer, const char *line, unsigned number, unsigned from,
                       unsigned to, const char *style) {
  bool starts = from != 0;
  if (!starts)
    from = 1 + (unsigned)strspn(line, " \t@");
  unsigned length = (unsigned)g_utf8_strlen(line, -1), first = 1, column = 1;
  if (length > MOST_QUOTED_CHARACTERS && from > MOST_QUOTED_CHARACTERS / 2)
    first = from - MOST_QUOTED_CHARACTERS / 4;
  g_autoptr(GString) text = g_string_new(first > 1 ? "..." : "");
  unsigned margin = (unsigned)text->len, marked = 0;
  for (; *line && column < first + MOST_QUOTED_CHARACTERS;
       line = g_utf8_next_char(line), column++) {
    gunichar character = g_utf8_get_char(line);
    if (column < first)
      continue;
    if (character == '\t')
      g_string_append_printf(text, "%*s", TAB_WIDTH, "");
    else
      g_string_append_unichar(text, character);
    if (column < from)
      margin += width_of(character);
    else if (column < to)
      marked += width_of(character);
  }
  put(printer, PLAIN, "%5u | %s%s\n", number, text->str, *line ? "..." : "");
  if (!starts && !marked)
    return;
  g_autofree char *marks = g_strnfill(MAX(marked, 1), '~');
  marks[0] = starts ? '^' : '~';
  put(printer, PLAIN, "      | %*s", (int)margin, "");
  put(printer, style, "%s", marks);
  put(printer, PLAIN, "\n");
}

static void quote(const Printer *printer, const json_t *place, const char *style,
                  unsigned most_lines) {
  const SourceFile *file = sources_find(printer->sources, json_get_text(place, "file"));
  unsigned first = report_number(place, "line"),
           last = MAX(first, report_number(place, "end_line"));
  if (!file || !file->length || !first)
    return;
  for (unsigned line = first; line <= MIN(last, file->line_starts->len); line++) {
    if (line == first + most_lines)
      break;
    quote_line(printer, source_line(printer->arena, file, line), line,
               line == first ? MAX(report_number(place, "column"), 1) : 0,
               line == last ? report_number(place, "end_column") : G_MAXUINT, style);
  }
}

static void put_heading(const Printer *printer, const json_t *place, const char *level,
                        const char *message) {
  const char *file = json_get_text(place, "file");
  if (report_number(place, "line"))
    put(printer, BOLD, "%s:%u:%u: ", file, report_number(place, "line"),
        MAX(report_number(place, "column"), 1));
  else
    put(printer, BOLD, "%s: ", *file ? file : "proviso");
  put(printer, style_of(level), "%s: ", level);
  put(printer, BOLD, "%s", message);
  put(printer, PLAIN, "\n");
}

static void put_note(const Printer *printer, const json_t *place, const char *message) {
  put_heading(printer, place, "note", message);
  quote(printer, place, CYAN, 1);
}

// Where a line should end that has `room` characters for `text`: after a clause or an item if one
// ends late enough, else after a word. A word that is too long stays whole.
static const char *line_break(const char *text, long room) {
  if (g_utf8_strlen(text, -1) <= room)
    return text + strlen(text);
  const char *limit = g_utf8_offset_to_pointer(text, room + 1);
  for (const char *const *mark = (const char *[]){"; ", ", ", "& ", "> ", " ", NULL}; *mark;
       mark++) {
    const char *found = g_strrstr_len(text, limit - text, *mark);
    if (found && found - text > (mark[1] ? room / 2 : (long)strspn(text, " ")))
      return found + strlen(*mark) - 1;
  }
  return limit + strcspn(limit, " ");
}

// The rest of a line that has `indent` characters already, and further lines if it takes them.
static void put_wrapped(const Printer *printer, int indent, const char *text) {
  for (int column = indent;; column = indent + 4) {
    const char *end = line_break(text, SCREEN_WIDTH - column);
    put(printer, PLAIN, "%.*s\n", (int)(end - text), text);
    if (!*end)
      return;
    text = end + 1;
    put(printer, PLAIN, "%*s", indent + 4, "");
  }
}

static void put_detail(const Printer *printer, const char *text) {
  put(printer, PLAIN, "  ");
  put_wrapped(printer, 2, text);
}

static void put_added(const Printer *printer, unsigned line, const char *clause) {
  if (line)
    put(printer, GREEN, "%5u + ", line);
  else
    put(printer, GREEN, "      + ");
  put_wrapped(printer, strlen("      + "), clause);
}

static void put_insertion(const Printer *printer, const json_t *insertion) {
  FOR_EACH_JSON(clause, insertion, "clauses")
    if (json_is_string(clause))
      put_added(printer, report_number(insertion, "line"), json_string_value(clause));
}

static void put_fix(const Printer *printer, const json_t *goal, const char *key,
                    const char *promise) {
  if (!json_array_size(json_object_get(goal, key)))
    return;
  put(printer, GREEN, "help: ");
  put(printer, PLAIN, "%s\n", promise);
  FOR_EACH_JSON(insertion, goal, key) {
    const char *file = json_get_text(insertion, "file");
    if (*file && strcmp(file, json_get_text(goal, "file")) != 0)
      put(printer, PLAIN, "  in %s:\n", file);
    put_insertion(printer, insertion);
  }
}

static void put_help(const Printer *printer, const json_t *goal) {
  put_fix(printer, goal, "fix", "adding this completes the proof (checked)");
  put_fix(printer, goal, "partial_fix", "adding this proves this goal, but others stay open");
}

static void put_lines(const Printer *printer, const json_t *object, const char *key) {
  FOR_EACH_JSON(line, object, key)
    if (json_is_string(line))
      put_detail(printer, json_string_value(line));
}

static void put_finding(const Printer *printer, const Finding *finding) {
  const json_t *item = finding->item, *test = json_object_get(item, "test");
  put_heading(printer, item, finding->level, finding->message);
  if (json_object_get(item, "cut_off"))
    return;
  quote(printer, item, style_of(finding->level), MOST_QUOTED_LINES);
  put_lines(printer, item, "details");
  if (json_object_get(item, "site"))
    put_note(printer, json_object_get(item, "site"),
             arena_printf(printer->arena, "reached through this call in '%s'",
                          json_get_text(finding->unit, "name")));
  FOR_EACH_JSON(blame, item, "blame")
    put_note(printer, blame, report_blame_text(printer->arena, blame));
  put_help(printer, item);
  if (test) {
    put(printer, CYAN, "test: ");
    put(printer, PLAIN, "%s\n", json_get_text(test, "command"));
    put_lines(printer, test, "notes");
  }
  if (finding->unit)
    put(printer, PLAIN, "\n");
}

// What stays the same until its function is finished.
static const char *key_of(Arena *arena, const Finding *finding, GHashTable *counts) {
  const json_t *item = finding->item, *site = json_object_get(item, "site");
  char *key = arena_printf(arena, "%s %s %s %s %u:%u %s", report_unit_key(arena, finding->unit),
                           finding->level, finding->rule, report_unit_key(arena, item),
                           report_number(item, "column"), report_number(site, "line"),
                           finding->unit ? json_get_text(item, "text") : finding->message);
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
  g_hash_table_insert(counts, key, GUINT_TO_POINTER(count + 1));
  return arena_printf(arena, "%s %u", key, count);
}

// Of one that was printed early, only the advice that has come since.
static void put_new_findings(const Printer *printer, const GPtrArray *findings) {
  GHashTable *counts = arena_string_map(printer->arena);
  FOR_EACH(const Finding, finding, findings) {
    if (finding_is_accepted(finding))
      continue;
    const char *key = key_of(printer->arena, finding, counts);
    const json_t *before = json_object_get(printer->printed, key);
    bool has_advice = json_object_get(finding->item, "fix");
    if (!before) {
      put_finding(printer, finding);
    } else if (has_advice && json_is_false(before)) {
      put_heading(printer, finding->item, "note", "for the finding above");
      put_help(printer, finding->item);
    }
    json_object_set_new(printer->printed, key, json_boolean(has_advice || json_is_true(before)));
  }
}

static void put_shapes(const Printer *printer, const json_t *unit) {
  FOR_EACH_JSON(loop, unit, "shapes") {
    put_heading(
        printer, loop, "inferred",
        arena_printf(printer->arena, "shapes at this loop, for '%s'", json_get_text(unit, "name")));
    put_lines(printer, loop, "facts");
  }
}

static void put_unit(const Printer *printer, const json_t *unit) {
  GPtrArray *findings = arena_list(printer->arena);
  findings_of_unit(printer->arena, unit, findings);
  put_new_findings(printer, findings);
  put_shapes(printer, unit);
  if (!json_array_size(json_object_get(unit, "inferred")))
    return;
  put_heading(printer, unit, "inferred",
              arena_printf(printer->arena, "annotations for '%s'", json_get_text(unit, "name")));
  FOR_EACH_JSON(insertion, unit, "inferred")
    put_insertion(printer, insertion);
  put(printer, PLAIN, "\n");
}

static void put_reliance(const Printer *printer, const json_t *unit) {
  FOR_EACH_JSON(lemma, unit, "guessed_lemmas")
    put_heading(printer, unit, "note",
                arena_printf(printer->arena, "for '%s', this lemma was guessed and proved: %s",
                             json_get_text(unit, "name"), json_string_value(lemma)));
  const char *names = report_join(printer->arena, unit, "relies_on", ", ");
  if (*names && report_is(unit, "proved"))
    put_heading(printer, unit, "note",
                arena_printf(printer->arena, "'%s' is proved, but relies on the unproved %s",
                             json_get_text(unit, "name"), names));
}

// What is assumed of a whole file is placed on its first line.
static bool is_of_whole_file(const json_t *assumption) {
  return report_number(assumption, "line") == 1 && report_number(assumption, "end_column") == 1;
}

static void put_assumptions(const Printer *printer, const json_t *report) {
  GHashTable *files = arena_string_map(printer->arena); // how many each such text is about
  FOR_EACH_JSON(assumption, report, "assumptions") {
    void *text = (void *)json_get_text(assumption, "text");
    if (is_of_whole_file(assumption))
      g_hash_table_insert(files, text,
                          GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(files, text)) + 1));
  }
  if (json_array_size(json_object_get(report, "assumptions")))
    put(printer, BOLD, "assumed:\n");
  FOR_EACH_JSON(assumption, report, "assumptions") {
    const char *text = json_get_text(assumption, "text");
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(files, text));
    if (is_of_whole_file(assumption) && !g_hash_table_remove(files, text))
      continue;
    if (is_of_whole_file(assumption) && count > 1)
      text = arena_printf(printer->arena, "in %u files: %s", count, text);
    else if (report_number(assumption, "line"))
      text = arena_printf(printer->arena, "%s:%u: %s", json_get_text(assumption, "file"),
                          report_number(assumption, "line"), text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
      put_detail(printer, line == lines ? *line : arena_printf(printer->arena, "  %s", *line));
  }
}

static void put_termination(const Printer *printer, const GPtrArray *units) {
  const char *first = NULL;
  unsigned count = 0;
  FOR_EACH(const json_t, unit, units) {
    if (report_is(unit, "proved") && json_object_get(unit, "termination") && count++ == 0)
      first = json_get_text(unit, "name");
  }
  if (count)
    put(printer, PLAIN, "termination was not checked in '%s'%s; --total checks it\n", first,
        count > 1 ? arena_printf(printer->arena, " and %u more", count - 1) : "");
}

// Whether each bug is that of a pointer of which no precondition speaks.
static bool lacks_only_preconditions(const GPtrArray *units) {
  bool has_any = false;
  FOR_EACH(const json_t, unit, units) {
    bool has_bug = false, lacks_one = false;
    FOR_EACH_JSON(goal, unit, "goals") {
      has_bug |= report_is(goal, "bug");
      lacks_one |= report_is(goal, "bug") && json_object_get(goal, "pointer");
    }
    if (has_bug && !lacks_one)
      return false;
    has_any |= lacks_one;
  }
  return has_any;
}

static void put_row(const Printer *printer, const json_t *unit, int width, const Times *times) {
  const char *name = json_get_text(unit, "name"), *verdict = json_get_text(unit, "verdict");
  put(printer, PLAIN, "  %s%*s  ", name, MAX(width - (int)g_utf8_strlen(name, -1), 0), "");
  put(printer, style_of(verdict), "%-11s", verdict);
  unsigned proved = 0, total = 0;
  report_count_goals(unit, &proved, &total);
  put(printer, PLAIN, " %4u of %4u goals", proved, total);
  if (times)
    put(printer, PLAIN, "  %.2f s",
        json_number_value(json_object_get(times->by_unit, report_unit_key(printer->arena, unit))));
  GPtrArray *findings = arena_list(printer->arena);
  findings_with_followers(printer->arena, unit, findings);
  bool is_accepted = findings->len > 0;
  FOR_EACH(const Finding, finding, findings)
    is_accepted &= finding_is_accepted(finding);
  if (json_object_get(unit, "cut_off"))
    put(printer, PLAIN, "  cut off");
  put(printer, PLAIN, is_accepted ? "  accepted\n" : "\n");
}

static void put_table(const Printer *printer, const GPtrArray *units, const Times *times) {
  GHashTable *by_file = arena_string_map(printer->arena);
  GPtrArray *files = arena_list(printer->arena);
  int width = 0;
  FOR_EACH(const json_t, unit, units) {
    const char *file = json_get_text(unit, "file");
    if (!g_hash_table_contains(by_file, file)) {
      g_hash_table_insert(by_file, (void *)file, arena_list(printer->arena));
      list_add(files, file);
    }
    list_add(g_hash_table_lookup(by_file, file), unit);
    width = (int)CLAMP(g_utf8_strlen(json_get_text(unit, "name"), -1), width, MOST_NAME_WIDTH);
  }
  FOR_EACH(const char, file, files) {
    put(printer, BOLD, "%s\n", file);
    FOR_EACH(const json_t, unit, g_hash_table_lookup(by_file, file))
      put_row(printer, unit, width, times);
  }
}

static void put_baseline(const Printer *printer, const json_t *baseline) {
  if (!baseline)
    return;
  FOR_EACH_JSON(entry, baseline, "gone")
    put_heading(printer, entry, "note",
                arena_printf(printer->arena, "this no longer occurs in '%s': %s, %s",
                             json_get_text(entry, "function"), json_get_text(entry, "kind"),
                             json_get_text(entry, "code")));
  put(printer, report_number(baseline, "new") ? RED : BOLD, "%s\n",
      report_baseline_tally(printer->arena, baseline));
}

static void put_diagnostics(const Printer *printer, const json_t *report) {
  GPtrArray *findings = arena_list(printer->arena);
  findings_of_diagnostics(printer->arena, report, findings);
  put_new_findings(printer, findings);
}

void text_print_diagnostics(FILE *stream, const json_t *report, Sources *sources) {
  Printer printer = printer_new(stream, sources);
  put_diagnostics(&printer, report);
  arena_free(printer.arena);
}

void text_print_early(FILE *stream, const json_t *part, Sources *sources, json_t *printed,
                      bool (*is_wanted)(const Finding *finding, const void *data),
                      const void *data) {
  Printer printer = printer_new(stream, sources);
  printer.printed = printed;
  const GPtrArray *units = report_units(printer.arena, part);
  FOR_EACH(const json_t, unit, units) {
    GPtrArray *findings = arena_list(printer.arena), *wanted = arena_list(printer.arena);
    findings_of_unit(printer.arena, unit, findings);
    FOR_EACH(const Finding, finding, findings)
      if (is_wanted(finding, data))
        list_add(wanted, finding);
    if (wanted->len > 0 && json_object_size(printed) == 0)
      put_diagnostics(&printer, part);
    put_new_findings(&printer, wanted);
  }
  arena_free(printer.arena);
}

void text_print_report(FILE *stream, const json_t *report, Sources *sources, const Times *times) {
  Printer printer = printer_new(stream, sources);
  GPtrArray *units = report_units(printer.arena, report);
  printer.printed = times ? times->printed : NULL;
  unsigned proved = 0, total = 0;
  put_diagnostics(&printer, report);
  FOR_EACH(const json_t, unit, units) {
    put_unit(&printer, unit);
    report_count_goals(unit, &proved, &total);
  }
  FOR_EACH(const json_t, unit, units)
    put_reliance(&printer, unit);
  put_assumptions(&printer, report);
  put_termination(&printer, units);
  if (lacks_only_preconditions(units))
    put(&printer, PLAIN, "preconditions are missing; --auto supplies the usual ones\n");
  if (units->len > 1 && !report_is(report, "proved"))
    put_table(&printer, units, times);
  put_baseline(&printer, json_object_get(report, "baseline"));
  put(&printer, style_of(json_get_text(report, "verdict")), "%s",
      report_tally(printer.arena, report));
  put(&printer, PLAIN, " (%u of %u goal%s proved", proved, total, total == 1 ? "" : "s");
  if (times)
    put(&printer, PLAIN, ", %.2f s", times->seconds);
  put(&printer, PLAIN, ")\n");
  arena_free(printer.arena);
}
