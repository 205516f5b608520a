"""Answers recheck's requests from inside the project's own lit.

recheck holds these files, saves them in an empty folder with `main.py` as its
lit.cfg.py, and runs the project's lit on that. So they work under any wrapper or
Python that lit does, and get the parameters that a build's llvm-lit has built in.
That lit then stays for the whole batch. recheck_lit.py imports this package, to
serve from a lit that is already running.

There are three requests. `describe` gives the settings of some folders, for
src/config/Suite.cpp, and `inputs` what those settings depend on. `run` runs one
test with a recorder in FileCheck's place, for src/exec/LitRun.cpp.
"""

from __future__ import annotations

import importlib
from typing import Any, Dict, List

# The values of each key, in their order.
Request = Dict[str, List[str]]

formats: Any = importlib.import_module("lit.formats")
runner: Any = importlib.import_module("lit.TestRunner")
tests: Any = importlib.import_module("lit.Test")
