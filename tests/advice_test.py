"""Every message and hint is true: which fault it is, what a caller owes, and what mends a proof."""
import support

FAULTS = """\
#include <stdlib.h>
#include <string.h>
int table[4];
int high(int i) { return i == 6 ? table[i] : 0; }
int low(int i) { return i == -2 ? table[i] : 0; }
//@ requires n == 2 && \\valid(t + (0 .. n - 1));
void beyond(int *t, int n) { t[n + 2] = 1; }
int null(void) { int *p = 0; return p[9000]; }
int freed(void) { int *p = calloc(1, 4); if (!p) return 0; free(p); return *p; }
void twice(void) { int *p = malloc(4); free(p); free(p); }
void local(void) { int x; free(&x); }
int ended(void) { int *p; { int x = 1; p = &x; } return *p; }
void literal(void) { char *s = "abc"; s[1] = 'x'; }
int crooked(void) { char *b = calloc(16, 1); return b ? *(int *)(b + 1) : 0; }
void shift(void) { char b[8] = {0}; memcpy(b, b + 3, 4); }
size_t endless(void) { char b[2] = {1, 2}; return strlen(b); }
void unhooked(void (*hook)(void)) { hook(); }
void tight(void) { char b[4]; strcpy(b, "hello"); }
"""


class AdviceCase(support.TestCase):
    def shown(self, source, *flags):
        """For each function, the failures that a report shows."""
        self.write("input.c", source)
        return {function["name"]: [goal for goal in function["goals"]
                                   if goal["verdict"] != "proved" and "follows" not in goal]
                for function in self.verify("input.c", *flags)["functions"]}


class Faults(AdviceCase):
    def test_each_says_which_it_is(self):
        shown = self.shown(FAULTS)
        for name, words in {
            "high": ["index past the end", "3 elements past the end of the array, which has 4"],
            "low": ["index before the start", "2 elements before"],
            "beyond": ["write past the end", "3 elements past the end of what t points to"],
            "null": ["read through a null pointer"],
            "freed": ["read memory that has been freed"],
            "twice": ["free memory that has been freed"],
            "local": ["free memory that was not allocated"],
            "ended": ["a variable whose life has ended"],
            "literal": ["write to read-only memory"],
            "crooked": ["misaligned"],
            "shift": ["overlaps", "share 1 byte of b"],
            "endless": ["b has no terminating zero"],
            "unhooked": ["call through a null pointer"],
            "tight": ["2 bytes past the end of b, which has 4 bytes"],
        }.items():
            goal = shown[name][0]
            for word in words:
                self.assertIn(word, "\n".join([goal["message"], *goal["details"]]), name)

    def test_a_large_input_shows_the_cells_that_matter(self):
        shown = self.shown("struct big { int cell[60]; };\n"
                           "//@ requires \\valid(b); ensures \\result != 7;\n"
                           "int copied(struct big *b) { struct big c = *b; return c.cell[51]; }\n"
                           "//@ ensures \\result != 7;\n"
                           "int passed(struct big b) { return b.cell[51]; }\n")
        self.assertIn("with b->cell[51] = 7, all other cells 0", shown["copied"][0]["details"][0])
        self.assertIn("with b.cell[51] = 7, all other cells 0", shown["passed"][0]["details"][0])

    def test_a_long_string_is_one_item_and_one_overrun(self):
        (goal,) = self.shown("#include <string.h>\nstruct entry { char name[40], rest[8]; };\n"
                             "//@ requires valid_read_string(s) && strlen(s) < 60;\n"
                             "void f(const char *s) { struct entry e; strcpy(e.name, s); }")["f"]
        self.assertRegex(goal["details"][0], r"^with s\[0 \.\. \d\d\] = \d+, all other cells 0$")

    def test_no_input_gives_a_cell_two_types(self):
        shown = self.shown("struct node { long key; };\n"
                           "struct cursor { struct node **at; struct node *spare; };\n"
                           "/*@ requires \\valid(c) && \\valid(c->at);\n"
                           "    ensures c->at == \\old(c->at); */\n"
                           "void clear(struct cursor *c) { *c->at = 0; }\n"
                           "/*@ requires \\valid(c) && \\valid(c->at);\n"
                           "    ensures c->spare == \\old(c->spare); */\n"
                           "void wipe(struct cursor *c) { *c->at = 0; }\n")
        self.assertNotIn("bug", [goal["verdict"] for goal in shown["clear"]])
        self.assertEqual(shown["wipe"][0]["inputs"]["c->at"], "&c->spare")


# Each function, with all that it takes for granted.
HABITS = {
    "int width(const char *s) { return *s ? width(s + 1) : 0; }": ["valid_read_string(s)"],
    "int digits(const char *s) { while (*s >= '0') s++; return *s; }": ["valid_read_string(s)"],
    "size_t size(const char *name) { return name ? strlen(name) : 0; }":
        ["name != \\null ==> valid_read_string(name)"],
    "int any(const int *at, const int *stop) { for (; at < stop; at++) if (*at) return 1;"
    " return 0; }":
        ["\\base_addr(at) == \\base_addr(stop)", "at <= stop",
         "\\valid_read(at + (0 .. stop - at - 1))"],
    "void zero(short *v, int left) { while (left--) *v++ = 0; }":
        ["0 <= left", "\\valid(v + (0 .. left - 1))"],
    "void spread(char *to) { for (int i = 0, k = 0; i < 3; i++, k += 3) to[k + 1] = 0; }":
        ["\\valid(to + (0 .. 7))"],
    "void keep(int *to, const int *from, unsigned n) { unsigned k = 0;"
    " for (unsigned i = 0; i < n; i++) if (from[i]) to[k++] = 1; }":
        ["\\valid_read(from + (0 .. n - 1))", "\\valid(to + (0 .. n - 1))"],
    "int nth(const int *v, size_t count, size_t k) { return k < count ? v[k] : 0; }":
        ["\\valid_read(v + (0 .. count - 1))"],
    "int slot(const struct table *t, unsigned hash) { return t->slots[hash & t->mask]; }":
        ["\\valid_read(t)", "\\valid_read(t->slots + (0 .. t->mask))"],
    "unsigned opened(void *handle) { return handle ? ((struct table *)handle)->mask : 0; }":
        ["handle != \\null ==> \\valid_read((struct table *)handle)"],
    "void label(char *to, size_t room, const char *name) { size_t i = 0; if (room == 0) return;"
    " for (; i + 1 < room && name[i]; i++) {} to[i] = 0; }":
        ["valid_read_string(name)", "\\valid(to + (0 .. room - 1))"],
    "void blank(void *to, size_t n) { memset(to, 0, n); }":
        ["\\valid((unsigned char *)to + (0 .. n - 1))", "to != \\null"],
    "void notify(void (*hook)(int)) { hook(1); }": ["hook != \\null"],
    "void reset(struct table *t) { if (is_empty(t)) t->mask = 1; }": ["\\valid(t)"],
    "void twin(int *to, const int *from) { memcpy(to, from, 2 * sizeof *to); }":
        ["\\valid(to + (0 .. 1))", "\\valid_read(from + (0 .. 1))",
         "\\separated(to + (0 .. 1), from + (0 .. 1))"],
}
PRELUDE = """\
#include <string.h>
struct table { int *slots; unsigned mask; };
static int is_empty(const struct table *t) { return !t->slots || !t->mask; }
"""


def applied(source, fixes):
    for edit in sorted((edit for fix in fixes for edit in fix), key=lambda edit: -edit["offset"]):
        source = source[:edit["offset"]] + edit["new_text"] + source[edit["end_offset"]:]
    return source


class Preconditions(AdviceCase):
    def test_each_is_the_usual_one_and_completes_the_proof(self):
        source = PRELUDE + "\n".join(HABITS) + "\n"
        findings = list(self.shown(source, "--infer").values())
        self.assertEqual([[goal.get("preconditions") for goal in goals] for goals in findings],
                         [[[f"requires {clause};" for clause in clauses]]
                          for clauses in HABITS.values()])
        self.write("input.c", applied(source, [goal["fix"] for (goal,) in findings]))
        self.assertEqual(self.verify("input.c")["verdict"], "proved")

    def test_it_hides_no_other_fault(self):
        shown = self.shown("struct rate { int count, span; };\n"
                           "int per(const struct rate *r, int unit) {\n"
                           "  if (r->span < 0 || unit < 0) return 0;\n"
                           "  return r->span < unit ? r->count : r->count / r->span; }\n"
                           "int first(const int *v, int n) { int m = v[0];\n"
                           "  for (int i = 1; i < n; i++) m |= v[i];\n  return m; }\n"
                           "void late(int *p, int *q) { *q = 0; if (!p) *q = 1; *p = 2; }\n")
        lack, fault = shown["per"]
        self.assertEqual(lack["precondition"], "requires \\valid_read(r);")
        self.assertEqual((fault["kind"], fault["inputs"]["r->span"]), ("division", "0"))
        self.assertEqual([goal["inputs"]["n"] for goal in shown["first"] if goal["line"] == 5],
                         ["0"])
        self.assertEqual(shown["late"][1]["inputs"]["p"], "NULL")
        for goal in (fault, shown["late"][1]):
            self.assertNotIn("precondition", goal)
        self.assertFalse([goal for goals in shown.values() for goal in goals if "fix" in goal])

    def test_it_keeps_every_branch_alive(self):
        shown = self.shown("#include <string.h>\n"
                           "int share(int all, int parts) { int each = all % parts;\n"
                           "  return parts == 0 ? 0 : each; }\n"
                           "void move(char *to, char *from) { if (to == from) return;\n"
                           "  memcpy(to, from, 4); }\n"
                           "int table[8];\n"
                           "int entry(int i) { if (i < 0 || i > 8) return 0; return table[i]; }\n")
        self.assertNotIn("precondition", shown["entry"][0])
        self.assertNotIn("precondition", shown["share"][0])
        self.assertIn("requires to != from ==> \\separated(to + (0 .. 3), from + (0 .. 3));",
                      shown["move"][0]["preconditions"])

    def test_a_wrong_length_is_no_missing_precondition(self):
        (goal,) = self.shown("//@ requires n > 0 && \\valid_read(v + (0 .. n - 1));\n"
                             "int last(const int *v, int n) { return v[n]; }")["last"]
        self.assertNotIn("precondition", goal)

    def test_a_test_of_the_length_that_falls_short_is_a_fault(self):
        goals = self.shown("int tag(const char *p, unsigned n) { return n < 2 ? 0 : p[0] + p[2]; }")
        self.assertEqual([goal["inputs"].get("n") for goal in goals["tag"]], ["2", "2"])
        self.assertEqual(goals["tag"][0]["precondition"],
                         "requires \\valid_read(p + (0 .. n - 1));")

    def test_an_overlap_that_breaks_a_postcondition(self):
        contract = "//@ requires \\valid(a + (0 .. 1)) && \\valid(b); ensures a[0] == 1;\n"
        shown = self.shown(contract + "void fine(int *a, int *b) { *a = 1; *b = 2; }\n" +
                           contract + "void wrong(int *a, int *b) { *a = 2; *b = 2; }\n")
        self.assertEqual(shown["fine"][0]["precondition"],
                         "requires \\separated(a + (0 .. 1), b);")
        self.assertNotIn("precondition", shown["wrong"][0])

    def test_a_fix_uses_the_names_of_its_declaration(self):
        source = ("//@ assigns \\nothing;\nint get(const int *other);\n"
                  "int get(const int *cell) { return *cell; }\n"
                  "//@ assigns \\nothing;\nint peek(const int *cell);\n"
                  "int peek(const int *cell) { return *cell; }\n")
        fixes = [goal["fix"] for (goal,) in self.shown(source).values()]
        self.assertEqual([edit["line"] for (edit,) in fixes], [3, 4])
        self.write("input.c", applied(source, fixes))
        self.assertEqual(self.verify("input.c")["verdict"], "proved")

    def test_a_list_has_no_simple_one(self):
        shown = self.shown("struct cell { struct cell *rest; };\n"
                           "void walk(struct cell *c) { while (c) c = c->rest; }", "--infer")
        (goal,) = shown["walk"]
        self.assertNotIn("fix", goal)
        self.assertIn("no simple precondition", " ".join(goal["details"]))


class Messages(AdviceCase):
    def test_a_fault_in_an_inlined_function_is_shown_once(self):
        self.write("f.c", "int ratio(int a, int b) { if (b < 0) return 0; return a / b; }\n"
                          "int half(int a, int b) { return ratio(a, b) / 2; }\n"
                          "int load(const int *p) { return *p; }\n"
                          "int careless(void) { return load(0); }\n")
        output = self.proviso("verify", "f.c").stdout
        self.assertEqual(output.count("the divisor can be zero"), 1)
        self.assertIn("also reached from half, at f.c:2", output)
        self.assertIn("reached through this call in 'careless'", output)
        self.assertRegex(output, r"half +bug")

    def test_a_fix_for_one_goal_does_not_claim_the_whole_proof(self):
        self.write("f.c", "//@ assigns \\nothing;\nint one(void) { return 1; }\n"
                          "//@ ensures \\result > 0;\n"
                          "int f(int x) { return x ? one() : one() + 0 / x; }\n")
        output = self.proviso("verify", "f.c").stdout
        self.assertIn("adding this proves this goal, but others stay open", output)
        self.assertNotIn("completes the proof", output)

    def test_one_fix_mends_two_weak_goals(self):
        source = ("//@ assigns \\nothing;\nint one(void) { return 1; }\n"
                  "//@ assigns \\nothing;\nint two(void) { return 2; }\n"
                  "int f(int x) { return x ? 8 / one() : 8 / two(); }\n")
        (fix,) = [goal["fix"] for goal in self.shown(source)["f"] if "fix" in goal]
        self.write("input.c", applied(source, [fix]))
        self.assertEqual(self.verify("input.c")["verdict"], "proved")

    def test_no_line_is_longer_than_a_screen(self):
        names = [f"quantity_number_{i}" for i in range(12)]
        self.write("f.c", f"//@ ensures \\result == 0;\nint f(int {', int '.join(names)})"
                          f" {{ return {' && '.join(names)} && 1 / (quantity_number_0 - 1); }}\n")
        output = self.proviso("verify", "f.c").stdout
        self.assertIn("quantity_number_11 = 1", output)
        self.assertLessEqual(max(map(len, output.splitlines())), 120)
