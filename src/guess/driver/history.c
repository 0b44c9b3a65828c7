// The calls of a history, as C.
#include "driver/writer.h"

static const char *operand(Writer *writer, const Expr *expr) {
  while (expr->kind == EXPR_CAST)
    expr = expr->operands[0];
  if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DEREF)
    return WRITE("%s%s", expr->kind == EXPR_ADDRESS ? "&" : "*",
                 operand(writer, expr->operands[0]));
  const char *input = g_hash_table_lookup(writer->native->values, expr->variable);
  return input ? input : WRITE("pv_own_%s", expr->variable->name);
}

static const char *call_text(Writer *writer, const Stmt *call) {
  const char *text = "";
  FOR_EACH(const Expr, argument, call->arguments)
    text = WRITE("%s%s%s%s", text, text[0] ? ", " : "",
                 argument->type->kind == TYPE_POINTER ? "(void *)" : "", operand(writer, argument));
  text = WRITE("%s(%s)", call->callee->name, text);
  return call->target ? WRITE("%s = %s%s", operand(writer, call->target),
                              call->target->type->kind == TYPE_POINTER ? "(void *)" : "", text)
                      : text;
}

static const char *statement_text(Writer *writer, const Stmt *stmt) {
  if (stmt->kind == STMT_CALL)
    return WRITE("  %s;\n", call_text(writer, stmt));
  if (stmt->kind == STMT_ASSIGN && !stmt->is_synthetic)
    return WRITE("  %s = %s;\n", operand(writer, stmt->target), operand(writer, stmt->value));
  if (stmt->kind != STMT_LOOP)
    return "";
  const GPtrArray *inside = stmt->body->statements;
  const Expr *is_done = ((const Stmt *)inside->pdata[0])->value;
  const char *turn = operand(writer, is_done->operands[0]);
  const char *text = WRITE("  for (%s = 0; %s < %s; %s++)\n  ", turn, turn,
                           operand(writer, is_done->operands[1]), turn);
  FOR_EACH(const Stmt, inner, inside)
    text = WRITE("%s%s", text, statement_text(writer, inner));
  return text;
}

const char *history_text(Writer *writer) {
  const Stmt *body = writer->function->body;
  const char *text = "";
  FOR_EACH(const Variable, local, body->locals)
    text = WRITE("%s  %s;\n", text,
                 native_declare(writer->native, local->type, WRITE("pv_own_%s", local->name)));
  FOR_EACH(const Stmt, stmt, body->statements)
    text = WRITE("%s%s", text, statement_text(writer, stmt));
  return text;
}
