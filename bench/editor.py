#!/usr/bin/env python3
"""Times the language server from an edit to its verdict, the pause for typing included.

The edits turn the weak all_zeros into the proved one and back. No cache is used.
"""
import statistics
import sys
import time

from common import ROOT, new_parser

sys.path.append(str(ROOT / "tests"))
from lsp_client import Client  # noqa: E402


def main() -> None:
    parser = new_parser(__doc__, takes_lists=False)
    parser.add_argument("--repeats", type=int, default=10)
    options = parser.parse_args()
    path = ROOT / "examples/all_zeros_weak.c"
    texts = {"proved": (ROOT / "examples/all_zeros.c").read_text(), "weak": path.read_text()}
    times: dict[str, list[float]] = {verdict: [] for verdict in texts}
    client = Client([options.proviso, "lsp", "--no-cache"])
    client.open(path, texts["weak"])
    client.diagnostics(path)
    for verdict in list(texts) * options.repeats:
        start = time.perf_counter()
        client.change(path, texts[verdict])
        client.diagnostics(path)
        times[verdict].append(1000 * (time.perf_counter() - start))
        if not client.lenses(path)[0].startswith(f"proviso: {verdict}"):
            raise SystemExit(f"expected {verdict}, got {client.lenses(path)}")
    client.close()
    for verdict, each in times.items():
        print(f"edit to {verdict}: median {statistics.median(each):.0f} ms, "
              f"at most {max(each):.0f} ms, of {len(each)}")


if __name__ == "__main__":
    main()
