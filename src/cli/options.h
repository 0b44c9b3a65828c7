// The command line to an Invocation.
#pragma once

#include "cli/command.h"

// `arguments` follow the command's name and end with NULL. Returns NULL, or what is wrong with
// them. --help prints the help and exits.
const char *options_parse(Invocation *invocation, char **arguments);
// The language that the path's extension names. False if it names none.
bool options_language_of(const char *path, Language *language);
// Where the C library's contracts are, found from the running program's own path.
const char *options_share_directory(Arena *arena);
