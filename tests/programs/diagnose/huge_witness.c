// A variable with no bound may have to take a value beyond any machine integer.
// expect: has_predecessor proved
// expect: has_none bug
//@ ensures \exists integer r; r == 2535301200456458802993406410752 && r + x != x;
void has_predecessor(int x) {}

//@ ensures \forall integer r; r != 2535301200456458802993406410752;
void has_none(void) {}
