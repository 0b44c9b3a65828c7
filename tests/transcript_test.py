"""An unchanged file is not parsed again, and nothing that bears on a parse goes unnoticed."""
import os

import support

CLAIM = "//@ ensures \\result == 1;\nint f(void) { return ANSWER; }\n"
RIGHT, WRONG = "#define ANSWER 1\n", "#define ANSWER 2\n"
# More than stay open.
MANY = 24


class Transcripts(support.TestCase):
    def run_cached(self, *arguments, **options):
        return self.verify("--cache-dir", "cache", *arguments, **options)

    def verdict(self, *arguments, **options):
        return self.run_cached(*arguments, **options)["verdict"]

    def entries(self):
        """Each changes when it is written."""
        return {(path, path.stat().st_ino, path.read_bytes())
                for path in (self.folder / "cache" / "trees").glob("*/*")}

    def assert_breaks(self, change, *arguments, **options):
        self.assertEqual(self.verdict(*arguments), "proved")
        self.assertTrue(self.entries())
        change()
        self.assertEqual(self.verdict(*arguments, **options), "bug")

    def test_a_header_of_the_system_changes(self):
        self.write("a.c", "#include <answer.h>\n" + CLAIM)
        header = self.write("sdk/answer.h", RIGHT)
        before = header.stat()

        def change():
            header.write_text(WRONG)
            os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assert_breaks(change, "-isystem", "sdk", "a.c")

    def test_a_header_is_now_found_earlier(self):
        self.write("late/sub/answer.h", RIGHT)
        for name in ("<sub/answer.h>", "NAME"):
            with self.subTest(name):
                early = f"early{len(name)}"
                self.write("a.c", f"#define NAME <sub/answer.h>\n#include {name}\n" + CLAIM)
                self.assert_breaks(lambda: self.write(f"{early}/sub/answer.h", WRONG),
                                   "-isystem", early, "-isystem", "late", "a.c")

    def test_a_header_is_only_asked_for(self):
        self.write("a.c", f'#if __has_include("other.h")\n{WRONG}#else\n{RIGHT}#endif\n' + CLAIM)
        self.assert_breaks(lambda: self.write("other.h", ""), "a.c")

    def test_an_embedded_file_changes(self):
        self.write("a.c", 'enum { ANSWER =\n#embed "byte"\n};\n' + CLAIM)
        self.write("byte", b"\x01")
        self.assert_breaks(lambda: self.write("byte", b"\x02"), "-std=c23", "a.c")

    def test_two_headers_become_one(self):
        once = f"#pragma once\n#ifdef ANSWER\n#undef ANSWER\n{RIGHT}#else\n{WRONG}#endif\n"
        self.write("a.c", "#include <one.h>\n#include <two.h>\n" + CLAIM)
        one, two = self.write("sdk/one.h", once), self.write("sdk/two.h", once)

        def change():
            two.unlink()
            os.link(one, two)
        self.assert_breaks(change, "-isystem", "sdk", "a.c")

    def test_the_environment_changes(self):
        self.write("a.c", "#include <answer.h>\n" + CLAIM)
        self.write("sdk/answer.h", RIGHT)
        self.write("other/answer.h", WRONG)
        self.assert_breaks(lambda: None, "-isystem", "sdk", "a.c", env={"CPATH": "other"})

    def test_a_flag_changes(self):
        self.write("a.c", CLAIM)
        self.assertEqual(self.verdict("-DANSWER=1", "a.c"), "proved")
        self.assertEqual(self.verdict("-DANSWER=2", "a.c"), "bug")

    def test_a_file_that_names_the_time_is_kept(self):
        self.write("a.c", "char f(void) { return __TIME__[0]; }\n")
        self.assertEqual(self.verdict("a.c"), "proved")
        self.assertTrue(self.entries())

    def test_a_damaged_entry_is_a_miss(self):
        self.write("a.c", RIGHT + CLAIM)

        def change():
            for path, _, data in self.entries():
                path.write_bytes(data[:-20])
        self.assertEqual(self.verdict("a.c"), "proved")
        change()
        self.assertEqual(self.verdict("a.c"), "proved")

    def test_errors_and_warnings_are_given_again(self):
        self.write("a.c", "int f(void) { return g(); }\nint h(void) { return 1 }\n")
        first = self.run_cached("a.c")["diagnostics"]
        self.assertEqual([each["severity"] for each in first].count("error"), 1)
        self.assertEqual(self.run_cached("a.c")["diagnostics"], first)

    def test_another_file_raises_new_questions(self):
        self.write("a.c", "int unused = 2;\nconst int answer = 1, wrong = 2;\n")
        for name, verdict in (("answer", "proved"), ("wrong", "bug")):
            self.write("b.c", f"extern const int {name};\n#define ANSWER {name}\n" + CLAIM)
            self.assertEqual(self.verdict("a.c", "b.c"), verdict)

    def test_one_edit_among_many_files(self):
        def write(i, extra=""):
            self.write(f"{i}.c", f"""#include <stddef.h>
extern const int step{(i + 1) % MANY};
const int step{i} = {i};
{extra}//@ requires x < (size_t)9; ensures \\result == x + {(i + 1) % MANY};
size_t f{i}(size_t x) {{ return x + step{(i + 1) % MANY}; }}
""")
        names = [f"{i}.c" for i in range(MANY)]
        for i in range(MANY):
            write(i)
        self.assertEqual(self.verdict(*names), "proved")
        before = self.entries()
        self.assertEqual(len(before), MANY)
        self.assertEqual(self.verdict(*names), "proved")
        self.assertEqual(self.entries(), before)
        write(0, "//@ ensures \\false;\n")
        report = self.run_cached(*names)
        self.assertEqual([each["name"] for each in report["functions"]
                          if each["verdict"] != "proved"], ["f0"])
        self.assertEqual(len(self.entries() - before), 1)

    def test_threads_change_neither_keys_nor_reports(self):
        """The input is large enough for all that other threads may do."""
        self.write("step.h", "/*@ requires 0 <= x < 99;\n ensures \\result == x + 1; */\n"
                             "static inline int step(int x) { return x + 1; }\n")
        self.write("a.c", '#include "step.h"\nconst int table[] = {1, 2};\n' + "".join(
            f"//@ assigns \\nothing;\nint f{i}(int x) {{ return step(x) + table[1]; }}\n"
            for i in range(16)) + "// padding\n" * 7000)

        def write(argument):
            self.write("b.c", "".join(f"int f{i}(int);\n" for i in range(16)) +
                       "int main(void) {\n" + "".join(f"f{i}(1);\n" for i in range(16)) +
                       f"return 1 / (f0(1) - {argument} - f0(1));\n}}\n")
        words = ("--whole-program", "a.c", "b.c")
        for argument in (1, 0):
            write(argument)
            report = self.run_cached("-j2", *words)
            entries = set((self.folder / "cache").rglob("*"))
            self.assertEqual(self.run_cached("-j1", *words), report)
            self.assertEqual(set((self.folder / "cache").rglob("*")), entries)
            self.assertEqual(self.verify("--no-cache", "-j1", *words), report)
        self.assertEqual(report["verdict"], "bug")

    def test_a_unit_that_is_read_ahead_has_a_header_that_turns_up_late(self):
        self.write("late.h", "int f(int x) { return 1 / x; }\n")
        self.write("a.c", '#define NAME "late.h"\n#include NAME\n')
        for number in (1, 2):
            self.write("b.c", f"int g(void) {{ return {number}; }}\n")
            self.assertEqual(self.run_cached("-j2", "a.c", "b.c"),
                             self.verify("--no-cache", "a.c", "b.c"))

    def test_annotations_see_the_system_from_where_it_is_included(self):
        self.write("sdk/s.h", "struct box { enum { ONE = 1 } kind; };\ntypedef long amount;\n")
        claim = ("//@ ensures \\result == ONE + sizeof(struct box) - 4 + (amount)0;\n"
                 "int f(void) { return 1; }\n")
        for text, verdict in (("#include <s.h>\n" + claim, "proved"),
                              (claim + "#include <s.h>\n", "error")):
            self.write("a.c", text)
            self.assertEqual(self.verdict("-isystem", "sdk", "a.c"), verdict)
