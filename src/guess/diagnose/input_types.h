// Whether inputs keep to what every proof takes for granted of the objects that it receives.
#pragma once

#include "run/inputs.h"

// Whether they give two types to one cell, between which no code converts.
bool inputs_confuse_types(const Program *program, const Inputs *inputs);
