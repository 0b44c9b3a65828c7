"""Plain `verify` on code with no contract: the verdict comes first, and little is spent past it."""
import support

STEPS = "".join(f"  x += t[{n}] * t[{n + 1}];\n" for n in range(20))
FLOOD = ("static void mix(unsigned *t) {\n"
         + "".join(f"  t[t[{n}] % 32] += t[{n + 1}];\n" for n in range(20)) + "}\n")


class UnannotatedTest(support.TestCase):
    def entry(self, source, name="f"):
        self.write("input.c", source)
        (entry,) = [each for each in self.verify("input.c")["functions"] if each["name"] == name]
        return entry

    def shown(self, entry):
        return [goal for goal in entry["goals"]
                if goal["verdict"] != "proved" and "follows" not in goal]

    def test_the_goals_of_a_flood_of_inlined_calls_are_not_all_listed(self):
        source = FLOOD + "unsigned f(unsigned *t) {\n  t[0] = 1;\n" + "  mix(t);\n" * 150 + "}"
        entry = self.entry(source)
        self.assertEqual([goal["verdict"] for goal in self.shown(entry)], ["bug"])
        self.assertLess(len(entry["goals"]), 150 * 80 / 2)
        self.assertNotIn("mix", str(self.verify("input.c")["assumptions"]))

    def test_a_flood_that_only_seems_to_need_a_precondition_is_proved(self):
        source = ("unsigned own, all[32];\n" + FLOOD + "void f(unsigned *t, int n) {\n"
                  "  if (n < 5) t = &own;\n  if (n < LIMIT) *t = 0;\n" + "  mix(all);\n" * 70 + "}")
        self.assertEqual(self.entry(source.replace("LIMIT", "4"))["verdict"], "proved")
        self.assertEqual(self.entry(source.replace("LIMIT", "6"))["verdict"], "bug")

    def test_a_flood_that_seems_to_need_a_precondition_is_not_tried(self):
        source = (FLOOD + "static void stir(unsigned *t) {\n" + "  mix(t);\n" * 20 + "}\n"
                  "void f(unsigned *t, unsigned n) {\n"
                  "  if (n * n * n * 7 + n != 4012345678u) return;\n  t[0] = 1;\n"
                  + "  stir(t);\n" * 20 + "}")
        entry = self.entry(source)
        self.assertEqual(entry["verdict"], "unknown")
        (goal,) = self.shown(entry)
        self.assertIn("give it and its largest callees contracts", goal["message"])

    def test_once_the_solver_stalls_only_one_goal_gets_longer_tries(self):
        self.write("input.c", "void f(void *unused, int a, int b, int c) {\n" + "".join(
            f"  //@ check a * a * a + b * b * b + c * c * c != {n};\n" for n in (30, 33, 42)) + "}")
        (entry,) = self.verify("--timeout", "1", "input.c")["functions"]
        self.assertEqual([goal["verdict"] for goal in entry["goals"]], ["unknown"] * 3)
        first, *others = [goal["details"][0] for goal in entry["goals"]]
        self.assertTrue(all(len(tried) < len(first) for tried in others), (first, others))

    def test_inference_waits_for_the_precondition_of_a_long_function(self):
        source = ("unsigned f(const unsigned *t, int n) {\n  unsigned x = 0;\nSTEPS"
                  "  for (int i = 0; i < n; i++) x += t[i];\n  return x;\n}")
        many = "  x += 100 / (x | 1) + (unsigned)(n + 1);\n" * 110
        for steps, infers in [("", True), (many, False)]:
            self.write("input.c", source.replace("STEPS", steps))
            (entry,) = self.verify("--infer", "input.c")["functions"]
            first = self.shown(entry)[0]
            self.assertEqual((first["verdict"], first["pointer"]), ("bug", "t"))
            self.assertEqual("loop invariant" in str(first), infers)

    def test_a_pointer_that_is_tested_for_null_may_still_be_empty(self):
        entry = self.entry("unsigned f(const unsigned *t, void *u) {\n  unsigned x = 0;\n"
                           "  if (!t || !u) return 0;\n" + STEPS + "  return x;\n}")
        (goal,) = self.shown(entry)
        self.assertEqual((goal["verdict"], goal["pointer"]), ("bug", "t"))
        self.assertNotEqual(goal["inputs"].get("t"), "NULL")
        self.assertIn("fix", goal)

    def test_a_function_that_only_tests_its_pointers_is_proved(self):
        source = "int f(const int *p, const int *q) { return p && q && p != q; }"
        self.assertEqual(self.entry(source)["verdict"], "proved")
        self.assertEqual(self.entry(source.replace("p != q", "*p"))["verdict"], "bug")

    def test_variable_arguments_do_not_keep_tests_out(self):
        entry = self.entry("#include <stdarg.h>\nint f(const char *format, ...) {\n"
                           "  va_list list; va_start(list, format); int last = 0;\n"
                           "  for (; *format; format++) last = va_arg(list, int);\n"
                           "  va_end(list); return last;\n}")
        self.assertEqual([(goal["verdict"], goal["line"]) for goal in self.shown(entry)][0],
                         ("bug", 4))

    def test_a_rare_bug_under_the_missing_precondition_is_found(self):
        entry = self.entry("int f(const int *p) { return *p > 0 ? 9 / (*p - *p / 3 - 80001) : 0; }")
        self.assertEqual([(goal["kind"], goal["verdict"]) for goal in self.shown(entry)],
                         [("memory", "bug"), ("division", "bug")])

    def test_a_long_recursion_has_a_bug_only_if_a_caller_comes_to_it(self):
        source = ("static unsigned f(const unsigned *t, int n) {\n  unsigned x = 0;\n" + STEPS +
                  "  return n > 0 ? x + f(t, n - 1) : x;\n}\n"
                  "unsigned g(void) { unsigned t[LENGTH] = {0}; return f(t, 2); }")
        entry = self.entry(source.replace("LENGTH", "21"))
        self.assertEqual(entry["verdict"], "unknown")
        self.assertIn("no caller of f was found", self.shown(entry)[0]["message"])
        self.assertEqual(self.entry(source.replace("LENGTH", "20"))["verdict"], "bug")

    def test_a_recursion_that_sets_a_cell_is_known_to(self):
        source = ("static void set(int *p, unsigned n) { if (n) set(p, n - 1); else STORE; }\n"
                  "int f(unsigned n) { int x; set(&x, n); return x; }")
        self.assertEqual(self.entry(source.replace("STORE", "*p = 1"))["verdict"], "proved")
        self.assertEqual(self.entry(source.replace("STORE", "return"))["verdict"], "bug")

    def test_a_long_caller_of_a_recursion_is_proved_or_blames_it(self):
        source = ("unsigned g;\nunsigned walk(const unsigned *t, int n) {\n  unsigned x = 0;\n" +
                  STEPS * 8 + "  return n > 0 ? x + walk(t, n - 1) : x;\n}\n"
                  "int f(const unsigned *t, unsigned char c) {\n  int x = c;\n" +
                  "".join(f"  x = (x * x + {n}) % 1001;\n  x = 9999 / (x + 1);\n"
                          f"  //@ check x != {10000 + n} - c % 1;\n" for n in range(40)) +
                  "  return 7 / (int)DIVISOR;\n}")
        proved = self.entry(source.replace("DIVISOR", "(walk(t, 1) % 2 + 1)"))
        self.assertEqual(proved["verdict"], "proved")
        failed = self.entry(source.replace("DIVISOR", "(walk(t, 1) == 0x12345678 ? 0 : 1)"))
        self.assertEqual([goal["kind"] for goal in self.shown(failed)], ["division"])

    def test_a_long_function_that_only_seems_to_need_a_contract_is_proved(self):
        branches = "".join(f"  if (k >= {n} && k < {n + 8}) t[k - {n}] = 1;\n" for n in range(60))
        for first in ("if (k < 0 || k >= 0) p = t; *p = 1;", "peek(p);"):
            source = ("//@ assigns \\nothing;\nint peek(const int *p) { return *p; }\n"
                      "int f(int *p, int k) {\n  int t[8] = {0}, b[64], j = 0;\n" + first +
                      branches + "  for (int i = 0; i < k && i < END; i++) b[j++] = i;\n"
                      "  return j;\n}")
            self.assertEqual(self.entry(source.replace("END", "64"))["verdict"], "proved")
            self.assertEqual(self.entry(source.replace("END", "65"))["verdict"], "bug")

    def test_a_vast_recursion_that_sets_a_cell_is_known_to(self):
        source = ("void set(int *p, int n) {\n  int z = 0;\n" +
                  "".join(f"  if (n == {n + 9}) z ^= {n};\n" for n in range(2000)) +
                  "  if (n > 0) set(p, n - 1); else STORE;\n}\n"
                  "int f(int n) { int x; set(&x, n); return x; }")
        for store, verdict in (("*p = z", "proved"), ("return", "bug")):
            self.write("input.c", source.replace("STORE", store))
            self.assertEqual(self.verify("--function", "f", "input.c")["verdict"], verdict)

    def test_a_recursion_that_sets_many_members_is_known_to(self):
        source = ("struct s { int " + ", ".join(f"m{n}" for n in range(61)) + "; };\n"
                  "void set(struct s *p, int n) {\n  if (n > 0) { set(p, n - 1); return; }\n" +
                  "".join(f"  p->m{n} = n;\n" for n in range(60)) + "}\n"
                  "int f(int n, int other) { struct s x; set(&x, n); return x.m59; }")
        self.assertEqual(self.entry(source)["verdict"], "proved")
        self.assertEqual(self.entry(source.replace("int other", "void *other"))["verdict"],
                         "proved")
        self.assertEqual(self.entry(source.replace("x.m59", "x.m60"))["verdict"], "bug")

    def test_a_number_that_the_code_names_is_tried(self):
        entry = self.entry("unsigned f(const unsigned *t, int bits, _Bool on) {\n"
                           "  unsigned x = 0;\n  if (bits != 192 || !on) return 0;\n" + STEPS +
                           "  return x;\n}")
        self.assertEqual(self.shown(entry)[0]["inputs"], {"t": "NULL", "bits": "192", "on": "1"})
        self.assertEqual({goal["verdict"] for goal in entry["goals"]}, {"bug", "unknown"})

    def test_a_long_constant_loop_has_its_precondition(self):
        entry = self.entry("void f(unsigned char *s) {\n  for (int i = 0; i < 256; i++) {\n"
                           "    unsigned char t = s[i]; s[i] = s[t]; s[t] = t;\n  }\n}")
        self.assertEqual(self.shown(entry)[0]["preconditions"],
                         ["requires \\valid(s + (0 .. 255));"])

    def test_a_bug_before_what_is_not_modelled_counts(self):
        source = ("unsigned f(const unsigned *t) {\n  unsigned x = 0;\nFIRST\n" + STEPS +
                  "  __asm__ volatile (\"hlt\" : \"=r\"(x));\n  return x;\n}")
        self.assertEqual(self.entry(source.replace("FIRST", ""))["verdict"], "bug")
        gap = "  __asm__ volatile (\"hlt\" : \"=r\"(t));"
        self.assertEqual(self.entry(source.replace("FIRST", gap))["verdict"], "unsupported")

    def test_unions_that_double_at_each_level_are_read(self):
        source = "union u0 { int a; };\n" + "".join(
            f"union u{n + 1} {{ union u{n} a, b; }};\n" for n in range(12))
        entry = self.entry(source + "//@ ensures \\result == 4;\nint f(void) {"
                           " union u12 *p = 0; return sizeof *p; }")
        self.assertEqual(entry["verdict"], "proved")
