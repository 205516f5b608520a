#!/usr/bin/env python3
"""Checks that recheck runs random RUN lines as the real lit does.

The lines are drawn from inside and outside the plain language, for suites with
lit's own shell, with bash, with a preamble and with a test format of their own.
lit first runs them with a FileCheck that only saves its input. Each test then
gets checks that match exactly that input, and in some one check is spoiled.
`recheck --mend --check` must call just those tests unchanged that lit passes.
Without lit it may refuse a test, but must not disagree. A seed decides
everything, so `--first N --count 1 --keep DIR` repeats a failure.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

CONFIG = """import os, lit.formats
config.name = "drawn"
config.suffixes = [".test"]
config.environment["PATH"] = os.environ["PATH"]
config.environment["WORD"] = "from-suite"
config.environment["SAVED"] = os.environ.get("SAVED", "")
config.substitutions.append(("%greet", "echo hello"))
"""
OWN_FORMAT = """import lit.formats
class Own(lit.formats.ShTest):
    def execute(self, test, lit_config):
        test.config.environment["WORD"] = "from-format"
        return super().execute(test, lit_config)
"""
SUITES = {
    "internal": "config.test_format = lit.formats.ShTest()",
    "bash": "config.test_format = lit.formats.ShTest(execute_external=True)",
    "lax": "config.test_format = lit.formats.ShTest(); config.pipefail = False",
    "lax-bash": "config.test_format = lit.formats.ShTest(True); config.pipefail = 0",
    "preamble": "config.test_format = lit.formats.ShTest("
                "preamble_commands=['export WORD=from-preamble'])",
    "format": "import sys; sys.path.append(os.path.dirname(__file__)); import own\n"
              "config.test_format = own.Own()",
}
SAVING_FILECHECK = """#!/bin/sh
input=-
for word; do
  case $word in --check-prefix=*) prefix=${word#*=} ;; esac
  case $word in --input-file=*) input=${word#*=} ;; esac
done
cat -- "$input" >"$SAVED/$prefix"
"""
# What recheck cannot know if it does not load the configuration.
NEEDS_SUITE = r"WORD|%greet|LIT_CURRENT| a\.txt"
FILES = {"a.txt": b"one\ntwo\nthree\n", "b.txt": b"two\n", "crlf.txt": b"x\r\ny\rz\n",
         "tabs.txt": b"a\tb\x01\n"}

# Each pair has the plain forms, and then the others.
WORDS = (
    ["a", "-x=1", "a.b,c", "'two  words'", '"a b"', r"a\ b", r'"q\"q"', r'"b\\s"',
     "'$WORD'", "''", "a#b", "%%s", "x{{y}}", '"end$"', "'*'", "a!", "%basename_t",
     "'é'", r"'\n'", "%d"],
    ["$WORD", '"$WORD"', r'"\$WORD"', "`true`", "$(true)", "a{b,c}", "~", "#c", r"\a",
     "(a)", "[ab]", "*.none", "é", "a*'b'", "%{readfile:%S/b.txt}", "{1..2}"],
)
SOURCES = (
    ["echo {w} {w}", "echo -n a {w}", r"echo -e 'a\tb\nc'", "printf '<%%s>' {w} {w}",
     "llvm-cxxfilt _Z1fv", "cat %S/a.txt %S/b.txt", "cat %S/crlf.txt", "cat %S/?.txt",
     "grep t %S/a.txt", "sort < %S/a.txt", "printenv WORD", "env WORD=x printenv WORD",
     "env -u WORD not printenv WORD", "not grep none %S/a.txt", "%greet {w}",
     "not llvm-cxxfilt --none 2>&1", "cat %t", "cat a.txt", "seq 90000 | head -n 1",
     "printenv LIT_CURRENT_TESTCASE", "cat %t.d/f", "false", "ls %t.d",
     "%if absent %{{ echo a %}} %else %{{ echo b %}}"],
    ["cat -v %S/tabs.txt", r"echo -e '\x41\101'", "echo -E a", "! grep none %S/a.txt",
     "not diff %S/a.txt %S/b.txt", "WORD=y printenv WORD", "echo a >&2", "echo ?.txt",
     "env -i printenv", "not not echo a", "sh -c umask", "sh -c 'ulimit -n'",
     "(echo a; echo b)", "for i in 1 2; do echo $i; done", "echo %t | sed s,%t,T,",
     "< %S/a.txt sort", "echo a 1> %t.o", "basename %:s", "cat < %S/a.txt"],
)
FILTERS = ["sort -r", "tr a-z A-Z", "grep -v two", "head -n 1", "sed s/o/0/", "wc -l"]
SET_UPS = (
    ["echo {w} > %t", "echo {w} >> %t", "mkdir %t.d", "mkdir -p %t.d", "rm -rf %t.d",
     "rm %t", "mkdir -p %t.d && cd %t.d && echo in > f", "export WORD={w}", "true",
     "false || echo {w} > %t", "false && echo no > %t; true", "not false", ":",
     "cp %S/a.txt %t && diff %t %S/a.txt", "diff %S/a.txt %S/b.txt", "cd %t.none",
     "llvm-cxxfilt --none &> %t || true", "false | true", "pushd %S", "popd"],
    ["umask 077", "ulimit -n 57", "export A=1 WORD=z", "unset WORD",
     "mkdir -m 700 %t.d",
     "if true; then echo a > %t; fi", "echo a > %t;", "rm -v -f %t", "cd", "exit 0"],
)


def draw_test(seed: int) -> tuple[list[str], list[str]]:
    """The RUN lines, and the prefix of each FileCheck call."""
    rng = random.Random(seed)
    strangeness = rng.choice([0, 0, 0.25])

    def pick(forms: tuple[list[str], list[str]]) -> str:
        return rng.choice(forms[rng.random() < strangeness])

    def fill(text: str) -> str:
        while "{w}" in text:
            text = text.replace("{w}", pick(WORDS), 1)
        return text.replace("%{{ ", "%{ ").replace("%}}", "%}")

    lines, prefixes = [], []
    for number in range(rng.randint(1, 2)):
        lines += [fill(pick(SET_UPS)) for _ in range(rng.choice([0, 0, 1, 2]))]
        stages = [fill(pick(SOURCES)), *rng.sample(FILTERS, rng.choice([0, 0, 1]))]
        # In hexadecimal, any bytes can be checked exactly.
        command = " | ".join([*stages, "od -An -v -tx1"])
        prefixes.append(f"T{seed}C{number}")
        call = (f"FileCheck %s --check-prefix={prefixes[-1]} --allow-empty "
                "--implicit-check-not='{{[0-9a-f]}}'")
        lines.append(rng.choice([f"{command} | {call}", f"{command} | {call}",
                                 f"{command} > %t.in && {call} --input-file=%t.in"]))
    return lines, prefixes


def checks_for(prefix: str, saved: Path, spoiled: bool) -> str:
    path = saved / prefix
    rows = path.read_text().splitlines() if path.exists() else []
    if spoiled:
        rows.append("ff ff")
    return "".join(f"{prefix}: {row}\n" for row in rows) or f"{prefix}-NOT: 00\n"


class Suite:
    def __init__(self, folder: Path, kind: str, seeds: range, options) -> None:
        self.folder, self.options = folder, options
        self.environment = os.environ | {
            "PATH": f"{options.llvm_bin}:/usr/bin:/bin", "RECHECK_NO_CACHE": "1",
            "PYTHONDONTWRITEBYTECODE": "1"}
        saved, tools = folder.with_suffix(".saved"), folder.with_suffix(".bin")
        for each in folder, saved, tools:
            each.mkdir()
        (tools / "FileCheck").write_text(SAVING_FILECHECK)
        (tools / "FileCheck").chmod(0o755)
        (folder / "lit.cfg.py").write_text(CONFIG + SUITES[kind] + "\n")
        (folder / "own.py").write_text(OWN_FORMAT)
        for name, contents in FILES.items():
            (folder / name).write_bytes(contents)

        drawn = {seed: draw_test(seed) for seed in seeds}
        for seed, (lines, _) in drawn.items():
            text = "".join(f"RUN: {line}\n" for line in lines)
            (folder / f"{seed}.test").write_text(text)
        self.lit({"PATH": f"{tools}:{self.environment['PATH']}", "SAVED": str(saved)})
        for seed, (_, prefixes) in drawn.items():
            with (folder / f"{seed}.test").open("a") as test:
                for prefix in prefixes:
                    test.write(checks_for(prefix, saved, spoiled=seed % 7 == 0))

    def lit(self, changes: dict[str, str]) -> dict[str, bool]:
        """Whether each test passes."""
        results = self.folder.with_suffix(".json")
        subprocess.run(["lit", "-o", results, self.folder], capture_output=True,
                       env=self.environment | changes)
        subprocess.run(["rm", "-rf", self.folder / "Output"], check=True)
        return {test["name"].split(" :: ")[1]: test["code"] == "PASS"
                for test in json.loads(results.read_text())["tests"]}

    def recheck(self, names: list[str], *flags: str) -> tuple[dict[str, dict], str]:
        done = subprocess.run(
            [self.options.recheck, "--mend", "--check", "-v", "--json=-",
             *flags, *names],
            cwd=self.folder, env=self.environment, capture_output=True, text=True,
            errors="replace")
        tests = json.loads(done.stdout)["tests"]
        return {test["path"]: test for test in tests}, done.stderr


def compare(suite: Suite, counts: Counter, *flags: str) -> list[str]:
    verdicts = suite.lit({})
    names = list(verdicts)
    if "--no-lit" in flags:
        names = [name for name in names if not re.search(
            NEEDS_SUITE, (suite.folder / name).read_text())]
    results, log = suite.recheck(names, *flags)
    faults = []
    for name in names:
        said = " ".join(each["message"] for each in results[name]["diagnostics"])
        if "--no-lit" in flags and "only lit can run" in said:
            counts["refused without lit"] += 1
            continue
        counts["lit passes" if verdicts[name] else "lit fails"] += 1
        counts["run by lit" if f"\n{name}: lit runs" in f"\n{log}" else "plain"] += 1
        if (results[name]["status"] == "unchanged") != verdicts[name]:
            faults.append(
                f"{suite.folder.name}/{name} {' '.join(flags)}: lit "
                f"{'passes' if verdicts[name] else 'fails'} it, but it is "
                f"{results[name]['status']}: {said}\n"
                + (suite.folder / name).read_text())
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recheck", type=lambda path: Path(path).resolve())
    parser.add_argument("llvm_bin")
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--count", type=int, default=50, help="tests for each suite")
    parser.add_argument("--keep", type=Path, help="work in this folder and keep it")
    options = parser.parse_args()
    counts: Counter = Counter()
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        top = (options.keep or Path(scratch)).resolve()
        for number, kind in enumerate(SUITES):
            first = options.first + (number * options.count if options.count > 1 else 0)
            seeds = range(first, first + options.count)
            suite = Suite(top / kind, kind, seeds, options)
            faults += compare(suite, counts)
            if kind == "internal":
                faults += compare(suite, counts, "--no-lit")
    print(*faults, dict(counts), sep="\n")
    # Otherwise the comparison would show little.
    is_varied = options.count < 20 or all(
        counts[key] > options.count // 2
        for key in ("lit passes", "lit fails", "plain", "run by lit"))
    return int(bool(faults) or not is_varied)


if __name__ == "__main__":
    sys.exit(main())
