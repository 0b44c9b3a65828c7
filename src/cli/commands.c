#include "cli/commands.h"

const Command *const commands[] = {
    &verify_command,
#ifdef HAVE_command_infer
    &infer_command,
#endif
#ifdef HAVE_command_explore
    &explore_command,
#endif
#ifdef HAVE_command_wp
    &wp_command,
    &sp_command,
#endif
#ifdef HAVE_command_export
    &export_command,
#endif
#ifdef HAVE_command_merge
    &merge_command,
#endif
#ifdef HAVE_command_lsp
    &lsp_command,
#endif
    NULL,
};
