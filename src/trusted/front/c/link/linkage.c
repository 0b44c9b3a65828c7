// What attributes and pragmas ask of the linker and the start-up code: names that may stay
// undefined, two names for one object or function, and code that runs before main.
#include "front/c/link/linkage.h"

#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/read/attributes.h"

#include <string.h>

struct Linkage {
  const GPtrArray *units;
  GHashTable *weak;      // name
  GHashTable *renamed;   // name: one that may stand for the object of another
  GHashTable *exported;  // name: that of an object which has an external alias
  GHashTable *owners;    // the linker's name to the first name in C that has it
  GHashTable *targets;   // Function to Alias: one that the linker knows by another name
  GHashTable *aliased;   // name: that of such a Function, or its Alias's label
  GHashTable *definers;  // the linker's name to its first Definer
  GHashTable *labels;    // external name to Alias: what the linker calls it in the last unit noted
  GHashTable *ambiguous; // name to why it is not known what the linker finds under it
  GHashTable *called;    // Function that a call names, to the one that the linker finds
};

typedef struct {
  Tree *tree; // whose static functions the label may name
  const char *label;
} Alias;

typedef struct {
  Tree *tree;
  const char *name;
  bool is_body;
  Cursor declaration;
} Definer;

Linkage *linkage_new(Arena *arena, const GPtrArray *units) {
  Linkage linkage = {.units = units,
                     .weak = arena_string_map(arena),
                     .renamed = arena_string_map(arena),
                     .exported = arena_string_map(arena),
                     .owners = arena_string_map(arena),
                     .targets = arena_pointer_map(arena),
                     .aliased = arena_string_map(arena),
                     .definers = arena_string_map(arena),
                     .labels = arena_string_map(arena),
                     .ambiguous = arena_string_map(arena),
                     .called = arena_pointer_map(arena)};
  return arena_copy(arena, &linkage, sizeof linkage);
}

unsigned linkage_doubts(const Linkage *linkage) {
  return g_hash_table_size(linkage->weak) + g_hash_table_size(linkage->renamed) +
         g_hash_table_size(linkage->ambiguous);
}

static const char *linker_name(Cursor declaration, const char *name) {
  if (!cursor_has_attributes(declaration))
    return name;
  g_autoptr(GArray) children = cursor_children(declaration);
  for (unsigned i = 0; i < children->len; i++)
    if (g_array_index(children, Cursor, i).kind == CXCursor_AsmLabelAttr)
      return cursor_spelling(g_array_index(children, Cursor, i));
  return name;
}

static bool has_unknown_target(Loader *loader, Cursor declaration) {
  return c_is_alias_by_pragma(declaration) || c_has_attribute(loader->arena, declaration, "ifunc");
}

static void note_symbol(Loader *loader, Cursor declaration, const char *name) {
  Linkage *linkage = loader->linkage;
  if (c_is_weak(loader->arena, declaration))
    g_hash_table_add(linkage->weak, (void *)name);
  if (has_unknown_target(loader, declaration))
    g_hash_table_add(linkage->renamed, (void *)name);
  if (declaration.kind != CXCursor_VarDecl)
    return;
  // Code outside the run may write the target through its alias.
  const char *aliased = c_alias_target(loader->arena, declaration);
  if (aliased && cursor_linkage(declaration) == CXLinkage_External)
    g_hash_table_add(linkage->exported, (void *)aliased);
  const char *label = linker_name(declaration, name);
  const char *owner = g_hash_table_lookup(linkage->owners, label);
  if (!owner) {
    g_hash_table_insert(linkage->owners, (void *)label, (void *)name);
  } else if (strcmp(owner, name) != 0) {
    if (strcmp(label, name) != 0)
      g_hash_table_add(linkage->renamed, (void *)name);
    if (strcmp(label, owner) != 0)
      g_hash_table_add(linkage->renamed, (void *)owner);
  }
}

// A static function hides an external one. Of those, the definition says most.
static const Item *find_target(Loader *loader, const Alias *target) {
  const Item *found = NULL;
  FOR_EACH(const Unit, unit, loader->linkage->units) {
    FOR_EACH(const Item, item, reader_all_items(loader->reader, unit)) {
      if (item->cursor.kind != CXCursor_FunctionDecl ||
          strcmp(linker_name(item->cursor, item->name), target->label) != 0)
        continue;
      if (cursor_linkage(item->cursor) != CXLinkage_External) {
        if (cursor_tree(item->cursor) == target->tree)
          return item;
      } else if (!found || cursor_is_definition(item->cursor) ||
                 (!cursor_is_definition(found->cursor) && strcmp(item->name, target->label) == 0)) {
        found = item;
      }
    }
  }
  return found;
}

static void note_rivalry(Loader *loader, const char *name) {
  g_hash_table_insert(loader->linkage->ambiguous, (void *)name,
                      "a name that has two definitions, one by an alias or an asm label");
}

// Whether its body is only for its own unit, which may as well call the linker's.
static bool is_only_inline(Loader *loader, Cursor definition) {
  return cursor_is_inlined(definition) &&
         (cursor_storage_class(definition) != CX_SC_Extern ||
          c_has_attribute(loader->arena, definition, "gnu_inline"));
}

static const char *printed_body(Cursor definition) {
  const char *text = cursor_printed(definition);
  return strchr(text, '{');
}

static bool may_run_either(Loader *loader, Cursor one, Cursor other) {
  bool has_weak = c_is_weak(loader->arena, one) || c_is_weak(loader->arena, other);
  bool is_open = has_weak ? is_only_inline(loader, one) || is_only_inline(loader, other)
                          : cursor_is_inlined(one) || cursor_is_inlined(other);
  return is_open && !cursor_equal(one, other) &&
         g_strcmp0(printed_body(one), printed_body(other)) != 0;
}

// The choice between bodies of one name is made elsewhere, and a body that is not weak replaces an
// alias. What the linker makes of other rivals is not modelled.
static void note_definer(Loader *loader, Cursor declaration, const char *name, const char *label) {
  const Definer *first = g_hash_table_lookup(loader->linkage->definers, label);
  Definer own = {cursor_tree(declaration), name, cursor_is_definition(declaration), declaration};
  if (!first) {
    g_hash_table_insert(loader->linkage->definers, (void *)label,
                        arena_copy(loader->arena, &own, sizeof own));
    return;
  }
  if (first->is_body && own.is_body && may_run_either(loader, first->declaration, declaration))
    g_hash_table_insert(loader->linkage->ambiguous, (void *)name,
                        "a function with an inline definition and a different one elsewhere");
  const Item *body = g_hash_table_lookup(loader->definitions, name);
  if (strcmp(first->name, name) == 0 &&
      (first->tree == own.tree || (first->is_body && own.is_body) ||
       (body && !c_is_weak(loader->arena, body->cursor))))
    return;
  note_rivalry(loader, first->name);
  note_rivalry(loader, name);
}

// An alias keeps the body in its own unit, even if the linker prefers another for the target.
static bool is_replaced(Loader *loader, const Alias *target) {
  const Item *body = g_hash_table_lookup(loader->definitions, target->label);
  if (!body || cursor_tree(body->cursor) == target->tree)
    return false;
  const Item *found = find_target(loader, target);
  return !found || cursor_linkage(found->cursor) == CXLinkage_External;
}

static void note_target(Loader *loader, Cursor declaration, const char *name) {
  const char *aliased = c_alias_target(loader->arena, declaration);
  Alias target = {cursor_tree(declaration), linker_name(declaration, name)};
  bool is_external = cursor_linkage(declaration) == CXLinkage_External;
  if (is_external &&
      (aliased || cursor_is_definition(declaration) || has_unknown_target(loader, declaration)))
    note_definer(loader, declaration, name, target.label);
  if (aliased && !(is_external && g_hash_table_contains(loader->definitions, name))) {
    target.label = aliased;
    if (is_replaced(loader, &target) && !c_has_attribute(loader->arena, declaration, "weakref"))
      g_hash_table_insert(loader->linkage->ambiguous, (void *)name,
                          "an alias of a definition that gives way to another");
  }
  if (strcmp(target.label, name) == 0)
    return;
  g_hash_table_insert(loader->linkage->targets, c_function_of(loader, declaration),
                      arena_copy(loader->arena, &target, sizeof target));
  g_hash_table_add(loader->linkage->aliased, (void *)name);
  g_hash_table_add(loader->linkage->aliased, (void *)target.label);
}

static void note_label(Loader *loader, Cursor declaration, const char *name) {
  Alias own = {cursor_tree(declaration), linker_name(declaration, name)};
  const Alias *known = g_hash_table_lookup(loader->linkage->labels, name);
  if (known && known->tree == own.tree && strcmp(own.label, name) == 0)
    return;
  if (known && strcmp(known->label, own.label) != 0)
    g_hash_table_insert(loader->linkage->ambiguous, (void *)name,
                        "a name whose asm label differs between its declarations");
  g_hash_table_insert(loader->linkage->labels, (void *)name,
                      arena_copy(loader->arena, &own, sizeof own));
}

static bool runs_before_main(Loader *loader, Cursor declaration) {
  const char *section = attribute_string(loader->arena, declaration, "section");
  return c_has_attribute(loader->arena, declaration, "constructor") ||
         (section && (g_str_has_prefix(section, ".init") || g_str_has_prefix(section, ".ctors") ||
                      g_str_has_prefix(section, ".preinit_array")));
}

static enum CXChildVisitResult note_finaliser(Cursor cursor, G_GNUC_UNUSED Cursor parent,
                                              void *loader) {
  if (cursor.kind == CXCursor_DeclRefExpr &&
      cursor_referenced(cursor).kind == CXCursor_FunctionDecl) {
    Function *function = c_function_of(loader, cursor_referenced(cursor));
    function->is_run_around_main = function->is_run_at_exit = true;
  }
  return CXChildVisit_Recurse;
}

static void note_finalisers(Loader *loader, Cursor variable) {
  const char *section = attribute_string(loader->arena, variable, "section");
  if (section && (g_str_has_prefix(section, ".fini") || g_str_has_prefix(section, ".dtors")))
    cursor_visit(variable, note_finaliser, loader);
}

// A function that has callers which no call shows must be proved for all of them.
static void note_hidden_callers(Loader *loader, Cursor declaration) {
  Arena *arena = loader->arena;
  if (c_has_attribute(arena, declaration, "constructor") ||
      c_has_attribute(arena, declaration, "destructor"))
    c_function_of(loader, declaration)->is_run_around_main = true;
  if (c_has_attribute(arena, declaration, "destructor"))
    c_function_of(loader, declaration)->is_run_at_exit = true;
  if (c_has_attribute(arena, declaration, "used"))
    c_function_of(loader, declaration)->is_address_taken = true;
  Alias alias = {cursor_tree(declaration), c_alias_target(arena, declaration)};
  const Item *target = alias.label && cursor_linkage(declaration) == CXLinkage_External
                           ? find_target(loader, &alias)
                           : NULL;
  if (target)
    c_function_of(loader, target->cursor)->is_address_taken = true;
}

void note_linkage(Loader *loader, Cursor declaration, const char *name) {
  if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_FunctionDecl)
    return;
  loader->has_constructor |= runs_before_main(loader, declaration);
  if (declaration.kind == CXCursor_FunctionDecl) {
    note_target(loader, declaration, name);
    note_hidden_callers(loader, declaration);
  } else {
    note_finalisers(loader, declaration);
  }
  if (cursor_linkage(declaration) != CXLinkage_NoLinkage)
    note_symbol(loader, declaration, name);
  if (cursor_linkage(declaration) == CXLinkage_External)
    note_label(loader, declaration, name);
}

// Backwards, since a label also holds for the declarations before it.
void survey_linkage(Loader *loader) {
  FOR_EACH(const Unit, unit, loader->linkage->units) {
    for (unsigned i = unit->items->len; i-- > 0;) {
      const Item *item = unit->items->pdata[i];
      if (!item->is_library)
        note_linkage(loader, item->cursor, item->name);
    }
  }
}

// A declaration of the function that the linker finds under this name, or of an ambiguous name on
// the way there. Null if there is none.
static Cursor follow_aliases(Loader *loader, Cursor declaration, const char *name) {
  const Linkage *linkage = loader->linkage;
  if (!g_hash_table_contains(linkage->aliased, name) ||
      ambiguous_linkage(loader, declaration, name))
    return declaration;
  // A definition may have this name as its label.
  if (!g_hash_table_contains(linkage->targets, c_function_of(loader, declaration))) {
    const Item *owner = find_target(loader, &(Alias){cursor_tree(declaration), name});
    if (owner)
      declaration = owner->cursor;
  }
  // Aliases may form a chain, or a ring.
  for (unsigned left = g_hash_table_size(linkage->targets); left; left--) {
    const Function *function = c_function_of(loader, declaration);
    const Alias *target = g_hash_table_lookup(linkage->targets, function);
    if (!target || ambiguous_linkage(loader, declaration, function->name))
      break;
    const Item *item = find_target(loader, target);
    if (!item)
      return cursor_null();
    declaration = item->cursor;
  }
  return declaration;
}

bool linkage_defines(const Linkage *linkage, const char *name) {
  return g_hash_table_contains(linkage->definers, name);
}

Cursor declaration_linked(Loader *loader, Cursor declaration, const char *name) {
  Cursor linked = follow_aliases(loader, declaration, name);
  return cursor_is_null(linked) ? declaration : linked;
}

const Function *function_addressed(Loader *loader, Cursor declaration, const char **unmodelled) {
  const Function *function = c_function_of(loader, declaration);
  *unmodelled = unmodelled_linkage(loader, declaration);
  Cursor linked = *unmodelled ? declaration : follow_aliases(loader, declaration, function->name);
  if (cursor_is_null(linked)) {
    *unmodelled = "another name of a function that is not declared";
  } else if (!cursor_equal(linked, declaration)) {
    function = function_mentioned(loader, linked);
    *unmodelled = unmodelled_linkage(loader, linked);
  }
  if (!g_ptr_array_find(loader->address_taken, function, NULL))
    list_add(loader->address_taken, function);
  return function;
}

const Function *function_named_in_call(Loader *loader, Cursor declaration, Cursor linked) {
  const Function *named = function_mentioned(loader, declaration);
  if (!cursor_equal(linked, declaration))
    g_hash_table_insert(loader->linkage->called, (void *)named, function_mentioned(loader, linked));
  return named;
}

const Function *function_linked(Loader *loader, const Function *named) {
  const Function *linked = g_hash_table_lookup(loader->linkage->called, named);
  return linked ? linked : named;
}

static bool is_described(const Function *function) {
  return function->body || function->unsupported.what || function->contract;
}

const Function *function_called(Loader *loader, const Function *named) {
  const Function *linked = function_linked(loader, named);
  // An alias may replace a function of the library.
  if (is_described(named) && !named->is_library)
    return named;
  if (g_hash_table_contains(loader->linkage->renamed, linked->name) &&
      (linked->is_library || !is_described(linked)))
    return NULL;
  return is_described(linked) ? linked : named;
}

const char *ambiguous_linkage(Loader *loader, Cursor declaration, const char *name) {
  const char *why = g_hash_table_lookup(loader->linkage->ambiguous, name);
  bool concerns = why && (cursor_linkage(declaration) == CXLinkage_External ||
                          c_alias_target(loader->arena, declaration));
  return concerns ? why : NULL;
}

static const char undefined_weak[] = "a weak symbol with no definition, whose address may be null";

const Variable *presence_of_weak(Loader *loader, Cursor declaration) {
  if (unmodelled_linkage(loader, declaration) != undefined_weak ||
      c_has_attribute(loader->arena, declaration, "weakref"))
    return NULL;
  const Function *function = c_function_of(loader, declaration);
  const char *name = arena_printf(loader->arena, "%s is linked in", function->name);
  Variable *presence = g_hash_table_lookup(loader->globals, name);
  if (!presence) {
    presence = variable_new(loader->arena, name, c_basic_type(loader, "_Bool"), VARIABLE_GLOBAL,
                            (Range){0});
    presence->read_only = true;
    g_hash_table_insert(loader->globals, (void *)name, presence);
    list_add(loader->program->globals, presence);
  }
  return presence;
}

const char *unmodelled_linkage(Loader *loader, Cursor declaration) {
  if (cursor_linkage(declaration) == CXLinkage_NoLinkage)
    return NULL;
  const char *name = cursor_spelling(declaration);
  note_symbol(loader, declaration, name); // the survey leaves out system headers
  if (cursor_linkage(declaration) == CXLinkage_Internal &&
      g_hash_table_contains(loader->linkage->exported, name))
    return "a static object that has an external alias";
  if (g_hash_table_contains(loader->linkage->renamed, name))
    return declaration.kind == CXCursor_VarDecl ? "an alias of another object"
                                                : "an alias made by a pragma or by ifunc";
  if (g_hash_table_contains(loader->linkage->weak, name) &&
      !g_hash_table_contains(loader->definitions, name) &&
      (!c_has_attribute(loader->arena, declaration, "alias") ||
       c_has_attribute(loader->arena, declaration, "weakref")) &&
      cursor_is_null(cursor_definition(declaration)))
    return undefined_weak;
  return ambiguous_linkage(loader, declaration, name);
}
