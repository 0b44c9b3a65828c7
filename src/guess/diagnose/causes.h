// Which failures have one cause, so that only the first of them is shown.
#pragma once

#include "diagnose/inquiry.h"

bool failure_is(const Failure *failure, const char *verdict);
// The one that it follows in the end, or itself.
const Failure *failure_root(const Failure *failure);
// Sets `follows` in each Failure.
void failures_join(const GPtrArray *failures);
// What else a faulty loop owes is best looked at once it is mended, so no budget is spent on it.
void inquiry_set_aside(Inquiry *inquiry);
