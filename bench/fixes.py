#!/usr/bin/env python3
"""Applies each fix that is said to complete a proof, and verifies its function again.

The edit is made in a copy of the file's folder. It exits with 1 if any function stays unproved.
"""
from __future__ import annotations

import argparse
import shlex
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


def own_copy(path: Path, root: Path, copy: Path) -> Path:
    """Under `copy`, a link to `root`, makes real folders of links on the way to `path`."""
    for part in path.relative_to(root).parts:
        if copy.is_symlink():
            entries = list(root.iterdir())
            copy.unlink()
            copy.mkdir()
            for entry in entries:
                (copy / entry.name).symlink_to(entry)
        root, copy = root / part, copy / part
    if copy.is_symlink():
        copy.unlink()
        copy.write_bytes(path.read_bytes())
    return copy


def verdict_with(options: argparse.Namespace, source: common.Input, name: str,
                 fix: list[dict[str, Any]]) -> str:
    folder, path = source.folder.resolve(), (source.folder / source.path).resolve()
    root = folder if options.root != Path() else path.parent
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "copy"
        copy.symlink_to(root)
        own_copy(path, root, copy)
        for edit in sorted(reversed(fix), key=lambda edit: -int(edit.get("offset", 0))):
            original = (folder / edit["file"]).resolve()
            if "new_text" not in edit or not original.is_relative_to(root):
                return "not edited"
            file = own_copy(original, root, copy)
            text = file.read_bytes()
            file.write_bytes(text[:edit["offset"]] + edit["new_text"].encode()
                             + text[edit["end_offset"]:])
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
