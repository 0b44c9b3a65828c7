#include <stdio.h>

int main(void) {
  puts("proviso " PROVISO_VERSION);
  return 0;
}
