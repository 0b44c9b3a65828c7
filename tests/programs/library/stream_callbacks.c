// A reader and a writer behind pointers of one type are not taken for a change of direction.
// expect: put proved
// expect: get proved
// expect: open_port proved
// expect: put_twice proved
// expect: put_then_get unsupported
// expect: named_put_then_get unsupported
// expect: emit_then_get unsupported
#include <stdio.h>

struct port {
  FILE *file;
  int (*put)(struct port *), (*get)(struct port *);
};

//@ requires \valid(port) && port->file != \null; assigns \nothing;
static int put(struct port *port) { return fputc('a', port->file); }

//@ requires \valid(port) && port->file != \null; assigns \nothing;
static int get(struct port *port) { return fgetc(port->file); }

//@ requires \valid(port) && valid_read_string(mode);
void open_port(struct port *port, const char *mode) {
  *port = (struct port){fopen("name", mode), put, get};
}

//@ requires \valid(port) && port->file != \null && port->put == put;
void put_twice(struct port *port) {
  port->put(port);
  port->put(port);
}

//@ requires \valid(port) && port->file != \null;
int put_then_get(struct port *port) {
  fputc('a', port->file);
  return fgetc(port->file);
}

//@ requires \valid(port) && port->file != \null;
void named_put_then_get(struct port *port) {
  put(port);
  get(port);
}

struct sink {
  FILE *file;
  void (*emit)(struct sink *, int);
};

//@ requires \valid(sink) && sink->file != \null; assigns \nothing;
static void emit(struct sink *sink, int c) { fputc(c, sink->file); }

//@ requires \valid(sink) && sink->file != \null && sink->emit == emit;
int emit_then_get(struct sink *sink) {
  sink->emit(sink, 'a');
  return fgetc(sink->file);
}
