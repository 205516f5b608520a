#!/usr/bin/env python3
"""Times recheck against the floor and LLVM's scripts, on one random sample.

The floor is the compiler commands of the RUN lines alone. Each test is timed
for all three in turn, on a fresh copy and with one job. A test that one of them
fails on is left out for all, and another is drawn.
"""

import argparse
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from baseline_cost import report_baseline
from growth import report_growth
from llvm_tests import KINDS, Bench, Test, add_arguments, run_lines
from measure import Cost, Failed, Stopwatch, parse_pipeline, total
from own_kinds import OwnKinds
from review_cost import report_review

PARTS = [
    "sample", "batch", "cache", "kinds", "jobs", "start", "scaling", "mend", "review",
    "baseline",
]


@dataclass
class Row:
    test: Test
    floor: Cost
    recheck: Cost
    script: Cost | None


def chain_test(kind: str, size: int) -> str:
    """One function that alternates add and xor, each on the last result."""
    steps = [(n, "add" if n % 2 else "xor") for n in range(1, size + 1)]
    if kind == "ir":
        return "\n".join([
            "; RUN: opt -S < %s | FileCheck %s",
            "define i32 @f(i32 %0) {",
            "entry:",
            *(f"  %{n} = {opcode} i32 %{n - 1}, %0" for n, opcode in steps),
            f"  ret i32 %{size}",
            "}\n",
        ])
    return "\n".join([
        "# RUN: llc -mtriple=aarch64 -run-pass=none %s -o - | FileCheck %s",
        "---\nname: f\nbody: |\n  bb.0:",
        "    %0:_(s32) = COPY $w0",
        *(f"    %{n}:_(s32) = G_{op.upper()} %{n - 1}, %0" for n, op in steps),
        f"    $w0 = COPY %{size}(s32)",
        "...\n",
    ])


def with_instruction_inserted(text: str, at: int) -> str:
    """Later values get new numbers when the compiler prints them."""
    def renumber(match: re.Match[str]) -> str:
        return f"%{int(match[1]) + (int(match[1]) >= at)}"

    text = re.sub(r"%(\d+)", renumber, text)
    following = re.findall(rf"^ +%{at + 1}\b.*\n", text, re.MULTILINE)[0]
    inserted = following.replace(f"%{at + 1}", f"%{at}")
    inserted = re.sub("add|xor", "mul", re.sub("ADD|XOR", "MUL", inserted))
    using = following.replace(f"%{at - 1},", f"%{at},")
    return text.replace(following, inserted + using)


def stale_test(size: int, per_label: int) -> tuple[str, str]:
    """`size` checks, of which every tenth is stale, and ten lines of output each."""
    checks, output = ["; RUN: cat %S/output | FileCheck %s"], []
    for n in range(size):
        if n % per_label == 0:
            checks.append(f"; CHECK-LABEL: @f{n}(")
            output.append(f"define void @f{n}() {{")
        if n % 2 == 0:
            output += [f"  call void @step(i32 {n}, i32 {k})" for k in range(18)]
            checks.append(f"; CHECK: [[V:%[0-9]+]] = load i32, ptr @g{n}, align 4")
            output.append(f"  %{n} = load i32, ptr @g{n}, align {4 if n % 20 else 8}")
        else:
            checks.append(f"; CHECK-NEXT: store i32 [[V]], ptr @h{n}")
            output += ["  fence acquire"] * (n % 20 == 11)
            output.append(f"  store i32 %{n - 1}, ptr @h{n}")
    return "\n".join(checks) + "\n", "\n".join(output) + "\n"


def print_table(rows: list[Row]) -> None:
    has_script = rows[0].script is not None
    print(f"{'':20}{'floor':>16}{'recheck':>16}{'recheck/floor':>16}", end="")
    print(f"{'scripts':>16}{'scripts/floor':>16}{'scripts/recheck':>16}" * has_script)
    times, ratios = f"{'CPU s':>8}{'wall s':>8}", f"{'CPU':>8}{'wall':>8}"
    print(f"{'':14}{'tests':>6}{times * 2}{ratios}{(times + ratios * 2) * has_script}")

    def print_group(name: str, group: list[Row]) -> None:
        floor, ours = [r.floor for r in group], [r.recheck for r in group]
        theirs = [r.script for r in group if r.script]
        columns: list[tuple[list[Cost], list[Cost]]]
        columns = [(floor, []), (ours, []), (ours, floor)]
        columns += [(theirs, []), (theirs, floor), (theirs, ours)] * has_script
        totals, medians = f"{name:14}{len(group):6}", f"{'  median test':20}"
        for costs, bases in columns:
            for field in ("cpu", "wall"):
                values = [getattr(cost, field) for cost in costs]
                divisors = [getattr(base, field) for base in bases]
                if bases:
                    median = statistics.median(v / d for v, d in zip(values, divisors))
                    totals += f"{sum(values) / sum(divisors):7.2f}x"
                    medians += f"{median:7.2f}x"
                else:
                    totals += f"{sum(values):8.2f}"
                    medians += f"{statistics.median(values):8.3f}"
        print(totals, medians, sep="\n")

    for kind in KINDS:
        if group := [row for row in rows if row.test.kind == kind]:
            print_group(kind, group)
    print_group("all", rows)


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path):
        self.options = options
        self.scratch = scratch
        self.bench = Bench(options, scratch)
        self.stopwatch = Stopwatch(scratch, self.bench.environment)
        self.warm_scripts: set[str] = set()

    @cached_property
    def clang_headers(self) -> str:
        return subprocess.check_output(
            ["clang", "-print-file-name=include"], env=self.bench.environment, text=True
        ).strip()

    def substitute(self, line: str, copy: Path) -> str:
        if "%clang_cc1" in line:
            headers = shlex.quote(self.clang_headers)
            cc1 = f"clang -cc1 -internal-isystem {headers} -nostdsysteminc"
            line = line.replace("%clang_cc1", cc1)
        line = line.replace("%clangxx", "clang --driver-mode=g++")
        line = line.replace("%clang", "clang")
        paths = {"s": copy, "S": copy.parent, "p": copy.parent, "t": self.scratch / "t"}
        return re.sub("%([sSpt])", lambda m: shlex.quote(str(paths[m[1]])), line)

    def floor(self, test: Test) -> Cost:
        """Counts the lines that get checks, and those that make their `%t`."""
        copy = self.bench.fresh_copy(test)
        lines = run_lines(copy.read_text("latin-1"))
        pattern = rf"(^|[\s%]){test.compiler}(_cc1|xx)?\s.*\|\s*FileCheck"
        checked = [line for line in lines if re.search(pattern, line)]
        if not checked:
            raise Failed("no RUN line pipes its compiler into FileCheck")
        needed = set(re.findall(r"%t[\w.-]*", " ".join(checked)))
        return total(
            self.stopwatch.pipeline(parse_pipeline(self.substitute(line, copy)))
            for line in lines
            if line in checked or needed & set(re.findall(r"%t[\w.-]*", line))
        )

    def copies(self, tests: list[Test]) -> list[str]:
        return [str(self.bench.fresh_copy(test)) for test in tests]

    def update(self, command: list[str], test: Test) -> Cost:
        return self.stopwatch.command([*command, str(self.bench.fresh_copy(test))])

    def measure(self, test: Test) -> Row:
        self.floor(test)  # Whoever came first would pay for a cold file cache.
        floor = self.floor(test)
        recheck = self.update([*self.bench.recheck, "-j1"], test)
        if "skipped: " in self.stopwatch.log.read_text("latin-1"):
            raise Failed("recheck skips it")
        if self.options.no_scripts:
            return Row(test, floor, recheck, None)
        script = self.bench.script(test.script)
        if test.script not in self.warm_scripts:
            self.stopwatch.command([*script, "--help"])  # Compiles its bytecode.
            self.warm_scripts.add(test.script)
        return Row(test, floor, recheck, self.update(script, test))

    @cached_property
    def rows(self) -> list[Row]:
        tests = self.bench.find_tests()
        random.Random(self.options.seed).shuffle(tests)
        rows: list[Row] = []
        while tests and len(rows) < self.options.size:
            test = tests.pop()
            try:
                rows.append(self.measure(test))
            except (Failed, ValueError) as failure:
                print(f"left out {test.name}: {failure}", file=sys.stderr)
        if not rows:
            raise Failed("no test could be measured")
        return rows

    def report_sample(self) -> None:
        print_table(self.rows)
        if self.options.each:
            print("\nCPU s: floor, recheck")
            for row in sorted(self.rows, key=lambda r: r.floor.cpu - r.recheck.cpu):
                print(f"{row.floor.cpu:8.3f}{row.recheck.cpu:8.3f}  {row.test.name}")

    def report_kinds(self) -> None:
        kinds = OwnKinds(self.bench.recheck, self.stopwatch, self.substitute)
        kinds.report(self.bench.tree, self.options.size, self.options.seed)

    def report_batch(self) -> None:
        print(f"{'One batch':14}{'tests':>6}{'floor s':>9}{'warm':>8}{'cold':>8}")
        sums = [0.0, 0.0, 0.0]

        def print_row(kind: str, count: int, costs: list[float]) -> None:
            ratios = "".join(f"{cost / costs[0]:7.2f}x" for cost in costs[1:])
            print(f"{kind:14}{count:6}{costs[0]:9.2f}{ratios}")

        for kind in KINDS:
            tests = [row.test for row in self.rows if row.test.kind == kind]
            if not tests:
                continue
            costs = [total(map(self.floor, tests)).cpu]
            for flags in (["-j1"], ["-j1", "--no-warm"]):
                command = [*self.bench.recheck, *flags, *self.copies(tests)]
                costs.append(self.stopwatch.command(command).cpu)
            print_row(kind, len(tests), costs)
            sums = [so_far + cost for so_far, cost in zip(sums, costs)]
        print_row("all", len(self.rows), sums)
        if not self.options.no_scripts:
            self.report_median_in_batch()

    def report_median_in_batch(self) -> None:
        """With -j1, a test takes the time from the last one's report to its own."""
        copies = self.copies([row.test for row in self.rows])
        ends = self.stopwatch.first_mentions(
            [*self.bench.recheck, "-j1", "-v", *copies], copies
        )
        times = [0.0] + list(ends.values())
        spans = dict(zip(ends, (end - start for start, end in pairwise(times))))
        median = statistics.median(
            row.script.wall / spans[copy]
            for row, copy in zip(self.rows, copies)
            if row.script
        )
        print(f"In one batch, the median test is {median:.1f}x as fast as its script")

    def report_cache(self) -> None:
        """Stale tests make --check exit with 1, which is no failure here."""
        check = [*self.bench.recheck, "--check", "-j1"]
        check += self.copies([row.test for row in self.rows])
        shell = ["sh", "-c", '"$@"; test $? -lt 2', "-"]
        without = self.stopwatch.command([*shell, *check]).cpu
        first, second = (
            self.stopwatch.command(["env", "RECHECK_NO_CACHE=", *shell, *check]).cpu
            for _ in range(2)
        )
        print(f"--check on the sample: {without:.2f} s CPU without the cache, "
              f"{first:.2f} s to fill it, then {second:.2f} s ({second / first:.1%})")

    def report_jobs(self) -> None:
        print("The sample in one call:")
        walls = []
        for jobs in ("-j1", "-j2"):
            copies = self.copies([row.test for row in self.rows])
            cost = self.stopwatch.watch([*self.bench.recheck, jobs, *copies])
            walls.append(cost.wall)
            print(f"  {jobs}: {cost.wall:.2f} s wall, {cost.cpu:.2f} s CPU; recheck's "
                  f"own {cost.own_cpu:.2f} s CPU, {cost.own_megabytes:.0f} MB peak")
        print(f"  -j2 is {walls[0] / walls[1]:.2f}x as fast")

    def report_start(self) -> None:
        repository = self.scratch / "repository"
        repository.mkdir()
        (repository / "main.cpp").write_text("int main() {}\n")
        stopwatch = Stopwatch(repository, self.bench.environment)
        stopwatch.command(["git", "init"])
        stopwatch.command(["git", "add", "main.cpp"])
        print("Start-up, and a commit without tests (median of 100):")
        for words in (["--version"], ["--check", "--staged"]):
            command = [*self.bench.recheck, *words]
            times = [stopwatch.command(command).wall * 1000 for _ in range(100)]
            print(f"  recheck {' '.join(words)}: {statistics.median(times):.1f} ms")

    def report_scaling(self) -> None:
        report_growth(self.bench.recheck, self.stopwatch, self.scratch)
        print(f"{'One function':32}{'CPU s':>8}{'own s':>8}{'own MB':>8}")
        for kind, suffix in (("ir", "ll"), ("mir", "mir")):
            sums = []
            for size in (2_000, 20_000):
                path = self.scratch / f"chain.{suffix}"
                command = [*self.bench.recheck, str(path)]
                path.write_text(chain_test(kind, size))
                first = self.stopwatch.watch(command)
                path.write_text(with_instruction_inserted(path.read_text(), size // 3))
                second = self.stopwatch.watch(command)
                for step, cost in (("generate", first), ("regenerate", second)):
                    print(f"  {kind:4}{size:7,} {step:18}{cost.cpu:8.3f}"
                          f"{cost.own_cpu:8.3f}{cost.own_megabytes:8.0f}")
                sums.append((first.cpu + second.cpu, first.own_cpu + second.own_cpu))
            growth = "".join(f"{large / small:7.1f}x" for small, large in zip(*sums))
            print(f"  {kind:4}{'ten times the size costs':26}{growth}")

    def run_lines_cost(self, test: Path, filecheck: str) -> Cost:
        """Runs all RUN lines, failing or not, with `filecheck` in its place."""
        script = [f"FileCheck() {{ {filecheck}; }}"]
        for line in run_lines(test.read_text("latin-1")):
            script.append(self.substitute(line, test))
        return self.stopwatch.command(["bash", "-c", "\n".join([*script, "true"])])

    def report_mend_suite(self) -> None:
        root = Path(shutil.copytree(self.options.broken, self.scratch / "broken"))
        tests = [path for path in sorted(root.rglob("*")) if path.is_file()]
        tools, lines, ours = [], [], []
        for test in tests:
            self.run_lines_cost(test, "cat")  # Fills the file cache.
            tools.append(self.run_lines_cost(test, "cat"))
            # A test that is left to a person has cost its time all the same.
            mend = shlex.join([*self.bench.recheck, "--mend", "-j1", str(test)])
            ours.append(self.stopwatch.command(["sh", "-c", f"{mend}; true"]))
            # After the mend: FileCheck takes far longer to fail than to pass.
            lines.append(self.run_lines_cost(test, 'command FileCheck "$@"'))
        print(f"Mending {len(tests)} tests: {total(ours).cpu:.2f} s CPU")
        for name, floor in (("the RUN lines", lines), ("without FileCheck", tools)):
            median = statistics.median(o.cpu / f.cpu for o, f in zip(ours, floor))
            print(f"  {name:18}{total(floor).cpu:7.2f} s; mending takes "
                  f"{total(ours).cpu / total(floor).cpu:.2f}x, median {median:.2f}x")

    def report_mend(self) -> None:
        if self.options.broken:
            self.report_mend_suite()
        print(f"{'Mending one test':44}{'own s':>8}{'own MB':>8}")
        path = self.scratch / "stale.ll"
        for shape, per_label in (("20 checks a label", 20), ("one block", 10**9)):
            times = []
            for size in (1_000, 10_000):
                text, output = stale_test(size, per_label)
                path.write_text(text)
                path.with_name("output").write_text(output)
                cost = self.stopwatch.watch([*self.bench.recheck, "--mend", str(path)])
                print(f"  {shape:18}{size:7,} checks{'':10}{cost.own_cpu:8.3f}"
                      f"{cost.own_megabytes:8.0f}")
                times.append(cost.own_cpu)
            print(f"  {'ten times the size costs':42}{times[1] / times[0]:7.1f}x")

    def report_review(self) -> None:
        if not self.options.stale:
            print("The review part needs --stale DIR.")
            return
        report_review(self.bench.recheck, self.options.stale, self.scratch,
                      self.bench.environment)

    def report_baseline(self) -> None:
        options = self.options
        if not options.baseline or not (options.broken or options.stale):
            print("The baseline part needs --baseline DIR, and --broken or --stale.")
            return
        recheck = self.bench.recheck
        for tests, command in ((options.broken, [*recheck, "--mend"]),
                               (options.stale, recheck)):
            if tests:
                report_baseline(command, options.baseline, tests, self.stopwatch)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    add = parser.add_argument
    add("--size", type=int, default=400, help="tests in the sample (default: 400)")
    add("--seed", type=int, default=1)
    add("--no-scripts", action="store_true", help="leave out LLVM's scripts")
    add("--each", action="store_true", help="list the tests, most overhead first")
    add("--broken", type=Path, metavar="DIR", help="failing tests, for the mend part")
    add("--stale", type=Path, metavar="DIR", help="stale tests, for the review part")
    add("--baseline", type=Path, metavar="DIR", help="the tools that those tests pass")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()

    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for part in options.parts:
            report: Callable[[], None] = getattr(benchmark, f"report_{part}")
            try:
                report()
            except Failed as failure:
                print(f"{part}: {failure}", file=sys.stderr)
                status = 1
            print(flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
