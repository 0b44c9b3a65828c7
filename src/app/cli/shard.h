// The "shard" member of a report, by which `proviso merge` knows the slices of one run.
#pragma once

#include "cli/command.h"

// Reads "K/N". False if it is malformed.
bool shard_parse(const char *text, Settings *settings);
void shard_describe(const Invocation *invocation, const Project *project, json_t *report);
