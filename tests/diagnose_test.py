"""What a diagnosis says: small inputs in the user's names, and one message for one cause."""
import support
from support import VAST


class DiagnoseTest(support.TestCase):
    def failures(self, source, *flags):
        self.write("input.c", source)
        return [goal for function in self.verify("input.c", *flags)["functions"]
                for goal in function["goals"] if goal["verdict"] != "proved"]

    def shown(self, source, *flags):
        """The one failure that a report shows."""
        (goal,) = [goal for goal in self.failures(source, *flags) if "follows" not in goal]
        return goal

    def test_the_smallest_array(self):
        goal = self.shown((support.EXAMPLES / "all_zeros_bug.c").read_text())
        self.assertEqual(goal["inputs"], {"t[0]": "1", "n": "1"})
        self.assertEqual(goal["values"]["j"], "0")
        self.assertEqual(goal["trace"][-1]["text"], "return 1")

    def test_a_weak_loop_has_both_runs(self):
        goal = self.shown((support.EXAMPLES / "all_zeros_weak.c").read_text())
        self.assertEqual([(part["kind"], part["line"]) for part in goal["blame"]], [("loop", 9)])
        self.assertEqual(goal["trace"][-1]["text"], "return 0")
        self.assertEqual(goal["contract_trace"][-1]["text"], "return 1")
        self.assertIn({"k": "1"}, [step["values"] for step in goal["contract_trace"]])
        self.assertIn("may still be wrong", goal["details"][-1])

    def test_the_least_number(self):
        goal = self.shown("//@ ensures \\result < 1000;\nint f(int x) { return x; }")
        self.assertEqual(goal["inputs"], {"x": "1000"})

    def test_an_alias_is_named(self):
        goal = self.shown("//@ requires \\valid(p) && \\valid(q); ensures *p == 1;\n"
                          "void f(int *p, int *q) { *p = 1; *q = 2; }")
        self.assertEqual(goal["inputs"]["q"], "p")

    def test_fields_and_strings(self):
        goal = self.shown("struct user { int age; const char *name; };\n"
                          "/*@ requires \\valid(u) && \\valid_read(u->name + (0 .. 2));\n"
                          "    requires u->name[2] == 0; ensures \\result == 0; */\n"
                          "int f(struct user *u) {\n"
                          "  return u->age == 7 && u->name[0] == 'h' && u->name[1] == '\"'; }")
        self.assertEqual(goal["inputs"]["u->age"], "7")
        self.assertIn(r'u->name = "h\""', goal["details"][0])

    def test_a_measure_shows_both_values(self):
        goal = self.shown("//@ requires n >= 0; decreases n;\n"
                          "void f(int n) { if (n == 4) f(n + 1); }")
        self.assertIn("goes from 4 to 5", " ".join(goal["details"]))

    def test_a_frame_names_the_cell(self):
        goal = self.shown("struct s { int a, b; };\n"
                          "//@ requires \\valid(p); assigns p->a;\n"
                          "void f(struct s *p) { p->b = 3; }")
        self.assertIn("p->b changes from 0 to 3", " ".join(goal["details"]))

    def test_only_the_guilty_call_is_blamed(self):
        goal = self.shown("//@ assigns \\nothing; ensures 0 <= \\result <= 5;\n"
                          "int loose(void) { return 1; }\n"
                          "//@ assigns \\nothing; ensures 0 <= \\result <= 5;\n"
                          "int idle(void) { return 2; }\n"
                          "int f(void) { int a = idle(); int b = loose(); return a / b; }")
        self.assertEqual([part["name"] for part in goal["blame"]], ["loose"])

    def test_a_bug_in_front_of_a_vast_callee_is_found(self):
        goal = self.shown(VAST + "//@ assigns \\nothing;\nint id(int x) { return x; }\n"
                          "//@ requires 0 <= x <= 100000;\n"
                          "void f(int x) { int y = id(x); //@ assert 3 * y + 7 != 123457;\n"
                          "  vast(x + 700000); }")
        self.assertEqual((goal["verdict"], goal["inputs"]["x"]), ("bug", "41150"))

    def test_behind_a_vast_callee_only_the_deciding_call_is_blamed(self):
        goal = self.shown(VAST + "//@ assigns \\nothing;\nint gate(int x) { return x > 0; }\n"
                          "//@ assigns \\nothing;\nint one(void) { return 1; }\n"
                          "//@ ensures \\result == 1;\n"
                          "int f(int x) { vast(x); if (gate(x) != 1) return 1; return one(); }")
        self.assertEqual([part["name"] for part in goal["blame"]], ["one"])
        self.assertNotIn("iterations", goal["details"][-1])

    def test_a_vast_callee_that_decides_a_goal_is_blamed_once(self):
        source = VAST + ("//@ requires x != 1; requires x != 2; assigns \\nothing;\n"
                         "void use(unsigned x);\n"
                         "//@ requires -9 <= x <= 9;\nvoid f(int x) { g = 0; vast(x); use(g); }")
        goal = self.shown(source)
        self.assertEqual([part["name"] for part in goal["blame"]], ["vast"])
        self.assertEqual(self.shown(source.replace("g = 0", "g = 1"))["verdict"], "bug")

    def test_a_weak_vast_callee_hides_no_bug(self):
        goals = self.failures(VAST + "//@ assigns \\nothing;\nint id(int x) { return x; }\n"
                              "//@ requires 0 <= x <= 100000;\n"
                              "void f(int x) { int y = id(x); //@ check 3 * y + 7 != 123457;\n"
                              "  g = 0; vast(x); //@ assert g == 0;\n}")
        self.assertEqual([goal["verdict"] for goal in goals], ["bug", "weak"])

    def test_a_bug_past_a_long_loop_is_found_by_the_way_to_it(self):
        checks = "".join(f"  if (x == {-n}) return 0;\n" for n in range(1, 120))
        source = ("//@ assigns \\nothing; ensures 0 <= \\result <= 1;\n"
                  f"int admit(int x) {{\n{checks}  return x == 7654321;\n}}\n"
                  "//@ assigns \\nothing; ensures -1 <= \\result < 40;\n"
                  "int find(int y) {\n"
                  "  //@ loop invariant 0 <= i <= 40; loop assigns i;\n"
                  "  for (int i = 0; i < 40; i++) if (y == 1000 + i) return i;\n"
                  "  return -1;\n}\n"
                  "int f(int x, int y) {\n"
                  "  if (!admit(x / 3 - 5) || find(y) >= 0) return 0;\n"
                  "  //@ assert x < LIMIT;\n"
                  "  return 1;\n}\n")
        self.assertEqual(self.shown(source.replace("LIMIT", "22962981"))["verdict"], "weak")
        goal = self.shown(source.replace("LIMIT", "0"))
        self.assertEqual((goal["verdict"], goal["inputs"]["x"]), ("bug", "22962978"))
        trace = self.proviso("verify", "--no-cache", "input.c", env={"PROVISO_TRACE": "1"}).stderr
        self.assertIn("diagnosis of f: descent, bound 0: 0 of 1", trace)

    def test_a_long_function_without_a_contract_is_tested_before_it_is_proved(self):
        steps = "".join(f"  x = (x * 3 + {n}) % 1001;\n" for n in range(400))
        source = "int f(const int *p) {\n  int x = *p & 255;\n" + steps + "  return RESULT;\n}"
        goals = self.failures(source.replace("RESULT", "7 / (p[0] - 1)"))
        self.assertEqual([goal["kind"] for goal in goals if "follows" not in goal][:1], ["memory"])
        self.assertIn("division", [goal["kind"] for goal in goals if goal["verdict"] == "bug"])
        self.assertIn("not pursued", goals[len(goals) // 2]["message"])
        self.assertIn("fix", self.shown(source.replace("RESULT", "x")))
        self.assertEqual(self.failures(source.replace("RESULT", "x").replace("*p & 255", "!p")), [])

    def test_a_true_goal_after_many_hard_ones_is_proved(self):
        hard = "".join(f"  //@ check a * (b + {n}) * c == a * b * c + {n} * c * a + 0 * (a % b);\n"
                       f"  //@ check (a ^ {n + 1}) != a;\n" for n in range(30))
        source = ("//@ requires 0 < a < 99 && 0 < b < 99 && 0 < c < 99;\n"
                  "void f(int a, int b, int c) {\n" + hard + "  //@ assert a + b > LEAST;\n}")
        self.assertEqual(self.failures(source.replace("LEAST", "1")), [])
        self.assertEqual(self.shown(source.replace("LEAST", "2"))["verdict"], "bug")

    def test_one_slip_is_one_message(self):
        source = ("//@ requires 0 <= x < 9; ensures \\result != 0; ensures \\result > 4;\n"
                  "int f(int x) { return x; }")
        self.assertEqual([goal.get("follows") is None for goal in self.failures(source)],
                         [True, False])

    def test_an_overrun_is_one_message(self):
        source = ("//@ requires \\valid(t + (0 .. n - 1));\n"
                  "void f(int *t, unsigned n) {\n"
                  "  //@ loop invariant i <= n; loop assigns i, t[0 .. n - 1];\n"
                  "  //@ loop variant n - i;\n"
                  "  for (unsigned i = 0; i <= n; i++) t[i] = 0;\n}")
        self.assertEqual(self.shown(source)["kind"], "memory")

    def test_one_sum_overflows_once(self):
        self.assertEqual(self.shown("int f(int x) { return 7 * x + 9; }")["kind"], "overflow")

    def test_a_clause_with_no_value_is_named(self):
        goal = self.shown("//@ requires 0 <= d <= 1; ensures \\result == 1 / d;\n"
                          "int f(int d) { return d; }")
        self.assertEqual(goal["verdict"], "unknown")
        self.assertIn("with d = 0, 1 / d has no defined value", goal["details"])

    def test_a_missing_precondition_is_one_message(self):
        goal = self.shown("struct s { int a, b; };\n"
                          "int f(struct s *p, int which) { return which ? p->a : p->b; }")
        self.assertEqual(goal["precondition"], "requires \\valid_read(p);")

    def test_the_search_keeps_to_typical_inputs(self):
        goal = self.shown("//@ typically x >= 50; ensures \\result % 2 == 0;\n"
                          "int f(int x) { return x; }")
        self.assertEqual(goal["inputs"], {"x": "51"})

    def test_unknown_says_how_far_it_looked(self):
        goal = self.shown("/*@ axiomatic A { predicate lucky(integer n); } */\n"
                          "//@ ensures lucky(\\result);\nint f(int x) { return x; }")
        self.assertEqual(goal["verdict"], "unknown")
        self.assertIn("could not be evaluated", " ".join(goal["details"]))

    def test_a_false_clause_proves_no_later_one(self):
        self.write("f.c", "/*@ ensures \\result == 2; ensures \\result == 3;\n"
                          "    ensures \\result > 0; */ int f(void) { return 1; }")
        goals = self.verify("f.c")["functions"][0]["goals"]
        self.assertEqual([goal["verdict"] for goal in goals], ["bug", "unknown", "proved"])
        self.assertEqual(goals[1]["follows"], 0)
