// A closed form that nobody stated, and the least of the integers that an axiom offers.
// flags: --timeout 0.5
// expect: adds_odds proved
// expect: adds_too_many bug overflow
// expect: first_is_marked proved
// expect: next_is_marked not-proved
//@ logic integer odds(integer n) = n <= 0 ? 0 : odds(n - 1) + 2 * n - 1;

//@ requires 0 <= i < n && n * n <= 2147483647 && sum == odds(i);
int adds_odds(int sum, int i, int n) { return sum + (2 * i + 1); }

//@ requires 0 <= i <= n <= 3 && sum == odds(i);
int adds_too_many(int sum, int i, int n) { return 2147483638 + sum + (2 * i + 1); }

/*@ axiomatic Marks {
      predicate marked(integer k);
      logic integer first;
      axiom found: \forall integer k;
        0 <= k && marked(k) && (\forall integer j; 0 <= j < k ==> !marked(j)) ==> first == k;
      axiom none: (\forall integer k; 0 <= k ==> !marked(k)) ==> first < 0;
    }
*/
//@ requires first >= 0; ensures marked(first);
void first_is_marked(void) {}

//@ requires first >= 0; ensures marked(first + 1);
void next_is_marked(void) {}
