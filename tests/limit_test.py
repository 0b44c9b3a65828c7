"""--time-limit, signals, findings that come early, and workers that hang or die.

A test that needs work done in time doubles the limit until it is, so none depends on speed.
"""
import contextlib
import json
import os
import resource
import signal
import subprocess

import support
from support import eventually, session_members

# With this budget, the work on `hard` outlasts any test.
ENDLESS = ("--timeout", "5000")
HARD = """/*@ requires 0 < x < 1000000 && 0 < y < 1000000 && 0 < z < 1000000;
    ensures x * x * x + y * y * y != z * z * z; */
int hard(int x, int y, int z) { return x + 1; }
"""
EASY = """//@ requires n < 100;
int right(int n) { return n + 1; }
int wrong(int n) { return n + 2; }
"""
# The shortest function starts first.
LONG_EASY = EASY.replace("{", "{" + " " * 300)


def entries(report):
    return {entry["name"]: entry for entry in report["functions"]}


def verdicts(report):
    return {name: entry["verdict"] for name, entry in entries(report).items()}


def kill_descendants(leader, depth):
    parents, level = session_members(leader), {leader}
    for _ in range(depth):
        level = {member for member, parent in parents.items() if parent in level}
    for member in level:
        with contextlib.suppress(ProcessLookupError):
            os.kill(member, signal.SIGKILL)


class TimeLimit(support.TestCase):
    def within_limit(self, is_enough, *arguments, command="verify"):
        for limit in (1, 2, 4, 8, 16, 32):
            done = self.proviso(command, "--json", "--time-limit", limit, *arguments)
            report = json.loads(done.stdout)
            if is_enough(report):
                return report
        self.fail(report)

    def test_a_hard_function_starves_no_other(self):
        self.write("a.c", HARD + LONG_EASY)
        expected = {"hard": "unknown", "right": "proved", "wrong": "bug"}
        report = self.within_limit(
            lambda report: verdicts(report) == expected,
            *ENDLESS, "-j1", "--sarif", "a.sarif", "--html", "a.html", "a.c")
        self.assertEqual(report["cut_off"], "time-limit")
        self.assertEqual(entries(report)["hard"]["message"],
                         "the time limit cut off the work on 'hard'")
        self.assertNotIn("cut_off", entries(report)["right"])
        self.assertIn('"cut-off"', (self.folder / "a.sarif").read_text())
        self.assertIn("cut off the work", (self.folder / "a.html").read_text())

    def test_what_is_decided_is_kept_and_what_is_cut_off_is_not_cached(self):
        self.write("a.c", HARD.replace("x + 1", "(x + 1) / (y - 1)"))
        expected = {("overflow", "proved", None), ("division", "bug", None),
                    ("ensures", "unknown", True)}
        for _ in range(2):
            self.within_limit(
                lambda report: expected == {(goal["kind"], goal["verdict"], goal.get("cut_off"))
                                            for entry in report["functions"]
                                            for goal in entry["goals"]},
                *ENDLESS, "--cache-dir", "cache", "a.c")

    def test_a_limit_that_is_not_reached_changes_nothing(self):
        self.write("a.c", EASY)
        self.write("proviso.ini", "time-limit = 1e9\n")
        limited = self.verify("a.c")
        self.assertNotIn("cut_off", limited)
        self.assertEqual(limited["functions"], self.verify("--no-config", "a.c")["functions"])

    def test_a_file_that_is_never_read(self):
        os.mkfifo(self.folder / "never.h")
        self.write("a.c", '#include "never.h"\n')
        report = self.verify("--time-limit", "0.2", "--sarif", "a.sarif", "a.c")
        self.assertEqual((report["verdict"], report["cut_off"]), ("unknown", "time-limit"))
        self.assertTrue((self.folder / "a.sarif").exists())

    def test_the_baseline_keeps_the_entries_of_what_was_cut_off(self):
        self.write("a.c", HARD + EASY)
        old = "a.c\thard\tensures\tx\tunknown\t0123456789abcdef"
        self.write("base", f"# proviso baseline, version 1\n{old}\n")
        report = self.within_limit(
            lambda report: [*verdicts(report).values()] == ["unknown", "proved", "bug"],
            *ENDLESS, "--baseline", "base", "--update-baseline", "a.c")
        self.assertEqual((report["baseline"]["new"], report["baseline"]["gone"]), (0, []))
        recorded = (self.folder / "base").read_text()
        self.assertIn(old, recorded)
        self.assertIn("a.c\thard\tcut-off\t", recorded)

    def test_a_callee_whose_calls_were_not_tried_gets_no_bug(self):
        self.write("a.c", "//@ assigns \\nothing;\nint get(int *p) { return *p; }\n"
                          "//@ assigns \\nothing;\nint first(int *p) { return get(p); }\n"
                          "int main(void) { int n = 0; return first(&n); }\n")
        limit, report = 0.02, {"cut_off": True}
        while "cut_off" in report:
            report = self.verify("--whole-program", "--time-limit", limit, "a.c")
            self.assertIn(report["verdict"], ("unknown", "proved"))
            limit *= 1.5
        self.assertEqual(report["verdict"], "proved")

    def test_infer_gives_what_it_has(self):
        self.write("a.c", HARD + "//@ requires n >= 0; ensures \\result == n;\n"
                                 "int up(int n) { int i = 0; while (i < n) i++; return i; }\n")
        self.within_limit(lambda report: verdicts(report) == {"hard": "unknown", "up": "proved"},
                          *ENDLESS, "--apply", "a.c", command="infer")
        self.assertIn("loop invariant", (self.folder / "a.c").read_text())

    def processor_time(self, source):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        self.verify("--timeout", "1", self.write("a.c", source))
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    def test_the_work_on_a_goal_takes_at_most_twice_the_timeout(self):
        self.assertLess(self.processor_time(HARD), 2.5 + 2 * self.processor_time(EASY))


class Signals(support.TestCase):
    def start(self, *arguments, stderr=subprocess.DEVNULL):
        process = subprocess.Popen(
            [support.PROVISO, "verify", "--no-cache", *ENDLESS, *arguments], cwd=self.folder,
            stdout=subprocess.PIPE, stderr=stderr, text=True, start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def test_a_finding_comes_early_and_once_and_ctrl_c_writes_the_reports(self):
        self.write("a.c", HARD + EASY)
        process = self.start("-j2", "--sarif", "a.sarif", "a.c")
        self.assertRegex(process.stdout.readline(), r"^a\.c:6:\d+: bug")
        os.killpg(process.pid, signal.SIGINT)
        rest = process.stdout.read()
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertNotIn(": bug:", rest)
        self.assertIn("unknown: a signal cut off the work on 'hard'", rest)
        self.assertRegex(rest, r"wrong +bug")
        self.assertIn('"overflow"', (self.folder / "a.sarif").read_text())

    def test_a_log_gets_a_line_every_ten_seconds(self):
        self.write("a.c", HARD)
        process = self.start("--json", "a.c", stderr=subprocess.PIPE)
        self.assertRegex(process.stderr.readline(), r"^proviso: \d+ s: 0 of 1 done; running hard$")

    def test_an_interrupted_run_does_not_accept_what_it_left(self):
        self.write("a.c", HARD)
        process = self.start("--json", "--baseline", "base", "--update-baseline", "a.c")
        eventually(lambda: len(session_members(process.pid)) >= 3)
        process.terminate()
        self.assertEqual(json.load(process.stdout)["cut_off"], "signal")
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertNotIn("hard", (self.folder / "base").read_text())

    def test_a_worker_that_dies_is_reported(self):
        self.write("a.c", HARD)
        for depth, said in ((2, "the worker that verified it crashed"), (3, "a worker died")):
            process = self.start("--json", "a.c")
            eventually(lambda: kill_descendants(process.pid, depth) or process.poll() is not None)
            self.assertIn(said, process.stdout.read())
