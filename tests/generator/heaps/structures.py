"""Random programs that build, change, check and free a linked structure of any size.

Each is right as it is first put together. Most then get one or two small changes, which may or may
not break them: the native runs decide that.
"""
import random
import re

PRELUDE = """\
#include <assert.h>
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()
struct n { int v; struct n *a, *b, *up; };
"""
NEW = "t = malloc(sizeof *t); if (!t) abort(); t->v = VALUE; t->a = 0; t->b = 0; t->up = 0;"
CHECK = "assert(p->v >= 1 && p->v <= 3);"
VALUES = ["1", "2", "3", "ANY ? 1 : 3", "1 + (ANY & 1)"]

# For each structure: how it starts, what may be done to it, and how it may end. `h` is its handle.
SINGLE = ("h = 0;", [
    "NEW t->a = h; h = t;",
    "NEW if (!h) h = t; else { p = h; while (p->a) p = p->a; p->a = t; }",
    "if (h) { p = h; while (p->a && ANY) p = p->a; NEW t->a = p->a; p->a = t; }",
    "NEW w = &h; while (*w && ANY) w = &(*w)->a; t->a = *w; *w = t;",
    "if (h) { t = h; h = h->a; free(t); }",
    "q = 0; p = h; while (p && ANY) { q = p; p = p->a; }"
    " if (p) { if (q) q->a = p->a; else h = p->a; free(p); }",
    "q = 0; while (h) { t = h->a; h->a = q; q = h; h = t; } h = q;",
    "for (p = h; p; p = p->a) { CHECK }",
    "for (p = h; p; p = p->a) { if (p->v < 3) p->v++; }",
    "if (h && h->a) { t = h->a; h->a = t->a; t->a = h; h = t; }",
], ["while (h) { p = h; CHECK h = p->a; free(p); }"])
DOUBLE = ("h = 0; e = 0;", [
    "NEW t->a = h; if (h) h->b = t; else e = t; h = t;",
    "NEW t->b = e; if (e) e->a = t; else h = t; e = t;",
    "if (h) { p = h; while (p->a && ANY) p = p->a; NEW t->a = p->a; t->b = p;"
    " if (p->a) p->a->b = t; else e = t; p->a = t; }",
    "p = e; while (p && ANY) p = p->b; if (p) { if (p->b) p->b->a = p->a; else h = p->a;"
    " if (p->a) p->a->b = p->b; else e = p->b; free(p); }",
    "for (p = h; p; p = p->a) { CHECK assert(!p->a || p->a->b == p); }",
    "for (p = e; p; p = p->b) { assert(p->b || p == h); }",
], ["while (h) { p = h; h = p->a; free(p); }", "while (e) { p = e; CHECK e = p->b; free(p); }"])
RING = ("NEW h = t; h->a = h;", [
    "NEW t->a = h->a; h->a = t;",
    "h = h->a;",
    "p = h; while (ANY) p = p->a; NEW t->a = p->a; p->a = t;",
    "if (h->a != h) { t = h->a; h->a = t->a; free(t); }",
    "p = h; do { CHECK p = p->a; } while (p != h);",
], ["p = h->a; while (p != h) { t = p; p = p->a; free(t); } free(h);"])
DOUBLE_RING = ("h = &s; h->a = h; h->b = h;", [
    "NEW t->a = h->a; t->b = h; h->a->b = t; h->a = t;",
    "NEW t->b = h->b; t->a = h; h->b->a = t; h->b = t;",
    "p = h->a; while (p != h && ANY) p = p->a;"
    " if (p != h) { p->a->b = p->b; p->b->a = p->a; free(p); }",
    "for (p = h->b; p != h; p = p->b) { CHECK assert(p->b->a == p); }",
], ["p = h->a; while (p != h) { t = p; p = p->a; free(t); }",
    "while (h->b != h) { t = h->b; h->b = t->b; free(t); }"])
TREE = ("NEW h = t;", [
    "p = h; while (p->a && p->b) p = ANY ? p->a : p->b; NEW t->up = p;"
    " if (!p->a) p->a = t; else p->b = t;",
    "NEW t->a = h; h->up = t; h = t;",
    "p = h; while (p->a) p = p->a; while (p->up) { CHECK p = p->up; } assert(p == h);",
    "p = h; while (p->a || p->b) p = p->a ? p->a : p->b; q = p->up;"
    " if (q) { if (q->a == p) q->a = 0; else q->b = 0; free(p); }",
], ["p = h; while (p) { if (p->a) p = p->a; else if (p->b) p = p->b; else { q = p->up;"
    " if (q && q->a == p) q->a = 0; else if (q) q->b = 0; free(p); p = q; } }"])
NESTED = ("h = 0;", [
    "NEW t->a = h; h = t;",
    "if (h) { NEW t->a = h->b; h->b = t; }",
    "p = h; while (p && ANY) p = p->a; if (p && p->b) { t = p->b; p->b = t->a; free(t); }",
    "for (q = h; q; q = q->a) { for (p = q->b; p; p = p->a) { CHECK } }",
], ["while (h) { while (h->b) { t = h->b; h->b = t->a; free(t); } t = h; h = h->a; free(t); }"])
STRUCTURES = [SINGLE, SINGLE, DOUBLE, RING, DOUBLE_RING, TREE, NESTED]

# What may be changed, and into what.
CHANGES = [(r"->a\b", "->b"), (r"->b\b", "->a"), (r"\bp\b(?=->|;)", "h"), (r"\bt\b(?=;)", "p"),
           (r"(?<== )h(?=;)", "0"), (r"free\(\w\);", ";"),
           (r"free\((\w)\);", r"free(\1); free(t);"),
           (r"\w(->\w+)+ = [^;?]+;", ";"), (r"!=", "=="), (r"if \(h\)", "if (1)"), (r" && ANY", ""),
           (r"<= 3", "<= 2"), (r"< 3", "< 4"), (r"while \((\w)->a\)", r"while (\1)"),
           (r"(?<= )(\w = \w->\w;) (free\(\w\);)", r"\2 \1"), (r"p->a && ", "")]


def changed(dice, text):
    """`text` with one change."""
    places = [(match, new) for old, new in CHANGES for match in re.finditer(old, text)]
    match, new = dice.choice(places)
    return text[:match.start()] + match.expand(new) + text[match.end():]


def program(seed):
    """The function `f<seed>`."""
    dice = random.Random(seed)
    start, steps, ends = dice.choice(STRUCTURES)
    lines = [start, f"while (ANY) {{ {steps[0]} }}"]
    for _ in range(dice.randint(1, 2)):
        one, other = dice.choice(steps), dice.choice(steps)
        lines.append(dice.choice([one, f"if (ANY) {{ {one} }}",
                                  f"while (ANY) {{ if (ANY) {{ {one} }} else {{ {other} }} }}"]))
    body = "\n  ".join([*lines, dice.choice(ends)]).replace("CHECK", CHECK)
    for _ in range(dice.choice([0, 1, 1, 1, 2])):
        body = changed(dice, body)
    body = re.sub("VALUE", lambda _: dice.choice(VALUES), body.replace("NEW", NEW))
    return (f"void f{seed}(void) {{\n"
            f"  struct n s = {{0}}, *h = 0, *e = 0, *p = 0, *q = 0, *t = 0, **w;\n"
            f"  {body}\n}}\n")
