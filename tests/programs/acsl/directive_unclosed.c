// expect: error has no #endif
/*@ ensures \true;
#if 0
*/
int f(void) { return 0; }
