"""Programs that grow in one way each, and that are all proved."""
from collections.abc import Callable


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(i) + "\n" for i in range(count))


def listed(count: int, item: Callable[[int], str], between: str = ", ") -> str:
    return between.join(item(i) for i in range(count))


def functions(count: int) -> str:
    return lines(count, lambda i: f"""
/*@ requires 0 <= n <= 1000 && \\valid(t + (0 .. n - 1));
    ensures \\forall integer j; 0 <= j < n ==> t[j] == j + {i};
*/
void fill{i}(int *t, int n) {{
  /*@ loop invariant 0 <= k <= n;
      loop invariant \\forall integer j; 0 <= j < k ==> t[j] == j + {i};
  */
  for (int k = 0; k < n; k++)
    t[k] = k + {i};
}}""")


def statements(count: int) -> str:
    body = lines(count, lambda i: f"  sum = sum + t[{i % 8}];")
    return f"""//@ requires \\valid_read(t + (0 .. 7)); ensures 0 <= \\result <= {255 * count};
int total(const unsigned char *t) {{\n  int sum = 0;\n{body}  return sum;\n}}\n"""


def branches(count: int) -> str:
    body = lines(count, lambda i: f"  if (t[{i}] > 0)\n    found++;")
    return f"""//@ requires \\valid_read(t + (0 .. {count - 1})); ensures 0 <= \\result <= {count};
int positives(const int *t) {{\n  int found = 0;\n{body}  return found;\n}}\n"""


def early_returns(count: int) -> str:
    body = lines(count, lambda i: f"  if (n <= {i} || t[{i}] != {i % 100})\n    return -1;")
    return f"""//@ requires 0 <= n && \\valid_read(t + (0 .. n - 1));
//@ ensures \\result == 0 ==> n >= {count};
int matches(const char *t, int n) {{\n{body}  return 0;\n}}\n"""


def jumps(count: int) -> str:
    body = lines(count, lambda i: f"  if (x == {i}) {{ status = {i % 9}; goto done; }}")
    return f"""//@ ensures 0 <= \\result < 9;
int status_of(int x) {{\n  int status = 0;\n{body}done:\n  return status;\n}}\n"""


def scans(count: int) -> str:
    body = lines(count, lambda i: f"""  //@ loop invariant 0 <= k <= n && 0 <= last <= n;
  for (int k = 0; k < n; k++)
    if (t[k] == {i})
      last = k;""")
    return f"""//@ requires 0 <= n && \\valid_read(t + (0 .. n - 1)); ensures 0 <= \\result <= n;
int last_small(const int *t, int n) {{\n  int last = 0;\n{body}  return last;\n}}\n"""


def cases(count: int) -> str:
    body = lines(count, lambda i: f"  case STATE{i}: *next = STATE{(i * 7 + 1) % count}; break;")
    return f"""enum state {{ {listed(count, lambda i: f"STATE{i}")}, STATES }};
//@ requires \\valid(next); assigns *next; ensures *next < STATES;
void step(enum state now, enum state *next) {{
  switch (now) {{\n{body}  default: *next = STATE0;\n  }}\n}}\n"""


def initialisers(count: int) -> str:
    rows = lines(count, lambda i: f'  [{i}] = {{.name = "row {i}", .size = {{{i % 7}, 2}}}},')
    return f"""static const struct {{ const char *name; short size[2]; }} rows[] = {{\n{rows}}};
//@ requires 0 <= i < {count}; ensures \\result < 7;
int width(int i) {{ return rows[i].size[0]; }}\n"""


def members(count: int) -> str:
    kinds = ("char", "long", "short")
    return f"""struct wide {{\n{lines(count, lambda i: f"  {kinds[i % 3]} m{i};")}}};
//@ requires \\valid_read(w); ensures \\result >= 0;
int any(const struct wide *w) {{
  int seen = 0;\n{lines(count, lambda i: f"  seen |= w->m{i} > 0;")}  return seen;\n}}\n"""


def nested_structs(count: int) -> str:
    types = lines(count, lambda i: f"struct s{i + 1} {{ int own; struct s{i} inner; }};")
    return f"""struct s0 {{ int own; }};\n{types}//@ requires \\valid(p); ensures p->own == 1;
void mark(struct s{count} *p) {{ p->own = 1; p->inner.own = 2; }}\n"""


def prototypes(count: int) -> str:
    declared = lines(count, lambda i: f"//@ requires x < 9; assigns \\nothing;\n"
                                      f"//@ ensures \\result < 9;\nint g{i}(int x);")
    return f"""{declared}int chain(void) {{
  int x = 0;\n{lines(count, lambda i: f"  x = g{i}(x);")}  return x;\n}}\n"""


def clauses(count: int) -> str:
    listing = lines(count, lambda i: f"    ensures x > {i % 100} ==> \\result != {-i};")
    return f"""/*@ requires 0 <= x < 100;\n{listing}*/
int twice(int x) {{ return 2 * x; }}\n"""


def behaviors(count: int) -> str:
    listing = lines(count, lambda i: f"behavior b{i}: assumes x == {i}; ensures \\result > {i};")
    return f"""/*@ requires 0 <= x < {count};\n{listing}complete behaviors; */
int next(int x) {{ return x + 1; }}\n"""


def lemmas(count: int) -> str:
    return lines(count, lambda i: f"""/*@ logic integer f{i}(integer x) = x + {i};
    lemma grows{i}: \\forall integer x; f{i}(x) >= x; */""")


def predicates(count: int) -> str:
    chain = lines(count, lambda i: f"//@ predicate p{i + 1}(integer x) = p{i}(x) && x != {-i - 1};")
    return f"""//@ predicate p0(integer x) = x >= 0;\n{chain}//@ ensures p{count}(\\result);
int positive(int x) {{ return x > 0 ? x : 0; }}\n"""


def macros(count: int) -> str:
    defined = lines(count, lambda i: f"#define BIT{i}(x) (((x) >> {i % 31}) & 1u)")
    return f"""{defined}unsigned parity(unsigned x) {{
  unsigned sum = 0;\n{lines(count, lambda i: f"  sum ^= BIT{i}(x);")}  return sum;\n}}\n"""


def locals_(count: int) -> str:
    body = lines(count, lambda i: f"  int v{i + 1} = v{i} + 1;\n  //@ assert v{i + 1} > {i};")
    return f"//@ requires 0 <= v0 < 9;\nint climb(int v0) {{\n{body}  return v{count};\n}}\n"


def buffers(count: int) -> str:
    body = lines(count, lambda i: f"  int b{i}[2] = {{0}};\n  put(b{i});\n  sum += b{i}[0] > 0;")
    return f"""//@ requires \\valid(p); assigns *p;\nvoid put(int *p);
int gather(void) {{\n  int sum = 0;\n{body}  return sum;\n}}\n"""


def parameters(count: int) -> str:
    return f"""//@ ensures \\result <= {255 * count};
int sum({listed(count, lambda i: f"unsigned char a{i}")}) {{
  int all = 0;\n{lines(count, lambda i: f"  all += a{i};")}  return all;\n}}\n"""


def accessors(count: int) -> str:
    return lines(count, lambda i: f"""int level{i};
//@ assigns level{i}; ensures level{i} == x;\nvoid set{i}(int x) {{ level{i} = x; }}""")


def messages(count: int) -> str:
    body = lines(count, lambda i: f'  printf("step {i}: %d\\n", x);')
    return f"#include <stdio.h>\nvoid log_all(int x) {{\n{body}}}\n"


def allocations(count: int) -> str:
    body = lines(count, lambda i: f"  p = malloc(sizeof *p);\n  if (p)\n    *p = {i};\n  free(p);")
    return f"#include <stdlib.h>\nvoid churn(void) {{\n  int *p;\n{body}}}\n"


def clamps(count: int) -> str:
    body = lines(count, lambda i: f"  if (t[{i + 1}] < 0)\n    t[{i + 1}] = 0;")
    return f"""//@ requires \\valid(t + (0 .. {count})); ensures t[0] == \\old(t[0]);
void clamp(int *t) {{\n{body}}}\n"""


def appends(count: int) -> str:
    body = lines(count, lambda i: f"  if (wanted > {i})\n    out[used++] = 1;")
    return f"""//@ requires \\valid(out + (0 .. {count - 1})); ensures \\result <= {count};
int pack(char *out, unsigned wanted) {{\n  int used = 0;\n{body}  return used;\n}}\n"""


def conjuncts(count: int) -> str:
    return f"""//@ requires \\valid_read(t + (0 .. {count - 1}));
int rises(const int *t) {{ return {listed(count, lambda i: f"t[{i}] > {i}", " && ")}; }}\n"""


# Each with its smaller size.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    shape.__name__.rstrip("_"): (shape, size) for shape, size in (
        (functions, 30), (statements, 300), (branches, 300), (early_returns, 100), (jumps, 300),
        (scans, 30), (cases, 300), (initialisers, 300), (members, 300), (nested_structs, 100),
        (prototypes, 300), (clauses, 300), (behaviors, 30), (lemmas, 100), (predicates, 100),
        (macros, 300), (locals_, 300), (buffers, 100), (parameters, 300), (accessors, 300),
        (messages, 100), (allocations, 100), (clamps, 100), (appends, 100), (conjuncts, 100))}


def project_file(index: int, count: int) -> str:
    """One of `count` files, which calls the next."""
    following = (index + 1) % count
    return f"""#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>
//@ assigns \\nothing; ensures \\result <= x;\nuint32_t half{following}(uint32_t x);
uint32_t half{index}(uint32_t x) {{ return x / 2; }}
//@ ensures \\result <= x;\nuint32_t quarter{index}(uint32_t x) {{ return half{following}(x) / 2; }}
"""
