"""A quick run of the generator: see tests/generator/run.py."""
import re
import subprocess
import sys

import support


class GeneratorTest(support.TestCase):
    def test_proviso_agrees_with_the_compiler(self):
        done = subprocess.run([sys.executable, "-B", support.ROOT / "tests/generator/run.py",
                               "--proviso", support.PROVISO, "--first", "10", "--count", "30",
                               "--size", "5", "--trees", "3", "--drivers", "1"],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        counts = {what: int(count) for count, what in re.findall(r"(\d+) ([^,\n]+)", done.stdout)}
        self.assertEqual((counts["programs"], counts["trees"], counts["disagreements"]), (30, 6, 0))
        # Agreement means little unless it is reached on both proofs and bugs.
        self.assertGreaterEqual(counts["programs proved"], 5)
        self.assertGreaterEqual(counts["goals bug"], 10)
