// A part of Frama-C's C library that its users include by name.
#include <sys/types.h>
