// expect: error both a predicate and a variable
int level, ready;
//@ predicate ready = level > 0;

//@ ensures ready;
void start(void) { ready = 1; }
