// What a statement promises when a jump leaves it, and a label that a jump may pass by.
// expect: scans proved
// expect: breaks_early bug ensures
// expect: continues_wrongly bug ensures
// expect: returns_wrongly bug ensures
// expect: own_break proved
// expect: passed proved
// expect: maybe_passed not-proved
// expect: maybe_passed_cell not-proved
// flags: --timeout 0.2
int scans(int x) {
  for (int i = 0; i < 3; i++)
    /*@ breaks x == \old(x) == 1; continues x == 2; returns \result == \old(x) && x > 5;
        exits \false; ensures x <= 5; */
    { if (x == 1) break; if (x == 2) continue; if (x > 5) return x; }
  return 0;
}

void breaks_early(int x) {
  for (int i = 0; i < 3; i++)
    //@ breaks x == 1;
    if (x >= 1) break;
}

void continues_wrongly(int x) {
  for (int i = 0; i < 3; i++)
    //@ behavior small: assumes x < 9; continues x == 2;
    switch (x) { case 2: case 3: continue; }
}

int returns_wrongly(int x) {
  //@ returns \result > 0;
  if (x >= 0) return x;
  return 1;
}

void own_break(void) {
  //@ breaks \false;
  for (int i = 0; i < 3; i++) break;
}

void passed(int c, int v) {
  if (c > 0) goto end;
  v = 1;
here: v = 2;
end:
  //@ assert c <= 0 ==> \at(v, here) == 1;
  ;
}

void maybe_passed(int c, int v) {
  if (c > 0) goto end;
  v = 1;
here: v = 2;
end:
  //@ assert \at(v, here) == 1;
  ;
}

int cell[1];
void maybe_passed_cell(int c) {
  cell[0] = 1;
  if (c > 0) goto end;
here: cell[0] = 2;
end:
  //@ assert \at(cell[0], here) == 1;
  ;
}
