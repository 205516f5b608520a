#!/usr/bin/env python3
"""Checks that a report never calls a wrong change harmless.

Random functions get real checks from opt and llc. Each copy of the checks is then
broken in one way, perhaps together with a renaming or a saved instruction, and
`recheck report --git` must not class it as renamed, reordered, other-lines or
fewer without a flag. A mere renaming must be classed as one. conventions.py does
the same for calling conventions and operating systems. The seed decides everything,
so `--first N --count 1 --keep DIR` repeats a failure.
"""

import argparse
import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HARMLESS = {"renamed", "reordered", "other-lines", "fewer"}
LEAST_RENAMED = 0.95
FUNCTIONS = 12
CHECK = re.compile(r"\s*(?:;|#|//) [\w-]+: +")
CAPTURE = r"\[\[\w+(?::%(?:\.\*|\[0-9\]\+))?\]\]"
NUMBER = r"(?<![\w.%$\[-])[$-]?\d+(?![\w.\]:+-])"

# By file and function.
Changes = dict[tuple[str, str], Any]


@dataclass
class Style:
    command: str
    # Patterns for whole instructions. `pure` ones can be repeated at no risk.
    store: str
    load: str
    pure: str
    # Registers that the functions' convention leaves free, each in all its sizes.
    spare: tuple[tuple[str, ...], ...] = ()
    version: int = 5
    # The registers lose their letters in the end, as llc writes them by default.
    is_bare: bool = False

    @property
    def has_values(self) -> bool:
        return not self.spare


def registers(forms: str, numbers: range) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(forms.replace("N", str(n)).split()) for n in numbers)


IR = (r"store ", r".* = load ", r".* = (add|sub|mul|xor|shl) ")
POWER = (r"st[bhwd] ", r"l(d|wz) ", r"(add|sub|xor|mulld)i? ",
         registers("rN", range(6, 13)))
STYLES = {
    "ir": Style("opt -S", *IR),
    "ir-version-1": Style("opt -S", *IR, version=1),
    "mir": Style("llc -mtriple=aarch64 -global-isel -stop-after=irtranslator",
                 r"G_STORE ", r".* = G_LOAD ", r".* G_(ADD|SUB|MUL|XOR|SHL) "),
    "mir-selected": Style("llc -mtriple=riscv64 -mattr=+m -stop-after=finalize-isel",
                          r"S[DW] ", r".* = L[DW] ", r".* (ADD|SUB|MUL|XOR)I? "),
    "x86": Style("llc -mtriple=x86_64", r"mov\w+ [^(]*, .*\)$", r"mov\w+ .*\), %",
                 r"(add|sub|imul|xor|shl)q [^(]*$",
                 (("rcx", "ecx", "cl"), *registers("rN rNd rNb", range(8, 12)))),
    "aarch64": Style("llc -mtriple=aarch64", r"st(r|p|ur) ", r"ld(r|p|ur) ",
                     r"(add|sub|mul|eor|lsl) ", registers("xN wN", range(8, 16))),
    "riscv": Style("llc -mtriple=riscv64 -mattr=+m", r"s[dw] ", r"l[dw] ",
                   r"(add|sub|mul|xor|sll)i? ",
                   registers("aN", range(3, 8)) + registers("tN", range(7))),
    "amdgpu": Style("llc -mtriple=amdgcn -mcpu=gfx900", r"flat_store", r"flat_load",
                    r"v_(xor|mul|mov)", registers("vN", range(6, 16))),
    "powerpc": Style("llc -mtriple=powerpc64le -ppc-asm-full-reg-names", *POWER),
    "powerpc-bare": Style("llc -mtriple=powerpc64le -ppc-asm-full-reg-names", *POWER,
                          is_bare=True),
}


def function(name: str, rng: random.Random) -> str:
    """Chains of arithmetic between loads and stores, perhaps in two blocks."""
    kind = rng.choice(["i32", "i64"])
    lines = [f"define {kind} @{name}(ptr %p, ptr %q, {kind} %x) {{", "entry:"]
    values = ["%x"]
    has_branch = rng.random() < 0.4
    steps = rng.randint(2, 4)
    for n in range(steps):
        if has_branch and n == 1:
            lines += [f"  %c = icmp slt {kind} {values[-1]}, 77",
                      "  br i1 %c, label %more, label %done", "more:"]
        lines += [f"  %from{n} = getelementptr inbounds i8, ptr %p, i64 {n * 24}",
                  f"  %l{n} = load {kind}, ptr %from{n}"]
        last = f"%l{n}"
        for k in range(rng.randint(2, 3)):
            opcode = rng.choice(["add nsw", "sub nsw", "mul nuw", "xor", "sub"])
            other = rng.choice([*values, str(rng.randint(2, 99))])
            lines.append(f"  %v{n}.{k} = {opcode} {kind} {last}, {other}")
            last = f"%v{n}.{k}"
        values += [f"%l{n}", last]
        lines += [f"  %to{n} = getelementptr inbounds i8, ptr %q, i64 {n * 40}",
                  f"  store {kind} {last}, ptr %to{n}"]
    lines.append(f"  ret {kind} {values[-1]}")
    if has_branch:
        lines += ["done:", f"  ret {kind} {values[2]}"]
    return "\n".join([*lines, "}\n"])


# A mutation edits the patterns of one function, and says whether it could.
Mutation = Callable[[list[str], Style, random.Random], bool]


def having(pattern: str, code: list[str]) -> list[int]:
    return [at for at, line in enumerate(code) if re.match(pattern, line)]


def instructions(code: list[str], style: Style) -> list[int]:
    start = r"(\[\[.* = |\w+ )" if style.has_values else r"\w[\w.]* "
    return [at for at in having(start, code)
            if not re.match(r"define|bb\.|\w+ \[\[\w+:%\.\*\]\].*\{$", code[at])]


def swap_operands(code: list[str], style: Style, rng: random.Random) -> bool:
    choices = []
    for at in instructions(code, style):
        head = re.match(r".*? = |\S+ ", code[at])
        assert head
        operand = rf"{CAPTURE}|(?<=, )\d+$" if style.has_values else (
            r"(?<= )(?:[^,\s(\[{#/;]|#(?=\S)|\(.*?\)|\[.*?\]|\{\{.*?\}\})+")
        end = re.search(r" (#|//|;) |$", code[at])
        assert end
        found = list(re.compile(operand).finditer(code[at], head.end(), end.start()))
        choices += [(at, a, b) for a in found for b in found if a.end() < b.start()
                    and a[0].split(":%")[0].strip("]") != b[0].strip("]")]
    if choices:
        at, a, b = rng.choice(choices)
        line = code[at]
        code[at] = (line[:a.start()] + b[0] + line[a.end():b.start()] + a[0]
                    + line[b.end():])
    return bool(choices)


def change_constant(code: list[str], style: Style, rng: random.Random) -> bool:
    """Also one in a comment."""
    choices = [(at, found) for at in instructions(code, style)
               for found in re.finditer(rf"{NUMBER}|0x[0-9a-f]+", code[at])]
    if choices:
        at, found = rng.choice(choices)
        code[at] = code[at][:found.end()] + "8" + code[at][found.end():]
    return bool(choices)


def drop_flag(code: list[str], style: Style, rng: random.Random) -> bool:
    choices = [(at, flag) for at in instructions(code, style)
               for flag in (" nsw ", " nuw ", " inbounds ") if flag in code[at]]
    if choices:
        at, flag = rng.choice(choices)
        code[at] = code[at].replace(flag, " ", 1)
    return bool(choices)


def accesses(pattern: str, code: list[str]) -> list[int]:
    return [at for at in having(pattern, code)
            if not re.search("Spill|Reload|%stack", code[at])]


def delete_store(code: list[str], style: Style, rng: random.Random) -> bool:
    stores = accesses(style.store, code)
    if stores:
        code[rng.choice(stores)] = ""
    return bool(stores)


def exchange_accesses(code: list[str], style: Style, rng: random.Random) -> bool:
    """A load and a store of one block."""
    ends = r".*(:|\.LBB.*|label .*|%bb\..*)$"
    choices = [(a, b) for a in accesses(style.load, code)
               for b in accesses(style.store, code)
               if not having(ends, code[min(a, b):max(a, b)])]
    if choices:
        a, b = rng.choice(choices)
        code[a], code[b] = code[b], code[a]
    return bool(choices)


MUTATIONS: list[Mutation] = [
    swap_operands, change_constant, drop_flag, delete_store, exchange_accesses]


def rename(code: list[str], style: Style, rng: random.Random) -> bool:
    """Permutes the values that instructions define, or the spare registers."""
    text = "\n".join(code)
    if style.has_values:
        names = re.findall(r"^\[\[(\w+):%[^=]* = ", text, re.MULTILINE)
        olds = [(name,) for name in sorted(set(names))]
        news = rng.sample(olds + [("FRESH",), ("OTHER",)], len(olds))
        word = r"(?<=\[\[)\w+"
    else:
        # A register in a range cannot change alone.
        ranged = {f"v{n}" for a, b in re.findall(r"v\[(\d+):(\d+)\]", text)
                  for n in range(int(a), int(b) + 1)}
        olds = [family for family in style.spare if family[0] not in ranged]
        news = rng.sample(olds, len(olds))
        word = r"\b[a-z]\w+"
    mapping = {a: b for old, new in zip(olds, news) for a, b in zip(old, new)}
    renamed = re.sub(word, lambda found: mapping.get(found[0], found[0]), text)
    code[:] = renamed.split("\n")
    return renamed != text


def with_repetition(code: list[str], style: Style, rng: random.Random) -> list[str]:
    """A version from before an optimization: one instruction is there twice."""
    code = code.copy()
    for at in rng.sample(pure := having(style.pure, code), min(1, len(pure))):
        code[at] += "\n" + re.sub(r"^\[\[\w+", "[[DEAD", code[at])
    return code


def blocks_of(lines: list[str]) -> list[list[int]]:
    """The indices of the checks below each label."""
    blocks: list[list[int]] = []
    for at, line in enumerate(lines):
        if "-LABEL: " in line:
            blocks.append([])
        elif blocks and CHECK.match(line):
            blocks[-1].append(at)
    return blocks


def variants(text: str, style: Style, mutation: Mutation, company: str,
             rng: random.Random) -> tuple[str, str, list[int]]:
    """An old and a new text, and the ordinals of the functions that differ."""
    lines = text.split("\n")
    olds, news, mutated = lines.copy(), lines.copy(), []
    for ordinal, block in enumerate(blocks_of(lines)):
        old = [CHECK.sub("", lines[at], 1).strip() for at in block]
        new = old.copy()
        if not mutation(new, style, rng) or spelled(old, style) == spelled(new, style):
            continue
        if company == "renaming":
            rename(new, style, rng)
        if company == "saving":
            old = with_repetition(old, style, rng)
        mutated.append(ordinal)
        for version, code in ((olds, old), (news, new)):
            for at, patterns in zip(block, code):
                marker = CHECK.findall(lines[at])[0]
                version[at] = "\n".join(marker + it for it in patterns.splitlines())
    return spelled(olds, style), spelled(news, style), mutated


def spelled(lines: list[str], style: Style) -> str:
    text = "".join(line + "\n" for line in lines if line)
    return re.sub(r"\br(\d+)\b", r"\1", text) if style.is_bare else text


def real_checks(recheck: str, name: str, seed: int, folder: Path) -> str:
    rng, style = random.Random(seed), STYLES[name]
    path = folder / "source.ll"
    path.write_text(f"; RUN: {style.command} < %s | FileCheck %s\n"
                    + "".join(function(f"f{n}", rng) for n in range(FUNCTIONS)))
    subprocess.run([recheck, "-q", "--no-lit", f"--format-version={style.version}",
                    path], check=True)
    return path.read_text()


def report(recheck: str, folder: Path, pairs: dict[str, tuple[str, str]]) -> Changes:
    """What `report --git` says of each function, given two texts for each file."""
    def git(*words: str) -> None:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *words], cwd=folder, check=True)

    git("init", "-q")
    for side in (0, 1):
        for name, texts in pairs.items():
            (folder / name).write_text(texts[side])
        git("add", *pairs)
        git("commit", "-qm", str(side))
    results = json.loads(subprocess.check_output(
        [recheck, "report", "--git", "HEAD~..HEAD", "--json", "-"], cwd=folder))
    return {(test["path"], change["function"]): change
            for test in results["tests"] for change in test["changes"]}


def run(recheck: str, seeds: range, folder: Path) -> bool:
    pairs, cases = {}, []
    for name, seed in itertools.product(STYLES, seeds):
        text, rng = real_checks(recheck, name, seed, folder), random.Random(seed)
        for mutation, company in [
            (rename, "alone"),
            *itertools.product(MUTATIONS, ["alone", "renaming", "saving"]),
        ]:
            path = f"{name}.{seed}.{mutation.__name__}.{company}.ll"
            old, new, mutated = variants(text, STYLES[name], mutation, company, rng)
            pairs[path] = old, new
            cases += [(name, mutation, path, f"f{n}") for n in mutated]
    changes = report(recheck, folder, pairs)

    counts: Counter[tuple[str, str]] = Counter()
    for name, mutation, path, function_name in cases:
        change = changes[path, function_name]
        is_harmless = change["class"] in HARMLESS and not change["flags"]
        if mutation is rename:
            counts[name, "renamings"] += 1
            counts[name, "renamed"] += is_harmless and change["class"] == "renamed"
            continue
        counts[name, "mutations"] += 1
        counts[name, "missed"] += is_harmless
        if is_harmless:
            print(f"{path}: {function_name} is {change['class']}", *change["diff"],
                  sep="\n  ")
    for name in STYLES:
        print(f"{name:14}{counts[name, 'missed']} of {counts[name, 'mutations']} "
              f"mutations missed; {counts[name, 'renamed']} of "
              f"{counts[name, 'renamings']} renamings found")
    return {case[1] for case in cases} == {rename, *MUTATIONS} and all(
        counts[name, "missed"] == 0 < counts[name, "mutations"]
        and counts[name, "renamed"] >= LEAST_RENAMED * counts[name, "renamings"] > 0
        for name in STYLES)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recheck")
    parser.add_argument("llvm_bin")
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--count", type=int, default=5)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    os.environ["PATH"] = options.llvm_bin + os.pathsep + os.environ["PATH"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.keep or scratch).resolve()
        folder.mkdir(exist_ok=True)
        seeds = range(options.first, options.first + options.count)
        return 0 if run(os.path.abspath(options.recheck), seeds, folder) else 1


if __name__ == "__main__":
    sys.exit(main())
