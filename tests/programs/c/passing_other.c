int is_negative(long n) { return n < 0; }
int twin(void) { return 1; }
int rival(void) { return 0; }
