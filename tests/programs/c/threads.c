// What a second thread may touch is not modelled, even if a contract describes how it starts.
// expect: starts unsupported
// expect: work unsupported
// expect: publishes unsupported
// expect: keeps_apart proved
int shared, own;
//@ assigns *thread;
int thrd_create(unsigned long *thread, int (*start)(void *), void *data);

int work(void *data) { return shared ? 1 / shared : 0; }
void starts(void) { unsigned long thread; thrd_create(&thread, work, 0); }
void publishes(void) { shared = 0; }
int keeps_apart(void) { own = 1; return 1 / own; }
