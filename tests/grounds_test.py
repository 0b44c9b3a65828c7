"""What a verdict rests on is in its report, and `dump` shows each interface."""
import support

HEADERS = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "time", "unistd"))
ARRAYS = "struct s { int a[2], b[2]; };\n"
# Words of the assumption, a program, its PART with and without the construct, and flags.
UNCHECKED = [
    ("a number or an equality", ARRAYS + """
     //@ requires \\valid(s) && \\valid(p); assigns \\nothing;
     int f(struct s *s, int *p) { return PART; }
     int g(void) { struct s s = {0}; return f(&s, s.a); }""",
     "p == (int *)s ? p[2] : 0", "p != NULL ? *p : 0"),
    ("a number or an equality", ARRAYS + """
     //@ requires \\valid(s) && \\valid(p) && PART; assigns \\nothing;
     int f(struct s *s, int *p) { return p[1]; }
     int g(void) { struct s s = {0}; return f(&s, s.a); }""",
     "(unsigned long)p == (unsigned long)s", "\\valid(p + 1)"),
    ("what is inferred", ARRAYS + """
     int f(int n) { struct s v = {0}; int *p = (int *)&v;
                    for (int i = 0; i < n; i++) p = PART;
                    return p[2]; }""", "v.a", "(int *)&v", "--infer"),
    ("precondition leaves out", """
     /*@ requires \\valid(t + (0 .. 1)) && \\forall integer i; 0 <= i < 1 ==> \\valid(t[i]);
         assigns \\nothing; */
     int f(int **t) { for (int i = 1; i >= 0; i--) if (!t[i]) return 1; return 0; }
     int g(void) { int x, *t[2] = {&x, &x}; PART return f(t); }""",
     "t[1] = malloc(4); free(t[1]);", ""),
    ("copy of the restrict pointer", """
     static int f(int *restrict p, int **t) { PART }
     int g(void) { int x = 0, y = 0, *t = &y; return f(&x, &t); }""",
     "int *k[2] = {p, *t}; *k[0] = 1; return *k[1];", "*p = 1; return **t;"),
    ("copy of a restrict member", """
     struct h { int *restrict r; };
     static int f(struct h *s, int *t) { PART = 1; return *t; }
     int g(void) { int x = 0, y = 0; struct h s = {&x}; return f(&s, &y); }""",
     "int *k[1] = {s->r}; *k[0]", "*s->r"),
    ("copy of a restrict member", """
     struct h { int *restrict r; };
     static int f(struct h *s, int *t) { PART = 1; return *t; }
     int g(void) { int x = 0, y = 0; struct h s = {&x}; return f(&s, &y); }""",
     "unsigned long n = (unsigned long)s->r; *(int *)n", "long n = s->r - s->r; s->r[n]"),
    ("is used as two of", """
     static void shut(void *f) { if (f) fclose(f); }
     static void end(void (*how)(void *), void *p) { how(p); }
     void f(void) { end(shut, tmpfile()); PART }""",
     "end(free, malloc(1));", "free(malloc(1));", "--function", "f"),
    ("is used as two of", """
     void f(void) { struct { char *p; long n; } a = {0}; void *v = PART;
                    a.p = v; ((char *)&a)[9] = 0; free(a.p); }""", "tmpfile()", "malloc(1)"),
    ("changes direction", """
     struct log { FILE *f; };
     //@ requires \\valid(s) && s->f != \\null;
     int f(struct log *s) { fputc(1, s->f); PART return fgetc(s->f); }""", "", "fflush(s->f);"),
    ("buffering has failed", """
     void f(void) { FILE *f = fopen("a", "r"); if (f && setvbuf(f, 0, _IOLBF, 0)) PART; }""",
     "setvbuf(f, 0, _IONBF, 0)", "fclose(f)"),
    ("moved optind", """
     static void start(void) { optind = PART; }
     int f(void) { char *v[1] = {0}; start(); return getopt(0, v, "a"); }""", "7", "1"),
    ("written as another type", """
     void f(void) { struct tm t = {0}; char s[8]; PART strftime(s, 8, "%Z", &t); }""",
     "void *v = &t; ((char *)v)[48] = 1;", ""),
    ("what the standard one does", """
     int PART(int c) { return c - c; }
     int f(void) { return PART('a'); }""", "toupper", "to_upper"),
    ("what the standard one does", """
     int PART(int c) { return c - c; }
     int f(void) { int (*g)(int) = PART; return g('a'); }""", "toupper", "to_upper"),
]


class Grounds(support.TestCase):
    def assumed(self, source, *flags):
        self.write("a.c", source)
        return [each["text"] for each in self.verify("a.c", *flags)["assumptions"]]

    def test_a_contract_of_the_library_is_listed_only_if_used(self):
        header = "#include <string.h>\n"
        self.assertIn("the C library's contract of strlen",
                      self.assumed(header + 'size_t f(void) { return strlen("ab"); }'))
        self.assertEqual(self.assumed(header + "size_t f(void) { return 2; }"), [])

    def test_a_function_with_neither_body_nor_contract_is_listed(self):
        for helper in "", "static":
            texts = self.assumed(f"void tick(void);\n{helper} void g(void) {{ tick(); }}\n"
                                 "void f(void) { g(); }")
            self.assertEqual([text.split(",")[0] for text in texts], ["tick"])

    def test_a_pure_function_that_may_not_end_is_taken_to_return(self):
        source = "__attribute__((pure)) int f(const int n) { %s return n; }"
        self.assertEqual(self.assumed(source % "while (n) {}"),
                         ["'f' is pure or const, so each call of it returns"])
        self.assertEqual(self.assumed(source % ""), [])

    def test_types_are_taken_apart_also_without_pointer_parameters(self):
        texts = self.assumed("int n; char *c;\n//@ requires \\valid(c);\n"
                             "int f(void) { n = 1; *c = 2; return n; }")
        self.assertEqual(len(texts), 1)
        self.assertIn("do not overlap at different types", texts[0])

    def test_what_is_assumed_of_many_files_is_printed_once(self):
        for name in "fg":
            self.write(f"{name}.c", "//@ requires \\valid(p) && \\valid(q); ensures *p == 1;\n"
                                    f"void {name}(int *p, long *q) {{ *p = 1; *q = 2; }}")
        self.assertRegex(self.proviso("verify", "f.c", "g.c").stdout,
                         r"assumed:\n  in 2 files: the objects .*\n2 functions")
        self.assertEqual([each["file"] for each in self.verify("f.c", "g.c")["assumptions"]],
                         ["f.c", "g.c"])

    def test_what_right_code_would_fail_is_listed_only_where_the_program_has_it(self):
        for words, source, listed, plain, *flags in UNCHECKED:
            for part in listed, plain:
                with self.subTest(words=words, part=part):
                    self.write("a.c", HEADERS + source.replace("PART", part))
                    report = self.verify("a.c", *flags)
                    self.assertEqual(report["verdict"], "proved")
                    places = [each["line"] for each in report["assumptions"]
                              if words in each["text"]]
                    self.assertEqual(bool(places), part == listed)
                    self.assertTrue(all(places))

    def test_a_precondition_from_callers_rests_on_them(self):
        for value, verdict, relies_on in (0, "bug", ["main"]), (2, "proved", []):
            self.write("a.c", "//@ assigns \\nothing;\nint part(int n) { return 8 / n; }\n"
                              "static int helper(int n) { return part(n); }\n"
                              f"int main(void) {{ int n = {value};\n//@ assert n != 0;\n"
                              "return helper(n); }")
            report = self.verify("a.c", "--whole-program", "--function", "part")
            part = next(each for each in report["functions"] if each["name"] == "part")
            self.assertEqual((report["verdict"], part["verdict"], part["uses"], part["relies_on"]),
                             (verdict, "proved", ["main"], relies_on))

    def test_a_new_caller_changes_the_view_of_a_cached_function(self):
        callee = ("//@ requires \\valid(n) && \\valid(c); assigns *n, *c; ensures *n == 1;\n"
                  "void both(int *n, char *c) { *n = 1; *c = 2; }\n")
        for argument, verdict in ("&c", "proved"), ("(char *)&n", "bug"):
            self.write("a.c", callee + f"void f(void) {{ int n; char c; both(&n, {argument}); }}")
            report = self.verify("a.c", "--cache-dir", "cache")
            self.assertEqual(report["functions"][0]["verdict"], verdict)


class Dump(support.TestCase):
    def test_it_shows_the_core_program_and_the_interface(self):
        self.write("a.c", "int calls;\n//@ requires \\valid(out);\n"
                          "void get(int *out) { calls = 1; *(char *)out = 0; *out = 2; }\n"
                          "int f(void) { int x; get(&x); return x; }")
        done = self.proviso("dump", "--set-cells", "--function", "get", "a.c")
        self.assertEqual(done.returncode, 0)
        lines = [line.strip() for line in done.stdout.splitlines()]
        for line in ("calls = 1;", "interface of get", "writes: through pointers, calls",
                     "sees as bytes: int, char"):
            self.assertIn(line, lines)
        self.assertTrue(any("sets: \\initialized" in line for line in lines), lines)
        self.assertNotIn("interface of f", lines)
        self.assertNotIn("sets:", self.proviso("dump", "a.c").stdout)

    def test_it_counts_goals_and_names_what_is_unsupported(self):
        self.write("a.c", 'int f(unsigned x) { return 1 / x; }\nvoid g(void) { __asm__("nop"); }')
        text = self.proviso("dump", "--goals", "a.c").stdout
        self.assertIn("  goals: 1\n", text)
        self.assertRegex(text, "unsupported: inline assembly .*, at line 2")

    def test_bad_input_is_refused(self):
        self.write("a.c", "int f(")
        self.assertEqual(self.proviso("dump", "a.c").returncode, 2)
