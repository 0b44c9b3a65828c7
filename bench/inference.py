#!/usr/bin/env python3
"""Strips every loop annotation, and counts the proofs that inference gets back.

Only files with a loop annotation that are proved as written count. For each that --infer proves,
the annotations are applied, plain verify must prove the result, and Frama-C must parse it.
"""
from __future__ import annotations

import argparse
import re
import shlex
import shutil
import statistics
import tempfile
from pathlib import Path

import common

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
LOOP_ANNOTATION = re.compile(r"/[*/]@(?:[\s@]|//[^\n]*\n)*(?:for [\w, ]+:\s*)?(?:check )?loop\s")


def strip(text: str) -> str:
    return COMMENT.sub(lambda found: "" if LOOP_ANNOTATION.match(found[0]) else found[0], text)


def is_proved(run: common.Run) -> bool:
    return bool(run.report()["verdict"] == "proved")


def check_applied(options: argparse.Namespace, source: common.Input) -> str:
    """What is wrong with the file after --apply, or nothing."""
    command = [options.proviso, "infer", "--apply", "--no-cache", *source.flags, source.path]
    common.measure(command, source.folder, options.limit)
    if not is_proved(common.verify(options, source, "--no-cache")):
        return "not proved after --apply"
    # The copy's own headers must come before Frama-C's, one of which is search.h.
    own_folder = source.flags[-1].replace("-I", "-iquote", 1)
    flags = shlex.join([own_folder, *common.compiler_flags(source.flags)])
    command = ["frama-c", "-no-autoload-plugins", f"-cpp-extra-args={flags}", source.path]
    if shutil.which("frama-c") and common.measure(command, source.folder, options.limit).status:
        return "Frama-C does not parse it"
    return ""


def main() -> int:
    parser = common.new_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="a slower proof is a miss")
    parser.add_argument("--no-apply", action="store_true", help="only count the proofs")
    options = parser.parse_args()
    annotated, faults = 0, 0
    recovered: list[common.Run] = []
    for source in common.inputs_of(options):
        path = (source.folder / source.path).resolve()
        text = path.read_text(encoding="latin-1")
        if strip(text) == text or not is_proved(common.verify(options, source)):
            continue
        annotated += 1
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch) / path.name
            copy.write_text(strip(text), encoding="latin-1")
            stripped = common.Input(str(copy), [*source.flags, f"-I{path.parent}"], source.folder)
            run = common.verify(options, stripped, "--infer", "--no-cache")
            is_recovered = is_proved(run) and run.seconds < options.seconds
            applies = is_recovered and not options.no_apply
            fault = check_applied(options, stripped) if applies else ""
        recovered += [run] if is_recovered else []
        faults += bool(fault)
        print(f"{run.report()['verdict']:8} {run.seconds:6.2f} s {run.megabytes:4.0f} MB "
              f"{source.path} {fault}", flush=True)
    print(f"{len(recovered)} of {annotated} proved again; {faults} wrong after --apply")
    if recovered:
        seconds = [run.seconds for run in recovered]
        print(f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s, "
              f"at most {max(run.megabytes for run in recovered):.0f} MB")
    return 1 if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
