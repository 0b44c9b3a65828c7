#!/usr/bin/env python3
"""Checks that --auto assumes no bug away, on seeded mutants of libraries that it proves.

A mutant lacks a test, or has a limit moved by one. Each library ends with an ordinary caller, under
`#ifdef CALLER`, which runs it with sanitizers. Where that fails, the function that it was calling
must not be proved. Needs clang.
"""
import os
import random
import re
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from common import ROOT, Input, new_parser, verify

LIBRARIES = ROOT / "bench/libraries"
SHIFTED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
COMPARISON = r"[^()&|]+ (?:[<>]=?|[!=]=) (?:[^()&|]|\([^()]*\))+?"


@dataclass
class Mutant:
    library: Path
    line: int
    text: str  # of that line

    def source(self) -> str:
        lines = self.library.read_text().splitlines()
        lines[self.line - 1] = self.text
        return "\n".join(lines) + "\n"

    def __str__(self) -> str:
        return f"{self.library.name}:{self.line}: {self.text.strip()}"


def replaced(line: str, found: re.Match[str], text: str) -> str:
    return line[:found.start()] + text + line[found.end():]


def variants(line: str) -> Iterator[str]:
    for found in re.finditer(r"(?<= )[<>]=?(?= )", line):
        yield replaced(line, found, SHIFTED[found[0]])
    for found in re.finditer(r"(?<=[-+<>=] )\d+\b|(?<=\[)\d+(?=\](?! = {|;))", line):
        for step in (-1, 1) if int(found[0]) > 0 else (1,):
            yield replaced(line, found, str(int(found[0]) + step))
    for found in re.finditer(r"(?<=\bif \().*(?=\)( {)?$)", line):
        yield replaced(line, found, "0")
    at_an_end = rf"(?<=\(){COMPARISON} (&&|\|\|) | (&&|\|\|) {COMPARISON}(?=\)( {{)?$)"
    for found in re.finditer(at_an_end, line):
        yield replaced(line, found, "")


def mutants_of(library: Path) -> Iterator[Mutant]:
    code = library.read_text().partition("#ifdef CALLER")[0]
    for number, line in enumerate(code.splitlines(), 1):
        if line.startswith("  "):
            yield from (Mutant(library, number, text) for text in variants(line))


@cache
def runtime_folder() -> str:
    return subprocess.check_output(["clang", "-print-runtime-dir"], text=True).strip()


def failing_function(source: Path) -> str | None:
    """The one that the caller was calling when a sanitizer objected."""
    program = source.with_suffix("")
    subprocess.run(["clang", "-w", "-DCALLER", f"-I{LIBRARIES}", "-fsanitize=address,undefined",
                    "-fno-sanitize-recover=all", "-shared-libsan", f"-Wl,-rpath,{runtime_folder()}",
                    source, "-o", program], check=True)
    try:
        done = subprocess.run([program], capture_output=True, text=True, timeout=20,
                              env={**os.environ, "ASAN_OPTIONS": "symbolize=0:detect_leaks=0"})
    except subprocess.TimeoutExpired:
        return None
    found = re.search(r"^failed in (\w+)$", done.stderr, re.M)
    if done.returncode != 0 and not found:
        sys.exit(f"{source.name} fails outside its library:\n{done.stderr}")
    return found[1] if found else None


def verdicts_on(options: Namespace, source: Path, *flags: str) -> dict[str, str]:
    return verify(options, Input(source.name, ["--auto", "--no-cache"], source.parent),
                  *flags).verdicts()


def judge(options: Namespace, mutant: Mutant, folder: Path) -> str:
    source = folder / mutant.library.name
    source.write_text(mutant.source())
    function = failing_function(source)
    if function is None:
        return "harmless"
    report = verify(options, Input(source.name, ["--auto", "--no-cache"], folder),
                    "--function", function).report()
    verdicts = {each["name"]: each["verdict"] for each in report["functions"]}
    verdict: str = verdicts.get(function, "no answer")
    if verdict != "bug":
        print(f"{verdict:8} {function}, with {mutant}", flush=True)
    return verdict


def main() -> int:
    parser = new_parser(__doc__, takes_lists=False)
    parser.add_argument("libraries", nargs="*", type=Path, default=sorted(LIBRARIES.glob("*.c")))
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    mutants: list[Mutant] = []
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for library in options.libraries:
            source = Path(scratch) / library.name
            source.write_text(library.read_text())
            if failing_function(source) or set(verdicts_on(options, source).values()) != {"proved"}:
                sys.exit(f"{library} must run cleanly, and be proved")
            mutants += mutants_of(library)
        chosen = random.Random(options.seed).sample(mutants, min(options.count, len(mutants)))
        for mutant in chosen:
            tally[judge(options, mutant, Path(scratch))] += 1
    failing = len(chosen) - tally.pop("harmless", 0)
    print(f"{len(chosen)} mutants, of which {failing} fail natively: " +
          ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    return 1 if tally["proved"] else 0


if __name__ == "__main__":
    sys.exit(main())
