"""Lets `lit --update-tests` update failing tests with recheck.

In lit.cfg.py, with this file's folder on `sys.path`:

    import recheck_lit
    recheck_lit.install(lit_config)
"""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Optional

import recheck_suite


def install(lit_config: Any, recheck: str = "recheck", mend: bool = False) -> None:
    """Does nothing without `--update-tests`, and may be called repeatedly.

    With `mend`, hand-written checks are repaired too.
    """
    if not getattr(lit_config, "update_tests", False):
        return
    program = shutil.which(recheck)
    if program is None:
        lit_config.fatal(f"--update-tests needs '{recheck}', which was not found")
    updaters = lit_config.test_updaters
    if not any(getattr(known, "func", None) is update for known in updaters):
        # lit stops at the first updater that answers.
        options = ["--mend"] if mend else ["--update-only", "--quiet"]
        command = [os.path.abspath(str(program)), *options]
        updaters.insert(0, functools.partial(update, command))


def update(
    recheck: list[str], result: Any, test: Any, _commands: Any
) -> Optional[str]:
    """Called for each command that failed. No answer passes it to the next."""
    if not calls_filecheck([str(word) for word in result.command.args]):
        return None
    source = Path(test.getSourcePath()).absolute()
    before = source.read_bytes()
    with tempfile.TemporaryDirectory(prefix="recheck-lit-") as folder:
        answer = recheck_suite.Answer()
        execution_folder = os.path.dirname(test.getExecPath())
        answer.folders.append(answer.describe(test.config, execution_folder))
        answer.save(Path(folder, "answer"))
        environment = dict(test.config.environment)
        environment["RECHECK_LIT_ANSWER"] = os.path.join(folder, "answer")
        if "RECHECK_LLVM_RELEASE" in os.environ:
            environment["RECHECK_LLVM_RELEASE"] = os.environ["RECHECK_LLVM_RELEASE"]
        messages = subprocess.run(
            [*recheck, "--jobs=1", str(source)],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        ).stdout
    if source.read_bytes() != before:
        messages += f"recheck updated {source}\n"
    return messages or None


def calls_filecheck(words: list[str]) -> bool:
    """Looks past `env` and its operands."""
    if Path(words[0]).name != "env":
        words = words[:1]
    return any(Path(word).name.startswith("FileCheck") for word in words)
