"""Failures in a function whose callees, all under contracts, are too large to search at once."""
import support

STEPS = "".join(f"  if (n == {1000 + i}) return {i % 9};\n" for i in range(120))
LAYERED = """/*@ assigns \\nothing; ensures 0 <= \\result <= 9; */
int far(int n) {
""" + STEPS + """  return n > 5;
}
/*@ assigns \\nothing; */
int lowest(int n) { return n == 76543210 ? 3 : 1; }
/*@ assigns \\nothing; */
int middle(int n) {
  int other = far(n);
  return other == 7 ? 2 : lowest(n);
}
/*@ requires 0 <= n < 30000000; */
int top(int n) {
  if (far(n) > 8)
    return 0;
  return 100 / middle(3 * n + 9);
}
"""


class Layers(support.TestCase):
    def failure(self, source, *flags):
        self.write("a.c", source)
        report = self.verify(*flags, "--function", "top", "a.c")
        goals = [goal for goal in report["functions"][0]["goals"] if goal["verdict"] != "proved"]
        self.assertEqual(len(goals), 1, goals)
        return goals[0]

    def test_only_the_deciding_call_is_blamed(self):
        goal = self.failure(LAYERED)
        self.assertEqual((goal["verdict"], [place["name"] for place in goal["blame"]]),
                         ("weak", ["middle"]))
        self.assertIn("no bug was found, on any path", goal["details"])

    def test_a_bug_two_contracts_down_is_found(self):
        goal = self.failure(LAYERED.replace("76543210 ? 3", "76543209 ? 0"))
        self.assertEqual((goal["verdict"], goal["inputs"]), ("bug", {"n": "25514400"}))

    def test_a_bug_that_needs_a_bystander_to_run_is_found(self):
        source = LAYERED.replace("n > 5", "n / 7 == 1234567 ? 9 : 0").replace("> 8", "< 9")
        self.assertEqual(self.failure(source)["verdict"], "weak")
        self.assertEqual(self.failure(source.replace("? 3 : 1", "? 3 : 0"))["verdict"], "bug")

    def test_an_edit_to_a_bystander_repeats_no_search(self):
        self.failure(LAYERED, "--cache-dir", "cache")
        edited = LAYERED.replace("1119) return 2", "1119) return 3")
        self.write("a.c", edited)
        trace = self.proviso("verify", "--cache-dir", "cache", "--function", "top", "a.c",
                             env={"PROVISO_TRACE": "1"}).stderr
        self.assertIn("diagnosis of top: tests", trace)
        self.assertNotIn("diagnosis of top: search", trace)
        self.assertEqual(self.failure(edited, "--cache-dir", "cache"), self.failure(edited))

    def test_an_edit_to_a_deciding_callee_is_noticed(self):
        self.failure(LAYERED, "--cache-dir", "cache")
        goal = self.failure(LAYERED.replace("76543210 ? 3", "76543209 ? 0"), "--cache-dir", "cache")
        self.assertEqual(goal["verdict"], "bug")
