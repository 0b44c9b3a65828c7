// <locale.h> in the "C" locale. The front end refuses a change of it.
#include <locale.h>

/*@ assigns \nothing;
    ensures \valid_read(\result) && \initialized(\result);
    ensures \let point = \result->decimal_point; valid_read_string(point) &&
      \initialized(point + (0 .. 1)) && point[0] == '.' && point[1] == 0;
    ensures \let mark = \result->thousands_sep; \valid_read(mark) && \initialized(mark) &&
      *mark == 0;
*/
struct lconv *localeconv(void);
