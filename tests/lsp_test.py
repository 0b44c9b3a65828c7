"""The language server, from a small client and from a real Neovim."""
import json
import os
import subprocess

import support
from lsp_client import Client

WEAK = (support.EXAMPLES / "all_zeros_weak.c").read_text()
RIGHT = "//@ ensures \\result == 1;\nint one(void) { return 1; }\n"
WRONG = RIGHT.replace("return 1", "return 2")
ENDLESS = """/*@ requires x > 0 && y > 0 && z > 0;
    ensures x * x * x + y * y * y != z * z * z; */
void cubes(long x, long y, long z) {}
"""
EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}


def edited(text, edits):
    lines = text.splitlines(keepends=True)

    def offset(position):
        return len("".join(lines[:position["line"]])) + position["character"]
    for edit in sorted(edits, key=lambda each: -offset(each["range"]["start"])):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Server(support.TestCase):
    def start(self, *flags, capabilities=None):
        client = Client([support.PROVISO, "lsp", "--no-cache", *flags], capabilities)
        self.addCleanup(lambda: self.assertEqual(client.close(), 0))
        self.path = self.folder / "a é.c"
        return client

    def test_unsaved_text_is_verified_on_each_change(self):
        client = self.start(capabilities={"window": {"workDoneProgress": True}})
        client.open(self.path, WRONG)
        [diagnostic] = client.diagnostics(self.path)
        self.assertEqual((diagnostic["code"], diagnostic["severity"]), ("ensures", 1))
        client.change(self.path, RIGHT)
        self.assertEqual(client.diagnostics(self.path), [])
        self.assertEqual(client.lenses(self.path), ["proviso: proved"])
        kinds = [each["params"]["value"]["kind"] for each in client.seen
                 if each.get("method") == "$/progress"]
        self.assertEqual(kinds, ["begin", "report", "end"] * 2)

    def test_cbmcs_clauses_are_marked_where_they_stand(self):
        client = self.start()
        line = "int f(int x) __CPROVER_ensures(x > 0 ==> __CPROVER_return_value > 0) { return 0; }"
        client.open(self.path, line)
        [diagnostic] = client.diagnostics(self.path)
        start, end = (diagnostic["range"][side]["character"] for side in ("start", "end"))
        self.assertEqual(line[start:end], "x > 0 ==> __CPROVER_return_value > 0")

    def test_columns_count_utf16_units(self):
        client = self.start()
        line = "/* é 😀 */ int f(int d) { return 1 / d; }"
        client.open(self.path, line)
        [diagnostic] = client.diagnostics(self.path)
        start, end = (2 * diagnostic["range"][side]["character"] for side in ("start", "end"))
        self.assertEqual(line.encode("utf-16-le")[start:end].decode("utf-16-le"), "1 / d")
        hover = client.ask("hover", self.path, position=diagnostic["range"]["start"])
        self.assertIn("d = 0", hover["contents"]["value"])
        self.assertIsNone(client.ask("hover", self.path, position={"line": 0, "character": 1}))

    def test_a_weak_loop_is_linked_and_stale_actions_are_withheld(self):
        client = self.start()
        client.open(self.path, WEAK)
        [diagnostic] = client.diagnostics(self.path)
        loop = diagnostic["relatedInformation"][0]["location"]["range"]["start"]["line"]
        self.assertIn("for (", WEAK.splitlines()[loop])
        self.assertTrue(client.ask("codeAction", self.path, range=diagnostic["range"]))
        client.change(self.path, "int half_typed(\n" + WEAK)
        self.assertEqual(client.ask("codeAction", self.path, range=EVERYWHERE), [])

    def test_inferred_annotations_are_an_action(self):
        client = self.start("--infer")
        text = WEAK[:WEAK.index("  /*@ loop")] + WEAK[WEAK.index("  for ("):]
        client.open(self.path, text)
        client.diagnostics(self.path)
        [action] = client.ask("codeAction", self.path, range=EVERYWHERE)
        self.write("b.c", edited(text, action["edit"]["changes"][self.path.as_uri()]))
        self.assertEqual(self.verify("b.c")["verdict"], "proved")

    def test_a_conventional_contract_is_shown_and_written(self):
        client = self.start("--auto")
        text = "int first(const int *t) { return *t; }\n"
        client.open(self.path, text)
        self.assertEqual(client.diagnostics(self.path), [])
        hover = client.ask("hover", self.path, position={"line": 0, "character": 6})
        self.assertIn("\\valid_read(t)", hover["contents"]["value"])
        [action] = client.ask("codeAction", self.path, range=EVERYWHERE)
        self.write("b.c", edited(text, action["edit"]["changes"][self.path.as_uri()]))
        self.assertEqual(self.verify("b.c")["verdict"], "proved")

    def test_the_edited_function_goes_first_and_stale_work_is_cancelled(self):
        client = self.start("--timeout", "5000", "-j", "1")
        client.open(self.path, ENDLESS + RIGHT)
        client.change(self.path, ENDLESS + WRONG)
        news = client.wait_for(lambda each: each.get("params", {}).get("diagnostics"))
        self.assertEqual([each["code"] for each in news["params"]["diagnostics"]], ["ensures"])
        self.assertEqual([title.split()[1].rstrip(",") for title in client.lenses(self.path)],
                         ["verifying...", "bug"])
        client.change(self.path, RIGHT)
        self.assertEqual(client.diagnostics(self.path), [])

    def test_a_bug_is_shown_while_the_rest_of_its_function_is_searched(self):
        client = self.start("--timeout", "15")
        client.open(self.path, ENDLESS.replace("{}", "{ /*@ check x != 7; */ }"))
        news = client.wait_for(lambda each: each.get("params", {}).get("diagnostics"))
        self.assertEqual([each["message"][:4] for each in news["params"]["diagnostics"]], ["bug:"])
        self.assertEqual(client.lenses(self.path), ["proviso: bug, still verifying..."])

    def test_the_database_and_an_unsaved_header(self):
        client = self.start()
        source, header = self.write("src/a.c", ""), self.write("include/one.h", "")
        self.write("build/compile_commands.json", json.dumps([{
            "directory": str(self.folder / "build"), "file": "../src/a.c",
            "command": "cc -I../include -DVALUE=1 -c ../src/a.c"}]))
        contract = "//@ ensures \\result == 1;\nint one(void);\n"
        client.open(header, contract)
        client.open(source, '#include "one.h"\nint one(void) { return VALUE; }\n')
        self.assertEqual(client.diagnostics(source), [])
        client.change(header, contract.replace("1", "2"))
        [diagnostic] = client.diagnostics(source)
        self.assertEqual(diagnostic["range"]["start"], {"line": 1, "character": 4})
        self.assertEqual(diagnostic["relatedInformation"][0]["location"]["uri"], header.as_uri())

    def test_a_header_changes_in_a_project_behind_a_link(self):
        self.write("real/include/one.h", "#define ONE 1\n")
        (self.folder / "link").symlink_to("real")
        source, header = self.folder / "link/a.c", self.folder / "link/include/one.h"
        for flag in ("-I", "-isystem"):
            self.write("real/compile_commands.json", json.dumps([{
                "directory": str(self.folder / "real"), "file": "a.c",
                "command": f"cc {flag} include -c a.c"}]))
            client = self.start()
            client.open(header, header.read_text())
            client.open(source, "#include <one.h>\n" + RIGHT.replace("return 1", "return ONE"))
            self.assertEqual(client.diagnostics(source), [])
            client.change(header, "#define ONE 2\n")
            self.assertEqual([each["code"] for each in client.diagnostics(source)], ["ensures"])

    def test_a_change_that_is_not_unicode_still_counts(self):
        client = self.start()
        client.open(self.path, RIGHT)
        self.assertEqual(client.diagnostics(self.path), [])
        client.change(self.path, "/*\ud83d \\ud83d 😀\ude00*/ int f(int d) { return 1 / d; }")
        [diagnostic] = client.diagnostics(self.path)
        self.assertEqual(diagnostic["range"]["start"]["character"], 39)

    def test_a_header_gets_the_flags_of_a_source_that_includes_it(self):
        client = self.start()
        self.write("other.c", "")
        self.write("user.c", '#include "all.h"\n')
        self.write("inc/all.h", "# include <deep/one.h>\n")
        header = self.write("inc/deep/one.h", RIGHT.replace("return 1", "return ONE"))
        for value, codes in ((1, []), (2, ["ensures"])):
            self.write("compile_commands.json", json.dumps([
                {"directory": str(self.folder), "file": name, "command": f"cc -Iinc -DONE={one}"}
                for name, one in (("other.c", 3 - value), ("user.c", value))]))
            client.open(header, header.read_text())
            self.assertEqual([each["code"] for each in client.diagnostics(header)], codes)

    def test_an_accepted_finding_is_only_information(self):
        self.write("a é.c", WRONG)
        self.proviso("verify", "--baseline=known", "--update-baseline", "a é.c")
        client = self.start(f"--baseline={self.folder}/known")
        client.open(self.path, "int f(int d) { return 1 / d; }\n" + WRONG)
        self.assertEqual([each["severity"] for each in client.diagnostics(self.path)], [1, 3])

    def test_a_file_that_the_database_lacks(self):
        client = self.start()
        self.write("compile_commands.json", "[]")
        client.open(self.path, RIGHT)
        client.diagnostics(self.path)
        self.assertEqual(client.lenses(self.path), ["proviso: proved"])

    def test_the_other_languages(self):
        client = self.start()
        for name, text in [
                ("a.imp", "{True} x := 1 {x = 2}"),
                ("a.gcl", "int i;\nrequires i == 0;\nensures i == 2;\n"
                          "while (i < 1) do\n:: true -> i = i + 1;\nod\n"),
                ("a.pvl", "ensures \\result == 2;\nint f() { return 1; }")]:
            client.open(self.folder / name, text)
            self.assertEqual([each["code"] for each in client.diagnostics(self.folder / name)],
                             ["ensures"])

    def test_half_typed_code_never_ends_it(self):
        client = self.start()
        for length in range(5, len(WEAK) - 2, 41):
            client.open(self.path, WEAK[:length])
            for diagnostic in client.diagnostics(self.path):
                self.assertNotEqual(diagnostic["code"], "crash", WEAK[:length])
        client.change(self.path, RIGHT)
        self.assertEqual(client.diagnostics(self.path), [])

    def test_malformed_messages_never_end_it(self):
        client = self.start()
        for data in (b"Content-Length: 3\r\n\r\n{]}", b"Content-Length: -4\r\n\r\n{}",
                     b"Content-Length: 99999999999999999999\r\n\r\n", b"\xff\0junk\r\n\r\n"):
            client.send_bytes(data)
            self.assertEqual(client.receive()["error"]["code"], -32700)
        for message in ([], {}, {"id": 0, "method": 3}):
            client.send(message)
            self.assertEqual(client.receive()["error"]["code"], -32600)
        self.assertEqual(client.request("nonsense")["error"]["code"], -32601)
        client.open(self.path, WRONG)
        document = {"uri": self.path.as_uri(), "text": 7}
        for method in "didOpen didChange didSave hover codeLens codeAction".split():
            for parameters in (None, [1], {"textDocument": 2},
                               {"textDocument": document, "position": {"line": -1}, "range": "x",
                                "contentChanges": []}):
                client.send({"id": "any", "method": f"textDocument/{method}", "params": parameters})
        self.assertEqual(len(client.diagnostics(self.path)), 1)


class Neovim(support.TestCase):
    def test_from_the_weak_loop_to_the_proof(self):
        text = WEAK.replace("    ensures", "    requires \\true; ensures").replace(">= 0", "≥ 0")
        source, result = self.write("all_zeros.c", text), self.folder / "seen.json"
        command = json.dumps([support.PROVISO, "lsp", "--no-cache"])
        subprocess.run(["nvim", "--headless", "--clean", "-n",
                        "--cmd", f"let g:proviso_command = {command}",
                        "-c", "luafile editors/neovim/proviso.lua",
                        "-c", "luafile tests/neovim_session.lua"],
                       cwd=support.ROOT, check=True, timeout=500, stdin=subprocess.DEVNULL,
                       env={**os.environ, "SOURCE": str(source), "RESULT": str(result),
                            "XDG_CACHE_HOME": str(self.folder), "XDG_DATA_HOME": str(self.folder)})
        seen = json.loads(result.read_text())
        self.assertIsInstance(seen, dict)
        self.assertRegex(seen["message"], "^weak: ")
        self.assertRegex(seen["marked"], r"^\\result != 0 <==> .*== 0\)$")
        self.assertIn("n = 1", seen["hover"])
        self.assertRegex(seen["text"], r"loop invariant \\forall .* == 0;")
        self.assertEqual((seen["remaining"], source.read_text()), (0, text))
