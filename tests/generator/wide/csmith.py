"""A program of Csmith's, as one piece whose checksum covers its globals."""
import itertools
import re
import subprocess
import tempfile
from pathlib import Path

from text import Piece, Program

LIMITS = {"funcs": 2, "block-size": 3, "block-depth": 2, "expr-complexity": 3, "array-dim": 2,
          "array-len-per-dim": 2, "struct-fields": 3, "union-fields": 2}
# No checksum could be proved of a volatile object, or past a loop that has no invariant.
STATEMENTS = ("[statement_prob,statement_assign_prob=100,statement_block_prob=0,"
              "statement_for_prob=0,statement_ifelse_prob=25,statement_return_prob=30,"
              "statement_continue_prob=0,statement_break_prob=0,statement_goto_prob=0,"
              "statement_arrayop_prob=0]\n")
OPTIONS = ["--no-volatiles", "--no-argc", "--concise", "--no-hash-value-printf",
           "--no-const-struct-union-fields", "--probability-configuration", "statements",
           *(word for name, most in LIMITS.items() for word in (f"--max-{name}", str(most)))]
HEADER = """\
#include <float.h>
#include <limits.h>
#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) safe_##name
#include <csmith/safe_math.h>
#ifdef RULES // a member of a packed struct may be misaligned, even if it is not in this run
#define ALIGNMENT(object, is_array) ((is_array) && sizeof(object) >= 16 ? 16 : __alignof__(object))
#define MEMBER(object, is_array, place) (WRONG_IF(ALIGNMENT(object, is_array) < \\
  _Alignof(__typeof__(place)) || ((char *)&place - (char *)&object) % \\
  _Alignof(__typeof__(place)), "the member may be misaligned"), &place)
#else
#define MEMBER(object, is_array, place) &place
#endif
#define transparent_crc(value, name, flag) (h = h * 31 + (value) + ((uint64_t)(value) >> 32))"""
FILE_SCOPE_NAME = re.compile(r"\b(g_\d+|func_\d+|[SU]\d+)\b")
UNWANTED = re.compile(r"#include|^//|__undefined|platform_main|crc32_gentab|int print_hash|^\s*$")
OVER_AN_ARRAY = re.compile(r"\s*for \((\w) = 0; \1 < (\d+); \1\+\+\)$")
GLOBAL = re.compile(r"static (?P<type>[^=(]*)(?P<name>\$g_\d+)(?P<sizes>\S*) = (?P<value>.*);")
MEMBER_ADDRESS = re.compile(r"(?<![&\w)\]])&((\$?[glp]_\d+)(\[\w+\])*(?:\.f\d+)+)")


def with_rules(line):
    """Only inside a function, where the address need not be a constant."""
    return line if not line.startswith((" ", "{ ")) else MEMBER_ADDRESS.sub(
        lambda found: f"MEMBER({found[2]}, {int(bool(found[3]))}, {found[1]})", line)


def restated(line):
    """Stores a global's initial value again, since the simplifier folds only what code stores."""
    found = GLOBAL.match(line)
    if not found or "const" in found["type"].rpartition("*")[2]:
        return []
    indices = [[f"[{index}]" for index in range(int(size))]
               for size in re.findall(r"\d+", found["sizes"])]
    stores = [f"{found['name']}{cell} = start{cell};"
              for cell in map("".join, itertools.product(*indices))]
    return [f"{{ {found['type']}start{found['sizes']} = {found['value']}; {' '.join(stores)} }}"]


def unrolled(lines):
    """Csmith sets and sums arrays in loops, whose body is one line or an indented block."""
    for start, line in enumerate(lines):
        if loop := OVER_AN_ARRAY.match(line):
            opening = lines[start + 1]
            end = lines.index(opening.replace("{", "}"), start + 1) + 1
            turns = [each for turn in range(int(loop[2]))
                     for each in [f"{loop[1]} = {turn};", *lines[start + 1:end]]]
            return lines[:start] + unrolled(turns + lines[end:])
    return lines


def generate(seed):
    with tempfile.TemporaryDirectory() as folder:  # it leaves a file where it runs
        Path(folder, "statements").write_text(STATEMENTS)
        text = subprocess.run(["csmith", "--seed", str(seed), *OPTIONS], cwd=folder, check=True,
                              stdout=subprocess.PIPE, text=True).stdout
    lines = unrolled([FILE_SCOPE_NAME.sub(r"$\1", line) for line in text.splitlines()
                      if not UNWANTED.search(line)])
    start = lines.index("int main (void)")
    body = [each for line in lines[:start] for each in restated(line)] + lines[start + 2:-2]
    piece = Piece(header=HEADER.splitlines(), first=list(map(with_rules, lines[:start])),
                  body=list(map(with_rules, body)), features={"Csmith"})
    return Program(seed, [piece], is_main=True, twin=0)
