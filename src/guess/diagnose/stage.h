// Running part of a diagnosis in a worker, and carrying back what it adds to the Inquiry.
#pragma once

#include "diagnose/inquiry.h"

typedef void Stage(Inquiry *inquiry);

// False if the worker crashed or ran out of time. Its answer is kept in the inquiry's archive, and
// taken from there.
bool stage_isolate(Inquiry *inquiry, const char *name, Stage *stage, double seconds);
