// getline and getdelim, which grow the caller's block.
#include "descriptors.h"

extern void *realloc(void *block, size_t size);

#define IS_IN_LINE(c) ((c) != (char)delimiter)

#define READS_A_LINE                                                                               \
  /*@ requires open_stream(stream) && \valid(line) && \valid_read(line) && \valid(room);           \
      requires *line == \null ||                                                                   \
        (\valid_read(room) && \freeable(*line) && *room <= \block_length(*line));                  \
      assigns *line, *room, (*line)[0 .. (*line != \null ? *room - 1 : -1)], \errno;               \
      allocates *line;                                                                             \
      frees *line;                                                                                 \
      ensures \result == -1 || \result > 0;                                                        \
      ensures *line != \null ==> \initialized(room) && \freeable(*line) &&                         \
        *room <= \block_length(*line);                                                             \
      ensures *line != \old(*line) ==>                                                             \
        \fresh(*line, *room) && (\old(*line) == \null || \allocable(\old(*line)));                 \
      ensures \result > 0 ==> *line != \null && \result < *room && (*line)[\result] == 0 &&        \
        \initialized(*line + (0 .. \result)); */

READS_A_LINE
ssize_t getdelim(char **line, size_t *room, int delimiter, void *stream) {
  size_t count = (size_t)within(INPUT("the length of the line read"), 0, 30000);
  if (count == 0)
    return -1;
  if (!*line || *room <= count) {
    char *larger = realloc(*line, count + 1);
    if (!larger)
      return -1;
    *line = larger;
    *room = count + 1;
  }
  char *to = *line;
  READ_MEMBERS(to, count - 1, IS_IN_LINE);
  to[count - 1] = (char)INPUT("the last byte read");
  to[count] = 0;
  return count;
}

READS_A_LINE
ssize_t getline(char **line, size_t *room, void *stream) {
  return getdelim(line, room, '\n', stream);
}
