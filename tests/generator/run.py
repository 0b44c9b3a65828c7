#!/usr/bin/env python3
"""Tests proviso against the compiler, on seeded random C functions with contracts.

Nothing that is proved may fail natively, every bug must, and the interpreter must agree with the
compiler. Needs build/proviso and build/interpret. The status is 1 if there is a disagreement.
"""
import argparse
import copy
import sys
import tempfile
from pathlib import Path

from judge import Plan, examine
from programs import SIZE, generate

BATCH = 25
BYTES_EVERY = 4  # views of bytes may change how a whole file is modelled, so few batches have them


def smaller_programs(program):
    """Copies without one statement, or with one replaced by its body."""
    def blocks(variant):
        tops = variant.body + variant.helper
        return [variant.body, variant.helper] + [block for top in tops for node in top.walk()
                                                 for block in node.blocks]

    for number, block in enumerate(blocks(program)):
        for index, node in enumerate(block):
            if node.kind == "label" or (number < 2 and index == len(block) - 1):
                continue
            for keeps_body in [False] + [True] * (node.kind == "if"):
                variant = copy.deepcopy(program)
                own = blocks(variant)[number]
                own[index:index + 1] = own[index].blocks[0] if keeps_body else []
                variant.name = f"f{program.seed}_{number}_{index}_{int(keeps_body)}"
                if not any(inner.kind == "call" for top in variant.body for inner in top.walk()):
                    variant.helper = []
                yield variant


def shrink(plan, finding):
    kind = finding.kind
    while True:
        variants = list(smaller_programs(finding.program))
        trial = Plan(plan.proviso, plan.folder, kind not in ("interpreter", "tree"),
                     len(variants) * (kind == "tree"), len(variants) * (kind == "driver"),
                     plan.is_strict, plan.timeout)
        found = [each for each in examine(trial, variants) if each.kind == kind] if variants else []
        if not found:
            return finding
        finding = min(found, key=lambda each: each.program.size())


def search(plan, seeds, size):
    """Yields each Finding."""
    for number in range(seeds[0] // BATCH, seeds[-1] // BATCH + 1):
        own = [seed for seed in range(number * BATCH, (number + 1) * BATCH) if seed in seeds]
        has_bytes = number % BYTES_EVERY == 1
        yield from examine(plan, [generate(seed, has_bytes, size) for seed in own])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proviso", type=Path, default=Path(__file__).parents[2] / "build/proviso")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="of programs")
    parser.add_argument("--size", type=int, default=SIZE, help="about how many statements in each")
    parser.add_argument("--trees", type=int, default=1,
                        help=f"check King's properties on this many of every {BATCH} programs")
    parser.add_argument("--drivers", type=int, default=0,
                        help=f"build and run this many test drivers for every {BATCH} programs")
    parser.add_argument("--timeout", type=float, default=Plan.timeout, help="for each goal")
    parser.add_argument("--no-verify", action="store_true", help="leave out proofs and bugs")
    parser.add_argument("--strict", action="store_true", help="also report what is left undecided")
    parser.add_argument("--shrink", action="store_true", help="make each finding smaller")
    parser.add_argument("--stop", action="store_true", help="at the first finding")
    parser.add_argument("--keep", type=Path, help="save the program of each finding in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        plan = Plan(options.proviso.resolve(), Path(folder), not options.no_verify, options.trees,
                    options.drivers, options.strict, options.timeout)
        plan.counts["disagreements"] = 0
        try:
            seeds = range(options.first, options.first + options.count)
            for finding in search(plan, seeds, options.size):
                plan.counts["disagreements"] += 1
                finding = shrink(plan, finding) if options.shrink else finding
                print(f"{finding.kind}: seed {finding.program.seed}: {finding.message}", flush=True)
                if options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    (options.keep / f"{finding.program.seed}.c").write_text(finding.source)
                if options.stop:
                    break
        finally:
            print(", ".join(f"{count} {what}" for what, count in sorted(plan.counts.items())))
    return 1 if plan.counts["disagreements"] else 0


if __name__ == "__main__":
    sys.exit(main())
