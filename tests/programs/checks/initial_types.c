// In `main`, a pointer that an initialiser sets has the type of the object that it leads to.
// expect: main bug memory
static int whole;
short *half = (short *)&whole;

int main(void) { return *half; }
