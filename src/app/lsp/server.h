// The language server, on standard input and output.
#pragma once

#include "project/project.h"

// Returns when the client exits or hangs up: true if it asked for a shutdown first.
bool server_run(const FrontOptions *front, Selection selection, const Settings *settings);
