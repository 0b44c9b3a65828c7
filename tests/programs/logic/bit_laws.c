// Bit operations on unbounded integers, and counts of bits.
// flags: --timeout 0.5
// expect: distributes proved
// expect: de_morgan proved
// expect: absorbs proved
// expect: sets_a_bit proved
// expect: shifts_both proved
// expect: mixes bug
// expect: keeps_other_bits bug
// expect: negative_shift not-proved
// expect: parity proved
// expect: misses_the_top bug
/*@ check lemma distributes: \forall integer a, b, c; (a & (b ^ c)) == ((a & b) ^ (a & c));
    check lemma de_morgan: \forall integer a, b; ~(a | b) == (~a & ~b);
    check lemma absorbs: \forall integer a, b; (a & b) == a ==> (a | b) == b;
    check lemma sets_a_bit: \forall integer a, n; n >= 0 ==> ((a | 1 << n) & 1 << n) != 0;
    check lemma shifts_both: \forall integer a, b, n; n >= 0 ==> (a | b) >> n == (a >> n | b >> n);
    check lemma mixes: \forall integer a, b, c; (a | (b ^ c)) == ((a | b) ^ (a | c));
    check lemma keeps_other_bits: \forall integer a, n; n >= 0 ==> (a & ~(1 << n)) == a;
    check lemma negative_shift: \forall integer a, b, n; (a | b) >> n == (a >> n | b >> n);
    logic integer ones(integer x) = x <= 0 ? 0 : x % 2 + ones(x / 2);
*/

//@ ensures \result == ones(x) % 2;
int parity(unsigned char x) { x ^= x >> 4; x ^= x >> 2; return (x ^ x >> 1) & 1; }

//@ ensures \result == ones(x) % 2;
int misses_the_top(unsigned char x) { x ^= x >> 2; return (x ^ x >> 1) & 1; }
