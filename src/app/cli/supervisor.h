// Runs a command in a child process, so that a crash becomes a message and an exit status.
#pragma once

#include "cli/command.h"

typedef Status Task(Invocation *invocation, void *data);

// A crash while a file is being read is an error on that file; any other is an internal failure.
// The child dies with the caller, and is passed its SIGINT and SIGTERM.
Status supervise(Invocation *invocation, Task *task, void *data);
