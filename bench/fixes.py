#!/usr/bin/env python3
"""Applies each fix that is said to complete a proof, and verifies its function again.

The edit is made in a copy of the file's folder. It exits with 1 if any function stays unproved.
"""
from __future__ import annotations

import argparse
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import common


def flags_in(source: common.Input) -> list[str]:
    """Those of a `// flags:` line in the file."""
    path = (source.folder / source.path).resolve()
    return [flag.replace("$HERE", str(path.parent))
            for line in path.read_text(errors="replace").splitlines()
            if line.startswith("// flags:") for flag in shlex.split(line.removeprefix("// flags:"))]


def apply(fix: list[dict[str, Any]], folder: Path, root: Path, copy: Path) -> bool:
    """False if an insertion has no place, or lies outside `root`."""
    for edit in sorted(reversed(fix), key=lambda edit: -edit.get("offset", 0)):
        path = (folder / edit["file"]).resolve()
        if "new_text" not in edit or not path.is_relative_to(root):
            return False
        path = copy / path.relative_to(root)
        text = path.read_bytes()
        path.unlink()
        path.write_bytes(text[:edit["offset"]] + edit["new_text"].encode()
                         + text[edit["end_offset"]:])
    return True


def verdict_with(options: argparse.Namespace, source: common.Input, name: str,
                 fix: list[dict[str, Any]]) -> str:
    folder, path = source.folder.resolve(), (source.folder / source.path).resolve()
    root = folder if options.root != Path() else path.parent
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "copy"
        shutil.copytree(root, copy, copy_function=lambda old, new: Path(new).symlink_to(old))
        if not apply(fix, folder, root, copy):
            return "not applied"
        edited = common.Input(str(path.relative_to(root)), source.flags, copy)
        run = common.verify(options, edited, "--no-cache", "--function", name)
        return run.verdicts().get(name, str(run.report()["verdict"]))


def main() -> int:
    options = common.new_parser(__doc__).parse_args()
    offered = failed = 0
    for source in common.inputs_of(options):
        source.flags += flags_in(source)
        for function in common.verify(options, source, "--no-cache").report()["functions"]:
            for goal in function["goals"]:
                if "fix" not in goal:
                    continue
                verdict = verdict_with(options, source, function["name"], goal["fix"])
                offered += 1
                failed += verdict != "proved"
                if verdict != "proved":
                    print(f"{source.path}: {function['name']} is {verdict} with\n"
                          f"{goal['suggestion']}\n", flush=True)
    print(f"{offered - failed} of {offered} fixes complete their proof")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
