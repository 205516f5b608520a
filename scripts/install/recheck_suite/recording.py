"""Has lit run one test, with a recorder in FileCheck's place."""

from __future__ import annotations

import copy
import functools
import json
import os
import re
import shlex
import shutil
import traceback
from pathlib import Path
from typing import Any, Callable

from . import Request, runner, tests
from .substitutions import CLANG_HEADERS_PLACEHOLDER, prefer_tools, rules_in

FILECHECK_NAME = r"(?:FileCheck(?:-\d+)?|filecheck)"
FILECHECK_PATH = re.compile(rf"""/[^\s"'=:;|&]*/{FILECHECK_NAME}(?![\w./-])""")


class Replacement(str):
    """A replacement for `re.sub`, whose backslashes lit must not double again."""

    def replace(self, *_: Any, **__: Any) -> str:
        return str(self)


class Recorder:
    """Puts recheck in the place of each FileCheck that a test can name.

    A script called FileCheck stays, since it may change the input. The FileCheck
    that it calls in turn is replaced, if it finds that on PATH. The script called
    filecheck is an implementation of its own.
    """

    def __init__(self, request: Request) -> None:
        self.records = Path(request["records"][0])
        self.command = [*request["recorder"], str(self.records)]
        self.stand_ins: dict[str, str] = {}

    def stand_in_for(self, program: str) -> str:
        """The path of a recorder that runs `program`, or else `program`."""
        if not os.path.isfile(program):
            return program
        with open(program, "rb") as file:
            if file.read(2) == b"#!" and not program.endswith("/filecheck"):
                return program
        folder, name = os.path.split(program)
        own = self.stand_ins.setdefault(folder, f"bin{len(self.stand_ins)}")
        script = self.records / own / name
        script.parent.mkdir(exist_ok=True)
        command = shlex.join([*self.command, program])
        script.write_bytes(os.fsencode(f'#!/bin/sh\nexec {command} "$@"\n'))
        script.chmod(0o755)
        return str(script)

    def redirect(self, text: str) -> str:
        return FILECHECK_PATH.sub(lambda path: self.stand_in_for(path[0]), text)

    def redirect_search_path(self, path: str, test: str) -> str:
        names = {"FileCheck", "filecheck", *re.findall(FILECHECK_NAME, test)}
        folders = []
        for folder in path.split(os.pathsep):
            for name in names:
                program = os.path.join(folder, name)
                if self.stand_in_for(program) != program:
                    folders.append(str(self.records / self.stand_ins[folder]))
            folders.append(folder)
        return os.pathsep.join(dict.fromkeys(folders))

    def follow_lines(self) -> None:
        """Has lit note the number of each RUN line before it runs that line."""
        marker = shlex.quote(str(self.records / "line"))
        scripts: list[list[str]] = []

        def execute(original: Callable[..., Any], *args: Any, **options: Any) -> Any:
            commands = args[3]
            # Only the last try of a test with ALLOW_RETRIES counts.
            if commands in scripts:
                for record in self.records.glob("[0-9]*"):
                    shutil.rmtree(record)
            scripts.append(list(commands))
            marked = []
            for command in commands:
                line = re.match(r"%dbg\(RUN: at line (\d+)\)", command)
                if line:
                    marked.append(f"echo {line[1]} > {marker}")
                marked.append(command)
            return original(*args[:3], marked, *args[4:], **options)

        for name in ("executeScript", "executeScriptInternal"):
            setattr(runner, name, functools.partial(execute, getattr(runner, name)))


def adapt_configuration(config: Any, request: Request, recorder: Recorder) -> None:
    """Adds what .recheck.yaml and recheck's options say, and the recorder."""
    preferred = os.pathsep.join(request.get("preferred", []))
    rules = rules_in(config.substitutions)
    if preferred:
        rules = prefer_tools(rules, preferred)
    added = zip(request.get("pattern", []), request.get("value", []))
    tools = [
        (rf"(?<![\w./%-]){re.escape(tool)}(?![\w./+-])", shlex.quote(program))
        for tool, program in zip(request.get("tool", []), request.get("program", []))
    ]
    headers = shlex.quote(request["clangHeaders"][0]).replace("\\", "\\\\")
    config.substitutions = [
        (pattern, Replacement(
            recorder.redirect(text).replace(CLANG_HEADERS_PLACEHOLDER, headers)))
        for pattern, text in [*rules_in([*added]), *rules, *rules_in(tools)]
    ]
    config.available_features = {*config.available_features,
                                 *request.get("feature", [])}

    environment = dict(os.environ)
    for change in request["variable"]:
        name, _, value = change.partition("=")
        if change == "-i":
            environment.clear()
        else:
            environment[name] = recorder.redirect(value)
    text = Path(request["source"][0]).read_text("latin-1")
    environment["PATH"] = recorder.redirect_search_path(environment["PATH"], text)
    config.environment = environment


def run_test(test: Any, lit_config: Any, request: Request) -> str:
    """Changes lit and the test's configuration, so it needs a process to itself."""
    recorder = Recorder(request)
    adapt_configuration(test.config, request, recorder)
    recorder.follow_lines()
    # LIT_OPTS may have asked for either.
    lit_config.update_tests = lit_config.noExecute = False

    # The text and the working folder may each lie in a mirror.
    suite = copy.copy(test.suite)
    depth = len(test.path_in_suite)
    suite.source_root = str(Path(request["source"][0]).parents[depth - 1])
    suite.exec_root = str(Path(request["execution"][0], "_").parents[depth - 1])
    test = tests.Test(suite, test.path_in_suite, test.config)
    test.getSourcePath = lambda: request["source"][0]
    test.getExecPath = lambda: os.path.join(
        request["execution"][0], test.path_in_suite[-1])
    temporary = os.path.join(request["execution"][0], "Output")
    runner.getTempPaths = lambda test: (
        temporary, os.path.join(temporary, os.path.basename(test.getExecPath())))
    os.makedirs(request["execution"][0], exist_ok=True)
    try:
        result = test.config.test_format.execute(test, lit_config)
    except (Exception, SystemExit):
        result = (tests.UNRESOLVED, traceback.format_exc())
    test.setResult(tests.Result(*result) if isinstance(result, tuple) else result)
    answer = {"code": test.result.code.name, "output": test.result.output}
    return json.dumps(answer, ensure_ascii=False)
