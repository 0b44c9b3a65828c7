volatile int ticks, flag;
int level, table[8], open_ended[4];
const int limit = 2;
int start(void) { return 0; }
char loose[8];
_Alignas(16) char tight[8];
_Thread_local int own, also_own;
int first(int n, ...) { return n; }
int also_first(int n, ...) { return n; }
