#include "front/c/finish/namesakes.h"

#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

#include <string.h>

typedef struct {
  Lowering lowering;
  const Function *own, *standard;
  GHashTable *done; // Stmt: orders of evaluation share statements
} Offer;

// The names whose calls compilers work out by themselves. Those of <math.h> may end in f or l.
static bool is_folded_by_compilers(const char *name) {
  static const char names[] =
      " abs labs llabs imaxabs isdigit bcmp bcopy bzero ffs memchr memcmp memcpy memmove mempcpy"
      " memset stpcpy strcat strchr strcmp strcpy strcspn strlen strncat strncmp strncpy strnlen"
      " strpbrk strrchr strspn strstr strcasecmp strncasecmp fabs sqrt floor ceil fmin fmax fdim"
      " copysign trunc round rint nearbyint lround llround lrint llrint fmod remainder modf frexp"
      " ldexp scalbn ilogb logb fma sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh"
      " atanh exp exp2 expm1 log log2 log10 log1p pow cbrt hypot erf erfc tgamma ";
  int length = (int)strlen(name);
  g_autofree char *whole = g_strdup_printf(" %s ", name);
  g_autofree char *stem = g_strdup_printf(" %.*s ", length - 1, name);
  return strstr(names, whole) ||
         (strchr("fl", name[length - 1]) && strstr(strstr(names, " fabs "), stem));
}

// Compilers may drop, merge or swap the calls of any function that C reserves.
static bool is_standard(Loader *loader, const char *name) {
  const SourceFile *file = library_file_for(loader->library, name);
  return (file && !library_file_is_posix(file)) ||
         library_takes_pointer(loader->library, name, false) ||
         g_strv_contains((const char *[]){"malloc", "calloc", "realloc", "free", "strdup", "exit",
                                          "abort", "isascii", "toascii", NULL},
                         name);
}

static const char *standard_name(Loader *loader, const Function *own) {
  return arena_printf(loader->arena, "%s" STANDARD_SUFFIX, own->name);
}

void namesakes_want_standard(Loader *loader) {
  FOR_EACH(const Function, own, loader->defined) {
    void *is_declared = NULL;
    if (own->is_static ||
        !g_hash_table_lookup_extended(loader->namesakes, own->name, NULL, &is_declared))
      continue;
    bool is_folded = is_folded_by_compilers(own->name);
    // With a contract, its callers speak in terms that ours cannot meet.
    if (is_folded && (!own->contract || is_declared))
      library_function(loader, standard_name(loader, own));
    else if (is_folded || is_declared || is_standard(loader, own->name))
      program_assume(
          loader->program, own, own->range,
          arena_printf(loader->arena,
                       "this %s does what the standard one does, or the build has -fno-builtin",
                       own->name));
  }
}

static bool offer_at_call(const Stmt *stmt, void *data) {
  Offer *offer = data;
  Lowering *lowering = &offer->lowering;
  if (stmt->kind != STMT_CALL || stmt->callee != offer->own || stmt->is_ghost)
    return !g_hash_table_contains(offer->done, stmt);
  g_hash_table_add(offer->done, (void *)stmt);
  Stmt *call = begin_around(lowering, (Stmt *)stmt);
  Stmt *other = arena_copy(lowering->arena, call, sizeof *call);
  other->callee = offer->standard;
  other->arguments = arena_list(lowering->arena);
  g_ptr_array_extend(other->arguments, call->arguments, NULL, NULL);
  const Expr *is_replaced = emit_input(
      lowering, c_basic_type(lowering->loader, "_Bool"),
      arena_printf(lowering->arena, "the compiler uses its own %s", offer->own->name), call->range);
  GPtrArray *replaced = arena_list(lowering->arena), *kept = arena_list(lowering->arena);
  list_add(replaced, other);
  list_add(kept, call);
  emit_if(lowering, c_as_condition(lowering, is_replaced), replaced, kept, call->range);
  return false;
}

// What the compiler's version leaves open, or asks for, may never matter: it is no ground for a
// bug.
static void keep_contract_alone(Function *standard) {
  if (!standard->contract)
    return;
  standard->body = NULL;
  if (g_str_has_prefix(standard->name, "isdigit")) // compilers give it a meaning for any number
    standard->contract->requires = NULL;
  FOR_EACH(Clause, clause, standard->contract->requires)
    clause->is_cautious = true;
}

void namesakes_offer_standard(Loader *loader) {
  FOR_EACH(const Function, own, loader->defined) {
    Function *standard = !own->is_static && g_hash_table_contains(loader->namesakes, own->name)
                             ? g_hash_table_lookup(loader->functions, standard_name(loader, own))
                             : NULL;
    if (!standard || !standard->type || !type_equal(standard->type, own->type))
      continue;
    keep_contract_alone(standard);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    FOR_EACH(Function, caller, loader->defined) {
      if (caller != own && !caller->is_library && !caller->is_ghost)
        stmt_walk(
            caller->body, offer_at_call,
            &(Offer){lowering_new(loader, caller, &caller->unsupported), own, standard, done});
    }
  }
}
