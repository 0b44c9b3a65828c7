// Structs are values in the logic, and `\with` changes one part of one.
// expect: move proved
// expect: move_twice bug ensures
struct point { int x, y; };
struct shape { struct point corners[2]; int colour; };

/*@ requires \valid(s);
    ensures *s == {\old(*s) \with .corners[1].y = to};
*/
void move(struct shape *s, int to) { s->corners[1].y = to; }

/*@ requires \valid(s);
    ensures *s == {\old(*s) \with .corners[1].y = to};
*/
void move_twice(struct shape *s, int to) { s->corners[0].y = s->corners[1].y = to; }
