"""Includes point only downwards, as src/layers.txt orders the folders."""
import graphlib
import re
import unittest
from pathlib import PurePath

from support import ROOT

SOURCES = ROOT / "src"


def read_layers(text):
    """Maps each folder's name to its path and to the names of all that it may use."""
    layers = {}
    for path, uses in re.findall(r"^([a-z/]+):(.*)$", text, re.M):
        below = set(uses.split())
        layers[PurePath(path).name] = path, below.union(*(layers[name][1] for name in below))
    return layers


def faults(layers, includes):
    """`includes` holds the path of a file under src/, and a header as that file names it."""
    found, graph = [], {}
    for file, header in includes:
        own = next((name for name, (path, _) in layers.items() if file.startswith(path + "/")), "")
        used = PurePath(header).parts[0]
        if not own or ".." in header or used not in layers[own][1] | {own}:
            found.append(f"{file} includes {header}")
            continue
        folder = PurePath(file).parent
        target = (PurePath(layers[used][0]).parent / header).parent
        if target != folder:
            graph.setdefault(folder, set()).add(target)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        found.append("a cycle: " + " ".join(sorted(set(map(str, error.args[1])))))
    return found


class Layers(unittest.TestCase):
    layers = read_layers((SOURCES / "layers.txt").read_text())

    def test_no_include_points_upwards_or_closes_a_cycle(self):
        includes = [(str(file.relative_to(SOURCES)), header)
                    for file in SOURCES.rglob("*.[ch]") if "embedded" not in file.parts
                    for header in re.findall(r'^#include "(.+)"', file.read_text(), re.M)]
        self.assertGreater(len(includes), 100)
        self.assertEqual(faults(self.layers, includes), [])

    def test_trusted_layers_use_only_trusted_ones(self):
        for path, uses in self.layers.values():
            if path.startswith("trusted/"):
                self.assertEqual([name for name in uses
                                  if not self.layers[name][0].startswith("trusted/")], [])

    def test_the_interpreter_shares_nothing_with_the_encoder(self):
        self.assertEqual(self.layers["run"][1] & {"logic", "encode", "prove"}, set())

    def test_the_manual_states_the_size_of_what_is_trusted(self):
        page = (ROOT / "docs" / "architecture.md").read_text()
        stated = int(re.search(r"about\s+([\d,]+) lines", page)[1].replace(",", ""))
        lines = sum(len(file.read_text().splitlines())
                    for file in (SOURCES / "trusted").rglob("*.[ch]"))
        self.assertAlmostEqual(stated / lines, 1, delta=0.15)

    def test_an_upward_include_is_found(self):
        for include in [("trusted/tactic/a.c", "export/b.h"), ("trusted/core/a.c", "encode/b.h"),
                        ("trusted/core/a.c", "core/../prove/b.h"), ("elsewhere/a.c", "base/b.h")]:
            self.assertEqual(faults(self.layers, [include]), ["%s includes %s" % include])

    def test_a_cycle_inside_a_layer_is_found(self):
        includes = [("trusted/front/c/a.c", "front/acsl/b.h"),
                    ("trusted/front/acsl/b.c", "front/c/a.h")]
        self.assertEqual(faults(self.layers, includes),
                         ["a cycle: trusted/front/acsl trusted/front/c"])
