"""--auto: each right function is proved, and its twin with one fault is a bug."""
import subprocess

import support

# name: (the right code, a piece of it, what replaces that in the twin, the function at fault)
TWINS = {
    "length": ("""
int total(const unsigned char *bytes, unsigned count) {
  unsigned char sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum ^= bytes[i];
  return sum;
}""", "i < count", "i <= count", "total"),
    "end": ("""
int word(const unsigned char *at, const unsigned char *end) {
  return end - at >= 2 ? at[0] << 8 | at[1] : -1;
}""", ">= 2", ">= 1", "word"),
    "string": ("""
const char *after_colon(const char *text) {
  while (*text && *text != ':')
    text++;
  return *text ? text + 1 : text;
}""", "*text && ", "", "after_colon"),
    "tested_pointer": ("""
void divide(unsigned a, unsigned *half, unsigned *rest) {
  if (rest)
    *rest = a % 2;
  *half = a / 2;
  if (rest != 0)
    *rest += 2;
}""", "if (rest != 0)", "", "divide"),
    "tested_by_helper": ("""
static int is_set(const int *flag) { return flag != 0; }
int level(const int *flag) { return is_set(flag) ? *flag : 0; }
""", "*flag : 0", "0 : *flag", "level"),
    "from_the_end": ("""
void mirror(char *bytes, unsigned long n) {
  for (unsigned long i = 0; i < n / 2; i++)
    bytes[i] = bytes[n - i - 1];
}""", "n - i - 1", "n - i", "mirror"),
    "middle": ("""
int middle(const int *values, unsigned count) { return count > 0 ? values[count / 2] : 0; }
""", "count / 2", "count / 2 + 1", "middle"),
    "tested_index": ("""
static const char letters[4] = "NESW";
char heading(int quarter) { return quarter >= 0 && quarter < 4 ? letters[quarter] : '?'; }
""", "< 4", "<= 4", "heading"),
    "contents": ("""
int last(const unsigned char *packet, unsigned size) {
  return size > 0 && packet[0] < size ? packet[packet[0]] : -1;
}""", " && packet[0] < size", "", "last"),
    "marks": ("""
#include <assert.h>
int depth_of(const char *text, unsigned size) {
  char open[8] = "";
  int top = -1;
  for (unsigned i = 0; i < size; i++)
    if ((text[i] == '(' || text[i] == '[') && top < 7)
      open[++top] = text[i];
    else if (top >= 0) {
      assert(open[top] == '(' || open[top] == '[');
      top--;
    }
  return top;
}""", "text[i] == '['", "text[i] == '{'", "depth_of"),
    "capacity": ("""
void widen(char *to, unsigned long tn, const char *from, unsigned long n) {
  if (tn <= 2 * n)
    return;
  for (unsigned long i = 0; i < n; i++)
    to[2 * i] = to[2 * i + 1] = from[i];
  to[2 * n] = 0;
}""", "<=", "<", "widen"),
    "header": ("""
struct head { unsigned short kind, size; };
int size_in(const void *packet, unsigned length) {
  const struct head *head = packet;
  return length < 4 ? -1 : head->size;
}""", "< 4", "< 2", "size_in"),
    "own_end": ("""
int third(const unsigned char *at, unsigned long size) {
  const unsigned char *end = at + size;
  return end - at < 3 ? -1 : at[2];
}""", "< 3", "< 2", "third"),
    "result": ("""
int item(const unsigned char *p, unsigned len, unsigned char *out) {
  if (len < 2 || p[0] >= len)
    return -1;
  *out = p[p[0]];
  return 0;
}""", ">= len", "> len", "item"),
    "refill": ("""
#include <string.h>
void mask(unsigned char *data, unsigned size, const unsigned char key[4]) {
  unsigned char pad[4];
  for (unsigned i = 0, used = 4; i < size; i++) {
    if (used == 4) {
      memcpy(pad, key, 4);
      used = 0;
    }
    data[i] ^= pad[used++];
  }
}""", "used = 4;", "used = 3;", "mask"),
    "deep": (r"""
static const char *past(const char *at, char c) {
  while (*at && *at != c)
    at++;
  return *at ? at + 1 : at;
}
int tagged(const char *text) {
  char tag[20];
  int n = 0;
  if (text[0] != '<' || text[1] != '!' || text[2] != '[')
    return 0;
  for (text = past(text, '='); *text == ' ';)
    text++;
  while (text[n] == '#' && n < 20)
    tag[n++] = 1;
  return n;
}""", "n < 20", "n < 21", "tagged"),
    "divisor": ("unsigned share(unsigned all, unsigned n) { return n ? all / n : 0; }",
                "n ? all / n : 0", "all / n", "share"),
    "allocation": ("""
#include <stdlib.h>
int *boxed(int value) {
  int *box = malloc(sizeof *box);
  if (box)
    *box = value;
  return box;
}""", "if (box)", "", "boxed"),
    "callback": ("""
int pick(int (*choose)(void)) {
  int table[3] = {5, 6, 7};
  int at = choose();
  return at >= 0 && at < 3 ? table[at] : 0;
}""", "at >= 0 && ", "", "pick"),
    "inner_call": ("""
int peek(const int *cell) { return *cell; }
int peek_or(const int *cell, int other) { return cell ? peek(cell) : other; }
""", "cell ? peek(cell) : other", "cell ? other : peek(cell)", "peek_or"),
    "struct": ("""
struct sink { char *room; unsigned size, used; };
void sink_init(struct sink *s, char *room, unsigned size) {
  s->room = room;
  s->size = size;
  s->used = 0;
}
void sink_put(struct sink *s, char c) {
  if (s->used != s->size)
    s->room[s->used++] = c;
}
void sink_skip(struct sink *s) {
  if (s->used < s->size)
    s->used++;
}""", "s->used < s->size", "s->used <= s->size", "sink_put"),
    "arena": ("""
static char *room;
static unsigned size, used;
void lend(char *memory, unsigned length) { room = memory; size = length; used = 0; }
void append(char c) { if (used < size) room[used++] = c; }
""", "used < size", "used <= size && room", "append"),
    "start": ("""
static int slots[2], current = 1;
void spin(void) { for (;;) current = 0; }
int active(void) { return slots[current]; }
""", "= 1", "= -1", "active"),
    "static": ("""
static int recent[3];
static unsigned next;
void remember(int value) {
  recent[next++] = value;
  if (next == 3)
    next = 0;
}""", "== 3", "== 4", "remember"),
}

GAUGE = """
struct gauge { int marks[4], level; };
void gauge_init(struct gauge *g) { g->level = 0; }
int mark(const struct gauge *g) { return g->marks[g->level]; }
"""
# Other ways to a state in which `mark` fails.
SPOILERS = [
    "//@ requires \\valid(g);\nvoid raise_it(struct gauge *g) { g->level = 4; }",
    "int gauge_set(struct gauge *g, int n) { g->level = n; if (n & ~3) return -1; return 0; }",
    "struct gauge *shared(void) { static struct gauge one; one.level = 4; return &one; }",
    "void gauge_end(struct gauge *g) { g->level = 4; }",
    "void free(void *);\nint feed(struct gauge *g, int c) { "
    "if (c) free(g); else g->level = 4; return c; }",
    "int gauge_open(struct gauge *g, int n) { "
    "if (n < 0) return -1; g->level = n; if (n > 3) return 1; return 0; }",
    "unsigned gauge_new(struct gauge *g, unsigned n) { "
    "g->level = 0; if (!n) return 0; g->level = n; return n; }",
    "int gauge_start(struct gauge *g, int n) { g->level = n; if (n & ~3) return -1; return 0; }",
    "#include <string.h>\nvoid load(struct gauge *g, const char *p, size_t n) { "
    "if (n == sizeof *g) memcpy(g, p, n); }",
    "static struct gauge *last;\nvoid watch(struct gauge *g) { last = g; }\n"
    "void tick(void) { if (last) last->level = 4; }",
    "void elsewhere(struct gauge *);\nvoid step(struct gauge *g) { elsewhere(g); }",
    "int gauge_setup(struct gauge *g, int n) { int ok = n >= 0; g->level = n; return ok; }",
    "struct gauge spare[2] = {{.level = 3}, {.level = 4}};",
    "static struct gauge hidden = {.level = 4};\nconst struct gauge *const usual = &hidden;",
    "void show(struct gauge *g, void (*f)(struct gauge *)) { g->level = 4; f(g); g->level = 0; }",
    "void see(struct gauge *g, void f(const struct gauge *)) { g->level = 4; f(g); g->level = 0; }",
]
HARMLESS = """
struct gauge blank, full = {.level = 3};
void show(struct gauge *g, void (*f)(struct gauge *)) { g->level = 3; f(g); }
"""
# The last word of each name is its verdict.
AMBIGUOUS = """
#include <assert.h>
#include <stdlib.h>
#include <string.h>
static char line[4];
static int used;
void put_proved(char c, void (*flush)(const char *)) {
  line[used++] = c;
  if (used == 4) {
    flush(line);
    used = 0;
  }
}
int last_proved(void) { return used ? line[used - 1] : 0; }
int next_unknown(void) { return line[used]; }
void header_proved(unsigned char *out, unsigned short size) { out[0] = size >> 8; out[1] = size; }
void raw_proved(char *out, int count) { memcpy(out, &count, sizeof count); }
void fill_bug(char *out, int count) { for (int i = 0; i <= count; i++) out[i] = count; }
int magic_proved(const char *text) { return text[0] == 'B' && text[1] == 'M'; }
int pair_proved(const char *text) { return text[0] + text[1]; }
int option_unknown(const char *text) { return text[0] == '+' ? text[2] : 0; }
int suffix_bug(const char *text) { return text[0] == '+' && text[3] == 0; }
void seal_bug(char *to, const char *from, int n) { if (to == from) to[n] = 0; }
struct reader { int mode; };
int mode_unknown(struct reader *r) { if (r->mode > 1) assert(0); return r->mode; }
char *label_proved(void) { char *p = calloc(1, 9); return p ? p + 1 : 0; }
int label_size_unknown(const char *label) { return label[-1] + (strlen(label) > 0); }
void pad_proved(char *block, unsigned used) { for (unsigned i = used; i < 8; i++) block[i] = 0; }
int number_unknown(const char *text, unsigned size) { return size ? atoi(text) : 0; }
int halve_bug(int n) { n /= 2; assert(n < 9); return n; }
"""

OFFSETS = """
#include <string.h>
void place_unknown(char *to, size_t room, size_t at, size_t n) {
  if (n <= room) memset(to + at, 0, n);
}
void place_proved(char *to, size_t room, size_t at, size_t n) {
  if (at <= room && n <= room - at) memset(to + at, 0, n);
}
void wipe_unknown(void *all, size_t count, size_t size) {
  memset((char *)all + count * size, 0, size);
}
void wipe_proved(void *all, size_t count, size_t size) { memset(all, 0, count * size); }
int peek_unknown(const char *text, size_t at) { return text[at] ? text[at + 2] : 0; }
int peek_proved(const char *text, size_t at) { return text[at] ? text[at + 1] : 0; }
"""

CLEARED = """
#include <stdlib.h>
struct box { int *item; };
int box_init(struct box *b) { b->item = malloc(sizeof(int)); return b->item ? 0 : -1; }
void box_clear(struct box *b) { free(b->item); }
void box_set(struct box *b) { *b->item = 1; }
"""


def twin(name):
    right, piece, fault, _ = TWINS[name]
    return right.replace(piece, fault)


def verdicts(report):
    return {function["name"]: function["verdict"] for function in report["functions"]}


class Auto(support.TestCase):
    def run_driver(self, report):
        goal = next(goal for function in report["functions"] for goal in function["goals"]
                    if "test" in goal)
        return goal, subprocess.run(goal["test"]["command"], shell=True, cwd=self.folder,
                                    capture_output=True, text=True).stderr

    def test_right_code_is_proved_and_its_twin_is_a_bug(self):
        for name, (right, _, _, culprit) in TWINS.items():
            with self.subTest(name):
                self.write("right.c", right)
                self.write("wrong.c", twin(name))
                self.assertEqual(self.verify("--auto", "right.c")["verdict"], "proved")
                self.assertEqual(verdicts(self.verify("--auto", "wrong.c"))[culprit], "bug")

    def test_a_bug_in_a_state_has_calls_and_a_driver_that_fails(self):
        for name, first_call in [("struct", "sink_init("), ("static", "remember(")]:
            with self.subTest(name):
                self.write("wrong.c", twin(name))
                report = self.verify("--auto", "--tests", name, "wrong.c")
                goal, errors = self.run_driver(report)
                self.assertIn(first_call, goal["calls"][0])
                self.assertIn("Sanitizer", errors)

    def test_a_driver_reads_its_input_through_a_pointer_to_the_c_library(self):
        self.write("a.c", """
#include <stdio.h>
static int first(char *(*get)(char *, int, FILE *), FILE *from) {
  char line[4];
  return get(line, 4, from) ? 100 / (line[0] - 'x') : 0;
}
int ratio(FILE *from) { return first(fgets, from); }
""")
        report = self.verify("--auto", "--tests", "tests", "a.c")
        self.assertIn("division by zero", self.run_driver(report)[1])

    def test_every_way_to_a_state_counts(self):
        for spoiler in [HARMLESS, *SPOILERS]:
            with self.subTest(spoiler):
                self.write("a.c", GAUGE + spoiler)
                verdict = verdicts(self.verify("--auto", "--timeout", "1", "a.c"))["mark"]
                self.assertEqual(verdict == "proved", spoiler == HARMLESS)

    def test_success_and_closing_are_known_in_their_usual_forms(self):
        for report in ["if (b->cell) return 1; return 0;", "return b->cell == 0;"]:
            self.write("a.c", """
#include <stdlib.h>
struct box { int *cell; };
int box_init(struct box *b) { b->cell = malloc(sizeof *b->cell); %s }
void box_set(struct box *b) { *b->cell = 1; }
void destroy_box(struct box *b) { free(b->cell); b->cell = 0; }
""" % report)
            self.assertEqual(self.verify("--auto", "a.c")["verdict"], "proved", report)

    def test_the_code_decides_what_an_argument_is(self):
        self.write("a.c", AMBIGUOUS)
        found = verdicts(self.verify("--auto", "--timeout", "1", "a.c"))
        self.assertEqual(found, {name: name.rpartition("_")[2] for name in found})
        self.assertEqual(len(found), 17)

    def test_an_untested_index_excuses_nothing_that_follows_it(self):
        self.write("a.c", OFFSETS)
        found = verdicts(self.verify("--auto", "--timeout", "1", "a.c"))
        self.assertEqual(found, {name: name.rpartition("_")[2] for name in found})
        self.assertEqual(len(found), 6)

    def test_a_clear_is_no_destructor_beside_a_real_one(self):
        for more, verdict in [("", "proved"),
                              ("void box_destroy(struct box *b) { box_clear(b); }", "proved"),
                              ("void box_destroy(struct box *b) { free(b->item); }", "bug")]:
            self.write("a.c", CLEARED + more)
            self.assertEqual(verdicts(self.verify("--auto", "a.c"))["box_set"], verdict)

    def test_a_helper_that_is_named_is_judged_at_its_calls(self):
        for body, verdict in [("*flag", "proved"), ("1 / *flag", "bug")]:
            code = TWINS["tested_by_helper"][0].replace("flag != 0", body)
            self.write("a.c", code + "int other(int x) { return 1 / x; }")
            self.assertEqual(verdicts(self.verify("--auto", "--function", "is_set", "a.c")),
                             {"level": verdict})

    def test_the_written_contracts_give_the_same_proofs(self):
        for name in ["string", "callback", "inner_call", "struct", "static"]:
            with self.subTest(name):
                self.write("code.c", TWINS[name][0])
                self.assertEqual(self.proviso("infer", "--auto", "--apply", "code.c").returncode, 0)
                self.assertEqual(self.verify("code.c")["verdict"], "proved")

    def test_a_selection_takes_no_helper_that_is_checked_at_its_calls(self):
        self.write("a.c", """
struct port { int (*get)(struct port *); int value; };
static int plain_get(struct port *p) { return p->value; }
void port_init(struct port *p) { p->get = plain_get; p->value = 0; }
int port_get(struct port *p) { return p->get(p); }
int other(int x) { return 1 / x; }
""")
        self.assertEqual(verdicts(self.verify("--auto", "--exclude", "other", "a.c")),
                         {"port_init": "proved", "port_get": "proved"})

    def test_a_written_precondition_replaces_the_guess(self):
        self.write("a.c", "//@ requires n > 0;\nint first(const int *t, int n) { return *t; }\n")
        self.assertEqual(self.verify("--auto", "a.c")["verdict"], "bug")

    def test_the_contract_is_in_every_report(self):
        self.write("a.c", TWINS["length"][0])
        clause = "requires \\valid_read(bytes + (0 .. count - 1));"
        report = self.verify("--auto", "a.c")
        self.assertIn(clause, report["functions"][0]["contract"]["clauses"])
        self.assertIn(clause, report["assumptions"][0]["text"])
        self.assertIn(clause, self.proviso("verify", "--auto", "--html", "a.html", "a.c").stdout)
        self.assertTrue("outside callers of total" in (self.folder / "a.html").read_text())

    def test_a_plain_run_points_to_it_only_for_missing_preconditions(self):
        self.write("a.c", TWINS["length"][0])
        self.write("b.c", twin("divisor"))
        self.assertIn("--auto", self.proviso("verify", "a.c").stdout)
        self.assertNotIn("--auto", self.proviso("verify", "b.c").stdout)
