// <setjmp.h> for targets that bring no C library of their own.
#pragma once

typedef long long jmp_buf[32];

int setjmp(jmp_buf);
__attribute__((noreturn)) void longjmp(jmp_buf, int);
#define setjmp(place) setjmp(place)
