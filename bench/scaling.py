#!/usr/bin/env python3
"""What ten times the functions, statements or branches cost in time and memory."""
import tempfile
from pathlib import Path

from common import Input, median_run, new_parser, verify


def functions(count: int) -> str:
    return "".join(f"""
/*@ requires 0 <= n <= 1000 && \\valid(t + (0 .. n - 1));
    ensures \\forall integer j; 0 <= j < n ==> t[j] == j + {i};
*/
void fill{i}(int *t, int n) {{
  /*@ loop invariant 0 <= k <= n;
      loop invariant \\forall integer j; 0 <= j < k ==> t[j] == j + {i};
  */
  for (int k = 0; k < n; k++)
    t[k] = k + {i};
}}""" for i in range(count))


def statements(count: int) -> str:
    body = "".join(f"  sum = sum + t[{i % 8}];\n" for i in range(count))
    return f"""
/*@ requires \\valid_read(t + (0 .. 7));
    ensures 0 <= \\result <= {255 * count};
*/
int total(const unsigned char *t) {{\n  int sum = 0;\n{body}  return sum;\n}}"""


def branches(count: int) -> str:
    body = "".join(f"  if (t[{i}] > 0)\n    found++;\n" for i in range(count))
    return f"""
/*@ requires \\valid_read(t + (0 .. {count - 1}));
    ensures 0 <= \\result <= {count};
*/
int positives(const int *t) {{\n  int found = 0;\n{body}  return found;\n}}"""


def main() -> None:
    parser = new_parser(__doc__, takes_lists=False)
    parser.add_argument("--size", type=int, default=100, help="of the smaller programs")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source = Input("program.c", ["--no-cache"], Path(scratch))
        for program in (functions, statements, branches):
            runs = []
            for count in (options.size, 10 * options.size):
                (source.folder / source.path).write_text(program(count))
                runs.append(median_run(options.repeats, lambda: verify(options, source)))
                print(f"{count:6} {program.__name__:10} {runs[-1].seconds:7.2f} s "
                      f"{runs[-1].megabytes:5.0f} MB  {runs[-1].report()['verdict']}", flush=True)
            small, large = runs
            print(f"       ten times: {large.seconds / small.seconds:.1f} x the time, "
                  f"{large.megabytes / max(small.megabytes, 1):.1f} x the memory")


if __name__ == "__main__":
    main()
