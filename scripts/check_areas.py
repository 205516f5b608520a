#!/usr/bin/env python3
"""Fails if a source file includes what its area may not use.

docs/architecture.md explains the areas. usage: check_areas.py [ROOT]
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each area may use those before it.
AREAS = [
    "support", "filecheck", "lit", "exec", "testfile", "merge", "languages",
    "formats", "kinds", "engine", "lint", "edits", "config", "batch", "report",
    "review", "generate", "cli",
]

# Headers that fewer areas may use than their place would allow.
RESTRICTED = {
    r"support/(Process|Coprocess)\.h": {"support", "exec"},
    r"languages/(Languages\.h|\w+/.*)":
        {"languages", "formats", "kinds", "report", "generate"},
    r"formats/Formats\.h": {"formats", "kinds"},
    r"kinds/Kinds\.h": {"kinds", "cli"},
}


def may_use(area: str, header: str) -> bool:
    return header.split("/")[0] in AREAS[: AREAS.index(area) + 1] and all(
        area in users
        for pattern, users in RESTRICTED.items()
        if re.fullmatch(pattern, header)
    )


def faults_in(path: Path, base: Path) -> Iterator[str]:
    area = path.relative_to(base).parts[0]
    if area not in AREAS:
        yield f"{path}: error: '{area}' is not an area"
        return
    for number, line in enumerate(path.read_text().splitlines(), 1):
        match = re.match(r'#include "(?!llvm/)(recheck/)?(.*\.h)"', line)
        if not match:
            continue
        shared, header = match.groups()
        if not shared:
            header = os.path.relpath(path.parent / header, base)
        if not shared and not header.startswith(area + "/"):
            yield f"{path}:{number}: error: {header} is private to its area"
        elif not may_use(area, header):
            yield f"{path}:{number}: error: {area} may not use {header}"


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    faults = [
        fault
        for base in (root / "src", root / "include/recheck")
        for path in sorted(base.rglob("*"))
        if path.suffix in (".h", ".cpp")
        for fault in faults_in(path, base)
    ]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
