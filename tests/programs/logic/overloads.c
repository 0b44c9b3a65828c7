// The overload whose parameters are nearest is taken.
// expect: nearest proved
// expect: farthest bug ensures
/*@ logic integer rank(integer x) = 1;
    logic integer rank(real x) = 2;
    logic integer rank(char x) = 3;
    logic integer rank(int *x) = 4;
    logic integer rank(integer x, integer y) = 5;
*/

//@ ensures rank(i) == 1 && rank(1.5) == 2 && rank(c) == 3 && rank(p) == 4 && rank(c, i) == 5;
void nearest(int i, char c, int *p) {}

//@ ensures rank(c) == 1;
void farthest(char c) {}
