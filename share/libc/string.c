// <string.h>: the functions that only look at strings, or copy them.
// Declares: strlen strnlen strcmp strncmp strcpy strncpy strncat strcat strchr strrchr strspn
// Declares: strcspn strpbrk strstr
#include <stddef.h>

#define CHAR char
#define ORDERED unsigned char
#define SOUGHT int
#include "strings.h"
