"""PVL: measures on functions and loops, definitions in annotations, and what is refused."""
import small_support

GRID = """requires rows >= 0; requires columns >= 0; decreases %s;
pure int sweep(int rows, int columns) = rows == 0 && columns == 0 ? 0 :
  (columns > 0 ? sweep(rows, columns - 1) : sweep(rows - 1, 2));"""
PING_PONG = """requires k >= 0; decreases %s; pure int ping(int k) = k == 0 ? 0 : pong(k);
requires k >= 0; decreases %s; pure int pong(int k) = k == 0 ? 0 : ping(k - 1);"""
TOTAL = "requires k >= 1; decreases k; pure int total(int k) = k > 1 ? k + total(%s) : 1;\n"
ADD_UP = """requires n >= 1; ensures \\result == total(n); decreases;
int add_up(int n) {
  int sum = 1;
  //@ loop_invariant 1 <= i && i <= n && sum == total(i);
  //@ decreases n - i;
  for (int i = 1; i < n; i++) sum += %s;
  return sum;
}"""


class Termination(small_support.TestCase):
    def test_measures_of_functions(self):
        self.check_sources(".pvl", {
            GRID % "rows, columns": "proved",
            GRID % "(rows, columns)": "proved",
            GRID % "columns, rows": "bug decreases",
            PING_PONG % ("k, 1", "k, 0"): "proved",
            PING_PONG % ("k, 1", "k"): "proved",
            PING_PONG % ("k", "k"): "bug decreases",
            TOTAL % "k - 1": "proved",
            TOTAL % "k + 1": "bug decreases",
            "decreases k; pure int total(int k) = k + total(k - 1);": "bug decreases",
            "decreases; pure int spin(int k) = spin(k);": "not-proved",
        })

    def test_loops(self):
        self.check_sources(".pvl", {
            "//@ decreases;\nint f() {\n//@ decreases;\nwhile (true) {} return 1; }": "bug variant",
            "//@ decreases;\nint f() { while (true) {} return 1; }": "bug terminates",
            "ensures \\result == 2; int f() { while (true) {} return 1; }": "proved",
            "/*@ decreases;\n @*/ void f(int n) { decreases n; while (n > 0) n--; }": "proved",
            "decreases; void f(int n) { decreases n; while (n != 0) n--; }": "bug variant",
        })

    def test_calls_count_only_under_the_methods_own_clause(self):
        endless = "pure int never() = never();\n"
        loop = "void f(int n) { decreases n; while (n > 0) { n = n - 1; int x = never(); } }"
        self.check_sources(".pvl", {
            endless + "decreases; int f() { return never(); }": "not-proved",
            endless + "int f() { return never(); }": "proved",
            endless + loop: "proved",
            endless + "decreases; " + loop: "not-proved",
            "requires true; void g() { while (true) {} } decreases; void f() { g(); }":
                "not-proved",
        })


class Definitions(small_support.TestCase):
    def test_a_pure_body_is_a_definition(self):
        total = TOTAL % "k - 1"
        self.check_sources(".pvl", {
            total + ADD_UP % "i + 1": "proved",
            total + ADD_UP % "i": "bug invariant-step",
            total + "void f() { int t = total(3); assert t == 6; }": "proved",
            total + "void f() { int t = total(3); assert t == 7; }": "bug assert",
            total + "void f() { int t = total(0); }": "bug requires",
            "pure boolean odd(int x) = x % 2 == 1; void f() { assert odd(-3); }": "proved",
            "ensures \\result > x; pure int up(int x); void f() { assert up(1) > 1; }": "proved",
            "ensures \\result > x; pure int up(int x); void f() { assert up(1) > 2; }":
                "not-proved",
        })

    def test_a_contradictory_body_proves_nothing(self):
        user = "\nvoid f() { assert wrong(1) == wrong(1) + 1; }"
        for contract in ("", "decreases;", "decreases k;"):
            source = contract + "pure int wrong(int k) = wrong(k) + 1;" + user
            functions = self.verify(self.write("a.pvl", source))["functions"]
            self.assertNotEqual(functions[1]["verdict"], "proved")
            self.assertEqual(functions[0]["verdict"] == "proved", contract == "")

    def test_a_method_knows_what_a_recursive_function_ensures(self):
        source = ("requires k >= 0; ensures \\result >= %d; %s pure int up(int k) = "
                  "k == 0 ? 0 : up(%s) + 1; requires n >= 0; void f(int n) { assert up(n) >= %d; }")
        for fillings, verdicts in [((0, "decreases k;", "k - 1", 0), [True, True]),
                                   ((0, "decreases k;", "k - 1", 1), [True, False]),
                                   ((1, "decreases k;", "k - 1", 1), [False, False]),
                                   ((0, "decreases k;", "k", 0), [False, False]),
                                   ((0, "", "k", 0), [True, False])]:
            with self.subTest(fillings):
                path = self.write("a.pvl", source % fillings)
                up, f = self.verify("--timeout", "0.2", path)["functions"]
                self.assertEqual([up["verdict"] == "proved", f["verdict"] == "proved"], verdicts)
                self.assertEqual(f["uses"], ["up"] if verdicts[1] else [])

    def test_a_measure_is_guessed_for_a_definition(self):
        unmeasured = TOTAL.replace("decreases k;", "") % "k - 1" + ADD_UP.replace("decreases;", "")
        rising = ("pure int span(int from, int to) = from >= to ? 0 : 1 + span(from + 1, to);"
                  "void f(int n) { assert span(n, n + 2) == %d; }")
        self.check_sources(".pvl", {
            unmeasured % "i + 1": "proved",
            unmeasured % "i": "bug invariant-step",
            rising % 2: "proved",
            rising % 3: "bug assert",
            "pure int wrong(int k) = k > 0 ? wrong(k - 1) : wrong(k) + 1;"
            "void f() { assert wrong(1) == 5; }": "not-proved",
        }, "--timeout", "0.2")

    def test_a_missing_definition_is_pointed_out(self):
        source = "pure int spin(int k) = spin(k); void f() { assert spin(1) == spin(1); }"
        diagnostics = self.verify(self.write("a.pvl", source))["diagnostics"]
        self.assertEqual([item["code"] for item in diagnostics], ["definition"])

    def test_a_pure_method_is_a_definition(self):
        gap = ("pure int gap(int a, int b) { int d = a - b; if (d < 0) { return -d; } "
               "assert a >= b; return d; } void f(int n) { assert gap(n, n + 3) == %d; }")
        self.check_sources(".pvl", {
            gap % 3: "proved",
            gap % -3: "bug assert",
            "pure int f(int x) { int unused = 1 / x; return 0; }": "bug division",
            "pure int f(int x) { while (x > 0) x--; return x; }": "unsupported",
            "pure int f(int x) { if (x > 0) { if (x > 1) return 2; } return 0; }": "unsupported",
        })

    def test_statements(self):
        self.check_sources(".pvl", {
            "void f() { int x = -8; ++x; x /= 2; x %= 3; assert x == 2; }": "proved",
            "void f(int x) { x %= x; }": "bug division",
            "requires (\\forall int i = 0 .. 3; i < n); void f(int n) { assert n > 2; }": "proved",
            "requires (\\forall int i = 0 .. 3; i < n); void f(int n) { assert n > 3; }":
                "bug assert",
            "context x > 0; ensures \\result == \\old(x); int f(int x) { return x; }": "proved",
            "int f(int x) { if (x > 0) return 1; }": "bug return",
            "void f() { int x; assert x == 0; }": "bug assert",
            "int f(int x) { return x != 0 && 6 / x > 1 ? 1 : 0; }": "proved",
            "int f(int x) { return 6 % x; }": "bug division",
            "requires (\\forall int i; 0 <= i && i < 3; i < n); void f(int n) { assert n > 2; }":
                "proved",
            "void f() { int s = 0; loop_invariant s == 0; for (int i = 0; i < 3; i++) "
            "{ if (i < 3) continue; s = 1; } assert s == 0; }": "proved",
            "void f() { int s = 0; while (true) { s = 1; break; } assert s == 0; }": "bug assert",
        })


class Refusals(small_support.TestCase):
    def test_features_are_refused_by_name(self):
        for source, name in [("class Box { int x; void m() { x = 1; } }", "classes"),
                             ("void f() { Box b = new Box(); }", "classes"),
                             ("requires Perm(x, 1); void f() {}", "permissions"),
                             ("void f() { fork t; }", "threads"),
                             ("void f(int[] a) {}", "arrays")]:
            refused, other = self.verify(self.write("a.pvl", source + " void g() {}"))["functions"]
            self.assertEqual((refused["verdict"], other["verdict"]), ("unsupported", "proved"))
            self.assertIn(name, refused["unsupported"]["text"])

    def test_deeply_nested_recursion_stays_small(self):
        nest = "zero(" * 30 + "n - 1" + ")" * 30
        for value, verdict in [(0, "proved"), (1, "bug")]:
            source = (f"requires n >= 0; ensures \\result == {value}; decreases n, 1;\n"
                      f"pure int zero(int n) = n == 0 ? 0 : {nest};")
            self.assertEqual(self.verify(self.write("a.pvl", source))["verdict"], verdict)

    def test_errors(self):
        self.check_errors(".pvl", {
            "int f() { return true; }": "1:18: expected an integer, found a truth value",
            "int f() { return y; }": "1:18: expected a declared variable, found 'y'",
            "int f() { return 1 }": "1:20: expected ';', found '}'",
            "requires \\result > 0; int f();": "1:10: '\\result' belongs in the 'ensures'",
            "int m(); pure int f() = m();": "1:25: expected a pure function",
            "pure int g(int a) = a; pure int f() = g();": "1:41: expected the argument 'a' of 'g'",
            "void f() {} void f() {}": "1:18: expected a new name",
            "void f() { loop_invariant true; f(); }": "1:33: expected 'while' or 'for'",
            "requires true\nvoid f() { int x; }": "2:1: expected ';', found 'void'",
            "void f() {": "1:11: expected '}', found the end of the file",
        })
