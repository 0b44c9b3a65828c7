// Jumps into branches, blocks and loop bodies skip the tests on the way.
// expect: into_branch proved
// expect: into_branch_tested bug ensures
// expect: then_to_else not-proved
// expect: into_loop proved
// expect: into_loop_from_start bug ensures
// expect: case_in_branch proved
// expect: past_initialiser bug initialized

//@ ensures \result == (skip || x > 0 ? 1 : 2);
int into_branch(int skip, int x) {
  if (skip)
    goto inside;
  if (x > 0) {
  inside:
    return 1;
  }
  return 2;
}

//@ ensures \result == (x > 0 ? 1 : 2);
int into_branch_tested(int skip, int x) {
  if (skip)
    goto inside;
  if (x > 0) {
  inside:
    return 1;
  }
  return 2;
}

//@ ensures x > 0 ==> \result == 1;
int then_to_else(int x) {
  int r = 0;
  if (x > 0) {
    r = 1;
    goto other;
  } else {
  other:
    r += 2;
  }
  return r;
}

//@ ensures \result == (resume ? 8 : 3);
int into_loop(int resume) {
  int i = 7;
  if (resume)
    goto inside;
  /*@ loop invariant resume ? i == 8 : 0 <= i <= 3;
      loop assigns i; */
  for (i = 0; i < 3; i++) {
  inside:;
  }
  return i;
}

//@ ensures \result == 3;
int into_loop_from_start(int resume) {
  int i = 7;
  if (resume)
    goto inside;
  /*@ loop invariant resume ? i == 8 : 0 <= i <= 3;
      loop assigns i; */
  for (i = 0; i < 3; i++) {
  inside:;
  }
  return i;
}

//@ ensures \result == (k == 1 ? 10 : k == 0 && x ? 11 : 0);
int case_in_branch(int k, int x) {
  int r = 0;
  switch (k) {
  case 0:
    if (x) {
      r = 1;
    case 1:
      r += 10;
    }
  }
  return r;
}

int past_initialiser(int k) {
  switch (k) {
    int r = 1;
  case 0:
    return r;
  }
  return 0;
}
