"""Tells recheck what lit knows about the folders of a test suite.

recheck holds this file, saves it as the lit.cfg.py of an empty folder and runs
the project's lit on that. So it works under any wrapper or Python that lit
does, and gets the parameters that a build's llvm-lit has built in. The
question and the answer are files beside it, since configurations print.

recheck_lit.py imports it to describe a configuration that is already loaded.
src/config/Suite.cpp reads the answer.
"""

from __future__ import annotations

import functools
import importlib
import json
import os
import re
import shlex
import shutil
import sys
import traceback
from pathlib import Path
from typing import Any, Iterator, NoReturn, Optional, Tuple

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


def rules_of(config: Any) -> Rules:
    extra = getattr(config.test_format, "extra_substitutions", [])
    return tuple(
        # lit's SubstituteCaptures has a `replace` that changes nothing.
        (getattr(pattern, "pattern", pattern), str(text.replace("\\", "\\\\")))
        for pattern, text in [*extra, *config.substitutions]
    )


class Answer:
    """Most folders of a suite have the same setup, which is sent once."""

    def __init__(self, preferred: str = "") -> None:
        self.preferred = preferred
        self.setups: dict[str, int] = {}
        self.folders: list[dict[str, Any]] = []

    def setup_of(self, config: Any) -> int:
        rules = rules_of(config)
        environment = dict(config.environment)
        if self.preferred:
            rules = prefer_tools(rules, self.preferred)
            others = environment.get("PATH", "")
            if not others.startswith(self.preferred + os.pathsep):
                environment["PATH"] = self.preferred + os.pathsep + others
        setup = {
            "substitutions": rules,
            "recursionLimit": getattr(config, "recursiveExpansionLimit", None),
            "programs": name_programs(rules, environment.get("PATH", "")),
            "environment": [f"{name}={value}" for name, value in environment.items()],
            "features": sorted(map(str, config.available_features)),
            "pipefail": bool(config.pipefail),
        }
        text = json.dumps(setup, ensure_ascii=False)
        return self.setups.setdefault(text, len(self.setups))

    def describe(self, config: Any, execution_folder: str) -> dict[str, Any]:
        formats = importlib.import_module("lit.formats")
        # Other formats find their tests in their own ways.
        goes_by_suffix = isinstance(config.test_format, formats.ShTest)
        return {
            "setup": self.setup_of(config),
            "name": config.name,
            "executionFolder": execution_folder,
            "unsupported": bool(config.unsupported),
            "suffixes": sorted(config.suffixes) if goes_by_suffix else [],
            "excludes": sorted(config.excludes),
        }

    def save(self, path: Path) -> None:
        folders = json.dumps(self.folders, ensure_ascii=False)
        text = f'{{"setups": [{", ".join(self.setups)}], "folders": {folders}}}'
        # JSON must be UTF-8 and paths need not be, so each byte is a character.
        path.write_bytes(os.fsencode(text).decode("latin-1").encode())


class Failure(Exception):
    """A configuration that does not load."""

    def __init__(self, cause: BaseException, file: str) -> None:
        # lit turns an exception in a configuration into a call of `fatal`.
        if isinstance(cause, SystemExit) and cause.__context__:
            if str(cause.code).startswith("unable to parse config file"):
                cause = cause.__context__
        line = 0
        for frame, number in traceback.walk_tb(cause.__traceback__):
            name = frame.f_code.co_filename
            if "lit_config" in frame.f_globals and name != __file__:
                file, line = name, number
        message = f"{type(cause).__name__}: {cause}"
        if isinstance(cause, SyntaxError):
            file, line = cause.filename or file, cause.lineno or 0
            message = f"SyntaxError: {cause.msg}"
        elif isinstance(cause, SystemExit):
            code = cause.code
            message = code if isinstance(code, str) else f"it exits with status {code}"
        self.record = {"failure": " ".join(message.split()), "file": file, "line": line}


class Loader:
    """Has lit load each configuration once."""

    def __init__(self, lit_config: Any, sites: list[str], builds: list[str]) -> None:
        self.discovery: Any = importlib.import_module("lit.discovery")
        self.lit_config = lit_config
        self.sites = sites
        self.builds = builds
        # For each folder that has a lit.cfg.py, the suite and its llvm_config.
        self.suites: dict[str, Any] = {}
        self.local_configs: dict[Any, Any] = {}
        # lit resolves links before it looks into the map, but llvm-lit does not.
        self.mapped = {
            os.path.realpath(source): site
            for source, site in lit_config.params.get("config_map", {}).items()
        }
        lit_config.params["config_map"] = self.mapped
        lit_config.fatal = lit_config.error = self.stop

    @staticmethod
    def stop(message: str) -> NoReturn:
        raise SystemExit(str(message))

    def config_in(self, folder: Path) -> str:
        return self.discovery.dirContainsTestSuite(str(folder), self.lit_config) or ""

    def root_of(self, folder: Path) -> Optional[Path]:
        way = [folder, *folder.parents]
        return next((step for step in way if self.config_in(step)), None)

    def possible_sites(self, root: Path) -> Iterator[Path]:
        """The folders whose site file may be that of the sources in `root`."""
        folders = [Path(site) for site in self.sites]
        own = self.config_in(root)
        if os.path.realpath(own) not in self.mapped and ".site." not in Path(own).name:
            tails = [root.parts[start:] for start in range(1, len(root.parts) + 1)]
            folders += [Path(build, *tail) for build in self.builds for tail in tails]
        taken = {os.path.realpath(site) for site in self.mapped.values()}
        for folder in dict.fromkeys(folders):
            site = self.config_in(folder)
            is_free = str(folder) in self.sites or os.path.realpath(site) not in taken
            if ".site." in Path(site).name and is_free:
                yield folder

    def load_suite(self, folder: Path) -> Any:
        # A site file sets this for the lit.cfg.py that it loads.
        setattr(importlib.import_module("lit.llvm"), "llvm_config", None)
        try:
            return self.discovery.getTestSuite(str(folder), self.lit_config, {})[0]
        except (Exception, SystemExit) as cause:
            raise Failure(cause, self.config_in(folder)) from None

    def find_suite(self, root: Path) -> Any:
        for folder in self.possible_sites(root):
            suite = self.load_suite(folder)
            if os.path.realpath(suite.source_root) == str(root):
                return suite
        return self.load_suite(root)

    def suite_at(self, root: Path) -> Any:
        llvm = importlib.import_module("lit.llvm")
        if str(root) not in self.suites:
            try:
                self.suites[str(root)] = self.find_suite(root), llvm.llvm_config
            except Failure as failure:
                self.suites[str(root)] = failure, None
        suite, llvm_config = self.suites[str(root)]
        if isinstance(suite, Failure):
            raise suite
        setattr(llvm, "llvm_config", llvm_config)
        return suite

    def load(self, folder: Path) -> tuple[Any, str]:
        """The configuration of `folder`, and where lit runs its tests."""
        root = self.root_of(folder)
        if root is None:
            raise Failure(SystemExit("it finds no test suite"), str(folder))
        suite = self.suite_at(root)
        sources = Path(os.path.realpath(suite.source_root))
        inside = sources in [folder, *folder.parents]
        names = folder.relative_to(sources if inside else root).parts
        try:
            config = self.discovery.getLocalConfig(
                suite, names, self.lit_config, self.local_configs
            )
        except (Exception, SystemExit) as cause:
            raise Failure(cause, self.config_in(root)) from None
        return config, suite.getExecPath(names)

    def is_excluded(self, folder: Path, top: str) -> bool:
        """Whether a search from `top`, or the suite's root, stays out of it."""
        start = Path(top) if top else self.root_of(folder)
        way = [folder, *folder.parents]
        if start not in way:
            return False
        for step in reversed(way[: way.index(start)]):
            try:
                if step.name in self.load(step.parent)[0].excludes:
                    return True
            except Failure:
                # It is told for the tests that it concerns.
                continue
        return False


def answer_question(lit_config: Any, here: Path) -> None:
    question: dict[str, list[str]] = {}
    for field in os.fsdecode((here / "question").read_bytes()).split("\0"):
        key, _, value = field.partition("=")
        question.setdefault(key, []).append(value)
    loader = Loader(lit_config, question.get("site", []), question.get("build", []))
    answer = Answer(os.pathsep.join(question.get("preferred", [])))
    for folder, top in zip(map(Path, question["folder"]), question["top"]):
        try:
            if loader.is_excluded(folder, top):
                answer.folders.append({"excluded": True})
            else:
                answer.folders.append(answer.describe(*loader.load(folder)))
        except Failure as failure:
            answer.folders.append(failure.record)
        except Exception as cause:
            root = loader.root_of(folder) or folder
            answer.folders.append(Failure(cause, loader.config_in(root)).record)
    answer.save(here / "answer")


if "lit_config" in globals():
    # The modules that a configuration imports leave nothing in the sources.
    sys.dont_write_bytecode = True
    answer_question(globals()["lit_config"], Path(__file__).parent)
    sys.exit(0)
