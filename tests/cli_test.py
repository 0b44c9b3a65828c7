"""The command line: options, exit statuses, the text report, signals and --watch."""
import os
import pty
import re
import select
import shutil
import signal
import subprocess

import support
from support import eventually, session_members

RIGHT = "/*@ ensures \\result == x; */\nint same(int x) { return x; }\n"
WRONG = RIGHT.replace("return x", "return 0")
# True, and far beyond any solver.
ENDLESS = """/*@ lemma cubes: \\forall integer x, y, z;
      x > 0 && y > 0 && z > 0 ==> x * x * x + y * y * y != z * z * z; */\n"""


class Usage(support.TestCase):
    def test_version_and_help(self):
        self.assertRegex(self.proviso("--version").stdout, r"^proviso \d+\.\d+\.\d+\n$")
        overview = self.proviso("--help").stdout
        for command in "verify infer explore wp sp export merge lsp".split():
            self.assertIn(f"\n  {command} ", overview)
            examples = self.proviso(command, "--help").stdout.partition("Examples:")[2]
            self.assertIn(f"  proviso {command}", examples)

    def test_mistakes_are_named_with_status_2(self):
        self.write("a.c", RIGHT)
        self.write("b.imp", "{True} skip {True}")
        for words, complaint in [
                ("verify", "no input file"), ("prove a.c", "unknown command 'prove'"),
                ("a.c", "proviso verify a.c"), ("verify --nonsense a.c", "--nonsense"),
                ("verify a.c -I", "-I needs a value"), ("verify -j 0 a.c", "-j takes"),
                ("verify --timeout 1s a.c", "'1s'"), ("verify --timeout nan a.c", "'nan'"),
                ("verify --check overflow a.c", "'overflow'"), ("verify --lang d a.c", "'d'"),
                ("verify --no-check dangling,bounds a.c", "'bounds'"),
                ("verify a.txt", "--lang"), ("verify a.c b.imp", "different languages"),
                ("verify --shard 3/2 a.c", "'3/2'"), ("verify --shard 0/2 a.c", "'0/2'"),
                ("verify --function other a.c", "'other'"), ("verify missing.c", "missing.c"),
                ("verify --watch -", "standard input")]:
            with self.subTest(words):
                done = self.proviso(*words.split())
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(complaint, done.stderr)
                first, *rest = words.split()
                report = support.report_of(self.proviso(first, "--json", *rest))
                self.assertIn(complaint, str(report["diagnostics"]))

    def test_a_forgotten_report_name_does_not_cost_a_source_file(self):
        source = self.write("a.c", RIGHT)
        for more in ([], ["-j", "0"], ["--nonsense"], ["--timeout", "x"]):
            self.assertEqual(self.proviso("verify", "--html", "a.c", "b.c", *more).returncode, 2)
            self.assertEqual(source.read_text(), RIGHT)

    def test_compiler_flags_in_every_spelling(self):
        self.write("dir/value.h", "#define OFFSET 1\n")
        self.write("first.h", "#define FIRST 2\n")
        self.write("a.c", '#include "value.h"\n#ifdef GONE\n#error\n#endif\n'
                          "//@ ensures \\result == 12;\n"
                          "int f(void) { return OFFSET + FIRST + N + sizeof(long); }\n")
        for flags in ("-Idir -DN=5 -DGONE -UGONE -include first.h --target=arm-none-eabi -j1",
                      "-I dir -D N=5 -D GONE -U GONE -include first.h --target arm-none-eabi"):
            self.assertEqual(self.verify(*flags.split(), "-std=c11", "a.c")["verdict"], "proved")
            self.assertEqual(self.verify(*flags.replace("=5", "=6").split(), "a.c")["verdict"],
                             "bug")

    def test_a_check_that_is_left_out_is_listed_and_not_recalled_from_the_cache(self):
        self.write("a.c", "void f(void) { int x, *p = &x + 2; }\n")
        report = self.verify("--cache-dir", "cache", "--no-check", "pointer-arithmetic", "a.c")
        self.assertEqual(report["verdict"], "proved")
        self.assertIn("--no-check pointer-arithmetic", report["assumptions"][0]["text"])
        goal, = self.verify("--cache-dir", "cache", "a.c")["functions"][0]["goals"]
        self.assertEqual((goal["verdict"], goal["check"]), ("bug", "pointer-arithmetic"))

    def test_standard_input_and_odd_names(self):
        self.assertIn("ensures \\result == x", self.proviso("verify", "-", stdin=WRONG).stdout)
        self.write("-Dé .c", RIGHT)
        report = self.verify("--", "-Dé .c", env={"LC_ALL": "C"})
        self.assertEqual(report["verdict"], "proved")

    def test_an_input_with_nothing_to_prove_gets_a_warning(self):
        self.write("a.c", "int only_declared(void);\n")
        self.assertEqual([each["code"] for each in self.verify("a.c")["diagnostics"]], ["empty"])
        self.write("a.c", RIGHT)
        self.assertEqual(self.verify("a.c")["diagnostics"], [])

    def test_functions_that_share_a_worker_share_no_fact(self):
        text = "".join(f"//@ requires {'x < 9' if i % 7 else 'x > 9'};\n"
                       f"int f{i}(int x) {{ return x + 1; }}\n" for i in range(60))
        expected = ["proved" if i % 7 else "bug" for i in range(60)]
        for jobs in ("1", "3"):
            report = self.verify("-j", jobs, self.write("a.c", text))
            self.assertEqual([each["verdict"] for each in report["functions"]], expected)

    def test_libclang_is_loaded_only_to_parse(self):
        self.write("a.c", "int one(void) { return 1; }\n")
        loaded = ["libclang" in support.run(*arguments, cwd=self.folder,
                                            env={"LD_DEBUG": "files"}).stderr
                  for arguments in [["--version"]] + 2 * [["verify", "--cache-dir", "c", "a.c"]]]
        self.assertEqual(loaded, [False, True, False])

    def test_an_unsupported_function_can_be_named(self):
        self.write("a.c", 'void f(void) { __asm__("nop"); }\n')
        self.assertEqual(self.verify("--function", "f", "a.c")["verdict"], "unsupported")

    def test_an_unwritable_report_is_an_error(self):
        self.write("a.c", RIGHT)
        done = self.proviso("verify", "--html", "nowhere/page.html", "a.c")
        self.assertEqual(done.returncode, 2)
        self.assertIn("nowhere/page.html", done.stderr)

    def test_the_cache_flags(self):
        source = support.EXAMPLES / "all_zeros.c"
        home = {"XDG_CACHE_HOME": str(self.folder / "home")}
        self.verify("--no-cache", source, env=home)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.verify("--cache-dir", "mine", source, env=home)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["mine"])
        self.verify(source, env=home)
        self.assertTrue(any((self.folder / "home/proviso").iterdir()))

    def test_the_cache_serves_another_copy_of_the_program(self):
        words = ("verify", "--cache-dir=cache", support.EXAMPLES / "all_zeros.c")
        self.proviso(*words)
        entries = sorted((self.folder / "cache/goals").rglob("*"))
        copy = shutil.copy(support.PROVISO, self.folder)
        (self.folder / "share").mkdir()
        (self.folder / "share/proviso").symlink_to(support.ROOT / "share")
        subprocess.run([copy, *words], cwd=self.folder, capture_output=True, check=True)
        self.assertEqual(sorted((self.folder / "cache/goals").rglob("*")), entries)


class TextReport(support.TestCase):
    def test_the_failing_conjunct_is_marked_after_tabs_and_accents(self):
        self.write("a.c", "\t/* é */ /*@ ensures \\result >= 0 && \\result == x; */\r\n"
                          "int zero(int x) { return 0; }")
        heading, line, marks = self.proviso("verify", "a.c").stdout.splitlines()[:3]
        self.assertRegex(heading, r"^a\.c:1:38: bug: ")
        self.assertEqual("".join(c for c, mark in zip(line, marks) if mark in "^~"),
                         "\\result == x")

    def test_the_summary_lists_assumptions(self):
        self.write("a.c", "//@ axiomatic A { logic integer g; axiom big: g > 3; }\n"
                          "//@ ensures g > 2;\nvoid f(void) {}\n")
        done = self.proviso("verify", "a.c")
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stdout, r"assumed:\n  a\.c:1: .*big.*\n1 function: 1 proved \(")

    def test_control_characters_of_the_source_are_not_echoed(self):
        self.write("a.c", WRONG.replace("*/", "*/ /* \033[2J \x9b */"))
        self.assertNotRegex(self.proviso("verify", "a.c").stdout, "[\033\x9b]")

    def on_terminal(self, stream, no_colour=""):
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        subprocess.run([support.PROVISO, "verify", "--no-cache", self.write("a.c", WRONG)],
                       env={**os.environ, "TERM": "xterm", "NO_COLOR": no_colour},
                       **{"stdout": subprocess.DEVNULL, stream: terminal})
        output = b""
        while select.select([reader], [], [], 0.1)[0]:
            output += os.read(reader, 4096)
        return output

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn(b"\033[1;31mbug", self.on_terminal("stdout"))
        self.assertNotIn(b"\033", self.on_terminal("stdout", no_colour="1"))

    def test_the_progress_line_is_erased(self):
        self.assertRegex(self.on_terminal("stderr"), rb"\[1/1, \d+ s\] same: bug\r\033\[K$")


class Processes(support.TestCase):
    def start(self, *arguments):
        process = subprocess.Popen([support.PROVISO, "verify", "--no-cache", *arguments],
                                   cwd=self.folder, stdout=subprocess.PIPE, bufsize=0,
                                   stderr=subprocess.STDOUT, start_new_session=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def test_no_process_outlives_the_first(self):
        self.write("a.c", ENDLESS)
        for number in (signal.SIGTERM, signal.SIGKILL):
            process = self.start("--timeout", "500", "a.c")
            eventually(lambda: len(session_members(process.pid)) >= 3)
            process.send_signal(number)
            self.assertEqual(process.wait(), -number)
            eventually(lambda: not session_members(process.pid))

    def test_a_crash_while_reading_is_an_error_on_that_file(self):
        os.mkfifo(self.folder / "never.h")
        self.write("a.c", '#include "never.h"\n')
        process = self.start("a.c")
        with open(self.folder / "never.h", "w"):  # opens once libclang does
            for member in set(session_members(process.pid)) - {process.pid}:
                os.kill(member, signal.SIGKILL)
        self.assertEqual(process.wait(), 2)
        self.assertRegex(process.stdout.read(), rb"^a\.c:1:1: error: .*crashed")

    def test_a_crash_among_files_that_are_read_together_names_its_own(self):
        names = ["a.c", "b.c", "c.c"]
        for culprit in names:
            for name in names:
                self.write(name, "#pragma clang __debug crash\n" if name == culprit else "")
            result = self.proviso("verify", "-j", "3", *names)
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, f"(?m)^{culprit}:1:1: error: .*crashed")

    def test_files_that_are_read_together_give_the_same_report(self):
        self.write("shared.h", "//@ ensures \\result == 1;\nint one(void);\n")
        names = [f"part{index}.c" for index in range(6)]
        for index, name in enumerate(names):
            self.write(name, '#define HEADER "shared.h"\n#include HEADER\n'
                       f"//@ ensures \\result == {1 + index % 2};\n"
                       f"int f{index}(void) {{ return one(); }}\n")
        report = self.verify("--no-cache", "-j", "4", *names)
        self.assertEqual([each["verdict"] for each in report["functions"]], ["proved", "bug"] * 3)
        self.assertEqual(report, self.verify("--no-cache", "-j", "1", *names))
        self.write(names[1], "int broken = ;\n")
        self.write(names[4], "int broken(\n")
        reports = [self.verify("-j", jobs, *names) for jobs in "14"]
        self.assertEqual({each["file"] for each in reports[0]["diagnostics"]}, {names[1], names[4]})
        self.assertEqual(*reports)

    def test_watch_follows_headers_replacements_and_errors(self):
        header = self.write("include/value.h", "#define VALUE 1\n")
        text = '#include "include/value.h"\n//@ ensures \\result == 1;\nint f() { return VALUE; }\n'
        self.write("a.c", text)
        process = self.start("--watch", "a.c")

        def expect(pattern):
            output = b""
            while not re.search(pattern + rb"(?s:.*)waiting for a save", output):
                self.assertTrue(select.select([process.stdout], [], [], 60)[0], output)
                output += process.stdout.read(4096) or self.fail(output)

        expect(b"1 proved")
        header.write_text("#define VALUE 2\n")
        expect(b"1 bug")
        self.write("a.c", text + "int")
        expect(b"error")
        self.write("saved", text.replace("== 1", "== 2")).replace(self.folder / "a.c")
        expect(b"1 proved")
