// A set that holds only \null compares with a set of any pointers.
// expect: only_null proved
// expect: maybe_null not-proved
//@ requires p == \null; ensures {p, \null} == {\null};
void only_null(int *p) {}

//@ ensures {p, \null} == {\null};
void maybe_null(int *p) {}

// expect: twice_null proved
//@ lemma twice_null: \forall int *p; p == \null ==> {\null, \null} == {p};
