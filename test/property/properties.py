#!/usr/bin/env python3
"""Checks recheck's promises on random tests with random prefix layouts.

The result passes real FileCheck, has each function once for each RUN line, does
not change on a second run, and fails if an opcode or operand changes. A seed
decides everything, so `--first N --count 1 --keep DIR` repeats a failure.
"""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

OPCODES = ["add", "sub", "mul", "xor", "and", "or"]
ARITHMETIC = "|".join(OPCODES)
# Several of these would get the same capture.
NAMES = ["a.b", "a_b", "A_B", "a-b", "tmp1", "tmp2", "attr0", ".x", "dotx", "check"]
MODES = [[], ["--merge-prefixes"], ["--merge-lines"],
         ["--merge-prefixes", "--merge-lines"]]


@dataclass
class Kind:
    commands: list[str]
    instruction: str  # Its groups are an opcode and its operands.
    operand: str


KINDS = [
    Kind(
        [f"opt -S -passes={name}" for name in
         ("verify", "dce", "instsimplify", "early-cse", "reassociate", "instnamer")],
        rf"^  %\S+ = ({ARITHMETIC}) (.*)",
        r"%[\w.-]+",
    ),
    Kind(
        [f"llc -mtriple=riscv{flags}" for flags in
         ("64", "64 -mattr=+m", "64 -mattr=+m,+zba", "32 -mattr=+m")],
        rf"^\t((?:{ARITHMETIC})\w*)\t(.*)",
        r"\b[ast]\d\b",
    ),
    Kind(
        [f"llc -mtriple={triple} -global-isel -stop-after={stage}"
         for triple in ("aarch64", "riscv64")
         for stage in ("irtranslator", "legalizer")],
        rf"= [a-z ]*(G_(?:{ARITHMETIC.upper()})) (.*)",
        r"%\d+",
    ),
]


class Broken(Exception):
    pass


def require(holds: object, promise: str) -> None:
    if not holds:
        raise Broken(promise)


def run(command: list[str], stdin: str = "") -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


def arithmetic_function(dice: random.Random, name: str) -> str:
    """Some instructions are dead or foldable, so passes disagree on some."""
    names = dice.sample(NAMES, len(NAMES))
    numbers = iter(range(100))

    def new_value() -> str:
        return f"%{names.pop() if names and dice.random() < 0.5 else next(numbers)}"

    values = [new_value(), new_value()]
    lines = [f"define i32 @{name}(i32 {', i32 '.join(values)}) nounwind {{", "top:"]
    size = dice.randint(1, 14)
    fork = dice.randrange(2 * size)
    for index in range(size):
        if index == fork:
            lines += [f"  %zero = icmp eq i32 {values[-1]}, 0",
                      "  br i1 %zero, label %early, label %rest",
                      "early:", "  ret i32 7", "rest:"]
        left = values[-1] if dice.random() < 0.9 else dice.choice(values)
        right = dice.choice([*values, "0", "3", "5"])
        values.append(new_value())
        lines.append(f"  {values[-1]} = {dice.choice(OPCODES)} i32 {left}, {right}")
    return "\n".join([*lines, f"  ret i32 {values[-1]}", "}\n"])


def stress_function(dice: random.Random, name: str) -> str:
    module = run(["llvm-stress", f"-seed={dice.randrange(10**6)}", "-size=40"]).stdout
    return re.sub(r"@autogen_\w+", f"@{name}", module[module.index("define "):])


class Case:
    def __init__(self, seed: int, folder: Path):
        self.dice = dice = random.Random(seed)
        self.path = folder / f"{seed}.ll"
        self.kind = KINDS[seed % len(KINDS)]
        self.mode = MODES[seed % len(MODES)]
        self.functions = [f"fn{index}" for index in range(dice.randint(1, 4))]
        # Without a prefix for each RUN line, a conflict may have no way out.
        self.may_conflict = dice.random() < 0.3

        text = ""
        for index in range(dice.randint(1, 4)):
            prefixes = [p for p in ("CHECK", "ONE", "X-2") if dice.random() < 0.6]
            if not (prefixes and self.may_conflict):
                prefixes.append(f"OWN{index}")
            dice.shuffle(prefixes)
            text += (f"; RUN: {dice.choice(self.kind.commands)} < %s | FileCheck %s "
                     f"--check-prefixes={','.join(prefixes)}\n")
        for name in self.functions:
            stress = self.kind is KINDS[0] and dice.random() < 0.4
            text += (stress_function if stress else arithmetic_function)(dice, name)
        self.path.write_text(text)

    def check(self) -> Counter[str]:
        old = self.path.read_text()
        # Version 1 leaves the arguments unchecked unless it is asked.
        shape = ["--function-signature", f"--format-version={self.dice.randint(1, 7)}"]
        result = run(["recheck", *shape, *self.mode, str(self.path)])
        text = self.path.read_text()
        if result.returncode != 0:
            require(self.may_conflict and "--merge-prefixes" not in self.mode
                    and "--merge-prefixes" in result.stderr, result.stderr)
            require(result.returncode == 2 and text == old, "a refusal changes nothing")
            return Counter(refused=1)

        for options in [[], self.mode] if self.mode else [[]]:
            again = run(["recheck", "--check", *options, str(self.path)])
            require(again.returncode == 0, f"a second run {options} finds work")
        tally = Counter(written=1)
        lines = re.findall(r"RUN: (.*) < %s \| FileCheck %s(.*)", text)
        require([line[0] for line in lines] == re.findall(r"RUN: (.*) < %s", old),
                "the commands stay as they were")
        for command, options_text in lines:
            tally["mutants"] += self.check_run_line(command, options_text, text)
        return tally

    def check_run_line(self, command: str, options: str, text: str) -> int:
        def file_check(output: str) -> "subprocess.CompletedProcess[str]":
            return run(["FileCheck", str(self.path), *shlex.split(options)], output)

        output = run(shlex.split(command), text).stdout
        result = file_check(output)
        require(result.returncode == 0, result.stderr)

        prefixes = "|".join(re.findall(r"[=,]([\w-]+)", options) or ["CHECK"])
        labelled = re.findall(rf"; (?:{prefixes})-LABEL: .*(fn\d)", text)
        require(labelled == self.functions, f"'{command}' checks {labelled}")

        mutants = self.mutants_of(output)
        for change, mutant in mutants:
            require(file_check(mutant).returncode == 1, f"'{command}' passes {change}")
        return len(mutants)

    def mutants_of(self, output: str) -> list[tuple[str, str]]:
        """One with another opcode, and one with another value as an operand."""
        found = list(re.finditer(self.kind.instruction, output, re.MULTILINE))
        if not found:
            return []
        line = self.dice.choice(found)
        edits = [(line.span(1), "mutant")]
        operand = re.compile(self.kind.operand)
        if uses := list(operand.finditer(output, *line.span(2))):
            use = self.dice.choice(uses)
            # FileCheck would find `%1` in `%12`.
            others = [value for other in found for value in operand.findall(other[0])
                      if not value.startswith(use[0])]
            if others:
                edits.append((use.span(), self.dice.choice(others)))
        return [
            (f"'{new}' for '{output[start:end]}' in '{line[0].strip()}'",
             output[:start] + new + output[end:])
            for (start, end), new in edits
        ]


def main(case: type, description: str, count: int) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("recheck", type=Path)
    parser.add_argument("llvm_bin")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--keep", type=Path, help="write the tests to this folder")
    options = parser.parse_args()
    folders = [str(options.recheck.resolve().parent), options.llvm_bin]
    os.environ["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        def attempt(seed: int) -> Counter[str]:
            try:
                return case(seed, options.keep or Path(scratch)).check()
            except Broken as broken:
                print(f"seed {seed}: {broken}", flush=True)
                return Counter(broken=1)

        seeds = range(options.first, options.first + options.count)
        tally = sum(pool.map(attempt, seeds), Counter[str]())
    print(", ".join(f"{count} {name}" for name, count in tally.items()))
    return 1 if tally["broken"] or not tally["mutants"] else 0


if __name__ == "__main__":
    sys.exit(main(Case, __doc__, 72))
