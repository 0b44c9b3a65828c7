// Two files may each have a logic type of one name.
// flags: same_type_name_other.c
// expect: absurd not-proved
// expect: distinct proved
void other(void);
//@ type mode = Off | On;
//@ ensures Off != On;
void distinct(void) {}
//@ ensures Off == On;
void absurd(void) { other(); }
