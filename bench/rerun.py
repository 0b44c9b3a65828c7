#!/usr/bin/env python3
"""Times a second run of an unchanged file, beside `clang -fsyntax-only`.

With --edit, also times a run after that one-line edit, made in a copy of --root, beside the cold
run. With --sample, does so for seeded edits that each change a comparison in an `if`, and undoes
each before the next. With --workers, also times a cold run with one worker, and compares the
verdicts.
"""
import argparse
import random
import re
import shutil
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from common import Input, Run, compiler_flags, inputs_of, measure, median_of, new_parser, verify

REPEATS = 11
SHARE_OF_COLD = 20
NEAR_MISSES = {" < ": " <= ", " <= ": " < ", " > ": " >= ", " >= ": " > ", " == ": " != ",
               " != ": " == "}


@dataclass
class Edit:
    file: str
    line: int
    old: str
    new: str


def possible_edits(folder: Path, cold: Run) -> list[Edit]:
    edits = []
    for function in cold.report()["functions"]:
        lines = (folder / function["file"]).read_bytes().splitlines()
        for number in range(function["first_line"], function["last_line"] + 1):
            line = lines[number - 1].decode(errors="replace")
            found = re.match(r"\s*if \(.*?(" + "|".join(NEAR_MISSES) + ")", line)
            if found:
                edits.append(Edit(function["file"], number, found[1], NEAR_MISSES[found[1]]))
    return edits


def time_edit(folder: Path, edit: Edit, cold: Run, run: Callable[[], Run]) -> float:
    path = folder / edit.file
    before = path.read_bytes()
    lines = before.splitlines(keepends=True)
    if edit.old.encode() not in lines[edit.line - 1]:
        raise SystemExit(f"{edit.file}:{edit.line} does not hold {edit.old!r}")
    lines[edit.line - 1] = lines[edit.line - 1].replace(edit.old.encode(), edit.new.encode(), 1)
    path.write_bytes(b"".join(lines))
    edited = run()
    path.write_bytes(before)
    changes = [f"; {name} is now {verdict}" for name, verdict in edited.verdicts().items()
               if cold.verdicts().get(name) != verdict]
    print(f"  {edit.file}:{edit.line}, '{edit.old.strip()}' to '{edit.new.strip()}': "
          f"{edited.seconds:.2f} s, 1/{cold.seconds / edited.seconds:.1f} of the cold run"
          + "".join(changes), flush=True)
    return edited.seconds


def time_sample(folder: Path, count: int, seed: int, cold: Run, run: Callable[[], Run]) -> None:
    edits = possible_edits(folder, cold)
    times = [time_edit(folder, edit, cold, run)
             for edit in random.Random(seed).sample(edits, min(count, len(edits)))]
    if times:
        quick = sum(seconds < cold.seconds / SHARE_OF_COLD for seconds in times)
        print(f"  {quick} of {len(times)} edits take under 1/{SHARE_OF_COLD} of the cold run; "
              f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def benchmark(options: argparse.Namespace, source: Input, scratch: Path) -> bool:
    if options.edit or options.sample:
        source = replace(source, folder=shutil.copytree(source.folder, scratch / "copy"))
    cached = ("--cache-dir", str(scratch / "cache"), "-j", "2")
    rerun = partial(verify, options, source, *cached)
    cold = rerun()
    files = [flag for flag in source.flags if flag.endswith(".c")] + [source.path]
    command = [options.clang, "-fsyntax-only", "-w", *compiler_flags(source.flags), *files]
    # In turns, so that a machine whose speed drifts slows both alike.
    turns = [(rerun(), measure(command, source.folder, options.limit)) for _ in range(REPEATS)]
    warm, clang = (median_of(runs) for runs in zip(*turns))
    bar = 1.5 * clang.seconds + 0.1
    print(f"{source.path} ({cold.report()['verdict']}): cold {cold.seconds:.3f} s, "
          f"{cold.megabytes:.0f} MB; warm {warm.seconds:.3f} s; clang {clang.seconds:.3f} s; "
          f"1.5 x clang + 0.1 s = {bar:.3f} s", flush=True)
    if warm.verdicts() != cold.verdicts():
        print("  THE WARM VERDICTS DIFFER")
    if options.workers:
        alone = verify(options, source, "--cache-dir", str(scratch / "other"), "-j", "1")
        same = "the same" if alone.verdicts() == cold.verdicts() else "DIFFERENT"
        print(f"  -j 1 takes {alone.seconds:.2f} s, so -j 2 is {alone.seconds / cold.seconds:.2f} "
              f"times as fast, with {same} verdicts")
    if options.edit:
        name, line, old, new = options.edit
        time_edit(source.folder, Edit(name, int(line), old, new), cold, rerun)
    time_sample(source.folder, options.sample, options.seed, cold, rerun)
    return warm.seconds < bar


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--clang", default="clang-19")
    parser.add_argument("--edit", nargs=4, metavar=("FILE", "LINE", "OLD", "NEW"))
    parser.add_argument("--sample", type=int, default=0, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", action="store_true")
    options = parser.parse_args()
    inputs, met = inputs_of(options), 0
    for source in inputs:
        with tempfile.TemporaryDirectory() as scratch:
            met += benchmark(options, source, Path(scratch))
    print(f"{met} of {len(inputs)} warm runs take under 1.5 x clang + 0.1 s")


if __name__ == "__main__":
    main()
