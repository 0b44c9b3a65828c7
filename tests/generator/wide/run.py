#!/usr/bin/env python3
"""Tests proviso against gcc and clang, on seeded random programs that use the awkward parts of C.

A program that fails natively, or whose result is not the one claimed, may not be proved. A program
that no native run faults may have no bug. The status is 1 if there is a disagreement.
"""
import argparse
import itertools
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

import compose
import csmith
from compose import ROUND
from judge import Plan, examine
from referee import BUILDS, HARNESS, command
from text import Files


def shrink(plan, cases):
    """For each case a smaller one with the same finding. All take their turns together."""
    best = {case.program.seed: case for case in cases}
    active = dict(best)
    while active:
        trials = {}
        for seed, case in active.items():
            pieces = [piece for piece in case.program.pieces if not piece.is_closing]
            variants = [case.program.without([piece]) for piece in pieces]
            trials.update({(seed, tuple(each.pieces)): each for each in variants if each.pieces})
        smaller = {}
        for trial in examine(plan, list(trials.values())):
            seed, finding = trial.program.seed, trial.finding()
            wanted = best[seed].finding()
            if finding and (finding.kind, finding.cause) == (wanted.kind, wanted.cause):
                smaller.setdefault(seed, []).append(trial)
        active = {seed: min(found, key=lambda trial: len(trial.program.pieces))
                  for seed, found in smaller.items()}
        best.update(active)
    return list(best.values())


def keep(plan, case, folder):
    """Writes the program alone, with a script that shows both sides."""
    program, finding = case.program, case.finding()
    sources = Files([program], {program: case.results}).write(folder)
    (folder / HARNESS.name).write_text(HARNESS.read_text())
    lines = [f"# {finding.kind}: {' '.join(finding.message.split())}", 'cd "$(dirname "$0")"',
             shlex.join(plan.command(sources, program))]
    lines += [f"echo {build}; {shlex.join(command(build, program.flags, sources, HARNESS.name))}"
              " && ./native 2>/dev/null" for build in BUILDS]
    (folder / "show.sh").write_text("\n".join(lines) + "\n")


def tally(counts, case):
    counts["programs"] += 1
    counts[case.verdict()] += 1
    counts["that fail natively"] += any(not isinstance(each, int) for _, _, each in case.runs())
    counts["false claims refuted"] += any(goal.get("name") == "twin" for goal in case.goals("bug"))
    counts["excused from false bugs"] += case.program.is_doubtful()
    counts["disagreements"] += bool(case.finding())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proviso", type=Path, default=Path(__file__).parents[3] / "build/proviso")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="of programs")
    parser.add_argument("--size", type=int, default=2, help="about how many steps in each")
    parser.add_argument("--timeout", type=float, default=0.02, help="for each goal")
    parser.add_argument("--csmith", action="store_true", help="take the programs from Csmith")
    parser.add_argument("--shrink", action="store_true", help="make each finding smaller")
    parser.add_argument("--keep", type=Path, default=Path("build/findings"),
                        help="the folder that gets a reproducer for each finding")
    options = parser.parse_args()
    counts = Counter(programs=0, disagreements=0)
    with tempfile.TemporaryDirectory() as folder:
        plan = Plan(options.proviso.resolve(), Path(folder), options.timeout,
                    ["--function", "main"] * options.csmith)
        seeds = range(options.first, options.first + options.count)
        try:
            for _, group in itertools.groupby(seeds, lambda seed: seed // ROUND):
                with plan.timing("generator"):
                    programs = [csmith.generate(seed) if options.csmith
                                else compose.generate(seed, options.size) for seed in group]
                cases = examine(plan, programs)
                found = [case for case in cases if case.finding()]
                for case in shrink(plan, found) if options.shrink else found:
                    seed, finding = case.program.seed, case.finding()
                    keep(plan, case, options.keep / str(seed))
                    print(f"{finding.kind}: seed {seed}: {finding.message} "
                          f"[{', '.join(sorted(case.program.features()))}]", flush=True)
                for case in cases:
                    tally(counts, case)
        finally:
            print(f"next seed: {options.first + counts['programs']}")
            print("milliseconds for each program: " + ", ".join(
                f"{tool} {1000 * seconds / max(1, counts['programs']):.1f}"
                for tool, seconds in plan.seconds.items()))
            print(", ".join(f"{count} {what}" for what, count in sorted(counts.items())))
    return 1 if counts["disagreements"] else 0


if __name__ == "__main__":
    sys.exit(main())
