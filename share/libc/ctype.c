// <ctype.h> in the "C" locale. An argument is EOF or an unsigned char, and true is any value but 0.
#include "classes.h"

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> DIGIT(c);
*/
int isdigit(int c) {
  return DIGIT(c);
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> UPPER(c);
*/
int isupper(int c) {
  return UPPER(c);
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> LOWER(c);
*/
int islower(int c) {
  return LOWER(c);
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> UPPER(c) || LOWER(c);
*/
int isalpha(int c) {
  return UPPER(c) || LOWER(c);
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> ALNUM(c);
*/
int isalnum(int c) {
  return ALNUM(c);
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> DIGIT(c) || WITHIN(c, 'a', 'f') || WITHIN(c, 'A', 'F');
*/
int isxdigit(int c) {
  return DIGIT(c) || WITHIN(c, 'a', 'f') || WITHIN(c, 'A', 'F');
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> c == ' ' || WITHIN(c, '\t', '\r');
*/
int isspace(int c) {
  return c == ' ' || WITHIN(c, '\t', '\r');
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> c == ' ' || c == '\t';
*/
int isblank(int c) {
  return c == ' ' || c == '\t';
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> WITHIN(c, 0, 31) || c == 127;
*/
int iscntrl(int c) {
  return WITHIN(c, 0, 31) || c == 127;
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> WITHIN(c, ' ', '~');
*/
int isprint(int c) {
  return WITHIN(c, ' ', '~');
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> WITHIN(c, '!', '~');
*/
int isgraph(int c) {
  return WITHIN(c, '!', '~');
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result != 0 <==> WITHIN(c, '!', '~') && !ALNUM(c);
*/
int ispunct(int c) {
  return WITHIN(c, '!', '~') && !ALNUM(c);
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result == (UPPER(c) ? c + 32 : c);
*/
int tolower(int c) {
  return UPPER(c) ? c + 32 : c;
}

/*@ requires -1 <= c <= 255;
    assigns \nothing;
    ensures \result == (LOWER(c) ? c - 32 : c);
*/
int toupper(int c) {
  return LOWER(c) ? c - 32 : c;
}

/*@ assigns \nothing;
    ensures \result != 0 <==> WITHIN(c, 0, 127);
*/
int isascii(int c) {
  return WITHIN(c, 0, 127);
}
