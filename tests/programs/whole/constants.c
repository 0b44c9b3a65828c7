// flags: --whole-program
// expect: name_of proved
// expect: assigned_limit bug ensures
// expect: lent_limit bug ensures
// expect: linked_limit bug ensures
static const char *names[] = {"one", "two"};
int assigned = 4;
static int lent[2] = {4, 4};
static int linked = 4;
int *link = &linked;

/*@ requires 0 <= i < 2;
    ensures \result == 'o' || \result == 't';
*/
char name_of(int i) { return names[i][0]; }

void assign(int value) { assigned = value; }
int *lend(void) { return lent; }
void relink(void) { link = lent; }

//@ ensures \result == 4;
int assigned_limit(void) { return assigned; }

//@ ensures \result == 4;
int lent_limit(void) { return lent[1]; }

//@ ensures \result == 4;
int linked_limit(void) { return linked; }
