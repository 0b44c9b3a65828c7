"""Long constant tables: each member of their rows, and pointers that may lead into them."""
import random
import re

import support

ROWS = 150


class TablesTest(support.TestCase):
    def test_each_member_has_its_own_bounds_and_values(self):
        dice = random.Random(7)
        limits = {"a": (1, 9), "b": (-40, -20), "c[0]": (0, 3), "c[1]": (50, 90)}
        rows = [[dice.randint(*pair) for pair in limits.values()] for _ in range(ROWS)]
        source = ("static const struct { short a, b, c[2]; } t[] = {"
                  + ", ".join("{%d, %d, {%d, %d}}" % tuple(row) for row in rows) + "};\n")
        claims = {}
        for place, member in enumerate(limits):
            column = [row[place] for row in rows]
            cell, least, greatest = f"t[i].{member}", min(column), max(column)
            claims[f"within{place}"] = f"{least} <= {cell} && {cell} <= {greatest}"
            claims[f"bad_above{place}"] = f"{cell} > {least}"
            claims[f"bad_below{place}"] = f"{cell} < {greatest}"
        claims["next_row"] = "i == 0 || t[i - 1].b < 0"
        claims["bad_next_row"] = "i == 0 || t[i - 1].b > 0"
        claims["bad_either_cell"] = "t[i].c[i % 2] >= 50"
        claims["bad_other_member"] = "t[i].a == t[i].c[0]"
        self.write("a.c", source + "".join(
            f"//@ requires 0 <= i < {ROWS};\nvoid {name}(int i) {{ //@ assert {claim};\n}}\n"
            for name, claim in claims.items()))
        verdicts = {each["name"]: each["verdict"] for each in self.verify("a.c")["functions"]}
        self.assertEqual(verdicts,
                         {name: "bug" if name.startswith("bad") else "proved" for name in claims})

    def test_a_pointer_that_leads_into_a_table_reads_what_is_there(self):
        self.write("a.c", "const int squares[] = {" + ", ".join(str(n * n) for n in range(40))
                   + "};\n//@ requires \\valid_read(p + i) && 0 <= i < 40;\n"
                   "int f(const int *p, int i) {\n  int cell = p[i];\n"
                   "  if (p != squares) return cell == 1370 ? 1 : 2;\n"
                   "  return cell == 1370 ? 3 : cell == 1369 ? 4 : 5;\n}\n")
        tree = self.proviso("explore", "a.c").stdout
        self.assertEqual(sorted(re.findall(r"returns (\d)", tree)), ["1", "2", "4", "5"])
        self.assertRegex(tree, r"returns 4\n.*\n.*i = 37")
