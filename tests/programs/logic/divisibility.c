// flags: --timeout 0.5
// expect: of_a_sum proved
// expect: of_a_divisor proved
// expect: of_a_rest proved
// expect: of_a_product proved
// expect: of_a_part bug
// expect: of_a_multiple bug
// expect: rotates proved
// expect: rotates_too_far not-proved
/*@ check lemma of_a_sum: \forall integer a, b, d; d > 0 && a % d == 0 && b % d == 0 ==> (a - b) % d == 0;
    check lemma of_a_divisor: \forall integer a, b, d;
      a >= 0 && b > 0 && d > 0 && a % b == 0 && b % d == 0 ==> a % d == 0;
    check lemma of_a_rest: \forall integer a, b, d;
      a >= 0 && b > 0 && d > 0 && a % d == 0 && b % d == 0 ==> a % b % d == 0;
    check lemma of_a_product: \forall integer a, b, d; a >= 0 && b >= 0 && d > 0 && a % d == 0 ==> a * b % d == 0;
    check lemma of_a_part: \forall integer a, b, d; d > 0 && (a + b) % d == 0 ==> a % d == 0;
    check lemma of_a_multiple: \forall integer a, b, d;
      a >= 0 && b > 0 && d > 0 && a % d == 0 && b % d == 0 ==> a % b == 0;
*/

/*@ requires size > 0 && \forall integer i; 0 <= i < used ==> ring[(head + i) % size] > 0;
    ensures \forall integer j; 0 <= j < used - skip ==> ring[(head + skip + j) % size] > 0;
*/
void rotates(int *ring, unsigned size, unsigned head, unsigned used, unsigned skip) {}

/*@ requires size > 0 && \forall integer i; 0 <= i < used ==> ring[(head + i) % size] > 0;
    ensures ring[(head + used) % size] > 0;
*/
void rotates_too_far(int *ring, unsigned size, unsigned head, unsigned used) {}
