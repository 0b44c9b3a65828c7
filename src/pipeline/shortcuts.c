#include "pipeline/shortcuts.h"

#include "infer/exhaustion.h"

static void try_each(Shortcuts *shortcuts) {
  const Function *function = shortcuts->attempted->function;
  shortcuts->entries = exhaustion_prove_entries(shortcuts->arena, shortcuts->prover, function);
  if (!shortcuts->entries)
    shortcuts->search = exhaustion_prove(shortcuts->arena, shortcuts->prover, function);
}

ShortcutResult shortcuts_take(void *data) {
  Shortcuts *shortcuts = data;
  if (!shortcuts->is_taken)
    try_each(shortcuts);
  shortcuts->is_taken = true;
  return shortcuts->search || shortcuts->entries ? SHORTCUT_PROOF : SHORTCUT_NONE;
}
