// expect: main proved
#include <string.h>

int main(int argc, char **argv) { return argc > 1 && strcmp(argv[1], "-v") == 0; }
