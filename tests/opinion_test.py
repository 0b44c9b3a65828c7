"""--second-opinion, with programs that stand in for cvc5."""
import os
import shutil
import unittest

import support

RIGHT = ("//@ lemma square: \\forall integer x; x > 3 ==> x * x > x;\n"
         "//@ requires 0 < x < y; ensures \\result > 1;\nint last(int x, int y) { return y; }\n")


class Opinion(support.TestCase):
    def opinions(self, script, folder=None):
        self.write("a.c", RIGHT)
        self.write("bin/cvc5", f"#!/bin/sh\n{script}\n").chmod(0o755)
        path = f"{folder or self.folder / 'bin'}:{os.environ['PATH']}"
        report = self.verify("--second-opinion", "--cache-dir=cache", "a.c", env={"PATH": path})
        return (report["verdict"],
                {goal.get("second_opinion") for unit in report["functions"] + report["lemmas"]
                 for goal in unit["goals"]} - {None},
                [(each["code"], each["line"]) for each in report["diagnostics"]])

    def test_only_unsat_is_agreement(self):
        self.assertEqual(self.opinions("echo unsat"), ("proved", {"agrees"}, []))
        for script in ("exit 1", "true", "echo '(error)'", "echo unsat; exit 1"):
            self.assertEqual(self.opinions(script), ("unknown", {"failed"}, []), script)
        self.assertEqual(self.opinions("echo sat"), ("unknown", {"disagrees"}, []))
        self.assertEqual(self.opinions("echo unknown"),
                         ("proved", {"undecided"}, [("second-opinion", 1), ("second-opinion", 2)]))

    @unittest.skipUnless(shutil.which("cvc5"), "needs cvc5")
    def test_the_real_one_is_run_and_not_one_of_the_projects(self):
        self.assertEqual(self.opinions("exit 1", folder="bin"), ("proved", {"agrees"}, []))
