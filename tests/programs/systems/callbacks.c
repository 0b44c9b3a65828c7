// A pointer that code outside the run may set owes that it is not null, and may lead anywhere.
// expect: count_even proved
// expect: unchecked bug memory
// expect: trusts_result weak call
// expect: trusts_memory weak call
// expect: keeps_own_local proved
// expect: closes proved
// expect: reaches_escaped bug requires
// expect: spares_private proved
// expect: named_targets proved
// expect: hook_if_set proved
// expect: filled_in proved
// expect: mistyped bug memory
struct device { int (*close)(struct device *); int uses; };

/*@ requires n >= 0 && \valid_function(is_even);
    ensures 0 <= \result <= n;
*/
int count_even(int n, int (*is_even)(int, int)) {
  int count = 0;
  //@ loop invariant 0 <= count <= i <= n;
  for (int i = 0; i < n; i++)
    count += is_even(i, n) != 0;
  return count;
}

void unchecked(void (*notify)(void)) { notify(); }

//@ requires \valid_function(size);
int trusts_result(unsigned char (*size)(void)) { return 100 / size(); }

//@ requires \valid(d) && d->close != \null; ensures d->uses == 0;
void trusts_memory(struct device *d) {
  d->uses = 0;
  d->close(d);
}

//@ ensures \result == 3;
int keeps_own_local(void (*notify)(void)) {
  int kept = 3;
  if (notify)
    (*notify)();
  return kept;
}

//@ requires \valid(d);
int closes(struct device *d) { return d->close ? d->close(d) : 0; }

//@ requires n > 0;
static long share(long n) { return 60 / n; }
long (*sharing(void))(long) { return share; }
long reaches_escaped(long (*f)(long)) { return f ? f(0) : 0; }

static short invert(short n) { return 60 / n; }
static short (*const operations[])(short) = {invert};
short spares_private(short (*f)(short)) { return f ? f(0) : operations[0](1); }

//@ assigns \nothing; ensures \result == 1;
char one(void) { return 1; }
//@ assigns \nothing; ensures \result == 2;
char two(void) { return 2; }
//@ requires f == one || f == two; assigns \nothing; ensures \result > 0;
char named_targets(char (*f)(void)) { return f(); }

static void (*hook)(char);
void set_hook(void (*f)(char)) { hook = f; }
void hook_if_set(void) {
  if (hook)
    hook('a');
}

void fill(struct device *d);
int filled_in(void) {
  struct device d = {0};
  fill(&d);
  return d.close ? d.close(&d) : 0;
}

typedef void Sink(void *, int);
void register_sink(Sink *sink);
void drop(struct device *d, int reason) {}
void offer(void) { register_sink((Sink *)drop); }
void mistyped(Sink *sink) {
  if (sink)
    sink(0, 1);
}
