// Only %Z reads tm_zone.
// expect: zone unsupported
// expect: year proved
#include <time.h>

void zone(void) { struct tm t = {.tm_zone = (char *)1}; char s[8]; strftime(s, 8, "%Z", &t); }
void year(void) { struct tm t = {.tm_zone = (char *)1}; char s[8]; strftime(s, 8, "%Y", &t); }
