// Runs a command again whenever a file that it read is saved.
#pragma once

#include "cli/command.h"

// Returns only if the files cannot be watched.
Status watch(Invocation *invocation, Status (*run)(Invocation *invocation));
