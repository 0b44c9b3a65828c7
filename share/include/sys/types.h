// <sys/types.h> for targets that bring no C library of their own.
#pragma once

#include <stddef.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;
