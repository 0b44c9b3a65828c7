volatile int ticks, flag;
int level, table[8], open_ended[4];
const int limit = 2;
int start(void) { return 0; }
