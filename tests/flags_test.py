"""The program that is proved is the one that is built: compiler flags and databases."""
import json
import os
import shutil
import subprocess

import support

INDEX = "#ifndef N\n#define N 4\n#endif\nint a[8];\nint f(void) { return a[N]; }\n"
NEXT = "int f(int x) { return x + 1; }\n"


class Case(support.TestCase):
    def database(self, *commands, directory="."):
        """Each command ends with its file."""
        self.write("compile_commands.json", "\ufeff" + json.dumps(
            [{"directory": f"{self.folder}/{directory}", "command": command,
              "file": str(self.folder / command.split()[-1])} for command in commands]))

    def built(self, text, *commands, directory=".", more=(), **options):
        self.write("a.c", text)
        self.database(*(f"{command} a.c" for command in commands), directory=directory)
        return self.verify("-p", ".", *more, **options)

    def expect(self, text, verdicts, **options):
        for command, verdict in verdicts.items():
            with self.subTest(command):
                report = self.built(text, command, **options)
                self.assertEqual(report["verdict"], verdict, report["diagnostics"])

    def holds(self, condition, verdicts, head="", **options):
        self.expect(f"{head}\n//@ ensures \\result == 1;\nint f(void) {{ return {condition}; }}\n",
                    verdicts, **options)

    def takes(self, condition, verdicts, **options):
        self.holds("V", verdicts, f"#if {condition}\n#define V 1\n#else\n#define V 0\n#endif",
                   **options)


class Commands(Case):
    def test_every_way_to_define_a_macro(self):
        self.write("eight.h", "#define N 8\n")
        self.write("inner.rsp", b"\xef\xbb\xbf'-DN=4 + 4'\r\n")
        self.write("outer.rsp", "-O2 @inner.rsp")
        self.expect(INDEX, {"gcc": "proved", "gcc -DN=8 --undefine-macro N": "proved",
                            "gcc -Wp,-MMD,a.d -MT -DN=8": "proved"})
        self.expect(INDEX, dict.fromkeys(
            ["cc -D N=8", "gcc --define-macro=N=8", "gcc -Wp,-UN,-DN=8 -DN=4", "gcc @outer.rsp",
             "gcc -Xpreprocessor -DN=8", "gcc --include eight.h", "gcc -imacros eight.h",
             "clang -Xclang -include-pch -Xclang eight.h.pch -Xclang -include -Xclang eight.h",
             "CCACHE_DIR=x ccache distcc gcc -DN=8"], "bug"))
        self.write("inner.rsp", "@outer.rsp")
        self.expect(INDEX, {"gcc @outer.rsp": "error", "gcc @missing.rsp": "error"})

    def test_paths_start_where_the_compiler_runs(self):
        self.write("inc/n.h", "#define N 4\n")
        self.write("n.h", "#define N 4\n")
        self.write("deep/inc/n.h", "#define N 8\n")
        (self.folder / "deep/out").mkdir()
        (self.folder / "link").symlink_to("deep/out")
        self.expect("#include <n.h>\n" + INDEX, {
            "gcc -I../inc": "bug", "gcc -Iinc -I ../inc": "bug", "gcc -isystem../inc": "bug",
            "gcc -I../../inc": "proved", "gcc --sysroot=.. -I=/inc": "bug"}, directory="link")
        self.expect(INDEX, {"gcc -I../inc -include n.h": "bug"}, directory="link")

    def test_usual_flags_are_harmless_and_write_nothing(self):
        self.expect("#include <stdlib.h>\n#include <string.h>\n" + INDEX, {
            "gcc -O2 -g3 -Wall -Werror=format -pedantic -fPIC -fstack-protector-strong -pipe -MD "
            "-MF a.d -o a.o -c -D_FORTIFY_SOURCE=2 -flto=auto -fno-omit-frame-pointer -pthread "
            "-fcf-protection -mtune=generic --param max-inline-insns=9 -ftime-trace -x c "
            "-fsanitize=address,undefined -save-temps -fdump-tree-all --coverage": "proved",
            "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os "
            "--specs=nano.specs -ffunction-sections -fstack-usage -Wa,-a=a.lst": "proved"})
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.c", "compile_commands.json"])

    def test_optimisation_leaves_the_library_its_contracts(self):
        self.holds("htons(1) != 0 && strlen(strcpy((char[3]){0}, \"ab\")) < 3",
                   {"gcc": "proved", "gcc -O2 -D_FORTIFY_SOURCE=2": "proved"},
                   "#include <arpa/inet.h>\n#include <string.h>")

    def test_anything_else_is_unsupported_until_the_user_vouches_for_it(self):
        for flag in ("-fopenmp", "-funsigned-bitfields", "-fplugin=x.so", "-I-", "-x c++", "$MORE",
                     "-specs=mine.specs", "-Wl,--wrap=f", "-mint8"):
            [function] = self.built(INDEX, f"gcc {flag}")["functions"]
            self.assertIn(f"the flag {flag},", function["unsupported"]["text"])
        self.expect(INDEX, {"iccarm": "unsupported", "CPATH=x gcc": "unsupported"})
        self.assertEqual(self.verify("-fnovel", "a.c")["verdict"], "unsupported")
        report = self.built(INDEX, "gcc -fnovel=3", more=["--ignore-flag=-fnovel*"])
        self.assertEqual(report["verdict"], "proved")
        self.assertIn("-fnovel*", str(report["assumptions"]))

    def test_a_driver_is_built_with_the_databases_flags(self):
        self.write("inc/n.h", "int a[M];\n")
        report = self.built("#include <n.h>\nint f(void) { return 1 / a[0]; }\n",
                            "gcc -Iinc -DM=2 -fconserve-stack", more=["--tests", "out"])
        [test] = [goal["test"] for goal in report["functions"][0]["goals"] if "test" in goal]
        done = subprocess.run(test["command"], shell=True, cwd=self.folder, capture_output=True)
        self.assertIn(b"division by zero", done.stderr)


class SeveralBuilds(Case):
    def test_each_is_verified(self):
        for commands in (["gcc -DN=4", "gcc -DN=8"], ["gcc -DN=8", "gcc -DN=4", "gcc -DN=5"]):
            report = self.built(INDEX, *commands)
            [function] = report["functions"]
            self.assertEqual((report["verdict"], function["verdict"], function["build"]),
                             ("bug", "bug", "-DN=8"))
            self.assertEqual(self.proviso("infer", "-p", ".").returncode, 1)
        self.assertEqual(self.built(INDEX, "gcc -DN=4", "gcc -DN=5")["verdict"], "proved")
        self.assertIn("only the one with -DN=4", self.proviso("explore", "-p", ".").stderr)
        self.assertNotIn("builds", self.built(INDEX, "gcc -o one.o", "gcc -g -o two.o"))

    def test_files_that_are_built_alike_go_together(self):
        self.write("a.c", "int table[N];\n")
        self.write("b.c", "extern int table[];\nint last(void) { return table[N - 1]; }\n"
                          "#if N > 4\nint more(int x) { return x / (N - 8); }\n#endif\n")
        self.database("cc -DN=4 a.c", "cc -DN=8 a.c", "cc -DN=8 b.c", "cc -DN=4 b.c")
        expected = {("last", "proved"), ("more", "bug")}
        for index in "12":
            self.write(f"{index}.json",
                       self.proviso("verify", "--json", "-p.", f"--shard={index}/2").stdout)
        for report in (self.verify("-p."),
                       support.report_of(self.proviso("merge", "--json", "1.json", "2.json"))):
            self.assertCountEqual([(each["name"], each["verdict"]) for each in report["functions"]],
                                  expected)


class Meaning(Case):
    def test_overflow(self):
        self.expect(NEXT, {"gcc -fwrapv": "proved", "gcc -fno-strict-overflow": "proved",
                           "gcc -fwrapv -fno-wrapv": "bug", "gcc -fwrapv -ftrapv": "bug"})

    def test_macros_of_flags(self):
        self.takes("__OPTIMIZE__", {"gcc -O2": "proved", "gcc -O2 -O0": "bug"})
        self.takes("__AVX2__", {"x86_64-linux-gnu-gcc -march=haswell": "proved",
                                "x86_64-linux-gnu-gcc -mavx2 -mno-avx2": "bug"})
        self.takes("__SANITIZE_ADDRESS__", {"gcc -fsanitize=address": "proved", "gcc": "bug"})

    def test_abis(self):
        self.holds("sizeof(enum { A, B }) == 1", {
            "arm-none-eabi-gcc": "proved", "arm-none-eabi-gcc -fno-short-enums": "bug",
            "arm-linux-gnueabihf-gcc": "bug", "clang --target=arm-none-eabi": "bug"})
        self.holds("(char)200 > 0", {"msp430-elf-gcc": "proved", "avr-gcc": "bug",
                                     "msp430-elf-gcc -fsigned-char": "bug"})
        self.holds("sizeof(long) == 4", {
            "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32": "proved",
            "riscv-none-elf-gcc": "proved", "riscv64-unknown-elf-gcc": "bug"})
        self.holds("(uint_fast16_t)65536 && UINT_FAST16_MAX == (uint_fast16_t)-1", {
            "arm-none-eabi-gcc": "proved", "powerpc64-linux-gnu-gcc": "proved",
            "clang --target=arm-none-eabi": "bug"}, "#include <stdint.h>")

    def test_headers_of_a_target(self):
        self.write("root/usr/include/board.h", "#define N 8\n")
        self.expect("#include <board.h>\n" + INDEX, {"aarch64-linux-gnu-gcc --sysroot root": "bug",
                                                     "aarch64-linux-gnu-gcc": "error"})
        self.expect("#include <unistd.h>\n" + INDEX,
                    {f"{os.uname().machine}-linux-gnu-gcc": "proved"})

    def test_floating_point_that_is_not_ieee(self):
        text = ("double add(double a, double b) { return a + b; }\n"
                "int less(double a, double b) { return a < b; }\n"
                "double copy(double a) { return a; }\nint whole(int a) { return a; }\n")
        x86 = "x86_64-linux-gnu-gcc"
        for command, count in {
                x86: 0, f"{x86} -mfma": 1, f"{x86} -march=haswell -ffp-contract=off": 0,
                f"{x86} -ffp-contract=fast": 1, "aarch64-linux-gnu-gcc": 1,
                "aarch64-linux-gnu-gcc -std=c11": 0, "clang --target=aarch64-linux-gnu -std=c11": 1,
                "arm-none-eabi-gcc -mcpu=cortex-m4": 0,
                "arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard": 1,
                f"{x86} -m32": 2, f"{x86} -m32 -msse2": 2, f"{x86} -m32 -msse2 -mfpmath=sse": 0,
                f"{x86} -mfpmath=387": 2, f"{x86} -Ofast": 3, f"{x86} -ffinite-math-only": 3,
                f"{x86} -ffast-math -fno-fast-math": 0}.items():
            with self.subTest(command):
                functions = self.built(text, command)["functions"]
                self.assertEqual([each["verdict"] for each in functions],
                                 ["unsupported"] * count + ["proved"] * (4 - count))


class WhichCompiler(Case):
    def install(self, name, version):
        """A compiler that leaves a trace if it is run."""
        self.write(f"tools/bin/{name}", f"#!/bin/sh\ntouch {self.folder}/ran\n").chmod(0o755)
        (self.folder / f"tools/lib/gcc/arm-none-eabi/{version}/include").mkdir(parents=True)
        return f"tools/bin/{name}"

    def test_the_projects_code_takes_gccs_branch(self):
        gcc = self.install("arm-none-eabi-gcc", "11.3.1")
        for condition in ("__GNUC__ * 100 + __GNUC_MINOR__ == 1103", "!defined __clang__",
                          "!__has_builtin(__builtin_assume)", "!defined(__has_feature)",
                          "__has_attribute(__noclone__)"):
            self.takes(condition, {gcc: "proved", "clang": "bug"})
        self.takes("__has_attribute(novel)", {gcc: "error"})
        self.assertFalse((self.folder / "ran").exists())

    def test_in_headers_but_not_in_strings(self):
        self.write("which.h", "#ifdef __clang__\n#define V 0\n#else\n#define V 1\n#endif\n")
        self.holds("V && '\"' && \"__GNUC__\"[0] == '_'", {"gcc": "proved", "clang": "bug"},
                   '#include <stdlib.h>\n#define NAME "which.h"\n#include NAME')

    def test_a_version_that_is_not_known_is_asked_for(self):
        self.takes("defined __GNUC__", {"/nowhere/gcc": "proved"})
        self.takes("__GNUC__ >= 5", {"/nowhere/gcc": "error", "/nowhere/gcc-9": "proved",
                                     "/nowhere/gcc -D__GNUC__=4": "bug"})
        report = self.built("int f(void) { return __GNUC_MINOR__; }\n", "/nowhere/gcc-9")
        self.assertIn("-D__GNUC_MINOR__=", report["diagnostics"][0]["message"])

    def test_the_installed_gcc(self):
        if not shutil.which("gcc"):
            self.skipTest("there is no gcc")
        version = subprocess.check_output(["gcc", "-dumpfullversion"], text=True).split(".")
        self.takes(f"__GNUC__ == {version[0]} && __GNUC_MINOR__ == {version[1]}", {"gcc": "proved"})
