#!/usr/bin/env python3
"""Runs every benchmark of speed in turn. Give it an idle machine.

A corpus is its folder and then its lists; the parts that need a corpus which is not given are left
out. A list is a .tsv file with the columns `path` and `flags`.
"""
import argparse
import shlex
import subprocess
import sys
from pathlib import Path

from common import new_parser

X509_FILES = [f"src/x509-{part}.c" for part in ("utils", "common", "crl-parser", "cert-parser")]
X509_MAIN = "src/x509-parser.c"
X509_FLAGS = shlex.join([*X509_FILES, "--whole-program"])
X509_NEW_FLAGS = "--no-check pointer-arithmetic"


def run(options: argparse.Namespace, title: str, script: str, *arguments: str) -> None:
    print(f"\n== {title}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(script), "--proviso", options.proviso,
                    *arguments], check=True)


def main() -> None:
    parser = new_parser(__doc__, takes_lists=False)
    parser.add_argument("--previous", help="the program of the last release")
    parser.add_argument("--peer-limit", default="20", help="seconds for each run of Frama-C")
    parser.add_argument("--peer-every", default="1", help="give it only every Nth file")
    for name, what in (("tutorial", "the WP tutorial's provable files"),
                       ("failing", "those that it leaves unproved"),
                       ("book", "ACSL by Example, with --assume-lemmas"),
                       ("lemmas", "the same with its lemmas")):
        parser.add_argument(f"--{name}", nargs="+", metavar=("FOLDER", "LIST"), help=what)
    parser.add_argument("--x509", metavar="FOLDER", help="x509-parser")
    options = parser.parse_args()

    run(options, "The editor", "editor.py")
    run(options, "Growth", "scaling.py")
    previous = ("--previous", str(Path(options.previous).resolve())) if options.previous else ()
    for name in ("lemmas", "failing"):
        if previous and getattr(options, name):
            run(options, f"Beside the last release: {name}", "previous.py", *previous,
                "--root", *getattr(options, name))
    if previous and options.x509:
        run(options, "Beside the last release: x509-parser", "previous.py", *previous,
            f"--flags={X509_FLAGS}", f"--new-flags={X509_NEW_FLAGS}", "--root", options.x509,
            X509_MAIN)
    if options.x509:
        run(options, "Edits in x509-parser", "rerun.py", "--sample", "40",
            f"--flags={X509_FLAGS} {X509_NEW_FLAGS}", "--root", options.x509, X509_MAIN)
    for name in ("book", "tutorial"):
        if getattr(options, name):
            run(options, f"Beside Frama-C: {name}", "frama_c.py", "--limit", options.peer_limit,
                "--every", options.peer_every, "--root", *getattr(options, name))


if __name__ == "__main__":
    main()
