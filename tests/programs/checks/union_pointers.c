// Pointers to two members of a union meet, even if only an initialiser or a contract says so.
// expect: by_contract unknown
// expect: by_contract_after_name proved
// expect: main unknown
union number { int whole; float real; };

//@ requires \valid(n); assigns \nothing; ensures \result == &n->whole;
int *whole_of(union number *n) { return &n->whole; }
//@ requires \valid(n); assigns \nothing; ensures \result == &n->real;
float *real_of(union number *n) { return &n->real; }

int by_contract(void) {
  union number n;
  int *whole = whole_of(&n);
  float *real = real_of(&n);
  *whole = 0;
  *real = 1;
  return *whole;
}

int by_contract_after_name(void) {
  union number n;
  int *whole = whole_of(&n);
  float *real = real_of(&n);
  *real = 1;
  n.whole = 0;
  return *whole;
}

union number shared;
int *shared_whole = &shared.whole;
float *shared_real = &shared.real;

int main(void) {
  *shared_whole = 0;
  *shared_real = 1;
  return *shared_whole;
}
