"""What takes another way in large programs still proves what holds, and nothing else."""
import support


def lines(count, line):
    return "".join(line(i) + "\n" for i in range(count))


class Large(support.TestCase):
    def verdicts(self, text, *flags):
        self.write("a.c", text)
        report = self.verify("--timeout", "1", *flags, "a.c")
        return {each["name"]: each["verdict"] for each in report["functions"]}

    def assert_only(self, right, *wrong):
        self.assertEqual(self.verdicts(right)["f"], "proved")
        for text in wrong:
            self.assertNotEqual(text, right)
            self.assertIn(self.verdicts(text)["f"], ("bug", "weak", "unknown"))

    def test_a_slice_has_no_fact_from_after_its_claim(self):
        def program(bound):
            steps = lines(220, lambda i: f"  if (t[{i}] > k) s = t[{i}] - k;")
            return ("//@ requires \\valid_read(t + (0 .. 219)) && 0 <= k < 9;\n"
                    f"int f(const int *t, int k) {{\n  int s = 0;\n{steps}"
                    f"  //@ assert k < {bound};\n  //@ admit k < 8;\n  return s;\n}}\n")
        self.assert_only(program(9), program(8))

    def test_writes_through_separated_pointers(self):
        def program(separated, last="*p39"):
            names = ", ".join(f"p{i}" for i in separated)
            return ("/*@ " + lines(40, lambda i: f"requires \\valid(p{i} + (-1 .. 1));")
                    + f"requires \\separated({names}); ensures *p0 == 0; */\n"
                    + "void f(" + ", ".join(f"long *p{i}" for i in range(40)) + ") {\n"
                    + lines(39, lambda i: f"  *p{i} = {i};") + f"  {last} = 39;\n}}\n")
        self.assert_only(program(range(40)), program(range(39)), program(range(40), "p39[1]"))

    def test_the_characters_of_a_long_string(self):
        def program(text, bound):
            return (f"//@ requires 0 <= i < {bound}; ensures \\result >= 'a';\n"
                    f'char f(int i) {{ return "{text}"[i]; }}\n')
        self.assert_only(program("proviso" * 40, 280), program("proviso" * 40, 281),
                         program("proviso" * 20 + "\\0" + "proviso" * 20, 280))

    def test_the_offsets_in_a_long_struct(self):
        kinds = ["int"] * 70 + ["char", "long", "short"] + ["char"] * 40 + ["long"] * 20
        members = lines(len(kinds), lambda i: f"  {kinds[i]} m{i};")
        probed = (1, 69, 70, 71, 72, 73, 100, 112, 113, 120, 132)
        for kind in ("struct", "struct __attribute__((packed))", "union"):
            tag = kind.split()[0]
            claims = " && ".join(f"(char *)&v.m{i} - (char *)&v == offsetof({tag} s, m{i})"
                                 for i in probed)
            with self.subTest(kind):
                self.assert_only(f"#include <stddef.h>\n{kind} s {{\n{members}}} v;\n"
                                 f"//@ ensures \\result;\nint f(void) {{ return {claims}; }}\n")

    def test_a_late_member_shares_its_bytes(self):
        def program(value):
            return ("union u {\n" + lines(50, lambda i: f"  unsigned m{i};") + "  char last;\n};\n"
                    f"//@ requires \\valid(p); ensures \\result == {value};\n"
                    "unsigned f(union u *p) {\n" + lines(50, lambda i: f"  p->m{i} = 0;")
                    + "  char *c = &p->last;\n  *c = 1;\n  return p->m0 & 255;\n}\n")
        self.assertNotEqual(self.verdicts(program(0))["f"], "proved")

    def test_many_allocations(self):
        def program(last):
            return ("#include <stdlib.h>\nvoid f(void) {\n  int *kept = malloc(4), *p;\n"
                    + lines(30, lambda i: f"  p = malloc(4); if (p) *p = {i}; free(p);")
                    + f"  if (kept) *kept = 1;\n  free(kept);\n  {last}\n}}\n")
        self.assert_only(program(""), program("free(kept);"), program("if (p) *p = 1;"))

    def test_many_conditional_stores(self):
        def program(last):
            return ("//@ requires \\valid(t + (0 .. 40)) && 0 <= k <= 40;\n"
                    "//@ ensures t[0] == \\old(t[0]) && t[30] >= 0;\nvoid f(int *t, int k) {\n"
                    + lines(40, lambda i: f"  if (t[{i + 1}] < 0) t[{i + 1}] = 0;")
                    + f"  if (k > 0) {last};\n}}\n")
        self.assert_only(program("t[k] = 1"), program("t[k] = -1"), program("t[k - 1] = 1"))

    def test_a_long_switch_that_stores(self):
        def program(bound):
            return (f"//@ requires \\valid(p); ensures *p < {bound};\nvoid f(int x, int *p) {{\n"
                    "  switch (x) {\n"
                    + lines(90, lambda i: f"  case {i}: *p = {i * 7 % 90}; break;")
                    + "  default: *p = 0;\n  }\n}\n")
        self.assert_only(program(90), program(89))

    def test_a_moving_index(self):
        def program(last, step):
            return (f"//@ requires \\valid(t + (0 .. {last}));\nint f(long *t, unsigned m) {{\n"
                    "  int k = 0;\n" + lines(6, lambda i: f"  if (m > {i}) t[k{step}] = 1;")
                    + "  return m && t[k];\n}\n")
        self.assert_only(program(6, "++"), program(5, "++"), program(6, "--"))

    def test_callers_of_what_can_fail(self):
        chain = lines(3, lambda i: f"unsigned c{i + 1}(unsigned x) {{ return c{i}(x) + 1; }}")
        for leaf, verdict in (("unsigned c0(unsigned x) { return x; }", "proved"),
                              ("unsigned c0(unsigned x) { return 7 / x; }", "bug"),
                              ("unsigned c0(unsigned x) { if (x) return x; }", "bug"),
                              ("//@ requires x;\nunsigned c0(unsigned x) { return x; }", "bug")):
            with self.subTest(leaf):
                self.assertEqual(self.verdicts(f"{leaf}\n{chain}")["c3"], verdict)

    def test_each_entry_of_a_table_of_constants(self):
        def program(odd=None, length=3, bound=70):
            names = lines(70, lambda i: f"static const char n{i}[] = {{{i}, {i != odd:d}, 9}};\n"
                          f"static const struct row r{i} = {{n{i}, {length if i == 69 else 3}}};")
            return ("struct row { const char *name; int length; };\n" + names
                    + "static const struct row *const rows[] = {"
                    + ", ".join(f"&r{i}" for i in range(70)) + "};\n"
                    f"//@ requires 0 <= k < {bound}; ensures \\result == k + 10;\n"
                    "int f(int k) {\n  const struct row *r = rows[k];\n"
                    "  return r->name[0] + r->name[1] + r->name[r->length - 1];\n}\n")
        self.assert_only(program(), program(odd=0), program(odd=69), program(length=4),
                         program(bound=71))

    def test_a_pointer_may_lead_into_any_constant(self):
        def program(requires):
            return (lines(70, lambda i: f"const int c{i}[1] = {{{i}}};")
                    + f"//@ requires {requires}; ensures \\result != 68;\n"
                    "int f(const int *p) {\n  int sum = " + " + ".join(f"*c{i}" for i in range(70))
                    + ";\n  return sum > 0 ? *p : 0;\n}\n")
        self.assert_only(program("p == c67 || p == c69"), program("p == c67 || p == c68"),
                         program("\\valid_read(p)"))

    def test_many_facts_about_single_points(self):
        def program(requires, ensures):
            return ("/*@ axiomatic G { logic integer g(integer k); } */\n/*@ "
                    + lines(90, lambda i: f"requires g({i}) == {2 * i};")
                    + f"requires {requires}; ensures {ensures}; */\nvoid f(int k) {{}}\n")
        self.assert_only(program("80 <= k < 90", "g(k) == 2 * k"),
                         program("80 <= k <= 90", "g(k) == 2 * k"))
        every = "\\forall integer j; 70 <= j <= {} ==> g(j) > k"
        self.assert_only(program("k < 140", every.format(89)), program("k < 141", every.format(89)))

    def test_a_table_of_pointers_that_another_table_indexes(self):
        def program(bound):
            return (lines(64, lambda i: f"static const int g{i} = {i * 37 % 64};")
                    + "static const int *const at[] = {"
                    + ", ".join(f"&g{i}" for i in range(64)) + "};\n"
                    "static const short keys[] = {"
                    + ", ".join(str(i * i * 29 % 1999) for i in range(300)) + "};\n"
                    f"//@ ensures \\result <= {bound};\n"
                    "int f(unsigned a, unsigned b) {\n"
                    "  return *at[keys[a % 300] % 64] + *at[b % 64];\n}")
        self.assertEqual(self.verdicts(program(126))["f"], "proved")
        self.assertEqual(self.verdicts(program(100))["f"], "bug")
