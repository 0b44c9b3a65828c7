// A copy of an address does not make the blocks beside it a part of the list.
// expect: address_copied proved
// expect: list_freed unsupported
#include <netdb.h>
#include <stdlib.h>
#include <string.h>

struct peer {
  char *name;
  struct sockaddr_storage address;
};

void address_copied(void) {
  struct addrinfo *r;
  struct peer peer;
  peer.name = malloc(4);
  if (getaddrinfo("a", 0, 0, &r) == 0) {
    if (r->ai_addrlen == 4)
      memcpy(&peer.address, r->ai_addr, 4);
    freeaddrinfo(r);
  }
  free(peer.name);
}

void list_freed(void) { struct addrinfo *r; if (getaddrinfo("a", 0, 0, &r) == 0) free(r); }
