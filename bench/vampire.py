#!/usr/bin/env python3
"""Runs Vampire on the exported problems of .gcl loops, and counts those that it solves.

In the mode `invariants`, a problem counts if symbol elimination yields a consequence that speaks
of a variable which the loop changes.
"""
from __future__ import annotations

import argparse
import re
import shlex
import tempfile
from pathlib import Path

import common

ELIMINATION = ["--show_symbol_elimination", "on", "--avatar", "off", "-nm", "0", "-updr", "off"]


def invariants(problem: str, output: str) -> list[str]:
    changing = re.findall(r"tff\((\w+?)_at__type", problem)
    consequences = re.findall(r"^tff\(inv\d+, *claim, *(.*?)\)\.$", output, re.M | re.S)
    return [each for each in consequences
            if any(re.search(rf"\b{name}_?\b", each) for name in changing)]


def solve(options: argparse.Namespace, source: common.Input, mode: str) -> tuple[bool, float]:
    problem = common.measure([options.proviso, "export", "--format", "tptp", "--mode", mode,
                              *source.flags, source.path], source.folder, options.limit).output
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "loop.p").write_text(problem)
        run = common.measure([options.vampire, "-t", "0", "-p", "off", *options.vampire_flags,
                              *(ELIMINATION if mode == "invariants" else []), "loop.p"],
                             Path(folder), options.seconds)
    solved = (bool(invariants(problem, run.output)) if mode == "invariants"
              else "SZS status Theorem" in run.output)
    return solved, run.processor_seconds


def main() -> None:
    parser = common.new_parser(__doc__)
    parser.add_argument("--vampire", type=lambda path: str(Path(path).resolve()), required=True)
    parser.add_argument("--vampire-flags", type=shlex.split, default=[])
    parser.add_argument("--seconds", type=float, default=10, help="for each problem")
    parser.add_argument("--modes", nargs="+", default=["verification", "termination", "invariants"])
    options = parser.parse_args()
    sources = common.inputs_of(options)
    for mode in options.modes:
        count = 0
        for source in sources:
            solved, seconds = solve(options, source, mode)
            count += solved
            print(f"{mode}\t{source.path}\t{'yes' if solved else 'no'}\t{seconds:.2f}", flush=True)
        print(f"{mode}: {count} of {len(sources)}")


if __name__ == "__main__":
    main()
