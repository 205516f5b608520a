"""The lit.cfg.py of the folder on which recheck starts lit."""

from __future__ import annotations

import functools
import sys
from pathlib import Path
from typing import Any


def serve_suites(lit_config: Any, folder: Path) -> None:
    # The configurations get the search path as they expect it.
    sys.path.insert(0, str(folder))
    from recheck_suite import Request
    from recheck_suite.inputs import Inputs
    from recheck_suite.loader import Loader
    from recheck_suite.server import serve
    del sys.path[0]

    @functools.lru_cache(maxsize=None)
    def loader(sites: tuple[str, ...], builds: tuple[str, ...]) -> Loader:
        return Loader(lit_config, list(sites), list(builds))

    def loader_for(request: Request) -> Loader:
        return loader(tuple(request.get("site", [])), tuple(request.get("build", [])))

    inputs = Inputs(str(folder))

    def describe(request: Request) -> str:
        if request["action"] == ["inputs"]:
            return inputs.to_json(request["lit"][0])
        with inputs.tracking():
            return loader_for(request).describe(request)

    def find_test(request: Request) -> Any:
        with inputs.tracking():
            return loader_for(request).find_test(request)

    serve(folder, lit_config, describe, find_test)


if "lit_config" in globals():
    # The modules that a configuration imports leave nothing in the sources.
    sys.dont_write_bytecode = True
    serve_suites(globals()["lit_config"], Path(__file__).parent)
    sys.exit(0)
