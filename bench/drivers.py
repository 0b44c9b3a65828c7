#!/usr/bin/env python3
"""Builds and runs the test driver of each bug that proviso reports: all must fail natively.

With --frama-c it also lists the files on which Frama-C/WP and proviso differ.
"""
import argparse
import tempfile
from collections import Counter
from typing import Any

from common import Input, inputs_of, measure, new_parser, verify
from frama_c import frama_c, frama_c_proves

PASSED, UNDECIDED = 0, 77


def outcome(options: argparse.Namespace, source: Input, goal: dict[str, Any]) -> str:
    if "command" not in goal.get("test", {}):
        return "are missing"
    build, _, run = goal["test"]["command"].rpartition(" && ")
    if measure(["sh", "-c", build], source.folder, options.limit).status != 0:
        return "do not build"
    status = measure(["sh", "-c", run], source.folder, options.limit).status
    return {PASSED: "pass", UNDECIDED: "cannot tell"}.get(status, "fail")


def examine(options: argparse.Namespace, source: Input, counts: Counter[str]) -> str:
    """Returns proviso's verdict."""
    with tempfile.TemporaryDirectory() as folder:
        report = verify(options, source, "--no-cache", "-j", str(options.jobs),
                        "--tests", folder).report()
        for goal in (goal for unit in report["functions"] for goal in unit["goals"]):
            if goal["verdict"] in options.verdicts and "follows" not in goal:
                result = outcome(options, source, goal)
                counts[f"{goal['verdict']} drivers {result}"] += 1
                if result != "fail":
                    print(f"{source.path}:{goal['line']}: {goal['kind']}: {goal['verdict']} drivers"
                          f" {result}: {goal.get('test', {}).get('notes', '')}", flush=True)
    verdict: str = report["verdict"]
    return verdict


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("-j", "--jobs", type=int, default=2)
    parser.add_argument("--weak", dest="verdicts", action="store_const", const=["bug", "weak"],
                        default=["bug"], help="also run the drivers of weak contracts")
    parser.add_argument("--frama-c", action="store_true")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for source in inputs_of(options):
        verdict = examine(options, source, counts)
        counts[f"files {verdict}"] += 1
        if options.frama_c:
            proves = frama_c_proves(frama_c(options, source))
            counts["files proved by Frama-C"] += proves
            if proves != (verdict == "proved"):
                counts["files where the two differ"] += 1
                print(f"{source.path}: {verdict} here, {'' if proves else 'not '}proved by Frama-C",
                      flush=True)
    for what, count in sorted(counts.items()):
        print(f"{count:6} {what}")
    return any("drivers" in what and not what.endswith("fail") for what in counts)


if __name__ == "__main__":
    raise SystemExit(main())
