"""A copy of LLVM's tests, beside a build folder that is made of prebuilt tools.

The site files come from the tree's own templates. So lit, and recheck through
it, sees the substitutions, features and local configurations of a real build.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from llvm_tests import PROJECT, release_of
from measure import Stopwatch

# Each project, and its folder in a build.
PROJECTS = {"llvm": ".", "clang": "tools/clang", "lld": "tools/lld",
            "mlir": "tools/mlir"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tree", type=Path, help="an LLVM source tree; it is never written to")
    add("tools", help="the folder of its compilers, or several as in PATH")
    add("output", type=Path, help="a new folder for the copy and the results")
    add("--recheck", type=Path, default=PROJECT / "build/recheck", metavar="FILE")
    add("--match", default="", metavar="REGEX", help="only tests with such a path")
    add("--size", type=int, help="take a random sample of so many tests")
    add("--seed", type=int, default=1)
    add("-j", "--jobs", type=int, default=os.cpu_count())
    add("--timeout", type=int, default=900, help="seconds for one tool on one test")


@dataclass
class Outcome:
    """What recheck says of one test."""

    status: str
    messages: str
    has_errors: bool


def read_outcome(test: dict[str, Any]) -> Outcome:
    said = test["diagnostics"]
    lines = [f"{d['line']}: {d['severity']}: {d['message']}\n" for d in said]
    return Outcome(test["status"], "".join(lines) + test["skipReason"],
                   any(d["severity"] == "error" for d in said))


class StagedTree:
    def __init__(self, options: argparse.Namespace):
        self.options = options
        self.tree: Path = options.tree.resolve()
        self.output: Path = options.output.resolve()
        self.source = self.output / "source"
        self.build = self.output / "build"
        self.bin = self.build / "bin"
        self.projects = [p for p in PROJECTS if (self.tree / p / "test").is_dir()]
        self.environment = os.environ | {
            "CLANG_NO_DEFAULT_CONFIG": "1",
            "PATH": f"{self.bin}:{os.environ['PATH']}",
            "PYTHONPYCACHEPREFIX": str(self.output / "bytecode"),
            "RECHECK_NO_CACHE": "1",
        }
        self.source.mkdir(parents=True)
        subprocess.run(["cp", "-a", "--parents", "llvm/utils",
                        *(f"{project}/test" for project in self.projects), self.source],
                       cwd=self.tree, check=True)
        self._link_tools()
        self._write_site_files()

    def developer_environment(self) -> dict[str, str]:
        """With recheck's cache and Python's, as both are by default."""
        environment = self.environment | {"XDG_CACHE_HOME": str(self.output / "cache")}
        del environment["RECHECK_NO_CACHE"]
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        return environment

    def original(self, name: str) -> bytes:
        return (self.tree / name).read_bytes()

    def current(self, name: str) -> bytes:
        path = self.source / name
        return path.read_bytes() if path.exists() else b""

    def put(self, name: str, text: bytes) -> None:
        (self.source / name).write_bytes(text)

    def recheck(self, names: list[str], *flags: str) -> dict[str, Outcome]:
        """Updates the tests in one call, and prints what that cost."""
        results = self.output / "recheck.json"
        watch = Stopwatch(self.source, self.environment)
        watch.log = self.output / "recheck.log"
        cost = watch.watch(
            [str(self.options.recheck.resolve()), *flags, f"-j{self.options.jobs}",
             f"--timeout={self.options.timeout}", f"--json={results}",
             f"--llvm-release={release_of(self.tree)}", f"--llvm-bin={self.bin}",
             f"--lit={self.bin}/llvm-lit", self._list("recheck", names)],
            statuses=(0, 2), pause=0.1)
        print(f"recheck: {len(names)} tests in {cost.cpu:.0f} s of CPU; its own share "
              f"is {cost.own_cpu:.0f} s and {cost.own_megabytes:.0f} MB", flush=True)
        tests = json.loads(results.read_text())["tests"]
        return {test["path"]: read_outcome(test) for test in tests}

    def lit(self, title: str, names: list[str]) -> dict[str, str]:
        """Gives PASS, FAIL and so on. lit's output goes to `title`.log."""
        if not names:
            return {}
        results = self.output / f"{title}.json"
        with (self.output / f"{title}.log").open("wb") as log:
            subprocess.run(
                [str(self.bin / "llvm-lit"), "-v", f"-j{self.options.jobs}",
                 f"--timeout={self.options.timeout}", "--skip-test-time-recording",
                 "-o", str(results), self._list(title, names)],
                cwd=self.source, env=self.environment, stdin=subprocess.DEVNULL,
                stdout=log, stderr=log)
        codes = {}
        for test in json.loads(results.read_text())["tests"]:
            suite, _, path = test["name"].partition(" :: ")
            codes[f"{suite.lower()}/test/{path}"] = test["code"]
        return codes

    def summarize(self, verdicts: dict[str, str], order: list[str]) -> None:
        for verdict in order:
            names = sorted(f"{n}\n" for n in verdicts if verdicts[n] == verdict)
            (self.output / f"{verdict}.txt").write_text("".join(names))
            print(f"{len(names):7} {verdict}")

    def _list(self, title: str, names: list[str]) -> str:
        path = self.output / f"{title}.list"
        path.write_text("".join(f"{name}\n" for name in names))
        return f"@{path}"

    def _link_tools(self) -> None:
        self.bin.mkdir(parents=True)
        # Compilers often come without FileCheck, `not` and llvm-config.
        for folder in [*self.options.tools.split(":"), "/usr/lib/llvm-22/bin"]:
            for tool in Path(folder).resolve().glob("*"):
                link = self.bin / tool.name
                if tool.name != "llvm-lit" and not link.is_symlink():
                    link.symlink_to(tool)

    def _settings(self) -> dict[str, str]:
        version = subprocess.check_output([self.bin / "llc", "--version"], text=True)
        triple = re.findall(r"Default target: (\S+)", version)[0]
        targets = subprocess.check_output(
            [self.bin / "llvm-config", "--targets-built"], text=True)
        sites = {self.source / p / "test/lit.cfg.py": self._site_file(p)
                 for p in self.projects}
        settings = {
            "CMAKE_SIZEOF_VOID_P": 8,
            "CURRENT_TOOLS_DIR": self.bin,
            "GOLD_EXECUTABLE": "true",
            "HOST_ARCH": triple.partition("-")[0],
            "HOST_OS": "Linux",
            "LIT_SITE_CFG_IN_HEADER": "import os\npath = str",
            "LLVM_HOST_TRIPLE": triple,
            "LLVM_LIT_CONFIG_MAP": "path = str\n" + "\n".join(
                f"map_config({str(a)!r}, {str(b)!r})" for a, b in sites.items()),
            "LLVM_PLUGIN_EXT": ".so",
            "LLVM_TARGET_TRIPLE": triple,
            "LLVM_TOOLS_DIR": self.bin,
            "MLIR_TOOLS_DIR": self.bin,
            "Python3_EXECUTABLE": sys.executable,
            "SHLIBDIR": (self.bin / "llc").resolve().parent.parent / "lib",
            "SHLIBEXT": ".so",
            "TARGETS_TO_BUILD": targets.strip(),
        }
        for project, folder in PROJECTS.items():
            settings[f"{project.upper()}_SOURCE_DIR"] = self.source / project
            settings[f"{project.upper()}_BINARY_DIR"] = self.build / folder
        return {name: str(value) for name, value in settings.items()}

    def _site_file(self, project: str) -> Path:
        return self.build / PROJECTS[project] / "test/lit.site.cfg.py"

    def _write_site_files(self) -> None:
        settings = self._settings()

        def fill(template: str, path: Path) -> None:
            # Any other setting is off, or if it is quoted, empty.
            text = re.sub(r"(?<== )@(\w+)@", lambda m: settings.get(m[1], "0"),
                          (self.source / template).read_text())
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(re.sub(r"@(\w+)@", lambda m: settings.get(m[1], ""), text))

        for project in self.projects:
            fill(f"{project}/test/lit.site.cfg.py.in", self._site_file(project))
        fill("llvm/utils/llvm-lit/llvm-lit.in", self.bin / "llvm-lit")
        (self.bin / "llvm-lit").chmod(0o755)
