"""Hoare triples: the classic textbook examples, the syntax, and its errors."""
import small_support

LOOP = "{N >= 0} i := 0; while[%s] i < N do i := N {i = N}"
BREAKING_LOOP = """{N >= 0}  # precondition
i := 0;
while[%s] (True) {
  if (!i < N) break;
  i := N;
}
{i == N}"""


class Verdicts(small_support.TestCase):
    def test_one_assignment(self):
        self.check_sources(".imp", {
            "{True} x := 5 {x > 6}": "bug ensures",
            "{True} x := 5 {x=5 or x= 6 or x > 6}": "proved",
            "{True} x := 5 {x > 1}": "proved",
            "{True} x := 5 {x = 5}": "proved",
            "{x = 5 and y > 2} z := x + y; z := z + 2 {z > 9}": "proved",
            "{x = 5 and y > 2} z := x + y; z := z + 2 {z > 10}": "bug ensures",
            "{y=7} x := 3 {x + y = 10}": "proved",
            "{y > -3} x := 3 {x + y> 0}": "proved",
            "{y >= -3} x := 3 {x + y> 0}": "bug ensures",
            "{y > 0} x := 3 {y > 0}": "proved",
            "{y*(x+1)=2*z} x:=x+1; y:=y*x {y=2*z}": "proved",
            "{y*x=2*z} x:=x+1; y:=y*x {y=2*z}": "bug ensures",
        })

    def test_division(self):
        self.check_sources(".imp", {
            "{x = 1 & y = 2} z:= x/y {z < 1}": "proved",
            "{x = 2 & y = 4} z:= x/y {z <1}": "proved",
            "{0 < x < y & y != 0} z:= x/y {z <1}": "proved",
            # So the precondition above is not the weakest, as is sometimes taught.
            "{x = 0 & y = -1} z:= x/y {z < 1}": "proved",
            "{x < y} z:= x/y {z < 1}": "bug division",
            "{x = 0} z:= x/y {z < 1}": "bug division",
            "{y != 0} z:= x/y {z < 1}": "bug ensures",
            "{x < y & y != 0} z:= x/y {z <1}": "bug ensures",
            "{x = -7} q := x / 2; r := x % 2 {q = -3 and r = -1}": "proved",
            "{x = -7} q := x / 2 {q = -4}": "bug ensures",
            "{True} if y != 0 and x / y > 1 then z := 1 {True}": "proved",
            "{True} if y != 0 or x / y > 1 then z := 1 {True}": "bug division",
        })

    def test_filled_in_exercises(self):
        self.check_sources(".imp", {
            "{False} x:=3 {x = 8}": "proved",
            "{x = 8} x:=3 {x = 8}": "bug ensures",
            "{y = 11} x:= y - 3 {x = 8}": "proved",
            "{y = 5} x:= y - 3 {x = 8}": "bug ensures",
            "{x = y} skip {x = y}": "proved",
            "{x = y} x := x + 1; y := y + 1 {x = y}": "proved",
            "{x = y} x := x + 1 {x = y}": "bug ensures",
            "{x < 0} while(x!=0) do x := x - 1 {x = 0}": "proved",
            "{x < 0} while[x < 0] (x!=0) do x := x - 1 {False}": "proved",
        })

    def test_conditionals(self):
        first = "if x > 0 then y := x + 2 else y := y + 1 {y > x}"
        second = "if x > 0 then y :=x else y:= 0 {y > 0}"
        self.check_sources(".imp", {
            "{x <= 0 => y + 1 > x} " + first: "proved",
            "{!(x <= 0) || y + 1 > x} " + first: "proved",
            "{True} " + first: "bug ensures",
            "{x > 0} " + second: "proved",
            "{x >= 0} " + second: "bug ensures",
        })

    def test_only_a_strong_invariant_proves_the_loop(self):
        # A loop rule that does not quantify over i would accept the weak ones too.
        verdicts = {"i <= N": "proved", "N >= 0": "weak", "True": "weak", "i >= 0": "weak"}
        for loop in (LOOP, BREAKING_LOOP):
            self.check_sources(".imp", {loop % key: value for key, value in verdicts.items()})

    def test_invariants_are_checked(self):
        self.check_sources(".imp", {
            "{N >= 0} i := 0; while[N >= 0][i >= 0][i <= N] i < N do i := N {N >= 0}": "proved",
            "{N >= 0} i := 0; while[True] i < N do i := N {N >= 0}": "proved",
            # It holds inside the body, but not at the test.
            "{N > 0} i := 0; while[i < N] i < N do i := N {True}": "bug invariant-step",
            "{N >= 0} i := 0; while[True] i < N do i := i + 2 {i = N}": "bug ensures",
        })

    def test_total_correctness(self):
        self.check_sources(".imp", {
            "{x >= 0} while[x >= 0][variant x] x != 0 do x := x - 1 {x = 0}": "proved",
            "{x < 0} while[x < 0][variant x] x != 0 do x := x - 1 {False}": "bug variant",
            "{True} while[variant (x, y)] x > 0 do if y > 0 then y := y - 1 "
            "else {x := x - 1; y := 9} {x <= 0}": "proved",
            "{True} while[variant y, x] x > 0 do if y > 0 then y := y - 1 "
            "else {x := x - 1; y := 9} {x <= 0}": "bug variant",
        }, "--total")

    def test_arrays_quantifiers_and_old_values(self):
        fill = ("{n >= 0} i := 0; while[0 <= i <= n][forall k. 0 <= k < i => a[k] = k] i < n "
                "{a[i] := i; i := i + 1} {forall k. 0 <= k %s n => a[k] = k}")
        swap = "{True} t := a[i]; a[i] := a[j]; a[j] := %s {a[j] = old(a[i]) and a[i] = old(a)[j]}"
        self.check_sources(".imp", {
            fill % "<": "proved",
            fill % "<=": "bug ensures",
            swap % "t": "proved",
            swap % "a[i]": "bug ensures",
            "{∃ k. x = 2 * k ∧ x ≥ 0} x := x + 1 {¬(x % 2 = 0)}": "proved",
            "assume x > 1; {x > 0} y := x; assert y != 0": "proved",
            "assume x > 1; {x > 2} y := x": "bug assert",
        })

    def test_variables_that_hold_truth_values(self):
        search = ("{n >= 0} i := 0; found := False\n"
                  "while i < n /\\ !found do {found := a[i] = v; i := i + 1}\n"
                  "{found -> a[%s] = v \\/ n <> n}")
        self.check_sources(".imp", {
            search % "i - 1": "proved",
            search % "i": "bug ensures",
            "{True} m := x < y ? y : x; a := a[m := x < y ? 1 : 2] {a[m] > 0}": "proved",
        }, "--infer")


class Syntax(small_support.TestCase):
    def test_errors_say_where_and_what_was_expected(self):
        self.check_errors(".imp", {
            "{True} x := ; {True}": "1:13: expected an expression, found ';'",
            "{True}\nx = 1\n{True}": "2:3: expected ':=', found '='",
            "{True} x := 1 y := 2": "1:15: expected ';', found 'y'",
            "{x + 1} skip": "1:2: expected a truth value, found an integer",
            "x := 1; x := 1 < 2": "1:6: expected a truth value, found an integer",
            "x := 1 + (1 < 2)": "1:10: expected an integer, found a truth value",
            "a[0] := 1; x := a": "1:17: expected an integer, found an array",
            "x := 1 {x = 1": "1:14: expected '}', found the end of the file",
            "break": "1:1: expected a loop",
            "x := old(x)": "1:6: 'old' belongs in a postcondition",
            "x := f(1)": "1:6: expected one of the functions",
            "while x > 0 do x := 0; od": "1:24: expected a statement, found 'od'",
            "if x > 0 then x := 0 fi": "1:22: expected a statement, found 'fi'",
            "x := 1 − 2": "1:8: expected a name, a number or an operator",
            "": "1:1: expected a Hoare triple",
        })

    def test_limits_are_refused(self):
        self.check_errors(".imp", {
            "x := " + "(" * 100000: "nested more than 256 levels",
            "if True then " * 100000: "nested more than 256 levels",
            "x := 1" + " + 1" * 100000: "more than 10000 parts",
        })

    def test_ways_of_saving_a_file(self):
        text = "# caf\u00e9\n{True}\n\tx := 5 // five\n{x > 6}"
        savings = [text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"),
                   text.replace("\n", "\r").encode(), text.encode("latin-1")]
        for saved in savings:
            goal = self.verify(self.write("a.imp", saved))["functions"][0]["goals"][0]
            self.assertEqual((goal["verdict"], goal["line"], goal["column"]), ("bug", 4, 2))
        report = self.verify(self.write("a.imp", text.encode("utf-16")))
        self.assertIn("UTF-16", report["diagnostics"][0]["message"])

    def test_warnings(self):
        for text, code in [("while x > 0 do\n  y := 1;\n  x := 0\n", "indentation"),
                           ("i := 0\n# {i = 1} postcondition\n", "comment")]:
            report = self.verify(self.write("a.imp", text))
            self.assertEqual([item["code"] for item in report["diagnostics"]], [code])
