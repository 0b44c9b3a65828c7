"""Compiles programs with sanitizers, and runs each on all of its inputs."""
import subprocess
from dataclasses import dataclass
from pathlib import Path

from programs import PRELUDE
from render import Text, arguments_of

COMPILER = ["clang-19", "-w", "-fsanitize=address,undefined", "-fsanitize-trap=undefined"]
REDIRECTED = [f"-Wl,--wrap=__asan_report_{access}{size}"
              for access in ("load", "store") for size in (1, 2, 4, 8)]
REDIRECTED += [f"-Wl,--wrap=__asan_mem{action}" for action in ("set", "cpy", "move")]
ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0:detect_stack_use_after_return=0"}
# The sanitizer for unset variables overlooks a read whose value is not used, so flags stand in.
SUPPORT = """\
extern int at;
void probe(int tag, int count, ...);
int stop(int reason);
#define RUNNERS
#define READ(u) (u_is_set ? u : stop(1))
#define WRITE(u, value) (u = (value), u_is_set = 1)
"""


@dataclass
class Run:
    point: tuple
    probes: list  # (tag, values)
    checksum: int = None
    stopped_at: int = None  # a tag


def observe(programs, folder):
    """For each program, a Run for each of its points."""
    harness = folder / "harness.o"
    if not harness.exists():
        subprocess.run([COMPILER[0], "-c", Path(__file__).with_name("harness.c"), "-o", harness],
                       check=True)
    lines = [text for program in programs for text, _ in Text(program).lines]
    lines.append("unsigned long long (*const runners[])(long long, long long, int) = {"
                 + ", ".join(f"{program.name}_run" for program in programs) + "};")
    (folder / "native.c").write_text(SUPPORT + PRELUDE + "\n".join(lines) + "\n")
    subprocess.run([*COMPILER, *REDIRECTED, "native.c", harness, "-o", "native"], cwd=folder,
                   check=True)
    requests = "".join(f"{index} {a} {b} {target}\n" for index, program in enumerate(programs)
                       for a, b, target in arguments_of(program))
    output = iter(subprocess.run([folder / "native"], input=requests, text=True, check=True,
                                 stdout=subprocess.PIPE, env=ENVIRONMENT).stdout.splitlines())
    return [[read_run(point, output) for point in program.points] for program in programs]


def read_run(point, output):
    run = Run(point, [])
    for line in output:
        word, *values = line.split()
        if word == "end":
            run.checksum = int(values[0])
        elif word == "stop":
            run.stopped_at = int(values[0])
        else:
            run.probes.append((int(word), tuple(map(int, values))))
            continue
        return run
    raise EOFError("the native run ended early")
