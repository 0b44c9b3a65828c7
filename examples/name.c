#include <string.h>

int read_name(const unsigned char *packet, size_t size, char name[16]) {
  if (size < 1 || packet[0] >= size || packet[0] > 16)
    return -1;
  memcpy(name, packet + 1, packet[0]);
  name[packet[0]] = '\0';
  return 0;
}
