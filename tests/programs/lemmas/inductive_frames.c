// An inductive predicate that walks an array keeps its value when other cells change.
// expect: extend proved
// expect: spoil not-proved
// expect: no_odd_start proved
// expect: even_start not-proved
// expect: below_the_start not-proved
/*@ inductive positive{L}(int *a, integer n) {
      case none{L}: \forall int *a, integer n; n <= 0 ==> positive(a, n);
      case more{L}: \forall int *a, integer n;
        n > 0 && positive(a, n - 1) && a[n - 1] > 0 ==> positive(a, n);
    }
    inductive rising(integer n) {
      case start: rising(4);
      case step: \forall integer n; rising(n) ==> rising(n + 2);
    }
    inductive falling(integer n) {
      case top: falling(4);
      case down: \forall integer n; falling(n) ==> falling(n - 2);
    }
*/

//@ requires n >= 0 && \valid(a + n) && positive(a, n); ensures positive(a, n + 1);
void extend(int *a, int n) { a[n] = 1; }

//@ requires n > 0 && \valid(a + n - 1) && positive(a, n); ensures positive(a, n);
void spoil(int *a, int n) { a[n - 1] = 0; }

//@ ensures !rising(7) && !rising(2);
void no_odd_start(void) {}

//@ ensures !rising(4);
void even_start(void) {}

//@ ensures !falling(2);
void below_the_start(void) {}
