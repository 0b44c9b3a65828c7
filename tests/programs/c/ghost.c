// Ghost variables, parameters, branches and memory.
// expect: marks proved
// expect: caller proved
// expect: caller_wrong bug assert
// expect: ghost_loop_must_end not-proved

/*@ requires \valid(seen);
    assigns *seen;
    ensures *seen == (x > 0 ? 1 : 2); */
void marks(int x) /*@ ghost (int \ghost *seen) */ {
  if (x > 0) {
    //@ ghost *seen = 1;
  } /*@ ghost else {
    *seen = 2; // a comment
  } */
}

void caller(void) {
  //@ ghost int flag;
  marks(5) /*@ ghost (&flag) */;
  //@ assert flag == 1;
}

void caller_wrong(void) {
  //@ ghost int flag;
  marks(0) /*@ ghost (&flag) */;
  //@ assert flag == 1;
}

//@ ensures \false;
void ghost_loop_must_end(void) {
  //@ ghost while (1) {}
}
