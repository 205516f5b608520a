"""Lets `lit --update-tests` update failing tests with recheck.

In lit.cfg.py, with this file's folder on `sys.path`:

    import recheck_lit
    recheck_lit.install(lit_config)
"""

from __future__ import annotations

import functools
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Optional

# The words that recheck puts after `clang` for each of these, as a shell
# pattern for "$1 $2", and their number.
CLANG_FORMS = {
    "%clang_cc1": ("'-cc1 -internal-isystem'", 4),
    "%clang_cl": ("'--driver-mode=cl '*", 1),
    "%clang_cpp": ("'--driver-mode=cpp '*", 1),
    "%clang_dxc": ("'--driver-mode=dxc '*", 1),
    "%clangxx": ("'--driver-mode=g++ '*", 1),
}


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
        provide_tools(Path(folder), os.fsdecode(before), test.config)
        environment = dict(test.config.environment)
        environment["RECHECK_LLVM_BIN"] = os.pathsep.join(
            [folder, environment.get("PATH", "")]
        )
        environment["RECHECK_KEEP_ENV"] = "1"
        environment["RECHECK_FEATURES"] = " ".join(test.config.available_features)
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


def provide_tools(folder: Path, text: str, config: Any) -> None:
    """Fills `folder` with the programs that lit's substitutions stand for.

    PATH is not enough: a suite may well turn `llc` into `/opt/llc-22 -O1`.
    """
    commands = {}
    for word in words_of_run_lines(text):
        command = substitute(word, config)
        if command == [word] or not command:
            continue
        program = shutil.which(command[0], path=config.environment.get("PATH"))
        if program is not None:
            commands[word] = [os.path.abspath(program), *command[1:]]

    scripts = {
        word: exec_line(command)
        for word, command in commands.items()
        if not word.startswith("%")
    }
    if any(word == "%clang" or word in CLANG_FORMS for word in commands):
        scripts["clang"] = clang_script(commands)
    for name, script in scripts.items():
        (folder / name).write_bytes(os.fsencode(f"#!/bin/sh\n{script}\n"))
        (folder / name).chmod(0o755)


def exec_line(command: list[str]) -> str:
    return f'exec {shlex.join(command)} "$@"'


def clang_script(commands: dict[str, list[str]]) -> str:
    """Swaps what recheck makes of `%clang_cc1` and its kin for the suite's."""
    forms = [word for word in CLANG_FORMS if word in commands]
    cases = [
        f"{CLANG_FORMS[word][0]}) shift {CLANG_FORMS[word][1]}; "
        f"{exec_line(commands[word])};;"
        for word in forms
    ]
    plain = commands.get("%clang") or commands.get("clang") or commands[forms[0]][:1]
    return "\n".join(['case "$1 $2" in', *cases, "esac", exec_line(plain)])


def words_of_run_lines(text: str) -> set[str]:
    return {
        word
        for line in re.findall(r"(?:RUN|DEFINE):(.*)", text)
        for word in re.findall(r"(?<![^\s|&;{=])%?\w[\w+-]*(?![^\s|&;<>%\\])", line)
    }


def substitute(word: str, config: Any) -> list[str]:
    # Some of lit's patterns look for the space after a name.
    text = f" {word} "
    for pattern, replacement in config.substitutions:
        if re.search(pattern, text):
            text = re.sub(pattern, replacement, text)
    try:
        return shlex.split(text)
    except ValueError:
        return []
