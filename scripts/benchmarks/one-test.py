#!/usr/bin/env python3
"""Times calls on one test in a real build: recheck against LLVM's script.

lit, the site files and the cache are as a developer has them. A check of the test
is spoilt before each call, so that both tools have to write it.
"""

import argparse
import os
import shutil
import statistics
import sys
from pathlib import Path

from llvm_tests import Test, draw, find_generated_tests
from measure import Failed, Stopwatch
from staged_tree import StagedTree, add_arguments

NAMED_TESTS = ("llvm/test/CodeGen/X86/logic-shift.ll",
               "llvm/test/Transforms/InstCombine/and-or-not.ll",
               "clang/test/CodeGen/attr-counted-by-pr88931.c")
REPEATS = 7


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

    def speedup(self, test: Test, rebuilds: bool = False) -> float:
        """The script's CPU time over recheck's."""
        staged = self.staged
        times = []
        for command in (
            [sys.executable, str(staged.source / "llvm/utils" / test.script)],
            [str(staged.options.recheck.resolve()), f"--llvm-bin={staged.bin}"],
        ):
            stale = staged.original(test.name).replace(b"-NEXT: ", b"-NEXT: stale", 1)
            staged.put(test.name, stale)
            if rebuilds:
                self.replace_compiler(test)
            times.append(self.watch.command([*command, test.name]).cpu)
        return times[0] / times[1]

    def median_speedup(self, test: Test, rebuilds: bool) -> float:
        return statistics.median(self.speedup(test, rebuilds) for _ in range(REPEATS))


def time_sample(comparison: Comparison, tests: list[Test]) -> None:
    # The first call in a folder starts lit, and the second checks its answer.
    for title in ("first call", "second call", "third call"):
        speedups = []
        for test in tests:
            try:
                speedups.append(comparison.speedup(test))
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
    time_sample(comparison, draw(tests, options.size, options.seed))
    for rebuilds in (False, True):
        for test in (test for test in tests if test.name in NAMED_TESTS):
            print(f"{test.name}{', compiler replaced' if rebuilds else ''}: "
                  f"{comparison.median_speedup(test, rebuilds):.2f}", flush=True)


if __name__ == "__main__":
    main()
