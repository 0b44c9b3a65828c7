// <stdio.h>. A stream is any pointer but null, and its state is no part of a frame. What a program
// reads is an input. What it writes is not recorded, so those functions need no model.
#include <stddef.h>

int __VERIFIER_nondet_int(void);

/*@ assigns \errno;
    ensures -1 <= \result <= 255;
*/
int getchar(void) {
  int c = __VERIFIER_nondet_int();
  return 0 <= c && c <= 255 ? c : -1;
}

/*@ requires stream != \null;
    assigns \errno;
    ensures -1 <= \result <= 255;
*/
int fgetc(void *stream) {
  (void)stream;
  return getchar();
}

/*@ requires stream != \null;
    assigns \errno;
    ensures -1 <= \result <= 255;
*/
int getc(void *stream) {
  return fgetc(stream);
}

/*@ requires stream != \null && n > 0 && \valid(s + (0 .. n - 1));
    assigns s[0 .. n - 1], \errno;
    ensures \result == \null || \result == s;
    ensures \result == s ==> 0 <= strlen(s) < n && \initialized(s + (0 .. strlen(s)));
*/
char *fgets(char *s, int n, void *stream) {
  int count = 0, c = 0;
  /*@ loop invariant 0 <= count < n && \initialized(s + (0 .. count - 1));
      loop assigns count, c, s[0 .. n - 1], \errno; */
  while (count < n - 1 && c != '\n' && (c = fgetc(stream)) >= 0)
    s[count++] = (char)c;
  if (count == 0 && c < 0)
    return NULL;
  s[count] = 0;
  return s;
}

/*@ requires stream != \null && \valid((unsigned char *)to + (0 .. size * count - 1));
    assigns ((unsigned char *)to)[0 .. size * count - 1], \errno;
    ensures \result <= count && \initialized((unsigned char *)to + (0 .. size * \result - 1));
*/
size_t fread(void *to, size_t size, size_t count, void *stream) {
  size_t filled = 0;
  int c = 0;
  /*@ loop invariant 0 <= filled <= size * count;
      loop invariant \initialized((unsigned char *)to + (0 .. filled - 1));
      loop assigns filled, c, ((unsigned char *)to)[0 .. size * count - 1], \errno; */
  while (filled < size * count && (c = fgetc(stream)) >= 0)
    ((unsigned char *)to)[filled++] = (unsigned char)c;
  return size ? filled / size : 0;
}

/*@ requires valid_read_string(path) && valid_read_string(mode);
    assigns \errno;
*/
void *fopen(const char *path, const char *mode) {
  static char stream;
  (void)path;
  (void)mode;
  return __VERIFIER_nondet_int() ? NULL : &stream;
}

/*@ requires stream != \null;
    assigns \errno;
    ensures \result == 0 || \result == -1;
*/
int fclose(void *stream);

/*@ assigns \errno;
    ensures \result == 0 || \result == -1;
*/
int fflush(void *stream);

/*@ requires stream != \null;
    assigns \errno;
*/
int feof(void *stream);

/*@ requires stream != \null;
    assigns \errno;
*/
int ferror(void *stream);

/*@ assigns \errno;
    ensures \result == (unsigned char)c || \result == -1;
*/
int putchar(int c);

/*@ requires stream != \null;
    assigns \errno;
    ensures \result == (unsigned char)c || \result == -1;
*/
int fputc(int c, void *stream);

/*@ requires stream != \null;
    assigns \errno;
    ensures \result == (unsigned char)c || \result == -1;
*/
int putc(int c, void *stream);

/*@ requires valid_read_string(s);
    assigns \errno;
    ensures \result >= -1;
*/
int puts(const char *s);

/*@ requires stream != \null && valid_read_string(s);
    assigns \errno;
    ensures \result >= -1;
*/
int fputs(const char *s, void *stream);

/*@ requires s == \null || valid_read_string(s);
    assigns \errno;
*/
void perror(const char *s);

/*@ requires stream != \null && \valid_read((unsigned char *)from + (0 .. size * count - 1));
    assigns \errno;
    ensures \result <= count;
*/
size_t fwrite(const void *from, size_t size, size_t count, void *stream);

/*@ requires valid_read_string(format);
    assigns \errno;
*/
int printf(const char *format, ...);

/*@ requires stream != \null && valid_read_string(format);
    assigns \errno;
*/
int fprintf(void *stream, const char *format, ...);

/*@ requires valid_read_string(format) && \valid(s + (0 .. n - 1));
    assigns s[0 .. n - 1], \errno;
    ensures n > 0 && \result >= 0 ==> s[\min(\result, n - 1)] == 0;
    ensures n > 0 && \result >= 0 ==> \initialized(s + (0 .. \min(\result, n - 1)));
    ensures n > 0 ==> 0 <= strlen(s) < n && \initialized(s + (0 .. strlen(s)));
*/
int snprintf(char *s, size_t n, const char *format, ...);
