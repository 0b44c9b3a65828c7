#include "explore/interactive.h"

#include "base/json.h"
#include "explore/describe.h"
#include "explore/question.h"

#include <string.h>
#include <unistd.h>

static const char help[] = "  step            run one statement\n"
                           "  run             run to the next fork, or to the end of the path\n"
                           "  true, false     at a fork, take that side\n"
                           "  assume P        add the ACSL predicate P to the path condition\n"
                           "  print [E]       the symbolic value of E, or of every variable\n"
                           "  path            the path condition\n"
                           "  input           an input that gets here\n"
                           "  back            undo the last command that moved or assumed\n"
                           "  where, help, quit\n";

typedef struct {
  const Explorer *explorer;
  Arena *arena;
  FILE *output;
  GPtrArray *history; // Trail, the current one last
} Session;

static const Trail *current(const Session *session) {
  return session->history->pdata[session->history->len - 1];
}

static void print_state(const Session *session, json_t *state) {
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(state, name, value)
    fprintf(session->output, "  %s = %s\n", name, json_string_value(value));
}

static void print_position(const Session *session) {
  const Trail *trail = current(session);
  Range range = describe_range(session->explorer, trail);
  unsigned line = range_start(range).line;
  if (trail->end != END_PAUSE && trail->end != END_FORK) {
    json_t *leaf = arena_json(session->arena, describe_leaf(session->explorer, trail));
    fprintf(session->output, "end of the path: %s\n", json_get_text(leaf, "message"));
    print_state(session, json_object_get(leaf, "state"));
    return;
  }
  const char *text = source_line(session->arena, range.file, line);
  fprintf(session->output, "line %u: %s\n", line, text + strspn(text, " \t"));
  for (int holds = 1; trail->end == END_FORK && holds >= 0; holds--) {
    const json_t *side = arena_json(session->arena, describe_side(session->explorer, trail, holds));
    fprintf(session->output, "  %s: %s  [%s]%s\n", holds ? "true" : "false",
            json_get_text(side, "label"), json_get_text(side, "constraint"),
            trail->answers[holds] == ANSWER_SAT ? "" : " (undecided)");
  }
}

// Each command returns NULL, or why it was refused.

static const char *move(Session *session, const Trail *trail) {
  if (trail->end == END_UNSUPPORTED)
    return arena_printf(session->arena, "%s is not supported", trail->conditions->unsupported.what);
  list_add(session->history, trail);
  print_position(session);
  return NULL;
}

static const char *advance(Session *session, bool by_one) {
  const Trail *trail = current(session);
  if (trail->end != END_PAUSE)
    return trail->end == END_FORK ? "this is a fork: say true or false"
                                  : "the path has ended: go back";
  return move(session, trail_follow(session->explorer, trail->route, by_one ? trail->step + 1 : 0));
}

static const char *take_side(Session *session, bool holds) {
  const Trail *trail = current(session);
  if (trail->end != END_FORK)
    return "this is not a fork: step or run to one";
  return move(session,
              trail_follow(session->explorer, route_turn(session->arena, trail->route, holds),
                           trail->step + 1));
}

static const char *assume(Session *session, const char *text) {
  const Trail *trail = current(session);
  const char *problem = "the path has ended: go back";
  const Expr *predicate = trail->end == END_PAUSE || trail->end == END_FORK
                              ? question_predicate(session->explorer, trail, text, &problem)
                              : NULL;
  if (!predicate)
    return problem;
  Route route = route_assume(session->arena, trail->route, (Assumed){trail->step, predicate});
  const Trail *narrowed =
      trail_follow(session->explorer, route, trail->step + (trail->end == END_FORK));
  if (narrowed->end != END_UNSUPPORTED &&
      trail_is_feasible(session->explorer, narrowed) == ANSWER_UNSAT)
    return "that contradicts the path condition";
  return move(session, narrowed);
}

static const char *print(Session *session, const char *text) {
  const Trail *trail = current(session);
  if (!text[0]) {
    print_state(session, arena_json(session->arena, describe_state(trail, true)));
    return NULL;
  }
  const char *problem = NULL;
  const Expr *expr = question_value(session->explorer, trail, text, &problem);
  if (!expr)
    return problem;
  display_see(trail->display, expr, trail->state, false);
  Value value = encode_value(trail->conditions->encoder, trail->state, expr);
  fprintf(session->output, "  %s = %s\n", text,
          expr->type->kind == TYPE_BOOLEAN
              ? display_test(trail->display,
                             &(Test){.term = value.parts[0], .shown = expr, .state = trail->state},
                             true)
              : describe_value(trail, value));
  return NULL;
}

static const char *print_path(Session *session) {
  json_t *all = arena_json(session->arena, describe_precondition(session->explorer));
  json_array_extend(all, arena_json(session->arena, describe_path_condition(current(session))));
  size_t i = 0;
  const json_t *item = NULL;
  json_array_foreach(all, i, item)
    fprintf(session->output, "  %s\n", json_string_value(item));
  if (!json_array_size(all))
    fputs("  true\n", session->output);
  return NULL;
}

static const char *print_input(Session *session) {
  const Inputs *inputs = describe_sample(session->explorer, current(session));
  if (inputs)
    fprintf(session->output, "  %s\n", inputs_print(session->arena, inputs));
  return inputs ? NULL : "the solver found no input";
}

static const char *go_back(Session *session) {
  if (session->history->len == 1)
    return "this is the start";
  g_ptr_array_set_size(session->history, (int)session->history->len - 1);
  print_position(session);
  return NULL;
}

// A command may be shortened to any beginning; the first that fits is meant.
static const char *obey(Session *session, const char *word, const char *rest) {
  if (g_str_has_prefix("print", word))
    return print(session, rest);
  if (g_str_has_prefix("assume", word))
    return assume(session, rest);
  if (rest[0])
    return "only print and assume take an argument; try help";
  if (g_str_has_prefix("step", word) || g_str_has_prefix("run", word))
    return advance(session, word[0] == 's');
  if (g_str_has_prefix("true", word) || g_str_has_prefix("false", word))
    return take_side(session, word[0] == 't');
  if (g_str_has_prefix("path", word))
    return print_path(session);
  if (g_str_has_prefix("input", word))
    return print_input(session);
  if (g_str_has_prefix("back", word))
    return go_back(session);
  if (g_str_has_prefix("where", word))
    print_position(session);
  else if (g_str_has_prefix("help", word))
    fputs(help, session->output);
  else
    return "there is no such command; try help";
  return NULL;
}

bool interactive_run(const Explorer *explorer, FILE *input, FILE *output) {
  Arena *arena = terms_arena(explorer->terms);
  Session session = {explorer, arena, output, arena_list(arena)};
  bool is_terminal = isatty(fileno(input)), is_understood = true;
  if (is_terminal)
    fputs(help, output);
  const char *problem = move(&session, trail_follow(explorer, route_new(arena), 1));
  g_autofree char *line = NULL;
  for (size_t capacity = 0;;) {
    if (problem)
      fprintf(output, "error: %s\n", problem);
    is_understood &= !problem;
    problem = NULL;
    if (is_terminal)
      fputs("(explore) ", output);
    fflush(output);
    if (!session.history->len || getline(&line, &capacity, input) < 0)
      break;
    char *word = g_strstrip(line), *rest = word + strcspn(word, " \t");
    if (!is_terminal && word[0])
      fprintf(output, "(explore) %s\n", word);
    if (rest[0])
      *rest++ = '\0';
    if (word[0] && g_str_has_prefix("quit", word))
      break;
    if (word[0])
      problem = obey(&session, word, g_strchug(rest));
  }
  return is_understood || is_terminal;
}
