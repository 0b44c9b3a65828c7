// Bugs that only one shape of input shows: an alias, a rare number, a global, a node of a list.
// expect: exchange bug ensures
// expect: exchange_apart proved
// expect: scramble bug ensures
// expect: spend bug ensures
// expect: third_key bug memory
// expect: halve bug ensures
/*@ requires \valid(a) && \valid(b);
    ensures *a == \old(*b);
*/
void exchange(unsigned *a, unsigned *b) {
  *a += *b;
  *b = *a - *b;
  *a -= *b;
}

/*@ requires \valid(a) && \valid(b) && a != b;
    ensures *a == \old(*b);
*/
void exchange_apart(unsigned *a, unsigned *b) {
  *a += *b;
  *b = *a - *b;
  *a -= *b;
}

//@ ensures \result != 12345;
unsigned scramble(unsigned seed) { return seed * 5u + 987654321u; }

int budget;

/*@ requires \valid(cost) && 0 <= *cost < 100 && 0 <= budget;
    ensures *cost == \old(*cost);
*/
void spend(int *cost) { budget -= *cost; }

struct node {
  int key;
  struct node *next;
};

//@ requires \valid(head) && \valid(head->next);
int third_key(struct node *head) { return head->next->next ? head->next->next->key : 0; }

//@ ensures \result + \result == x;
double halve(double x) { return x / 2; }
