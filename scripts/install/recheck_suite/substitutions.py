"""Finds the programs in a suite's substitutions, and puts others in their place."""

from __future__ import annotations

import functools
import os
import re
import shlex
import shutil
from typing import Any, Tuple

# Patterns, each with its replacement as `re.sub` takes it.
Rules = Tuple[Tuple[str, str], ...]

LOOKAROUND = re.compile(r"\(\?<?[!=](?:\\.|\((?:\\.|[^()])*\)|[^()])*\)")
PROGRAM = re.compile(r"""[\s|]*("/[^"]+"|'/[^']+'|/[^\s"']+)(?!\S)""")
CLANG_HEADERS = re.compile(r"(?<=-internal-isystem )\S+/clang/[^/]+/include\b")
# recheck fills in the headers of the clang that it runs.
CLANG_HEADERS_PLACEHOLDER = "\x01i"


def word_of(pattern: str) -> str:
    r"""`%clang` for `(?<!-)%\bclang\b`."""
    return re.sub(r"\\b|[\\\s]", "", LOOKAROUND.sub("", pattern))


def program_of(replacement: str) -> str:
    """The absolute path that opens it, if that can be a program."""
    match = PROGRAM.match(replacement)
    path = match[1].strip("'\"") if match else ""
    is_data = os.path.isfile(path) and not os.access(path, os.X_OK)
    return "" if is_data or os.path.isdir(path) else path


def tool_of(program: str) -> str:
    """`opt` for `/usr/bin/opt-22`."""
    return re.sub(r"-\d+$", "", os.path.basename(program))


@functools.lru_cache(maxsize=None)
def prefer_tools(rules: Rules, folders: str) -> Rules:
    """Makes `opt` and `%clang_cc1` stand for the tools in `folders`."""
    programs = {program_of(replacement) for _, replacement in rules}

    def redirect(pattern: str, replacement: str) -> str:
        program = program_of(replacement)
        tool = tool_of(program)
        word = word_of(pattern).strip("%{}|")
        # Beside `opt`, an `%opt_old` is meant to be another one.
        has_rival = sum(tool_of(other) == tool for other in programs) > 1
        if not tool or not word.startswith(tool) or (has_rival and word != tool):
            return replacement
        names = (os.path.basename(program), tool)
        found = [shutil.which(name, path=folders) for name in names]
        preferred = found[0] or found[1]
        match = PROGRAM.match(replacement)
        if not preferred or not match:
            return replacement
        quoted = shlex.quote(preferred).replace("%", "%%").replace("\\", "\\\\")
        rest = CLANG_HEADERS.sub(CLANG_HEADERS_PLACEHOLDER, replacement[match.end():])
        return replacement[: match.start(1)] + quoted + rest

    return tuple((pattern, redirect(pattern, text)) for pattern, text in rules)


@functools.lru_cache(maxsize=None)
def name_programs(rules: Rules, path: str) -> dict[str, str]:
    """The programs that a RUN line gets by writing a bare name."""
    uses = [(word_of(pattern), program_of(text)) for pattern, text in rules]
    uses = [(word, program) for word, program in uses if program]
    names: dict[str, str] = {}
    for word, program in uses:
        # An interpreter may stand for several tools.
        is_own = tool_of(program) == word or all(
            other == word or theirs != program for other, theirs in uses
        )
        if re.fullmatch(r"\w[\w+-]*", word) and is_own:
            names.setdefault(word, program)
    for _, program in uses:
        name = os.path.basename(program)
        if program not in names.values() and shutil.which(name, path=path) == program:
            names.setdefault(name, program)
    return names


def rules_in(substitutions: list[tuple[Any, Any]]) -> Rules:
    return tuple(
        # lit's SubstituteCaptures has a `replace` that changes nothing.
        (getattr(pattern, "pattern", pattern), str(text.replace("\\", "\\\\")))
        for pattern, text in substitutions
    )
