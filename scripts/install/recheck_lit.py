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
import threading
from pathlib import Path
from typing import Any, Optional

from recheck_suite import Request
from recheck_suite.answer import Answer
from recheck_suite.server import serve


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
        updaters.insert(0, functools.partial(update, command, lit_config))


def update(
    recheck: list[str], lit_config: Any, result: Any, test: Any, _commands: Any
) -> Optional[str]:
    """Called for each command that failed. No answer passes it to the next."""
    if not calls_filecheck([str(word) for word in result.command.args]):
        return None
    source = Path(test.getSourcePath()).absolute()
    before = source.read_bytes()
    with tempfile.TemporaryDirectory(prefix="recheck-lit-") as folder:
        messages = run_recheck(
            [*recheck, "--jobs=1", str(source)], Path(folder), lit_config, test
        )
    if source.read_bytes() != before:
        messages += f"recheck updated {source}\n"
    return messages or None


def run_recheck(command: list[str], folder: Path, lit_config: Any, test: Any) -> str:
    """Answers recheck's requests about `test`, and gives what recheck printed."""
    environment = dict(test.config.environment, RECHECK_LIT_SERVER=str(folder))
    if "RECHECK_LLVM_RELEASE" in os.environ:
        environment["RECHECK_LLVM_RELEASE"] = os.environ["RECHECK_LLVM_RELEASE"]
    os.mkfifo(folder / "requests")

    def run() -> None:
        # While this end is open, the server waits for more requests.
        with open(folder / "requests", "wb"), open(folder / "log", "wb") as log:
            subprocess.run(command, env=environment, stdout=log, stderr=log)

    def describe(_request: Request) -> str:
        answer = Answer()
        answer.folders.append(answer.describe(test))
        return answer.to_json()

    thread = threading.Thread(target=run)
    thread.start()
    serve(folder, lit_config, describe, lambda _request: test)
    thread.join()
    return (folder / "log").read_text(errors="replace")


def calls_filecheck(words: list[str]) -> bool:
    """Looks past `env` and its operands."""
    if Path(words[0]).name != "env":
        words = words[:1]
    return any(Path(word).name.lower().startswith("filecheck") for word in words)
