"""Quick runs of the generators: see "Random programs" in docs/building.md."""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import support

WIDE = ["--first", "40", "--count", "25"]
# Stands in for a proviso that has a fault, by changing one verdict into another.
LIAR = """#!/bin/sh
"{proviso}" "$@" | sed -E 's/"verdict": "({old})"/"verdict": "{new}"/; s/"text":/"message": "", &/'
"""


class GeneratorTest(support.TestCase):
    def generate(self, script, *options, proviso=support.PROVISO, status=0):
        """The output, and the counts of its last line."""
        done = subprocess.run([sys.executable, "-B", support.ROOT / "tests/generator" / script,
                               "--proviso", proviso, *options], capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        counts = re.findall(r"(\d+) ([^,]+)", done.stdout.splitlines()[-1])
        return done.stdout, {what: int(count) for count, what in counts}

    def scratch(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def lie(self, old, new, *options):
        folder = self.scratch()
        (folder / "liar").write_text(LIAR.format(proviso=support.PROVISO, old=old, new=new))
        (folder / "liar").chmod(0o755)
        output, _ = self.generate("wide/run.py", "--keep", folder, *options,
                                  proviso=folder / "liar", status=1)
        return output, folder

    def test_proviso_agrees_with_the_compiler(self):
        _, counts = self.generate("run.py", "--first", "10", "--count", "30", "--size", "5",
                                  "--trees", "3", "--drivers", "1")
        self.assertEqual((counts["programs"], counts["trees"], counts["disagreements"]), (30, 6, 0))
        # Agreement means little unless it is reached on both proofs and bugs.
        self.assertGreaterEqual(counts["programs proved"], 5)
        self.assertGreaterEqual(counts["goals bug"], 10)

    def test_it_agrees_on_wide_programs(self):
        _, counts = self.generate("wide/run.py", *WIDE, "--keep", self.scratch())
        self.assertEqual((counts["programs"], counts["disagreements"]), (25, 0))
        self.assertGreaterEqual(counts["proved"], 10)
        self.assertGreaterEqual(counts["that fail natively"], 2)
        self.assertGreaterEqual(counts["false claims refuted"], 5)

    def test_it_agrees_on_heap_programs(self):
        _, counts = self.generate("heaps/run.py", "--count", "12")
        self.assertEqual((counts["programs"], counts["disagreements"]), (12, 0))
        self.assertGreaterEqual(counts["proved"], 2)
        self.assertGreaterEqual(counts["bug"], 5)

    def test_no_list_function_that_breaks_its_contract_is_proved(self):
        _, counts = self.generate("heaps/contracts.py", "--count", "6")
        self.assertEqual((counts["functions"], counts["disagreements"]), (6, 0))
        self.assertGreaterEqual(min(counts["proved"], counts["wrong"]), 1)

    def test_the_input_of_a_bug_leaves_out_no_call(self):
        _, counts = self.generate("heaps/run.py", "--first", "1541", "--count", "1")
        self.assertEqual((counts["bug"], counts["disagreements"]), (1, 0))

    def test_it_proves_the_checksums_of_csmith(self):
        _, counts = self.generate("wide/run.py", "--csmith", "--count", "4",
                                  "--keep", self.scratch())
        self.assertGreaterEqual(counts["proved"], 3)
        self.assertGreaterEqual(counts["false claims refuted"], 3)

    def test_false_proofs_are_caught_and_can_be_shown(self):
        output, folder = self.lie("bug|weak|unknown", "proved", *WIDE)
        self.assertRegex(output, r"false proof: .* n = 2 the result is")
        seed = re.search(r"false proof: seed (\d+): .*San.* stops it", output)[1]
        shown = subprocess.run(["sh", folder / seed / "show.sh"], capture_output=True, text=True)
        self.assertIn("stops it", shown.stdout)

    def test_a_false_bug_is_caught_and_shrunk(self):
        output, folder = self.lie("proved", "bug", "--first", "40", "--count", "1", "--shrink")
        self.assertIn("false bug: seed 40:", output)
        self.assertNotRegex((folder / "40/first.c").read_text(), "local_1|term_3")
