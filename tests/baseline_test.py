"""--baseline, proviso.ini, and choosing functions."""
import json

import support

HALF = "int half(int d) { return 8 / d; }\n"
SUM = "int sum(int a, int b) {\n  return a + b;\n}\n"
ODD = 'void odd(void) { __asm__("nop"); }\n'
RIGHT = "int one(void) { return 1; }\n"


class Baseline(support.TestCase):
    def run_with(self, *arguments):
        return self.proviso("verify", "--baseline", "known", *(arguments or ["a.c"]))

    def record(self, text, *arguments):
        self.write("a.c", text)
        self.assertEqual(self.run_with("--update-baseline", "a.c", *arguments).returncode, 0)
        return self.entries()

    def entries(self):
        lines = (self.folder / "known").read_text().splitlines()
        return [line.split("\t") for line in lines if not line.startswith("#")]

    def test_the_file_is_sorted_text(self):
        entries = self.record(SUM + RIGHT + HALF)
        self.assertEqual([each[:5] for each in entries], [["a.c", "half", "division", "8/d", "bug"],
                                                          ["a.c", "sum", "overflow", "a+b", "bug"]])
        self.assertRegex((self.folder / "known").read_text(), "^# proviso baseline, version 1\n")

    def test_code_may_move_and_be_reformatted(self):
        entries = self.record(HALF + SUM + ODD)
        self.write("a.c", ODD + "\r\nint sum(int a,int b){return a /* é */ // and\r\n\t+\\\r\nb;}")
        self.write("sub/b.c", HALF)
        done = self.run_with("--json", str(self.folder / "a.c"), "sub/b.c")
        report = json.loads(done.stdout)
        self.assertEqual((done.returncode, report["verdict"]), (0, "bug"))
        self.assertEqual(report["baseline"], {"file": "known", "accepted": 3, "new": 0, "gone": []})
        self.assertNotIn("proved", [each["verdict"] for each in report["functions"]])
        self.run_with("--update-baseline", "a.c", "sub/b.c")
        self.assertCountEqual([each[1:] for each in self.entries()], [each[1:] for each in entries])
        elsewhere = support.run("verify", "--baseline=../known", "b.c", cwd=self.folder / "sub")
        self.assertEqual(elsewhere.returncode, 0)

    def test_only_a_new_finding_is_shown(self):
        self.record(HALF + SUM)
        self.write("a.c", HALF + SUM.replace("return", "if (a == 7) return b * 2;\n  return"))
        done = self.run_with("--sarif=log", "--html=page", "a.c")
        self.assertEqual((done.returncode, done.stdout.count(": bug: ")), (1, 1))
        self.assertRegex(done.stdout, r"(?s)^a\.c:3:.*b \* 2.*1 new, 2 accepted\n")
        results = json.loads((self.folder / "log").read_text())["runs"][0]["results"]
        self.assertEqual([each["baselineState"] for each in results],
                         ["unchanged", "new", "unchanged"])
        self.assertEqual([each["partialFingerprints"]["proviso/v1"] for each in results
                          if "suppressions" in each], [each[5] for each in self.entries()])

    def test_one_more_of_the_same_is_new(self):
        text = "int f(int *p, int a) {\n  if (a == 1) return *p;\n  return 0;\n}\n"
        self.record(text)
        self.write("a.c", text.replace("return 0", "return *p"))
        done = self.run_with()
        self.assertEqual((done.returncode, done.stdout.count(": bug: ")), (1, 1))
        self.write("a.c", text)
        self.write("b.c", text)
        self.assertEqual(self.run_with("b.c").returncode, 1)

    def test_what_was_undecided_is_new_as_a_bug(self):
        self.record(HALF)
        known = self.folder / "known"
        known.write_text(known.read_text().replace("\tbug\t", "\tunknown\t"))
        self.assertEqual(self.run_with().returncode, 1)

    def test_entries_that_are_gone_and_those_outside_the_run(self):
        self.write("b.c", ODD)
        self.record(HALF + SUM, "b.c")
        known = self.folder / "known"
        known.write_bytes(b"\xef\xbb\xbf" + known.read_bytes().replace(
            b"a.c\tsum", b"# ticket 7\na.c\tsum").replace(b"\n", b"\r\n"))
        self.assertNotIn("no longer", self.run_with("--function=sum", "a.c").stdout)
        self.write("a.c", SUM)
        done = self.run_with()
        self.assertEqual((done.returncode, done.stdout.count("no longer")), (0, 1))
        self.assertIn("known:3:1: note: this no longer occurs in 'half'", done.stdout)
        self.assertEqual([each[1] for each in self.record(SUM)], ["sum", "odd"])
        self.assertIn("# ticket 7\na.c\tsum", known.read_text())

    def test_contradictory_axioms_do_not_pass_behind_an_accepted_bug(self):
        self.record(ODD)
        self.write("a.c", ODD + "//@ axiomatic A { logic integer g; axiom no: g < g; }\n")
        self.assertEqual(self.run_with().returncode, 1)

    def test_shards(self):
        entries = self.record(HALF + SUM + ODD)
        for index in "12":
            done = self.run_with("--json", f"--shard={index}/2", "a.c")
            self.assertEqual(done.returncode, 0)
            self.assertEqual(json.loads(done.stdout)["baseline"]["gone"], [])
            self.write(f"{index}.json", done.stdout)
        merge = ("merge", "1.json", "2.json")
        done = self.proviso(*merge)
        self.assertEqual((done.returncode, done.stdout.count(": bug: ")), (1, 2))
        (self.folder / "known").unlink()
        done = self.proviso(*merge, "--baseline=known", "--update-baseline")
        self.assertEqual(done.returncode, 0)
        self.assertEqual(self.entries(), entries)

    def test_mistakes_cost_no_file(self):
        self.write("a.c", HALF)
        self.assertIn("--update-baseline", self.run_with().stderr)
        for text, complaint in ((HALF, "known:1:1: error: this is not"),
                                ("# proviso baseline, version 2\n", "version 1"),
                                ("# proviso baseline, version 1\n<<<<<<< HEAD\n", "known:2:1")):
            known = self.write("known", text)
            done = self.run_with("--update-baseline", "a.c")
            self.assertEqual((done.returncode, known.read_text()), (2, text))
            self.assertIn(complaint, done.stderr)
        known.unlink()
        self.record(HALF)
        before = known.read_text()
        for more in (["missing.c"], ["--shard=1/2", "a.c"], ["--html=known", "a.c"]):
            self.assertEqual(self.run_with("--update-baseline", *more).returncode, 2)
            self.assertEqual(known.read_text(), before)


def names(report):
    return [each["name"] for each in report["functions"]]


class Selection(support.TestCase):
    def test_globs(self):
        self.write("a.c", HALF + SUM + ODD + RIGHT)
        for options, expected in (("--function=o*", ["odd", "one"]),
                                  ("--exclude=[hs]*", ["odd", "one"]),
                                  ("--function=o* --exclude=odd", ["one"]), ("--exclude=*", [])):
            self.assertEqual(names(self.verify(*options.split(), "a.c")), expected)
        self.assertEqual(self.verify("--function=x*", "a.c")["verdict"], "error")

    def test_the_table(self):
        self.write("a.c", HALF + RIGHT)
        self.write("b.c", ODD)
        self.assertRegex(self.proviso("verify", "a.c", "b.c").stdout,
                         r"\na\.c\n  half  bug +0 of +1 goals  \d+\.\d\d s\n  one   proved .*\n"
                         r"b\.c\n  odd   unsupported .*\n3 functions")
        self.assertNotIn("  half  ", self.proviso("verify", "--function=half", "a.c").stdout)


class Config(support.TestCase):
    def setUp(self):
        super().setUp()
        self.write("inc/n.h", "#define N 2\n")
        self.write("src/a.c", "#include <n.h>\nint part(void) { return 1 / (N - M); }\n" + HALF)

    def below(self, *arguments):
        return support.report_of(support.run("verify", "--json", *arguments, "a.c",
                                             cwd=self.folder / "src"))

    def test_it_is_found_above_and_overridden(self):
        self.write("proviso.ini", b"\xef\xbb\xbf# ours\r\n[proviso]\r\nflags = -I inc '-DM=(1)'\r\n"
                                  b"exclude = h*\r\n[infer]\r\nexclude = part")
        report = self.below()
        self.assertEqual((report["verdict"], names(report)), ("proved", ["part"]))
        self.assertIn("../proviso.ini", report["diagnostics"][0]["message"])
        self.assertEqual(self.below("-DM=2")["verdict"], "bug")
        self.assertEqual(names(self.below("--exclude=part")), ["half"])
        self.assertEqual(names(self.below("--function=half")), ["half"])
        self.assertEqual(self.below("--no-config")["verdict"], "error")

    def test_a_command_takes_only_its_own_options(self):
        self.write("proviso.ini", "flags = -Iinc -DM=1\nbaseline = known\nwhole-program = false\n")
        self.assertEqual(self.proviso("verify", "--update-baseline", "src/a.c").returncode, 0)
        self.assertEqual(self.proviso("explore", "--function=part", "src/a.c").returncode, 0)
        self.write("1.json", self.proviso("verify", "--json", "--shard=1/1", "src/a.c").stdout)
        self.assertEqual(self.proviso("merge", "1.json").returncode, 0)

    def test_it_cannot_have_anything_written(self):
        before = sorted(self.folder.rglob("*"))
        for line in ("html = page", "sarif = log", "tests = out", "cache-dir = c", "apply = true",
                     "update-baseline", "output = o", "baseline = ../known", "total = maybe",
                     "timeout", "[other]", "flags = 'open", "total infer", "flags =\xa0-DM=2"):
            self.write("proviso.ini", f"infer = true\n{line}\n")
            [error] = self.verify("src/a.c")["diagnostics"]
            self.assertEqual((error["file"], error["line"]), ("proviso.ini", 2), line)
        self.write("proviso.ini",
                   "flags = -Iinc -DM=1 -o out -MD -MF a.d -ftime-trace --html=page\n")
        self.assertEqual(self.verify("src/a.c")["verdict"], "unsupported")
        (self.folder / "proviso.ini").unlink()
        self.assertEqual(sorted(self.folder.rglob("*")), before)
