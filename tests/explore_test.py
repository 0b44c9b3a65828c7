"""`proviso explore`: the tree, its renderings, its tests and the interactive mode."""
import json
import subprocess

import support

PROGRAM = """\
#include <stdlib.h>
struct node { int key; struct node *next; };
int calls;
int __VERIFIER_nondet_int(void);
void __VERIFIER_assume(int);

//@ requires -100 < x < 100;
int classify(int x, int y) {
  calls = 1;
  if (x > y) {
    if (y > x)
      return 99;
    return x + 1;
  }
  return 10 / x;
}

//@ requires \\valid(p) && \\valid(q);
int overwrite(int *p, int *q) {
  *p = 1;
  *q = 2;
  if (*p == 2)
    return *q;
  return 0;
}

//@ requires n >= 0 && \\valid_read(t + (0 .. n - 1));
int find(const int *t, int n) {
  for (int k = 0; k < n; k++)
    if (t[k] == '"')
      return k;
  return -1;
}

//@ requires \\valid(list);
int second(struct node *list) { return list->next ? list->next->key : list->key; }

int chance(void) {
  int x = __VERIFIER_nondet_int();
  __VERIFIER_assume(x > 0);
  if (x > 5)
    exit(3);
  int sum = 0;
  for (int i = 0; i < 20; i++)
    sum += x;
  return sum;
}

//@ requires 0 <= n < 100;
int depth(int n) { return n ? depth(n - 1) + 1 : 0; }

void opaque(void) { __asm__("nop"); }
"""


class ExploreTest(support.TestCase):
    def setUp(self):
        super().setUp()
        self.write("paths.c", PROGRAM)

    def explore(self, function, *flags, **options):
        return self.proviso("explore", "paths.c", "--function", function, *flags, **options)

    def leaves(self, *arguments):
        """Of a tree that has King's properties."""
        done = self.proviso("explore", "--json", "--check-tree", *arguments)
        tree = json.loads(done.stdout)
        self.assertEqual([(each["property"], each["verdict"]) for each in tree["check"]],
                         [(name, "holds") for name in
                          ("satisfiable", "disjoint", "covering", "commutative")], tree["check"])
        self.assertEqual(done.returncode, 0)
        return [node for node in tree["nodes"] if not node["children"]]

    def leaves_of(self, function, *flags):
        return self.leaves("paths.c", "--function", function, *flags)

    def test_infeasible_paths_are_left_out_and_errors_are_leaves(self):
        greater, divides, fails = self.leaves_of("classify")
        self.assertEqual((greater["result"], greater["state"]), ("x + 1", {"calls": "1"}))
        self.assertGreater(int(greater["inputs"]["x"]), int(greater["inputs"]["y"]))
        self.assertEqual(divides["outcome"], "return")
        self.assertEqual((fails["goal"]["kind"], fails["inputs"]["x"]), ("division", "0"))

    def test_aliasing_is_part_of_the_path_condition(self):
        same, apart = self.leaves_of("overwrite")
        self.assertEqual((same["result"], apart["result"]), ("2", "0"))
        self.assertEqual(same["path_condition"] + apart["path_condition"], ["p == q", "p != q"])
        self.assertIn("q = p", same["input_text"])

    def test_a_loop_is_cut_at_the_bound(self):
        leaves = self.leaves_of("find", "--unroll", "2")
        self.assertEqual([leaf.get("result", leaf["outcome"]) for leaf in leaves],
                         ["0", "1", "cut", "-1", "-1"])
        self.assertIn("t[1] == 34", leaves[1]["path_condition"])

    def test_the_limit_on_leaves_and_on_recursion(self):
        leaves = self.leaves_of("find", "--max-leaves", "3")
        self.assertEqual(sorted(leaf["outcome"] for leaf in leaves), ["cut", "return", "return"])
        self.assertIn("recursion", self.leaves_of("depth", "--unroll", "2")[0]["message"])

    def test_linked_structures_are_named(self):
        results = [leaf.get("result", leaf["outcome"]) for leaf in self.leaves_of("second")]
        self.assertEqual(results, ["list->next->key", "error", "list->key"])

    def test_inputs_assumptions_exits_and_loops_that_do_not_fork(self):
        leaves = self.leaves_of("chance")
        self.assertEqual([leaf["outcome"] for leaf in leaves], ["exit", "return", "blocked"])
        self.assertRegex(leaves[1]["result"], r"^20 \* ")

    def test_a_small_language(self):
        self.write("order.imp", "{ true } if x < y then { t := x; x := y; y := t } else skip"
                                " { x >= y }\n")
        swapped, kept = self.leaves("order.imp")
        self.assertEqual((swapped["state"], kept["state"]), ({"t": "x", "x": "y", "y": "x"}, {}))
        self.assertEqual(self.proviso("explore", "order.imp", "--tests", "out").returncode, 2)

    def test_text_and_dot(self):
        text = self.explore("classify").stdout
        self.assertIn("leaf 1: returns x + 1", text)
        self.assertIn("3 leaves: 1 with an error, 0 cut, 0 undecided", text)
        dot = self.explore("find", "--dot", "--unroll", "1").stdout
        self.assertIn("t[k] == '\\\"' is true", dot)
        self.assertEqual((dot.count(" -> "), dot.count("style=dashed")), (4, 1))

    def test_each_leaf_gets_a_test_that_checks_the_result(self):
        def statuses():
            return [subprocess.run(leaf["test"]["command"], shell=True, cwd=self.folder,
                                   capture_output=True).returncode for leaf in leaves]
        self.write("paths.c", "int half(int x) { return x > 0 ? x / 2 : 0; }\n")
        leaves = self.leaves_of("half", "--tests", "out")
        self.assertEqual(statuses(), [0, 0])
        self.write("paths.c", "int half(int x) { return x > 0 ? x / 2 : 1; }\n")
        self.assertEqual(statuses(), [0, 1])

    def test_interactive(self):
        commands = ["step", "print calls + x", "run", "true", "run", "back", "back",
                    "assume x > y + 5", "assume x < y", "assume z > 0", "run", "path"]
        done = self.explore("classify", "--interactive", stdin="\n".join(commands))
        replies = dict(enumerate(part.partition("\n")[2]
                                 for part in done.stdout.split("(explore) ")[1:]))
        self.assertEqual(replies[1], "  calls + x = x + 1\n")
        self.assertIn("true: x > y is true", replies[2])
        self.assertIn("returns x + 1", replies[4])
        self.assertEqual(replies[6], replies[2])
        self.assertIn("contradicts", replies[8])
        self.assertRegex(replies[9], r"error: .*\bz\b")
        self.assertIn("returns x + 1", replies[10])
        self.assertEqual(len(replies[11].splitlines()), 3)
        self.assertEqual(done.returncode, 2)

    def test_what_cannot_be_explored(self):
        done = self.explore("opaque")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"paths.c:\d+:\d+: .*assembly")
        for flags in (["--unroll", "0"], ["--json", "--dot"], ["--interactive", "--check-tree"]):
            self.assertEqual(self.explore("find", *flags).returncode, 2)
