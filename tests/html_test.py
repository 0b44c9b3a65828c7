"""The pages, in headless Chromium. If SCREENSHOTS names a folder, each test leaves one there."""
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

import support

MARKUP = "</script><img src=x onerror=\\\"document.title='run'\\\"><!-- @DATA@"
PROGRAM = f"""const char *banner = "{MARKUP}";
//@ axiomatic A {{ logic integer limit; axiom small: limit < 3; }}
//@ requires 0 <= x <= 9;
int ratio(int x) {{
  int d = x - 4;
  int e = d * 2;
  return 100 / e;
}}
//@ ensures \\result > limit;
int three(void) {{ return 3; }}
"""


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless disable-gpu disable-quic no-first-run disable-background-networking "
                 "disable-component-update disable-sync window-size=1400,900").split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Pages(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        if "SCREENSHOTS" in os.environ:
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{self._testMethodName}.png")
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, command, text, *flags):
        self.write("a.c", text)
        self.proviso(command, "--html", "page.html", *flags, "a.c")
        self.browser.get((self.folder / "page.html").as_uri())

    def find(self, selector):
        return WebDriverWait(self.browser, 30, 0.02).until(
            lambda browser: browser.find_element(By.CSS_SELECTOR, selector))

    def texts(self, selector):
        return [each.text for each in self.browser.find_elements(By.CSS_SELECTOR, selector)
                if each.is_displayed()]

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def test_stepping_through_a_bug_by_keyboard(self):
        self.open("verify", PROGRAM)
        self.assertIn(MARKUP, self.find("#source").text)
        self.assertEqual((self.browser.title, self.texts("img")), ("proviso: bug", []))
        self.find("#units a").send_keys(Keys.ENTER)
        self.find(".steps").send_keys(Keys.HOME)
        self.assertEqual(self.texts(".values tr"), ["x 4"])
        self.press(Keys.DOWN)
        self.assertEqual(self.texts(".current .number"), ["5"])
        self.assertEqual(self.texts(".values tr"), ["x 4", "d 0 ← new"])
        self.find(".next").click()
        self.assertEqual(self.texts(".values tr"), ["x 4", "d 0", "e 0 ← new"])
        self.find(".steps").send_keys(Keys.END)
        self.assertEqual(self.texts(".current .margin"), ["✗ bug"])

    def test_overview_filter_and_themes(self):
        self.open("verify", PROGRAM)
        self.assertIn("small", self.find("#assumptions").text)
        self.assertEqual(self.texts("#units .name"), ["ratio", "three"])
        self.press("/")
        self.press("thr")
        self.assertEqual(self.texts("#units .name"), ["three"])
        self.find("#verdicts [value=proved]").send_keys(" ")
        self.assertEqual(self.texts("#units .name"), [])
        before = self.find("body").value_of_css_property("background-color")
        self.find("#theme").click()
        self.assertNotEqual(self.find("body").value_of_css_property("background-color"), before)

    def test_long_names_are_whole_and_accepted_findings_are_marked(self):
        name = "a_driver_for_some_peripheral_reads_its_status_register"
        self.open("verify", f"int {name}(int d) {{ return 1 / d; }}\n", "--baseline=known",
                  "--update-baseline")
        shown = self.find("#units .name")
        self.assertEqual(shown.text, name)
        self.assertLessEqual(shown.get_property("scrollWidth"), shown.get_property("clientWidth"))
        self.assertIn("accepted by the baseline", self.find("#details").text)
        self.assertIn("0 new, 1 accepted", self.find("#summary").text)

    def test_a_weak_contract_shows_both_runs_side_by_side(self):
        self.open("verify", (support.EXAMPLES / "all_zeros_weak.c").read_text())
        self.find("#units a").click()
        real, allowed = self.find(".run:first-child"), self.find(".run:last-child")
        self.assertEqual(real.location["y"], allowed.location["y"])
        self.assertLess(real.location["x"], allowed.location["x"])
        self.assertIn("loop invariant \\forall", self.find(".help").text)
        self.assertIn("△ blamed", self.texts(".margin"))

    def test_a_long_file_scrolls_to_its_failure(self):
        self.open("verify", "\n" * 20000 + PROGRAM)
        self.assertIn("100 / e", self.find(".current").text)

    def test_a_rejected_input(self):
        self.open("verify", "int f(void) { return missing; }\n")
        self.assertIn("missing", self.find(".finding").text)

    def test_the_execution_tree_folds(self):
        self.open("explore", f'const char *banner = "{MARKUP}";\n'
                  "int sign(int x) {\n  if (x < 0)\n    return -1;\n"
                  "  if (x > 0)\n    return 1;\n  return 0;\n}\n")
        self.assertEqual(len(self.texts("#tree .return")), 3)
        self.press(Keys.LEFT)
        self.assertEqual(len(self.texts("#tree .node")), 1)
        self.press(Keys.RIGHT)
        self.press(Keys.END)
        self.assertIn("A sample input", self.find("#details").text)
