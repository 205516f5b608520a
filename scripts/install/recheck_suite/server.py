"""Reads requests and sends answers, as include/recheck/support/Coprocess.h says."""

from __future__ import annotations

import functools
import os
import select
import signal
import threading
from pathlib import Path
from typing import Any, BinaryIO, Callable

from . import Request
from .recording import run_test


def encode(text: str) -> bytes:
    """JSON must be UTF-8 and paths need not be, so each byte is a character."""
    return os.fsencode(text).decode("latin-1").encode()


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
