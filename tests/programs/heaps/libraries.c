// With no annotation, a structure is whatever the library's own calls can build.
// flags: --auto --timeout 0.1
// expect: line_join proved
// expect: line_serve proved
// expect: line_count proved
// expect: stale_join not-proved
// expect: pile_flip proved
// expect: pile_bottom proved
// expect: pile_second not-proved
// expect: pile_drop proved
#include <stdlib.h>

struct guest { int ticket; struct guest *behind; };
struct line { struct guest *front, *back; };

static int join(struct guest **front, struct guest **back, int ticket) {
  struct guest *guest = malloc(sizeof *guest);
  if (!guest)
    return -1;
  *guest = (struct guest){ticket, NULL};
  *(*back ? &(*back)->behind : front) = guest;
  *back = guest;
  return 0;
}

void line_init(struct line *line) { line->front = line->back = NULL; }
int line_join(struct line *line, int ticket) { return join(&line->front, &line->back, ticket); }

void line_serve(struct line *line, int *ticket) {
  struct guest *guest = line->front;
  if (!guest)
    return;
  *ticket = guest->ticket;
  line->front = guest->behind;
  if (!line->front)
    line->back = NULL;
  free(guest);
}

unsigned line_count(const struct line *line) {
  unsigned count = 0;
  for (const struct guest *guest = line->front; guest; guest = guest->behind)
    count++;
  return count;
}

struct stale { struct guest *front, *back; };

void stale_init(struct stale *line) { line->front = line->back = NULL; }
int stale_join(struct stale *line, int ticket) { return join(&line->front, &line->back, ticket); }

void stale_delete(struct stale *line) {
  struct guest *guest = line->front;
  if (!guest)
    return;
  line->front = guest->behind;
  free(guest);
}

struct plate { int size; struct plate *under; };

struct plate *pile_add(struct plate *top, int size) {
  struct plate *plate = malloc(sizeof *plate);
  if (!plate)
    return top;
  *plate = (struct plate){size, top};
  return plate;
}

struct plate *pile_flip(struct plate *top) {
  struct plate *done = NULL;
  while (top) {
    struct plate *under = top->under;
    top->under = done;
    done = top;
    top = under;
  }
  return done;
}

int pile_bottom(const struct plate *top) {
  while (top->under)
    top = top->under;
  return top->size;
}

int pile_second(const struct plate *top) { return top->under->under->size; }

void pile_drop(struct plate *top) {
  while (top) {
    struct plate *under = top->under;
    free(top);
    top = under;
  }
}
