"""How the cost of an update grows with the functions, checks and RUN lines."""

from pathlib import Path

from measure import Stopwatch

# Functions, checks in each function, RUN lines.
Shape = tuple[int, int, int]
SHAPES: dict[str, tuple[Shape, Shape]] = {
    "functions": ((1_000, 2, 1), (10_000, 2, 1)),
    "checks": ((1, 1_000, 1), (1, 10_000, 1)),
    "RUN lines": ((50, 4, 10), (50, 4, 100)),
}
COMMANDS = {"ir": "opt -S", "asm": "llc -O0 -mtriple=riscv64"}
MODES: list[list[str]] = [[], ["--adopt"], ["--merge-prefixes"]]


def hand_written_test(kind: str, shape: Shape, with_checks: bool) -> str:
    """Each RUN line has a prefix of its own, and checks for each store."""
    functions, checks, runs = shape
    prefixes = [f"P{n}" for n in range(runs)]
    lines = [f"; RUN: {COMMANDS[kind]} < %s | FileCheck %s --check-prefix={prefix}"
             for prefix in prefixes]

    def check(suffix: str, pattern: str) -> None:
        if with_checks:
            lines.extend(f"; {prefix}{suffix}: {pattern}" for prefix in prefixes)

    for index in range(functions):
        lines.append(f"define void @f{index}(ptr %p, i32 %x) {{")
        check("-LABEL", f"@f{index}(" if kind == "ir" else f"f{index}:")
        for _ in range(checks):
            check("", "store volatile" if kind == "ir" else "sw")
            lines.append("  store volatile i32 %x, ptr %p")
        lines += ["  ret void", "}"]
    return "\n".join(lines) + "\n"


def report_growth(recheck: list[str], stopwatch: Stopwatch, scratch: Path) -> None:
    path = scratch / "growing.ll"

    def cpu(kind: str, shape: Shape, options: list[str]) -> float:
        adopts = "--adopt" in options
        path.write_text(hand_written_test(kind, shape, with_checks=adopts))
        return stopwatch.command([*recheck, *options, str(path)]).cpu

    print(f"{'Ten times the':36}{'CPU s':>8}{'CPU s':>8}")
    for what, shapes in SHAPES.items():
        for kind in COMMANDS:
            for options in MODES:
                small, large = (cpu(kind, shape, options) for shape in shapes)
                print(f"  {what:12}{kind:5}{' '.join(options):17}{small:8.2f}"
                      f"{large:8.2f}{large / small:7.1f}x", flush=True)
