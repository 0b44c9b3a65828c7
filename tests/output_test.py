"""No output costs the user a file, and each is written whole or not at all."""
import json
import os
import re
import resource
import subprocess
import unittest

import support

WRONG = "int half(int d) { return 8 / d; }\n"
LOOP = ("//@ requires n >= 0; ensures \\result == n;\n"
        "int count(int n) {\n  int i = 0;\n  while (i < n)\n    i++;\n  return i;\n}\n")


class OutputCase(support.TestCase):
    def setUp(self):
        super().setUp()
        self.write("a.c", WRONG)

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refuses(self, *arguments):
        before = self.contents()
        done = self.proviso(*arguments)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertEqual(self.contents(), before)
        return done.stderr

    def with_size_limit(self, size, *arguments):
        return subprocess.run(
            [support.PROVISO, *arguments, "--no-cache"], cwd=self.folder, capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))


class Reports(OutputCase):
    def test_a_forgotten_name_does_not_cost_a_shard(self):
        for index in "12":
            self.write(f"{index}.json",
                       self.proviso("verify", "--json", "--shard", f"{index}/2", "a.c").stdout)
        for option in ("--sarif", "--html"):
            self.assertIn("1.json", self.refuses("merge", option, "1.json", "2.json"))

    def test_other_files_stay_whatever_leads_to_them(self):
        self.write("compile_commands.json", "[]")
        self.write("table.inc", "1, 2\n")
        self.write("empty.h", "")
        (self.folder / "soft.html").symlink_to("a.c")
        (self.folder / "empty.html").symlink_to("empty.h")
        os.link(self.folder / "a.c", self.folder / "hard.html")
        for name in ("compile_commands.json", "table.inc", "soft.html", "empty.html", "hard.html"):
            for words in ("verify --sarif", "verify --html", "explore --html"):
                with self.subTest(f"{words} {name}"):
                    self.refuses(*words.split(), name, "a.c")
        self.refuses("verify", "--html", "table.inc", "missing.c")

    def test_only_an_unedited_report_of_the_same_kind_is_replaced(self):
        both = ("verify", "--html", "page", "--sarif", "log", "a.c")
        self.write("page", "")
        self.assertEqual(self.proviso(*both).returncode, 1)
        page, log = self.folder / "page", self.folder / "log"
        page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
        self.write("a.c", WRONG.replace("8 / d", "d / 8"))
        self.assertEqual(self.proviso(*both).returncode, 0)
        self.assertEqual(json.loads(log.read_text())["runs"][0]["results"], [])
        self.refuses("verify", "--html", "log", "a.c")
        self.refuses("verify", "--sarif", "page", "a.c")
        self.refuses("verify", "--sarif", "new", "--html", "new", "a.c")
        for path in (page, log):
            text = path.read_text()
            for edited in (text.replace("proved", "fine", 1), text + "mine"):
                path.write_text(edited)
                self.assertIn("edited", self.refuses(*both))
            path.write_text(text)

    def test_a_report_with_no_seal_is_kept_beside_the_new_one(self):
        for option, seal in (("--html", r"<!-- proviso .*\n"),
                             ("--sarif", r',\n  "properties": {"seal.*')):
            path = self.folder / option[2:]
            self.proviso("verify", option, path, "a.c")
            new = path.read_text()
            old = re.sub(seal, "", new).replace("half", "older")
            path.write_text(old)
            self.assertIn(".old", self.proviso("verify", option, path, "a.c").stderr)
            self.assertEqual([copy.read_text() for copy in self.folder.glob(f"{path.name}.*.old")],
                             [old])
            self.assertIn("half", path.read_text())

    def test_links_and_streams_are_written_through(self):
        (self.folder / "link").symlink_to("log")
        self.proviso("verify", "--sarif", "link", "a.c")
        os.link(self.folder / "log", self.folder / "twin")
        self.write("a.c", "int other(void) { return 0; }\n")
        self.proviso("verify", "--sarif", "link", "a.c")
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual(json.loads((self.folder / "twin").read_text())["runs"][0]["results"], [])
        self.assertIn('"runs"', self.proviso("verify", "--sarif", "/dev/stdout", "a.c").stdout)

    def test_a_write_that_fails_leaves_the_earlier_report(self):
        self.proviso("verify", "--html", "page", "a.c")
        before = self.contents()
        for name in ("page", "fresh"):
            done = self.with_size_limit(999, "verify", "--html", name, "a.c")
            self.assertEqual(done.returncode, 2)
        self.assertEqual(self.contents(), before)


class Folders(OutputCase):
    def test_an_edited_driver_stays_and_the_new_one_stands_beside_it(self):
        for command in ("verify", "explore"):
            def drivers():
                self.proviso(command, "--tests", command, "a.c")
                return sorted((self.folder / command).glob("half*.c"))
            first = drivers()
            self.assertEqual(drivers(), first)
            edited = first[0].read_text().replace("int main", "int /* mine */ main")
            first[0].write_text(edited)
            second = drivers()
            self.assertEqual(first[0].read_text(), edited)
            self.assertIn(first[0].with_name(first[0].stem + "_v2.c"), second)
            self.assertEqual(drivers(), second)

    def test_a_file_with_the_name_of_the_support_stays(self):
        mine = self.write("out/proviso_test.h", "int mine;\n")
        self.assertIn("cannot write out/proviso_test.h",
                      self.proviso("verify", "--tests", "out", "a.c").stdout)
        self.assertEqual(mine.read_text(), "int mine;\n")

    def test_an_edited_problem_stays(self):
        for format in ("smtlib", "tptp"):
            words = ("export", "--format", format, "-o", format, "a.c")
            paths = self.proviso(*words).stdout
            self.assertEqual(self.proviso(*words).stdout, paths)
            path = self.folder / paths.split()[0]
            path.write_text("\n" + path.read_text())
            self.assertIn(path.name, self.refuses(*words))


class Apply(OutputCase):
    def test_keeps_hard_links_and_line_ends(self):
        for end in (b"\r\n", b"\r"):
            path = self.write("loop.c", LOOP.encode().replace(b"\n", end))
            twin = self.folder / f"twin{len(end)}"
            os.link(path, twin)
            self.assertEqual(self.proviso("infer", "--apply", "loop.c").returncode, 0)
            self.assertIn(b"loop invariant", twin.read_bytes())
            self.assertEqual(set(re.findall(rb"\r\n|\r|\n", path.read_bytes())), {end})

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_keeps_the_owner(self):
        path = self.write("loop.c", LOOP)
        os.chown(path, 1234, 5678)
        self.assertEqual(self.proviso("infer", "--apply", "loop.c").returncode, 0)
        self.assertIn("loop invariant", path.read_text())
        self.assertEqual((path.stat().st_uid, path.stat().st_gid), (1234, 5678))

    def test_changes_all_the_files_or_none(self):
        self.write("b.c", LOOP)
        long = self.write("c.c", LOOP.replace("count", "again") + "\n" * 4000)
        os.link(long, self.folder / "twin")
        before = self.contents()
        done = self.with_size_limit(long.stat().st_size + 1, "infer", "--apply", "b.c", "c.c")
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertEqual(self.contents(), before)
