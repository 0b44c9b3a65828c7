// A `check lemma` is proved, and never used.
// expect: from_checked not-proved
// expect: checked proved
/*@ axiomatic Level { logic integer level; }
    check lemma checked: level * level >= 0;
    check lemma hoped: level == 1; */
//@ ensures level == 1;
void from_checked(void) {}
