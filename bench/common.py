"""What the benchmarks share: lists of files, and measured runs."""
from __future__ import annotations

import argparse
import csv
import json
import os
import shlex
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LIST_HELP = """\
A list is a source file, or a .tsv file with the columns `path` and `flags`, whose paths start at
--root. Its lines that start with `# flags:` hold flags for every file, and $HERE is its folder."""


@dataclass
class Input:
    path: str
    flags: list[str]
    folder: Path  # where the command runs


@dataclass
class Run:
    seconds: float
    processor_seconds: float
    megabytes: float  # of the largest process
    status: int  # negative if it was killed
    output: str

    def report(self) -> dict[str, Any]:
        """The JSON that proviso printed; an empty report if it printed none."""
        try:
            report: dict[str, Any] = json.loads(self.output)
            return report
        except ValueError:
            return {"verdict": "no answer", "functions": [], "lemmas": []}

    def verdicts(self) -> dict[str, str]:
        report = self.report()
        return {unit["name"]: unit["verdict"] for unit in report["functions"] + report["lemmas"]}


def new_parser(description: str | None, takes_lists: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     epilog=LIST_HELP if takes_lists else None,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--proviso", type=lambda path: str(Path(path).resolve()),
                        default=str(ROOT / "build/proviso"))
    parser.add_argument("--limit", type=float, default=600, help="seconds per run")
    if takes_lists:
        parser.add_argument("lists", nargs="+", type=Path)
        parser.add_argument("--root", type=Path, default=Path())
        parser.add_argument("--flags", type=shlex.split, default=[], help="more, for every file")
        parser.add_argument("--every", type=int, default=1, help="take only every Nth file")
    return parser


def read_list(path: Path, root: Path) -> list[Input]:
    if path.suffix != ".tsv":
        return [Input(str(path), [], root)]
    lines = path.read_text().splitlines()
    shared = " ".join(x.removeprefix("# flags:") for x in lines if x.startswith("# flags:"))
    here = str(path.parent.resolve())
    return [Input(row["path"], [flag.replace("$HERE", here)
                                for flag in shlex.split(f"{shared} {row['flags']}")], root)
            for row in csv.DictReader((x for x in lines if x[:1] != "#"), delimiter="\t")]


def inputs_of(options: argparse.Namespace) -> list[Input]:
    inputs = [each for path in options.lists for each in read_list(path, options.root)]
    return [Input(each.path, each.flags + options.flags, each.folder)
            for each in inputs[::options.every]]


def compiler_flags(flags: Sequence[str]) -> list[str]:
    """Those that are not proviso's own."""
    return [flag for before, flag in zip(["", *flags], flags)
            if flag.startswith(("-I", "-D", "-U", "-std=", "--target=", "-include"))
            or before in ("-I", "-D", "-U", "-include")]


def measure(command: Sequence[str], folder: Path, limit: float) -> Run:
    """Runs the command under GNU time, whose memory figure leaves out this interpreter's own."""
    with tempfile.NamedTemporaryFile("r") as figures, tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(["/usr/bin/time", "-qo", figures.name, "-f", "%U %S %M", *command],
                                 cwd=folder, stdin=subprocess.DEVNULL, stdout=output,
                                 stderr=subprocess.DEVNULL, process_group=0,
                                 env={**os.environ, "PWD": str(folder.resolve())})
        timer = threading.Timer(limit, os.killpg, (child.pid, signal.SIGKILL))
        timer.start()
        try:
            status = child.wait()
        except KeyboardInterrupt:
            os.killpg(child.pid, signal.SIGKILL)
            raise
        finally:
            timer.cancel()
        seconds = time.perf_counter() - start
        user, system, kilobytes = map(float, figures.read().split() or ["0"] * 3)
        output.seek(0)
        return Run(seconds, user + system, kilobytes / 1024, status,
                   output.read().decode(errors="replace"))


def verify(options: argparse.Namespace, source: Input, *flags: str) -> Run:
    return measure([options.proviso, "verify", "--json", *source.flags, *flags, source.path],
                   source.folder, options.limit)


def median_of(runs: Sequence[Run]) -> Run:
    middle = statistics.median_low(each.seconds for each in runs)
    return next(each for each in runs if each.seconds == middle)


def median_run(repeats: int, run: Callable[[], Run]) -> Run:
    return median_of([run() for _ in range(repeats)])
