// expect: error has no case for 'Two'
/*@ type digit = One | Two;
    type pair = Pair(digit, digit);
    logic integer f(pair p) = \match p { case Pair(One, _): 1 case Pair(Two, One): 2 };
*/
