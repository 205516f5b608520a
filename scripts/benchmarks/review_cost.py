"""The benchmark's review part: a report from git against that of the update."""

import json
import shlex
import shutil
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from measure import Failed, Stopwatch


def changes_in(results: Path) -> Counter[str]:
    """All that the results say of each change, its diff included."""
    return Counter(
        json.dumps([test["path"], change], sort_keys=True)
        for test in json.loads(results.read_text())["tests"]
        for change in test["changes"]
    )


def report_review(recheck: list[str], stale: Path, scratch: Path,
                  environment: Mapping[str, str]) -> None:
    """Commits the tests in `stale`, then their new versions.

    Those are the `.expected` files beside them, or else what the update wrote.
    """
    work = scratch / "review"
    tests = work / "tests"
    shutil.copytree(stale, tests, ignore=shutil.ignore_patterns("*.expected"))
    stopwatch = Stopwatch(work, environment)

    def commit() -> None:
        git = ["git", "-c", "user.name=benchmark", "-c", "user.email=none@example.org"]
        stopwatch.command([*git, "add", "tests"])
        stopwatch.command([*git, "commit", "--allow-empty", "-qm", "tests"])

    stopwatch.command(["git", "init", "-q"])
    commit()
    # A test that is refused has cost its time all the same.
    command = shlex.join([*recheck, "-q", "tests", "--json", "update.json"])
    update = stopwatch.command(["sh", "-c", f"{command}; true"])
    for expected in stale.rglob("*.expected"):
        shutil.copyfile(expected, tests / expected.relative_to(stale).with_suffix(""))
    commit()
    report = stopwatch.command(
        [*recheck, "report", "--git", "HEAD~..HEAD", "--json", "git.json"])

    ours, theirs = changes_in(work / "git.json"), changes_in(work / "update.json")
    if not theirs:
        raise Failed("the update changed no check")
    print(f"The update: {update.cpu:.1f} s CPU, {theirs.total()} changes")
    print(f"report --git: {report.cpu:.2f} s CPU, {report.cpu / update.cpu:.3f}x; "
          f"{ours.total()} changes, of which {(ours & theirs).total()} are the same")
    for name, changes in (("git", ours - theirs), ("the update", theirs - ours)):
        for path, change in map(json.loads, changes):
            print(f"  only in {name}: {path} {change['function']} {change['class']}")
