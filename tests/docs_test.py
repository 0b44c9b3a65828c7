"""Runs every `console` block of the README and the manual, and compares its output.

A page's commands run in order, in a folder that holds a copy of examples/. Times and counts of
random tests are ignored, and a line `...` stands for any lines. `tests/docs_test.py PAGE...` writes
the real output into the pages, wherever it differs.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import support

PAGES = [support.ROOT / "README.md", *sorted((support.ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
VARYING = re.compile(r"\d+\.\d+(?= s\b)|(?<=nor in )\d+(?= tests)")
PROGRESS = re.compile(r"^proviso: \d+ s: .*\n", re.M)
# A command goes on after a backslash.
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def tidy(output):
    return "".join(line.rstrip() + "\n" for line in PROGRESS.sub("", output).rstrip().splitlines())


def matches(shown, output):
    shown, output = (VARYING.sub("N", tidy(text)) for text in (shown, output))
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line)
                      for line in shown.splitlines(keepends=True))
    return re.fullmatch(pattern, output)


def with_real_output(page):
    """The page's text, with each output that no longer holds replaced by the real one."""
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(support.EXAMPLES, f"{scratch}/examples")
        environment = {**os.environ, "XDG_CACHE_HOME": f"{scratch}/.cache", "LC_ALL": "C.UTF-8",
                       "PARALLEL_HOME": scratch,
                       "PATH": f"{Path(support.PROVISO).parent}:{os.environ['PATH']}"}

        def run(command):
            output = subprocess.run(["bash", "-c", command[1]], cwd=scratch, env=environment,
                                    stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                    stderr=subprocess.STDOUT, text=True, timeout=300).stdout
            return command[0] if matches(command[2], output) else f"$ {command[1]}\n{tidy(output)}"
        return BLOCK.sub(lambda block: COMMAND.sub(run, block[0]), page.read_text())


class Docs(support.TestCase):
    def test_commands_print_what_the_docs_show(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual(page.read_text(), with_real_output(page))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.S)
            for target in re.findall(r"\]\(([^):#]+)[)#]", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_the_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())


if __name__ == "__main__":
    for each in map(Path, sys.argv[1:]):
        each.write_text(with_real_output(each))
