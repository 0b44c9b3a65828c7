"""Compares proviso's verdicts on random heap programs with their runs under sanitizers."""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from structures import PRELUDE, program

BATCH = 100
MOST_INPUTS = 1024
COMPILER = ["clang-19", "-w", "-fsanitize=address"]
SUPPORT = """\
int turn(void);
void *counted_malloc(size_t size);
void counted_free(void *block);
#define malloc counted_malloc
#define free counted_free
#define while(condition) while (turn() && (condition))
#define for(...) for (__VA_ARGS__) if (turn())
"""


def build(seeds, folder):
    table = ", ".join(f"f{seed}" for seed in seeds)
    (folder / "native.c").write_text(PRELUDE + SUPPORT + "".join(map(program, seeds))
                                     + f"void (*const functions[])(void) = {{{table}}};\n")
    subprocess.run([*COMPILER, "native.c", Path(__file__).with_name("harness.c"), "-o", "native"],
                   cwd=folder, check=True)


def go_wrong(requests, folder):
    """For each index, with its inputs or None for random ones, whether a native run goes wrong."""
    text = "".join(f"{index} -1\n" if inputs is None else
                   f"{index} {len(inputs)} {' '.join(inputs)}\n" for index, inputs in requests)
    done = subprocess.run([folder / "native"], input=text, text=True, capture_output=True,
                          env={"ASAN_OPTIONS": "symbolize=0:leak_check_at_exit=0"}, check=True)
    return [line == "1" for line in done.stdout.split()]


def verify(proviso, seeds, folder):
    (folder / "heaps.c").write_text(PRELUDE + "".join(map(program, seeds)))
    # No sanitizer shows that a dangling pointer is only compared.
    done = subprocess.run([proviso, "verify", "--json", "--no-cache", "-j1", "--infer", "--check",
                           "leak", "--no-check", "dangling", "--timeout", "0.1", "heaps.c"],
                          cwd=folder, text=True, capture_output=True, check=False)
    return {entry["name"]: entry for entry in json.loads(done.stdout)["functions"]}


def request(index, entry):
    """A bug is replayed on its own input."""
    bugs = [goal for goal in entry["goals"] if goal["verdict"] == "bug"]
    if not bugs:
        return index, None
    inputs = bugs[0]["inputs"]
    values = [value for name, value in inputs.items() if re.match("__VERIFIER_nondet_int", name)]
    further = re.findall(r"-?\d+", inputs.get("each further nondet call", ""))
    return index, (values + further * MOST_INPUTS)[:MOST_INPUTS]


def compare(proviso, seeds, folder, counts):
    entries = verify(proviso, seeds, folder)
    build(seeds, folder)
    verdicts = [entries[f"f{seed}"] for seed in seeds]
    results = go_wrong([request(*pair) for pair in enumerate(verdicts)], folder)
    for seed, entry, is_wrong in zip(seeds, verdicts, results, strict=True):
        verdict = entry["verdict"]
        counts[verdict if verdict in ("proved", "bug") else "undecided"] += 1
        if verdict == ("proved" if is_wrong else "bug"):
            counts["disagreements"] += 1
            print(f"false {verdict}: seed {seed}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proviso", type=lambda path: Path(path).resolve(),
                        default="build/proviso")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--show", type=int, metavar="SEED", help="only print that program")
    options = parser.parse_args()
    if options.show is not None:
        print(PRELUDE + program(options.show), end="")
        return 0
    counts = Counter()
    end = options.first + options.count
    with tempfile.TemporaryDirectory() as folder:
        for first in range(options.first, end, BATCH):
            compare(options.proviso, range(first, min(first + BATCH, end)), Path(folder), counts)
    print(f"{options.count} programs, "
          + ", ".join(f"{counts[what]} {what}"
                      for what in ("proved", "bug", "undecided", "disagreements")))
    return 1 if counts["disagreements"] else 0


if __name__ == "__main__":
    sys.exit(main())
