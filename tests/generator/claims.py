"""Annotations written from what the native runs did, and which of them each run breaks first.

The precondition admits exactly the inputs that were run, so the truth of every claim is known. A
true claim lists the states that were seen. A false one denies something that was seen.
"""
import random
from collections import defaultdict
from dataclasses import dataclass

from programs import MEMORY, literal
from render import CALLEE_CELLS, CALLEE_ENTRY, CALLEE_EXIT, ENTRY, EXIT, tags_of

MOST_ROWS = 60
WALKER = "(c - p)"  # how the probes show the pointer c


@dataclass
class Claim:
    text: str
    key: object = None  # names its line; None for a claim that cannot fail


@dataclass
class Visit:
    """One probe of one run."""
    point: tuple
    state: dict
    entry: dict  # the state at the entry of its loop or function
    previous: dict  # at the top of the iteration before; None if there was none


def equalities(state):
    return " && ".join(f"c == p + {value}" if cell == WALKER else f"{cell} == {value}"
                       for cell, value in state.items())


def locations(cells):
    """As a frame would list them, with ranges and whole structs where they fit."""
    text = ", ".join(sorted(cells)).replace(WALKER, "c")
    for parts, whole in [("p[0], p[1], p[2]", "p[0 .. 2]"), ("p[1], p[2]", "*(p + (1 .. 2))"),
                         ("t[0], t[1]", "t[0 .. 1]"), ("s->in.x, s->in.y", "s->in"),
                         ("w.x, w.y", "w"), ("e[0].x, e[1].x", "e[0 .. 1].x")]:
        text = text.replace(parts, whole)
    return text or "\\nothing"


def any_of(rows):
    return " || ".join(f"({row})" for row in dict.fromkeys(rows)) or "\\false"


def truncated(dividend, divisor):
    return abs(dividend) // divisor * (1 if dividend >= 0 else -1)


class Annotator:
    def __init__(self, program, runs):
        self.program, self.runs = program, runs
        self.rng = random.Random(program.seed)
        self.tags = tags_of(program)
        self.nodes = {self.tags[id(node)]: node for top in program.body for node in top.walk()}
        self.has_contract = bool(program.helper) and "contract" in program.features
        self.claims = defaultdict(list)
        self.visits = defaultdict(list)
        self.lies = []  # (where it stands, where it is probed, text, whether a Visit breaks it)
        self.read_probes()
        self.is_complete = True  # whether the true claims are strong enough for a proof

        self.precondition()
        self.postcondition()
        for tag, node in self.nodes.items():
            if node.counter:
                self.loop(tag, node)
            elif node.kind == "assert":
                self.assertion(tag)
        if self.has_contract:
            self.callee_contract()
        self.failures = self.tell_a_lie()

    def read_probes(self):
        program, outer = self.program, self.program.outer_cells()
        names = {ENTRY: outer, EXIT: ["\\result"] + outer, CALLEE_ENTRY: CALLEE_CELLS,
                 CALLEE_EXIT: ["\\result", "*out", "g"]}
        for run in self.runs:
            latest = {}
            for tag, values in run.probes:
                state = dict(zip(names.get(tag, program.cells), values))
                counter = self.nodes[tag].counter if tag in self.nodes else ""
                before = latest[tag] if counter and state[counter] else None
                start = latest.get({EXIT: ENTRY, CALLEE_EXIT: CALLEE_ENTRY}.get(tag))
                entry = before.entry if before else start.state if start else state
                latest[tag] = Visit(run.point, state, entry, before and before.state)
                self.visits[tag].append(latest[tag])

    def target_test(self, target):
        if target:
            return f"q == &{target}"
        others = sorted({point[2] for point in self.program.points} - {""})
        return " && ".join(f"q != &{other}" for other in others) or "\\true"

    def row(self, visit, cells):
        a, b, target = visit.point
        state = {"a": a, "b": b, **{cell: visit.state[cell] for cell in cells}}
        return equalities(state) + (f" && {self.target_test(target)}"
                                    if "q" in self.program.features else "")

    def claim(self, tag, text):
        self.claims[tag].append(Claim(text, (tag, len(self.claims[tag]))))

    def precondition(self):
        program, features = self.program, self.program.features
        for name, values in zip("ab", zip(*program.points)):
            values = sorted(set(values))
            is_range = values[-1] - values[0] == len(values) - 1
            self.claim(ENTRY, "requires " + (f"{values[0]} <= {name} <= {values[-1]}" if is_range
                                             else any_of(f"{name} == {v}" for v in values)))
        objects = [text for key, text in [("p", "p + (0 .. 2)"), ("s", "s")] if key in features]
        for text in objects + ["q"] * ("q" in features):
            self.claim(ENTRY, f"requires \\valid({text})")
        objects += ["&g"] * ("globals" in features)
        if len(objects) > 1:
            self.claim(ENTRY, f"requires \\separated({', '.join(objects)})")
        initial = {cell: literal(value) for cell, value in program.initial.items()}
        if "q" in features:
            own = [f"*q == {initial.pop('*q')}"] + [f"\\separated(q, {text})" for text in objects]
            shared = sorted({f"q == &{point[2]}" for point in program.points if point[2]})
            self.claim(ENTRY, f"requires {any_of([' && '.join(own)] + shared)}")
        if initial:
            self.claim(ENTRY, f"requires {equalities(initial)}")

    def deny_a_state(self, tag, place, keyword, cells):
        if self.visits[tag]:
            seen = self.rng.choice(self.visits[tag])
            self.lies.append((place, tag, f"{keyword} !({self.row(seen, cells)})",
                              lambda visit: visit.point == seen.point and all(
                                  visit.state[cell] == seen.state[cell] for cell in cells)))

    def frame(self, tag, place, keyword, cells):
        """A tight frame; its lie leaves out one location."""
        def changed(visit):
            return {cell for cell in cells if visit.state[cell] != visit.entry[cell]}

        def escapes(visit, allowed):
            target = visit.point[2] or "*q"
            same = {"*q": target}
            return bool({same.get(cell, cell) for cell in changed(visit)}
                        - {same.get(cell, cell) for cell in allowed})

        def text(allowed):
            return f"{keyword} {locations(allowed)}"

        every = sorted(set().union(*map(changed, self.visits[tag])))
        if every:
            fewer = self.rng.sample(every, len(every) - 1)
            self.lies.append((place, tag, text(fewer), lambda visit: escapes(visit, fewer)))
        if "p[0]" in every and tag in self.nodes:
            counter, rest = self.nodes[tag].counter, [c for c in every if not c.startswith("p[")]
            self.lies += [(place, tag, text(rest + [f"p[0 .. {counter} - 1]"]), lambda visit:
                           escapes(visit, rest + [f"p[{k}]" for k in range(visit.state[counter])]))]
        return text(every)

    def postcondition(self):
        visits, outer = self.visits[EXIT], self.program.outer_cells()
        cells = ["\\result"] + outer
        frame = self.frame(EXIT, ENTRY, "assigns", outer)
        if self.rng.random() < 0.5:
            self.claim(ENTRY, frame)
        self.claim(ENTRY, f"ensures {any_of(self.row(visit, cells) for visit in visits)}")
        for _ in range(3):
            self.deny_a_state(EXIT, ENTRY, "ensures", cells)
        if not visits:
            return

        def term(visit):
            result = visit.state["\\result"]
            return truncated(result, 3) - (visit.point[0] - truncated(visit.point[0], 2) * 2)
        most = max(map(term, visits))
        self.claim(ENTRY, f"ensures \\result / 3 - a % 2 <= {most}")
        self.lies.append((ENTRY, EXIT, f"ensures \\result / 3 - a % 2 < {most}",
                          lambda visit: term(visit) == most))
        if "p" in self.program.features:
            def growth(visit):
                return max(visit.state[f"p[{k}]"] - visit.entry[f"p[{k}]"] for k in range(3))
            limit = max(map(growth, visits))
            text = "ensures \\forall integer k; 0 <= k < 3 ==> p[k] - \\old(p[k]) {} " + str(limit)
            self.claim(ENTRY, text.format("<="))
            self.lies.append((ENTRY, EXIT, text.format("<"), lambda visit: growth(visit) == limit))

    def assertion(self, tag):
        cell = self.rng.choice(self.program.cells)
        values = [visit.state[cell] for visit in self.visits[tag]]
        self.claim(tag, f"assert {min(values)} <= {cell} <= {max(values)}" if values
                   else "assert \\false")
        self.deny_a_state(tag, tag, "assert", self.program.cells)

    def loop(self, tag, node):
        program, counter = self.program, node.counter
        writes = set().union(*(inner.writes for inner in node.walk()))
        plain = {"v0", "v1", "v2", "i0", "i1", WALKER}
        cells = [cell for cell in program.cells
                 if cell in writes or cell == "i0" or (MEMORY in writes and cell not in plain)]
        self.claim(tag, f"loop invariant 0 <= {counter} <= 3")
        if self.rng.random() < 0.85 and len(self.visits[tag]) <= MOST_ROWS:
            rows = any_of(self.row(visit, cells) for visit in self.visits[tag])
            self.claim(tag, f"loop invariant {rows}")
        else:
            self.is_complete = False
        frame = self.frame(tag, tag, "loop assigns", cells)
        if self.rng.random() < 0.5:
            self.claim(tag, frame)
        if self.rng.random() < 0.5:
            self.claim(tag, f"loop variant 3 - {counter}")
        for _ in range(2):
            self.deny_a_state(tag, tag, "loop invariant", cells)
        top = self.rng.randrange(2)
        self.lies.append((tag, tag, f"loop variant {top} - {counter}",
                          lambda visit: visit.previous and visit.previous[counter] > top))
        self.lies.append((tag, tag, f"loop variant (4 - {counter}) / 2",
                          lambda visit: visit.previous and visit.previous[counter] == 1))

    def callee_contract(self):
        def entry_row(state, wrap="{}"):
            values = {wrap.format(cell): state[cell] for cell in CALLEE_CELLS[:3]}
            return f"{equalities(values)} && out {'==' if state[CALLEE_CELLS[3]] else '!='} &g"

        entries = self.visits[CALLEE_ENTRY]
        self.claim(CALLEE_ENTRY, "requires \\valid(out)")
        self.claim(CALLEE_ENTRY, f"requires {any_of(entry_row(visit.state) for visit in entries)}")
        if self.rng.random() < 0.5:
            self.claim(CALLEE_ENTRY, "assigns *out, g")
        if self.rng.random() < 0.85:
            rows = (entry_row(visit.entry, "\\old({})") + " && " + equalities(visit.state)
                    for visit in self.visits[CALLEE_EXIT])
            self.claim(CALLEE_ENTRY, f"ensures {any_of(rows)}")
        else:
            self.is_complete = False
        # A run that stops inside the callee would make its own verdict depend on the lie.
        if len({str(visit.state) for visit in entries}) > 1 and len(entries) == len(
                self.visits[CALLEE_EXIT]):
            seen = self.rng.choice(entries).state
            self.lies += [(CALLEE_ENTRY, CALLEE_ENTRY, f"requires !({entry_row(seen)})",
                           lambda visit: visit.state == seen)] * 2

    def tell_a_lie(self):
        """Adds at most one false claim. Returns the points on which each key fails first."""
        failures, broken = defaultdict(set), set()
        if self.lies and self.rng.random() < 0.6:
            place, tag, text, breaks = self.rng.choice(self.lies)
            broken = {visit.point for visit in self.visits[tag] if breaks(visit)}
            keyword = " ".join(text.split()[:2 if text.startswith("loop") else 1])
            claims = self.claims[place]
            if keyword in ("assigns", "loop assigns", "loop variant"):
                claims[:] = [claim for claim in claims if not claim.text.startswith(keyword)]
            claims.append(Claim(text, "lie"))
            order = ["requires", "assert", "loop invariant", "assigns", "loop assigns", "ensures",
                     "loop variant"]
            claims.sort(key=lambda claim: [claim.text.startswith(k) for k in order].index(True))
            if broken:
                failures["call" if tag == CALLEE_ENTRY else "lie"] = broken
        for run in self.runs:
            is_foreign = self.has_contract and run.stopped_at not in self.nodes
            if run.stopped_at is not None and (is_foreign or run.point not in broken):
                failures[run.stopped_at].add(run.point)
        return dict(failures)
