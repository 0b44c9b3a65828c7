// The twin of initial_types.c and initial_neighbours.c.
// expect: main proved
static int whole, other;
unsigned *same = (unsigned *)&whole;
int *left = &whole, *right = &other;

int main(void) { return (int)*same / (left != right); }
