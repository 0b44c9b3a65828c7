// <wctype.h>. What lies beyond ASCII is up to the library, so there are no models.
#include "classes.h"

#include <wctype.h>

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> DIGIT(c));
*/
int iswdigit(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> UPPER(c));
*/
int iswupper(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> LOWER(c));
*/
int iswlower(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> UPPER(c) || LOWER(c));
*/
int iswalpha(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> ALNUM(c));
*/
int iswalnum(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==>
      DIGIT(c) || WITHIN(c, 'a', 'f') || WITHIN(c, 'A', 'F'));
*/
int iswxdigit(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> c == ' ' || WITHIN(c, '\t', '\r'));
*/
int iswspace(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> c == ' ' || c == '\t');
*/
int iswblank(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> c < 32 || c == 127);
*/
int iswcntrl(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> WITHIN(c, ' ', '~'));
*/
int iswprint(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> WITHIN(c, '!', '~'));
*/
int iswgraph(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> (\result != 0 <==> WITHIN(c, '!', '~') && !ALNUM(c));
*/
int iswpunct(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> \result == (UPPER(c) ? c + 32 : c);
*/
wint_t towlower(wint_t c);

/*@ assigns \nothing;
    ensures WITHIN(c, 0, 127) ==> \result == (LOWER(c) ? c - 32 : c);
*/
wint_t towupper(wint_t c);

/*@ axiomatic Descriptors {
      predicate is_from_wctype(wctype_t class);
      predicate is_from_wctrans(wctrans_t mapping);
    }
*/

/*@ requires valid_read_string(name);
    assigns \nothing;
    ensures is_from_wctype(\result);
*/
wctype_t wctype(const char *name);

/*@ requires valid_read_string(name);
    assigns \nothing;
    ensures is_from_wctrans(\result);
*/
wctrans_t wctrans(const char *name);

/*@ requires !class || is_from_wctype(class);
    assigns \nothing;
*/
int iswctype(wint_t c, wctype_t class);

/*@ requires !mapping || is_from_wctrans(mapping);
    assigns \nothing;
*/
wint_t towctrans(wint_t c, wctrans_t mapping);
