// A pragma of unknown meaning bears on its function, or at file scope on all that follows.
// expect: independent unsupported
// expect: parallel unsupported
// expect: contracted unsupported
// expect: from_macro unsupported
// expect: quoted unsupported
// expect: calls_one proved
// expect: before proved
// expect: after unsupported
#define PRAGMA(text) _Pragma(#text)

void independent(void) {
#pragma GCC ivdep
  for (int i = 0; i < 2; i++) {}
}

//@ assigns \nothing;
void parallel(void) {
#pragma omp parallel for
  for (int i = 0; i < 2; i++) {}
}

double contracted(double x) {
#pragma STDC FP_CONTRACT ON
  return x * x + x;
}

double from_macro(double x) {
  PRAGMA(clang fp reassociate(on))
  return x + 1 - x;
}

double quoted(double x) {
  _Pragma("float_control(precise, off)")
  return x + 1 - x;
}

void calls_one(void) { parallel(); }
int before(void) { return 0; }
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma scalar_storage_order big-endian
int after(void) { return 0; }
