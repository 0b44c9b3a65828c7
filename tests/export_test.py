"""`proviso export`: other provers read the problems, prove the true ones and never a false twin."""
import re
import shutil
import subprocess
import unittest

import support

Z3 = ["z3", "rlimit=400000", "-T:20"]
CVC5 = ["cvc5", "--full-saturate-quant", "--rlimit=30000", "--tlimit=20000"]
# The flags of a style, and the provers that read it.
STYLES = [
    (["--format", "smtlib"], [Z3, CVC5]),
    (["--format", "smtlib", "--arrays", "functions"], [Z3, CVC5]),
    (["--format", "tptp"], [CVC5 + ["--lang=tptp"]]),
]

FILTER = """int [] from, to; bool [] seen; int i, kept, n;
requires i == 0 & kept == 0 & n >= 0;
ensures %s;
while (i < n) do
:: from[i] > 0 -> to[kept] = from[i]; seen[i] = true; kept = kept + 1; i = i + 1;
:: true -> seen[i] = false; i = i + 1;
od"""


@unittest.skipUnless(shutil.which("z3") and shutil.which("cvc5"), "needs z3 and cvc5")
class Provers(support.TestCase):
    def export(self, name, source, *flags):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        done = self.proviso("export", self.write(name, source).name, "-o", "out", *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        paths = sorted((self.folder / "out").iterdir())
        self.assertTrue(paths)
        return paths

    def proves(self, prover, path):
        done = subprocess.run([*prover, path], capture_output=True, text=True, check=False)
        answer = done.stdout + done.stderr
        self.assertNotRegex(answer, "(?i)error|unsupported", path.read_text())
        return bool(re.search(r"^unsat$|SZS status (Unsatisfiable|Theorem)", answer, re.M))

    def check_twins(self, name, template, true, false, *flags, styles=STYLES):
        for style, provers in styles:
            for filling in (true, false):
                paths = self.export(name, template % filling, *style, *flags)
                for prover in provers:
                    with self.subTest(style=style, prover=prover[0], filling=filling):
                        self.assertEqual(all(self.proves(prover, path) for path in paths),
                                         filling == true)

    def test_goals_of_a_triple(self):
        source = ("{n >= 0} i := 0; while[0 <= i <= n][forall k. 0 <= k < i => a[k] >= 0] i < n "
                  "{if b[i] > 0 then a[i] := b[i] / 2 else a[i] := %s; i := i + 1} {i = n}")
        self.check_twins("a.imp", source, "0", "b[i]")

    def test_goals_of_c(self):
        source = """/*@ predicate positive(int *p) = *p > 0;
              lemma halves: \\forall integer n; n > 0 ==> n / 2 < n; */
            /*@ requires \\valid(p); ensures positive(p); */
            void f(int *p, unsigned char c) { *p = (unsigned char)(c + 1) + %s; }"""
        self.check_twins("a.c", source, "1", "0")

    def test_bits_and_floats(self):
        source = """/*@ requires x < 1.0f; ensures \\result <= %s; */
            unsigned f(unsigned char a, unsigned char b, float x) { return x > 2.0f ? 999 : a & b; }
            """
        self.check_twins("a.c", source, "255", "254", styles=STYLES[:1])

    def test_truth_values_as_arguments(self):
        source = """pure int pick(boolean first, int a) = first ? a : 0;
            void f(int x) { assert pick(x > 0, x) >= %s; }"""
        self.check_twins("a.pvl", source, "0", "1")

    def test_names_that_provers_reserve(self):
        source = "{select = store + Int and tff = _ and mod = Mod} %s {select = store + Int + mod}"
        self.check_twins("a.imp", source, "select := select + Mod", "select := select + tff")

    def test_verification(self):
        positive = "forall int k, 0 <= k & k < kept ==> to[k] > %d"
        self.check_twins("a.gcl", FILTER, positive % 0, positive % 1, "--mode", "verification")
        marked = "forall int k, 0 <= k & k < n ==> (seen[k] == (from[k] > %d))"
        self.check_twins("a.gcl", FILTER, marked % 0, marked % 1, "--mode", "verification")

    def test_a_loop_also_ends_when_no_guard_holds(self):
        source = ("int [] v; int i, n; requires i == 0 & n >= 0; ensures %s;"
                  "while (i < n) do :: v[i] > 0 -> i = i + 1; od")
        self.check_twins("a.gcl", source, "i == n | v[i] <= 0", "i == n", "--mode", "verification")

    def test_the_later_of_two_writes_wins(self):
        source = ("int [] v; int i, p; requires i == 0 & p == 0; ensures v[0] == %s;"
                  "while (i < 1) do :: true -> v[i] = 1; v[p] = 2; i = i + 1; od")
        self.check_twins("a.gcl", source, "2", "1", "--mode", "verification")

    def test_termination(self):
        source = "int i, n; while (i < n) do :: true -> i = i %s 1; od"
        self.check_twins("a.gcl", source, "+", "-", "--mode", "termination")


class Output(support.TestCase):
    def test_each_goal_names_its_source(self):
        self.write("a\n(b).imp", "{True}\nz := x / y\n{z > 0}")
        paths = self.proviso("export", "a\n(b).imp", "-o", "out").stdout.split()
        self.assertEqual(paths, ["out/main-001-division.smt2", "out/main-002-ensures.smt2"])
        self.assertEqual((self.folder / paths[1]).read_text().splitlines()[:2],
                         ["; a (b).imp:3:2: ensures goal of main", "; z > 0"])

    def test_invariants_mark_the_trace_for_elimination(self):
        self.write("a.gcl", FILTER % "true")
        text = self.proviso("export", "a.gcl", "--format", "tptp", "--mode", "invariants").stdout
        self.assertEqual(sorted(re.findall(r"vampire\(symbol, (.*), left\)", text)),
                         ["function, i_at_, 1", "function, kept_at_, 1", "function, to_at_, 2",
                          "function, turns_, 0", "predicate, seen_at_, 2"])
        self.assertNotIn("conjecture", text)

    def test_fool_and_the_theory_of_arrays_only_when_asked(self):
        self.write("a.imp", "{True} if x > 0 then a[i] := x else a[j] := 1 {a[k] > 0}")
        for flags, words in [([], set()), (["--fool"], {"$ite"}),
                             (["--arrays", "theory"], {"$array", "$select"})]:
            path = self.proviso("export", "a.imp", "--format", "tptp", "-o", "out", *flags).stdout
            text = (self.folder / path.strip()).read_text()
            self.assertEqual(set(re.findall(r"\$(?:ite|array|select)", text)), words)

    def test_shared_terms_are_written_once(self):
        self.write("a.imp", "if x > y then x := x * y else y := y * x;" * 60 + "{x > y}")
        self.assertLess(len(self.proviso("export", "a.imp").stdout), 100000)

    def test_mistaken_options(self):
        self.write("a.imp", "skip {True}")
        self.write("a.gcl", "do od")
        for arguments, words in [(["a.imp", "--mode", "termination"], ".gcl"),
                                 (["a.imp", "--format", "tptp"], "-o DIR"),
                                 (["a.imp", "--format", "dimacs"], "smtlib or tptp"),
                                 (["a.gcl", "--mode", "invariants", "--format", "smtlib"], "tptp")]:
            done = self.proviso("export", *arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr + done.stdout)

    def test_what_is_unsupported_is_named(self):
        done = self.proviso("export", self.write("a.pvl", "class Box {}"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("unsupported: classes", done.stderr)
