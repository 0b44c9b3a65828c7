#!/usr/bin/env python3
"""Plants faults in the lowering and the proof rules, one at a time, and runs the generator on each.

Every fault must give a disagreement. Needs a build with its `interpret` target; the checkout and
the build are left as they are.
"""
import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import ROOT


@dataclass
class Fault:
    what: str
    file: str
    old: str  # white space aside, it must occur in the file
    new: str


FAULTS = [
    Fault("a narrowing conversion does not wrap", "src/trusted/front/c/lower/operators.c",
          "return c_wrap(lowering, value, type, range); case TYPE_FLOAT:",
          "return value; case TYPE_FLOAT:"),
    Fault("a conversion to _Bool keeps the lowest bit", "src/trusted/front/c/lower/operators.c",
          'g_strcmp0(type->name, "_Bool") == 0', "false"),
    Fault("a signed subtraction is not checked", "src/trusted/front/c/lower/operators.c",
          "kind == EXPR_ADD || kind == EXPR_SUBTRACT || kind == EXPR_MULTIPLY;",
          "kind == EXPR_ADD || kind == EXPR_MULTIPLY;"),
    Fault("a divisor is compared with 99", "src/trusted/front/c/lower/operators.c",
          "EXPR_NOT_EQUAL, right, c_small_at(lowering, 0, range)",
          "EXPR_NOT_EQUAL, right, c_small_at(lowering, 99, range)"),
    Fault("a read of an unset variable is not checked", "src/trusted/front/c/lower/places.c",
          "c_make(lowering, EXPR_IS_SET, type_boolean(), node->range, place, NULL)",
          "expr_boolean(lowering->arena, true)"),
    Fault("the loop rule forgets nothing", "src/trusted/prove/loops.c",
          "path.state = state_havoc(encoder, path.state, &change);", ""),
    Fault("invariants are checked at the top, not after the iteration", "src/trusted/prove/loops.c",
          "check_invariants(run, back, GOAL_INVARIANT_STEP);",
          "check_invariants(run, (Path){back.guard, top}, GOAL_INVARIANT_STEP);"),
    Fault("a call changes no memory", "src/trusted/prove/calls.c",
          "const State *state = state_havoc(encoder, path.state, &change);",
          "const State *state = path.state;"),
    Fault("a frame is compared with the wrong state", "src/trusted/prove/calls.c",
          "frame_holds(walk->encoder, before.state, path.state,",
          "frame_holds(walk->encoder, path.state, path.state,"),
    Fault("the two sides of a branch are swapped where they join", "src/trusted/prove/statements.c",
          "condition, then.state, otherwise.state)", "condition, otherwise.state, then.state)"),
]


def planted(fault: Fault) -> str:
    pattern = r"\s*".join(map(re.escape, fault.old.split()))
    text, count = re.subn(pattern, lambda _: fault.new, (ROOT / fault.file).read_text(), count=1)
    if not count:
        sys.exit(f"{fault.file} no longer has: {fault.old}")
    return text


def build_with(fault: Fault, build: Path, folder: Path) -> None:
    """Links the faulty object before the library, whose own copy of it is then left out."""
    (folder / "faulty.c").write_text(planted(fault))
    entry = next(each for each in json.loads((build / "compile_commands.json").read_text())
                 if Path(each["file"]).resolve() == ROOT / fault.file)
    words = shlex.split(entry["command"])
    subprocess.run([*words[:words.index("-o")], "-w", "-c", folder / "faulty.c",
                    "-o", folder / "faulty.o"], cwd=build, check=True)
    (folder / "share").symlink_to(build / "share")
    for program in ("proviso", "interpret"):
        commands = subprocess.run(["ninja", "-C", build, "-t", "commands", "-s", program],
                                  check=True, capture_output=True, text=True).stdout
        link = shlex.split(next(part for part in commands.split("&&") if " -o " in part))
        place = link.index("-o")
        link[place:place + 2] = [str(folder / "faulty.o"), "-o", str(folder / program)]
        subprocess.run(link, cwd=build, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--count", type=int, default=1000, help="most programs for each fault")
    options = parser.parse_args()
    caught = 0
    for fault in FAULTS:
        with tempfile.TemporaryDirectory() as folder:
            build_with(fault, options.build.resolve(), Path(folder))
            lines = subprocess.run(
                [sys.executable, ROOT / "tests/generator/run.py", "--proviso", f"{folder}/proviso",
                 "--count", str(options.count), "--trees", "0", "--stop"],
                stdout=subprocess.PIPE, text=True).stdout.splitlines()
        found = re.match(r"(false proof|false bug|interpreter): seed (\d+)", "".join(lines[:1]))
        caught += bool(found)
        print(f"{fault.what}: {f'{found[1]} at seed {found[2]}' if found else 'NOT CAUGHT'}",
              flush=True)
    print(f"{caught} of {len(FAULTS)} faults caught")
    return caught < len(FAULTS)


if __name__ == "__main__":
    raise SystemExit(main())
