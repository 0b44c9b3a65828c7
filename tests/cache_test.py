"""The cache never changes a report, and an edit costs only what it touches."""
import concurrent.futures

import support
from support import VAST

HEADER = """#define LIMIT 100
typedef int amount;
struct box { amount size; };
static const int step = 1;
/*@ predicate small(integer n) = 0 <= n < LIMIT; */
"""
SOURCE = """#include "box.h"
static int helper(int n) { return n + step; }

/*@ requires small(n);
    assigns \\nothing;
    ensures \\result > n; */
int next(int n) { return helper(n); }

/*@ requires \\valid(b) && small(b->size);
    ensures b->size > 0; */
void grow(struct box *b) { b->size = next(b->size); }

/*@ requires n >= 0;
    ensures \\result == n; */
int count(int n) {
  int k = 0;
  //@ loop invariant 0 <= k;
  while (k < n)
    k++;
  return k;
}
"""
# The file, the old and the new text, and a function that the edit breaks.
BREAKING_EDITS = [
    ("a.c", "n + step", "n - step", "next"),
    ("a.c", "\\result > n", "\\result >= n", "grow"),
    ("box.h", "step = 1", "step = 0", "next"),
    ("box.h", "LIMIT 100", "LIMIT 4000000000", "next"),
    ("box.h", "typedef int amount", "typedef signed char amount;\n#undef LIMIT\n#define LIMIT 128\n"
     "typedef int unused", "grow"),
    ("box.h", "0 <= n <", "-5 <= n <", "grow"),
]
# The search for a bug in `top` runs `before`, and stops short of `after`.
WEAK_CALLER = """//@ assigns \\nothing;
int before(int n) {
  return n > 5;
}
//@ assigns \\nothing;
int after(int n) {
  return n > 7;
}
int top(int n) {
  int flag = before(n);
  //@ assert flag <= 1;
  return n == 123457 * (long)flag + 11 ? after(n) : 0;
}
"""


def verdicts(report):
    return {function["name"]: function["verdict"] for function in report["functions"]}


class Cache(support.TestCase):
    def setUp(self):
        super().setUp()
        self.texts = {"a.c": SOURCE, "box.h": HEADER}
        for name, text in self.texts.items():
            self.write(name, text)

    def cached(self, *flags):
        return self.verify("--cache-dir", "cache", *flags, "a.c")

    def entries(self):
        """An entry that is written again gets a new time."""
        return {(path, path.stat().st_mtime_ns)
                for path in (self.folder / "cache" / "goals").rglob("*") if path.is_file()}

    def test_a_second_run_does_no_work_and_says_the_same(self):
        first = self.cached()
        self.assertEqual(verdicts(first), {"next": "proved", "grow": "proved", "count": "weak"})
        entries = self.entries()
        self.assertEqual(self.cached(), first)
        self.assertEqual(self.entries(), entries)

    def test_an_outcome_that_assumes_something_of_the_whole_file_is_kept(self):
        self.write("a.c", "\n//@ requires \\valid(p) && \\valid(q); ensures *p == 1;\n"
                          "void f(int *p, long *q) { *p = 1; *q = 2; }")
        first = self.cached()
        text = first["assumptions"][0]["text"]
        self.assertTrue(any(text in path.read_text() for path, _ in self.entries()))
        self.assertEqual(self.cached(), first)

    def test_moved_code_is_reported_where_it_now_stands(self):
        self.cached("--infer")
        entries = self.entries()
        self.write("a.c", "// é\n\n" + SOURCE.replace("\n\n", "\n\n\n"))
        moved = self.cached("--infer")
        self.assertEqual(moved["verdict"], "proved")
        self.assertEqual(self.entries(), entries)
        self.assertEqual(moved, self.verify("--no-cache", "--infer", "a.c"))

    def test_a_moved_failure_names_its_new_lines(self):
        self.cached()
        self.write("a.c", "\n\n" + SOURCE)
        self.assertEqual(self.cached(), self.verify("--no-cache", "a.c"))

    def test_every_kind_of_edit_is_noticed(self):
        self.cached()
        for name, old, new, broken in BREAKING_EDITS:
            with self.subTest(new):
                self.write(name, self.texts[name].replace(old, new))
                self.assertNotEqual(verdicts(self.cached())[broken], "proved")
                self.write(name, self.texts[name])

    def test_a_recursion_that_its_callers_prove_notices_their_edits(self):
        source = ("static int f(int n, int d) { return n ? f(n - 1, d ^ n) : 10 / d; }\n"
                  "static int helper(void) { return f(2, 5); }\n"
                  "int top(void) { return helper(); }\n")
        for text, verdict in [(source, "proved"), (source.replace("2, 5", "2, 3"), "bug"),
                              (source + "int other(void) { return f(1, 1); }\n", "bug")]:
            self.write("a.c", text)
            self.assertEqual(verdicts(self.cached("--infer"))["f"], verdict)

    def test_a_new_writer_of_a_static_is_noticed_by_callers_of_unknown_code(self):
        source = ("static int x;\nvoid ext(void);\n"
                  "/*@ requires x == 0; ensures \\result == 0; */\n"
                  "int f(void) { ext(); return x; }\n")
        self.write("a.c", source)
        self.assertEqual(verdicts(self.cached())["f"], "proved")
        for writer in ("void h(void) { x = 1; }",
                       'void h(void) { x = 1; __asm__("nop"); }',
                       'void h(void) { /*@ assigns x; */ __asm__("nop"); }'):
            with self.subTest(writer):
                self.write("a.c", source + writer)
                self.assertEqual(verdicts(self.cached())["f"], "weak")

    def traced(self):
        return self.proviso("verify", "--cache-dir", "cache", "a.c",
                            env={"PROVISO_TRACE": "1"}).stderr

    def test_an_explanation_outlives_edits_to_callees_that_it_never_entered(self):
        self.write("a.c", WEAK_CALLER)
        self.assertIn("diagnosis of top", self.traced())
        self.write("a.c", WEAK_CALLER.replace("n > 7", "n > 8"))
        self.assertNotIn("diagnosis of top", self.traced())
        self.assertEqual(verdicts(self.cached())["top"], "weak")

    def test_a_failure_skips_the_easy_round_until_it_is_mended(self):
        def tries_after(old, new):
            self.write("a.c", SOURCE.replace(old, new))
            tries = self.traced().count("function next:")
            self.assertEqual(self.cached(), self.verify("--no-cache", "a.c"))
            return tries, verdicts(self.cached())["next"]

        self.assertEqual(tries_after("n + step", "n - step"), (2, "bug"))
        self.assertEqual(tries_after("n + step", "n - 2 * step"), (1, "bug"))
        self.assertEqual(tries_after("n + step", "(n - step)"), (1, "bug"))
        self.assertEqual(tries_after("n + step", "n + 2 * step"), (1, "proved"))
        self.assertEqual(tries_after("n + step", "n - 3 * step"), (2, "bug"))
        self.assertEqual(tries_after("helper(n);", "helper(n) - 2;"), (1, "bug"))

    def test_making_an_input_small_enters_no_later_callee(self):
        source = VAST + ("//@ assigns \\nothing;\nint later(int n) {\n  return n > 7;\n}\n"
                         "//@ assigns \\nothing;\nint never(void) { return 0; }\n"
                         "int top(int x) { if (!never()) return 0;\n"
                         "  vast(x); //@ assert g < 1000;\n  return later(x); }\n")
        self.write("a.c", source)
        self.assertEqual(verdicts(self.cached())["top"], "weak")
        self.write("a.c", source.replace("n > 7", "n > 8"))
        self.assertNotIn("diagnosis of top", self.traced())
        self.assertEqual(self.cached(), self.verify("--no-cache", "a.c"))

    def test_an_explanation_is_the_one_that_a_fresh_run_gives(self):
        self.write("a.c", WEAK_CALLER)
        self.cached()
        for old, new, verdict in [("n > 5", "n + 0", "bug"), ("n > 7", "n >\n\n 7", "weak"),
                                  ("n > 5", "n >\n 5", "weak"), ("flag <= 1", "flag <= 0", "bug"),
                                  ("nothing;\nint b", "nothing; ensures \\result < 2;\nint b",
                                   "proved")]:
            with self.subTest(new):
                self.write("a.c", WEAK_CALLER.replace(old, new))
                report = self.cached()
                self.assertEqual(verdicts(report)["top"], verdict)
                self.assertEqual(report, self.verify("--no-cache", "a.c"))

    def test_a_long_function_repeats_only_the_stages_that_entered_the_edit(self):
        source = WEAK_CALLER.replace("{\n  int flag", "{\n" + "  //@ assert n == n;\n" * 70
                                     + "  if (n != 987654) return 0;\n  int flag")
        self.write("a.c", source)
        self.assertRegex(self.traced(), "diagnosis of top: models, .* after")
        for old, new, verdict in [("n > 5", "n > 6", "weak"), ("n > 5", "n + 0", "bug"),
                                  ("n > 5", "n >\n 5", "weak")]:
            with self.subTest(new):
                self.write("a.c", source.replace(old, new))
                trace = self.traced()
                if new == "n > 6":
                    self.assertRegex(trace, "diagnosis of top: models is recalled")
                    self.assertNotRegex(trace, "diagnosis of top: search is recalled")
                report = self.cached()
                self.assertEqual(verdicts(report)["top"], verdict)
                self.assertEqual(report, self.verify("--no-cache", "a.c"))

    def test_an_explanation_outlives_an_edit_that_is_undone(self):
        self.write("a.c", WEAK_CALLER)
        self.cached()
        self.write("a.c", "int after(int n);\n" + WEAK_CALLER.replace("n > 5", "after(n)"))
        self.assertIn("diagnosis of top", self.traced())
        self.write("a.c", WEAK_CALLER.replace("n > 7", "n > 8"))
        self.assertNotIn("diagnosis of top", self.traced())

    def test_what_callers_pass_follows_edits_to_a_callee_without_a_frame(self):
        source = ("static int *p;\n//@ ensures \\true;\nvoid reset(void) { BODY }\n"
                  "//@ assigns *q;\nvoid set(int *q) { *q = 1; }\n"
                  "void top(void) { int x; p = &x; reset(); set(p); p = 0; }\n")
        for body, proved in [("", True), ("p = 0;", False), ("", True)]:
            self.write("a.c", source.replace("BODY", body))
            report = self.cached("--whole-program")
            self.assertEqual(report["verdict"] == "proved", proved)
            self.assertEqual(report, self.verify("--no-cache", "--whole-program", "a.c"))

    def test_options_are_part_of_the_key(self):
        self.write("a.c", "int twice(int n) { return n + n; }\n")
        self.assertEqual(self.cached("--no-safety")["verdict"], "proved")
        self.assertEqual(self.cached()["verdict"], "bug")
        self.write("a.c", "void spin(unsigned n) { while (n) n |= 1; }\n")
        self.assertEqual(self.cached()["verdict"], "proved")
        self.assertNotEqual(self.cached("--total")["verdict"], "proved")

    def test_damaged_entries_are_misses(self):
        first = self.cached()
        for damage in (lambda text: text[:len(text) // 2],
                       lambda text: text.replace(b'"weak"', b'"proved"').replace(b"[2", b"[1")):
            for path, _ in self.entries():
                path.write_bytes(damage(path.read_bytes()))
            self.assertEqual(self.cached(), first)

    def test_runs_can_share_it(self):
        with concurrent.futures.ThreadPoolExecutor() as pool:
            reports = list(pool.map(lambda _: self.cached(), range(3)))
        self.assertEqual(reports, [self.cached()] * 3)

    def test_an_unwritable_one_is_a_warning(self):
        self.write("cache", "a file, not a folder")
        report = self.cached("--function", "next")
        self.assertEqual(report["verdict"], "proved")
        self.assertEqual([each["code"] for each in report["diagnostics"]], ["cache"])

    def test_its_size_is_bounded(self):
        """One small write in eight prunes its folder, and this run makes about two hundred."""
        self.write("a.c", "".join(f"int f{n}(void) {{ return {n}; }}\n" for n in range(200)))
        folders = [self.folder / "cache" / "goals" / f"{number:02x}" for number in range(256)]
        for folder in folders:
            self.write(folder / "notes.txt", "not an entry")
            with open(folder / ("0" * 64), "wb") as entry:
                entry.truncate(3000000)
        self.cached()
        self.assertFalse(all((folder / ("0" * 64)).exists() for folder in folders))
        self.assertTrue(all((folder / "notes.txt").exists() for folder in folders))
