// <arpa/inet.h>: addresses as text.
#if __has_include(<arpa/inet.h>)
#include <arpa/inet.h>

#define SIZE(family) ((family) == AF_INET ? 4 : (family) == AF_INET6 ? 16 : 0)
#define LONGEST(family) ((family) == AF_INET ? 15 : 45)

/*@ requires valid_read_string(text) && \valid((unsigned char *)address + (0 .. SIZE(family) - 1));
    assigns ((unsigned char *)address)[0 .. SIZE(family) - 1], \errno;
    ensures SIZE(family) > 0 ? \result == 0 || \result == 1 : \result == -1 && \errno_is_set;
    ensures \result == 1 ==> \initialized((unsigned char *)address + (0 .. SIZE(family) - 1));
*/
int inet_pton(int family, const char *text, void *address);

/*@ requires \valid_read((unsigned char *)address + (0 .. SIZE(family) - 1));
    requires \valid(text + (0 .. n - 1));
    assigns text[0 .. n - 1], \errno;
    ensures \result == \null ? \errno_is_set && (SIZE(family) == 0 || n <= LONGEST(family))
      : \result == text && 0 < strlen(text) < n && strlen(text) <= LONGEST(family);
    ensures \result != \null ==> \initialized(text + (0 .. strlen(text)));
*/
const char *inet_ntop(int family, const void *address, char *text, socklen_t n);

/*@ requires valid_read_string(text);
    assigns \errno;
*/
in_addr_t inet_addr(const char *text);

/*@ requires valid_read_string(text) && (address == \null || \valid(address));
    assigns address[0 .. (address != \null ? 0 : -1)], \errno;
    ensures \result != 0 && address != \null ==> \initialized(address);
*/
int inet_aton(const char *text, struct in_addr *address);

static char address_as_text[16];

/*@ assigns address_as_text;
    ensures \result == &address_as_text[0] && 7 <= strlen(\result) <= 15;
    ensures \initialized(\result + (0 .. 15));
*/
char *inet_ntoa(struct in_addr address);
#endif
