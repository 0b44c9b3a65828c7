"""What the Python tests share: running the program under test in a scratch folder."""
import contextlib
import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROVISO = str(Path(os.environ.get("PROVISO", ROOT / "build" / "proviso")).resolve())
EXAMPLES = ROOT / "examples"
# A worker's crash costs only a goal, so a sanitizer's report must be looked for.
SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: |(?:GLib|GIO)\S*-CRITICAL")
# Running `vast` for real takes more statements than a search may walk.
VAST = "unsigned g;\n//@ assigns g;\nvoid level0(void) { g = 3 * g + 1; }\n" + "".join(
    f"//@ assigns g;\nvoid level{n + 1}(void) {{ {f'level{n}(); ' * 30}}}\n" for n in range(3)
) + "//@ assigns g;\nvoid vast(int n) { if (n == 777777) level3(); }\n"


def run(*arguments, cwd=None, stdin=None, env=None, timeout=240):
    """Runs proviso, by default with a cache of its own, and returns the finished process."""
    with tempfile.TemporaryDirectory() as cache:
        done = subprocess.run([PROVISO, *map(str, arguments)], cwd=cwd, input=stdin or "",
                              env={**os.environ, "XDG_CACHE_HOME": cache, **(env or {})},
                              capture_output=True, encoding="utf-8", errors="replace",
                              timeout=timeout)
    assert not SANITIZER_REPORT.search(done.stderr), done.stderr
    return done


def report_of(done):
    """The JSON document that a run printed, checked against its exit status."""
    assert done.returncode in (0, 1, 2), f"status {done.returncode}\n{done.stdout}{done.stderr}"
    report = json.loads(done.stdout)
    assert done.returncode == {"proved": 0, "error": 2}.get(report["verdict"], 1), done
    return report


def session_members(session):
    """The parent of each live process of the session."""
    members = {}
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent, _, its_session = status.read_text().rpartition(")")[2].split()[:4]
            if int(its_session) == session and state != "Z":
                members[int(status.parent.name)] = int(parent)
    return members


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class TestCase(unittest.TestCase):
    """Each test gets an empty folder, `self.folder`, in which proviso runs."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def proviso(self, *arguments, **options):
        return run(*arguments, cwd=self.folder, **options)

    def verify(self, *arguments, **options):
        """The report of `proviso verify --json`."""
        return report_of(self.proviso("verify", "--json", *arguments, **options))
