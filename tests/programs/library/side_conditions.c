// What C asks of the formats, targets and comparisons that the library is given.
// expect: scan_over_source bug requires
// expect: scan_beside_source proved
// expect: sort_and_write bug memory
// expect: search_and_write bug memory
// expect: sort_and_count proved
// expect: unknown_conversion bug assert
// expect: known_conversions proved
// expect: any_format unsupported
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void scan_over_source(void) {
  union { char text[8]; int number; } u = {"12 34"};
  sscanf(u.text, "%d", &u.number);
}

void scan_beside_source(void) {
  struct { char text[8]; int number; } s = {"12"};
  sscanf(s.text, "%d", &s.number);
}

int table[2];
unsigned comparisons;

static int overwrite(const void *a, const void *b) { *(char *)a = 7; return 0; }
static int overwrite_table(const void *a, const void *b) { table[1] = 7; return 0; }
static int count(const void *a, const void *b) { comparisons++; return 0; }

void sort_and_write(void) { int cells[2] = {1, 2}; qsort(cells, 2, sizeof(int), overwrite); }
void search_and_write(void) { int key = 0; bsearch(&key, table, 2, sizeof(int), overwrite_table); }
void sort_and_count(void) { int cells[2] = {1, 2}; qsort(cells, 2, sizeof(int), count); }

void unknown_conversion(void) { struct tm t = {0}; char s[8]; strftime(s, 8, "%Y%Q", &t); }
void known_conversions(void) { struct tm t = {0}; char s[8]; strftime(s, 8, "%-d%%%EY", &t); }

//@ requires valid_read_string(format);
void any_format(const char *format) { struct tm t = {0}; char s[8]; strftime(s, 8, format, &t); }
