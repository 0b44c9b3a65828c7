#!/usr/bin/env python3
"""Counts the verdicts of functions and lemmas that change under edits with no meaning.

Each file is verified as it is, with its variables renamed, with its functions in reverse order,
and after an unrelated lemma. The edits are made in a copy of --root, to the listed file alone.
"""
import argparse
import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from common import Input, compiler_flags, inputs_of, new_parser, verify

Node = dict[str, Any]
LEMMA = b"""/*@ logic integer unrelated_twice(integer x) = x + x;
    lemma unrelated: \\forall integer x; x >= 0 ==> unrelated_twice(x) >= x; */
"""
# The words of ACSL that a variable may be named too.
KEYWORDS = set("""admit allocates assert assigns assumes axiom axiomatic behavior behaviors boolean
    calls check complete decreases disjoint ensures exits frees ghost inductive integer invariant
    lemma logic loop predicate reads real requires terminates type variant""".split())


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.get("inner", []):
        yield from walk(child)


def own_definitions(options: argparse.Namespace, source: Input) -> tuple[list[Node], set[str]]:
    """The file's function definitions, and every name that is declared as other than a local."""
    dump = subprocess.run([options.clang, "-fsyntax-only", "-w", "-Xclang", "-ast-dump=json",
                           *compiler_flags(source.flags), source.path],
                          cwd=source.folder, capture_output=True).stdout
    top = json.loads(dump).get("inner", [])
    others = {node["name"] for node in top if "name" in node}
    others |= {node["name"] for each in top for node in walk(each)
               if node.get("kind") in ("FieldDecl", "EnumConstantDecl") and "name" in node}
    return [node for node in top if node["kind"] == "FunctionDecl" and "offset" in node["loc"]
            and "includedFrom" not in node["loc"] and "offset" in node["range"]["end"]
            and any(part["kind"] == "CompoundStmt" for part in node.get("inner", []))], others


def renamed(text: bytes, definitions: list[Node], others: set[str]) -> bytes:
    """New names sort in the opposite order to the old."""
    names = {node["name"] for function in definitions for node in walk(function)
             if node.get("kind") in ("VarDecl", "ParmVarDecl") and "name" in node}
    new = {name.encode(): b"v%03d_" % index
           for index, name in enumerate(sorted(names - others - KEYWORDS, reverse=True))}
    return re.sub(rb"#\s*include.*|'(?:\\.|[^'\n])'|\\?\w+",
                  lambda word: new.get(word[0], word[0]), text)


def reordered(text: bytes, definitions: list[Node]) -> bytes:
    """Leaves a prototype under each contract, and moves the definitions to the end, reversed."""
    moved = []
    for function in reversed(definitions):
        body = next(part for part in function["inner"] if part["kind"] == "CompoundStmt")
        start, brace = (each["range"]["begin"].get("offset") for each in (function, body))
        if start is not None and brace is not None:
            end = function["range"]["end"]["offset"] + 1
            moved.append(text[start:end])
            text = text[:brace] + b";" + text[end:]
    return b"\n".join([text, *moved, b""])


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--clang", default="clang-19")
    options = parser.parse_args()
    compared: Counter[str] = Counter()
    changed: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(options.root, Path(scratch) / "copy")
        for source in (replace(each, folder=folder) for each in inputs_of(options)):
            path = folder / source.path
            if folder not in path.resolve().parents:
                raise SystemExit(f"{source.path} must be a path under --root")
            text, before = path.read_bytes(), verify(options, source, "--no-cache").verdicts()
            definitions, others = own_definitions(options, source)
            for name, variant in (("renamed", renamed(text, definitions, others)),
                                  ("reordered", reordered(text, definitions)),
                                  ("lemma added", LEMMA + text)):
                if variant == text or not before:
                    continue
                path.write_bytes(variant)
                run = verify(options, source, "--no-cache")
                if run.report()["verdict"] == "error":
                    print(f"{source.path}, {name}: left out, since the edit broke the file: "
                          f"{run.report()['diagnostics'][-1]['message']}", flush=True)
                    continue
                for unit, verdict in before.items():
                    compared[name] += 1
                    if (after := run.verdicts().get(unit)) != verdict:
                        changed[name] += 1
                        print(f"{source.path}, {name}: {unit} {verdict} -> {after}", flush=True)
            path.write_bytes(text)
    for name in compared:
        print(f"{name}: {changed[name]} of {compared[name]} verdicts changed")
    print(f"in all: {100 * changed.total() / max(compared.total(), 1):.2f}%")


if __name__ == "__main__":
    main()
