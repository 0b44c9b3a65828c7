// A set that holds only \null compares with a set of any pointers.
// expect: only_null proved
// expect: maybe_null not-proved
//@ requires p == \null; ensures {p, \null} == {\null};
void only_null(int *p) {}

//@ ensures {p, \null} == {\null};
void maybe_null(int *p) {}

// expect: twice_null proved
//@ lemma twice_null: \forall int *p; p == \null ==> {\null, \null} == {p};

// expect: null_is_member proved
//@ lemma null_is_member: \forall int *p; p == \null ==> \null \in \inter({p}, {\null});

// expect: null_is_always_member not-proved
//@ lemma null_is_always_member: \forall int *p; \null \in \inter({p}, {\null});
