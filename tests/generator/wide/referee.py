"""Runs programs natively, many to a binary."""
import subprocess
from pathlib import Path

from text import Files

HARNESS = Path(__file__).with_name("harness.c")
FIRST, UNSET = "clang -O0", "clang -O0 with MemorySanitizer"
BUILDS = {
    FIRST: ["clang-19", "-DRULES", "-fsanitize=address,undefined", "-fsanitize-trap=undefined"],
    UNSET: ["clang-19", "-DUNSET", "-fsanitize=memory"],
    "gcc -O0": ["gcc", "-fsanitize=address,undefined", "-fsanitize-undefined-trap-on-error"],
    "gcc -O2": ["gcc", "-O2"],
    "clang -O2": ["clang-19", "-O2"],
}
NO_RETURN = "does not return"  # it exits, or runs on


def command(build, flags, sources, harness):
    return [*BUILDS[build], "-w", "-DNATIVE", *flags, *sources, str(harness), "-lm", "-o", "native"]


def run_natively(build, programs, folder):
    """For each program and input: its checksum, NO_RETURN, or how it fails."""
    if not programs:
        return {}
    harness = folder / f"harness{list(BUILDS).index(build)}.o"
    if not harness.exists():
        subprocess.run([*BUILDS[build], "-c", HARNESS, "-o", harness], check=True)
    sources = Files(programs, {}).write(folder)
    subprocess.run(command(build, programs[0].flags, sources, harness), cwd=folder, check=True)
    output = subprocess.run([folder / "native"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                            text=True, check=True).stdout
    outcomes = {program: {} for program in programs}
    for line in output.splitlines():
        number, a, outcome = line.split(" ", 2)
        outcomes[programs[int(number)]][int(a)] = int(outcome) if outcome[-1].isdigit() else outcome
    return outcomes
