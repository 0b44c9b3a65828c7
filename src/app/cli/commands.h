// Every command, in the order that the help lists them.
#pragma once

#include "cli/command.h"

extern const Command verify_command, infer_command, explore_command, wp_command, sp_command,
    export_command, merge_command, dump_command, lsp_command;

// Ends with NULL.
extern const Command *const commands[];
