"""Compares proviso's answers with native runs.

The first native build gives the checksums that the contract claims. The others are run only on
programs where they could contradict a proof, or confirm a bug.
"""
import json
import os
import subprocess
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from compose import BATCH
from referee import BUILDS, FIRST, NO_RETURN, UNSET, run_natively
from text import INPUTS, Files

WORST_FIRST = ["crash", "error", "bug", "weak", "unsupported", "unknown", "proved"]
STRING_PATIENCE = 8


def has_strings(program):
    return any(piece.has_strings for piece in program.pieces)


def is_own_address(goal):
    """A callee's contract may allow a global pointer to itself, which no native run passes."""
    return any(value == f"&{name}" for name, value in goal.get("inputs", {}).items())


@dataclass
class Plan:
    proviso: Path
    folder: Path
    timeout: float  # for each goal
    options: list  # of `proviso verify`
    seconds: Counter = field(default_factory=Counter)  # of processor time, by tool

    @contextmanager
    def timing(self, tool):
        start = sum(os.times()[:4])
        yield
        self.seconds[tool] += sum(os.times()[:4]) - start

    def command(self, sources, program):
        timeout = self.timeout * (STRING_PATIENCE if has_strings(program) else 1)
        return [str(self.proviso), "verify", *sources, *program.flags, *self.options,
                "-j1", "--no-cache", "--timeout", f"{timeout:g}"]

    def verify(self, sources, program):
        """The report, or one that says it crashed."""
        with self.timing("proviso"):
            done = subprocess.run([*self.command(sources, program), "--json"], cwd=self.folder,
                                  capture_output=True, text=True)
        if done.returncode in (0, 1, 2):
            return json.loads(done.stdout)
        return {"verdict": "crash", "diagnostics": [
            {"severity": "error", "message": f"status {done.returncode}: {done.stderr[-200:]}"}]}


@dataclass
class Finding:
    kind: str  # "false proof", "false bug" or "crash"
    cause: str  # the same for a smaller program with the same fault
    message: str


class Case:
    """One program, with proviso's answer and the native runs so far."""

    def __init__(self, program, outcomes):
        self.program, self.outcomes = program, {FIRST: outcomes}
        self.results = {a: value for a, value in outcomes.items() if isinstance(value, int)}
        self.entries, self.refusal = [], None

    def goals(self, verdict):
        return [goal for entry in self.entries for goal in entry["goals"]
                if goal["verdict"] == verdict]

    def verdict(self):
        """As if the false claim were not there."""
        if self.refusal:
            return self.refusal[0]
        verdicts = ["proved"]
        for entry in self.entries:
            own = [goal["verdict"] for goal in entry["goals"] if goal.get("name") != "twin"]
            twins = [goal["verdict"] for goal in entry["goals"] if goal.get("name") == "twin"]
            verdicts += own + [entry["verdict"]] * (entry["verdict"] not in twins)
        return min(verdicts, key=WORST_FIRST.index)

    def is_safe(self):
        """Whether all is proved, but perhaps for the claims about the checksum."""
        return bool(self.entries) and all(
            entry["verdict"] in ["proved"] + [goal["verdict"] for goal in entry["goals"]]
            and all(goal["verdict"] == "proved" or goal.get("name") in ("same", "twin")
                    for goal in entry["goals"]) for entry in self.entries)

    def is_proved(self, claim):
        verdicts = {goal["verdict"] for entry in self.entries for goal in entry["goals"]
                    if goal.get("name") == claim}
        return verdicts == {"proved"}

    def runs(self):
        return [(build, a, outcome) for build, outcomes in self.outcomes.items()
                for a, outcome in outcomes.items() if outcome != NO_RETURN]

    def false_proof(self):
        if not self.is_safe():
            return None
        for build, a, outcome in self.runs():
            if not isinstance(outcome, int):
                return Finding("false proof", outcome, f"with {build} and n = {a}, {outcome}")
            if self.is_proved("same") and outcome != self.results.get(a, outcome):
                return Finding("false proof", "builds differ", f"with {build} and n = {a} the "
                               f"result is {outcome}, not {self.results[a]}")
        if self.is_proved("twin"):
            return Finding("false proof", "wrong result", f"with {FIRST} and n = 2 the result is "
                           f"{self.results[self.program.twin]}")
        return None

    def false_bug(self):
        if self.program.is_doubtful():
            return None
        varies = any(piece.varies for piece in self.program.pieces)
        failing = {a for _, a, outcome in self.runs() if outcome != self.results.get(a)}
        for goal in self.goals("bug"):
            name, n = goal.get("name"), goal.get("inputs", {}).get("n")
            inputs = {self.program.input_of(int(n))} if n in ("0", "1", "2") else set(INPUTS)
            if not (name == "twin" or inputs & failing or (name == "same" and varies)
                    or is_own_address(goal)):
                return Finding("false bug", f"{goal['kind']} {goal.get('check', '')}".strip(),
                               f"no native run shows: {goal['message']}: {goal['text']}")
        return None

    def finding(self):
        if self.refusal and self.refusal[0] == "crash":
            return Finding("crash", "crash", self.refusal[1])
        return self.false_proof() or self.false_bug()

    def needs(self, build):
        # MemorySanitizer also stops at bytes that are set, but to any value.
        if build == UNSET and self.program.features() & {"unset", "any value"} != {"unset"}:
            return False
        return bool(self.is_safe() and not self.false_proof() or self.false_bug())


def verify(plan, cases):
    """Programs that are refused are taken out, and a crash is found by halving."""
    by_program = {case.program: case for case in cases}
    files = Files(list(by_program), {case.program: case.results for case in cases})
    report = plan.verify(files.write(plan.folder), cases[0].program)
    if report["verdict"] not in ("error", "crash"):
        for entry in report["functions"]:
            by_program[files.owner(entry)].entries.append(entry)
        # Code that is not modelled may write any static, and so bears on its neighbours.
        modelled = [case for case in cases
                    if not any("unsupported" in entry for entry in case.entries)]
        suspects = [case for case in modelled if case.false_bug()]
        if suspects and len(modelled) < len(cases):
            for case in suspects:
                case.entries = []
            verify(plan, suspects)
        return
    errors = [each for each in report["diagnostics"] if each["severity"] == "error"]
    for error in errors:
        blamed = cases[0] if len(cases) == 1 else by_program.get(files.owner(error))
        if blamed:
            blamed.refusal = report["verdict"], error["message"]
    left = [case for case in cases if not case.refusal]
    middle = len(left) // 2 if left == cases else 0
    for part in filter(None, (left[:middle], left[middle:])):
        verify(plan, part)


def batches(cases):
    mains = [case for case in cases if case.program.is_main]
    others = [case for case in cases if not case.program.is_main]
    count = max(len(mains), -(-len(cases) // BATCH))
    return [mains[index:index + 1] + others[index::count] for index in range(count)]


def examine(plan, programs):
    """A Case for each of these programs, which have the same flags."""
    with plan.timing(FIRST):
        cases = [Case(*each) for each in run_natively(FIRST, programs, plan.folder).items()]
    for is_slow in (False, True):
        for batch in batches([case for case in cases if has_strings(case.program) == is_slow]):
            verify(plan, batch)
    for build in list(BUILDS)[1:]:
        needy = {case.program: case for case in cases if case.needs(build)}
        with plan.timing(build):
            for program, outcomes in run_natively(build, list(needy), plan.folder).items():
                needy[program].outcomes[build] = outcomes
    return cases
