// What the declarations of a function promise to the compiler.
#include "front/c/link/promises.h"

#include "front/c/link/attributes.h"
#include "front/c/link/symbols.h"

void note_promises(Loader *loader, CXCursor declaration) {
  if (c_is_noreturn(loader, declaration))
    c_function_of(loader, declaration)->is_noreturn = true;
  bool returns_nonnull = c_has_attribute(loader, declaration, "returns_nonnull");
  uint64_t nonnull = c_nonnull_parameters(loader, declaration);
  if (!returns_nonnull && !nonnull)
    return;
  Function *function = c_function_of(loader, declaration);
  Promises *all = g_hash_table_lookup(loader->promises, function);
  all = all ? all : ARENA_NEW(loader->arena, Promises);
  if (clang_Location_isInSystemHeader(clang_getCursorLocation(declaration))) {
    all->nonnull_in_system |= nonnull;
  } else {
    all->returns_nonnull |= returns_nonnull;
    all->nonnull |= nonnull;
  }
  g_hash_table_insert(loader->promises, function, all);
}

bool is_nonnull(Loader *loader, const Function *function, unsigned index) {
  const Promises *promises = g_hash_table_lookup(loader->promises, function);
  if (!promises)
    return false;
  uint64_t parameters = promises->nonnull;
  if (!function->body && !function->contract)
    parameters |= promises->nonnull_in_system;
  return parameters >> MIN(index, LAST_PARAMETER_BIT) & 1;
}
