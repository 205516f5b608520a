"""Times commands, which are started without a shell. Linux only."""

import contextlib
import ctypes
import os
import re
import resource
import shlex
import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO


class Failed(Exception):
    """A command failed, so its time would mean nothing."""


@dataclass
class Cost:
    cpu: float = 0  # Seconds, with those of child processes.
    wall: float = 0


@dataclass
class OwnCost(Cost):
    """With the share of the process itself, without its children."""

    own_cpu: float = 0
    own_megabytes: float = 0


def total(costs: Iterable[Cost]) -> Cost:
    listed = list(costs)
    return Cost(sum(cost.cpu for cost in listed), sum(cost.wall for cost in listed))


@contextlib.contextmanager
def timing(cost: Cost) -> Iterator[None]:
    def child_cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu, wall = child_cpu(), time.perf_counter()
    yield
    cost.cpu += child_cpu() - cpu
    cost.wall += time.perf_counter() - wall


@dataclass
class Stage:
    words: list[str]
    input: str = ""
    output: str = ""
    joins_errors: bool = False
    must_fail: bool = False


def parse_pipeline(line: str) -> list[Stage]:
    """The stages before FileCheck. Takes only what most RUN lines use."""
    line = re.sub(r"2> *(?!&)\S+", "", line).replace("2>&1", " JOIN_ERRORS ")
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    stages = [Stage([])]
    for word in lexer:
        stage = stages[-1]
        if word == "FileCheck":
            break
        if word == "|":
            stages.append(Stage([]))
        elif word == "<":
            stage.input = next(lexer)
        elif word == ">":
            stage.output = next(lexer)
        elif word == "JOIN_ERRORS":
            stage.joins_errors = True
        elif word == "not" and not stage.words:
            stage.must_fail = True
        elif word in ("&&", "||", ";") or word.startswith(("%if", "%{")):
            raise Failed(f"'{word}' needs lit's shell")
        else:
            stage.words.append(word)
    return [stage for stage in stages if stage.words]


class Stopwatch:
    def __init__(self, folder: Path, environment: Mapping[str, str]):
        self.folder = folder
        self.environment = environment
        self.log = folder / "messages"

    def start(self, stage: Stage, stdin: IO[bytes] | int, stdout: IO[bytes] | int,
              stderr: IO[bytes]) -> "subprocess.Popen[bytes]":
        with contextlib.ExitStack() as files:
            if stage.input:
                stdin = files.enter_context((self.folder / stage.input).open("rb"))
            if stage.output:
                stdout = files.enter_context((self.folder / stage.output).open("wb"))
            process = subprocess.Popen(
                stage.words,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.STDOUT if stage.joins_errors else stderr,
                cwd=self.folder,
                env=self.environment,
            )
        return process

    def pipeline(self, stages: list[Stage]) -> Cost:
        """The output goes to a file, so that no reader's time is counted."""
        cost = Cost()
        processes: list["subprocess.Popen[bytes]"] = []
        with self.log.open("wb") as log, timing(cost):
            try:
                for stage in stages:
                    flow = processes[-1].stdout if processes else None
                    out = log.fileno() if stage is stages[-1] else subprocess.PIPE
                    with flow or open(os.devnull, "rb") as stdin:
                        processes.append(self.start(stage, stdin, out, log))
            except OSError as error:
                raise Failed(str(error)) from error
            finally:
                statuses = [process.wait() for process in processes]
        for stage, status in zip(stages, statuses):
            if (status != 0) != stage.must_fail:
                raise self.failure(stage.words, status)
        return cost

    def command(self, words: list[str]) -> Cost:
        return self.pipeline([Stage(words)])

    def watch(self, words: list[str], statuses: tuple[int, ...] = (0,),
              pause: float = 0.002) -> OwnCost:
        """The kernel's totals mix in the children, so this polls for the peak."""
        cost = OwnCost()
        with self.log.open("wb") as log, timing(cost):
            process = self.start(Stage(words), subprocess.DEVNULL, log, log)
            clock = ctypes.c_int()
            ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock))
            unreaped = os.WEXITED | os.WNOHANG | os.WNOWAIT
            while not os.waitid(os.P_PID, process.pid, unreaped):
                status = Path(f"/proc/{process.pid}/status").read_text()
                if peak := re.search(r"VmHWM:\s*(\d+)", status):
                    cost.own_megabytes = int(peak[1]) * 1024 / 1e6
                time.sleep(pause)
            cost.own_cpu = time.clock_gettime(clock.value)
            if process.wait() not in statuses:
                raise self.failure(words, process.returncode)
        return cost

    def first_mentions(self, words: list[str], paths: list[str]) -> dict[str, float]:
        """The seconds until a message begins with each path, in that order."""
        times: dict[str, float] = {}
        start = time.perf_counter()
        with subprocess.Popen(words, stderr=subprocess.PIPE, env=self.environment,
                              cwd=self.folder, errors="replace") as process:
            for line in process.stderr or []:
                if (path := line.partition(":")[0]) in paths:
                    times.setdefault(path, time.perf_counter() - start)
        if process.returncode != 0 or len(times) < len(paths):
            raise Failed(f"{Path(words[0]).name} did not get through all tests")
        return times

    def failure(self, words: list[str], status: int) -> Failed:
        said = self.log.read_text(errors="replace").strip().partition("\n")[0]
        return Failed(f"{Path(words[0]).name} exited with {status}: {said[:200]}")
