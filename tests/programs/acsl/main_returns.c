// Returning from main is an exit, though not one that `exits \false` forbids.
// expect: main proved
//@ exits \exit_status == 3; exits \false;
int main(void) { return 3; }
