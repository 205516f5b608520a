"""Lists what lit's configurations depend on, so that recheck can keep their result.

A configuration is a Python program. While it runs, this notes the files that it
reads or looks for, and the programs that it starts, with what they print. Anything
else, such as a write or a look at the clock, is "untracked", and recheck then asks
lit every time. src/config/SuiteCache.cpp is the other side.
"""

from __future__ import annotations

import contextlib
import importlib
import io
import json
import os
import pathlib
import posix
import shutil
import site
import subprocess
import sys
import time
from collections.abc import MutableMapping
from types import CodeType
from typing import Any, Callable, Iterator, Optional

# The letters of `FileAspect` in include/recheck/support/FileStates.h.
PRESENCE, STAMP, LISTING = "p", "s", "l"

# Audit events that are no input, or whose input another event reports.
HARMLESS_EVENTS = (
    "_posixsubprocess.", "_thread.", "array.", "builtins.id", "code.", "compile",
    "cpython.run_", "function.", "glob.", "marshal.", "object.", "os.chdir",
    "os.putenv", "os.unsetenv", "os.walk", "pathlib.", "socket.gethostname",
    "sys._getframe",
)
# Inputs that raise no audit event. Code that so much as names one is untracked.
VARYING_NAMES = {
    "cpu_count", "datetime", "disk_usage", "getloadavg", "getpid", "random",
    "resource", "sched_getaffinity", "secrets", "statvfs", "stdin", "time", "umask",
    "urandom", "usable_core_count", "uuid",
}
# These call `stat` only to learn whether a file exists, and as what.
PRESENCE_TESTS = {
    "_joinrealpath", "exists", "is_dir", "is_file", "is_symlink", "isdir", "isfile",
    "islink", "lexists", "realpath", "resolve",
}
# What `communicate` writes to a pipe is recorded.
KNOWN_INPUT = (None, subprocess.PIPE, subprocess.DEVNULL)
PLAIN_POPEN_OPTIONS = {
    "args", "bufsize", "close_fds", "cwd", "encoding", "env", "errors", "shell",
    "stderr", "stdin", "stdout", "text", "universal_newlines",
}
STANDARD_LIBRARY = os.path.dirname(os.__file__)
STARTED = time.time()


def is_standard(path: str) -> bool:
    return path.startswith(("<frozen", STANDARD_LIBRARY)) and "-packages" not in path


def names_in(code: CodeType) -> set[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(names_in, inner))


def state_of(aspect: str, path: str) -> object:
    """A value that changes whenever that aspect of the file does."""
    try:
        if aspect == LISTING:
            return sorted(os.listdir(path))
        status = os.stat(path)
        if aspect == PRESENCE or not os.path.isfile(path):
            return status.st_mode, os.lstat(path).st_ino
        # A second edit of so new a file could get the same time.
        is_recent = status.st_ctime > STARTED - 2
        contents = pathlib.Path(path).read_bytes() if is_recent else b""
        return status.st_ino, status.st_ctime_ns, contents
    except (OSError, ValueError):
        return None


@io.IOBase.register
class RecordedPipe:
    """A pipe of a program. `command[key]` keeps what has gone through it."""

    def __init__(self, pipe: Any, command: dict[str, Any], key: str, inputs: Inputs):
        self.pipe, self.command, self.key, self.inputs = pipe, command, key, inputs

    def record(self, data: Any) -> Any:
        # If these are not the program's bytes, the next call just asks lit again.
        raw = data.encode(errors="replace") if isinstance(data, str) else data
        self.command[self.key] = self.command.get(self.key, "") + os.fsdecode(raw)
        return data

    def read(self, *size: int) -> Any:
        return self.record(self.pipe.read(*size))

    def readline(self, *size: int) -> Any:
        return self.record(self.pipe.readline(*size))

    def __iter__(self) -> RecordedPipe:
        return self

    def __next__(self) -> Any:
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def __enter__(self) -> RecordedPipe:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.pipe.close()

    def __getattr__(self, name: str) -> Any:
        if name not in ("close", "closed"):
            self.inputs.give_up(f"it uses '{name}' of a pipe")
        return getattr(self.pipe, name)


def recording_popen(inputs: Inputs) -> Any:
    """A subclass of `Popen` that tells `inputs` what each program has printed."""
    base: Any = subprocess.Popen

    class Popen(base):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.command: dict[str, Any] = {}
            self.pipes: dict[str, RecordedPipe] = {}
            if not inputs.is_active:
                super().__init__(*arguments, **options)
                return
            has_input = options.get("stdin") not in KNOWN_INPUT
            if len(arguments) > 1 or has_input or set(options) - PLAIN_POPEN_OPTIONS:
                inputs.give_up("it starts a program with unusual options")
            inputs.starting = self.command
            try:
                super().__init__(*arguments, **options)
            finally:
                inputs.starting = None
            self.command["mergesErrors"] = options.get("stderr") == subprocess.STDOUT
            inputs.processes.append(self)
            for key in ("stdin", "stdout", "stderr"):
                if getattr(self, key):
                    pipe = RecordedPipe(getattr(self, key), self.command, key, inputs)
                    self.pipes[key] = pipe
                    setattr(self, key, pipe)

        def communicate(self, input: Any = None, timeout: Any = None) -> Any:
            for key, recorded in self.pipes.items():
                setattr(self, key, recorded.pipe)
            try:
                outputs = super().communicate(input, timeout)
            except subprocess.TimeoutExpired:
                inputs.give_up("a program has timed out")
                raise
            for key, data in zip(("stdin", "stdout", "stderr"), (input, *outputs)):
                if key in self.pipes and data is not None:
                    self.pipes[key].record(data)
            return outputs

    return Popen


class RecordedVariables(MutableMapping):  # type: ignore[type-arg]
    """Stands for the dictionary behind `os.environ`, and notes what is read."""

    def __init__(self, values: dict[bytes, bytes], inputs: Inputs):
        self.real, self.inputs = values, inputs

    def __getitem__(self, name: bytes) -> bytes:
        if self.inputs.is_active:
            self.inputs.variables.add(os.fsdecode(name))
        return self.real[name]

    def __iter__(self) -> Iterator[bytes]:
        self.inputs.lists_variables |= self.inputs.is_active
        return iter(self.real)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __setitem__(self, name: bytes, value: bytes) -> None:
        self.real[name] = value

    def __delitem__(self, name: bytes) -> None:
        del self.real[name]


class Inputs:
    """What the configurations have used, in all `with inputs.tracking()` so far."""

    def __init__(self, scratch_folder: str) -> None:
        self.scratch_folder = scratch_folder
        self.files: dict[tuple[str, str], object] = {}
        self.processes: list[Any] = []
        self.temporary_files: set[str] = set()
        self.variables: set[str] = set()
        self.lists_variables = False
        self.untracked = ""
        self.is_active = False
        # The command of the recording `Popen` that is starting a program.
        self.starting: Optional[dict[str, Any]] = None
        self.environment = dict(os.environ)
        self.popen = recording_popen(self)
        self.add_interpreter()
        # An import must list the folders that it searches anew, for us to see them.
        importlib.invalidate_caches()
        sys.addaudithook(self.on_event)

    def give_up(self, reason: str) -> None:
        self.untracked = self.untracked or reason

    def add(self, aspect: str, path: Any) -> None:
        if isinstance(path, int):
            return
        was_active, self.is_active = self.is_active, False
        try:
            path = os.path.join(os.getcwd(), os.fsdecode(path or "."))
            if aspect != PRESENCE and path.startswith(("/dev/", "/proc/", "/sys/")):
                self.give_up(f"it reads {path}")
            is_known = (aspect, path) in self.files
            if not is_known and not path.startswith(self.scratch_folder):
                self.files[aspect, path] = state_of(aspect, path)
        finally:
            self.is_active = was_active

    def add_interpreter(self) -> None:
        """Adds lit's own files and Python's."""
        modules = [getattr(each, "__file__", None) for each in [*sys.modules.values()]]
        for path in filter(None, [sys.executable, sys.argv[0], *modules]):
            # The standard library changes together with the interpreter.
            if path == sys.executable or not is_standard(path):
                self.add(STAMP, path)
        # These have set up the search path for modules.
        for folder in [*site.getsitepackages(), site.getusersitepackages()]:
            self.add(PRESENCE, folder)
            self.add(LISTING, folder)
            for extension in pathlib.Path(folder).glob("*.pth"):
                self.add(STAMP, extension)
        for folder in os.get_exec_path():
            self.add(PRESENCE, os.path.join(folder, os.path.basename(sys.executable)))

    def on_start(self, program: Any, words: Any, folder: Any, variables: Any) -> None:
        if self.starting is None:
            self.give_up("it starts a program in an unusual way")
            return
        if any(map(os.path.exists, self.temporary_files)):
            self.give_up("a program may hand over its result in a temporary file")
        # recheck runs the program again if its output may have changed, so the
        # variables that it merely inherits are no input of the configuration.
        self.is_active = False
        environment = dict(os.environ if variables is None else variables)
        self.is_active = True
        folder = os.path.abspath(os.fsdecode(folder or "."))
        program = os.fsdecode(program)
        if "/" not in program:
            search_path = os.pathsep.join(os.get_exec_path(environment))
            program = shutil.which(program, path=search_path) or program
        program = os.path.join(folder, program)
        self.add(PRESENCE, program)
        changes = [name for name in self.environment if name not in environment]
        changes += [
            f"{os.fsdecode(name)}={os.fsdecode(value)}"
            for name, value in environment.items()
            # recheck has given lit another PATH than its own.
            if name == "PATH" or self.environment.get(name) != value
        ]
        self.starting.update(program=program, arguments=[*map(os.fsdecode, words)],
                             folder=folder, environment=changes)

    def on_scan(self, folder: Any, caller: CodeType) -> None:
        """The entries that `os.scandir` gives can look at their files unseen."""
        if isinstance(folder, int):
            self.give_up("it lists a folder by its descriptor")
        elif os.path.isdir(folder):
            aspect = PRESENCE if is_standard(caller.co_filename) else STAMP
            for name in os.listdir(folder):
                self.add(aspect, os.path.join(folder, name))

    def on_stat(self, function: str, path: Any, caller: CodeType) -> None:
        is_test = caller.co_name in PRESENCE_TESTS and is_standard(caller.co_filename)
        if is_test or function in ("access", "readlink"):
            self.add(PRESENCE, path)
            return
        self.add(STAMP, path)
        # A stamp has the times of a regular file only. An import that looks at a
        # folder's also lists it.
        if not caller.co_filename.startswith("<frozen importlib") and (
            os.path.isdir(path) or (function == "lstat" and os.path.islink(path))
        ):
            self.give_up(f"it looks at the times of {path}")

    def on_event(self, event: str, details: tuple[Any, ...]) -> None:
        if not self.is_active or event.startswith(HARMLESS_EVENTS):
            return
        if event in ("open", "os.remove") and details[0] in self.temporary_files:
            return
        if event == "open":
            path, _, flags = details
            if isinstance(path, int) or path == os.devnull:
                return
            if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
                self.give_up(f"it writes {path}")
            # The event of a file that is opened below it does not name the folder.
            if os.path.isdir(path):
                self.give_up(f"it takes a descriptor of the folder {path}")
            self.add(STAMP, path)
        elif event == "os.listdir":
            self.add(LISTING, details[0])
        elif event == "os.scandir":
            self.on_scan(details[0] or ".", sys._getframe(1).f_code)
        elif event == "tempfile.mkstemp":
            # clang's suite makes one to learn whether names are case-sensitive.
            # It must be gone in the end, or `to_json` sees a change.
            self.temporary_files.add(details[0])
            self.add(PRESENCE, details[0])
        elif event == "os.mkdir":
            # This does nothing if the folder is there. If not, `to_json` sees a change.
            self.add(PRESENCE, details[0])
        elif event == "import":
            library = details[1]
            if library and not is_standard(library):
                self.give_up(f"it loads {library}")
        elif event == "exec":
            code = details[0]
            if not is_standard(code.co_filename):
                for name in sorted(names_in(code) & VARYING_NAMES):
                    self.give_up(f"{code.co_filename} uses '{name}'")
        elif event == "subprocess.Popen":
            self.on_start(*details)
        elif event != "os.posix_spawn" or self.starting is None:
            self.give_up(f"it calls {event}")

    def recording(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Wraps one of the functions that look at a file without an audit event."""

        def wrapper(path: Any, *arguments: Any, **options: Any) -> Any:
            if self.is_active:
                if options.get("dir_fd") is not None:
                    self.give_up("it names a file by a folder's descriptor")
                frame = sys._getframe(1)
                # pathlib's `exists` goes through its own `stat`.
                while frame.f_back and frame.f_code.co_name in ("stat", "lstat"):
                    frame = frame.f_back
                self.on_stat(function.__name__, path, frame.f_code)
            return function(path, *arguments, **options)

        for able in (os.supports_dir_fd, os.supports_effective_ids, os.supports_fd,
                     os.supports_follow_symlinks):
            if function in able:
                able.add(wrapper)
        return wrapper

    @contextlib.contextmanager
    def tracking(self) -> Iterator[None]:
        # Before Python 3.11, pathlib holds the functions in an object of its own.
        owners = [os, posix, getattr(pathlib, "_normal_accessor", None)]
        variables = RecordedVariables(posix.environ, self)
        patches: list[tuple[Any, str, Any]] = [
            (subprocess, "Popen", self.popen),
            (os.environ, "_data", variables),
            (os.environb, "_data", variables),
            (posix, "environ", variables),
        ]
        patches += [
            (owner, name, self.recording(getattr(owner, name)))
            for owner in owners
            for name in ("access", "lstat", "readlink", "stat")
            if hasattr(owner, name)
        ]
        with contextlib.ExitStack() as undo:
            for owner, name, value in patches:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)
            self.is_active = True
            undo.callback(setattr, self, "is_active", False)
            yield

    def to_json(self, lit: str) -> str:
        """`lit` is the program that recheck has started."""
        if os.path.realpath(lit) != os.path.realpath(sys.argv[0]):
            self.give_up(f"{lit} is a wrapper")
        for (aspect, path), state in self.files.items():
            if state_of(aspect, path) != state:
                self.give_up(f"{path} has changed meanwhile")
        commands = [
            {**each.command, "status": each.returncode} for each in self.processes
        ]
        files = [aspect + path for aspect, path in self.files]
        return json.dumps(
            {"untracked": self.untracked, "files": files, "commands": commands,
             "variables": [*self.variables], "listsVariables": self.lists_variables},
            ensure_ascii=False,
        )
