// C test drivers: a program that rebuilds some Inputs, calls the user's function and checks a goal.
//
// A driver exits with 0 if the goal held, with 77 if it could not tell, and with any other status
// if the goal was broken. It includes the user's own file where that is enough, and otherwise a
// copy with the check written in. A loop or call that has a Choice is replaced by that outcome.
#pragma once

#include "base/settings.h"
#include "run/inputs.h"

#include <jansson.h>

typedef struct {
  const Program *program;
  const Settings *settings; // its `tests_directory` is not NULL
  const Inputs *inputs;
  const Goal *goal;    // NULL for every postcondition
  bool is_weak;        // the goal breaks only through the outcomes in `inputs`
  const Datum *result; // what the function must return; may be NULL
  const char *name;    // of the files; NULL to name them after the function and the goal
} DriverRequest;

// Writes the files, and may run in several workers at once. Returns a new reference to the `test`
// member of docs/json.md, which has only `notes` if no driver can be written.
json_t *driver_write(const DriverRequest *request);
