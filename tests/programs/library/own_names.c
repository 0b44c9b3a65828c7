// A program's own logic names hide the library's.
// expect: constant proved
// expect: not_the_length bug ensures
//@ logic integer strlen(char *s) = 7;

//@ ensures \result == strlen(s);
int constant(char *s) { return 7; }

/*@ requires \valid(s) && *s == 0;
    ensures \result == strlen(s);
*/
int not_the_length(char *s) { return 0; }
