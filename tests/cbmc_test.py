"""What is suggested for a function with CBMC's contracts is in CBMC's syntax, and in its place."""
import support

DOUBLE = """#define __loop__(x) x
long twice(int n) __CPROVER_requires(n >= 0) __CPROVER_ensures(__CPROVER_return_value == 2L * n) {
  long sum = 0;
  for (int i = 0; i < n; i++) %s
    sum += 2;
  return sum;
}
"""


class SuggestionTest(support.TestCase):
    def mended(self, text):
        """The text with the first fix applied, which must complete the proof."""
        self.write("a.c", text)
        fix = next(goal["fix"] for unit in self.verify("a.c")["functions"]
                   for goal in unit["goals"] if "fix" in goal)
        for edit in sorted(fix, key=lambda edit: -edit["offset"]):
            text = text[:edit["offset"]] + edit["new_text"] + text[edit["end_offset"]:]
        self.write("a.c", text)
        self.assertEqual(self.verify("a.c")["verdict"], "proved", text)
        self.assertNotIn("/*@", text)
        return text

    def test_an_invariant_is_widened_so_that_it_cannot_wrap(self):
        self.assertIn("(long long)", self.mended(DOUBLE % ""))

    def test_an_invariant_goes_before_the_measure(self):
        text = self.mended(DOUBLE % "__CPROVER_loop_invariant(i >= 0) __CPROVER_decreases(n - i)")
        self.assertLess(text.rindex("loop_invariant"), text.index("decreases"))

    def test_an_invariant_goes_beside_a_macro(self):
        self.mended(DOUBLE % "__loop__(__CPROVER_loop_invariant(0 <= i && i <= n))")

    def test_a_postcondition_joins_those_on_the_prototype(self):
        text = self.mended("int half(int x) __CPROVER_requires(x >= 0);\n"
                           "int half(int x) { return x / 2; }\n"
                           "int use(int x) __CPROVER_requires(x >= 0)\n"
                           "  __CPROVER_ensures(__CPROVER_return_value <= x) { return half(x); }\n")
        self.assertIn("__CPROVER_ensures", text.partition(";")[0])

    def test_the_first_value_of_a_moving_parameter_is_that_at_the_loop(self):
        text = self.mended("int left(int n) __CPROVER_requires(0 <= n && n < 99)\n"
                           "  __CPROVER_ensures(__CPROVER_return_value == n) {\n"
                           "  int count = 0;\n"
                           "  while (n > 0) { n--; count++; }\n"
                           "  return count;\n}\n")
        self.assertIn("__CPROVER_loop_entry(n)", text)
        self.assertRegex(text, r"\n +\{ n--")

    def test_a_measure_of_a_recursion_is_named_but_not_written(self):
        self.write("a.c", "int down(int n) __CPROVER_requires(n >= 0) "
                          "{ return n ? down(n - 1) : 0; }\n")
        result = self.proviso("infer", "--total", "a.c")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("decreases n;", result.stderr)

    def test_a_precondition_names_bytes(self):
        self.assertIn("__CPROVER_r_ok(p, sizeof(*p))",
                      self.mended("int first(int *p) __CPROVER_ensures(1) { return *p; }\n"))
