#!/usr/bin/env python3
"""Times a second run of an unchanged file, beside `clang -fsyntax-only`.

With --edit, also times a run after that one-line edit, made in a copy of --root, beside the cold
run. With --workers, also times a cold run with one worker, and compares the verdicts.
"""
import argparse
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from common import Input, compiler_flags, inputs_of, measure, median_run, new_parser, verify

REPEATS = 5


def edit(path: Path, number: int, old: str, new: str) -> None:
    lines = path.read_bytes().splitlines(keepends=True)
    if old.encode() not in lines[number - 1]:
        raise SystemExit(f"{path.name}:{number} does not hold {old!r}")
    lines[number - 1] = lines[number - 1].replace(old.encode(), new.encode(), 1)
    path.write_bytes(b"".join(lines))


def benchmark(options: argparse.Namespace, source: Input, scratch: Path) -> bool:
    if options.edit:
        source = replace(source, folder=shutil.copytree(source.folder, scratch / "copy"))
    cached = ("--cache-dir", str(scratch / "cache"), "-j", "2")
    cold = verify(options, source, *cached)
    warm = median_run(REPEATS, lambda: verify(options, source, *cached))
    files = [flag for flag in source.flags if flag.endswith(".c")] + [source.path]
    command = [options.clang, "-fsyntax-only", "-w", *compiler_flags(source.flags), *files]
    clang = median_run(REPEATS, lambda: measure(command, source.folder, options.limit))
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
        edit(source.folder / name, int(line), old, new)
        edited = verify(options, source, *cached)
        print(f"  after the edit ({edited.report()['verdict']}): {edited.seconds:.2f} s, "
              f"1/{cold.seconds / edited.seconds:.1f} of the cold run")
    return warm.seconds < bar


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--clang", default="clang-19")
    parser.add_argument("--edit", nargs=4, metavar=("FILE", "LINE", "OLD", "NEW"))
    parser.add_argument("--workers", action="store_true")
    options = parser.parse_args()
    inputs, met = inputs_of(options), 0
    for source in inputs:
        with tempfile.TemporaryDirectory() as scratch:
            met += benchmark(options, source, Path(scratch))
    print(f"{met} of {len(inputs)} warm runs take under 1.5 x clang + 0.1 s")


if __name__ == "__main__":
    main()
