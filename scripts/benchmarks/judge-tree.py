#!/usr/bin/env python3
"""Compares the verdicts of `recheck --mend --check` and of lit on a tree's tests.

The output folder gets a list for each verdict. Exits with 1 if they disagree.
"""

import argparse
import re
import sys

from llvm_tests import draw, find_files, run_lines
from staged_tree import Outcome, StagedTree, add_arguments

DISAGREEMENTS = ["passes-only-lit", "passes-only-recheck", "skipped-by-recheck"]
VERDICTS = ["both-pass", "both-fail", "not-run", *DISAGREEMENTS]


def judge(code: str, outcome: Outcome) -> str:
    """`code` is lit's word, such as PASS."""
    objects = outcome.has_errors or outcome.status not in ("unchanged", "skipped")
    if code not in ("PASS", "FAIL", "UNRESOLVED", "TIMEOUT"):
        return "passes-only-lit" if objects else "not-run"
    if objects:
        return "passes-only-lit" if code == "PASS" else "both-fail"
    if outcome.status == "skipped":
        return "skipped-by-recheck"
    return "both-pass" if code == "PASS" else "passes-only-recheck"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    options = parser.parse_args()
    files = find_files(options.tree, options.tree.glob("*/test"), options.match)
    tests = [name for name in files if (options.tree / name).is_file()
             and run_lines((options.tree / name).read_text("latin-1"))]
    tree = StagedTree(options)
    codes = tree.lit("lit", draw(tests, options.size, options.seed))
    outcomes = tree.recheck(list(codes), "--mend", "--check", "-v")
    verdicts = {name: judge(code, outcomes[name]) for name, code in codes.items()}
    tree.summarize(verdicts, VERDICTS)
    log = (tree.output / "recheck.log").read_text("latin-1")
    by_lit = set(re.findall(r"^(\S+?):.*lit runs the test", log, re.MULTILINE))
    print(f"{len(by_lit):7} were not plain, and were run by lit")
    return int(not verdicts or any(v in DISAGREEMENTS for v in verdicts.values()))


if __name__ == "__main__":
    sys.exit(main())
