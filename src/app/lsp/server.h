// The language server, on standard input and output.
#pragma once

#include "lsp/analysis.h"

// Returns when the client exits or hangs up: true if it asked for a shutdown first.
bool server_run(const Request *request);
