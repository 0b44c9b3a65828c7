// <stdio.h> for targets that bring no C library of their own.
#pragma once

#include <stddef.h>

#define EOF (-1)

int getchar(void);
int putchar(int);
int puts(const char *);
int printf(const char *, ...);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
