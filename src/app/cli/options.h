// The command line to an Invocation.
#pragma once

#include "cli/command.h"

// `arguments` follow the command's name and end with NULL. Returns NULL, or what is wrong with
// them. --help prints the help and exits.
const char *options_parse(Invocation *invocation, char **arguments);
