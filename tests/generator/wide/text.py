"""A program as a list of pieces, and programs as the files of one run.

A program's entry takes `n`. Its input `a` is 0 or 1 as `n` is, and it returns a checksum, `h`.
`n == 2` repeats one of the inputs, so that a false claim about it can stand beside the true ones.
"""
import re
from dataclasses import dataclass, field, replace

INPUTS = (0, 1)
NAME = re.compile(r"\b[a-z]+_\d+")  # with `$` before it, at file scope
PRELUDE = """\
#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef RULES
void broken(const char *rule);
#define WRONG_IF(condition, rule) ((condition) ? broken(rule) : (void)0)
#else
#define WRONG_IF(condition, rule)
#endif
#ifdef UNSET
void use(double value);
#define READS(value) use(value)
#else
#define READS(value)
#endif
"""


@dataclass(eq=False)
class Piece:
    """What one step of the generator wrote: lines for each part of the program."""
    header: list = field(default_factory=list)
    first: list = field(default_factory=list)
    second: list = field(default_factory=list)
    requires: list = field(default_factory=list)
    received: list = field(default_factory=list)  # (parameter, its argument in a native run)
    body: list = field(default_factory=list)
    features: set = field(default_factory=set)
    needs: list = field(default_factory=list)  # earlier pieces, beside those whose names it uses
    is_closing: bool = False  # it stays as long as what it needs does
    varies: bool = False  # the checksum may rightly be one that no native run gives
    is_doubtful: bool = False  # it may rightly fail where no native run does
    has_strings: bool = False  # goals about them need quantifiers, and so more time

    def names(self):
        return set(NAME.findall(" ".join(self.header + self.first + self.second + self.requires
                                         + self.body + [" ".join(each) for each in self.received])))


@dataclass(eq=False)
class Program:
    seed: int
    pieces: list
    flags: tuple = ()
    is_main: bool = False
    twin: int = None  # the input that `n == 2` repeats, if any

    def lines(self, part):
        return [line for piece in self.pieces for line in getattr(piece, part)]

    def features(self):
        return set(self.lines("features")) | set(self.flags) | ({"main"} if self.is_main else set())

    def is_doubtful(self):
        return any(piece.is_doubtful for piece in self.pieces)

    def input_of(self, n):
        return self.twin if n == 2 else n

    def without(self, unwanted):
        """A copy that lacks these pieces, and all that depend on them."""
        kept, known, lost = [], set(), set()
        for piece in self.pieces:
            names = piece.names()
            if ((piece in unwanted and not piece.is_closing) or names & lost
                    or any(other not in kept for other in piece.needs)):
                lost |= names - known
            else:
                kept.append(piece)
            known |= names
        return replace(self, pieces=kept)

    def entry(self, results):
        """`results` has the checksum of each input that has one."""
        received = self.lines("received")
        parameters = ["int n"] + ["char **words"] * self.is_main + [each for each, _ in received]
        arguments = ["n"] + ["0"] * self.is_main + [each for _, each in received]
        name = "main" if self.is_main else "$entry"
        clauses = [f"requires 0 <= n <= {1 if self.twin is None else 2}"]
        clauses += [f"requires {each}" for each in self.lines("requires")]
        if results:  # as one goal, since each that stays open is costly
            low, high = min(results), max(results)
            clauses.append(f"ensures same: {low} <= n <= {high} ==> "
                           f"\\result == (n == {low} ? {results[low]} : {results[high]})")
        if self.twin in results:
            clauses.append(f"ensures twin: n == 2 ==> \\result != {results[self.twin]}")
        return [*["#ifdef NATIVE", "#define main $entry", "#endif"] * self.is_main,
                "/*@", *(f"  {clause};" for clause in clauses), "*/",
                f"int {name}({', '.join(parameters)}) {{",
                f"  int a = {'n == 1' if self.twin == 0 else 'n != 0'};", "  unsigned h = 0;",
                *(f"  {line}" for line in self.lines("body")), "  return h;", "}",
                "#ifdef NATIVE", "#undef main",
                f"int $run(int n) {{ return $entry({', '.join(arguments)}); }}", "#endif"]


class Files:
    """The text of programs, and which of them owns each line."""

    def __init__(self, programs, results):
        self.lines = {"shared.h": PRELUDE.splitlines(), "first.c": ['#include "shared.h"'],
                      "second.c": ['#include "shared.h"']}
        self.owners = {}
        prefixes = [f"p{number}_" for number in range(len(programs))]
        for program, prefix in zip(programs, prefixes):
            entry = program.entry(results.get(program, {}))
            for name, lines in zip(self.lines, [program.lines("header"),
                                                program.lines("first") + entry,
                                                program.lines("second")]):
                for line in lines:
                    self.lines[name].append(line.replace("$", prefix))
                    self.owners[name, len(self.lines[name])] = program
        self.lines["first.c"] += [
            "#ifdef NATIVE",
            f"int (*const runners[])(int) = {{{''.join(f'{each}run, ' for each in prefixes)}0}};",
            "#endif"]
        if len(self.lines["second.c"]) == 1:
            del self.lines["second.c"]

    def write(self, folder):
        """Gives the names of the files to compile."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, lines in self.lines.items():
            (folder / name).write_text("\n".join(lines) + "\n")
        return [name for name in self.lines if name.endswith(".c")]

    def owner(self, place):
        return self.owners.get((place.get("file", "").rpartition("/")[2], place.get("line")))
