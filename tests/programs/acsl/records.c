// Records, tuples, and patterns that nest.
// flags: --timeout 0.2
// expect: moved proved
// expect: by_fields proved
// expect: swapped proved
// expect: quotient proved
// expect: wrong_quotient bug
// expect: folds proved
// expect: keeps proved
// expect: folds_wrongly bug
/*@ type point = { integer x, y; boolean is_seen; };
    logic point right(point p) = { p \with .x = p.x + 1 };
    lemma moved: right({ .y = 2, .x = 1, .is_seen = \true }).x == 2;
    lemma by_fields: \forall point p, q; p.x == q.x && p.y == q.y && p.is_seen == q.is_seen ==> p == q;

    logic (B, A) swap<A, B>((A, B) pair) = \let (a, b) = pair; (b, a);
    lemma swapped: swap((1, \true)) == (\true, 1);
    logic (integer, integer) divide(integer a, integer b) = (a / b, a % b);

    type term = Number(integer) | Sum(term, term) | Unknown | Missing;
    logic term fold(term t) = \match t {
      case Sum(Number(0), rest): rest
      case Sum(Number(a), Number(b)): Number(a + b)
      case Unknown | Missing: Unknown
      case _ as same: same
    };
    lemma folds: fold(Sum(Number(1), Number(2))) == Number(3) && fold(Missing) == Unknown;
    lemma keeps: fold(Sum(Unknown, Number(2))) == Sum(Unknown, Number(2));
*/

//@ ensures \let (whole, _) = divide(n, 3); \result == whole;
int quotient(int n) { return n / 3; }

//@ ensures \let (_, rest) = divide(n, 3); \result == rest;
int wrong_quotient(int n) { return n / 3; }

//@ lemma folds_wrongly: fold(Sum(Number(0), Unknown)) == Number(0);
