#!/usr/bin/env python3
"""Adopts a random sample of MLIR's tests, with recheck and with MLIR's generator.

The sample is of tests that pass lit. Each tool works on its own copy of the
folder, and lit judges the results.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from llvm_tests import PROJECT, run_lines

CONFIGURATION = """\
import os, lit.formats
config.name = "sample"
config.test_format = lit.formats.ShTest(False)
config.suffixes = [".mlir"]
config.environment["PATH"] = os.environ["PATH"]
config.environment["FILECHECK_OPTS"] = "-enable-var-scope"
"""
# Stands in for FileCheck, and keeps the first input that holds a module.
RECORDER = """#!/bin/sh
for word; do case $word in *.mlir) kept=$word.printed ;; esac; done
cat > "$kept.next"
if [ ! -e "$kept" ] && grep -Eq '^(module |"builtin.module")' "$kept.next"; then
  mv "$kept.next" "$kept" && echo "$@" > "$kept.call"
fi
"""


class Sample:
    def __init__(self, options: argparse.Namespace, scratch: Path):
        self.options = options
        self.scratch = scratch
        self.path = f"{os.path.abspath(options.tools)}:{os.environ['PATH']}"

    def copy(self, name: str) -> Path:
        folder = self.scratch / name
        shutil.copytree(self.options.tree / "mlir/test", folder,
                        ignore=shutil.ignore_patterns("lit.*"))
        (folder / "lit.cfg.py").write_text(CONFIGURATION)
        return folder

    def run(self, words: list[str], stdin: bytes = b"", first: str = "") -> str | None:
        """Gives the messages of a command that fails."""
        path = f"{first}:{self.path}" if first else self.path
        done = subprocess.run(words, input=stdin, capture_output=True,
                              env=os.environ | {"PATH": path})
        return done.stderr.decode(errors="replace") if done.returncode else None

    def passing(self, folder: Path, names: list[str], first: str = "") -> set[str]:
        results = folder / "results.json"
        paths = [str(folder / name) for name in names]
        self.run(["lit", "-o", str(results), *paths], first=first)
        tests = json.loads(results.read_text())["tests"]
        return {t["name"].split(" :: ")[1] for t in tests if t["code"] == "PASS"}

    def draw(self, folder: Path) -> list[str]:
        names = sorted(
            str(path.relative_to(folder))
            for path in folder.rglob("*.mlir")
            if "FileCheck" in " ".join(run_lines(path.read_text("latin-1")))
        )
        random.Random(self.options.seed).shuffle(names)
        drawn: list[str] = []
        while names and len(drawn) < self.options.size:
            batch, names = names[:100], names[100:]
            passing = self.passing(folder, batch)
            drawn += [name for name in batch if name in passing]
        return drawn[: self.options.size]

    def record_outputs(self, folder: Path, names: list[str]) -> None:
        recorder = self.scratch / "recorder/FileCheck"
        recorder.parent.mkdir()
        recorder.write_text(RECORDER)
        recorder.chmod(0o755)
        self.passing(folder, names, first=str(recorder.parent))

    def adopt(self, test: Path) -> str:
        old = test.read_bytes()
        command = [str(self.options.recheck), "--no-lit", "--adopt", "-j1", str(test)]
        said = self.run(command)
        if said and "--merge-prefixes" in said:
            said = self.run([*command, "--merge-prefixes"])
        if said:
            print(said, file=sys.stderr)
        if test.read_bytes() == old:
            return "refused" if said else "left alone"
        return "written with an error" if said else "written"

    def generate(self, test: Path) -> str:
        printed = Path(f"{test}.printed")
        if not printed.exists():
            return "left alone"
        call = Path(f"{printed}.call").read_text()
        prefix = re.search(r"check-prefix(?:es)?[= ](?:\S*,)?([\w-]+)", call)
        said = self.run(
            [sys.executable,
             str(self.options.tree / "mlir/utils/generate-test-checks.py"),
             "--source", str(test), "-i",
             "--check-prefix", prefix[1] if prefix else "CHECK"],
            printed.read_bytes(),
        )
        if not test.read_bytes():
            return "emptied"
        return "refused" if said else "written"

    def judge(self, folder: Path, outcomes: dict[str, str]) -> None:
        written = [name for name, outcome in outcomes.items() if outcome == "written"]
        passing = self.passing(folder, written) if written else set()
        for name in written:
            outcomes[name] = "passes lit" if name in passing else "FAILS LIT"


def compare(options: argparse.Namespace, scratch: Path) -> int:
    sample = Sample(options, scratch)
    ours, theirs = sample.copy("recheck"), sample.copy("generator")
    names = sample.draw(theirs)
    sample.record_outputs(theirs, names)
    with_mlir = {name for name in names if (theirs / f"{name}.printed").exists()}
    print(f"{len(names)} tests pass lit; {len(with_mlir)} of them print MLIR")
    is_wrong = False
    for folder, update in ((ours, sample.adopt), (theirs, sample.generate)):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            outcomes = dict(zip(names, pool.map(update, [folder / n for n in names])))
        sample.judge(folder, outcomes)
        for title, prints in (("print MLIR", True), ("others", False)):
            counts = Counter(outcome for name, outcome in outcomes.items()
                             if (name in with_mlir) == prints)
            listed = ", ".join(f"{n} {what}" for what, n in counts.most_common())
            print(f"{folder.name:10}{title:12}{listed}")
        (folder / "outcomes.json").write_text(json.dumps(outcomes, indent=1))
        is_wrong |= folder == ours and "FAILS LIT" in outcomes.values()
    return int(is_wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tree", type=Path, help="an LLVM source tree; it is never written to")
    add("tools", help="the folder of mlir-opt, FileCheck and lit")
    add("--recheck", type=Path, default=PROJECT / "build/recheck", metavar="FILE")
    add("--size", type=int, default=300)
    add("--seed", type=int, default=1)
    add("--keep", type=Path, metavar="DIR", help="work in this folder, and keep it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return compare(options, options.keep or Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
