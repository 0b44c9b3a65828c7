// A float must fit its integer type even if nothing uses the result.
// expect: any bug overflow
// expect: small proved
void any(double d) { (void)(int)d; }

void small(double d) {
  if (d > 0 && d < 9)
    (void)(int)d;
}
