// expect: digit_value proved
// expect: plain_char bug requires
// expect: letter_index proved
// expect: alphanumeric_index bug ensures
#include <ctype.h>

//@ ensures -1 <= \result <= 9;
int digit_value(char c) { return isdigit((unsigned char)c) ? c - '0' : -1; }

int plain_char(signed char c) { return isdigit(c); }

//@ ensures 0 <= \result < 26;
int letter_index(unsigned char c) { return isalpha(c) ? tolower(c) - 'a' : 0; }

//@ ensures 0 <= \result < 26;
int alphanumeric_index(unsigned char c) { return isalnum(c) ? tolower(c) - 'a' : 0; }
