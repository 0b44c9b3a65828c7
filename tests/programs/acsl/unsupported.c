// Valid ACSL that is not modelled stops only what depends on it.
// expect: bystander proved
// expect: sine unsupported
// expect: through_definition unsupported
// expect: positive_level unsupported
int level;

/*@ logic real wave(real x) = \sin(x);
    global invariant positive_level: level > 0;
*/

//@ ensures \result == 1;
int bystander(void) { return 1; }

//@ ensures \result == \sin(0.0);
int sine(void) { return 0; }

//@ ensures \result == wave(0);
int through_definition(void) { return 0; }
