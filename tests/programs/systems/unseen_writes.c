// Unknown code breaks a frame even where the function itself touches no memory.
// expect: calls_quiet proved
// expect: skips_callback proved
// expect: calls_unknown not-proved
// expect: calls_back not-proved
// expect: loops_on_quiet proved
// expect: loops_on_unknown not-proved
// expect: has_no_memory proved
// expect: promises_callers not-proved
void unknown(double *p);
void tick(void);
//@ assigns \nothing;
void quiet(double *p);

//@ assigns \nothing;
void calls_quiet(double *p) { quiet(p); }

//@ requires f == \null; assigns \nothing;
void skips_callback(void (*f)(void *), void *context) {
  if (f)
    f(context);
}

//@ assigns \nothing;
void calls_unknown(double *p) { unknown(p); }

//@ requires f != \null; assigns \nothing;
void calls_back(void (*f)(void *), void *context) { f(context); }

void loops_on_quiet(double *p, int n) {
  //@ loop assigns i;
  for (int i = 0; i < n; i++)
    quiet(p);
}

void loops_on_unknown(double *p, int n) {
  //@ loop assigns i;
  for (int i = 0; i < n; i++)
    unknown(p);
}

void has_no_memory(int n) {
  //@ loop assigns i;
  for (int i = 0; i < n; i++)
    tick();
}

//@ assigns \nothing;
void promises_callers(int n) {
  //@ loop assigns i;
  for (int i = 0; i < n; i++)
    tick();
}
