// What each label names, and which state an application and its arguments read.
// expect: steps proved
// expect: argument_is_current bug assert
// expect: counts proved
// expect: counts_from_entry bug assert
// expect: old_array proved
// expect: old_array_is_a_value bug ensures
//@ logic integer at_cell(int *p, integer k) = p[k];

//@ requires \valid(p + (0 .. 1)) && p[0] == 1 && p[1] == 2;
void steps(int *p) {
  int k = 0;
  p[0] = 5;
middle:
  p[0] = 7;
  k = 1;
  //@ assert \at(p[0], Pre) == 1 && \at(p[k], middle) == 5 && \at(p[\at(k, Here)], Pre) == 2;
  //@ assert at_cell{middle}(p, k) == 2 && \at(at_cell(p, k), middle) == 5;
  //@ assert \at(\at(p[0], Here), Pre) == 7;
}

//@ requires \valid(p + (0 .. 1)) && p[0] == 1 && p[1] == 2;
void argument_is_current(int *p) {
  int k = 0;
middle:
  k = 1;
  //@ assert at_cell{middle}(p, k) == 1;
}

void counts(void) {
  int n = 3;
  //@ loop invariant \at(n, LoopEntry) <= n <= 9;
  while (n < 9) {
    n++;
    //@ assert n == \at(n, LoopCurrent) + 1;
  }
}

void counts_from_entry(void) {
  int n = 3;
  //@ loop invariant 3 <= n <= 9;
  while (n < 9) {
    n++;
    //@ assert n == \at(n, LoopEntry) + 1;
  }
}

int table[3];

//@ ensures table == {\old(table) \with [1] = 4} && \old(table)[2] == table[2];
void old_array(void) { table[1] = 4; }

//@ ensures \old(table)[1] == 4;
void old_array_is_a_value(void) { table[1] = 4; }
