// A ghost pointer that a function receives may point to a ghost global.
// expect: touch bug ensures
//@ ghost int counts[2];
/*@ ghost
  /@ requires \valid(p);
     ensures counts[0] == \old(counts[0]); @/
  void touch(int \ghost *p) { *p = 1; }
*/
