#!/usr/bin/env python3
"""Checks the promises of `--mend` on random hand-written tests.

Each test checks some of what opt or llc prints, in a random style. One token or
line of that output is then changed. Either the test is left as it was, or it
passes real FileCheck on the new output, has only its checks changed, and, where
a checked token was replaced, fails on the old output. A seed decides everything,
so `--first N --count 1 --keep DIR` repeats a failure.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

OPCODES = ["add", "sub", "mul", "xor", "and", "or", "shl"]
TOOLS = [["opt", "-S"], ["llc", "-mtriple=riscv64", "-mattr=+m"],
         ["llc", "-mtriple=aarch64", "-global-isel", "-stop-after=irtranslator"]]
INSTRUCTION = re.compile(r"^\s+(%\d+\S* = |[a-z]+\t\w)")
VALUE = re.compile(r"%\d+")
CONSTANT = re.compile(r"(?<=[ -])\d+$")
RUN = "; RUN: cat %S/output | FileCheck %s"
# The changes that may be left to a person are few, or the test would show nothing.
LEAST_MENDED = 0.8


class Broken(Exception):
    pass


def module(rng: random.Random) -> str:
    lines = []
    for function in range(rng.randint(1, 3)):
        lines.append(f"define i64 @f{function}(i64 %x) {{")
        size = rng.randint(4, 12)
        for n in range(1, size + 1):
            last = f"%{n - 1}" if n > 1 else "%x"
            other = rng.choice(["%x", rng.randint(2, 60), rng.randint(2, 60)])
            lines.append(f"  %{n} = {rng.choice(OPCODES)} i64 {last}, {other}")
        lines += [f"  ret i64 %{size}", "}"]
    return "\n".join(lines)


def write_checks(output: list[str], rng: random.Random) -> dict[int, str]:
    """The check for each line of output that has one."""
    checks: dict[int, str] = {}
    captures, density = rng.random() < 0.6, rng.choice([0.5, 0.8, 1])
    defined: set[str] = set()

    def capture(match: re.Match[str]) -> str:
        name = f"V{match[0][1:]}"
        if match.start() == 0:
            defined.add(name)
            return f"[[{name}:%[0-9]+]]"
        return f"[[{name}]]" if name in defined else "%{{[0-9]+}}"

    for index, line in enumerate(output):
        if label := re.match(r"define i64 (@f\d\()|(f\d:)|(name: +f\d)", line):
            checks[index] = f"; CHECK-LABEL: {label[label.lastindex or 0]}"
            defined.clear()
        elif INSTRUCTION.match(line) and rng.random() < density:
            pattern = " ".join(line.split())
            chained = index - 1 in checks and rng.random() < 0.8
            checks[index] = (f"; CHECK{'-NEXT' * chained}: "
                             + (VALUE.sub(capture, pattern) if captures else pattern))
    return checks


def change(output: list[str], index: int, rng: random.Random) -> tuple[str, list[str]]:
    new, line = list(output), output[index]
    kind = rng.choice(["token", "token", "insert", "remove", "swap"])
    if kind == "token" and (constant := CONSTANT.search(line)):
        # The old number may start with the new one, but not the other way round:
        # a check of `1` passes on `10`.
        number = rng.choice([constant[0][:-1] or "0", str(rng.randint(61, 99))])
        if not number.startswith(constant[0]):
            new[index] = line[:constant.start()] + number
    elif kind == "token":
        new[index] = re.sub(r"(= |^\t)(\w+)", r"\1\2.w", line, count=1)
    elif kind == "insert":
        new.insert(index, rng.choice(["\tfence\trw, w", "  %99 = freeze i64 %x", ""]))
    elif kind == "remove":
        del new[index]
    elif INSTRUCTION.match(output[index - 1]):
        new[index - 1], new[index] = line, output[index - 1]
    return kind, new


def passes(test: Path, output: list[str]) -> bool:
    done = subprocess.run(["FileCheck", str(test)], input="\n".join(output), text=True,
                          capture_output=True)
    return done.returncode == 0


def attempt(seed: int, recheck: str, folder: Path) -> str:
    rng = random.Random(seed)
    old = subprocess.run(rng.choice(TOOLS), input=module(rng), text=True, check=True,
                         capture_output=True).stdout.split("\n")
    checks = write_checks(old, rng)
    text = RUN + "".join(f"\n{check}\nsource {n}" for n, check in checks.items()) + "\n"
    folder.mkdir(parents=True)
    test = folder / "test.ll"
    test.write_text(text)
    targets = [n for n, check in checks.items() if "LABEL" not in check]
    if not targets or not passes(test, old):
        return "unusable"
    kind, new = change(old, rng.choice(targets), rng)
    (folder / "output").write_text("\n".join(new))
    (folder / "old-output").write_text("\n".join(old))
    failed = not passes(test, new)

    done = subprocess.run([recheck, "--mend", str(test)], capture_output=True,
                          text=True)
    mended = test.read_text()
    if not failed or done.returncode != 0:
        if mended != text or done.returncode != 2 * failed:
            raise Broken(f"exit {done.returncode}, or a needless change\n{done.stderr}")
        return "left" if failed else "still passing"
    if not passes(test, new):
        raise Broken("the mended test fails")
    if re.sub("; CHECK.*\n", "", mended) != re.sub("; CHECK.*\n", "", text):
        raise Broken("a line changed that is no check")
    if mended.count("LABEL") != text.count("LABEL"):
        raise Broken("a label came or went")
    if mended.count("CHECK") < text.count("CHECK") - (kind == "remove"):
        raise Broken("a check went whose line is still there")
    if kind == "token" and passes(test, old):
        raise Broken("the mended test also passes on the old token")
    return "mended"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recheck")
    parser.add_argument("llvm_bin")
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    os.environ["PATH"] = options.llvm_bin + os.pathsep + os.environ["PATH"]

    with tempfile.TemporaryDirectory() as scratch:
        def judge(seed: int) -> str:
            try:
                folder = Path(options.keep or scratch, str(seed))
                return attempt(seed, os.path.abspath(options.recheck), folder)
            except Broken as fault:
                print(f"seed {seed}: {fault}")
                return "broken"

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            seeds = range(options.first, options.first + options.count)
            counts = Counter(pool.map(judge, seeds))
    print(", ".join(f"{count} {name}" for name, count in counts.most_common()))
    enough = counts["mended"] >= LEAST_MENDED * (counts["mended"] + counts["left"]) > 0
    return int(counts["broken"] > 0 or not enough)


if __name__ == "__main__":
    sys.exit(main())
