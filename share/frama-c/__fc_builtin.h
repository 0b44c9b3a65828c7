// The functions from which harnesses for Frama-C draw their inputs.
#pragma once

#include <stddef.h>

// Frames may list it. Nothing here writes it.
extern volatile int Frama_C_entropy_source;

// Any value from `min` to `max`, which must be in order.
int Frama_C_interval(int min, int max);
int Frama_C_interval_split(int min, int max);
char Frama_C_char_interval(char min, char max);
unsigned char Frama_C_unsigned_char_interval(unsigned char min, unsigned char max);
short Frama_C_short_interval(short min, short max);
unsigned short Frama_C_unsigned_short_interval(unsigned short min, unsigned short max);
int Frama_C_int_interval(int min, int max);
unsigned int Frama_C_unsigned_int_interval(unsigned int min, unsigned int max);
long Frama_C_long_interval(long min, long max);
unsigned long Frama_C_unsigned_long_interval(unsigned long min, unsigned long max);
long long Frama_C_long_long_interval(long long min, long long max);
unsigned long long Frama_C_unsigned_long_long_interval(unsigned long long min, unsigned long long max);
size_t Frama_C_size_t_interval(size_t min, size_t max);
float Frama_C_float_interval(float min, float max);
double Frama_C_double_interval(double min, double max);
double Frama_C_real_interval_as_double(double min, double max);

// One of the two.
int Frama_C_nondet(int a, int b);
void *Frama_C_nondet_ptr(void *a, void *b);

// Sets `l` bytes to any values.
void Frama_C_make_unknown(char *p, size_t l);

void Frama_C_abort(void) __attribute__((noreturn));
