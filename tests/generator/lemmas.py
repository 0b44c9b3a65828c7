#!/usr/bin/env python3
"""Checks proviso's verdicts on random lemmas over recursive definitions.

Each lemma is a conjecture that holds on small values, or such a conjecture with one detail changed.
Python evaluates it, with no help from proviso. A disagreement is a lemma that is proved although
it has a counterexample, or called a bug on an input where it holds. Each lemma has definitions of
its own, so that no proof can rest on a false neighbour.
"""
import argparse
import functools
import itertools
import json
import operator
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Values = dict[str, Any]
LEMMAS_IN_A_FILE = 50
SMALL = (0, 1, 3, -1, -4, 2, 6)


class Row(NamedTuple):
    """An array, whose cells repeat a pattern, but for those that are `set`."""
    pattern: tuple[int, ...]
    set: tuple[tuple[int, int], ...] = ()

    def at(self, index: int) -> int:
        cells = dict(self.set)
        if index not in cells and not self.pattern:
            raise LookupError(index)
        return cells[index] if index in cells else self.pattern[index % len(self.pattern)]


ROWS = (Row((1, 0, 2)), Row((2, -1)), Row((-5,)))
OTHER_ROWS = tuple(Row(ROWS[0].pattern, ((index, 7),)) for index in range(-2, 4))
DOMAINS: dict[str, Sequence[Any]] = {"t": ROWS, "u": OTHER_ROWS, "e": (0, 1, 40)}


class Node(NamedTuple):
    """A term or predicate: its ACSL, and its meaning."""
    text: str
    value: Callable[[Values], Any]


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "==": operator.eq, "!=": operator.ne,
    "<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}


def node(item: Node | str | int) -> Node:
    if isinstance(item, Node):
        return item
    return Node(str(item), lambda v: v[item] if isinstance(item, str) else item)


def op(left: Node | str | int, symbol: str, right: Node | str | int) -> Node:
    a, b, meaning = node(left), node(right), OPERATORS[symbol]
    if right == 0 and symbol in "+-":
        return a
    return Node(f"({a.text} {symbol} {b.text})", lambda v: meaning(a.value(v), b.value(v)))


def choose(test: Node, then: Node, otherwise: Node) -> Node:
    return Node(f"({test.text} ? {then.text} : {otherwise.text})",
                lambda v: (then if test.value(v) else otherwise).value(v))


def cell(row: str, index: Node) -> Node:
    return Node(f"{row}[{index.text}]", lambda v: v[row].at(index.value(v)))


def between(low: Node, high: Node, body: Node, values: Values) -> Iterable[Any]:
    for k in range(low.value(values), high.value(values) + 1):
        yield body.value({**values, "k": k})


class Dice:
    """Draws choices and remembers them, so that they can be drawn again with one changed."""

    def __init__(self, source: random.Random, given: Sequence[float] = ()) -> None:
        self.source, self.given = source, given
        self.drawn: list[float] = []

    def pick(self, *choices: T) -> T:
        place = len(self.drawn)
        self.drawn.append(self.given[place] if place < len(self.given) else self.source.random())
        return choices[int(self.drawn[-1] * len(choices))]


class Definition:
    """A logic function of a range, and of an array if `parameters` has one."""

    def __init__(self, name: str, parameters: Sequence[str]) -> None:
        self.name, self.parameters = name, parameters
        self.text = ""
        self.meaning: Callable[..., Any] = int

    def define(self, body: Node) -> None:
        self.text = f"logic integer {self.name}({declare(self.parameters)}) = {body.text};"
        self.meaning = functools.cache(lambda *row: body.value(dict(zip(self.parameters, row))))

    def call(self, **changed: Node | str) -> Node:
        arguments = [node(changed.get(name, name)) for name in self.parameters]
        return Node(f"{self.name}({', '.join(each.text for each in arguments)})",
                    lambda v: self.meaning(*(each.value(v) for each in arguments)))


def declare(names: Iterable[str]) -> str:
    return ", ".join(f"int *{name}" if name in "tu" else f"integer {name}" for name in names)


class Theory:
    """Two functions that walk a range and add up one term, from either end."""

    def __init__(self, dice: Dice, prefix: str) -> None:
        self.dice = dice
        self.has_row = dice.pick(False, False, True)
        self.summand = dice.pick(*self.summands())
        parameters = ("t", "a", "b") if self.has_row else ("a", "b")
        self.f, self.g = (Definition(prefix + name, parameters) for name in "fg")
        self.stride, self.gap = dice.pick(1, 1, 1, 2), dice.pick(0, 0, 0, 1, -1)
        self.base = node(dice.pick(0, 0, 0, 1, "a"))
        self.texts: list[str] = []
        style = dice.pick("plain", "plain", "plain", "mutual", "accumulator", "inductive")
        is_down = dice.pick(True, False)
        self.walk(self.f, self.g if style == "mutual" else self.f, is_down)
        if style == "accumulator":
            self.accumulate(prefix, is_down)
        elif style == "inductive" and not self.has_row:
            self.relate(prefix)
        else:
            self.walk(self.g, self.f if style == "mutual" else self.g, not is_down)
        self.texts += [self.f.text, self.g.text]

    def summands(self) -> list[Callable[[Node], Node]]:
        if self.has_row:
            return [lambda k: cell("t", k), lambda k: op(cell("t", k), "+", k),
                    lambda k: choose(op(cell("t", k), ">", 1), node(1), node(0)),
                    lambda k: op(cell("t", op(k, "+", 1)), "-", cell("t", k))]
        return [lambda k: node(1), lambda k: node(1), lambda k: node(2), lambda k: k,
                lambda k: choose(op(k, ">", 0), node(1), node(0))]

    def step(self, is_down: bool) -> tuple[dict[str, Node], Node]:
        if is_down:
            return {"b": op("b", "-", self.stride)}, self.summand(op("b", "-", 1))
        return {"a": op("a", "+", self.stride)}, self.summand(node("a"))

    def is_empty(self) -> Node:
        return op("b", "<=", op("a", "+", self.gap))

    def walk(self, function: Definition, callee: Definition, is_down: bool) -> None:
        moved, term = self.step(is_down)
        rest = callee.call(**moved)
        joined = self.dice.pick(*[op(rest, "+", term)] * 5, op(op(2, "*", rest), "+", term),
                                choose(op(rest, "<", term), term, rest))
        function.define(choose(self.is_empty(), self.base, joined))

    def accumulate(self, prefix: str, is_down: bool) -> None:
        helper = Definition(prefix + "h", (*self.g.parameters, "s"))
        moved, term = self.step(is_down)
        rest = helper.call(**moved, s=op("s", "+", term))
        helper.define(choose(self.is_empty(), node("s"), rest))
        self.g.define(helper.call(s=self.base))
        self.texts.append(helper.text)

    def relate(self, prefix: str) -> None:
        name, first, stride = prefix + "p", self.dice.pick(0, 1, 2), self.stride
        joins = first > 0 and self.dice.pick(False, True)

        @functools.cache
        def holds(width: int) -> bool:
            return width == first or (width > first and (holds(width - stride) or (
                joins and any(holds(part) and holds(width - part) for part in range(1, width)))))

        cases = [f"start: \\forall integer a; {name}(a, a + {first})",
                 f"more: \\forall integer a, b; {name}(a, b) ==> {name}(a, b + {stride})",
                 f"join: \\forall integer a, m, b; {name}(a, m) && {name}(m, b) ==> {name}(a, b)"]
        self.texts.append(f"inductive {name}(integer a, integer b) {{ "
                          + " ".join(f"case {each};" for each in cases[:2 + joins]) + " }")
        related = Node(f"{name}(a, b)", lambda v: holds(v["b"] - v["a"]))
        self.g.define(choose(related, op("b", "-", "a"), self.base))


# Each gives the hypotheses and the two sides of a conjecture.
Conjecture = tuple[list[Node], Node, Node]


def ordered(dice: Dice, *names: str) -> list[Node]:
    return [op(op(low, "+", dice.pick(0, 0, 1, -1)), dice.pick("<=", "<=", "<"), high)
            for low, high in zip(names, names[1:])]


def closed_form(dice: Dice, theory: Theory) -> Conjecture:
    return (ordered(dice, "a", "b"), dice.pick(theory.f, theory.g).call(),
            op(dice.pick(0, 1, 1, 2), "*", op("b", "-", "a")))


def splitting(dice: Dice, theory: Theory) -> Conjecture:
    f = theory.f
    return ordered(dice, "a", "m", "b"), f.call(), op(f.call(b="m"), "+", f.call(a="m"))


def monotony(dice: Dice, theory: Theory) -> Conjecture:
    f = theory.f
    return ordered(dice, "a", "m", "b"), f.call(), f.call(**{dice.pick("a", "b"): "m"})


def twins(dice: Dice, theory: Theory) -> Conjecture:
    return ordered(dice, "a", "b")[:dice.pick(0, 1)], theory.f.call(), theory.g.call()


def near_range(dice: Dice) -> tuple[Node, Node]:
    return op("a", "+", dice.pick(0, 0, 1, -1)), op("b", "-", dice.pick(1, 1, 0, 2))


def fold(dice: Dice, theory: Theory) -> Conjecture:
    (low, high), term = near_range(dice), theory.summand(node("k"))
    total = Node(f"\\sum({low.text}, {high.text}, \\lambda integer k; {term.text})",
                 lambda v: sum(between(low, high, term, v)))
    return ordered(dice, "a", "b")[:dice.pick(0, 1)], theory.f.call(), total


def frame(dice: Dice, theory: Theory) -> Conjecture:
    (low, high), same = near_range(dice), op(cell("t", node("k")), "==", cell("u", node("k")))
    agree = Node(f"(\\forall integer k; {low.text} <= k <= {high.text} ==> {same.text})",
                 lambda v: all(between(low, high, same, v)))
    return [agree], theory.f.call(), theory.f.call(t="u")


def variables_of(formula: Node) -> set[str]:
    return set(re.findall(r"\b[abmetu]\b", formula.text))


class Lemma:
    """Hypotheses and a conclusion, under quantifiers that nest in a random way."""

    def __init__(self, dice: Dice, theory: Theory) -> None:
        shapes = [closed_form, closed_form, splitting, monotony, twins, fold]
        shapes += [frame] * 3 * theory.has_row
        self.hypotheses, left, right = dice.pick(*shapes)(dice, theory)
        right = op(right, "+", dice.pick(0, 0, 0, 1, -1))
        slack = dice.pick(None, "==", "==", ">=", ">")
        if slack:
            self.hypotheses.append(op("e", slack, 0))
            right = op(right, "+", "e")
        self.conclusion = op(left, dice.pick("==", "==", "==", "<=", ">="), right)
        self.names = sorted(set().union(*map(variables_of, [self.conclusion, *self.hypotheses])))

    def holds_at(self, values: Values) -> bool | None:
        """None where a hypothesis is false."""
        if all(hypothesis.value(values) for hypothesis in self.hypotheses):
            return bool(self.conclusion.value(values))
        return None

    def trials(self) -> Iterable[Values]:
        domains = [DOMAINS.get(name, SMALL) for name in self.names]
        return (dict(zip(self.names, row)) for row in itertools.product(*domains))

    def counterexample(self) -> Values | None:
        return next((values for values in self.trials() if self.holds_at(values) is False), None)

    def render(self, source: random.Random) -> str:
        unbound, waiting, text = source.sample(self.names, len(self.names)), self.hypotheses, ""
        while unbound:
            count = source.choice([1, 1, 2, len(unbound)])
            text += f"\\forall {declare(unbound[:count])}; "
            unbound = unbound[count:]
            text += "".join(f"{each.text} ==> " for each in waiting
                            if not variables_of(each) & set(unbound))
            waiting = [each for each in waiting if variables_of(each) & set(unbound)]
        return text + self.conclusion.text


def generate(seed: int) -> tuple[Lemma, str]:
    source = random.Random(seed)
    while True:
        theory = Theory(Dice(source), f"d{seed}_")
        for _ in range(20):
            dice = Dice(source)
            lemma = Lemma(dice, theory)
            if lemma.counterexample():
                continue
            # A near miss has most of a proof, which is what leads a prover astray.
            for _ in range(20 if seed % 2 else 0):
                changed = list(dice.drawn)
                # The last details are constants, which an induction step does not notice.
                place = source.choice([-3, -2, source.randrange(1, len(changed))])
                changed[place] = source.random()
                lemma = Lemma(Dice(source, changed), theory)
                if lemma.counterexample():
                    break
            parts = [*theory.texts, f"lemma l{seed}: {lemma.render(source)};"]
            return lemma, "/*@ " + "\n    ".join(parts) + " */\n"


def holds_on_inputs(lemma: Lemma, inputs: dict[str, str]) -> bool:
    """Whether the reported inputs say enough to evaluate the lemma, and it is not false there."""
    values: Values = {name: int(text) for name, text in inputs.items() if name in "abme"}
    for name in "tu":
        cells = [(re.fullmatch(rf"{name}\[(-?\d+)\]", key), text) for key, text in inputs.items()]
        values[name] = Row((), tuple((int(found[1]), int(text)) for found, text in cells if found))
    try:
        return lemma.holds_at(values) is not False
    except (LookupError, RecursionError):
        return False


def complaint_about(lemma: Lemma, entry: dict[str, Any]) -> str | None:
    counterexample = lemma.counterexample()
    if entry["verdict"] == "proved" and counterexample:
        return f"proved, but false at {counterexample}"
    if entry["verdict"] == "bug" and holds_on_inputs(lemma, entry["goals"][0]["inputs"]):
        return f"called a bug, but true at {entry['goals'][0]['inputs']}"
    return None if entry["verdict"] in ("proved", "bug", "unknown") else entry["verdict"]


def check_file(seeds: range, options: argparse.Namespace, counts: Counter[str]) -> None:
    lemmas = {f"l{seed}": generate(seed) for seed in seeds}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lemmas.c"
        path.write_text("".join(text for _, text in lemmas.values()))
        done = subprocess.run([options.proviso, "verify", "--json", "--no-cache", "-j1",
                               "--timeout", options.timeout, path], capture_output=True, text=True)
    entries = json.loads(done.stdout)["lemmas"] if done.returncode in (0, 1) else []
    if len(entries) != len(lemmas):
        sys.exit(f"seeds {seeds[0]} to {seeds[-1]}: status {done.returncode}\n{done.stdout}")
    for entry in entries:
        lemma, text = lemmas[entry["name"]]
        counts["lemmas"] += 1
        counts[f"{'false' if lemma.counterexample() else 'likely'} and {entry['verdict']}"] += 1
        complaint = complaint_about(lemma, entry)
        if complaint:
            counts["disagreements"] += 1
            print(f"{entry['name']} is {complaint}\n{text}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proviso", default=Path(__file__).parents[2] / "build" / "proviso")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--timeout", default="0.5", help="proviso's budget for each lemma")
    options = parser.parse_args()
    counts = Counter({"lemmas": 0, "disagreements": 0})
    end = options.first + options.count
    for first in range(options.first, end, LEMMAS_IN_A_FILE):
        check_file(range(first, min(first + LEMMAS_IN_A_FILE, end)), options, counts)
    print(", ".join(f"{count} {what}" for what, count in sorted(counts.items())))
    return 1 if counts["disagreements"] else 0


if __name__ == "__main__":
    sys.exit(main())
