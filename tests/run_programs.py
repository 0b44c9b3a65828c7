#!/usr/bin/env python3
"""Verifies test programs, and compares the verdicts with the expectations written in them.

usage: tests/run_programs.py FILE_OR_FOLDER...

    // flags: --total helper.c     passed to `proviso verify`, run in the file's folder
    // expect: NAME proved         NAME is a function or lemma; * is the whole run
    // expect: NAME bug [KIND]     a goal of that kind fails, with inputs
    // expect: NAME weak [loop | call [CALLEE]]
    // expect: NAME unknown        or unsupported, or not-proved for anything but proved
    // expect: error [WORDS]       the input is rejected, with these words in the message
    // expect: warning CODE

A header, or a file that a neighbour names in its flags, needs no expectation.
"""
import re
import shlex
import sys
from pathlib import Path

import support

SUFFIXES = {".c", ".imp", ".gcl", ".pvl"}


def directives(path, name):
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return re.findall(rf"^// {name}: *(.+?)\s*$", text, re.M)


def is_companion(path):
    return any(path.name in flags for other in path.parent.iterdir() if other.suffix in SUFFIXES
               for flags in directives(other, "flags"))


def unit_meets(unit, verdict, detail=None, callee=None):
    if verdict == "not-proved":
        return unit["verdict"] != "proved"
    if unit["verdict"] != verdict or not detail:
        return unit["verdict"] == verdict
    goals = [goal for goal in unit["goals"] if goal["verdict"] == verdict]
    if verdict == "weak":
        return any(blame["kind"] == detail and callee in (None, blame.get("name"))
                   for goal in goals for blame in goal["blame"])
    return any(goal["kind"] == detail and (verdict != "bug" or "inputs" in goal) for goal in goals)


def meets(report, expectation):
    name, *words = expectation.split()
    diagnostics = report["diagnostics"]
    if name == "error":
        return report["verdict"] == "error" and any(
            each["severity"] == "error" and " ".join(words) in each["message"]
            for each in diagnostics)
    if name == "warning":
        return any(each["severity"] == "warning" and [each["code"]] == words
                   for each in diagnostics)
    units = report["functions"] + report["lemmas"]
    if name == "*":
        goals = [goal for unit in units for goal in unit.get("goals", [])]
        units = [{"verdict": report["verdict"], "goals": goals}] if units else []
    else:
        units = [unit for unit in units if unit["name"] == name]
    return bool(units) and all(unit_meets(unit, *words) for unit in units)


def describe(report):
    """What the verifier said, leaving out what it proved."""
    for each in report["diagnostics"]:
        yield f"{each['line']}: {each['severity']}: {each['message']}"
    for unit in report["functions"] + report["lemmas"]:
        if unit["verdict"] != "proved":
            reason = unit.get("unsupported", {}).get("text", unit.get("message", ""))
            yield f"{unit['name']}: {unit['verdict']} {reason}"
        for goal in unit.get("goals", []):
            if goal["verdict"] != "proved":
                yield f"  {goal['line']}: {goal['verdict']} {goal['kind']}: {goal['text']}"


def problems_of(path):
    expectations = directives(path, "expect")
    if not expectations:
        return [] if is_companion(path) else ["it has no `// expect:` line"]
    flags = shlex.split(" ".join(directives(path, "flags")))
    try:
        report = support.report_of(support.run("verify", "--json", "--no-cache", "-j", "1", *flags,
                                               path.name, cwd=path.parent))
    except (AssertionError, ValueError) as failure:
        return [f"no report: {failure}"]
    missed = [f"expected {each}" for each in expectations if not meets(report, each)]
    return missed and missed + list(describe(report))


def main(places):
    paths = [path for place in map(Path, places)
             for path in ([place] if place.is_file() else sorted(place.rglob("*")))
             if path.suffix in SUFFIXES]
    if not paths:
        return __doc__
    failed = 0
    for path in paths:
        problems = problems_of(path)
        failed += bool(problems)
        if problems:
            print(f"FAILED {path}", *problems, sep="\n  ", flush=True)
    print(f"{len(paths) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
