"""A quick run of the generator of lemmas: see tests/generator/lemmas.py."""
import re
import subprocess
import sys

import support


class LemmasTest(support.TestCase):
    def test_proviso_agrees_with_the_evaluator(self):
        done = subprocess.run([sys.executable, "-B", support.ROOT / "tests/generator/lemmas.py",
                               "--proviso", support.PROVISO, "--count", "40"],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        counts = {what: int(count) for count, what in re.findall(r"(\d+) ([^,\n]+)", done.stdout)}
        self.assertEqual((counts["lemmas"], counts["disagreements"]), (40, 0))
        # Agreement means little unless it is reached on both proofs and bugs.
        self.assertGreaterEqual(counts["likely and proved"], 4)
        self.assertGreaterEqual(counts["false and bug"], 10)
