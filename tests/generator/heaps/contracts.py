"""Checks that no list or tree function which breaks its contract on a small heap is proved.

Each function is right as it is first put together, and most then get a small change. Its contract
has a twin in C, which is run on every small input.
"""
import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

BATCH = 20
KEY = 7919
COMPILER = ["clang-19", "-w", "-fsanitize=address"]
PRELUDE = """\
#include <stdlib.h>
struct n { int v; struct n *a, *b; };
/*@ inductive list{L}(struct n *p) {
      case list_nil{L}: list(\\null);
      case list_more{L}: \\forall struct n *p;
        \\valid(p) && \\freeable(p) && list(p->a) ==> list(p);
    }
    predicate counted{L}(struct n *p, integer n) =
      n <= 0 ? n == 0 && p == \\null : \\valid(p) && \\freeable(p) && counted(p->a, n - 1);
    inductive nodes{L}(struct n *p, \\list<struct n *> s) {
      case nodes_nil{L}: nodes(\\null, \\Nil);
      case nodes_more{L}: \\forall struct n *p, \\list<struct n *> s;
        \\valid(p) && \\freeable(p) && nodes(p->a, s) &&
        (\\forall integer i; 0 <= i < \\length(s) ==> \\nth(s, i) != p) ==> nodes(p, \\Cons(p, s));
    }
    inductive sorted{L}(struct n *p, integer low) {
      case sorted_nil{L}: \\forall integer low; sorted(\\null, low);
      case sorted_more{L}: \\forall struct n *p, integer low;
        \\valid(p) && \\freeable(p) && low <= p->v && sorted(p->a, p->v) ==> sorted(p, low);
    }
    inductive both{L}(struct n *p, struct n *before, integer n) {
      case both_nil{L}: \\forall struct n *before; both(\\null, before, 0);
      case both_more{L}: \\forall struct n *p, *before, integer n;
        \\valid(p) && \\freeable(p) && p->b == before && both(p->a, p, n) ==>
        both(p, before, n + 1);
    }
    inductive search{L}(struct n *p, integer low, integer high) {
      case search_nil{L}: \\forall integer low, high; search(\\null, low, high);
      case search_more{L}: \\forall struct n *p, integer low, high;
        \\valid(p) && \\freeable(p) && low <= p->v <= high && search(p->a, low, p->v - 1) &&
        search(p->b, p->v + 1, high) ==> search(p, low, high);
    }
    inductive reach{L}(struct n *p, struct n *q) {
      case reach_here{L}: \\forall struct n *p; reach(p, p);
      case reach_on{L}: \\forall struct n *p, *q; reach(p, q) && q != \\null ==> reach(p, q->a);
    }
    logic integer length{L}(struct n *p) = p == \\null ? 0 : 1 + length(p->a);
    logic set<struct n *> cells{L}(struct n *p) =
      p == \\null ? \\empty : \\union({p}, cells(p->a));
*/
"""
NEW = "t = malloc(sizeof *t); if (!t) abort(); t->v = k; t->a = 0; t->b = 0;"
# What `h` is, what the result is once the length has grown by D, and the latter in C.
LISTS = [
    ("list(h)", "list(\\result)", "length(r) >= 0"),
    ("counted(h, n)", "counted(\\result, n + D)", "length(r) == n + D"),
    ("list(h)", "list(\\result) && length(\\result) == \\old(length(h)) + D", "length(r) == n + D"),
    ("list(h)", "length(\\result) == \\old(length(h)) + D", "length(r) == n + D"),
    ("\\exists \\list<struct n *> s; nodes(h, s)", "list(\\result)", "length(r) >= 0"),
]
SORTED = ("sorted(h, 0) && 0 <= k", "sorted(\\result, 0)", "length(r) >= 0 && sorted(r)")
DOUBLE = ("both(h, \\null, n)", "both(\\result, \\null, n + D)", "length(r) == n + D && both(r)")
SEARCH = ("search(h, 0, 9) && 0 <= k <= 9", "search(\\result, 0, 9)", "search(r, 0, 9)")
WALKS = ["p != \\null && reach(h, p)", "p \\in cells(h)"]
# The specifications that it meets, what else it needs, how the length grows, and the code.
FUNCTIONS = [
    (LISTS, "", 1, "NEW t->a = h; h = t;"),
    (LISTS + [SORTED], "h", -1, "t = h; h = h->a; free(t);"),
    (LISTS, "h", 1, "NEW t->a = h->a; h->a = t;"),
    (LISTS + [SORTED], "h && h->a", -1, "t = h->a; h->a = t->a; free(t);"),
    (LISTS, "h && h->a", 0, "t = h->a; h->a = t->a; t->a = h; h = t;"),
    (LISTS, "h", 1, "NEW p = h; WALK while (p->a) p = p->a; p->a = t;"),
    (LISTS, "h", 1, "NEW p = h; WALK while (p->a && p->v != k) p = p->a; t->a = p->a; p->a = t;"),
    ([SORTED], "h && h->v < k", 1,
     "NEW p = h; WALK while (p->a && p->a->v < k) p = p->a; t->a = p->a; if (p->v < k) p->a = t;"),
    ([DOUBLE], "", 1, "NEW t->a = h; if (h) h->b = t; h = t;"),
    ([DOUBLE], "h", -1, "t = h; h = h->a; if (h) h->b = 0; free(t);"),
    ([DOUBLE], "h", 1, "NEW t->a = h->a; t->b = h; if (h->a) h->a->b = t; h->a = t;"),
    ([SEARCH], "h && h->a", 0, "t = h->a; h->a = t->b; t->b = h; h = t;"),
    ([SEARCH], "h && !h->a && k < h->v", 1, "NEW h->a = t;"),
    ([SEARCH], "h && !h->a", -1, "t = h; h = h->b; free(t);"),
]
CHANGES = [(r"->a\b", "->b"), (r"->b\b", "->a"), (r"\bp\b(?=->|;)", "h"), (r"\bt\b(?=;)", "h"),
           (r"(?<== )h(?=;)", "0"), (r"free\(t\)", "free(h)"), (r" < ", " > "),
           (r"\w(->\w+)+ = [^;]+;", ";"), (r"->a(?=;)", "->a->a"),
           (r"(\w->a = [^;]+;) (\w->a = [^;]+;)", r"\2 \1")]


def function(seed: int) -> tuple[str, str]:
    """The function with its contract, and its row in the harness's table."""
    dice = random.Random(seed)
    specifications, needs, growth, code = dice.choice(FUNCTIONS)
    specification = dice.choice(specifications)
    before, after, native = (text.replace("+ D", f"+ {growth}") for text in specification)
    for _ in range(dice.choice([0, 1, 1, 2])):
        places = [(found, new) for old, new in CHANGES for found in re.finditer(old, code)]
        found, new = dice.choice(places) if places else (None, "")
        code = code[:found.start()] + found.expand(new) + code[found.end():] if found else code
    walk = f"/*@ loop invariant {dice.choice(WALKS)}; loop assigns p; */"
    code = code.replace("NEW", NEW).replace("WALK", walk)
    kind = {SORTED: "SORTED", DOUBLE: "DOUBLE", SEARCH: "SEARCH"}.get(specification, "PLAIN")
    needs = needs or "1"
    # No test of proviso's finds that key, so it is the prover that has to hold back.
    return (f"/*@ requires {before}; requires {needs}; requires key % {KEY} == {KEY // 2};\n"
            f"    ensures {after}; */\n"
            f"struct n *f{seed}(struct n *h, int n, int k, long key) {{\n"
            f"  struct n *p = 0, *t = 0;\n  {code}\n  return h;\n}}\n",
            f"ROW(f{seed}, {kind}, {needs}, {native})\n")


def compare(proviso: Path, seeds: range, folder: Path, counts: Counter[str]) -> None:
    texts, rows = zip(*map(function, seeds))
    (folder / "functions.c").write_text(PRELUDE + "".join(texts))
    (folder / "rows.h").write_text("".join(rows))
    subprocess.run([*COMPILER, "-I.", Path(__file__).with_name("small_heaps.c"), "-o", "native"],
                   cwd=folder, check=True)
    runs = subprocess.run([folder / "native"], text=True, capture_output=True, check=True,
                          env={"ASAN_OPTIONS": "symbolize=0:detect_leaks=0"}).stdout.split()
    done = subprocess.run([proviso, "verify", "--json", "--no-cache", "-j1", "--timeout", "1",
                           "functions.c"], cwd=folder, text=True, capture_output=True, check=False)
    verdicts = {entry["name"]: entry["verdict"] for entry in json.loads(done.stdout)["functions"]}
    for seed, fails in zip(seeds, runs, strict=True):
        is_proved = verdicts[f"f{seed}"] == "proved"
        counts["wrong" if fails == "1" else "proved" if is_proved else "unproved"] += 1
        counts["refuted"] += verdicts[f"f{seed}"] == "bug"
        if is_proved and fails == "1":
            counts["disagreements"] += 1
            print(f"false proved: seed {seed}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proviso", type=lambda path: Path(path).resolve(),
                        default="build/proviso")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--show", type=int, metavar="SEED", help="only print that function")
    options = parser.parse_args()
    if options.show is not None:
        print(PRELUDE + function(options.show)[0], end="")
        return 0
    counts: Counter[str] = Counter()
    end = options.first + options.count
    with tempfile.TemporaryDirectory() as folder:
        for first in range(options.first, end, BATCH):
            compare(options.proviso, range(first, min(first + BATCH, end)), Path(folder), counts)
    print(f"{options.count} functions, "
          + ", ".join(f"{counts[what]} {what}"
                      for what in ("proved", "unproved", "wrong", "refuted", "disagreements")))
    return 1 if counts["disagreements"] else 0


if __name__ == "__main__":
    sys.exit(main())
