#!/usr/bin/env python3
"""Runs proviso and Frama-C/WP side by side, neither with a cache: files proved, time and memory.

Needs Debian's frama-c-base, why3, z3 and cvc4, and `why3 config detect` once.
"""
import argparse
import re
import shlex

from common import Input, Run, compiler_flags, inputs_of, measure, new_parser, verify


def frama_c(options: argparse.Namespace, source: Input) -> Run:
    command = ["frama-c", "-wp", "-wp-prover", "z3,cvc4", "-wp-timeout", "2", "-wp-cache", "none",
               "-wp-par", str(options.jobs)]
    flags = " ".join(source.flags)
    command += [] if "--no-safety" in flags else ["-wp-rte"]
    command += ["-wp-prop=-@lemma"] if "--assume-lemmas" in flags else []
    command += ["-warn-unsigned-overflow"] if "unsigned-overflow" in flags else []
    command += ["-warn-signed-downcast", "-warn-unsigned-downcast"] if "downcast" in flags else []
    if preprocessor := compiler_flags(source.flags):
        command.append(f"-cpp-extra-args={shlex.join(preprocessor)}")
    return measure([*command, source.path], source.folder, options.limit)


def frama_c_proves(run: Run) -> bool:
    goals = re.search(r"Proved goals: +(\d+) / (\d+)", run.output)
    return run.status == 0 and (goals[1] == goals[2] if goals else "No goal" in run.output)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("-j", "--jobs", type=int, default=2)
    options = parser.parse_args()
    inputs = inputs_of(options)
    both: list[tuple[Run, Run]] = []
    ours_proved = theirs_proved = 0
    for source in inputs:
        ours = verify(options, source, "--no-cache", "-j", str(options.jobs))
        theirs = frama_c(options, source)
        verdict, proves = ours.report()["verdict"], frama_c_proves(theirs)
        ours_proved += verdict == "proved"
        theirs_proved += proves
        if verdict == "proved" and proves:
            both.append((ours, theirs))
        print(f"{verdict:11} {ours.seconds:6.2f} s | {'proved' if proves else 'not proved':10} "
              f"{theirs.seconds:6.2f} s | {source.path}", flush=True)
    print(f"\nOf {len(inputs)} files, proviso proves {ours_proved} and Frama-C {theirs_proved}.")
    if not both:
        return
    print(f"On the {len(both)} that both prove:")
    totals = []
    for name, runs in zip(("proviso", "Frama-C"), zip(*both)):
        totals.append(sum(run.seconds for run in runs))
        peak = max(run.megabytes for run in runs)
        print(f"  {name}: {totals[-1]:.2f} s of wall time, at most {peak:.0f} MB a process")
    print(f"  proviso is {totals[1] / totals[0]:.1f} times as fast")


if __name__ == "__main__":
    main()
