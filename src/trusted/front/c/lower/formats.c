#include "front/c/lower/formats.h"

#include "front/c/link/symbols.h"
#include "front/c/lower/casts.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/printing.h"
#include "front/c/lower/scanning.h"
#include "front/c/lower/texts.h"
#include "front/c/lower/values.h"
#include "front/c/lower/variadic.h"

#include <string.h>

typedef struct {
  const char *name;
  bool (*read_format)(VersionText *text);
  Medium medium;
} Formatter;

static const Formatter formatters[] = {{"printf", read_print_format, MEDIUM_CONSOLE},
                                       {"fprintf", read_print_format, MEDIUM_STREAM},
                                       {"dprintf", read_print_format, MEDIUM_DESCRIPTOR},
                                       {"sprintf", read_print_format, MEDIUM_STRING},
                                       {"snprintf", read_print_format, MEDIUM_BOUNDED},
                                       {"syslog", read_print_format, MEDIUM_DESCRIPTOR},
                                       {"scanf", read_scan_format, MEDIUM_CONSOLE},
                                       {"fscanf", read_scan_format, MEDIUM_STREAM},
                                       {"sscanf", read_scan_format, MEDIUM_STRING}};

static const struct {
  const char *parameters;
  unsigned format; // its number among them, from 1
} media[] = {[MEDIUM_CONSOLE] = {"", 1},
             [MEDIUM_STREAM] = {"void *stream, ", 2},
             [MEDIUM_DESCRIPTOR] = {"int descriptor, ", 2},
             [MEDIUM_STRING] = {"char *s, ", 2},
             [MEDIUM_BOUNDED] = {"char *s, size_t n, ", 3}};

// NULL if the call is faulty or not modelled. `format` is NULL if its text is not known.
static const char *write_version(Lowering *lowering, const Node *call, const Formatter *formatter,
                                 const GPtrArray *arguments, const char *format) {
  g_autoptr(GString) preamble = g_string_new("#include \"model.h\"\n");
  g_autoptr(GString) parameters = g_string_new(media[formatter->medium].parameters);
  g_autoptr(GString) contract = g_string_new(NULL);
  g_autoptr(GString) model = g_string_new(NULL);
  g_string_append(parameters, "const char *format");
  if (formatter->medium == MEDIUM_STREAM)
    g_string_append(contract, "requires open_stream(stream);\n");
  VersionText text = {.lowering = lowering,
                      .call = call,
                      .arguments = arguments,
                      .medium = formatter->medium,
                      .at = format,
                      .used = media[formatter->medium].format,
                      .preamble = preamble,
                      .parameters = parameters,
                      .contract = contract,
                      .model = model};
  if (formatter->read_format(&text))
    return arena_printf(lowering->arena, "%s/*@ %s*/\nint " VERSION_NAME "(%s)%s%s%s\n",
                        preamble->str, contract->str, parameters->str,
                        text.lacks_model ? ";" : " {\n", text.lacks_model ? "" : model->str,
                        text.lacks_model ? "" : "}");
  Range range = call->children[media[formatter->medium].format]->range;
  if (text.is_unmodelled)
    c_mark_unsupported(lowering, range,
                       format ? "a conversion in this format" : "a format that is not a constant");
  else
    emit_assertion(lowering, expr_boolean(lowering->arena, false), call->range, text.fault);
  return NULL;
}

// The functions that write bytes out do not need those of a struct to be set.
static const Function *version_for_struct(Lowering *lowering, const Function *callee,
                                          const char *name, const GPtrArray *arguments) {
  static const char *const writers[] = {"fwrite", "write", "pwrite", "send", "sendto", NULL};
  if (!g_strv_contains(writers, name) || !callee->is_library || arguments->len < 3)
    return callee;
  const Expr *from = arguments->pdata[name[0] != 'f'];
  while (from->kind == EXPR_CAST)
    from = from->operands[0];
  const Type *type = from->type;
  while (type->kind == TYPE_ARRAY || (type->kind == TYPE_POINTER && type == from->type))
    type = type->element;
  return type->kind == TYPE_STRUCT
             ? library_function(lowering->loader,
                                arena_printf(lowering->arena, "%s" PART_MARK "padded", name))
             : callee;
}

// Whether open and fcntl need their last argument, and of what kind, depends on the one before it.
static const Function *version_for_count(Lowering *lowering, const Function *callee,
                                         const char *name, const GPtrArray *arguments) {
  static const char *const takers[] = {"open", "openat", "fcntl", NULL};
  if (!g_strv_contains(takers, name) || !callee->is_library || arguments->len == 0)
    return callee;
  const Expr *last = arguments->pdata[arguments->len - 1];
  const char *version = arguments->len == (g_str_equal(name, "openat") ? 3 : 2) ? "bare"
                        : name[0] == 'f' && type_is_integral(last->type)        ? "number"
                                                                                : NULL;
  return version
             ? library_function(lowering->loader,
                                arena_printf(lowering->arena, "%s" PART_MARK "%s", name, version))
             : callee;
}

// vprintf and its kin take the arguments that the list has left in its place.
static const Function *version_for_list(Lowering *lowering, const Node *call, const char *name,
                                        GPtrArray *arguments) {
  arguments->pdata[arguments->len - 1] =
      (void *)hand_over_list(lowering, call->children[call->count - 1], call);
  return library_function(lowering->loader,
                          arena_printf(lowering->arena, "%s" PART_MARK "list", name));
}

const Function *version_for_format(Lowering *lowering, const Node *call, const Function *callee,
                                   const char *name, GPtrArray *arguments) {
  const Formatter *formatter = formatters, *end = formatters + G_N_ELEMENTS(formatters);
  while (formatter < end && strcmp(formatter->name, name + (name[0] == 'v')) != 0)
    formatter++;
  if (g_str_equal(name, "bsearch") && arguments->len == 5 &&
      variable_pointed_to(arguments->pdata[1]))
    return library_function(lowering->loader, "bsearch" PART_MARK "shown");
  if (formatter == end)
    return version_for_count(lowering, version_for_struct(lowering, callee, name, arguments), name,
                             arguments);
  if (name[0] == 'v')
    return arguments->len == media[formatter->medium].format + 1
               ? version_for_list(lowering, call, name, arguments)
               : callee;
  if (media[formatter->medium].format >= call->count)
    return callee;
  void **slot = &arguments->pdata[media[formatter->medium].format - 1];
  const Expr *format =
      first_value_of(lowering, call->children[media[formatter->medium].format], *slot);
  GPtrArray *texts = arena_list(lowering->arena);
  bool is_known = find_texts(lowering->arena, format, texts);
  const char *text =
      write_version(lowering, call, formatter, arguments, is_known ? texts->pdata[0] : NULL);
  for (unsigned i = 1; is_known && text && i < texts->len; i++) {
    GPtrArray *outer = begin_capture(lowering);
    if (g_strcmp0(write_version(lowering, call, formatter, arguments, texts->pdata[i]), text) != 0)
      c_mark_unsupported(lowering, format->range, "a choice between formats that differ in effect");
    end_capture(lowering, outer);
  }
  // No run goes on from a faulty call, so any version will do for it.
  text = text ? text : write_version(lowering, call, formatter, arguments, "");
  // The version has all that matters of the text, which would only weigh on the solver.
  if (is_known)
    *slot = (void *)c_zero_of(lowering, format->type, format->range);
  return library_function(lowering->loader,
                          library_add_version(lowering->loader->library, name, text));
}
