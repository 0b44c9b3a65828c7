"""SARIF output. If SARIF_SCHEMA names the published schema, every log is validated against it."""
import json
import os
from pathlib import Path

import support


class Sarif(support.TestCase):
    def run_of(self, text, name="a.c"):
        self.write(name, text)
        self.proviso("verify", "--sarif", "log.sarif", name)
        log = json.loads((self.folder / "log.sarif").read_text())
        if "SARIF_SCHEMA" in os.environ:
            import jsonschema
            jsonschema.validate(log, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text()),
                                format_checker=jsonschema.FormatChecker())
        self.assertEqual(log["version"], "2.1.0")
        return log["runs"][0]

    def test_a_bug_has_a_code_flow(self):
        run = self.run_of("int half(int d) {\n  int n = 8;\n  return n / d;\n}\n", "src/é #1.c")
        [result] = run["results"]
        self.assertEqual((result["ruleId"], result["level"]), ("division", "error"))
        self.assertEqual([rule["id"] for rule in run["tool"]["driver"]["rules"]], ["division"])
        [rule] = run["tool"]["driver"]["rules"]
        self.assertIn("divisor", rule["fullDescription"]["text"])
        self.assertIn("requires", rule["help"]["text"])
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "src/%C3%A9%20%231.c")
        [flow] = result["codeFlows"][0]["threadFlows"]
        self.assertEqual(flow["initialState"], {"d": {"text": "0"}})
        lines = [step["location"]["physicalLocation"]["region"]["startLine"]
                 for step in flow["locations"]]
        self.assertEqual((lines[0], lines[-1]), (2, 3))

    def test_the_fix_for_a_weak_loop_completes_the_proof(self):
        text = (support.EXAMPLES / "all_zeros_weak.c").read_text()
        [result] = self.run_of(text)["results"]
        self.assertEqual(len(result["codeFlows"]), 2)
        self.assertIn("loop", result["relatedLocations"][0]["message"]["text"])
        lines = text.splitlines(keepends=True)
        [edit] = result["fixes"][0]["artifactChanges"][0]["replacements"]
        region = edit["deletedRegion"]
        start, end = (len("".join(lines[:region[f"{side}Line"] - 1])) + region[f"{side}Column"] - 1
                      for side in ("start", "end"))
        run = self.run_of(text[:start] + edit["insertedContent"]["text"] + text[end:])
        self.assertEqual((run["results"], run["properties"]["verdict"]), ([], "proved"))

    def test_a_rejected_input_replaces_the_earlier_log(self):
        self.run_of("int f(void) { return 0; }")
        run = self.run_of("int f(void) { return }")
        self.assertFalse(run["invocations"][0]["executionSuccessful"])
        self.assertEqual(run["results"][0]["level"], "error")

    def test_assumptions_and_unsupported_code_are_shown(self):
        run = self.run_of("//@ assigns \\nothing;\nvoid g(void);\nvoid f(void) { g(); }\n"
                          'void h(void) { __asm__("nop"); }\n')
        [note, *_] = run["invocations"][0]["toolExecutionNotifications"]
        self.assertRegex(note["message"]["text"], r"^assumed: .*\bg\b")
        self.assertEqual([result["ruleId"] for result in run["results"]], ["unsupported"])
