"""Compares proviso with the compiler on one batch of programs."""
import json
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from claims import Annotator
from native import observe
from programs import PRELUDE
from render import Text, arguments_of


@dataclass
class Finding:
    kind: str
    program: object
    message: str
    source: str  # the program alone


@dataclass
class Plan:
    proviso: Path
    folder: Path
    verifies: bool = True
    trees: int = 0  # how many programs of a batch get King's properties checked
    drivers: int = 0  # how many of a batch's test drivers are built and run
    is_strict: bool = False  # whether a missing proof or bug is a finding too
    timeout: float = 0.2  # for each goal
    counts: Counter = field(default_factory=Counter)


class Batch:
    def __init__(self, plan, programs):
        self.plan, self.programs, self.findings = plan, programs, []
        self.runs = dict(zip((p.name for p in programs), observe(programs, plan.folder)))
        self.annotators, self.sources, self.keys = {}, {}, {}
        lines = PRELUDE.splitlines()
        for program in programs:
            annotator = self.annotators[program.name] = Annotator(program, self.runs[program.name])
            text = Text(program, annotator.claims).lines
            self.keys.update({len(lines) + 1 + i: key for i, (_, key) in enumerate(text)})
            lines += [line for line, _ in text]
            self.sources[program.name] = (len(lines) - len(text) - len(PRELUDE.splitlines()),
                                          PRELUDE + "".join(f"{line}\n" for line, _ in text))
        (plan.folder / "batch.c").write_text("\n".join(lines) + "\n")
        plan.counts["programs"] += len(programs)

    def report(self, kind, program, message):
        self.findings.append(Finding(kind, program, message, self.sources[program.name][1]))

    def own_line(self, program, line):
        return line - self.sources[program.name][0]

    def place(self, program, goal):
        return f"{goal['kind']} at line {self.own_line(program, goal['line'])}"

    def proviso(self, *arguments):
        done = subprocess.run([self.plan.proviso, *arguments, "batch.c", "--json", "-j1",
                               "--no-cache", "--timeout", str(self.plan.timeout)],
                              cwd=self.plan.folder, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"proviso {arguments} ended with {done.returncode}\n"
                               f"{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return json.loads(done.stdout)

    def interpret(self):
        lines = [(line, None) for line in PRELUDE.splitlines()]
        lines += [line for program in self.programs for line in Text(program, {}).lines]
        (self.plan.folder / "plain.c").write_text("".join(f"{text}\n" for text, _ in lines))
        requests = "".join(f"{program.name}_run {a} {b} {target}\n" for program in self.programs
                           for a, b, target in arguments_of(program))
        build = self.plan.proviso.parent
        answers = iter(subprocess.run(
            [build / "interpret", "plain.c", build / "share" / "proviso"], input=requests,
            text=True, cwd=self.plan.folder, stdout=subprocess.PIPE, check=True).stdout.split("\n"))
        for program in self.programs:
            wrong = []
            for run in self.runs[program.name]:
                word, _, value = next(answers).partition(" ")
                self.plan.counts["runs"] += 1
                if not (int(value) == run.checksum if word == "end" else
                        word == "stop" and run.checksum is None
                        and lines[int(value) - 1][1] == run.stopped_at):
                    if word == "stop":
                        value = f"at {lines[int(value) - 1][0].strip()}"
                    native = run.checksum if run.stopped_at is None else "a run-time error"
                    wrong.append(f"on {run.point} the interpreter gives '{word} {value}', "
                                 f"the compiler {native}")
            if wrong:
                self.report("interpreter", program, wrong[0])

    def key_of(self, goal):
        return "call" if goal["kind"] == "requires" else self.keys.get(goal["line"])

    def judge_bug(self, program, goal, failures, is_callee):
        key = self.key_of(goal)
        # A run that has broken an annotation goes on to its run-time error.
        points = failures.get(key, set()) | {run.point for run in self.runs[program.name]
                                             if key is not None and run.stopped_at == key}
        inputs = goal.get("inputs", {})
        place = self.place(program, goal)
        if not any(is_callee or all(inputs.get(name, str(value)).split()[0] == str(value)
                                    for name, value in zip("ab", point)) for point in points):
            self.report("false bug", program, f"{place} does not fail natively on {inputs}")

    def judge(self, program, entries):
        annotator = self.annotators[program.name]
        failures, counts = annotator.failures, self.plan.counts
        goals = defaultdict(list)
        # The precondition lets p and q point into larger blocks than the native runs have.
        may_stray = any("& 3" in node.text for top in program.body for node in top.walk()
                        if annotator.tags[id(node)] in failures)
        for entry in entries:
            if "unsupported" in entry:
                self.report("unsupported", program, entry["unsupported"]["text"])
                return
            for goal in entry["goals"]:
                goals[self.key_of(goal)].append(goal)
                counts[f"goals {goal['verdict']}"] += 1
                if goal["verdict"] == "bug" and not may_stray:
                    self.judge_bug(program, goal, failures, entry["name"] != program.name)
        for key, points in failures.items():
            verdicts = {goal["verdict"] for goal in goals[key]}
            line = next((self.own_line(program, goal["line"]) for goal in goals[key]), None)
            place = f"line {line}" if line else f"statement {key}, which has no goal,"
            if verdicts <= {"proved"}:
                self.report("false proof", program, f"{place} fails natively on {min(points)}")
            elif "bug" not in verdicts:
                counts["failures not shown as bugs"] += 1
                if self.plan.is_strict:
                    self.report("missed bug", program,
                                f"{place} is {verdicts} but fails on {min(points)}")
        is_proved = all(entry["verdict"] == "proved" for entry in entries)
        counts["programs proved"] += is_proved
        if not failures and annotator.is_complete and not is_proved:
            counts["provable programs not proved"] += 1
            if self.plan.is_strict:
                left = [f"{self.place(program, goal)} is {goal['verdict']}"
                        for each in goals.values() for goal in each if goal["verdict"] != "proved"]
                self.report("missed proof", program, "; ".join(left))

    def run_drivers(self, tests):
        step = max(1, len(tests) // self.plan.drivers)
        for program, goal in tests[::step][:self.plan.drivers]:
            self.plan.counts["drivers"] += 1
            build, _, run = goal["test"].get("command", "false && ").rpartition(" && ")
            done = subprocess.run(f"{build} || exit 0; {run}", shell=True, cwd=self.plan.folder,
                                  capture_output=True, text=True)
            if done.returncode in (0, 77):
                self.report("driver", program,
                            f"the driver for the {goal['verdict']} {self.place(program, goal)} "
                            f"does not fail: {goal['test']['notes']} {done.stderr[:600]}")

    def verify(self):
        report = self.proviso("verify", *(["--tests", "drivers"] if self.plan.drivers else []))
        entries, tests = defaultdict(list), []
        for entry in report["functions"]:
            entries[entry["name"].removesuffix("_callee")].append(entry)
        for program in self.programs:
            self.judge(program, entries[program.name])
            tests += [(program, goal) for entry in entries[program.name]
                      for goal in entry["goals"] if "test" in goal]
        if self.plan.drivers:
            self.run_drivers(tests)

    def check_tree(self, program):
        tree = self.proviso("explore", "--check-tree", "--function", program.name)
        self.plan.counts["trees"] += 1
        if "check" not in tree:
            self.report("unsupported", program, str(tree["diagnostics"]))
        for result in tree.get("check", []):
            self.plan.counts[f"properties with '{result['verdict']}'"] += 1
            if result["verdict"] in ["fails"] + ["unknown"] * self.plan.is_strict:
                self.report("tree", program, f"{result['property']}: {result['message']}")


def examine(plan, programs):
    """Every Finding in these programs."""
    batch = Batch(plan, programs)
    batch.interpret()
    if plan.verifies:
        batch.verify()
    for program in programs[:plan.trees]:
        batch.check_tree(program)
    return batch.findings
