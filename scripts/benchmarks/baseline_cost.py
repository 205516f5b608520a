"""Times `--baseline` against the same call without it, one test at a time."""

import shutil
import statistics
from pathlib import Path

from measure import Stopwatch


def report_baseline(command: list[str], baseline: Path, tests: Path,
                    stopwatch: Stopwatch) -> None:
    """Runs `command` on a copy of each test in the folder `tests`."""
    root = Path(shutil.copytree(tests, stopwatch.folder / f"baseline-{tests.name}"))
    # A test that is left to a person has cost its time all the same.
    call = ["env", "RECHECK_NO_CACHE=", "sh", "-c", '"$@"; true', "-", *command]

    def cpu_of(test: Path, *options: str) -> float:
        shutil.copy(tests / test.relative_to(root), test)
        return stopwatch.command([*call, *options, str(test)]).cpu

    first, cached, without = [], [], []
    for test in sorted(path for path in root.rglob("*") if path.is_file()):
        first.append(cpu_of(test, f"--baseline={baseline.resolve()}"))
        without.append(cpu_of(test))
        cached.append(cpu_of(test, f"--baseline={baseline.resolve()}"))
    print(f"{len(without)} tests of {tests.name} without a baseline: "
          f"{sum(without):.2f} s CPU")
    for name, times in (("first call", first), ("cached", cached)):
        median = statistics.median(a / b for a, b in zip(times, without))
        print(f"  with one, {name:12}{sum(times) / sum(without):.2f}x, "
              f"median {median:.2f}x")
