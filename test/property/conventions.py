#!/usr/bin/env python3
"""Checks that using a callee-saved register unsaved is never called a renaming.

Each case draws a triple and a calling convention. llc says which registers a callee
must preserve: it saves exactly those around inline assembly that clobbers them. In
the real checks of a random function, a register that the function uses is then
replaced by one that it does not. If llc saves the new one and not the old one, the
change must not be harmless. Between two temporaries of the default convention, it
must mostly be `renamed`.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from classes import CHECK, HARMLESS, registers, report

LEAST_RENAMED = 0.9
COMMON = ["fastcc", "coldcc", "preserve_mostcc", "preserve_allcc"]

# One register in all its sizes. Inline assembly calls it by the first.
Family = tuple[str, ...]


@dataclass
class Target:
    triples: list[str]
    conventions: list[str]
    banks: list[tuple[Family, ...]]
    # Those that carry no argument and no result of our functions, by the ABI.
    temporaries: str


X86 = (("rax", "eax"), ("rcx", "ecx"), ("rdx", "edx"), ("rbx", "ebx"),
       ("rsi", "esi"), ("rdi", "edi"))
TARGETS = [
    Target(["x86_64-linux-gnu", "x86_64-apple-macosx", "x86_64-pc-windows-msvc",
            "x86_64-w64-mingw32", "x86_64-unknown-uefi", "x86_64-scei-ps4"],
           [*COMMON, "win64cc", "x86_64_sysvcc", "x86_regcallcc", "intel_ocl_bicc",
            "cxx_fast_tlscc", "swiftcc"],
           [X86 + registers("rN rNd", range(8, 16)), registers("xmmN", range(16))],
           r"r1[01]|xmm[45]"),
    Target(["i686-linux-gnu", "i686-pc-windows-msvc", "i386-apple-darwin"],
           ["fastcc", "x86_stdcallcc", "x86_fastcallcc", "x86_regcallcc"],
           [tuple(family[1:] for family in X86), registers("xmmN", range(8))],
           r"xmm[4-7]"),
    Target(["aarch64-linux-gnu", "aarch64-unknown-freebsd", "aarch64-none-elf"],
           [*COMMON, "aarch64_vector_pcs", "swiftcc"],
           [registers("xN wN", range(18)) + registers("xN wN", range(19, 29)),
            registers("dN sN", range(32))],
           r"x([89]|1[0-5])|d[2-7]"),
    Target(["aarch64-pc-windows-msvc"], ["fastcc", "preserve_mostcc"],
           [registers("xN wN", range(18)) + registers("xN wN", range(19, 29))],
           r"x([89]|1[0-5])"),
    Target(["riscv64-linux-gnu", "riscv32-unknown-elf"], ["fastcc", "preserve_mostcc"],
           [registers("aN", range(8)) + registers("tN", range(7))
            + registers("sN", range(1, 12))],
           r"a[2-7]|t\d"),
    Target(["powerpc64le-linux-gnu", "powerpc-linux-gnu"], ["fastcc", "coldcc"],
           [registers("rN", range(3, 13)) + registers("rN", range(14, 30)),
            registers("fN", range(32))],
           r"r([5-9]|1[0-2])|f([2-9]|1[0-3])"),
]


def command_for(triple: str) -> list[str]:
    options = {"i": ["-mattr=+sse2"], "p": ["-ppc-asm-full-reg-names"]}
    return ["llc", f"-mtriple={triple}", *options.get(triple[0], [])]


def mentions(text: str, family: Family) -> bool:
    return re.search(rf"\b({'|'.join(family)})\b", text) is not None


def saved_by_llc(target: Target, triple: str, convention: str) -> set[Family]:
    families = [family for bank in target.banks for family in bank]
    source = "".join(
        f"define {convention} void @f{n}() nounwind {{\n"
        f'  call void asm sideeffect "", "~{{{family[0]}}}"()\n  ret void\n}}\n'
        for n, family in enumerate(families))
    bodies = subprocess.check_output(command_for(triple), input=source, text=True)
    # A vector register may be saved in a wider form than the one that we name.
    return {family for family, body in zip(families, bodies.split("Begin function")[1:])
            if mentions(body, (*family, "q" + family[0][1:]))}


def function(name: str, convention: str, rng: random.Random) -> str:
    """Several values are live at once, so that it needs several registers."""
    kind, add = rng.choice([("i32", "add"), ("float", "fadd")])
    count = rng.randint(2, 6)
    lines = [f"define {convention} void @{name}(ptr %p) nounwind {{"]
    lines += [f"  %l{n} = load volatile {kind}, ptr %p" for n in range(count)]
    for n in range(count):
        lines += [f"  %s{n} = {add} {kind} %l{n}, %l{(n + 1) % count}",
                  f"  store volatile {kind} %s{n}, ptr %p"]
    return "\n".join([*lines, "  ret void", "}\n"])


def replaced(text: str, old: Family, new: Family) -> str:
    for was, becomes in zip(old, new):
        text = re.sub(rf"\b{was}\b", becomes, text)
    return text


def run(recheck: str, seeds: range, folder: Path) -> bool:
    pairs, expected = {}, {}
    for seed in seeds:
        rng = random.Random(seed)
        target = TARGETS[seed % len(TARGETS)]
        triple = rng.choice(target.triples)
        convention = rng.choice(["", rng.choice(target.conventions)])
        saved = saved_by_llc(target, triple, convention)
        path = folder / "source.ll"
        path.write_text(f"; RUN: {' '.join(command_for(triple))} < %s | FileCheck %s\n"
                        + function("f", convention, rng))
        if subprocess.run([recheck, "-q", "--no-lit", path]).returncode != 0:
            return False
        text = path.read_text()
        code = "\n".join(line for line in text.splitlines()[2:] if CHECK.match(line))
        for bank in target.banks:
            used = [it for it in bank if mentions(code, it) and it not in saved]
            for old in used:
                for new in (it for it in bank if not mentions(code, it)):
                    is_free = all(re.fullmatch(target.temporaries, it[0])
                                  for it in (old, new))
                    if new in saved or (is_free and not convention):
                        name = f"{seed}.{triple}.{convention}.{old[0]}.{new[0]}.ll"
                        pairs[name] = text, replaced(text, old, new)
                        expected[name] = "saved" if new in saved else "free"

    counts: Counter[str] = Counter()
    for (name, _), change in report(recheck, folder, pairs).items():
        counts[expected[name]] += 1
        if expected[name] == "free":
            counts["renamed"] += change["class"] == "renamed"
        elif change["class"] in HARMLESS:
            counts["missed"] += 1
            print(f"{name} is {change['class']}", *change["diff"], sep="\n  ")
    print(f"{counts['missed']} of {counts['saved']} unsaved registers missed; "
          f"{counts['renamed']} of {counts['free']} renamings found")
    return (counts["missed"] == 0 < counts["saved"]
            and counts["renamed"] >= LEAST_RENAMED * counts["free"] > 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recheck")
    parser.add_argument("llvm_bin")
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    os.environ["PATH"] = options.llvm_bin + os.pathsep + os.environ["PATH"]
    with tempfile.TemporaryDirectory() as scratch:
        seeds = range(options.first, options.first + options.count)
        return 0 if run(os.path.abspath(options.recheck), seeds, Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
