#pragma once

#include "front/c/link/loader.h"

// C wants a seek, or after output a flush, before a stream changes direction, and setvbuf before
// any other use. Streams have no such state in proofs, so a function that may break this is
// unsupported. The program must be summarised.
void refuse_unsynchronised_streams(Loader *loader);
