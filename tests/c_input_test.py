"""Reading C: several files, headers, projects, odd encodings, ghost code, limits and errors."""
import json

import support

HALF = "/*@ requires n >= 0;\n    assigns \\nothing;\n    ensures \\result == n / 2; */\n"


class Case(support.TestCase):
    def verdicts(self, *arguments, **options):
        report = self.verify("-j", "1", *arguments, **options)
        self.assertNotEqual(report["verdict"], "error", report["diagnostics"])
        return {function["name"]: function["verdict"] for function in report["functions"]}

    def error(self, *arguments):
        report = self.verify(*arguments)
        self.assertEqual(report["verdict"], "error")
        return next(d for d in report["diagnostics"] if d["severity"] == "error")

    def refuses(self, source, line, words):
        with self.subTest(source=source[:120]):
            self.write("bad.c", source)
            error = self.error("bad.c")
            self.assertIn(words, error["message"])
            self.assertEqual((error["file"], error["line"]), ("bad.c", line))


class StartUp(Case):
    def test_code_before_main_may_change_globals(self):
        for verdict, start in [
                ("proved", ""),
                ("proved", 'void (*hook)(void) __attribute__((section(".hooks"))) = clear;'),
                ("bug", "void early(void) __attribute__((constructor));"),
                ("bug", 'void add(void) { static void (*hook)(void)'
                        ' __attribute__((used, section(".init_array"))) = clear; }'),
                ("bug", "[[gnu::constructor(101)]] void early(void);"),
                ("bug", 'void (*hook)(void) __attribute__((section(".init_array"))) = clear;')]:
            with self.subTest(start):
                self.write("start.c", f"int g = 1;\nvoid clear(void) {{ g = 0; }}\n{start}\n"
                                      "void early(void) { clear(); }\n"
                                      "int main(void) { return 1 / g; }\n")
                self.assertEqual(self.verdicts("start.c")["main"], verdict)


class Notices(Case):
    def test_assertions_that_ndebug_removes_are_mentioned(self):
        self.write("a.c", "#include <assert.h>\nvoid f(int n) {\n  assert(n);\n  assert(!n);\n}\n")
        self.write("b.c", "#include <assert.h>\nvoid f(int n) {}\n")
        report = self.verify("-DNDEBUG", "a.c")
        self.assertEqual(report["verdict"], "proved")
        self.assertEqual([(each["line"], "NDEBUG" in each["text"])
                          for each in report["assumptions"]], [(3, True)])
        self.assertIn("NDEBUG", self.proviso("verify", "-DNDEBUG", "a.c").stdout)
        self.assertEqual(self.verify("a.c")["verdict"], "bug")
        self.assertEqual(self.verify("-DNDEBUG", "b.c")["assumptions"], [])

    def test_unchecked_termination_is_mentioned(self):
        loop = "while (n > 0) n--;"
        self.write("a.c", f"static void spin(int n) {{ {loop} }}\nvoid bare(int n) {{ spin(n); }}\n"
                          f"void measured(int n) {{ /*@ loop variant n; */ {loop} }}\n")
        self.assertEqual({each["name"]: each.get("termination")
                          for each in self.verify("a.c")["functions"]},
                         {"bare": "not checked", "measured": None})
        self.assertIn("not checked in 'bare';", self.proviso("verify", "a.c").stdout)
        self.assertNotIn("not checked", self.proviso("verify", "--total", "--infer", "a.c").stdout)


class SeveralFiles(Case):
    def test_contract_on_a_prototype_with_other_names(self):
        self.write("half.h", HALF + "int half(int n);\n")
        self.write("use.c", '#include "half.h"\n'
                   "//@ ensures \\result == 4;\nint use(void) { return half(9); }\n")
        for body, verdict in (("value / 2", "proved"), ("value / 3", "bug")):
            self.write("half.c", f'#include "half.h"\nint half(int value) {{ return {body}; }}\n')
            self.assertEqual(self.verdicts("use.c", "half.c"), {"use": "proved", "half": verdict})

    def test_structs_and_globals_are_shared_and_statics_are_not(self):
        common = "struct pair { int a, b; };\nstatic int own;\n"
        self.write("a.c", common + "struct pair shared;\nconst int start[] = {7, 8};\n"
                   "void fill(struct pair *p) { p->a = 1; own = 5; }\n")
        for value, verdict in ((9, "proved"), (14, "bug")):
            self.write("b.c", common + "extern struct pair shared;\nextern const int start[];\n"
                       f"void fill(struct pair *);\n//@ ensures \\result == {value};\n"
                       "int use(void) {\n  own = 0;\n  fill(&shared);\n"
                       "  return shared.a + own + start[1];\n}\n")
            self.assertEqual(self.verdicts("b.c", "a.c", "--function", "use"), {"use": verdict})

    def test_two_definitions_are_refused(self):
        self.write("a.c", "int f(void) { return 1; }\n")
        self.write("b.c", "\nint f(void) { return 2; }\n")
        error = self.error("a.c", "b.c")
        self.assertEqual((error["file"], error["line"]), ("b.c", 2))
        self.assertIn("a.c:1", error["message"])

    def test_a_weak_definition_gives_way(self):
        for weak in ["__attribute__((weak)) ", "#pragma weak f\n",
                     "int f(void) __attribute__((weak));\n"]:
            self.write("a.c", weak + "int f(void) { return 1; }\n"
                       "int use(void) { return 1 / f(); }\n")
            for value, verdict in ((2, "proved"), (0, "bug")):
                self.write("b.c", f"int f(void) {{ return {value}; }}\n")
                for files in [("a.c", "b.c"), ("b.c", "a.c")]:
                    with self.subTest(weak=weak, value=value, files=files):
                        self.assertEqual(self.verdicts(*files)["use"], verdict)

    def test_a_weak_definition_gives_way_to_a_tentative_or_inline_one(self):
        for weak, use, other, verdict in [
                ("const int v = 1;", "v", "const int v;", "bug"),
                ("const int v = 1;", "(v - 1)", "const int v;", "proved"),
                ("int f(void) { return 1; }", "f()", "extern inline int f(void) { return 0; }",
                 "bug"),
                ("int f(void) { return 0; }", "f()", "extern inline int f(void) { return 1; }",
                 "proved")]:
            self.write("a.c", f"__attribute__((weak)) {weak}\n"
                       f"int use(void) {{ return 1 / {use}; }}\n")
            self.write("b.c", other + "\n")
            for files in [("a.c", "b.c"), ("b.c", "a.c")]:
                with self.subTest(other=other, use=use, files=files):
                    self.assertEqual(self.verdicts(*files)["use"], verdict)

    def test_the_first_of_two_weak_definitions_counts(self):
        self.write("a.c", "__attribute__((weak)) int f(void) { return 1; }\n"
                   "int use(void) { return 1 / f(); }\n")
        self.write("b.c", "__attribute__((weak)) int f(void) { return 0; }\n")
        self.assertEqual(self.verdicts("a.c", "b.c")["use"], "proved")
        self.assertEqual(self.verdicts("b.c", "a.c")["use"], "bug")

    def test_an_alias_with_a_rival_definition(self):
        weak = "__attribute__((weak)) "
        target, alias = "int t(void) { return 1; }\n", 'int f(void) __attribute__((alias("t")));\n'
        weak_f, zero_t = weak + "int f(void) { return 2; }\n", "int t(void) { return 0; }\n"
        for verdict, first, second in [
                ("proved", target + weak + alias, "int f(void) { return 2; }\n"),
                ("bug", target + weak + alias, "int f(void) { return 0; }\n"),
                ("proved", "static " + target + alias, zero_t),
                ("bug", weak + target + 'int f(void) __asm__("t");\n', zero_t),
                ("unsupported", target + alias, weak_f),
                ("unsupported", target + weak + alias, weak_f),
                ("unsupported", target + "#pragma weak f = t\nint f(void);\n", weak_f),
                ("unsupported", target + weak + alias, "static " + zero_t + alias),
                ("unsupported", weak + target + alias, zero_t),
                ("unsupported", weak + target + "static " + alias, zero_t),
                ("unsupported", weak_f, 'int t(void) __asm__("f");\n' + zero_t),
                ("unsupported", weak + 'int g(void) { return 1; }\nint f(void) __asm__("g");\n',
                 zero_t + 'int g(void) __attribute__((alias("t")));\n')]:
            self.write("a.c", first + "int calls(void) { return 1 / f(); }\n"
                       "int points(void) { int (*p)(void) = f; return 1 / p(); }\n")
            self.write("b.c", second)
            for files in [("a.c", "b.c"), ("b.c", "a.c")]:
                with self.subTest(first=first, second=second, files=files):
                    verdicts = self.verdicts(*files)
                    self.assertEqual((verdicts["calls"], verdicts["points"]), (verdict, verdict))

    def test_a_name_needs_the_same_label_in_every_file(self):
        labelled, plain = '#define AS(name) __asm__(#name)\n', "#define AS(name)\n"
        for verdict, using, defining in [
                ("proved", plain, plain), ("proved", labelled, labelled),
                ("unsupported", labelled, plain), ("unsupported", plain, labelled)]:
            self.write("a.c", using + "int one(void);\nint one(void) AS(uno);\n"
                       "int calls(void) { return 1 / one(); }\n"
                       "int points(void) { return 1 / (one != 0); }\n"
                       "int reads(void) { extern const int two AS(dos); return 1 / two; }\n")
            self.write("b.c", defining + "int one(void);\nint one(void) AS(uno);\n"
                       "int one(void) { return 1; }\nconst int two AS(dos) = 2;\n")
            for files in [("a.c", "b.c"), ("b.c", "a.c")]:
                with self.subTest(using=using, defining=defining, files=files):
                    self.assertEqual(
                        self.verdicts(*files),
                        {"one": "proved", "calls": verdict, "points": verdict, "reads": verdict})

    def test_a_call_with_another_type_is_unsupported(self):
        self.write("a.c", "int f(int *p) { return 0; }\n")
        self.write("b.c", "int f();\nint g(void) { return f(); }\n")
        self.assertEqual(self.verdicts("a.c", "b.c")["g"], "unsupported")

    def test_a_header_named_by_a_macro_keeps_its_contracts(self):
        self.write("inc/half.h", HALF + "int half(int n);\n")
        self.write("use.c", "#include NAME\nint use(int k) { return half(k); }\n")
        self.assertEqual(self.verdicts("use.c", "-Iinc", "-DNAME=<half.h>"), {"use": "bug"})

    def test_a_header_included_twice_is_read_each_way(self):
        self.write("make.h", "#if WIDE\n//@ ensures \\result == 2;\n#else\n"
                   "//@ ensures \\result == 1;\n#endif\nint NAME(void) { return 1; }\n")
        self.write("both.c", '#define NAME narrow\n#include "make.h"\n#undef NAME\n'
                   '#define NAME wide\n#define WIDE 1\n#include "make.h"\n')
        self.assertEqual(self.verdicts("both.c"), {"narrow": "proved", "wide": "bug"})

    def test_the_users_own_library_function_wins_only_without_built_ins(self):
        self.write("own.c", "int abs(int x) { return 7; }\n"
                   "//@ ensures \\result == 7;\nint use(void) { return abs(-1); }\n")
        self.assertEqual(self.verdicts("own.c", "-fno-builtin")["use"], "proved")
        self.assertEqual(self.verdicts("own.c")["use"], "bug")

    def test_compilation_database(self):
        self.write("include/size.h", "enum { SIZE = 4 };\n")
        self.write("src/a.c", '#include "size.h"\nint t[SIZE];\nint a(void) { return t[AT]; }\n')
        self.write("src/b.c", "int b(int x) { return x + STEP; }\n")
        for at, verdict in ((3, "proved"), (4, "bug")):
            self.write("out/compile_commands.json", json.dumps([
                {"directory": str(self.folder / "out"), "file": "../src/a.c",
                 "command": f"gcc -I ../include '-DAT=({at})' -MD -MF a.d -o a.o -c ../src/a.c"},
                {"directory": str(self.folder), "file": "src/b.c",
                 "arguments": ["cc", "-DSTEP=1", "-fwrapv", "-fconserve-stack", "src/b.c"]}]))
            self.assertEqual(self.verdicts("-p", "out"), {"a": verdict, "b": "proved"})
        self.assertEqual(list(self.folder.rglob("*.d")), [])
        self.write("out/compile_commands.json", "[{")
        self.assertIn("compile_commands.json:1", self.error("-p", "out")["message"])


class Spelling(Case):
    SOURCE = ("// café\n#define SMALL(v) \\\n  ((v) < 10)\n"
              "/*@ requires 0 <= x;\n  @ requires SMALL(x);\n  @*/\n"
              "int f(int x) {\n\t//@ ghost int old = x;\n\t//@ assert old < 9;\n\treturn x;\n}\n")

    def failures(self, *arguments, **options):
        goals = self.verify(*arguments, **options)["functions"][0]["goals"]
        return [(g["line"], g["column"], g["verdict"]) for g in goals if g["verdict"] != "proved"]

    def test_as_people_save_it(self):
        clean = self.SOURCE.encode()
        for name, content in {"clean": clean, "crlf": clean.replace(b"\n", b"\r\n"),
                              "bom": b"\xef\xbb\xbf" + clean, "cut": clean.rstrip(),
                              "latin": self.SOURCE.encode("latin-1")}.items():
            with self.subTest(name):
                self.write(name + ".c", content)
                self.assertEqual(self.failures(name + ".c"), [(9, 13, "bug")])
        self.assertEqual(self.failures("-", stdin=self.SOURCE), [(9, 13, "bug")])

    def test_utf16_is_named(self):
        self.write("wide.c", self.SOURCE.encode("utf-16"))
        self.assertIn("UTF-16", self.error("wide.c")["message"])

    def test_an_error_after_an_annotation_keeps_its_column(self):
        self.write("bad.c", "int f(int x) { /*@ assert x > 0; */ return y; }\n")
        error = self.error("bad.c")
        self.assertEqual((error["line"], error["column"]), (1, 44))


class Refusals(Case):
    def test_misplaced_annotations(self):
        self.refuses("int f(void) {\n  return 1 + /*@ assert 0; */ 2;\n}", 2, "whole statements")
        self.refuses("struct s {\n  //@ assert 0;\n  int a;\n};", 2, "whole statements")
        self.refuses("//@ ensures \\false;\nint x;", 1, "before a function")
        self.refuses("void f(void) {}\n//@ ensures \\false;", 2, "before a function")
        self.refuses("//@ assert \\false;\nvoid f(void) {}", 1, "inside a function")
        self.refuses("void f(int x) {\n//@ loop invariant x;\nx++; }", 2, "before a loop")
        self.refuses("void f(int x) {\n//@ loop invariant x;\n}", 2, "statement after it")
        self.refuses("void f(void) {\n//@ calls f;\nf(); }", 2, "through a pointer")
        self.refuses("#if 1 //@ assert 0;\n#endif", 1, "directive")

    def test_ghost_code_that_reaches_real_code(self):
        for body, words in (
                ("//@ ghost x = 1;\n", "cannot write x"),
                ("if (x) /*@ ghost g++; */ x = 7;", "change the real code"),
                ("/*@ ghost if (g) */ x = 7;", "enclose real code"),
                ("x = 1 + /*@ ghost 2 */ 3;", "inside an expression"),
                ("{ /*@ ghost int x = 0; */ x++; }", "real code uses"),
                ("while (x) { /*@ ghost break; */ }", "cannot leave"),
                ("//@ ghost return;\n", "cannot return"),
                ("/*@ ghost goto end; */ x++; /*@ ghost end: ; */", "cannot cross"),
                ("switch (x) { case 0: x++; /*@ ghost case 1: ; */ x++; }", "ghost case"),
                ("//@ ghost int \\ghost *p = &x;\n", "given real memory"),
                ("//@ ghost bump();\n", "may write real memory"),
                ("/*@ ghost int *p = &g; (*p)++; */", "\\ghost")):
            self.refuses("//@ ghost int g;\nint r; void bump(void) { r = 1; }\n"
                         f"void f(int x) {{ {body} }}\n", 3, words)

    def test_limits(self):
        self.refuses("int f(int x) { return x" + " + x" * 100000 + "; }", 1, "limit")
        self.refuses("int f(int x) { return " + "!" * 5000 + "x; }", 1, "limit")
        self.refuses("int f(int x) { return " + "(" * 2000 + "x" + ")" * 2000 + "; }", 1, "nesting")
        self.refuses(" " * (17 << 20), 1, "16 MiB")

    def test_a_callee_that_is_too_large_to_inline_is_proved_on_its_own(self):
        for leaf, verdict in (("g = x", "proved"), ("g = 1 / x", "unknown")):
            self.write("calls.c", f"int g, h;\nstatic void f0(int x) {{ {leaf}; }}\n" + "".join(
                f"static void f{i}(int x) {{ f{i - 1}(x); f{i - 1}(x); }}\n" for i in range(1, 40))
                + "int keeps(void) { h = 1; f39(1); return 1 / h; }\n"
                "int forgets(void) { g = 1; f39(0); return 1 / g; }\n"
                "void shallow(void) { f3(1); }\n")
            report = self.verify("--exclude", "forgets", "calls.c")
            functions = {function["name"]: function for function in report["functions"]}
            self.assertEqual(report["verdict"], verdict)
            self.assertEqual(functions["keeps"]["verdict"], "proved")
            self.assertEqual(functions["shallow"]["relies_on"], [])
        self.assertNotEqual(self.verdicts("--function", "forgets", "--timeout", "0.1", "calls.c"),
                            {"forgets": "proved"})

    def test_a_definition_that_doubles_at_each_level_is_unsupported(self):
        levels = range(1, 40)
        self.write("logic.c", "/*@ logic integer p0(integer x) = x;\n" + "".join(
            f"logic integer p{i}(integer x) = p{i - 1}(x + 1) - p{i - 1}(2 * x);\n" for i in levels)
            + "*/\n//@ ensures p39(x) == 0;\nvoid deep(int x) {}\n"
            "//@ ensures p1(x) == 1 - x;\nvoid shallow(int x) {}\n")
        self.assertEqual(self.verdicts("logic.c"), {"deep": "unsupported", "shallow": "proved"})

    def test_what_is_not_modelled_does_not_count_as_setting_memory(self):
        self.write("gap.c", "int *kept;\n"
                   'int f(void) { int x, *p = &x; kept = p; __asm__("nop"); return *p; }\n')
        goals = self.verify("--timeout", "0.1", "gap.c")["functions"][0]["goals"]
        self.assertIn(("initialized", "unsupported"),
                      [(goal["kind"], goal["verdict"]) for goal in goals])

    def test_missing_inputs(self):
        self.assertIn("absent.c", self.error("absent.c")["message"])
        self.refuses('\n#include "absent.h"\n', 2, "absent.h")
        self.write("fine.c", "int x;\n")
        self.assertIn("nonsense", self.error("fine.c", "--target=nonsense")["message"])
