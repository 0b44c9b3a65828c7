#include "cli/commands.h"

const Command *const commands[] = {
    &verify_command, &infer_command, &explore_command, &wp_command,  &sp_command,
    &export_command, &merge_command, &dump_command,    &lsp_command, NULL};
