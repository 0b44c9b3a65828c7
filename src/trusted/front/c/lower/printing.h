#pragma once

#include "front/c/lower/version.h"

// Writes the contract and the model for a format of printf. False if there can be none.
bool read_print_format(VersionText *text);
