// An attribute of unknown meaning makes unsupported what it bears on, and nothing else.
// expect: unrelated proved
// expect: reads_swapped unsupported
// expect: reads_through_typedef unsupported
// expect: reads_trailing unsupported
// expect: reads_plain proved
// expect: bare unsupported
// expect: calls_bare unsupported
// expect: hasty unsupported
// expect: calls_hasty unsupported
// expect: declared_odd unsupported
// expect: pasted unsupported
// expect: standard unsupported
// expect: on_parameter unsupported
// expect: on_local unsupported
// expect: on_statement unsupported
// expect: reads_odd unsupported
// expect: late unsupported
// expect: calls_pointer unsupported
// expect: hidden unsupported
// expect: fused unsupported
// expect: last proved
#define WITH(...) __attribute__((__VA_ARGS__))
#define WRAPPED(name) __attribute__((__##name##__))

int unrelated(void) { return 0; }

struct WITH(scalar_storage_order("big-endian")) swapped { short n; };
struct plain { short n; };
typedef struct swapped alias;
struct trailing { short n; } WITH(scalar_storage_order("big-endian"));
int reads_swapped(struct swapped s) { return s.n; }
int reads_through_typedef(void) { return sizeof(alias); }
int reads_trailing(struct trailing s) { return s.n; }
int reads_plain(struct plain s) { return s.n; }

WITH(returns_twice) int bare(void) { return 0; }
int calls_bare(void) { return bare(); }
__attribute__((optimize("fast-math"))) int hasty(void) { return 0; }
int calls_hasty(void) { return hasty(); }
int declared_odd(void) WITH(never_heard_of);
int declared_odd(void) { return 0; }
WRAPPED(returns_twice) int pasted(void) { return 0; }
[[vendor::odd]] int standard(void) { return 0; }
int on_parameter(int *p WITH(align_value(64))) { return 0; }
int on_local(void) { int n WITH(persistent) = 0; return n; }
int on_statement(void) { WITH(musttail) return unrelated(); }

int odd WITH(persistent);
int reads_odd(void) { return odd; }

int late(void) { return 0; }
int late(void) WITH(const);

static void take(int *p) {}
static void (*const pointer)(int *) WITH(nonnull) = take;
void calls_pointer(void) { pointer(0); }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
WITH(never_heard_of) int hidden(void) { return 0; }
#pragma GCC diagnostic pop

WITH(target("fma")) double fused(double x) { return x * x + x; }
int last(void) { return 0; }
