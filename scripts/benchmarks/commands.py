#!/usr/bin/env python3
"""Times each command and interface on a small and a large test, beside a peer.

All of it runs in a build like a developer's, with lit and the cache. The tests are
chosen by their size alone.
"""

import argparse
import re
import shlex
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from llvm_tests import PROJECT, find_generated_tests
from measure import Stopwatch
from staged_tree import StagedTree, add_arguments

FOLDER = "llvm/test/Transforms/InstCombine"
DIAGNOSTICS_FOLDER = "clang/test/Sema"
# The first two calls start lit and check its answer.
WARM_UPS, REPEATS = 2, 5
GIT = "git -c user.name=benchmark -c user.email=none@example.org"


@dataclass
class Row:
    """Two shell commands, each of which finds `text` in the test."""

    title: str
    text: bytes
    command: str
    peer_title: str
    peer: str


def small_and_large(staged: StagedTree, names: list[str]) -> list[str]:
    """The tests at the 25th and the 99th percentile of size."""
    names = sorted(names, key=lambda name: (len(staged.original(name)), name))
    return [names[len(names) // 4], names[len(names) * 99 // 100]]


class Bench:
    def __init__(self, staged: StagedTree, updating_lit: str):
        self.staged = staged
        self.updating_lit = updating_lit
        self.recheck = staged.options.recheck.resolve()
        environment = staged.developer_environment()
        environment["PATH"] = f"{self.recheck.parent}:{environment['PATH']}"
        self.watch = Stopwatch(staged.source, environment)
        self.script = f"{sys.executable} llvm/utils/update_test_checks.py"
        self.link = staged.output / "update_test_checks.py"
        self.link.symlink_to(self.recheck)
        self.lit = f"{staged.bin}/llvm-lit -q"
        (staged.source / ".recheck.yaml").write_text(f"llvm-bin: {staged.bin}\n")
        self.shell("git init -q")

    def shell(self, command: str) -> float:
        return self.watch.command(["sh", "-c", command]).cpu

    def hook(self, name: str, command: str) -> str:
        """A `git commit` whose pre-commit hook runs `command`."""
        path = self.staged.output / name / "pre-commit"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{command}\n")
        path.chmod(0o755)
        return f"{GIT} -c core.hooksPath={path.parent} commit -uno -qm test"

    def interface_rows(self, test: str) -> Iterator[Row]:
        original = self.staged.original(test)
        stale = original.replace(b"-NEXT: ", b"-NEXT: stale", 1)
        script = f"{self.script} {test}"
        install = PROJECT / "scripts/install"
        for title, program in (
            ("`recheck TEST`", "recheck"),
            ("Under the script's name", self.link),
            ("pre-commit's `recheck` hook", f"{install}/pre-commit-entry"),
            ("`--baseline`", f"recheck --baseline {self.staged.bin}"),
        ):
            yield Row(title, stale, f"{program} {test}", "the script", script)

        stage = f"date '+; %N' >>{test} && git add {test} && "
        yield Row("`git commit` with the hook", original,
                  stage + self.hook("ours", f". {install}/git-pre-commit"),
                  "a hook with the script",
                  stage + self.hook("theirs", f"{script} && git diff --quiet {test}"))

        (self.staged.source / FOLDER / "lit.local.cfg").write_text(
            f"if 'updates' in lit_config.params:\n"
            f"    import sys; sys.path.append({str(install)!r}); import recheck_lit\n"
            f"    recheck_lit.install(lit_config)\n")
        lit = f"! {self.updating_lit} -q {self.staged.build}/{test[len('llvm/'):]}"
        yield Row("`lit --update-tests`", stale,
                  f"{lit} --update-tests -Dupdates && ! grep -q 'NEXT: stale' {test}",
                  "lit, then the script", f"{lit} && {script}")

    def command_rows(self, test: str) -> Iterator[Row]:
        original = self.staged.original(test)
        script = f"{self.script} {test}"
        without_header = original.partition(b"\n")[2]
        without_checks = re.sub(rb"(?m)^; CHECK.*\n", b"", without_header)
        spoilt = without_header.replace(b"    ret ", b"    ret stale ", 1)
        function = re.findall(r"define .*?@(\w+)", original.decode())[0]
        lint = "llvm/utils/filecheck_lint/filecheck_lint.py"
        yield Row("First checks", without_checks, f"recheck {test}",
                  "the script", script)
        yield Row("`--mend`", spoilt, f"recheck --mend {test}",
                  "one run of lit", f"! {self.lit} {test}")
        yield Row("`lint`", original, f"recheck lint {test}",
                  "`filecheck_lint.py`", f"{sys.executable} {lint} {test}")
        yield Row("`vary`", original, f"recheck vary {test} --function {function}",
                  "the script, without variants", script)
        source = shlex.quote(str(self.staged.output / "input.ll"))
        yield Row("`new`", re.sub(rb"(?m)^; RUN.*\n", b"", without_checks),
                  f"mv {test} {source} && recheck new -o {test} --from {source} "
                  "--passes instcombine",
                  "the script, given a RUN line",
                  f"sed -i '1i; RUN: opt < %s -passes=instcombine -S | FileCheck %s' "
                  f"{test} && {script}")
        yield Row("`report --git`", original.replace(b"-NEXT: ", b"-NEXT: new", 1),
                  f"recheck report --git HEAD {test}",
                  "`git diff`", f"git diff HEAD {test}")

    def diagnostics_row(self, test: str) -> Row:
        spoilt = re.sub(rb"expected-error( ?{{)", rb"expected-warning\1",
                        self.staged.original(test), count=1)
        return Row("`--mend` of `expected-*`", spoilt, f"recheck --mend {test}",
                   "one run of lit", f"! {self.lit} {test}")

    def speedup(self, test: str, row: Row) -> float:
        """The peer's CPU time over recheck's."""
        ratios = []
        for _ in range(WARM_UPS + REPEATS):
            times = []
            for command in (row.peer, row.command):
                self.staged.put(test, row.text)
                times.append(self.shell(command))
            ratios.append(times[0] / times[1])
        return statistics.median(ratios[WARM_UPS:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--updating-lit", default="/usr/lib/llvm-22/bin/lit",
                        metavar="FILE", help="a lit that has --update-tests")
    options = parser.parse_args()
    staged = StagedTree(options)
    bench = Bench(staged, options.updating_lit)
    generated = [test.name for test in
                 find_generated_tests(staged.source, [staged.source / FOLDER], "")
                 if Path(test.name).parent == Path(FOLDER)]
    diagnostics = [str(path.relative_to(staged.source))
                   for path in (staged.source / DIAGNOSTICS_FOLDER).glob("*.c")
                   if re.search(rb"expected-error ?{{", path.read_bytes())]

    table: dict[tuple[str, str], list[float]] = {}
    for test, other in zip(small_and_large(staged, generated),
                           small_and_large(staged, diagnostics)):
        print(f"{test}, {other}", flush=True)
        rows = [(test, row) for row in bench.interface_rows(test)]
        rows += [(test, row) for row in bench.command_rows(test)]
        for name, row in [*rows, (other, bench.diagnostics_row(other))]:
            staged.put(name, staged.original(name))
            bench.shell(f"git add {name} && {GIT} commit -uno -qm test --allow-empty")
            speedup = bench.speedup(name, row)
            table.setdefault((row.title, row.peer_title), []).append(speedup)
    print("| Command | Peer | Small test | Large test |\n|---|---|---|---|")
    for (title, peer), (small, large) in table.items():
        print(f"| {title} | {peer} | {small:.1f} | {large:.1f} |")


if __name__ == "__main__":
    main()
