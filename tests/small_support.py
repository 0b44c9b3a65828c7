"""Tables of short programs in the small languages."""
import support


class TestCase(support.TestCase):
    def check_sources(self, suffix, expectations, *flags):
        """Maps each source to `VERDICT [KIND]`: the worst of its functions, and a failed goal."""
        names = {self.write(f"{number}{suffix}", source).name: source
                 for number, source in enumerate(expectations)}
        report = self.verify(*flags, *names)
        self.assertNotEqual(report["verdict"], "error", report["diagnostics"])
        order = ["bug", "weak", "unsupported", "unknown", "proved"]
        for name, source in names.items():
            functions = [entry for entry in report["functions"] if entry["file"] == name]
            verdict = min((entry["verdict"] for entry in functions), key=order.index)
            expected, *kinds = expectations[source].split()
            with self.subTest(source=source):
                if expected == "not-proved":
                    self.assertNotEqual(verdict, "proved")
                    continue
                self.assertEqual(verdict, expected)
                failed = {goal["kind"] for entry in functions for goal in entry["goals"]
                          if goal["verdict"] == expected}
                self.assertLessEqual(set(kinds), failed)

    def check_errors(self, suffix, expectations):
        """Maps each source to a part of its error, written `LINE:COLUMN: MESSAGE`."""
        names = {self.write(f"{number}{suffix}", source).name: source
                 for number, source in enumerate(expectations)}
        errors = {item["file"]: "{line}:{column}: {message}".format(**item)
                  for item in self.verify(*names)["diagnostics"] if item["severity"] == "error"}
        for name, source in names.items():
            with self.subTest(source=source[:80]):
                self.assertIn(expectations[source], errors.get(name, "no error"))
