// The built-ins of the library's contracts, most of them on errno. A program that never names it
// cannot tell what it holds, so there these say nothing, and its own frames need not list it.
#include "front/acsl/builtins.h"

#include "core/streams.h"

#include <string.h>

static const Expr *find_errno(Parser *parser) {
  FOR_EACH(const Variable, global, parser->acsl->program->globals)
    if (strcmp(global->name, "errno") == 0 && !global->is_static && global->type->kind == TYPE_INT)
      return expr_variable(parser->arena, global);
  return NULL;
}

static const Expr *build_location(Parser *parser, const Call *call) {
  const Expr *variable = find_errno(parser);
  return variable ? variable : make_collection(parser, EXPR_UNION, call->all, call->range);
}

static const Expr *build_comparison(Parser *parser, const Call *call) {
  const Expr *variable = find_errno(parser);
  if (!variable)
    return expr_boolean(parser->arena, true);
  const Expr *other = call->first ? call->first
                      : call->builtin->kind == EXPR_GREATER
                          ? expr_small(parser->arena, 0)
                          : expr_at(parser->arena, variable, label_pre());
  return make_comparison(parser, call->builtin->kind, variable, other);
}

static void check_in_library(Parser *parser, const Call *call) {
  if (!parser->is_library)
    parser_fail(parser, "name", call->range, "only the C library's contracts can use %s",
                call->builtin->name);
}

static const Expr *build_streams(Parser *parser, const Call *call) {
  check_in_library(parser, call);
  const Variable *mark = streams_mark(parser->acsl->program);
  return call->first ? stream_is_closed(parser->arena, parser->acsl->program, call->first)
                     : expr_variable(parser->arena, mark);
}

static const Expr *build_death(Parser *parser, const Call *call) {
  check_in_library(parser, call);
  return parser->acsl->program->skips[CHECK_DANGLING]
             ? expr_boolean(parser->arena, false)
             : expr_unary(parser->arena, EXPR_HAS_DIED, type_boolean(), call->first);
}

const Builtin library_builtins[] = {
    {"\\errno", build_location, EXPR_VARIABLE, 0, 0},
    {"\\errno_is", build_comparison, EXPR_EQUAL, 1, 0},
    {"\\errno_is_kept", build_comparison, EXPR_EQUAL, 0, 0},
    {"\\errno_is_set", build_comparison, EXPR_GREATER, 0, 0},
    {"\\is_closed", build_streams, EXPR_HAS_DIED, 1, 0},
    {"\\closings", build_streams, EXPR_VARIABLE, 0, 0},
    {"\\has_died", build_death, EXPR_HAS_DIED, 1, 0},
    {0},
};
