// The tree's document as text and as a Graphviz graph.
#include "base/json.h"
#include "explore/tree.h"

#include <string.h>

static long number(const json_t *object, const char *key) {
  return (long)json_integer_value(json_object_get(object, key));
}

static char *conjunction(const json_t *texts) {
  GString *text = g_string_new(NULL);
  size_t i = 0;
  const json_t *item = NULL;
  json_array_foreach(texts, i, item) {
    const char *part = json_string_value(item);
    bool is_loose =
        strstr(part, "||") || strstr(part, "==>") || strchr(part, '?') || strchr(part, ';');
    g_string_append_printf(text, is_loose && json_array_size(texts) > 1 ? "%s(%s)" : "%s%s",
                           i ? " && " : "", part);
  }
  return g_string_free(text, FALSE);
}

static void add_line(GPtrArray *lines, const char *head, const char *text) {
  g_ptr_array_add(lines, g_strconcat(head, text, NULL));
}

// What is said of a node, apart from the edge that leads to it.
static GPtrArray *node_lines(const json_t *node) {
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  const char *feasibility = json_get_text(node, "feasibility");
  if (json_object_get(node, "leaf")) {
    g_ptr_array_add(lines, g_strdup_printf("leaf %ld: %s", number(node, "leaf"),
                                           json_get_text(node, "message")));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(node, "state"), name, value)
      g_ptr_array_add(lines, g_strdup_printf("  sets %s = %s", name, json_string_value(value)));
    g_autofree char *path = conjunction(json_object_get(node, "path_condition"));
    add_line(lines, "  when ", path[0] ? path : "true");
    if (json_get_text(node, "input_text")[0])
      add_line(lines, "  e.g. ", json_get_text(node, "input_text"));
  }
  if (g_str_equal(feasibility, "unknown"))
    add_line(lines, "  undecided: ", "the solver could not tell whether any input gets here");
  else if (g_str_equal(feasibility, "unsatisfiable"))
    add_line(lines, "", "no input meets the precondition");
  return lines;
}

static void print_node(FILE *stream, const json_t *nodes, const json_t *node, const char *margin) {
  g_autoptr(GPtrArray) lines = node_lines(node);
  const json_t *test = json_object_get(node, "test"), *item = NULL;
  size_t i = 0;
  if (json_object_get(test, "file"))
    add_line(lines, "  test ", json_get_text(test, "file"));
  json_array_foreach(json_object_get(test, "notes"), i, item)
    add_line(lines, "  note: ", json_string_value(item));
  FOR_EACH(const char, line, lines)
    fprintf(stream, "%s%s\n", margin, line);
  const json_t *children = json_object_get(node, "children");
  json_array_foreach(children, i, item) {
    const json_t *child = json_array_get(nodes, (size_t)json_integer_value(item));
    bool is_last = i + 1 == json_array_size(children);
    fprintf(stream, "%s%s line %ld: %s  [%s]\n", margin, is_last ? "`-" : "+-",
            number(child, "line"), json_get_text(child, "label"),
            json_get_text(child, "constraint"));
    g_autofree char *inner = g_strconcat(margin, is_last ? "   " : "|  ", NULL);
    print_node(stream, nodes, child, inner);
  }
}

void tree_print_text(FILE *stream, const json_t *document) {
  const json_t *nodes = json_object_get(document, "nodes"), *item = NULL;
  const json_t *summary = json_object_get(document, "summary");
  g_autofree char *precondition = conjunction(json_object_get(document, "precondition"));
  fprintf(stream, "%s:%ld: %s%s%s\n", json_get_text(document, "file"), number(document, "line"),
          json_get_text(document, "function"), precondition[0] ? ", given " : "", precondition);
  print_node(stream, nodes, json_array_get(nodes, 0), "");
  long leaves = number(summary, "leaves");
  fprintf(stream, "\n%ld %s: %ld with an error, %ld cut, %ld undecided\n", leaves,
          leaves == 1 ? "leaf" : "leaves", number(summary, "errors"), number(summary, "cut"),
          number(summary, "undecided"));
  size_t i = 0;
  json_array_foreach(json_object_get(document, "check"), i, item)
    fprintf(stream, "%s %s: %s\n", json_get_text(item, "property"), json_get_text(item, "verdict"),
            json_get_text(item, "message"));
}

// One left-aligned line of a label. Graphviz reads backslashes and HTML entities in these.
static void print_label_line(FILE *stream, const char *text) {
  for (; *text; text++)
    if (*text == '&')
      fputs("&amp;", stream);
    else if (*text == '"' || *text == '\\')
      fprintf(stream, "\\%c", *text);
    else
      fputc(g_ascii_iscntrl(*text) ? ' ' : *text, stream);
  fputs("\\l", stream);
}

void tree_print_dot(FILE *stream, const json_t *document) {
  fputs("digraph tree {\n  node [shape=box, fontname=monospace];\n  edge [fontname=monospace];\n",
        stream);
  size_t id = 0;
  const json_t *node = NULL;
  json_array_foreach(json_object_get(document, "nodes"), id, node) {
    fprintf(stream, "  n%zu [label=\"", id);
    g_autofree char *head =
        g_strdup_printf("line %ld: %s", number(node, "line"), json_get_text(node, "label"));
    print_label_line(stream, id ? head : json_get_text(document, "function"));
    g_autoptr(GPtrArray) lines = node_lines(node);
    FOR_EACH(const char, line, lines)
      print_label_line(stream, line);
    const char *outcome = json_get_text(node, "outcome");
    bool is_open =
        g_str_equal(outcome, "cut") || g_str_equal(json_get_text(node, "feasibility"), "unknown");
    fprintf(stream, "\"%s%s];\n", is_open ? ", style=dashed" : "",
            g_str_equal(outcome, "error") ? ", color=red, penwidth=2" : "");
    if (id == 0)
      continue;
    fprintf(stream, "  n%ld -> n%zu [label=\"", number(node, "parent"), id);
    print_label_line(stream, json_get_text(node, "constraint"));
    fputs("\"];\n", stream);
  }
  fputs("}\n", stream);
}
