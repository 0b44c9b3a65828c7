"""Shards, and joining them."""
import json
import re

import support

PROGRAM = """
/*@ axiomatic Limits { logic integer limit; axiom positive: limit > 0; } */
/*@ lemma doubled: \\forall integer x; x + x == 2 * x; */
/*@ lemma wrong: \\forall integer x; x * x > 0; */
//@ ensures \\result == 1;
int broken(void) { return 2; }
//@ ensures \\result == 1;
int caller(void) { return broken(); }
//@ ensures \\result == 1;
int outer(void) { return caller(); }
//@ ensures \\result < limit;
int uses_axiom(void) { return 0; }
//@ requires x < 0 && x > 0;
void vacuous(int x) {}
"""


class Merge(support.TestCase):
    def shards(self, count, *flags, prefix=""):
        return [self.write(f"{prefix}{index}.json",
                           json.dumps(self.verify("--shard", f"{index}/{count}", *flags, "a.c")))
                for index in range(1, count + 1)]

    def refusal(self, *files):
        report = support.report_of(self.proviso("merge", "--json", *files))
        self.assertEqual(report["verdict"], "error")
        return report["diagnostics"][0]["message"]

    def test_any_sharding_gives_the_report_of_one_run(self):
        self.write("a.c", PROGRAM)
        whole = self.verify("a.c")
        self.assertIn("broken", whole["functions"][1]["relies_on"])
        for count in (1, 2, 3, 9):
            files = self.shards(count)
            merged = self.proviso("merge", "--json", *reversed(files))
            self.assertEqual(support.report_of(merged), whole)
        text = self.proviso("verify", "a.c").stdout
        self.assertEqual(self.proviso("merge", *files).stdout, re.sub(r",? +[\d.]+ s\b", "", text))

    def test_missing_repeated_and_mismatched_shards_are_refused(self):
        self.write("a.c", "int f(void) { return 1; }\nint g(void) { return 2; }\n")
        one, two = self.shards(2)
        self.assertEqual(self.proviso("merge", one, two).returncode, 0)
        self.assertIn("missing shards: 2/2", self.refusal(one))
        self.assertIn("repeats shard 1", self.refusal(one, two, one))
        self.assertIn("is one of 3 shards", self.refusal(one, self.shards(3, prefix="n")[1]))
        self.assertIn("other sources, options",
                      self.refusal(one, self.shards(2, "--no-safety", prefix="o")[1]))
        self.write("a.c", "int f(void) { return 1; }\nint g(void) { return 3; }\n")
        self.assertIn("other sources", self.refusal(one, self.shards(2, prefix="s")[1]))

    def test_what_is_no_shard_is_refused(self):
        self.write("a.c", "int f(void) { return 1; }\n")
        whole = json.loads(self.shards(1)[0].read_text())
        for text, complaint in [
                ("", "not JSON"), (json.dumps(whole)[:-9], "not JSON"), ("[1]", "not a report"),
                (json.dumps(self.verify("a.c")), "without --shard"),
                (json.dumps(self.verify("--shard", "1/1", "gone.c")), "run that failed"),
                (json.dumps({**whole, "functions": []}), "damaged"),
                (json.dumps({**whole, "functions": [3]}), "damaged"),
                (json.dumps({**whole, "shard": {**whole["shard"], "index": 2}}), "damaged")]:
            self.assertIn(complaint, self.refusal(self.write("bad.json", text)))
