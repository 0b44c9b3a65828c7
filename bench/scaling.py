#!/usr/bin/env python3
"""What ten times the code costs in processor time and memory, and what many files cost."""
import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path

from common import Input, Run, measure, median_run, new_parser, verify
from shapes import SHAPES, project_file


def describe(run: Run) -> str:
    return f"{run.processor_seconds:6.2f} s {run.megabytes:4.0f} MB {run.report()['verdict']}"


def ratio(large: float, small: float) -> float:
    return large / max(small, 0.01)


def show_growth(options: argparse.Namespace, names: Iterable[str]) -> None:
    worst = (0.0, "")
    with tempfile.TemporaryDirectory() as scratch:
        source = Input("program.c", ["--no-cache", "-j", "1"], Path(scratch))
        for name in names:
            program, size = SHAPES[name]
            runs = []
            for count in (size, 10 * size):
                (source.folder / source.path).write_text(program(count))
                runs.append(median_run(options.repeats, lambda: verify(options, source)))
            small, large = runs
            time = ratio(large.processor_seconds, small.processor_seconds)
            worst = max(worst, (time, name))
            print(f"{name:14} {size:4}: {describe(small)}; {10 * size:5}: {describe(large)}; "
                  f"{time:4.1f} x the time, {ratio(large.megabytes, small.megabytes):.1f} x the "
                  "memory", flush=True)
    print(f"at most {worst[0]:.1f} times the time, for {worst[1]}")


def show_many_files(options: argparse.Namespace, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch) / f"{i}.c" for i in range(count)]
        for i, path in enumerate(paths):
            path.write_text(project_file(i, count))

        def run(*flags: str) -> Run:
            return measure([options.proviso, "verify", "--json", "--cache-dir", "cache", *flags,
                            *(path.name for path in paths)], Path(scratch), options.limit)

        def show(title: str, later: Run) -> None:
            print(f"{title:22} {describe(later)}, 1/"
                  f"{ratio(first.processor_seconds, later.processor_seconds):.0f} of the first run",
                  flush=True)

        first = run()
        print(f"{f'{count} files':22} {describe(first)}", flush=True)
        show("unchanged", run())
        paths[0].write_text(project_file(0, count).replace("x / 2", "x / 3"))
        show("one of them edited", run())
        show("--function on one", run("--function", "quarter0"))


def main() -> None:
    parser = new_parser(__doc__, takes_lists=False)
    parser.add_argument("--shapes", nargs="*", choices=list(SHAPES), default=list(SHAPES))
    parser.add_argument("--files", type=int, default=2000, help="how many; 0 for none")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    if options.shapes:
        show_growth(options, options.shapes)
    if options.files:
        show_many_files(options, options.files)


if __name__ == "__main__":
    main()
