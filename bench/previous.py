#!/usr/bin/env python3
"""Runs proviso and an earlier build of it on each file in turn, with no cache."""
import shlex
from argparse import Namespace

from common import inputs_of, new_parser, verify


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--previous", required=True, help="the earlier program")
    parser.add_argument("--new-flags", type=shlex.split, default=[],
                        help="flags that the earlier program does not know")
    options = parser.parse_args()
    earlier = Namespace(proviso=options.previous, limit=options.limit)
    inputs, now, before = inputs_of(options), 0.0, 0.0
    for source in inputs:
        ours = verify(options, source, "--no-cache", *options.new_flags)
        theirs = verify(earlier, source, "--no-cache")
        now, before = now + ours.seconds, before + theirs.seconds
        verdicts = ours.verdicts()
        for name, verdict in theirs.verdicts().items():
            if verdicts.get(name) != verdict:
                print(f"{source.path}: {name} was {verdict}, and is {verdicts.get(name)}")
    print(f"{len(inputs)} inputs: {now:.2f} s against {before:.2f} s, "
          f"{before / now:.2f} times as fast")


if __name__ == "__main__":
    main()
