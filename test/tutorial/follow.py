"""Types the tutorial's commands into a terminal, and compares what they print.

usage: follow.py RECHECK LLVM_BIN
"""

import os
import pty
import re
import select
import shutil
import signal
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
REVIEW_PROMPT = b"[?] "


def read_steps() -> list[tuple[str, str]]:
    """Each command, with the output that the page shows."""
    page = (DOCS / "tutorial.md").read_text()
    blocks = "".join(re.findall(r"^```console\n(.*?)^```", page, re.M | re.S))
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", blocks, re.M)


def run(command: str, folder: Path, environment: dict[str, str]) -> tuple[int, str]:
    pid, terminal = pty.fork()
    if pid == 0:
        os.chdir(folder)
        os.execvpe("sh", ["sh", "-c", command], environment)
    screen = b""
    while True:
        if not select.select([terminal], [], [], 120)[0]:
            os.kill(pid, signal.SIGKILL)
            break
        try:
            screen += os.read(terminal, 65536)
        except OSError:
            break
        if screen.endswith(REVIEW_PROMPT):
            os.write(terminal, b"a")
    os.close(terminal)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return status, screen.decode().replace("\r\n", "\n")


def matches(shown: str, printed: str) -> bool:
    pattern = re.escape(shown).replace(re.escape("...\n"), "(?s:.*)")
    return bool(re.fullmatch(pattern.replace(re.escape("..."), ".*"), printed))


def main(recheck: str, llvm_bin: str) -> int:
    steps = read_steps()
    assert steps
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "day")
        shutil.copytree(DOCS / "examples/tutorial", folder)
        Path(home, ".gitconfig").write_text("[user]\nname=test\nemail=test@invalid\n")
        environment = os.environ | {
            "HOME": home,
            "PATH": f"{Path(recheck).resolve().parent}:{llvm_bin}:{os.environ['PATH']}",
            "TERM": "dumb",
            "XDG_CACHE_HOME": f"{home}/cache",
        }
        for command, shown in steps:
            status, printed = run(command, folder, environment)
            # The page has one command that finds stale tests.
            wanted = 1 if command.startswith("recheck --check") else 0
            if status != wanted or not matches(shown, printed):
                print(f"$ {command}\nexited with {status}, and printed:\n{printed}")
                print(f"The tutorial shows:\n{shown}")
                return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
