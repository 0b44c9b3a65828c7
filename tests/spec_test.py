"""--spec FILE: annotations for code that cannot be edited."""
import os
import select
import subprocess

import support

VENDOR = """#define LIMIT 100
#define ONCE(x) do { x; } while (0)
#define UP_TO(i, n) for (i = 0; i < n; i++)
int external(int value);

int count(int n) {
  int i, total = 0;
  ONCE(total = 0);
  UP_TO(i, n)
    total += 2;
  if (n > 5)
    while (i > 0) i--;
done:
  return total;
}

int again(int n) {
  int k = 0;
top:
  if (k < n) { k++; goto top; }
  return k;
}

int outer(void) { return external(1); }
"""
SPEC = """proviso spec 1
// Remarks may stand anywhere.
function count
//@ predicate is_twice(integer a, integer b) = a == 2 * b;
/*@ requires 0 <= n <= LIMIT; ensures is_twice(\\result, n); */
function count loop 1  // the macro's
/*@ loop invariant 0 <= i <= n && is_twice(total, i); */
function count loop 1 body
//@ assert i < n;
function count loop 2 in vendor.c
//@ assert n > 5;
//@ loop invariant i >= 0; loop variant i;
function count label done
//@ assert total <= 2 * LIMIT;
function again
//@ requires n >= 0; ensures \\result == n;
function again loop top
//@ loop invariant k <= n;
function external
//@ assigns \\nothing; ensures \\result > value;
function outer
//@ ensures \\result >= 2;
"""
SUM = """int twice(int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += 2;
  return s;
}
"""
SUM_SPEC = "proviso spec 1\nfunction twice\n//@ requires 0 <= n <= 99; ensures \\result == 2 * n;\n"


class SpecTest(support.TestCase):
    def report(self, spec, *more, source=VENDOR):
        self.write("vendor.c", source)
        self.write("vendor.spec", spec)
        return self.verify("--spec", "vendor.spec", "vendor.c", *more)

    def failures(self, report):
        return [(goal["file"], goal["line"], goal["verdict"]) for function in report["functions"]
                for goal in function["goals"] if goal["verdict"] != "proved"]

    def error(self, spec, *more, **options):
        report = self.report(spec, *more, **options)
        self.assertEqual(report["verdict"], "error")
        first = report["diagnostics"][0]
        return first["file"], first["line"], first["message"]

    def test_every_kind_of_place(self):
        report = self.report(SPEC)
        self.assertEqual(report["verdict"], "proved")
        asserted = [goal["line"] for goal in report["functions"][0]["goals"]
                    if goal["kind"] == "assert"]
        self.assertEqual(asserted, [9, 11, 14])
        self.assertIn("external", " ".join(each["text"] for each in report["assumptions"]))

    def test_a_false_clause_is_reported_in_the_spec(self):
        for old, new, line in [("i < n;", "i < n - 1;", 9), ("n > 5;", "n > 6;", 11),
                               ("2 * LIMIT", "LIMIT", 14), ("k <= n", "k < n", 18)]:
            with self.subTest(new):
                self.assertEqual(self.failures(self.report(SPEC.replace(old, new)))[0],
                                 ("vendor.spec", line, "bug"))

    def test_files_as_people_save_them(self):
        saved = "\ufeff" + SPEC.replace("\n", "\r\n").replace("count loop", "count\tloop").rstrip()
        self.assertEqual(self.report(saved, source=VENDOR.rstrip())["verdict"], "proved")

    def test_errors_point_into_the_spec(self):
        for text, words in [("function missing", "no function 'missing'"),
                            ("function count in other.c", "in other.c"),
                            ("function count in endor.c", "in endor.c"),
                            ("function external loop 1", "is defined"),
                            ("function count loop 3", "has 2 loops"),
                            ("function count label out", "no label 'out'"),
                            ("function count loop 0", "expected an annotation"),
                            ("requires n > 0;", "expected an annotation"),
                            ("function count /*@ requires m > 0; */", "unknown name 'm'"),
                            ("function count /*@ requires (n > 0; */", "never closed"),
                            ("function count /*@ requires UP_TO(n); */", "macro"),
                            ("function count /*@ requires n > 0;", "never closed"),
                            ("function count //@ assert n > 0;", "inside a function"),
                            ("function count loop done //@ loop invariant 1;", "before a loop"),
                            ("function count //@ ghost int g;", "ghost"),
                            ("//@ requires n > 0;", "needs a heading")]:
            with self.subTest(text):
                file, line, message = self.error(f"proviso spec 1\n\n{text}\n")
                self.assertEqual((file, line), ("vendor.spec", 3))
                self.assertIn(words, message)

    def test_the_version_comes_first(self):
        self.assertIn("starts with", self.error("")[2])
        self.assertIn("starts with", self.error("function count\n")[2])
        self.assertIn("not known", self.error("proviso spec 2\n")[2])

    def test_static_functions_of_one_name(self):
        self.write("other.c", "static int f(void) { return 2; }\n")
        source = "static int f(void) { return 1; }\n"
        spec = "proviso spec 1\nfunction f{}\n//@ ensures \\result == 2;\n"
        self.assertIn("add 'in FILE'", self.error(spec.format(""), "other.c", source=source)[2])
        for file, verdict in [("other.c", "proved"), ("vendor.c", "bug")]:
            report = self.report(spec.format(" in " + file), "other.c", source=source)
            self.assertEqual(report["verdict"], verdict)

    def test_it_adds_to_what_the_source_says(self):
        source = "//@ requires n < 9;\nint f(int n) { return n; }\n"
        spec = ("proviso spec 1\nfunction f\n//@ predicate digit(integer k) = 0 <= k <= 9;\n"
                "//@ requires n >= 0; ensures digit(\\result);\n")
        self.assertEqual(self.report(spec, source=source)["verdict"], "proved")

    def test_a_contract_for_the_system_is_listed(self):
        report = self.report("proviso spec 1\nfunction getpid\n//@ ensures \\result == 7;\n",
                             source="#include <unistd.h>\n//@ ensures \\result == 7;\n"
                                    "int f(void) { return getpid(); }\n")
        self.assertEqual(report["verdict"], "proved")
        self.assertIn("getpid", " ".join(each["text"] for each in report["assumptions"]))

    def test_the_cache_sees_it(self):
        for spec, verdict in [(SPEC, "proved"), (SPEC.replace(">= 2", ">= 3"), "weak"),
                              (SPEC.replace("loop 1 body", "label done"), "bug"), (SPEC, "proved")]:
            self.assertEqual(self.report(spec, "--cache-dir", "cache")["verdict"], verdict)

    def test_inference_writes_there_alone(self):
        source = self.write("vendor.c", SUM)
        for start in ["", "function twice loop 1\n//@ loop invariant 0 <= i;\n"]:
            spec = self.write("vendor.spec", SUM_SPEC + start)
            done = self.proviso("infer", "--apply", "--total", "--spec", "vendor.spec", "vendor.c")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(source.read_text(), SUM)
            self.assertEqual(spec.read_text().count("function twice loop 1\n"), 1)
            report = self.verify("--total", "--spec", "vendor.spec", "vendor.c")
            self.assertEqual(report["verdict"], "proved")

    def test_inference_starts_a_spec(self):
        text = ("#define DOWN(n) while (n > 0)\nvoid f(int n) { DOWN(n) n--; }\n"
                "int g(int n) { return n <= 0 ? 0 : g(n - 1); }\n")
        source = self.write("vendor.c", text)
        done = self.proviso("infer", "--apply", "--total", "--spec", "new.spec", "vendor.c")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(source.read_text(), text)
        self.assertEqual(self.verify("--total", "--spec", "new.spec", "vendor.c")["verdict"],
                         "proved")
        self.assertEqual(self.verify("--spec", "absent.spec", "vendor.c")["verdict"], "error")

    def test_watch_sees_it(self):
        self.write("vendor.c", "int one(void) { return 1; }\n")
        spec = "proviso spec 1\nfunction one\n//@ ensures \\result == {};\n"
        self.write("vendor.spec", spec.format(2))
        command = [support.PROVISO, "verify", "--watch", "--no-cache", "--spec", "vendor.spec",
                   "vendor.c"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT) as watcher:
            def next_run():
                text = b""
                while b"waiting" not in text and select.select([watcher.stdout], [], [], 60)[0]:
                    text += os.read(watcher.stdout.fileno(), 4096) or b"waiting"
                return text.decode()
            try:
                self.assertIn("1 bug", next_run())
                self.write("vendor.spec", spec.format(1))
                self.assertIn("1 proved", next_run())
            finally:
                watcher.terminate()
