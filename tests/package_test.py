"""The installed tree, the Debian package, the man page and the completions."""
import os
import shutil
import subprocess
from pathlib import Path

import support

BUILD = Path(support.PROVISO).parent
COMPLETIONS = support.ROOT / "packaging/completions"
COPY = """#include <string.h>
/*@ requires \\valid(to + (0 .. 3)) && \\valid_read(from + (0 .. 3));
    requires \\separated(to + (0 .. 3), from + (0 .. 3));
    ensures to[2] == from[2]; */
void copy(char *to, const char *from) { memcpy(to, from, 4); }
//@ ensures \\result == 0;
size_t empty(void) { return strlen(""); }
"""


class Package(support.TestCase):
    def shell(self, *command, check=True, **options):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode == 0, check, done.stdout + done.stderr)
        return done

    def check_tree(self, prefix):
        """It proves with its own share/, and not without."""
        self.write("copy.c", COPY)
        command = (prefix / "bin/proviso", "verify", "--no-cache", "copy.c")
        self.shell(*command)
        shutil.rmtree(prefix / "share/proviso")
        self.shell(*command, check=False)

    def test_building_needs_no_test_library(self):
        known = self.folder / "libraries"
        known.mkdir()
        folders = self.shell("pkg-config", "--variable=pc_path", "pkg-config").stdout
        for folder in folders.strip().split(":"):
            for description in Path(folder).glob("*.pc"):
                if description.stem != "cmocka":
                    shutil.copy(description, known)
        done = self.shell("env", f"PKG_CONFIG_LIBDIR={known}", "cmake", "-G", "Ninja",
                          "-S", support.ROOT, "-B", self.folder / "bare")
        self.assertRegex(done.stdout, r"'cmocka'.* (not )?found")

    def test_an_installed_tree_can_be_moved(self):
        self.shell("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.check_tree((self.folder / "first").rename(self.folder / "moved here"))

    def test_the_debian_package(self):
        self.shell("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("*.deb")
        needs = self.shell("dpkg-deb", "--field", package, "Depends").stdout
        for name in ("libclang1-19", "libclang-common-19-dev", "libz3-4", "libc6-dev"):
            self.assertIn(name, needs)
        self.shell("dpkg-deb", "--extract", package, "root")
        share = self.folder / "root/usr/share"
        self.assertTrue((share / "bash-completion/completions/proviso").is_file())
        self.assertTrue((share / "zsh/vendor-completions/_proviso").is_file())
        page = self.shell("man", "--warnings", "-l", share / "man/man1/proviso.1.gz")
        self.assertEqual(page.stderr, "")
        self.assertRegex(page.stdout, r"--assume-lemmas\s+Take lemmas as given")
        self.check_tree(share.parent)

    def test_bash_completion(self):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  '_proviso "$1"; echo "${COMPREPLY[*]}"')
        for words, expected in [("ex", "explore export"), ("verify --ass", "--assume-lemmas"),
                                ("verify --lang g", "gcl"), ("verify --check = d", "downcast")]:
            done = self.shell("bash", "-c", script, COMPLETIONS / "proviso.bash", support.PROVISO,
                              *words.split())
            self.assertEqual(done.stdout.strip(), expected)

    def test_zsh_completion(self):
        script = r"""zmodload zsh/zpty; zpty shell zsh -f
            zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -Du; bindkey -e"
            zpty -w shell 'show() { print $BUFFER >line; exit }; zle -N show; bindkey ^T show'
            zpty -w shell 'print $((6 * 7))ready'; zpty -r shell output '*42ready*'
            zpty -wn shell $'./proviso veri\t--ass\t--lang=g\t\C-t'; zpty -r shell >/dev/null
            cat line"""
        os.symlink(support.PROVISO, self.folder / "proviso")
        done = self.shell("zsh", "-fc", script, "zsh", COMPLETIONS, timeout=30,
                          env={**os.environ, "TERM": "xterm"})
        self.assertEqual(done.stdout.split()[1:], ["verify", "--assume-lemmas", "--lang=gcl"])
