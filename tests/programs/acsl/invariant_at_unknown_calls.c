// Unknown code may call back, so it is owed the invariant too.
// expect: broken_at_call bug assert
// expect: broken_at_helper bug assert
// expect: broken_at_callback bug assert
// expect: kept_at_call proved
static int level;
//@ global invariant natural: level >= 0;

void elsewhere(void);
static void helper(void) { elsewhere(); }

void broken_at_call(void) { level = -1; elsewhere(); level = 0; }
void broken_at_helper(void) { level = -1; helper(); level = 0; }
void broken_at_callback(void (*notify)(void)) { level = -1; if (notify) notify(); level = 0; }
void kept_at_call(void) { level = 1; helper(); level = 0; }
