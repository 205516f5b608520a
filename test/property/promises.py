#!/usr/bin/env python3
"""Checks what exit 0 promises, on random tests under random options.

The result passes real lit in another folder, a second run changes nothing, and
each old check is implied by the new ones or was reported. A refusal leaves the
bytes. A seed decides everything, as in properties.py.
"""

import random
import re
import shlex
import shutil
import sys
from collections import Counter
from pathlib import Path

from properties import ARITHMETIC, KINDS, arithmetic_function, main, require, run

LIT_CONFIG = Path(__file__).parent.parent / "lit/Inputs/generated.cfg.py"
MODES = [[], ["--function", "fn0"], ["--adopt"], ["--merge-prefixes"],
         ["--merge-lines"], ["--only-failing"], ["--adopt", "--merge-prefixes"]]
# What a test may check besides instructions; `zeroes` is in no output.
LOOSE_CHECKS = ["; CHECK-NOT: zeroes", "; CHECK: {{.*}}fn0", "; CHECK-DAG: fn0"]


class Promise:
    def __init__(self, seed, folder):
        self.dice = dice = random.Random(seed)
        self.folder = folder / str(seed)
        self.path = self.folder / "here/test.ll"
        self.path.parent.mkdir(parents=True)
        self.mode = MODES[seed % len(MODES)]
        self.kind = KINDS[seed % len(KINDS)]
        self.commands = [dice.choice(self.kind.commands)
                         for _ in range(dice.randint(1, 2))]
        # Read by name, the test's path is in the output.
        source = dice.choice(["%s -o -", "< %s"])
        self.head = "".join(
            f"; RUN: {command} {source} | FileCheck %s --check-prefixes=CHECK,P{n} "
            "--allow-unused-prefixes\n" for n, command in enumerate(self.commands))
        self.functions = [arithmetic_function(dice, f"fn{index}")
                          for index in range(dice.randint(1, 3))]

    def outputs(self):
        text = self.head + "".join(self.functions)
        return [run(shlex.split(command), text).stdout for command in self.commands]

    def write_by_hand(self):
        """A few lines of the first output, as whole or partial checks."""
        bodies = re.split(r"(?m)^(?=define |fn\d:|name: +fn\d)", self.outputs()[0])
        text = self.head
        for source, body in zip(self.functions, bodies[1:]):
            lines = [" ".join(found[0].split()) for found in
                     re.finditer(self.kind.instruction, body, re.MULTILINE)]
            first, rest = source.split("\n", 1)
            checks = [f"; P0: {line}\n" for line in lines if self.dice.random() < 0.5]
            if self.dice.random() < 0.3:
                checks.append(f"; P0-NOT: {self.dice.choice(['zeroes', 'ret'])}\n")
            text += f"{first}\n{''.join(checks)}{rest}"
        self.path.write_text(text + LOOSE_CHECKS[0] + "\n")

    def write_stale(self):
        """Generated checks, one by hand, and then a change of the source."""
        self.path.write_text(self.head + "".join(self.functions))
        first = run(["recheck", str(self.path)])
        require(first.returncode == 0, first.stderr)
        text = self.path.read_text()
        if self.dice.random() < 0.5:
            loose = self.dice.choice(LOOSE_CHECKS)
            text = text.replace("top:\n", f"{loose}\ntop:\n", 1)
        if self.dice.random() < 0.8:
            text = re.sub(rf"(?m)^(  %\S+ = )({ARITHMETIC})", r"\1shl", text,
                          count=self.dice.randint(1, 9))
        self.path.write_text(text)

    def check(self):
        if "--adopt" in self.mode:
            self.write_by_hand()
        else:
            self.write_stale()
        old = self.path.read_text()
        result = run(["recheck", *self.mode, str(self.path)])
        new = self.path.read_text()
        if result.returncode != 0:
            # A hand-written check that fails does not hold up the others.
            require(result.returncode == 2 and (new == old or "fail" in result.stderr),
                    f"a refusal changes nothing: {result.stderr}")
            return Counter(refused=1)

        moved = self.folder / "some/where/else"
        moved.mkdir(parents=True)
        shutil.copy(LIT_CONFIG, moved / "lit.cfg.py")
        copy = shutil.copy(self.path, moved)
        lit = run(["lit", "-j1", "-v", copy])
        require(lit.returncode == 0, lit.stdout)
        options = [option for option in self.mode if option != "--adopt"]
        again = run(["recheck", "--check", *options, copy])
        require(again.returncode == 0, f"a second run finds work: {again.stderr}")
        return Counter(written=1, mutants=self.check_losses(old, new, result.stderr))

    def check_losses(self, old, new, said):
        """An old check by hand stays, is quoted, or its mutant still fails."""
        implied = 0
        for line in set(old.splitlines()) - set(new.splitlines()):
            by_hand = "--adopt" in self.mode or line in LOOSE_CHECKS
            if line in said or "RUN:" in line or not by_hand:
                continue
            require("-NOT:" not in line, f"'{line}' went in silence")
            words = line.replace("{{.*}}", "").split()[2:]
            pattern = r"[ \t]+".join(map(re.escape, words))
            mutant = re.sub(pattern, "mutant", self.outputs()[0])
            options = re.search(r"FileCheck %s(.*)", new)[1].split()
            verdict = run(["FileCheck", str(self.path), *options], mutant)
            require(verdict.returncode == 1, f"nothing implies '{line}'")
            implied += 1
        return implied


if __name__ == "__main__":
    sys.exit(main(Promise, __doc__, 42))
