// A behavior's assumes is read at the entry, also by an ensures and by `for`.
// expect: reset_if_set proved
// expect: reset_late bug ensures
// expect: gap bug complete
// expect: overlap bug disjoint
// expect: for_behavior proved
// expect: for_other_behavior bug assert
// expect: writes_when_idle bug assigns
//@ predicate is_set(int *flag) = *flag != 0;

/*@ requires \valid(flag);
    behavior set: assumes is_set(flag); assigns *flag; ensures *flag == 0 && \result == 1;
    behavior clear: assumes !\at(is_set(flag), Here); assigns \nothing; ensures \result == 0;
    complete behaviors;
    disjoint behaviors;
*/
int reset_if_set(int *flag) {
  if (!*flag)
    return 0;
  *flag = 0;
  return 1;
}

/*@ requires \valid(flag);
    behavior set: assumes is_set(flag); ensures \result == 1;
*/
int reset_late(int *flag) {
  *flag = 0;
  return *flag != 0;
}

/*@ behavior up: assumes x > 0;
    behavior down: assumes x < 0;
    complete behaviors;
*/
void gap(int x) {}

/*@ behavior up: assumes x >= 0;
    behavior far: assumes x < -9;
    behavior down: assumes x <= 0;
    disjoint behaviors up, far;
    disjoint behaviors up, down;
*/
void overlap(int x) {}

/*@ behavior big: assumes x > 9; */
void for_behavior(int x) {
  int before = x;
  x = 0;
  //@ for big: assert before > 9;
}

/*@ behavior big: assumes x > 9; */
void for_other_behavior(int x) {
  x = 0;
  //@ for big: assert x > 9;
}

/*@ requires \valid(p);
    assigns *p;
    behavior idle: assumes !go; assigns \nothing;
*/
void writes_when_idle(int *p, int go) { *p = 1; }
