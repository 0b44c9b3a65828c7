// The search keeps to the typical inputs, and the proof takes no notice of them.
// expect: inside bug ensures
// expect: outside unknown
//@ typically x > 10; ensures \result != 20;
int inside(int x) { return x; }

//@ typically x > 10; ensures \result != 3;
int outside(int x) { return x; }
