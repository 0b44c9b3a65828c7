"""Guarded commands: their meaning, their errors, and proofs with no written invariant."""
import small_support


def once(assignments, ensures):
    return (f"int [] v; bool [] seen; int x, y, p, q, turn; requires turn == 0 & x == 1 & y == 2;"
            f"ensures {ensures}; do :: turn == 0 -> {assignments} turn = 1; od")


def scan(commands, ensures):
    return ("int [] source, target; int at, size, kept, key;\n"
            "requires at == 0 & kept == 0 & size >= 0;\n"
            f"ensures {ensures};\nwhile (at < size) do\n{commands}\nod")


class Meaning(small_support.TestCase):
    def test_assignments_read_the_old_state(self):
        self.check_sources(".gcl", {
            once("x = y; y = x;", "x == 2 & y == 1"): "proved",
            once("x = y; y = x;", "y == 2"): "bug ensures",
            once("x = 7; v[x] = x;", "v[1] == 1"): "proved",
            once("v[p] = 1; v[q] = 2;", "v[q] == 2 & (p != q ==> v[p] == 1)"): "proved",
            once("v[p] = 1; v[q] = 2;", "v[p] == 1"): "bug ensures",
            once("seen[x] = x < y;", "seen[1]"): "proved",
        })

    def test_division_is_euclidean(self):
        self.check_sources(".gcl", {
            once("x = -7 / 2; y = -7 / -2;", "x == -4 & y == 4"): "proved",
            once("x = -7 / 2;", "x == -3"): "bug ensures",
            once("x = 1 / p;", "true"): "bug division",
        })

    def test_guards(self):
        self.check_sources(".gcl", {
            scan(":: at >= 0 -> at = at + 1;\n:: true -> kept = 1;", "kept == 0"): "proved",
            scan(":: source[at] != 0 -> at = at + 1;", "at == size"): "bug ensures",
            scan(":: source[at] != 0 -> at = at + 1;", "at == size | source[at] == 0"): "proved",
            "int X; requires X == 1; ensures X == 1; do od": "proved",
        })

    def test_implication_groups_to_the_left(self):
        report = self.verify(self.write("a.gcl", "ensures false ==> false ==> false; do od"))
        self.assertEqual(report["verdict"], "bug")
        self.assertEqual([item["code"] for item in report["diagnostics"]], ["grouping"])

    def test_records_and_null_are_unsupported(self):
        self.check_sources(".gcl", {
            "record cell { int x; } do od": "unsupported",
            "int x; do :: x == null -> od": "unsupported",
        })

    def test_errors(self):
        self.check_errors(".gcl", {
            "int x; do :: true -> x = 1; x = 2; od": "1:29: expected one assignment to 'x'",
            "int x; do :: x -> od": "1:14: expected a truth value, found an integer",
            "int x; do :: true -> y = 1; od": "1:22: expected a declared variable, found 'y'",
            "int x, x; do od": "1:8: expected a new name",
            "int [] v; do :: true -> v = 1; od": "1:27: expected '[', found '='",
            "int x;\r\ndo :: true -> x = 1;\r\n": "2:21: expected an assignment, '::' or 'od'",
            "int x; ensures forall k, k > 0; do od": "1:23: expected 'int' or 'bool'",
        })


class Inference(small_support.TestCase):
    def test_quantified_postconditions_need_no_invariant(self):
        keep = (":: source[at] > key -> target[kept] = source[at]; kept = kept + 1; at = at + 1;\n"
                ":: true -> at = at + 1;")
        origin = ("forall int p, 0 <= p & p < kept ==> "
                  "(exists int q, 0 <= q & q < %s & target[p] == source[q])")
        shift = ":: true -> target[at] = target[at + 1]; at = at + 1;"
        shifted = "forall int p, 0 <= p & p < size ==> target[p] == old(target)[p + %d]"
        self.check_sources(".gcl", {
            scan(keep, origin % "size"): "proved",
            scan(keep, origin % "kept"): "bug ensures",
            scan(shift, shifted % 1): "proved",
            scan(shift, shifted % 2): "bug ensures",
        })

    def test_termination(self):
        self.check_sources(".gcl", {
            "int x, y; requires x > 0 & y > 0; do :: x > y -> x = x - y; :: y > x -> y = y - x; od":
                "proved",
            "int x, y; requires y > 0; do :: x > y -> x = x - y; :: y > x -> y = y - x; od":
                "not-proved",
            "int [] v; int i; requires exists int k, k >= i & v[k] == 0; "
            "do :: v[i] != 0 -> i = i + 1; od": "proved",
            "int [] v; int i; requires exists int k, v[k] == 0; do :: v[i] != 0 -> i = i + 1; od":
                "not-proved",
        }, "--total")

    def test_without_a_postcondition_all_invariants_are_printed(self):
        self.write("a.gcl", "int [] v; int i, n; requires i == 0;\n"
                            "while (i < n) do :: true -> v[i] = 7; i = i + 1; od\n")
        self.assertRegex(self.proviso("infer", "a.gcl").stdout,
                         r"invariant forall int j, .*j < i ==> v\[j\] == 7")
