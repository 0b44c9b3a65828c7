// Valid ACSL that is not modelled stops only what depends on it.
// expect: bystander proved
// expect: rounding unsupported
// expect: through_definition unsupported
// expect: exact_level unsupported
// expect: sets_level unsupported
// expect: reinterprets unsupported
// expect: of_module unsupported
double level;
struct pair { int a, b; } pair;

/*@ logic real slip(double x) = \round_error(x);
    global invariant exact_level: \round_error(level) == 0;
*/

//@ ensures \result == 1;
int bystander(void) { return 1; }

//@ ensures \result == \round_error(0.0);
int rounding(void) { return 0; }

//@ ensures \result == slip(0);
int through_definition(void) { return 0; }

void sets_level(void) { level = 0.1; }

//@ ensures \result == (long)pair;
long reinterprets(void) { return 0; }

//@ ensures Lists::is_empty(0);
void of_module(void) {}
