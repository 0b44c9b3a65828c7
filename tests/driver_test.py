"""`verify --tests`: the drivers are built and run with the commands that proviso prints."""
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import support

PASSED, UNDECIDED = 0, 77
PROGRAMS = support.ROOT / "tests" / "drivers"


class DriverTest(support.TestCase):
    def failures(self, *arguments):
        """For each function, its first goal that has a driver."""
        report = self.verify(*arguments)
        goals = {unit["name"]: [goal for goal in unit["goals"] if "test" in goal]
                 for unit in report["functions"]}
        return {name: found[0] for name, found in goals.items() if found}

    def run_driver(self, goal):
        build, _, run = goal["test"]["command"].rpartition(" && ")
        built = subprocess.run(build, shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(built.returncode, 0, built.stderr)
        return subprocess.run(run, shell=True, cwd=self.folder, capture_output=True, text=True)

    def run_all(self, goals):
        with ThreadPoolExecutor(2) as pool:
            return dict(zip(goals, pool.map(self.run_driver, goals.values())))

    def assert_all_fail(self, goals, expected):
        self.assertEqual({name: (goal["verdict"], goal["kind"]) for name, goal in goals.items()},
                         {name: row[:2] for name, row in expected.items()})
        for name, done in self.run_all(goals).items():
            with self.subTest(name):
                self.assertNotIn(done.returncode, (PASSED, UNDECIDED), done.stderr)
                self.assertIn(expected[name][2], done.stderr)

    def test_bugs_fail_against_the_users_file_until_they_are_fixed(self):
        source = self.write("outside.c", (PROGRAMS / "outside.c").read_text())
        goals = self.failures("outside.c", "--tests", "out")
        self.assert_all_fail(goals, {
            "swap": ("bug", "ensures", "FAILED"),
            "sum_three": ("bug", "ensures", "FAILED"),
            "reach": ("bug", "ensures", "FAILED"),
            "clear": ("bug", "assigns", "FAILED"),
            "last": ("bug", "memory", "AddressSanitizer"),
            "next": ("bug", "overflow", "signed integer overflow"),
            "sign": ("bug", "initialized", "MemorySanitizer"),
            "boxed": ("bug", "memory", "null pointer"),
            "draw": ("bug", "ensures", "FAILED")})
        self.assertEqual(list(self.folder.glob("out/*.copy.c")), [])
        source.write_text("#define FIXED\n" + source.read_text())
        for name, done in self.run_all(goals).items():
            self.assertEqual((name, done.returncode, done.stdout), (name, PASSED, "passed\n"))

    def test_a_leak_is_shown_on_a_chain_and_fails_until_it_is_fixed(self):
        shutil.copy(support.EXAMPLES / "heaps" / "list.h", self.folder)
        source = self.write("drop.c", (support.EXAMPLES / "heaps" / "drop.c").read_text())
        goals = self.failures("drop.c", "--check", "leak", "--tests", "out")
        head, = goals["drop_second"]["structures"]
        self.assertEqual((head["name"], len(head["links"])), ("p", 1))
        self.assert_all_fail(goals, {"drop_second": ("bug", "leak", "no block is lost")})
        source.write_text("#define FREE second\n" + source.read_text())
        self.assertEqual(self.run_driver(goals["drop_second"]).returncode, PASSED)

    def test_blocks_that_are_made_or_freed_without_leave_fail_until_that_is_fixed(self):
        source = self.write("blocks.c", """\
#include <stdlib.h>
#ifndef ALSO
#define ALSO(call) call
#endif
//@ assigns \\nothing; allocates \\result;
char *makes_two(void) { ALSO((void)!malloc(1)); return malloc(2); }
//@ requires \\freeable(a) && \\freeable(b) && a != b; assigns \\nothing; frees a;
void frees_two(char *a, char *b) { free(a); ALSO(free(b)); }
void makes_in_loop(void) {
  //@ loop invariant 0 <= i <= 2; loop assigns i; loop allocates \\nothing;
  for (int i = 0; i < 2; i++) { ALSO((void)!malloc(1)); }
}
""")
        goals = self.failures("blocks.c", "--tests", "out")
        self.assert_all_fail(goals, {
            name: ("bug", kind, "allocates and frees") for name, kind in [
                ("makes_two", "assigns"), ("frees_two", "assigns"),
                ("makes_in_loop", "loop-assigns")]})
        source.write_text("#define ALSO(call)\n" + source.read_text())
        for name in ("makes_two", "frees_two"):
            self.assertEqual(self.run_driver(goals[name]).returncode, PASSED)

    def test_annotations_in_bodies_and_weak_contracts_fail_in_a_copy(self):
        shutil.copy(PROGRAMS / "inside.c", self.folder)
        self.assert_all_fail(self.failures("inside.c", "--tests", "out"), {
            name: (verdict, kind, f": {kind}: ") for name, verdict, kind in [
                ("calls_picky", "bug", "requires"), ("asserts", "bug", "assert"),
                ("breaks_invariant", "bug", "invariant-step"), ("strays", "bug", "loop-assigns"),
                ("stalls", "bug", "variant"), ("descends", "bug", "decreases"),
                ("haunted", "bug", "assert"), ("remembers", "bug", "ensures"),
                ("weak_loop", "weak", "ensures"), ("weak_call", "weak", "ensures"),
                ("weak_declared", "weak", "ensures")]})

    def test_code_with_cbmcs_contracts_compiles_and_fails(self):
        self.write("marked.c", """
            unsigned nondet_unsigned(void);
            int half(int x) __CPROVER_ensures(x > 0 ==> __CPROVER_return_value > 0) { return x/2; }
            void harness(void) {
              unsigned x = nondet_unsigned();
              __CPROVER_assume(x < 10);
              __CPROVER_assert(x > 6 ==> x > 7, "past seven");
            }""")
        self.assert_all_fail(self.failures("marked.c", "--tests", "out"), {
            "half": ("bug", "ensures", "FAILED"), "harness": ("bug", "assert", "FAILED")})

    def test_the_library_gives_what_the_counterexample_says(self):
        shutil.copy(PROGRAMS / "library.c", self.folder)
        kept = self.write("kept", "")
        self.assert_all_fail(self.failures("library.c", "--tests", "out"), {
            "command": ("bug", "assert", "assert"),
            "short_read": ("bug", "initialized", "MemorySanitizer"),
            "scanned": ("bug", "overflow", "signed integer overflow"),
            "long_number": ("bug", "requires", "FAILED"),
            "closed": ("bug", "requires", "FAILED"),
            "removed": ("bug", "division", "division by zero"),
            "duplicate": ("bug", "ensures", "FAILED")})
        self.assertTrue(kept.exists())

    def test_a_clause_with_no_native_meaning_is_named(self):
        self.write("list.c", "//@ ensures \\length([| x, x |]) == \\result;\n"
                             "int count(int x) { return 1; }\n")
        goal = self.failures("list.c", "--tests", "out")["count"]
        note = goal["test"]["notes"][0]
        self.assertIn("\\length([| x, x |]) == \\result' cannot be evaluated natively", note)
        self.assertIn(note, (self.folder / goal["test"]["file"]).read_text())
        self.assertIn(note, self.proviso("verify", "list.c", "--tests", "out").stdout)
        self.assertEqual(self.run_driver(goal).returncode, UNDECIDED)

    def test_a_fault_that_no_sanitizer_shows_is_named(self):
        self.write("faults.c", "#include <string.h>\n"
                               "int far(void) { int a[2], *p = a; p += 3; return 0; }\n"
                               "int *own(void) { int x; return &x; }\n"
                               "int pun(float f) { return *(int *)&f; }\n"
                               "void wipe(void) { char *p = 0; memset(p, 0, 0); }\n")
        goals = self.failures("faults.c", "--tests", "out")
        self.assertEqual({name: goal["check"] for name, goal in goals.items()},
                         {"far": "pointer-arithmetic", "own": "dangling", "pun": "aliasing",
                          "wipe": "null-empty"})
        runs = self.run_all(goals)
        self.assertIn("null pointer passed", runs.pop("wipe").stderr)
        for name, done in runs.items():
            self.assertIn("no sanitizer", goals[name]["test"]["notes"][0])
            self.assertEqual(done.returncode, UNDECIDED)

    def test_awkward_names_and_line_ends_stay_text(self):
        text = ('#include "limit.h"\nint abs(int x) { return -x; }\n'
                "int main(void) {\n  int y = abs(LIMIT); // é\n  //@ assert y != -'\"';\n}")
        self.write("it's $(x)/limit.h", "#define LIMIT 34\n")
        self.write("it's $(x)/a b.c", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        goal = self.failures("it's $(x)/a b.c", "--tests", "my `tests`")["main"]
        self.assertIn("FAILED: it's $(x)/a b.c:5: assert: y != -'\"'", self.run_driver(goal).stderr)

    def test_several_files_are_linked(self):
        self.write("helper.c", "int limit;\nint half(int x) { return 10 / (x - limit); }\n"
                               "int main(void) { return 0; }\n")
        self.write("user.c", "int half(int x);\nextern int limit;\n"
                             "//@ requires limit == 5 && 0 <= x < 9;\n"
                             "int use(int x) { return half(x); }\n")
        goal = self.failures("helper.c", "user.c", "--function", "use", "--tests", "out")["use"]
        self.assertIn("division by zero", self.run_driver(goal).stderr)

    def test_no_driver_for_another_target_or_an_unwritable_folder(self):
        self.write("next.c", "int next(int x) { return x + 1; }\n")
        for flags, why in [(["--target=msp430", "--tests", "out"], "not this machine"),
                           (["--tests", "next.c/out"], "next.c/out")]:
            done = self.proviso("verify", "next.c", *flags)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(why, done.stdout + done.stderr)
