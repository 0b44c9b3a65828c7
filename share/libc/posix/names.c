// <netdb.h>. The whole list of addresses is one block, of which only the first entry is described.
#if __has_include(<netdb.h>)
#include <netdb.h>

/*@ requires host == \null || valid_read_string(host);
    requires service == \null || valid_read_string(service);
    requires (hints == \null || \valid_read(hints)) && \valid(list);
    assigns *list, \errno;
    allocates *list;
    ensures \result != 0 ==> *list == \old(*list);
    ensures \result == 0 ==> \initialized(list) && \fresh(*list, \block_length(*list)) &&
      \valid(*list) && \initialized(*list);
    ensures \result == 0 ==> \let first = *list; \base_addr(first->ai_addr) == \base_addr(first) &&
      \valid(first->ai_addr) && \valid((char *)first->ai_addr + (0 .. first->ai_addrlen - 1)) &&
      \initialized((char *)first->ai_addr + (0 .. first->ai_addrlen - 1));
*/
int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                struct addrinfo **list);

/*@ requires \freeable(list);
    assigns \nothing;
    frees list;
    ensures \allocable(list);
*/
void freeaddrinfo(struct addrinfo *list);

/*@ assigns \nothing;
    ensures valid_read_string(\result) && \initialized(\result + (0 .. strlen(\result)));
*/
const char *gai_strerror(int code);
#endif
