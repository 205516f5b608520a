#!/usr/bin/env python3
"""Times calls on one test in a real build: recheck against LLVM's script.

lit, the site files and the cache are as a developer has them. A check of the test
is spoilt before each call, so that both tools have to write it.
"""

import argparse
import os
import re
import shutil
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from llvm_tests import Test, draw, find_generated_tests
from measure import Failed, Stopwatch
from staged_tree import StagedTree, add_arguments

NAMED_TESTS = ("llvm/test/CodeGen/X86/logic-shift.ll",
               "llvm/test/Transforms/InstCombine/and-or-not.ll",
               "clang/test/CodeGen/attr-counted-by-pr88931.c")
REPEATS = 7

Edit = Callable[[bytes], bytes]


def spoil_opcode(text: bytes) -> bytes:
    """In assembly, the update then gains an opcode, and recheck asks llvm-mca."""
    return text.replace(b"-NEXT: ", b"-NEXT: stale", 1)


def spoil_operand(text: bytes) -> bytes:
    return re.sub(rb"(-NEXT: [^\r\n]*)", rb"\1, stale", text, count=1)


class Comparison:
    def __init__(self, staged: StagedTree):
        self.staged = staged
        self.watch = Stopwatch(staged.source, staged.developer_environment())

    def replace_compiler(self, test: Test) -> None:
        """Gives the compiler a new file, as a rebuild does."""
        compiler = self.staged.bin / test.compiler
        installed = compiler.resolve()
        # The copy must find the libraries that the installed one does.
        libraries = self.staged.build / "lib"
        if not libraries.exists():
            libraries.symlink_to(installed.parents[1] / "lib")
        shutil.copy(installed, f"{compiler}.new")
        os.replace(f"{compiler}.new", compiler)

    def speedup(self, test: Test, edit: Edit, rebuilds: bool = False) -> float:
        """The script's CPU time over recheck's."""
        staged = self.staged
        times = []
        for command in (
            [sys.executable, str(staged.source / "llvm/utils" / test.script)],
            [str(staged.options.recheck.resolve()), f"--llvm-bin={staged.bin}"],
        ):
            staged.put(test.name, edit(staged.original(test.name)))
            if rebuilds:
                self.replace_compiler(test)
            times.append(self.watch.command([*command, test.name]).cpu)
        return times[0] / times[1]

    def median_speedup(self, test: Test, rebuilds: bool) -> float:
        return statistics.median(self.speedup(test, spoil_opcode, rebuilds)
                                 for _ in range(REPEATS))

    def run_lit(self) -> None:
        self.watch.command([str(self.staged.bin / "llvm-lit"), *NAMED_TESTS[:2]])


def time_sample(comparison: Comparison, tests: list[Test], title: str,
                edit: Edit = spoil_opcode) -> None:
    speedups = []
    for test in tests:
        try:
            speedups.append(comparison.speedup(test, edit))
        except Failed as failure:
            print(f"left out: {test.name}: {str(failure)[:80]!r}")
    print(f"{title}: median {statistics.median(speedups):.2f}, "
          f"least {min(speedups):.2f}, of {len(speedups)} tests", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    options = parser.parse_args()
    staged = StagedTree(options)
    comparison = Comparison(staged)
    folders = [Path(staged.source, project, "test") for project in staged.projects]
    tests = find_generated_tests(staged.source, folders, options.match)
    print("The script's CPU time over recheck's:")
    sample = draw(tests, options.size, options.seed)
    # A developer has run lit before, and runs it between the calls.
    comparison.run_lit()
    # The first call in a folder starts lit, and the second checks its answer.
    time_sample(comparison, sample, "first call")
    time_sample(comparison, sample, "second call")
    comparison.run_lit()
    time_sample(comparison, sample, "later call, with a stale opcode")
    time_sample(comparison, sample, "later call, with a stale operand", spoil_operand)
    for rebuilds in (False, True):
        for test in (test for test in tests if test.name in NAMED_TESTS):
            print(f"{test.name}{', compiler replaced' if rebuilds else ''}: "
                  f"{comparison.median_speedup(test, rebuilds):.2f}", flush=True)


if __name__ == "__main__":
    main()
