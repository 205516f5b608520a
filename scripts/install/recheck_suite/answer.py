"""Describes a loaded configuration in the JSON that src/config/Suite.cpp reads."""

from __future__ import annotations

import json
import os
from typing import Any

from . import formats, runner
from .substitutions import name_programs, prefer_tools, rules_in

# As they were before any configuration could replace one.
RUNNER_FUNCTIONS = {
    name: value for name, value in vars(runner).items() if callable(value)
}


def obstacle_in(config: Any) -> str:
    """Why only lit can run the tests of `config`; empty if recheck's shell can."""
    test_format = config.test_format
    execute = getattr(getattr(test_format, "execute", None), "__func__", None)
    if execute is not formats.ShTest.execute:
        return f"the suite's test format, {type(test_format).__name__}"
    if getattr(test_format, "preamble_commands", None):
        return "the suite's preamble_commands"
    for setting in ("limit_to_features", "test_retry_attempts"):
        if getattr(config, setting, None):
            return f"the suite's {setting}"
    if test_format.execute_external and "BASH_ENV" in config.environment:
        return "the suite's BASH_ENV"
    for name, function in RUNNER_FUNCTIONS.items():
        if getattr(runner, name, None) is not function:
            return f"the suite's own lit.TestRunner.{name}"
    return ""


class Answer:
    """Most folders of a suite have the same setup, which is sent once."""

    def __init__(self, preferred: str = "") -> None:
        self.preferred = preferred
        self.setups: dict[str, int] = {}
        self.folders: list[dict[str, Any]] = []

    def setup_of(self, config: Any) -> int:
        extra = getattr(config.test_format, "extra_substitutions", [])
        rules = rules_in([*extra, *config.substitutions])
        environment = dict(config.environment)
        if self.preferred:
            rules = prefer_tools(rules, self.preferred)
            others = environment.get("PATH", "")
            if not others.startswith(self.preferred + os.pathsep):
                environment["PATH"] = self.preferred + os.pathsep + others
        setup = {
            "substitutions": rules,
            "recursionLimit": getattr(config, "recursiveExpansionLimit", None),
            "programs": [*name_programs(rules, environment.get("PATH", "")).items()],
            "environment": [f"{name}={value}" for name, value in environment.items()],
            "features": sorted(map(str, config.available_features)),
            "pipefail": bool(config.pipefail),
            "usesBash": bool(getattr(config.test_format, "execute_external", False)),
            "obstacle": obstacle_in(config),
        }
        text = json.dumps(setup, ensure_ascii=False)
        return self.setups.setdefault(text, len(self.setups))

    def describe(self, test: Any) -> dict[str, Any]:
        """For the folder of `test`."""
        config = test.config
        # Other formats find their tests in their own ways.
        goes_by_suffix = isinstance(config.test_format, formats.ShTest)
        return {
            "setup": self.setup_of(config),
            "name": config.name,
            "path": "".join(f"{name}/" for name in test.path_in_suite[:-1]),
            "executionFolder": os.path.realpath(os.path.dirname(test.getExecPath())),
            "unsupported": bool(config.unsupported),
            "suffixes": sorted(config.suffixes) if goes_by_suffix else [],
            "excludes": sorted(config.excludes),
        }

    def to_json(self) -> str:
        folders = json.dumps(self.folders, ensure_ascii=False)
        return f'{{"setups": [{", ".join(self.setups)}], "folders": {folders}}}'
