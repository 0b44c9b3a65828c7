"""`proviso wp` and `proviso sp`."""
import itertools
import json
import random
import re

import support

LOOP = "i := 0; while[%s] i < N do i := N {i = N}"


class Derivations(support.TestCase):
    def derive(self, command, source, *flags, name="a.imp"):
        done = self.proviso(command, "--json", *flags, self.write(name, source).name)
        document = json.loads(done.stdout)
        self.assertEqual(done.returncode, document["verdict"] not in ("valid", "derived"), done)
        return document

    def check_results(self, command, results):
        for source, result in results.items():
            with self.subTest(source=source):
                self.assertEqual(self.derive(command, source)["result"], result)


class Textbook(Derivations):
    def test_weakest_preconditions(self):
        self.check_results("wp", {
            "x:=3 {x = 8}": "False",
            "x:= y - 3 {x = 8}": "y = 11",
            "skip {x = y}": "x = y",
            "x:=3 {x + y = 10}": "y = 7",
            "x:=3 {x + y > 0}": "y > -3",
            "x:=3 {y > 0}": "y > 0",
            "x:=x+1; y:=y*x {y=2*z}": "y * (x + 1) = 2 * z",
            "if x > 0 then y := x + 2 else y := y + 1 {y > x}": "x <= 0 => y >= x",
            "if x > 0 then y :=x else y:= 0 {y > 0}": "x > 0",
            "z := x / y {z < 1}": "y != 0 and x / y < 1",
            "while[i <= N] (i < N) i := N {i == N}": "i <= N",
            "while[i <= N] (True) { if (!i < N) break; i := N; } {i == N}": "i <= N",
            # The exit must give i = N for every i >= N, which no state can promise.
            "while[N >= 0] (i < N) i := N {i == N}": "False",
            "while[True] (i < N) i := N {i == N}": "False",
            LOOP % "i <= N": "0 <= N",
            "a[i] := 1 {a[j] = 1}": "j != i => a[j] = 1",
        })

    def test_strongest_postconditions(self):
        self.check_results("sp", {
            "{True} x := 5": "x = 5",
            "{x = 5 and y > 2} z := x + y; z := z + 2": "x = 5 and y > 2 and z = x + y + 2",
            "{x > 0} x := x + 1": "x > 1",
            "{True} x := 2 * x": "x % 2 = 0",
            "{x < y} x := 0": "x = 0",
            "{x < 0} while(x!=0) do x := x - 1": "False",
            "{N >= 0} i := 0; while[i <= N] i < N do i := N": "N >= 0 and i = N",
        })

    def test_verification_conditions(self):
        for command in ("wp", "sp"):
            for invariant, verdict in [("i <= N", "valid"), ("N >= 0", "invalid"),
                                       ("True", "invalid")]:
                document = self.derive(command, "{N >= 0} " + LOOP % invariant)
                self.assertEqual(document["verdict"], verdict)
                self.assertEqual(document["condition"]["simplified"] == "True", verdict == "valid")
        wrong = self.derive("wp", "{x >= 0} x := x - 1 {x >= 0}")
        self.assertEqual(wrong["condition"]["counterexample"], {"x": "0"})

    def test_each_rule_is_named(self):
        steps = self.derive("wp", "{N >= 0} " + LOOP % "i <= N")["steps"]
        self.assertEqual([step["rule"] for step in steps],
                         ["sequence", "loop", "loop-entry", "loop-body", "assignment", "loop-step",
                          "loop-exit", "loop-result", "assignment"])
        self.assertEqual([steps[4][key] for key in ("substitution", "formula", "simplified")],
                         ["(i <= N)[i := N]", "N <= N", "True"])

    def test_variants(self):
        source = "{x >= 0} while[x >= 0][variant %s] x != 0 do x := x - 1 {x = 0}"
        for command in ("wp", "sp"):
            for variant, simplified in [("x", True), ("-x", False)]:
                condition = self.derive(command, source % variant)["condition"]
                self.assertEqual(condition["simplified"] == "True", simplified)

    def test_a_quantifier_does_not_capture(self):
        self.check_results("wp", {"x := k {forall k. a[k] > x}": "forall k0. a[k0] > k"})

    def test_temporaries_have_readable_names_of_their_own(self):
        source = ("int x, y, x_next; ensures x <= y + x_next - x_next;"
                  "do :: x > y -> x = y; y = x; od")
        steps = self.derive("wp", source, name="a.gcl")["steps"]
        self.assertIn("x = x_next1", [step.get("statement") for step in steps])

    def test_latex(self):
        self.write("a.imp", "{a_b >= 0} a_b := a_b % 2 {a_b <= 1 and a_b != 5}")
        text = self.proviso("wp", "--latex", "a.imp").stdout
        self.assertIn(r"\textit{a\_b} \bmod  2 \le  1 \land", text)
        self.assertNotRegex(text, r"(?<!\\)[_%&#]\D")
        self.assertEqual(text.count("{"), text.count("}"))

    def test_a_formula_that_explodes_is_refused(self):
        document = self.derive("wp", "x := x * x + y; " * 40 + "{x > 0}")
        self.assertIn("more than 5000 parts", document["unsupported"]["text"])


class CFunctions(Derivations):
    def derive_c(self, command, source):
        return self.derive(command, source, "--function", "f", name="a.c")

    def test_writes_may_alias(self):
        source = """/*@ requires \\valid(p) && \\valid(q)%s; ensures *p == 1; */
            void f(int *p, int *q) { *p = 1; *q = 2; }"""
        for command in ("wp", "sp"):
            self.assertEqual(self.derive_c(command, source % " && p != q")["verdict"], "valid")
            self.assertEqual(self.derive_c(command, source % "")["verdict"], "invalid")
        self.assertIn("p != q", self.derive_c("wp", source % "")["result"])

    def test_calls_and_run_time_checks(self):
        source = """/*@ requires x > 0; assigns \\nothing; ensures \\result == x - 1; */
            int down(int x);
            static int twice(int x) { return x + x; }
            /*@ requires %d < n < 100; ensures \\result == 2 * n - 2; */
            int f(int n) { n = down(n); return twice(n); }"""
        for command in ("wp", "sp"):
            document = self.derive_c(command, source % 0)
            self.assertEqual((document["verdict"], document["condition"]["simplified"]),
                             ("valid", "\\true"))
            self.assertEqual(self.derive_c(command, source % -1)["verdict"], "invalid")


def evaluate(formula, state):
    """The truth of a printed formula that has no quantifier."""
    def implications(text):
        premise, arrow, conclusion = text.partition("=>")
        return f"(not ({premise}) or {implications(conclusion)})" if arrow else f"({text})"

    text, groups = re.sub(r"(?<![<>!])=(?!>)", "==", formula).replace("!(", " not ("), []
    while match := re.search(r"\(([^()]*)\)", text):
        groups.append(implications(match[1]))
        text = f"{text[:match.start()]}<{len(groups) - 1}@{text[match.end():]}"
    text = implications(text)
    while "@" in text:
        text = re.sub(r"<(\d+)@", lambda match: groups[int(match[1])], text)
    return eval(text, {}, dict(state))


class Properties(Derivations):
    """On random programs, the formulas hold of exactly the states that running them says."""

    def sum(self):
        return self.random.choice(["x + y", "x - y", "2 * x", "3 * y - x", "-y", "x", "1", "y + 2"])

    def condition(self):
        return f"{self.sum()} {self.random.choice(['<', '<=', '=', '!=', '>'])} {self.sum()}"

    def assignment(self):
        return self.random.choice("xy"), self.sum()

    def program(self):
        return [(self.random.choice(["True", self.condition()]), self.assignment(),
                 self.assignment()) for _ in range(2)]

    @staticmethod
    def text(program):
        return "; ".join("if {} then {} := {} else {} := {}".format(test, *then, *otherwise)
                         for test, then, otherwise in program)

    @staticmethod
    def final(program, x, y):
        state = {"x": x, "y": y}
        for test, then, otherwise in program:
            name, value = then if evaluate(test, state) else otherwise
            state[name] = evaluate(value, state)
        return state

    def test_both_directions_are_exact(self):
        self.random = random.Random(7)
        box = list(itertools.product(range(-2, 3), repeat=2))
        around = list(itertools.product(range(-9, 10), repeat=2))
        for _ in range(6):
            program, post = self.program(), f"{self.condition()} or {self.condition()}"
            with self.subTest(program=self.text(program), post=post):
                weakest = self.derive("wp", f"{self.text(program)} {{{post}}}")["result"]
                for x, y in box:
                    self.assertEqual(evaluate(weakest, {"x": x, "y": y}),
                                     evaluate(post, self.final(program, x, y)))
                source = "{-2 <= x <= 2 and -2 <= y <= 2} " + self.text(program)
                strongest = self.derive("sp", source)["result"]
                reached = {tuple(self.final(program, x, y).values()) for x, y in box}
                for x, y in around + list(reached):
                    self.assertEqual(evaluate(strongest, {"x": x, "y": y}), (x, y) in reached)
