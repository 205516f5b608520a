"""Answers recheck's requests from inside the project's own lit.

recheck holds this file, saves it as the lit.cfg.py of an empty folder and runs
the project's lit on that. So it works under any wrapper or Python that lit
does, and gets the parameters that a build's llvm-lit has built in. It then
stays for the whole batch. recheck_lit.py imports it, to serve from a lit that
is already running.

There are three requests. `describe` gives the settings of some folders, for
src/config/Suite.cpp, and `inputs` what those settings depend on. `run` runs one
test with a recorder in FileCheck's place, for src/exec/LitRun.cpp.
include/recheck/support/Coprocess.h says how requests and answers travel.
"""

from __future__ import annotations

import copy
import functools
import importlib
import json
import os
import re
import select
import shlex
import shutil
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, BinaryIO, Callable, Dict, Iterator, List, NoReturn
from typing import Optional, Tuple

# Patterns, each with its replacement as `re.sub` takes it.
Rules = Tuple[Tuple[str, str], ...]
# The values of each key, in their order.
Request = Dict[str, List[str]]

LOOKAROUND = re.compile(r"\(\?<?[!=](?:\\.|\((?:\\.|[^()])*\)|[^()])*\)")
PROGRAM = re.compile(r"""[\s|]*("/[^"]+"|'/[^']+'|/[^\s"']+)(?!\S)""")
CLANG_HEADERS = re.compile(r"(?<=-internal-isystem )\S+/clang/[^/]+/include\b")
# recheck fills in the headers of the clang that it runs.
CLANG_HEADERS_PLACEHOLDER = "\x01i"
FILECHECK_NAME = r"(?:FileCheck(?:-\d+)?|filecheck)"
FILECHECK_PATH = re.compile(rf"""/[^\s"'=:;|&]*/{FILECHECK_NAME}(?![\w./-])""")

formats: Any = importlib.import_module("lit.formats")
runner: Any = importlib.import_module("lit.TestRunner")
tests: Any = importlib.import_module("lit.Test")
# As they were before any configuration could replace one.
RUNNER_FUNCTIONS = {
    name: value for name, value in vars(runner).items() if callable(value)
}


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


def encode(text: str) -> bytes:
    """JSON must be UTF-8 and paths need not be, so each byte is a character."""
    return os.fsencode(text).decode("latin-1").encode()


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
        root = next((step for step in way if self.config_in(step)), None)
        # A suite may be nothing but a site file in the build.
        for site in map(Path, [] if root else self.sites):
            if self.config_in(site):
                sources = Path(os.path.realpath(self.suite_at(site).source_root))
                if sources in way:
                    self.suites.setdefault(str(sources), self.suites[str(site)])
                    return sources
        return root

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

    def load(self, path: Path) -> Any:
        """The test at `path`, which need not exist, with its configuration."""
        folder = path.parent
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
        return tests.Test(suite, (*names, path.name), config)

    def is_excluded(self, folder: Path, top: str) -> bool:
        """Whether a search from `top`, or the suite's root, stays out of it."""
        start = Path(top) if top else self.root_of(folder)
        way = [folder, *folder.parents]
        if start not in way:
            return False
        for step in reversed(way[: way.index(start)]):
            try:
                if step.name in self.load(step).config.excludes:
                    return True
            except Failure:
                # It is told for the tests that it concerns.
                continue
        return False

    def describe(self, request: Request) -> str:
        answer = Answer(os.pathsep.join(request.get("preferred", [])))
        for folder, top in zip(map(Path, request["folder"]), request["top"]):
            try:
                if self.sites and self.root_of(folder) is None:
                    answer.folders.append({"outside": True})
                elif self.is_excluded(folder, top):
                    answer.folders.append({"excluded": True})
                else:
                    answer.folders.append(answer.describe(self.load(folder / "_")))
            except Failure as failure:
                answer.folders.append(failure.record)
            except Exception as cause:
                way = map(self.config_in, [folder, *folder.parents])
                config = next(filter(None, way), "")
                answer.folders.append(Failure(cause, config).record)
        return answer.to_json()

    def find_test(self, request: Request) -> Any:
        if "test" in request:
            return self.load(Path(request["test"][0]))
        # Outside a suite, the request has all that a configuration would set.
        folder, name = os.path.split(request["loneTest"][0])
        configs = importlib.import_module("lit.TestingConfig")
        config = configs.TestingConfig.fromdefaults(self.lit_config)
        config.name = "recheck"
        config.test_format = formats.ShTest(execute_external=False)
        suite = tests.TestSuite(config.name, folder, folder, config)
        return tests.Test(suite, (name,), config)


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


def answer_in_child(reply: BinaryIO, work: Callable[[], str]) -> int:
    """Gives the id of the child. It ends with all that it has started if recheck
    stops waiting for it."""
    child = os.fork()
    if child != 0:
        return child

    def end_when_abandoned() -> None:
        waiting = select.poll()
        waiting.register(reply, select.POLLERR)
        waiting.poll()
        os.killpg(0, signal.SIGKILL)

    try:
        os.setpgid(0, 0)
        threading.Thread(target=end_when_abandoned, daemon=True).start()
        reply.write(encode(work()))
        reply.flush()
    finally:
        os._exit(0)


def read_request(path: Path) -> Request:
    request: Request = {}
    for field in os.fsdecode(path.read_bytes()).split("\0"):
        key, _, value = field.partition("=")
        request.setdefault(key, []).append(value)
    return request


def serve(
    folder: Path,
    lit_config: Any,
    describe: Callable[[Request], str],
    find_test: Callable[[Request], Any],
) -> None:
    """Answers requests until recheck has closed the pipe."""
    children: list[int] = []
    with open(folder / "requests") as numbers:
        for number in map(str.strip, numbers):
            try:
                request = read_request(folder / f"{number}.request")
                pipe = os.open(folder / f"{number}.reply", os.O_WRONLY | os.O_NONBLOCK)
            except OSError:
                # recheck has stopped waiting for this one.
                continue
            os.set_blocking(pipe, True)
            with open(pipe, "wb") as reply:
                if request["action"] != ["run"]:
                    reply.write(encode(describe(request)))
                    continue
                work = functools.partial(
                    run_test, find_test(request), lit_config, request)
                children.append(answer_in_child(reply, work))
            children = [pid for pid in children if os.waitpid(pid, os.WNOHANG)[0] == 0]


def serve_suites(lit_config: Any, folder: Path) -> None:
    @functools.lru_cache(maxsize=None)
    def loader(sites: tuple[str, ...], builds: tuple[str, ...]) -> Loader:
        return Loader(lit_config, list(sites), list(builds))

    def loader_for(request: Request) -> Loader:
        return loader(tuple(request.get("site", [])), tuple(request.get("build", [])))

    # Unlike an import, this leaves the search path as the configurations expect it.
    tracker: dict[str, Any] = {"__name__": "recheck_inputs"}
    exec((folder / "recheck_inputs.py").read_text(), tracker)
    inputs = tracker["Inputs"](str(folder))

    def describe(request: Request) -> str:
        if request["action"] == ["inputs"]:
            return str(inputs.to_json(request["lit"][0]))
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
