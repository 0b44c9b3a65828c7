#pragma once

#include "front/c/lower/version.h"

// Writes the contract and the model for a format of scanf. False if there can be none.
bool read_scan_format(VersionText *text);
