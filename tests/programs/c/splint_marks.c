// The marks of Splint are comments.
// expect: first proved
// expect: second bug ensures
#define SPARE(declaration) /*@unused@*/ declaration

//@ ensures \result == a;
int first(int a, SPARE(int b), /*@null@*/ int *c) { /*@ignore@*/ return a; /*@end@*/ }

/*@ensures \result == a;@*/
int second(int a, SPARE(int b)) { return b; }
