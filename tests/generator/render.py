"""A program as C text: for the compiler, with probes, or for proviso, with annotations.

Each statement has a number, its tag. A probe prints its tag and the state.
"""
import re

from programs import literal

CALLEE_CELLS = ["x", "*out", "g", "(out == &g)"]
ENTRY, CALLEE_ENTRY, CALLEE_EXIT, EXIT = -1, -2, -3, -4
PARAMETERS = {"p": "int *p", "q": "int *q", "s": "struct record *s"}


def tags_of(program):
    """Maps each Node's id to its tag."""
    nodes = [node for top in program.body + program.helper for node in top.walk()]
    return {id(node): tag for tag, node in enumerate(nodes)}


class Text:
    """The lines of one program, with the key of each that may fail.

    `claims` is None for the native version. Otherwise it maps a tag to its annotations.
    """

    def __init__(self, program, claims=None):
        self.program, self.claims = program, claims
        self.tags = tags_of(program)
        self.lines = []  # (text, key)
        self.depth = 0
        self.in_callee = False
        if program.helper:
            self.callee()
        self.function()
        self.runner()

    def add(self, text, key=None):
        text = text.replace("@_", f"{self.program.name}_")
        if self.claims is not None:
            text = re.sub(r"WRITE\(u, (.*)\);", r"u = \1;", text.replace("READ(u)", "u"))
        self.lines.append(("  " * self.depth + text, key))

    def probe(self, tag, cells):
        values = ", ".join(f"(long long){cell}" for cell in cells)
        return f"probe({tag}, {len(cells)}, {values})"

    def annotate(self, tag):
        claims = (self.claims or {}).get(tag, [])
        for index, claim in enumerate(claims):
            self.add(f"{'/*@' if index == 0 else '   '} {claim.text};"
                     f"{' */' if claim is claims[-1] else ''}", claim.key)

    def native(self, text):
        if self.claims is None:
            self.add(text)

    def block(self, nodes):
        self.depth += 1
        for node in nodes:
            self.statement(node, self.tags[id(node)])
        self.depth -= 1

    def loop(self, node, tag):
        counter, test = node.counter, f"{node.counter} < {node.text}"
        probe = f"{self.probe(tag, self.program.cells)}, " if self.claims is None else ""
        if node.kind != "for":
            self.add(f"{counter} = 0;")
        self.annotate(tag)
        self.add({"for": f"for ({counter} = 0; {probe}{test}; {counter}++) {{",
                  "while": f"while ({probe}{test}) {{", "do": "do {"}[node.kind])
        if node.kind != "for":
            self.add(f"  {probe if node.kind == 'do' else ''}{counter}++;")
        self.block(node.blocks[0])
        self.add(f"}} while ({test});" if node.kind == "do" else "}")

    def statement(self, node, tag):
        self.native(f"at = {tag};")
        if node.counter:
            self.loop(node, tag)
        elif node.kind == "assert" and not self.in_callee:
            self.native(self.probe(tag, self.program.cells) + ";")
            self.annotate(tag)
            self.add(";")
        elif node.kind == "if":
            self.add(f"if ({node.text}) {{", tag)
            self.block(node.blocks[0])
            if node.blocks[1]:
                self.add("} else {")
                self.block(node.blocks[1])
            self.add("}")
        elif node.kind == "switch":
            self.add(f"switch ({node.text}) {{", tag)
            for label, nodes in zip(["case 1:;", "default:;", "case 2:;"], node.blocks):
                self.add(label)
                self.block(nodes)
            self.add("}")
        elif node.kind == "return":
            self.add(f"return {node.text};", tag)
        else:
            self.add({"label": "out:;", "assert": ";"}.get(node.kind, node.text), tag)

    def callee(self):
        self.in_callee = True
        self.annotate(CALLEE_ENTRY)
        self.add(f"static int @_{'inner' if self.claims is None else 'callee'}(int x, int *out) {{")
        self.add("  unsigned char y = x;")
        self.block(self.program.helper)
        self.add("}")
        self.native("static int @_callee(int x, int *out) {"
                    f" {self.probe(CALLEE_ENTRY, CALLEE_CELLS)}; int result = @_inner(x, out);"
                    f" {self.probe(CALLEE_EXIT, ['result', '*out', 'g'])}; return result; }}")
        self.in_callee = False

    def function(self):
        program, types = self.program, self.program.types
        pointers = [text for name, text in PARAMETERS.items() if name in program.features]
        self.annotate(ENTRY)
        self.add(f"{types['result']} {program.name}("
                 f"{', '.join([types['a'] + ' a', types['b'] + ' b'] + pointers)}) {{")
        for declaration in program.declarations:
            self.add(f"  {declaration}")
        self.native("  int u_is_set = 0;")
        self.block(program.body)
        self.add("}")

    def runner(self):
        """Builds an input, makes the call and gives a checksum of the outcome."""
        program = self.program
        cells = program.outer_cells()
        targets = sorted({point[2] for point in program.points})
        self.add("#ifdef RUNNERS")
        self.add("unsigned long long @_run(long long a, long long b, int target) {")
        self.add("  int p[3], own, *q = &own; struct record record = {0}, *s = &record;")
        self.add("  " + " ".join(f"{cell} = {literal(program.initial[cell])};" for cell in cells))
        for number, target in enumerate(targets):
            if target:
                self.add(f"  if (target == {number}) q = &{target};")
        if cells:
            self.native(f"  {self.probe(ENTRY, cells)};")
        arguments = ["a", "b"] + [name for name in PARAMETERS if name in program.features]
        self.add(f"  long long result = {program.name}({', '.join(arguments)});")
        self.native(f"  {self.probe(EXIT, ['result'] + cells)};")
        checksum = "(unsigned long long)result"
        for cell in cells:
            checksum = f"({checksum} * 1000003 + {cell})"
        self.add(f"  return {checksum};")
        self.add("}")
        self.add("#endif")


def arguments_of(program):
    """The runner's arguments for each point."""
    targets = sorted({point[2] for point in program.points})
    return [(a, b, targets.index(target)) for a, b, target in program.points]
