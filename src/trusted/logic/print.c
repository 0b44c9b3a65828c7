// Terms as infix text.
#include "logic/node.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Shared subterms are written out each time, so the text is cut off here.
enum { LONGEST_TEXT = 20000 };

typedef enum {
  LEVEL_BINDER,
  LEVEL_CHOICE,
  LEVEL_IMPLIES,
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_COMPARE,
  LEVEL_BITS,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_PREFIX,
  LEVEL_ATOM,
} Level;

typedef struct {
  GString *text;
  GPtrArray *variables; // owned names, the innermost last
} Printer;

static const struct {
  const char *spelling;
  Level level; // LEVEL_ATOM for a call
} OPERATORS[TERM_LAMBDA + 1] = {
    [TERM_AND] = {" && ", LEVEL_AND},
    [TERM_OR] = {" || ", LEVEL_OR},
    [TERM_EQUAL] = {" == ", LEVEL_COMPARE},
    [TERM_LESS_EQUAL] = {" <= ", LEVEL_COMPARE},
    [TERM_LESS] = {" < ", LEVEL_COMPARE},
    [TERM_ADD] = {" + ", LEVEL_SUM},
    [TERM_MULTIPLY] = {" * ", LEVEL_PRODUCT},
    [TERM_DIV] = {" div ", LEVEL_PRODUCT},
    [TERM_MOD] = {" mod ", LEVEL_PRODUCT},
    [TERM_BIT_AND] = {" & ", LEVEL_BITS},
    [TERM_BIT_OR] = {" | ", LEVEL_BITS},
    [TERM_BIT_XOR] = {" ^ ", LEVEL_BITS},
    [TERM_SHIFT_LEFT] = {" << ", LEVEL_BITS},
    [TERM_SHIFT_RIGHT] = {" >> ", LEVEL_BITS},
    [TERM_FLOAT_ADD] = {" + ", LEVEL_SUM},
    [TERM_FLOAT_SUBTRACT] = {" - ", LEVEL_SUM},
    [TERM_FLOAT_MULTIPLY] = {" * ", LEVEL_PRODUCT},
    [TERM_FLOAT_DIVIDE] = {" / ", LEVEL_PRODUCT},
    [TERM_FLOAT_EQUAL] = {" == ", LEVEL_COMPARE},
    [TERM_LIST_CONCAT] = {" ^ ", LEVEL_BITS},
    [TERM_FLOAT_NEGATE] = {"-", LEVEL_ATOM},
    [TERM_FLOAT_ABS] = {"fabs", LEVEL_ATOM},
    [TERM_FLOAT_SQRT] = {"sqrt", LEVEL_ATOM},
    [TERM_FLOAT_FLOOR] = {"floor", LEVEL_ATOM},
    [TERM_FLOAT_CEIL] = {"ceil", LEVEL_ATOM},
    [TERM_FLOAT_IS_NAN] = {"isnan", LEVEL_ATOM},
    [TERM_FLOAT_IS_INFINITE] = {"isinf", LEVEL_ATOM},
    [TERM_FLOAT_FROM_BITS] = {"from_bits", LEVEL_ATOM},
    [TERM_CONSTANT_ARRAY] = {"filled", LEVEL_ATOM},
    [TERM_ARRAY_WITHIN] = {"within", LEVEL_ATOM},
    [TERM_LIST_EMPTY] = {"list", LEVEL_ATOM},
    [TERM_LIST_UNIT] = {"list", LEVEL_ATOM},
    [TERM_LIST_LENGTH] = {"length", LEVEL_ATOM},
    [TERM_LIST_NTH] = {"nth", LEVEL_ATOM},
};

static void print(Printer *printer, Term term, Level context);

static void put(Printer *printer, const char *text) {
  g_string_append(printer->text, text);
}

static void put_integer(Printer *printer, mpz_srcptr value) {
  g_autofree char *digits = g_malloc(mpz_sizeinbase(value, 10) + 2);
  put(printer, mpz_get_str(digits, 10, value));
}

static void put_float(Printer *printer, Term term) {
  Real value = term_float_value(term);
  put(printer, isfinite(value) ? ieee_print(terms_arena(term_table(term)), value, term->sort->bits)
               : isnan(value)  ? "nan"
               : value > 0     ? "inf"
                               : "-inf");
}

static Level infix(Printer *printer, Term a, const char *spelling, Term b, Level level) {
  print(printer, a, level + 1);
  put(printer, spelling);
  print(printer, b, level + 1);
  return level;
}

static Level call(Printer *printer, const char *name, Term term) {
  put(printer, name);
  put(printer, "(");
  for (unsigned i = 0; i < term->count; i++) {
    put(printer, i ? ", " : "");
    print(printer, term->arguments[i], LEVEL_BINDER);
  }
  put(printer, ")");
  return LEVEL_ATOM;
}

static bool is_subtracted(Term part) {
  Term factor = part->kind == TERM_MULTIPLY ? part->arguments[0] : part;
  return factor->kind == TERM_INTEGER && mpz_sgn(factor->integer) < 0;
}

// What is added comes before what is subtracted.
static Level print_sum(Printer *printer, Term term) {
  bool is_first = true;
  for (int subtracts = 0; subtracts < 2; subtracts++)
    for (unsigned i = 0; i < term->count; i++) {
      Term part = term->arguments[i];
      if (is_subtracted(part) != subtracts)
        continue;
      if (!is_first)
        put(printer, subtracts ? " - " : " + ");
      print(printer, subtracts && !is_first ? term_negate(part) : part, LEVEL_PRODUCT);
      is_first = false;
    }
  return LEVEL_SUM;
}

static Level print_order(Printer *printer, Term a, Term b) {
  Term one = term_small(term_table(a), 1);
  if (a->kind == TERM_INTEGER)
    return a == one ? infix(printer, b, " > ", term_subtract(a, one), LEVEL_COMPARE)
                    : infix(printer, b, " >= ", a, LEVEL_COMPARE);
  Term last = b->kind == TERM_ADD ? b->arguments[b->count - 1] : b;
  if (last->kind == TERM_INTEGER && mpz_cmp_si(last->integer, -1) == 0)
    return infix(printer, a, " < ", term_add(b, one), LEVEL_COMPARE);
  return infix(printer, a, " <= ", b, LEVEL_COMPARE);
}

static Level print_negation(Printer *printer, Term a) {
  if (a->kind == TERM_EQUAL || a->kind == TERM_FLOAT_EQUAL)
    return infix(printer, a->arguments[0], " != ", a->arguments[1], LEVEL_COMPARE);
  put(printer, "!");
  print(printer, a, LEVEL_PREFIX);
  return LEVEL_PREFIX;
}

typedef struct {
  const char *name;
  bool is_taken;
} NameSearch;

static bool look_for_name(Term term, void *data) {
  NameSearch *search = data;
  search->is_taken |= term->kind == TERM_APPLY && strcmp(term->symbol->name, search->name) == 0;
  return !search->is_taken;
}

static bool is_taken(const Printer *printer, const char *name, Term body) {
  NameSearch search = {
      name, g_ptr_array_find_with_equal_func(printer->variables, name, g_str_equal, NULL)};
  term_walk(body, NULL, look_for_name, &search);
  return search.is_taken;
}

static Level print_binder(Printer *printer, Term term) {
  static const char *const KEYWORDS[] = {"\\forall ", "\\exists ", "\\lambda "};
  put(printer, KEYWORDS[term->kind - TERM_FORALL]);
  unsigned outer = printer->variables->len;
  for (unsigned i = 0; i < term->binders->count; i++) {
    char *name = g_strdup(term->binders->names[i]);
    for (unsigned suffix = 1; is_taken(printer, name, term); suffix++) {
      g_free(name);
      name = g_strdup_printf("%s%u", term->binders->names[i], suffix);
    }
    list_add(printer->variables, name);
    put(printer, i ? ", " : "");
    put(printer, name);
  }
  put(printer, "; ");
  print(printer, term->arguments[0], LEVEL_BINDER);
  g_ptr_array_set_size(printer->variables, (int)outer);
  return LEVEL_BINDER;
}

static Level print_operator(Printer *printer, Term term) {
  const char *spelling = OPERATORS[term->kind].spelling;
  Level level = OPERATORS[term->kind].level;
  if (level == LEVEL_ATOM)
    return call(printer, spelling, term);
  if (term->kind == TERM_DIV && term->sort->kind == SORT_REAL)
    spelling = " / ";
  for (unsigned i = 0; i < term->count; i++) {
    put(printer, i ? spelling : "");
    print(printer, term->arguments[i], level == LEVEL_BITS ? LEVEL_PREFIX : level + 1);
  }
  // C binds bit operations more loosely than comparisons.
  return level == LEVEL_BITS ? LEVEL_COMPARE : level;
}

// !(a && b) || c reads better as an implication.
static Level print_disjunction(Printer *printer, Term term) {
  for (unsigned i = 0; i < term->count; i++) {
    Term part = term->arguments[i];
    if (part->kind != TERM_NOT || part->arguments[0]->kind != TERM_AND)
      continue;
    Term never = term_bool(term_table(term), false), rest = never;
    for (unsigned j = 0; j < term->count; j++)
      rest = term_or(rest, j == i ? never : term->arguments[j]);
    return infix(printer, part->arguments[0], " ==> ", rest, LEVEL_IMPLIES);
  }
  return print_operator(printer, term);
}

static Level print_cast(Printer *printer, Term term) {
  const Sort *sort = term->sort;
  if (term->kind == TERM_WRAP)
    g_string_append_printf(printer->text, "(%sint%u_t)", term->is_signed ? "" : "u", term->bits);
  else if (sort->kind == SORT_FLOAT)
    g_string_append_printf(printer->text, "(%s)", ieee_c_name(sort->bits));
  else
    put(printer, sort->kind == SORT_INT ? "(integer)" : "(real)");
  print(printer, term->arguments[0], LEVEL_PREFIX);
  return LEVEL_PREFIX;
}

static Level print_leaf(Printer *printer, Term term) {
  const GPtrArray *variables = printer->variables;
  switch (term->kind) {
  case TERM_INTEGER: put_integer(printer, term->integer); break;
  case TERM_FLOAT: put_float(printer, term); break;
  case TERM_REAL:
    put_integer(printer, mpq_numref(term->rational));
    if (mpz_cmp_ui(mpq_denref(term->rational), 1) == 0)
      break;
    put(printer, " / ");
    put_integer(printer, mpq_denref(term->rational));
    return LEVEL_PRODUCT;
  case TERM_APPLY: put(printer, term->symbol->name); break;
  case TERM_BOUND:
    if (term->index < variables->len)
      put(printer, variables->pdata[variables->len - 1 - term->index]);
    else
      g_string_append_printf(printer->text, "#%u", term->index - variables->len);
    break;
  case TERM_LIST_EMPTY: return call(printer, "list", term);
  default: put(printer, term->kind == TERM_TRUE ? "true" : "false");
  }
  return LEVEL_ATOM;
}

static Level print_bare(Printer *printer, Term term) {
  if (term->count == 0)
    return print_leaf(printer, term);
  const Term *arguments = term->arguments;
  bool is_integer = arguments[0]->sort->kind == SORT_INT;
  if (term_is_binder(term))
    return print_binder(printer, term);
  if (term->kind == TERM_ADD && is_integer)
    return print_sum(printer, term);
  if (term->kind == TERM_LESS_EQUAL && is_integer)
    return print_order(printer, arguments[0], arguments[1]);
  if (term->kind == TERM_MULTIPLY && arguments[0] == term_small(term_table(term), -1)) {
    put(printer, "-");
    print(printer, arguments[1], LEVEL_ATOM);
    return LEVEL_PREFIX;
  }
  switch (term->kind) {
  case TERM_APPLY: return call(printer, term->symbol->name, term);
  case TERM_NOT: return print_negation(printer, arguments[0]);
  case TERM_OR: return print_disjunction(printer, term);
  case TERM_WRAP:
  case TERM_CONVERT: return print_cast(printer, term);
  case TERM_ITE:
    infix(printer, arguments[0], " ? ", arguments[1], LEVEL_CHOICE);
    put(printer, " : ");
    print(printer, arguments[2], LEVEL_CHOICE);
    return LEVEL_CHOICE;
  case TERM_SELECT:
  case TERM_STORE:
    print(printer, arguments[0], LEVEL_ATOM);
    for (unsigned i = 1; i < term->count; i++) {
      put(printer, i == 1 ? "[" : " := ");
      print(printer, arguments[i], LEVEL_BINDER);
    }
    put(printer, "]");
    return LEVEL_ATOM;
  default: return print_operator(printer, term);
  }
}

static void print(Printer *printer, Term term, Level context) {
  size_t start = printer->text->len;
  if (start > LONGEST_TEXT) {
    put(printer, "...");
  } else if (print_bare(printer, term) < context) {
    g_string_insert_c(printer->text, (gssize)start, '(');
    put(printer, ")");
  }
}

const char *term_print(Arena *arena, Term term) {
  g_autoptr(GPtrArray) variables = g_ptr_array_new_with_free_func(g_free);
  Printer printer = {g_string_new(NULL), variables};
  print(&printer, term, LEVEL_BINDER);
  return arena_own(arena, g_string_free(printer.text, FALSE), g_free);
}
