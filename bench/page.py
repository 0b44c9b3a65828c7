#!/usr/bin/env python3
"""Times headless Chromium from its start to a picture of a report, beside an empty page."""
import argparse
import os
import tempfile
from pathlib import Path

from common import Run, measure, median_run

FLAGS = ("headless disable-gpu disable-quic no-first-run disable-background-networking "
         "disable-component-update disable-sync window-size=1400,900 screenshot").split()


def show(address: str) -> Run:
    flags = FLAGS + (["no-sandbox"] if os.geteuid() == 0 else [])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        run = measure(["chromium", *(f"--{flag}" for flag in flags), f"--user-data-dir={scratch}",
                       address], Path(scratch), limit=60)
        if not (Path(scratch) / "screenshot.png").exists():
            raise SystemExit(f"Chromium drew nothing for {address}")
        return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="written by --html")
    page = parser.parse_args().page.resolve(strict=True)
    report = median_run(3, lambda: show(page.as_uri()))
    empty = median_run(3, lambda: show("about:blank"))
    print(f"{page.name} ({page.stat().st_size / 1e6:.1f} MB): {report.seconds:.2f} s; "
          f"an empty page: {empty.seconds:.2f} s")


if __name__ == "__main__":
    main()
