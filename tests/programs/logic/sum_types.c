// Constructors are distinct and injective, and \match takes them apart.
// expect: distinct proved
// expect: every_shape proved
// expect: square_area proved
// expect: square_area_doubled not-proved
/*@ type shape = Dot | Square(integer) | Box(integer, integer);
    logic integer area(shape s) = \match s {
      case Square(side): side * side
      case Box(width, height): width * height
      case _: 0
    };
    lemma distinct: \forall integer a, b; Square(a) != Dot && (Square(a) == Square(b) ==> a == b);

    type light = Off | On;
    lemma every_shape: \forall light l; l == Off || l == On;
*/

//@ ensures \result == area(Square(side)) + area(Dot);
int square_area(signed char side) { return side * side; }

//@ ensures \result == area(Box(side, 2));
int square_area_doubled(signed char side) { return side * side; }
