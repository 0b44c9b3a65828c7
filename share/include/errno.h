// <errno.h> for targets that bring no C library of their own.
#pragma once

extern int errno;

#define EIO 5
#define EAGAIN 11
#define ENOMEM 12
#define EBUSY 16
#define EINVAL 22
#define EDOM 33
#define ERANGE 34
#define EILSEQ 84
