// What a proof takes for granted of its callers holds only of those that it sees.
// expect: halve bug division
// expect: only_called proved
// expect: main not-proved
// expect: vendor_size bug ensures
int runs = 1;
void later(int (*callback)(int));

static int halve(int by) { return 8 / by; }
static int third(int by) { return 9 / by; }

int hands_out(void) { later(halve); return halve(2); }
int only_called(void) { return third(3); }

int main(void) {
  int each = 4 / runs;
  return runs-- > 0 ? main() : each;
}

# 1 "vendor.h" 3
//@ assigns \nothing; ensures \result > 0;
static inline int vendor_size(int n) { return n; }
# 26 "unseen_callers.c"
int per_item(int n) { return 60 / vendor_size(n); }
