"""Seeded random C functions, each with a small finite set of inputs.

A function never changes `a`, `b` or `q`, so those three identify the input at any point of a run.
Its side effects are always sequenced. It may have run-time errors.
"""
import itertools
import random
from dataclasses import dataclass, field

TYPES = {
    "signed char": (-128, 127), "unsigned char": (0, 255), "short": (-32768, 32767),
    "unsigned short": (0, 65535), "int": (-2**31, 2**31 - 1), "unsigned": (0, 2**32 - 1),
    "long long": (-2**63, 2**63 - 1), "_Bool": (0, 1),
}
COMMON_TYPES = ["int"] * 3 + ["unsigned"] * 2 + list(TYPES)
PRELUDE = """\
#include <stdlib.h>
#include <string.h>
struct pair { int x; short y; };
struct record { struct pair in; unsigned char tag; signed bits : 5; };
union word { unsigned whole; unsigned char bytes[4]; };
int g;
static unsigned hidden;
void set_hidden(unsigned value) { hidden = value; } // or it would always be zero
"""
# For each feature: its declaration, and the cells that it adds to the state.
LOCALS = {
    "array": ("int t[3] = {{{0}, [2] = {1}}};", ["t[0]", "t[1]", "t[2]"]),
    "struct": ("struct pair w = {{.y = {0}}};", ["w.x", "w.y"]),
    "cursor": ("int m = {0}, *r = &m, **rr = &r;", ["m"]),
    "bytes": ("unsigned z = {0}; union word n = {{{1}}};", ["z", "n.whole"]),
    "unset": ("int u;", []),
    "grid": ("struct pair e[2] = {{{{{0}}}, {{.y = 4}}}}; short d[2][2] = {{1, {0}, 3}};",
             ["e[0].x", "e[0].y", "e[1].x", "e[1].y", "d[0][0]", "d[0][1]", "d[1][0]", "d[1][1]"]),
    "heap": ("int *h = calloc(2, sizeof *h); if (!h) abort(); h[1] = {0};", ["h[0]", "h[1]"]),
    "walker": ("int *c = p;", ["(c - p)"]),
}
OUTER_CELLS = {
    "p": ["p[0]", "p[1]", "p[2]"], "q": ["*q"], "globals": ["g", "hidden"],
    "s": ["s->in.x", "s->in.y", "s->tag", "s->bits"],
}
SIZE = 8  # about how many statements a program has
ALIASES = {"p": "p[1]", "s": "s->in.x", "globals": "g"}
MEMORY = "memory"  # among what a statement writes: any cell that a pointer might reach


@dataclass
class Node:
    """A statement. `text` is all of a simple one, and else the expression in its head."""
    kind: str
    text: str = ""
    blocks: list = field(default_factory=list)
    writes: frozenset = frozenset()
    counter: str = ""

    def walk(self):
        yield self
        for node in itertools.chain(*self.blocks):
            yield from node.walk()


@dataclass
class Program:
    seed: int
    name: str
    features: set
    types: dict  # of a, b, the result and the plain locals
    points: list  # (a, b, what q points to)
    initial: dict  # of each outer cell
    declarations: list
    cells: list  # the whole state, but for a and b
    body: list
    helper: list  # the body of its callee, or []

    def outer_cells(self):
        return [cell for key, cells in OUTER_CELLS.items() if key in self.features
                for cell in cells]

    def size(self):
        return sum(1 for top in self.body + self.helper for _ in top.walk())


def literal(value):
    if value == -2**63:
        return "(-9223372036854775807LL - 1)"
    return f"({value})" if value < 0 else str(value)


class Builder:
    """Writes the statements of one body."""

    def __init__(self, rng, features, plain, stored):
        self.rng, self.features, self.plain, self.stored = rng, features, plain, stored
        self.readable = []
        self.splits = []  # conditions that hold on some inputs only
        self.loops = []
        self.budget = 0

    def chance(self, probability):
        return self.rng.random() < probability

    def constant(self):
        if self.chance(0.85):
            return literal(self.rng.randint(-3, 9))
        return self.rng.choice(["255", "128", "65535", "1u", "0x80000000", "2147483647", "'a'",
                                "3LL", "sizeof(short)", "0xffffffffu", "(-128)"])

    def index(self, size):
        value = self.expression(0)
        if self.chance(0.5):
            return str(self.rng.randrange(size))
        return f"({value}) & 3" if self.chance(0.08) else f"(unsigned)({value}) % {size}"

    def place(self):
        """An lvalue in memory, or a global."""
        choices = list(self.stored)
        for feature, makers in {
            "p": [lambda: f"p[{self.index(3)}]", lambda: f"(*(p + ({self.index(3)})))"],
            "array": [lambda: f"t[{self.index(3)}]"],
            "cursor": [lambda: "(*r)", lambda: "(**rr)"],
            "q": [lambda: "(*(unsigned *)q)"],
            "grid": [lambda: f"e[{self.index(2)}].{self.rng.choice('xy')}",
                     lambda: f"d[{self.index(2)}][{self.index(2)}]"],
            "heap": [lambda: f"h[{self.index(2)}]"],
            "walker": [lambda: "(*c)"] * 2,
            "bytes": [lambda: f"((unsigned char *)&z)[{self.index(4)}]",
                      lambda: f"n.bytes[{self.index(4)}]",
                      lambda: f"((unsigned char *)({self.pointer()}))[{self.rng.randrange(4)}]"],
        }.items():
            choices += makers if feature in self.features else []
        chosen = self.rng.choice(choices or self.plain)
        return chosen() if callable(chosen) else chosen

    def atom(self):
        roll = self.rng.random()
        if roll < 0.2:
            return self.constant()
        if roll < 0.24 and "unset" in self.features:
            return "READ(u)"
        if roll < 0.5:
            return self.place()
        return self.rng.choice(self.plain + self.readable * 2)

    def condition(self, depth):
        if depth and self.chance(0.25):
            operator = self.rng.choice(["&&", "||"])
            return f"({self.condition(depth - 1)} {operator} {self.condition(depth - 1)})"
        if self.chance(0.1):
            return f"!{self.atom()}"
        if self.chance(0.1) and {"q", "cursor"} <= self.features:
            return self.rng.choice(["(r == q)", "(r != &m)"])
        operator = self.rng.choice(["<", "<=", ">", ">=", "==", "!="])
        return f"({self.expression(depth)} {operator} {self.atom()})"

    def expression(self, depth):
        if depth == 0 or self.chance(0.15):
            return self.atom()
        rng, left = self.rng, self.expression(depth - 1)
        form = rng.choices(["sum", "times", "divide", "bits", "shift", "cast", "unary", "test",
                            "choice"], [7, 2, 2, 2, 1, 3, 1, 1, 2])[0]
        if form == "sum":
            return f"({left} {rng.choice('+-')} {self.expression(depth - 1)})"
        if form == "times":
            return f"({left} * {self.constant() if self.chance(0.8) else self.atom()})"
        if form == "divide":
            divisor = self.atom() if self.chance(0.2) else rng.choice(["2", "3", "(-2)", "7u"])
            return f"({left} {rng.choice('/%')} {divisor})"
        if form == "bits":
            return f"({left} {rng.choice('&|^')} {self.atom()})"
        if form == "shift":
            count = self.atom() if self.chance(0.15) else rng.choice([1, 2, 7, 31])
            if self.chance(0.5):
                return f"({left} >> {count})"
            return f"({'(unsigned)' if self.chance(0.8) else ''}{left} << {count})"
        if form == "cast":
            return f"(({rng.choice(list(TYPES))}){left})"
        if form == "unary":
            return f"({rng.choice('-~')}{left})"
        if form == "test":
            return self.condition(depth - 1)
        return f"({self.condition(depth - 1)} ? {left} : {self.expression(depth - 1)})"

    def assignment(self):
        target = self.rng.choice(self.plain) if self.chance(0.5) else self.place()
        writes = frozenset([target if target in self.plain else MEMORY])
        if self.chance(0.12):
            form = self.rng.choice(["{}++;", "--{};", "{} >>= 1;", "{} /= 2;", "{} %= 3;"])
            return Node("simple", form.format(target), writes=writes)
        operator = self.rng.choice(["=", "=", "=", "+=", "-=", "^="])
        return Node("simple", f"{target} {operator} {self.expression(2)};", writes=writes)

    def side_effect(self):
        """An expression that changes a variable under a condition, or gives its old value."""
        target, changed = self.rng.sample(self.plain, 2)
        test = self.condition(0)
        text = self.rng.choice([
            f"{changed}++", f"--{changed}", f"{test} && {changed}++", f"{test} || ({changed} = 3)",
            f"{test} ? ++{changed} : {changed}--", f"({changed} += 2, {changed} - 1)",
            f"({changed} = {self.constant()})"])
        return Node("simple", f"{target} = {text};", writes=frozenset([target, changed]))

    def pointer(self):
        options = {"p": "p + 2", "q": "q", "s": "&s->in.x", "globals": "&g", "array": "&t[1]",
                   "struct": "&w.x", "cursor": "&m", "grid": "&e[1].x", "heap": "h", "walker": "c",
                   "bytes": "(int *)&z"}
        return self.rng.choice([text for key, text in options.items() if key in self.features])

    def library_call(self):
        count = f"((unsigned)({self.atom()}) % 3) * sizeof(int)"
        options = [f"memmove({self.pointer()}, {self.pointer()}, sizeof(int));",
                   f"memset({self.pointer()}, {self.atom()}, sizeof(int));"]
        if "p" in self.features:
            options += [f"memmove(p + 1, p, {count});", f"memset(p, {self.atom()}, {count});"]
        if {"p", "array"} <= self.features:
            options += [f"memcpy(t, p + 1, {count});", "memcpy(p, t, sizeof t);"]
        if "bytes" in self.features:
            options += [f"memcpy(n.bytes + 1, {self.pointer()}, 2);"]
        return self.rng.choice(options)

    def special(self):
        rng, features, options = self.rng, self.features, []
        memory = frozenset([MEMORY])
        if "cursor" in features and not self.loops:
            options.append(Node("simple", f"{rng.choice(['r', '*rr'])} = {self.condition(0)} ? "
                                          f"{self.pointer()} : {self.pointer()};"))
        if "walker" in features:
            options += [Node("simple", text, writes=frozenset(["(c - p)"])) for text in
                        ["c += c < p + 2;", f"c = &p[(unsigned)({self.atom()}) % 3];"]]
        if "library" in features:
            options += [Node("simple", self.library_call(), writes=memory)] * 2
        if "grid" in features:
            other = "w" if "struct" in features else f"(struct pair){{{self.atom()}}}"
            options.append(Node("simple", f"e[{self.index(2)}] = {other};", writes=memory))
        if "unset" in features and not self.loops:
            options.append(Node("simple", f"WRITE(u, {self.expression(1)});"))
        if {"struct", "s"} <= features:
            options.append(Node("simple", rng.choice(["w = s->in;", "s->in = w;"]), writes=memory))
        if "call" in features:
            target = rng.choice(self.plain)
            text = f"{target} = @_callee({self.expression(1)}, {self.pointer()});"
            options += [Node("call", text, writes=memory | {target})] * 3
        return rng.choice(options) if options else self.assignment()

    def test(self):
        # Most random conditions hold on all inputs or on none, which would leave code dead.
        return self.rng.choice(self.splits + [f"{counter} == 1" for counter in self.loops] * 2
                               + [self.condition(1)] * 2)

    def jump(self):
        options = [Node("return", self.expression(1))]
        if "goto" in self.features:
            options.append(Node("simple", "goto out;"))
        if self.loops:
            options += [Node("simple", "break;"), Node("simple", "continue;")] * 2
        return Node("if", self.test(), [self.block(0, 1) + [self.rng.choice(options)], []])

    def loop(self):
        counter = f"i{len(self.loops)}"
        bound = self.rng.choice(["2", "3", "(b & 3)"])
        self.loops.append(counter)
        self.readable.append(counter)
        body = self.block(1, 3)
        self.loops.pop()
        self.readable.pop()
        return Node(self.rng.choice(["for", "for", "while", "do"]), bound, [body],
                    frozenset([counter]), counter)

    def statement(self):
        self.budget -= 1
        form = self.rng.choices(
            ["assignment", "side_effect", "special", "assert", "if", "jump", "switch", "loop"],
            [8, 1, 4, 1] + [3, 2, 1, 4 * ("loop" in self.features and len(self.loops) < 2)]
            if self.budget > 0 else [8, 1, 4, 1, 0, 0, 0, 0])[0]
        if form == "assert":
            return Node("assert")
        if form == "if":
            return Node("if", self.test(), [self.block(1, 2), self.block(0, 1)])
        if form == "switch":
            cases = [self.block(0, 1) + [Node("simple", "break;")] * self.chance(0.6)
                     for _ in range(3)]
            return Node("switch", f"{self.atom()} & 3", cases)
        return getattr(self, form)()

    def block(self, least, most):
        return [self.statement() for _ in range(self.rng.randint(least, most))]


def values_of(rng, type_name, count):
    least, greatest = TYPES[type_name]
    start = rng.choice([-2, -1, 0, 0, 1, 5, 126, least, greatest - count + 1])
    values = {start + step for step in range(count)}
    if rng.random() < 0.3:
        values = {rng.choice([least, greatest, 0, -1, 100, rng.randint(-9, 9)])
                  for _ in range(count)}
    return sorted({min(max(value, least), greatest) for value in values})


def generate(seed, has_bytes=False, size=SIZE):
    rng = random.Random(seed)
    odds = {"p": 0.4, "q": 0.4, "s": 0.3, "globals": 0.3, "array": 0.2, "struct": 0.2,
            "cursor": 0.25, "bytes": 0.7 * has_bytes, "unset": 0.1, "loop": 0.45, "call": 0.3,
            "goto": 0.3, "contract": 0.6, "grid": 0.1, "heap": 0.1, "walker": 0.12, "library": 0.15}
    features = {name for name, odd in odds.items() if rng.random() < odd}
    for feature, needed in [("call", "globals"), ("walker", "p"), ("library", "p")]:
        if feature in features:
            features.add(needed)
    plain = ["v0", "v1", "v2"]
    types = {name: rng.choice(COMMON_TYPES) for name in ["a", "b", "result"] + plain}
    count = 2 if "loop" in features or size < SIZE else 4
    targets = [""]
    if "q" in features:
        targets += [cell for key, cell in ALIASES.items() if key in features]
    points = list(itertools.product(values_of(rng, types["a"], count + 1),
                                    values_of(rng, types["b"], count), targets))

    declarations = [f"{types[name]} {name} = {start};"
                    for name, start in zip(plain, ["a", "b", str(rng.randint(0, 5))])]
    cells = list(plain)
    for key, (declaration, own) in LOCALS.items():
        if key in features:
            declarations.append(declaration.format(rng.randint(1, 300), rng.randint(1, 70000)))
            cells += own
    program = Program(seed, f"f{seed}", features, types, points, {}, declarations, cells, [], [])
    program.initial = {cell: rng.randint(0, 9) for cell in program.outer_cells()}
    cells += program.outer_cells()
    stored = [f"({cell})" if cell == "*q" else cell for cell in cells[len(plain):]
              if cell != "(c - p)"]
    if "loop" in features:
        declarations.append("int i0 = 0, i1 = 0;")
        cells += ["i0", "i1"]

    builder = Builder(rng, features, plain, stored)
    builder.readable, builder.budget = ["a", "b"], size
    builder.splits = [f"{name} == {literal(value)}" for point in rng.sample(points, 1)
                      for name, value in zip("ab", point)]
    program.body = builder.block(2, max(2, size * 5 // SIZE))
    if "goto" in features:
        program.body += [Node("label"), builder.assignment()]
    if "heap" in features:
        program.body.append(Node("simple", "free(h);"))
    program.body.append(Node("return", f"v0 {rng.choice('+-^')} {builder.expression(1)}"))
    if any(node.kind == "call" for top in program.body for node in top.walk()):
        inner = Builder(rng, set(), ["x", "y"], ["(*out)", "g"]
                        + ["((unsigned char *)out)[1]"] * ("bytes" in features))
        inner.budget = 2
        program.helper = inner.block(1, 3) + [Node("return", inner.expression(1))]
    return program
