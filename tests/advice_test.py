"""Every message and hint is true: which fault it is, what a caller owes, and what mends a proof."""
import support

FAULTS = """\
#include <stdlib.h>
#include <string.h>
int table[4];
int high(int i) { return i == 6 ? table[i] : 0; }
int low(int i) { return i == -2 ? table[i] : 0; }
//@ requires n == 2 && \\valid(t + (0 .. n - 1));
void beyond(int *t, int n) { t[n + 2] = 1; }
int null(void) { int *p = 0; return p[9000]; }
int freed(void) { int *p = calloc(1, 4); if (!p) return 0; free(p); return *p; }
void twice(void) { int *p = malloc(4); free(p); free(p); }
void local(void) { int x; free(&x); }
int ended(void) { int *p; { int x = 1; p = &x; } return *p; }
void literal(void) { char *s = "abc"; s[1] = 'x'; }
int crooked(void) { char *b = calloc(16, 1); return b ? *(int *)(b + 1) : 0; }
void shift(void) { char b[8] = {0}; memcpy(b, b + 3, 4); }
size_t endless(void) { char b[2] = {1, 2}; return strlen(b); }
void tight(void) { char b[4]; strcpy(b, "hello"); }
"""


class AdviceCase(support.TestCase):
    def shown(self, source, *flags):
        """For each function, the failures that a report shows."""
        self.write("input.c", source)
        return {function["name"]: [goal for goal in function["goals"]
                                   if goal["verdict"] != "proved" and "follows" not in goal]
                for function in self.verify("input.c", *flags)["functions"]}


class Faults(AdviceCase):
    def test_each_says_which_it_is(self):
        shown = self.shown(FAULTS)
        for name, words in {
            "high": ["index past the end", "3 elements past the end of the array, which has 4"],
            "low": ["index before the start", "2 elements before"],
            "beyond": ["write past the end", "3 elements past the end of what t points to"],
            "null": ["read through a null pointer"],
            "freed": ["read memory that has been freed"],
            "twice": ["free memory that has been freed"],
            "local": ["free memory that was not allocated"],
            "ended": ["a variable whose life has ended"],
            "literal": ["write to read-only memory"],
            "crooked": ["misaligned"],
            "shift": ["overlaps", "share 1 byte of b"],
            "endless": ["b has no terminating zero"],
            "tight": ["2 bytes past the end of b, which has 4 bytes"],
        }.items():
            goal = shown[name][0]
            for word in words:
                self.assertIn(word, "\n".join([goal["message"], *goal["details"]]), name)

    def test_a_large_input_shows_the_cells_that_matter(self):
        shown = self.shown("struct big { int cell[60]; };\n"
                           "//@ requires \\valid(b); ensures \\result != 7;\n"
                           "int copied(struct big *b) { struct big c = *b; return c.cell[51]; }\n"
                           "//@ ensures \\result != 7;\n"
                           "int passed(struct big b) { return b.cell[51]; }\n")
        self.assertIn("with b->cell[51] = 7, all other cells 0", shown["copied"][0]["details"][0])
        self.assertIn("with b.cell[51] = 7, all other cells 0", shown["passed"][0]["details"][0])

    def test_no_input_gives_a_cell_two_types(self):
        shown = self.shown("struct node { long key; };\n"
                           "struct cursor { struct node **at; struct node *spare; };\n"
                           "/*@ requires \\valid(c) && \\valid(c->at);\n"
                           "    ensures c->at == \\old(c->at); */\n"
                           "void clear(struct cursor *c) { *c->at = 0; }\n"
                           "/*@ requires \\valid(c) && \\valid(c->at);\n"
                           "    ensures c->spare == \\old(c->spare); */\n"
                           "void wipe(struct cursor *c) { *c->at = 0; }\n")
        self.assertNotIn("bug", [goal["verdict"] for goal in shown["clear"]])
        self.assertEqual(shown["wipe"][0]["inputs"]["c->at"], "&c->spare")
