#!/usr/bin/env python3
"""Compares the names that --merge-prefixes chooses with those of LLVM's authors.

Each test of a random sample loses its checks, and all its prefixes but CHECK.
Its neighbours stay as they are.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from llvm_tests import Bench, add_arguments, run_lines

OPTION = re.compile(r""" +--?check-prefix(?:es)?[= ]["']?([\w,-]+)["']?""")


def prefix_lists(text: str) -> list[list[str]]:
    return [
        ",".join(OPTION.findall(line) or ["CHECK"]).split(",")
        for line in run_lines(text)
        if "FileCheck" in line
    ]


def names_of_sets(text: str) -> dict[frozenset[int], set[str]]:
    runs: dict[str, set[int]] = defaultdict(set)
    for index, prefixes in enumerate(prefix_lists(text)):
        for prefix in prefixes:
            runs[prefix].add(index)
    names: dict[frozenset[int], set[str]] = defaultdict(set)
    for prefix, members in runs.items():
        names[frozenset(members)].add(prefix)
    return names


def with_one_prefix(text: str) -> str:
    names = "|".join({re.escape(p) for line in prefix_lists(text) for p in line})
    text = re.sub(rf"(?m)^\s*?[;#/]+ *({names})(-[A-Z]+)?:.*\n( *(;|//)\n)?", "", text)
    return OPTION.sub("", re.sub(r"(?m)^.*These prefixes are unused.*\n", "", text))


def is_comparable(text: str) -> bool:
    """The authors told some RUN lines apart, and each is a plain pipeline."""
    lines = run_lines(text)
    return (
        len(names_of_sets(text)) > 1
        and len(prefix_lists(text)) == len(lines)
        and not any("%if" in line or "%{" in line for line in lines)
    )


def likeness(ours: str, theirs: set[str]) -> str:
    def plain(name: str) -> str:
        return re.sub("^CHECK|[-_]", "", name.upper())

    if ours in theirs:
        return "the same"
    if plain(ours) in map(plain, theirs):
        return "the same but for hyphens or CHECK"
    return "different"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="list the RUN lines")
    options = parser.parse_args()

    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        tests = bench.find_tests()
        random.Random(options.seed).shuffle(tests)
        while tests and counts["tests"] < options.size:
            test = tests.pop()
            old = bench.original(test).decode("latin-1")
            if not is_comparable(old):
                continue
            copy = bench.fresh_copy(test)
            copy.write_text(with_one_prefix(old), "latin-1")
            done = subprocess.run([*bench.recheck, "--merge-prefixes", copy],
                                  env=bench.environment, capture_output=True)
            new = copy.read_text("latin-1")
            bench.discard_copy(test)
            if done.returncode != 0 or b"skipped: " in done.stderr:
                counts["tests that were refused or skipped"] += 1
                print(done.stderr.decode("latin-1").partition("\n")[0])
                continue
            counts["tests"] += 1
            theirs = names_of_sets(old)
            for members, names in names_of_sets(new).items():
                if len(members) == len(prefix_lists(old)):
                    continue
                if members in theirs:
                    counts["names: " + likeness(min(names), theirs[members])] += 1
                else:
                    counts["sets that the authors had not named"] += 1
            if options.show:
                print(test.name)
                for line, was in zip(run_lines(new), prefix_lists(old)):
                    print(f"  {line}   (was {','.join(was)})")
    for title, count in sorted(counts.items()):
        print(f"{count:5} {title}")


if __name__ == "__main__":
    main()
